# An API outside Kubernetes, with composition and aliases.
openapi: 3.1.0
info: {title: pets, version: 2.0.0}
components:
  schemas:
    Age: {description: In years., type: integer, minimum: 0}
    Animal:
      required: [name]
      properties: {name: {type: string}, age: {$ref: "#/components/schemas/Age"}}
    Cat:
      allOf:
      - $ref: "#/components/schemas/Animal"
      - properties: {lives: {type: integer, maximum: 9, default: 9}, x-chip: {type: string, format: uuid}}
    Home:
      properties:
        pet: {oneOf: [{$ref: "#/components/schemas/Cat"}, {type: string}]}
        address: {type: [object, "null"], properties: {street: {type: string}}}
