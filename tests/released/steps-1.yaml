# A file of steps in format 1, with each key that the format has.
format: 1
migrations:
- kinds: [Widget]
  from: [example.com/v1alpha1, example.com/v1beta1]
  to: [example.com/v1]
  steps:
  - {at: spec, when: has(self.legacy), leave: is a legacy widget, advice: ask its owner}
  - {at: spec, move: colour, to: look.colour}
  - {at: "spec.parts[]", move: id, to: name}
  - {at: spec, copy: look.colour, to: look.trim, when: "self.?look.?colour.orValue('') == 'red'"}
  - {at: spec, set: mode, value: Fast, when: "self.?mode.orValue('') == 'quick'"}
  - {at: "spec.parts[]", default: count, value: 1, in_patches: true}
  - {at: spec, remove: unused}
- kinds: [Gizmo]
  from: [example.com/v1]
  to: [example.com/v1]
  new_kind: Gadget
