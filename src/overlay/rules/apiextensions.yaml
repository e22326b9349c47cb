format: 1
package: io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1
definitions:
  CustomResourceDefinition:
    .:
      rule: self.metadata.name == self.spec.names.plural + '.' + self.spec.group
      message: the name must be PLURAL.GROUP
      fieldPath: .metadata.name
  CustomResourceDefinitionSpec:
    group: [subdomain, {rule: "self.contains('.')", message: must have a dot}]
    scope: {enum: [Namespaced, Cluster]}
    preserveUnknownFields: {enum: [false]}
    versions:
    - {keys: [name]}
    - {rule: "self.exists_one(v, v.?storage.orValue(false))", message: exactly one must be the storage version, complete: true}
  CustomResourceDefinitionNames:
    plural, shortNames[], categories[]: letter-label
    singular: letter-label?
  CustomResourceDefinitionVersion:
    name: letter-label
    served, storage: {required: false}
    schema, schema.openAPIV3Schema: set
  CustomResourceColumnDefinition:
    name, jsonPath: filled
    type: {enum: [integer, number, string, boolean, date]}
  CustomResourceConversion:
    strategy: {enum: [None, Webhook]}
