# The metadata of every object.
format: 1
package: io.k8s.apimachinery.pkg.apis.meta.v1
definitions:
  ObjectMeta:
    labels: labels
    annotations:
    - {key: qualified-in-any-case}
    - {rule: "self.map(k, size(k) + size(bytes(self[k]))).sum() <= 262144", message: must have at most 256 KiB in all, complete: true}
  custom resources:
    metadata.name: subdomain
    metadata.generateName: subdomain-prefix
  # Not on ObjectMeta itself, since the server does not look at these in a template.
  stored kinds:
    metadata, metadata.name: set
    # Programs seldom write these, so only a complete module pays for them.
    metadata.finalizers:
      rule: self.all(f, f.matches('^([a-z0-9]+((-+|[.])[a-z0-9]+)*/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$'))
      message: each must be up to 63 letters, digits and inner -_. after an optional DOMAIN/
      complete: true
    metadata.ownerReferences:
      rule: >-
        self.all(o, o.apiVersion.matches('^[^/]*/?[^/]+$') && !('' in [o.kind, o.name, o.uid])) &&
        self.filter(o, o.?controller.orValue(false)).size() < 2
      message: each needs an apiVersion, kind, name and uid, and only one may be the controller
      complete: true
  built-in kinds:
    metadata.generateName: {rule: "!self.matches('[/%]')", message: must not hold / or %, complete: true}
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
