# Each case is the schema of one field of a CRD, with values that the API server takes and refuses.
# Invalid values stand under a part of the message that KCL must give.
# `make test` holds KCL to these labels, and `make differential` holds kube-apiserver to them.
- name: bounds of zero
  schema: {type: integer, minimum: 0, maximum: 0}
  accept: [0]
  reject:
    'value: must be at least 0': [-1]
    'value: must be at most 0': [1]
- name: exclusive bounds
  schema: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 2.5, exclusiveMaximum: true}
  accept: [0.001, 1, 2.49]
  reject:
    'value: must be greater than 0': [0, -0.5]
    'value: must be less than 2.5': [2.5, 2]
- name: a fractional bound
  schema: {type: number, minimum: 0.5}
  accept: [0.5, 0, 7.25]
  reject:
    'value: must be at least 0.5': [0.25, -1]
- name: the width of a number is not validated
  schema: {type: integer, format: int32}
  accept: [2147483648]
  reject:
    'expect int, got str': ["1"]
    'expect int, got bool': [true]
- name: whole multiples
  schema: {type: integer, multipleOf: 5}
  accept: [0, 15, -10]
  reject:
    'value: must be a multiple of 5': [7, -3]
- name: fractional multiples
  schema: {type: number, multipleOf: 0.1}
  accept: [0.3, 1.7]
  reject:
    'value: must be a multiple of 0.1': [0.35]
- name: lengths count characters
  schema: {type: string, minLength: 2, maxLength: 3}
  accept: [ab, ééé, 日本]
  reject:
    'value: must have at least 2 characters': ["", é]
    'value: must have at most 3 characters': [abcd]
- name: a non-empty string
  schema: {type: string, minLength: 1}
  accept: [a]
  reject:
    'value: must have at least 1 character': [""]
- name: classes are ASCII
  schema: {type: string, pattern: '^\w{1,253}\s\d$'}
  accept: [a_1 2]
  reject:
    'value: must match ^\w{1,253}\s\d$': [é 2, a ٣, "a\u00a02", "a 2\n"]
- name: patterns that KCL's engine reads differently
  schema: {type: string, pattern: '^*[\w-.&&[]+a{,2}\Q.*\E\101"\bx(?i:k)\$\{$?'}
  accept: ['-&[a{,2}.*A"xK${']
  reject:
    'value: must match': ['aa.*A"xk${', '-a{,2}..A"xk${']
- name: a counted Unicode class
  schema: {type: string, pattern: '^[\p{L}\p{^Any}]{2,256}$'}
  accept: [éß, abc]
  reject:
    'value: must match ^[\p{L}\p{^Any}]{2,256}$': [a, a1]
- name: patterns are unanchored
  schema: {type: string, pattern: '[[:upper:]]\S[^\W\d]'}
  accept: [xxA-bxx]
  reject:
    'value: must match [[:upper:]]\S[^\W\d]': [A b, A-1]
- name: string enum
  schema: {type: string, enum: [a, "", "x | y"]}
  accept: [a, "", "x | y"]
  reject:
    'expect "a" | "" | "x | y"': [b, x]
- name: awkward string enum
  schema: {type: string, enum: ['a\b', é, '${x}', '"']}
  accept: ['a\b', é, '${x}', '"']
  reject:
    'value: must be one of "a\\b", "é", "${x}", "\""': [ab, ""]
- name: number enum
  schema: {type: number, enum: [-1.5, 0.5, 1.0e+30]}
  accept: [-1.5, 0.5]
  reject:
    'value: must be one of -1.5, 0.5, 1e+30': [1, -0.5]
- name: integer enum
  schema: {type: integer, enum: [-1, 2]}
  accept: [-1, 2]
  reject:
    'value: must be one of -1, 2': [1]
- name: an enum of one value is not filled in
  schema: {type: object, required: [a], properties: {a: {type: string, enum: [only]}, b: {type: boolean, enum: [true]}}}
  accept: [{a: only}, {a: only, b: true}]
  reject:
    'attribute a is missing': [{}]
    'a: must be one of "only"': [{a: other}]
    'b: must be one of true': [{a: only, b: false}]
