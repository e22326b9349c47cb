# Each case is the schema of one field of a CRD, with values that the API server takes and refuses.
# `make test` holds KCL to these labels, and `make differential` holds kube-apiserver to them.
- name: bounds of zero
  schema: {type: integer, minimum: 0, maximum: 0}
  accept: [0]
  reject: [-1, 1]
  says: "value: must be at"
- name: exclusive bounds
  schema: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 2.5, exclusiveMaximum: true}
  accept: [0.001, 1, 2.49]
  reject: [0, -0.5, 2.5, 2]
- name: a fractional bound
  schema: {type: number, minimum: 0.5}
  accept: [0.5, 0, 7.25]
  reject: [0.25, -1]
- name: the width of a number is not validated
  schema: {type: integer, format: int32}
  accept: [2147483648]
  reject: ["1", true]
- name: whole multiples
  schema: {type: integer, multipleOf: 5}
  accept: [0, 15, -10]
  reject: [7, -3]
- name: fractional multiples
  schema: {type: number, multipleOf: 0.1}
  accept: [0.3, 1.7]
  reject: [0.35]
- name: lengths count characters
  schema: {type: string, minLength: 2, maxLength: 3}
  accept: [ab, ééé, 日本]
  reject: ["", é, abcd]
  says: character
- name: a non-empty string
  schema: {type: string, minLength: 1}
  accept: [a]
  reject: [""]
- name: classes are ASCII
  schema: {type: string, pattern: '^\w{1,253}\s\d$'}
  accept: [a_1 2]
  reject: [é 2, a ٣, "a\u00a02", "a 2\n"]
  says: (pattern)
- name: patterns that KCL's engine reads differently
  schema: {type: string, pattern: '^*[\w-.&&[]+a{,2}\Q.*\E\101"\bx(?i:k)\$\{$?'}
  accept: ['-&[a{,2}.*A"xK${']
  reject: ['aa.*A"xk${', '-a{,2}..A"xk${']
- name: a counted Unicode class
  schema: {type: string, pattern: '^[\p{L}\p{^Any}]{2,256}$'}
  accept: [éß, abc]
  reject: [a, a1]
- name: patterns are unanchored
  schema: {type: string, pattern: '[[:upper:]]\S[^\W\d]'}
  accept: [xxA-bxx]
  reject: [A b, A-1]
- name: string enum
  schema: {type: string, enum: [a, "", "x | y"]}
  accept: [a, "", "x | y"]
  reject: [b, x]
- name: awkward string enum
  schema: {type: string, enum: ['a\b', é, '${x}', '"']}
  accept: ['a\b', é, '${x}', '"']
  reject: [ab, ""]
  says: must be one of
- name: number enum
  schema: {type: number, enum: [-1.5, 0.5, 1.0e+30]}
  accept: [-1.5, 0.5]
  reject: [1, -0.5]
- name: integer enum
  schema: {type: integer, enum: [-1, 2]}
  accept: [-1, 2]
  reject: [1]
- name: an enum of one value is not filled in
  schema: {type: object, required: [a], properties: {a: {type: string, enum: [only]}, b: {type: boolean, enum: [true]}}}
  accept: [{a: only}, {a: only, b: true}]
  reject: [{}, {a: other}, {a: only, b: false}]
- name: object enum
  schema: {type: object, properties: {a: {type: integer}, b: {type: string}}, enum: [{a: 1}, {a: 2, b: x}]}
  accept: [{a: 1}, {b: x, a: 2}]
  reject: [{a: 2}, {}]
- name: nullable and required
  schema: {type: object, required: [a], properties: {a: {type: string, nullable: true, minLength: 2}}}
  accept: [{a: null}, {a: ab}]
  reject: [{}, {a: a}]
- name: nullable does not add null to an enum
  schema: {type: object, properties: {a: {type: string, nullable: true, enum: [x, z]}, b: {type: string, nullable: true, enum: [x, null]}}}
  accept: [{a: x}, {}]
  reject: [{a: null}, {b: null}]
- name: a required field with a default
  schema: {type: object, required: [a], properties: {a: {type: integer, default: 3}}}
  accept: [{}, {a: null}, {a: 1}]
  reject: [{a: x}]
- name: null items
  schema: {type: object, properties: {strict: {type: array, items: {type: string}}, lax: {type: array, items: {type: string, nullable: true, minLength: 1}}}}
  accept: [{lax: [null, a]}, {strict: []}]
  reject: [{strict: [null]}, {lax: [""]}]
- name: item counts and sets
  schema: {type: array, minItems: 1, maxItems: 2, x-kubernetes-list-type: set, items: {type: string}}
  accept: [[a], [a, b]]
  reject: [[], [a, b, c], [a, a]]
- name: a set of objects
  schema: {type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: integer}}}
  accept: [[{a: 1}, {a: 2}]]
  reject: [[{a: 1, b: 2}, {b: 2, a: 1}]]
- name: a list map whose key has a default
  schema:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port, the-protocol]
    items: {type: object, required: [port], properties: {port: {type: integer}, the-protocol: {type: string, default: TCP}, note: {type: string}}}
  accept: [[{port: 1}, {port: 1, the-protocol: UDP}]]
  reject: [[{port: 1, note: a}, {port: 1, the-protocol: TCP}]]
  says: the same port and the-protocol
- name: property counts of a map
  schema: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: string}}
  accept: [{a: x}, {a: x, b: x, c: null}]
  reject: [{}, {a: x, b: x, c: x}]
