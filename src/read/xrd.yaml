# The fields that Crossplane adds to the kinds of an XRD (crossplane/crossplane, internal/xcrd).
parts:
  - &text {type: string}
  - &named {type: object, required: [name], properties: {name: *text}}
  - &labels {type: object, additionalProperties: *text}
  - &selector {type: object, required: [matchLabels], properties: {matchLabels: *labels}}
  - &target {apiVersion: *text, kind: *text, name: *text}
  - &composition
    compositionRef: *named
    compositionSelector: *selector
    compositionRevisionRef: *named
    compositionRevisionSelector: *selector
    compositionUpdatePolicy: {type: string, enum: [Automatic, Manual]}
  - &resources
    type: array
    items: {type: object, required: [apiVersion, kind], properties: {<<: *target, namespace: *text}}
  - &published
    type: object
    required: [name]
    description: Only Crossplane 1 has this field.
    properties:
      name: *text
      configRef: {type: object, properties: {name: *text}}
      metadata: {type: object, properties: {labels: *labels, annotations: *labels, type: *text}}
  - &connection {type: object, properties: {lastPublishedTime: {type: string, format: date-time}}}
  - &conditions
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [type]
    items:
      type: object
      required: [lastTransitionTime, reason, status, type]
      properties:
        lastTransitionTime: {type: string, format: date-time}
        message: *text
        observedGeneration: {type: integer, format: int64}
        reason: *text
        status: *text
        type: *text
  - &status
    conditions: *conditions
    crossplane: {type: object, properties: {connectionDetails: *connection}}
  - &legacy-status
    conditions: *conditions
    connectionDetails: *connection
    claimConditionTypes: {type: array, x-kubernetes-list-type: set, items: *text}

Namespaced:
  spec:
    crossplane:
      type: object
      description: How Crossplane composes this resource.
      properties:
        <<: *composition
        resourceRefs: {type: array, items: {type: object, required: [apiVersion, kind], properties: *target}}
  status: *status
Cluster:
  spec:
    crossplane:
      type: object
      description: How Crossplane composes this resource.
      properties: {<<: *composition, resourceRefs: *resources}
  status: *status
LegacyCluster:
  spec:
    <<: *composition
    resourceRefs: *resources
    claimRef: {type: object, required: [apiVersion, kind, namespace, name], properties: {<<: *target, namespace: *text}}
    writeConnectionSecretToRef: {type: object, required: [name, namespace], properties: {name: *text, namespace: *text}}
    publishConnectionDetailsTo: *published
    environmentConfigRefs: *resources
  status: *legacy-status
Claim:
  spec:
    <<: *composition
    compositeDeletePolicy: {type: string, enum: [Background, Foreground]}
    resourceRef: {type: object, required: [apiVersion, kind, name], properties: *target}
    writeConnectionSecretToRef: *named
    publishConnectionDetailsTo: *published
  status: *legacy-status