- name: object enum
  schema: {type: object, properties: {a: {type: integer}, b: {type: string}}, enum: [{a: 1}, {a: 2, b: x}]}
  accept: [{a: 1}, {b: x, a: 2}]
  reject:
    'value: must be one of {"a":1}, {"a":2,"b":"x"}': [{a: 2}, {}]
- name: nullable and required
  schema: {type: object, required: [a], properties: {a: {type: string, nullable: true, minLength: 2}}}
  accept: [{a: null}, {a: ab}]
  reject:
    'a: must be set': [{}]
    'a: must have at least 2 characters': [{a: a}]
- name: nullable does not add null to an enum
  schema: {type: object, properties: {a: {type: string, nullable: true, enum: [x, z]}, b: {type: string, nullable: true, enum: [x, null]}}}
  accept: [{a: x}, {}]
  reject:
    'a: must be one of "x", "z"': [{a: null}]
    'b: must be one of "x", null': [{b: null}]
- name: a required field with a default
  schema: {type: object, required: [a], properties: {a: {type: integer, default: 3}}}
  accept: [{}, {a: null}, {a: 1}]
  reject:
    'expect int, got str': [{a: x}]
- name: null items
  schema: {type: object, properties: {strict: {type: array, items: {type: string}}, lax: {type: array, items: {type: string, nullable: true, minLength: 1}}}}
  accept: [{lax: [null, a]}, {strict: []}]
  reject:
    'strict: must not hold None': [{strict: [null]}]
    'lax[*]: must have at least 1 character': [{lax: [""]}]
- name: item counts and sets
  schema: {type: array, minItems: 1, maxItems: 2, x-kubernetes-list-type: set, items: {type: string}}
  accept: [[a], [a, b]]
  reject:
    'value: must have at least 1 item': [[]]
    'value: must have at most 2 items': [[a, b, c]]
    'value: must not hold duplicates': [[a, a]]
- name: a set of objects
  schema: {type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: integer}}}
  accept: [[{a: 1}, {a: 2}]]
  reject:
    'value: must not hold duplicates': [[{a: 1, b: 2}, {b: 2, a: 1}]]
- name: a list map whose key has a default
  schema:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port, the-protocol]
    items: {type: object, required: [port], properties: {port: {type: integer}, the-protocol: {type: string, default: TCP}, note: {type: string}}}
  accept: [[{port: 1}, {port: 1, the-protocol: UDP}]]
  reject:
    'the same port and the-protocol': [[{port: 1, note: a}, {port: 1, the-protocol: TCP}]]
- name: property counts of a map
  schema: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: string}}
  accept: [{a: x}, {a: x, b: x, c: null}]
  reject:
    'value: must have at least 1 field': [{}]
    'value: must have at most 2 fields': [{a: x, b: x, c: x}]
- name: property counts of a record
  schema: {type: object, minProperties: 1, maxProperties: 1, properties: {a: {type: string}, b-c: {type: string}}}
  accept: [{a: ""}, {b-c: x}]
  reject:
    'value: must have at least 1 field': [{}]
    'value: must have at most 1 field': [{a: x, b-c: x}]
- name: property counts of an open record
  schema: {type: object, maxProperties: 2, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: array, items: {type: integer}, default: [1]}}}
  accept: [{}, {len: 1}, {a: [2], typeof: 1}]
  reject:
    'value: must have at most 2 fields': [{x: 1, z: 2}]
- name: constraints deep in lists and maps
  schema: {type: object, additionalProperties: {type: array, items: {type: object, additionalProperties: {type: array, items: {type: integer, minimum: 1}}}}}
  accept: [{a: [{b: [1]}]}, {a: []}]
  reject:
    'value[*][*][*][*]: must be at least 1': [{a: [{b: [1, 0]}]}]
- name: required fields deep in lists and maps
  schema: {type: object, additionalProperties: {type: array, items: {type: array, items: {type: object, required: [a], properties: {a: {type: string}, b: {type: string}}}}}}
  accept: [{k: [[{a: x}]]}]
  reject:
    "attribute 'a' of": [{k: [[{b: x}]]}]
    'SampleValue]]}, got dict': [{k: [[{a: x, c: x}]]}]
- name: required keys of a map
  schema: {type: object, required: [a], additionalProperties: {type: string}}
  accept: [{a: x, b: z}]
  reject:
    'value.a: must be set': [{b: z}]
    'expect {str:str}, got dict': [{a: 1}]
