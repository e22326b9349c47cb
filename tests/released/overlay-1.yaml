format: 1
definitions:
  Backup:
    spec.volume: label
    spec.keep: [{remove: [minimum]}, {minimum: 0, maximum: 30}]
    spec:
      properties: {note: {type: string}}
    metadata.labels:
    - {required: true}
    - {rule: "'team' in self", message: needs the label team}
