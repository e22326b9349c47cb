# What keywords mean outside Kubernetes.
- name: a fractional bound keeps its fraction
  schema: {type: integer, minimum: 1.5}
  accept: [2]
  reject:
    at least 1.5: [1]
- name: const
  schema: {type: integer, const: 3}
  accept: [3]
  reject:
    'got 4': [4]
- name: allOf joins the fields of its parts
  schema: {allOf: [{$ref: '#/definitions/acme.base.Named'}, {properties: {size: {type: integer, maximum: 3}}}]}
  definitions: {acme.base.Named: {type: object, required: [name], properties: {name: {type: string}}}}
  accept: [{name: a, size: 3}]
  reject:
    at most 3: [{name: a, size: 4}]
    "'name'": [{size: 1}]
- name: if and then
  schema:
    type: object
    properties: {mode: {type: string}, port: {type: integer}}
    if: {required: [mode], properties: {mode: {const: tcp}}}
    then: {required: [port]}
  accept: [{}, {mode: unix}, {mode: tcp, port: 1}]
  reject:
    'port: must be set': [{mode: tcp}]
- name: dependentRequired
  schema: {type: object, properties: {user: {type: string}, key: {type: string}}, dependentRequired: {user: [key]}}
  accept: [{key: a}, {user: a, key: b}]
  reject:
    'key: must be set': [{user: a}]
- name: propertyNames
  schema: {type: object, additionalProperties: {type: integer}, propertyNames: {maxLength: 2}}
  accept: [{ab: 1}]
  reject:
    at most 2 characters: [{abc: 1}]
- name: a duration is not Go's
  schema: {type: object, properties: {wait: {type: string, format: duration}, id: {type: string, format: uuid}}}
  accept: [{wait: PT5M}]
  reject:
    UUID: [{id: x}]
- name: a discriminator chooses among alternatives that overlap
  definitions:
    acme.pets.Cat: {type: object, required: [sort], properties: {sort: {type: string}, lives: {type: integer, maximum: 9}}}
    acme.pets.Dog: {type: object, required: [sort], properties: {sort: {type: string}, barks: {type: boolean}}}
  schema:
    oneOf: [{$ref: '#/definitions/acme.pets.Cat'}, {$ref: '#/definitions/acme.pets.Dog'}]
    discriminator: {propertyName: sort, mapping: {cat: '#/definitions/acme.pets.Cat'}}
  accept: [{sort: cat, lives: 3}, {sort: acme.pets.Dog, barks: true}]
  reject:
    'lives: must be at most 9': [{sort: cat, lives: 10}]
