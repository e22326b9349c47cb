# The metadata of every object.
format: 1
package: io.k8s.apimachinery.pkg.apis.meta.v1
definitions:
  ObjectMeta:
    labels: labels
    annotations: {key: qualified-in-any-case}
  custom resources:
    metadata.name: subdomain
  # Not on ObjectMeta itself, since the server does not look at these in a template.
  stored kinds:
    metadata, metadata.name: set
    # Programs seldom write these, so only a complete module pays for them.
    metadata.finalizers[]: {use: qualified, complete: true}
    metadata.ownerReferences:
      rule: >-
        self.all(o, o.apiVersion.matches('^[^/]*/?[^/]+$') && !('' in [o.kind, o.name, o.uid])) &&
        self.filter(o, o.?controller.orValue(false)).size() < 2
      message: each needs an apiVersion, kind, name and uid, and only one may be the controller
      complete: true
  built-in kinds:
    metadata.finalizers[]:
      rule: self.contains('/') || self in ['kubernetes', 'orphan', 'foregroundDeletion']
      message: must start with DOMAIN/
      complete: true
  LabelSelector:
    matchLabels: labels
  LabelSelectorRequirement:
    key: qualified
    operator: {enum: [In, NotIn, Exists, DoesNotExist]}
    values[]: label-value
    .:
      rule: (self.operator in ['In', 'NotIn']) == (size(self.?values.orValue([])) > 0)
      message: In and NotIn need values, and the other operators take none
      complete: true