- name: an object without properties
  schema: {type: object}
  accept: [{}]
  reject:
    'does not contain attribute a': [{a: 1}]
    'SampleValue, got list': [[]]
    'SampleValue, got str': [a]
- name: a free-form object
  schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
  accept: [{}, {a: {b: [1, null]}}]
  reject:
    'value: must be of type object': [[], a, 1]
- name: anything
  schema: {x-kubernetes-preserve-unknown-fields: true}
  accept: [{a: 1}, [], a, 1.5, false]
- name: int or string
  schema: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^\d+%$', minimum: 1, maxLength: 3}
  accept: [1, 50%]
  reject:
    'value: must be at least 1': [0]
    'value: must match ^\d+%$': ["5"]
    'value: must have at most 3 characters': [100%]
    'expect int | str, got bool': [true]
    'expect int | str, got float': [1.5]
- name: an embedded resource
  schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  accept: [{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {x: 1}}]
  reject:
    'value.apiVersion: must be set': [{kind: Pod}]
    'value.kind: must match': [{apiVersion: v1, kind: ""}]
- name: exactly one of
  schema:
    type: object
    properties: {a: {type: boolean}, b: {type: integer}, c: {type: string}}
    oneOf: [{required: [a]}, {required: [b]}, {not: {anyOf: [{required: [a]}, {required: [b]}]}, required: [c]}]
  accept: [{a: false}, {b: 0, c: x}, {c: ""}]
  reject:
    'must match exactly one of: a is set; b is set;': [{}, {a: false, b: 0}]
- name: any of, on nested values
  schema:
    type: object
    properties: {mode: {type: string, enum: [a, b]}, list: {type: array, items: {type: object, properties: {k: {type: integer}}}}}
    anyOf: [{properties: {mode: {enum: [a]}}}, {required: [list], properties: {list: {minItems: 1, items: {required: [k], properties: {k: {minimum: 1}}}}}}]
  accept: [{}, {mode: a}, {mode: b, list: [{k: 1}]}]
  reject:
    'must match at least one of: mode is "a"; list': [{mode: b}, {mode: b, list: [{}]}, {mode: b, list: [{k: 0}]}]
- name: all of, and not
  schema: {type: string, allOf: [{minLength: 2}, {pattern: '^a'}], not: {enum: [ab]}}
  accept: [ac]
  reject:
    'value: must have at least 2 characters': [a]
    'value: must match ^a': [ba]
    'value: must not match: "ab"': [ab]
- name: quoted names keep their constraints
  schema:
    type: array
    items: {type: object, required: [x-y], properties: {x-y: {type: integer, maximum: 4}, $ref: {type: object, properties: {a.b: {type: string, maxLength: 1}}}}}
  accept: [[{x-y: 4, $ref: {a.b: c}}]]
  reject:
    'value[*].x-y: must be at most 4': [[{x-y: 5}]]
    "attribute 'x-y' of": [[{}]]
    'value[*].$ref.a.b: must have at most 1 character': [[{x-y: 1, $ref: {a.b: cc}}]]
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
  reject:
    'len: must have at most 2 characters': [{len: abc}]
    'all[*]: must match a': [{all: [b]}]
    'type: must be at least 1': [{type: 0}]
    'regex: must be an IPv4 address': [{regex: x}]
    'str: must match a': [{str: b}]
- name: structured defaults do not blend
  schema:
    type: object
    properties:
      list: {type: array, items: {type: integer}, default: [1, 2, 3], maxItems: 3}
      pick: {type: object, properties: {a: {type: integer}, b: {type: integer}}, default: {a: 1}, maxProperties: 1}
      tags: {type: object, additionalProperties: {type: string}, default: {k: v}}
      deep: {type: object, default: {}, properties: {inner: {type: object, default: {x: {z: 1}}, x-kubernetes-preserve-unknown-fields: true}}}
  accept: [{}, {list: [9], pick: {b: 2}, tags: {}}, {list: [], deep: {inner: {}}}]
  reject:
    'must have at most 1 field': [{pick: {a: 1, b: 2}}]
