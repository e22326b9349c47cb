# What keywords mean for the Go types of an API server.
- name: an int32 has 32 bits
  schema: {type: integer, format: int32}
  accept: [2147483647, -2147483648]
  reject:
    32 bits: [2147483648, -2147483649]
- name: bytes may be empty or wrapped
  schema: {type: string, format: byte}
  accept: ["", "YQ==", "YWJj\nYWJj"]
  reject:
    base64: [YQ, a b]
- name: a time is what Go parses
  schema: {$ref: '#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.Time'}
  definitions: {io.k8s.apimachinery.pkg.apis.meta.v1.Time: {type: string, format: date-time}}
  accept: ["2024-02-29T10:00:00Z", "2024-01-01T10:00:00.5+01:00"]
  reject:
    date and time: ["2023-02-29T10:00:00Z", "2024-01-01t10:00:00z", "2024-01-01"]
- name: a quantity may be a number
  schema: {$ref: '#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity'}
  definitions: {io.k8s.apimachinery.pkg.api.resource.Quantity: {type: string}}
  accept: [1, 0.5, 500m, 1Gi]
  reject:
    quantity: [512MB, ""]
- name: an empty string is an absent enum
  schema: {type: string, enum: [Always, Never]}
  accept: [Always, ""]
  reject:
    Always: [always]
- name: a list type only steers merging
  schema: {type: array, items: {type: string}, x-kubernetes-list-type: set, maxItems: 2}
  accept: [[a, a]]
  reject:
    at most 2 items: [[a, b, c]]
- name: a record has no unknown fields
  schema: {type: object, required: [a], properties: {a: {type: string, format: hostname}}}
  accept: [{a: not a host}]
  reject:
    other: [{a: x, other: 1}]
