# In the manner of Kubernetes' own swagger.
swagger: "2.0"
info: {title: Kubernetes, version: v1.20.0}
definitions:
  io.k8s.api.core.v1.Secret:
    description: Holds confidential data.
    x-kubernetes-group-version-kind: [{group: "", version: v1, kind: Secret}]
    properties:
      apiVersion: {type: string}
      kind: {type: string}
      metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
      data: {type: object, additionalProperties: {type: string, format: byte}}
  io.k8s.api.batch.v1.Job:
    x-kubernetes-group-version-kind: [{group: batch, version: v1, kind: Job}]
    properties:
      apiVersion: {type: string}
      kind: {type: string}
      metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
      parallelism: {type: integer, format: int32}
      containers: {type: array, items: {$ref: "#/definitions/io.k8s.api.core.v1.Container"}}
  io.k8s.api.core.v1.Container:
    required: [name]
    properties:
      name: {type: string, description: Unique in its pod.}
      limits: {type: object, additionalProperties: {$ref: "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"}}
  io.k8s.apimachinery.pkg.api.resource.Quantity: {type: string}
  io.k8s.apimachinery.pkg.apis.meta.v1.Time: {type: string, format: date-time}
  io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
    properties:
      name: {type: string}
      creationTimestamp: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.Time"}
