# A few built-in kinds, cut down to what the manifests beside this file use.
swagger: "2.0"
info: {title: Workloads, version: v1.0.0}
definitions:
  io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
    type: object
    properties:
      name: {type: string}
      namespace: {type: string}
      creationTimestamp: {type: string, format: date-time}
      labels: &strings {type: object, additionalProperties: {type: string}}
      annotations: *strings
  io.k8s.api.core.v1.ConfigMap:
    type: object
    x-kubernetes-group-version-kind: [{group: "", version: v1, kind: ConfigMap}]
    properties: &data
      apiVersion: {type: string}
      kind: {type: string}
      metadata: &metadata {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
      data: *strings
  io.k8s.api.core.v1.Secret:
    type: object
    x-kubernetes-group-version-kind: [{group: "", version: v1, kind: Secret}]
    properties: {<<: *data, stringData: *strings, type: {type: string}}
  io.k8s.api.core.v1.Container:
    type: object
    required: [name]
    properties:
      name: {type: string}
      image: {type: string}
      args: {type: array, items: {type: string}}
      env: {type: array, items: {type: object, properties: {name: {type: string}, value: {type: string}}}}
      ports: {type: array, items: {type: object, properties: {containerPort: {type: integer, maximum: 65535}}}}
      resources:
        type: object
        properties:
          limits: &amounts {type: object, additionalProperties: {type: string, format: int-or-string}}
          requests: *amounts
  io.k8s.api.apps.v1.Deployment:
    type: object
    x-kubernetes-group-version-kind: [{group: apps, version: v1, kind: Deployment}]
    properties:
      apiVersion: {type: string}
      kind: {type: string}
      metadata: *metadata
      spec:
        type: object
        properties:
          replicas: {type: integer}
          selector: {type: object, properties: {matchLabels: *strings}}
          template:
            type: object
            properties:
              metadata: *metadata
              spec:
                type: object
                properties:
                  containers: {type: array, items: {$ref: "#/definitions/io.k8s.api.core.v1.Container"}}
