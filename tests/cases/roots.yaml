# What the server does at the root of a custom resource. Here the schema and the values are whole objects.
- name: a rule sees the name that generateName gives
  root: {type: object, x-kubernetes-validations: [{rule: "size(self.metadata.name) <= 8 && self.metadata.name.startsWith('a')"}]}
  accept: [{metadata: {generateName: ab-}}, {metadata: {name: a, generateName: too-long}}]
  reject:
    'failed rule: size(self.metadata.name) <= 8 &&': [{metadata: {generateName: abc-}}, {metadata: {generateName: b}}]
- name: so do the keywords of metadata
  root: {type: object, properties: {metadata: {type: object, properties: {name: {type: string, maxLength: 8, pattern: ^a}}}}}
  accept: [{metadata: {generateName: ab-}}, {metadata: {name: "", generateName: a}}]
  reject:
    'metadata.name: must have at most 8 characters': [{metadata: {generateName: abc-}}]
    'metadata.name: must match ^a': [{metadata: {generateName: b}}]
- name: a status that is no subresource can be required
  root: {type: object, required: [status], properties: {status: &status {type: object, properties: {phase: {type: string}}}}}
  accept: [{status: {}}]
  reject:
    "attribute 'status' of": [{}]
- name: a rule sees the default of a status that is no subresource
  root: {type: object, properties: {status: {<<: *status, default: {phase: Idle}}}, x-kubernetes-validations: [{rule: "self.status.phase == 'Idle'"}]}
  accept: [{}]
  reject:
    "failed rule: self.status.phase == 'Idle'": [{status: {phase: Busy}}]
- name: a rule never sees a status that is a subresource
  subresources: {status: {}}
  root: {type: object, properties: {spec: {type: integer}, status: *status}, x-kubernetes-validations: [{rule: has(self.status) || has(self.spec)}]}
  accept: [{spec: 1}]
  reject:
    'failed rule: has(self.status) || has(self.spec)': [{status: {phase: Busy}}]
- name: the fields of a scale subresource
  subresources: {scale: {specReplicasPath: .spec.free.count, statusReplicasPath: .status.count, labelSelectorPath: .spec.free.selector}}
  root:
    type: object
    properties:
      spec: {type: object, properties: {free: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
      status: {type: object, properties: {count: {type: integer, maximum: 5}}}
  accept: [{}, {spec: {free: {count: 0, selector: a=b}}, status: {count: 5}}]
  reject:
    'free.count: must be at least 0': [{spec: {free: {count: -1}}}]
    'free.count: must be of type integer': [{spec: {free: {count: x}}}]
    'free.selector: must be of type string': [{spec: {free: {selector: 1}}}]
    'count: must be at least 0': [{status: {count: -1}}]