- name: oneOf sees a list default
  schema:
    type: object
    properties: &defaulted {a: {type: integer}, b: {type: integer}, l: {type: array, items: {type: integer}, default: [1]}}
    oneOf: [{required: [a]}, {required: [l], properties: {l: {minItems: 1}}}]
  accept: [{}, {l: null}, {l: [2]}, {a: 1, l: []}]
  reject:
    'must match exactly one of: a is set; l is set': [{a: 1}, {l: []}]
- name: a count of fields sees a list default
  schema: {type: object, properties: *defaulted, minProperties: 2, maxProperties: 2}
  accept: [{a: 1}, {b: 1, l: null}]
  reject:
    'must have at least 2 fields': [{}]
    'must have at most 2 fields': [{a: 1, b: 2}]
- name: a nullable field keeps null in place of its default
  schema: {type: object, properties: {a: {type: string, nullable: true, default: x}}}
  rules: ['has(self.a)']
  accept: [{}, {a: z}]
  reject:
    'failed rule: has(self.a)': [{a: null}]
- name: arms see defaults
  schema:
    type: object
    properties: {mode: {type: string, default: a}, only: {type: string, enum: [x], default: x}, o: {type: object, default: {}, properties: {k: {type: integer, default: 1}}}, z: {type: integer}}
    oneOf: [{properties: {mode: {enum: [a]}, o: {properties: {k: {maximum: 1}}}}}, {required: [z]}]
  accept: [{}, {mode: null}, {mode: b, z: 1}, {o: {k: 2}, z: 1}]
  reject:
    'must match exactly one of: mode is "a" and o is': [{z: 1}, {mode: b}, {o: {}, z: 1}]
    '"x"': [{only: z}]
- name: equality sees defaults
  schema:
    type: array
    maxItems: 4
    x-kubernetes-list-type: set
    items: {type: object, x-kubernetes-map-type: atomic, properties: {a: {type: integer, default: 1}, l: {type: array, maxItems: 2, items: {type: integer, default: 5}}}}
  accept: [[{}, {a: 2}], [{l: [5]}, {l: [6]}]]
  reject:
    'value: must not hold duplicates': [[{}, {a: 1}], [{l: [5]}, {l: [null]}]]
- name: additionalProperties true keeps no field of an object below it
  schema: {type: object, properties: {known: {type: object, properties: {a: {type: integer}}}}, additionalProperties: true}
  accept: [{known: {a: 1}, b: 1, c: {}, d: [[{}], x]}]
  reject:
    'value[*]: must hold no object with fields,': [{b: {a: 1}}, {b: [[{a: null}]]}]
- name: an empty enum allows all
  schema: {type: string, enum: []}
  accept: [a]
  reject:
    'expect str, got int': [1]
- name: enums of numbers and booleans
  schema: {type: object, properties: {a: {type: integer, enum: [1, 2]}, b: {type: boolean, enum: [true], default: true}, c: {x-kubernetes-int-or-string: true, enum: [1, x]}}}
  accept: [{a: 1}, {b: true}, {c: 1}, {c: x}]
  reject:
    'a: must be one of 1, 2': [{a: 3}]
    'b: must be one of true': [{b: false}]
    'c: must be one of 1, "x"': [{c: 2}]
- name: the format int-or-string widens no type
  schema: {type: string, format: int-or-string}
  accept: ["1"]
  reject:
    'expect str, got int': [1]
- name: a required name that is no property
  schema: {type: object, properties: {closed: {type: object, required: [a]}, open: {type: object, required: [a], x-kubernetes-preserve-unknown-fields: true, properties: {b: {type: integer}}}}}
  accept: [{}, {open: {a: 1}}, {open: {a: null}}]
  reject:
    'closed.a: must be set, but is no known field': [{closed: {}}]
    'does not contain attribute a': [{closed: {a: 1}}]
    'a: must be set': [{open: {b: 1}}]
- name: an embedded resource gets no name from generateName
  schema: {type: object, x-kubernetes-embedded-resource: true, properties: {spec: {type: string}, metadata: {type: object, required: [name], properties: {name: {type: string}}}}}
  accept: [{apiVersion: v1, kind: A, metadata: {name: a}}, {apiVersion: v1, kind: A}]
  reject:
    'metadata.name: must be set': [{apiVersion: v1, kind: A, metadata: {generateName: a}}]
    'metadata.name: must have at least 1': [{apiVersion: v1, kind: A, metadata: {name: ''}}]