- name: property counts of a record
  schema: {type: object, minProperties: 1, maxProperties: 1, properties: {a: {type: string}, b-c: {type: string}}}
  accept: [{a: ""}, {b-c: x}]
  reject: [{}, {a: x, b-c: x}]
- name: property counts of an open record
  schema: {type: object, maxProperties: 2, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: array, items: {type: integer}, default: [1]}}}
  accept: [{}, {len: 1}, {a: [2], typeof: 1}]
  reject: [{x: 1, z: 2}]
- name: constraints deep in lists and maps
  schema: {type: object, additionalProperties: {type: array, items: {type: object, additionalProperties: {type: array, items: {type: integer, minimum: 1}}}}}
  accept: [{a: [{b: [1]}]}, {a: []}]
  reject: [{a: [{b: [1, 0]}]}]
  says: "value[*][*][*][*]: must be at least 1"
- name: required fields deep in lists and maps
  schema: {type: object, additionalProperties: {type: array, items: {type: array, items: {type: object, required: [a], properties: {a: {type: string}, b: {type: string}}}}}}
  accept: [{k: [[{a: x}]]}]
  reject: [{k: [[{b: x}]]}, {k: [[{a: x, c: x}]]}]
- name: required keys of a map
  schema: {type: object, required: [a], additionalProperties: {type: string}}
  accept: [{a: x, b: z}]
  reject: [{b: z}, {a: 1}]
- name: an object without properties
  schema: {type: object}
  accept: [{}]
  reject: [{a: 1}, [], a]
- name: a free-form object
  schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
  accept: [{}, {a: {b: [1, null]}}]
  reject: [[], a, 1]
- name: anything
  schema: {x-kubernetes-preserve-unknown-fields: true}
  accept: [{a: 1}, [], a, 1.5, false]
- name: int or string
  schema: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^\d+%$', minimum: 1, maxLength: 3}
  accept: [1, 50%]
  reject: [0, "5", 100%, true, 1.5]
- name: an embedded resource
  schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  accept: [{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {x: 1}}]
  reject: [{kind: Pod}, {apiVersion: v1, kind: ""}]
- name: exactly one of
  schema:
    type: object
    properties: {a: {type: boolean}, b: {type: integer}, c: {type: string}}
    oneOf: [{required: [a]}, {required: [b]}, {not: {anyOf: [{required: [a]}, {required: [b]}]}, required: [c]}]
  accept: [{a: false}, {b: 0, c: x}, {c: ""}]
  reject: [{}, {a: false, b: 0}]
  says: exactly one of
- name: any of, on nested values
  schema:
    type: object
    properties: {mode: {type: string, enum: [a, b]}, list: {type: array, items: {type: object, properties: {k: {type: integer}}}}}
    anyOf: [{properties: {mode: {enum: [a]}}}, {required: [list], properties: {list: {minItems: 1, items: {required: [k], properties: {k: {minimum: 1}}}}}}]
  accept: [{}, {mode: a}, {mode: b, list: [{k: 1}]}]
  reject: [{mode: b}, {mode: b, list: [{}]}, {mode: b, list: [{k: 0}]}]
- name: all of, and not
  schema: {type: string, allOf: [{minLength: 2}, {pattern: '^a'}], not: {enum: [ab]}}
  accept: [ac]
  reject: [a, ba, ab]
- name: quoted names keep their constraints
  schema:
    type: array
    items: {type: object, required: [x-y], properties: {x-y: {type: integer, maximum: 4}, $ref: {type: object, properties: {a.b: {type: string, maxLength: 1}}}}}
  accept: [[{x-y: 4, $ref: {a.b: c}}]]
  reject: [[{x-y: 5}], [{}], [{x-y: 1, $ref: {a.b: cc}}]]
- name: fields named like keywords and builtins
  schema:
    type: object
    properties:
      len: {type: string, maxLength: 2}
      all: {type: array, items: {type: string, pattern: a}}
      type: {type: integer, minimum: 1}
      regex: {type: string, format: ipv4}
      str: {type: string, enum: [a, b], pattern: a}
  accept: [{len: ab, all: [a], type: 1, regex: 1.2.3.4, str: a}]
  reject: [{len: abc}, {all: [b]}, {type: 0}, {regex: x}, {str: b}]
- name: structured defaults do not blend
  schema:
    type: object
    properties:
      list: {type: array, items: {type: integer}, default: [1, 2, 3], maxItems: 3}
      pick: {type: object, properties: {a: {type: integer}, b: {type: integer}}, default: {a: 1}, maxProperties: 1}
      tags: {type: object, additionalProperties: {type: string}, default: {k: v}}
      deep: {type: object, default: {}, properties: {inner: {type: object, default: {x: {z: 1}}, x-kubernetes-preserve-unknown-fields: true}}}
  accept: [{}, {list: [9], pick: {b: 2}, tags: {}}, {list: [], deep: {inner: {}}}]
  reject: [{pick: {a: 1, b: 2}}]
- name: oneOf sees a list default
  schema:
    type: object
    properties: &defaulted {a: {type: integer}, b: {type: integer}, l: {type: array, items: {type: integer}, default: [1]}}
    oneOf: [{required: [a]}, {required: [l], properties: {l: {minItems: 1}}}]
  accept: [{}, {l: null}, {l: [2]}, {a: 1, l: []}]
  reject: [{a: 1}, {l: []}]
- name: a count of fields sees a list default
  schema: {type: object, properties: *defaulted, minProperties: 2, maxProperties: 2}
  accept: [{a: 1}, {b: 1, l: null}]
  reject: [{}, {a: 1, b: 2}]
