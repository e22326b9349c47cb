# JSON Schema's own meaning, in draft 2020-12.
- name: objects are open, and null is a value
  schema: {type: object, properties: {size: {type: integer}, note: {type: [string, 'null']}}}
  accept: [{size: 1, other: [1]}, {note: null}]
  reject:
    'size: must not be None': [{size: null}]
- name: properties without a type rule out no other value
  schema: {properties: {size: {minimum: 1}}, maxLength: 2}
  accept: [{size: 1}, ab, [1], 1.5, null]
  reject:
    'size: must be at least 1': [{size: 0}]
    'at most 2 characters': [abc]
- name: a branch binds only where its condition holds
  schema:
    type: object
    properties: {sort: {type: string}}
    if: {properties: {sort: {const: disk}}, required: [sort]}
    then: {properties: {size: {type: integer}}, required: [size]}
  accept: [{sort: disk, size: 1}, {sort: tape, size: long}, {}]
  reject:
    'size: must be set': [{sort: disk}]
    'size: must be of type integer': [{sort: disk, size: long}]
- name: a default judges nothing
  schema:
    type: object
    required: [name]
    properties: {name: {type: string, default: a}, every: {type: string, default: 1h}, cron: {type: string}}
    oneOf: [{required: [every]}, {required: [cron]}]
  accept: [{name: b, cron: x}, {name: b, every: x}]
  reject:
    'exactly one': [{name: b}]
    "'name'": [{cron: x}]
- name: patterns choose the schema of each key
  schema: {type: object, properties: {name: {type: string}}, patternProperties: {'^x-': {type: integer}}, additionalProperties: false}
  accept: [{name: a, x-a: 1}]
  reject:
    'x-a: must be of type integer': [{x-a: a}]
    'nme: is no known field': [{nme: a}]
- name: a tuple, and items that must be there
  schema: {type: array, prefixItems: [{type: string}], items: {type: integer}, contains: {const: 1}, maxContains: 1}
  accept: [[a, 1, 2]]
  reject:
    '[1]: must be of type integer': [[a, b, 1]]
    'must hold from 1 to 1': [[a], [a, 1, 1]]
- name: only an alternative that holds evaluates a field
  schema:
    type: object
    anyOf: [{properties: {path: {type: string}}, required: [path]}, {properties: {url: {type: string}}, required: [url]}]
    unevaluatedProperties: false
  accept: [{path: a}, {path: a, url: b}]
  reject:
    'url: is no known field': [{path: a, url: 1}]
- name: what one part closes, another cannot add to
  schema: {allOf: [{type: object, properties: {a: {}}, additionalProperties: {type: integer}}, {properties: {b: {minimum: 1}}}]}
  accept: [{a: text, b: 1}]
  reject:
    'b: must be at least 1': [{b: 0}]
    'int': [{b: text}]
- name: a field calls for others
  schema: {type: object, dependentRequired: {user: [password]}, dependentSchemas: {tls: {properties: {port: {const: 443}}}}}
  accept: [{port: 80}, {user: a, password: null, tls: true, port: 443}]
  reject:
    'password: must be set': [{user: a}]
    'port: must be one of 443': [{tls: true, port: 80}]
- name: a list that holds itself
  definitions: {acme.Tree: {anyOf: [{type: integer}, {type: array, items: {$ref: '#/definitions/acme.Tree'}}]}}
  schema: {$ref: '#/definitions/acme.Tree'}
  accept: [1, [[1], [[2, []]]]]
  reject:
    'must match at least one': [[[[a]]]]
- name: any integer is a multiple of a small enough fraction
  schema: {type: number, multipleOf: 0.00000001}
  accept: [12391239123]
  reject:
    'must be a multiple': [0.000000015]
- name: patterns may look around, and formats are annotations
  schema: {type: string, format: email, pattern: '^(?!kube-)[\u0061-z-]+$'}
  accept: [my-app]
  reject:
    'must match': [kube-app]
