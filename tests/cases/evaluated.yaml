# What KCL cannot express, and only `vet` enforces.
- name: a pattern that is no constant
  schema: &st {type: object, required: [s, t], properties: {s: &text {type: string, maxLength: 40}, t: *text}}
  rules: [self.s.matches(self.t)]
  accept: [{s: ab, t: ^a}]
  reject:
    rule: [{s: ab, t: ^b}, {s: ab, t: (}]
- name: maps with other keys, and optional entries
  schema: &int {type: integer}
  rules: ["{1: true, 2: false}[self] && size({?'a': optional.none(), 'b': self}) == 1"]
  accept: [1]
  reject:
    rule: [2, 3]
- name: integers overflow
  schema: *int
  rules: [self * 4611686018427387904 != 1]
  accept: [1, -2]
  reject:
    rule: [2]
- name: time zones and text
  schema: *text
  rules: ["timestamp(self).getHours('+05:30') == 5 && string(timestamp(self) + duration('1s')).endsWith('01Z')"]
  accept: ["2024-01-01T00:10:00Z", "9999-12-31T00:00:00Z"]
  reject:
    rule: ["2024-01-01T00:30:00Z", "2024-01-01T00:10:01Z"]
- name: versions are normalised
  schema: *text
  rules: ["semver(self, true) == semver('1.2.0')"]
  accept: [v1.2, 01.02.0]
  reject:
    rule: [v1, x]
- name: lists of the type map are added by their keys
  schema:
    type: object
    required: [a, b]
    properties:
      a: &keyed {type: array, maxItems: 4, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: *int, v: *int}}}
      b: *keyed
  rules: [size(self.a + self.a) == size(self.a) && size(self.a) < 3]
  accept: [{a: [{k: 1}, {k: 2, v: 1}], b: []}]
  reject:
    rule: [{a: [{k: 1}, {k: 2}, {k: 3}], b: []}]
- name: items that may be null
  schema: {type: array, maxItems: 4, items: {type: integer, nullable: true}}
  rules: ['self.all(x, x > 0)']
  accept: [[1]]
  reject:
    rule: [[0], [1, null]]
- name: a fraction is no integer
  schema: {type: array, items: {type: integer, enum: [1, 2]}, x-kubernetes-list-type: set}
  accept: [[1, 2]]
  reject:
    enum: [[1.5]]
- name: the metadata of an embedded resource
  schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  accept: [{apiVersion: v1, kind: A, metadata: {labels: {a: b}}, other: 1}]
  reject:
    metadata: [{apiVersion: v1, kind: A, metadata: {lables: {}}}, {apiVersion: v1, kind: A, metadata: {labels: {a: 1}}}]
