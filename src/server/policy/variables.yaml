# The schemas of the variables of a policy that have a type.
request:
  type: object
  properties:
    kind: &kind {type: object, properties: {group: &text {type: string}, version: *text, kind: *text}}
    requestKind: *kind
    resource: &resource {type: object, properties: {group: *text, version: *text, resource: *text}}
    requestResource: *resource
    subResource: *text
    requestSubResource: *text
    name: *text
    namespace: *text
    operation: *text
    userInfo:
      type: object
      properties: {username: *text, uid: *text, groups: &texts {type: array, items: *text}, extra: {type: object, additionalProperties: *texts}}
    dryRun: {type: boolean}
    options: {x-kubernetes-int-or-string: true}
namespaceObject:
  type: object
  properties:
    metadata:
      type: object
      properties:
        name: *text
        generateName: *text
        namespace: *text
        labels: &map {type: object, additionalProperties: *text}
        annotations: *map
        UID: *text
        creationTimestamp: &time {type: string, format: date-time}
        deletionGracePeriodSeconds: {type: integer}
        deletionTimestamp: *time
        generation: {type: integer}
        resourceVersion: *text
        finalizers: *texts
    spec: {type: object, properties: {finalizers: *texts}}
    status:
      type: object
      properties:
        phase: *text
        conditions:
          type: array
          items: {type: object, properties: {status: *text, type: *text, lastTransitionTime: *time, message: *text, reason: *text}}
