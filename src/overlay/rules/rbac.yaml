format: 1
package: io.k8s.api.rbac.v1
definitions:
  Role, ClusterRole, RoleBinding, ClusterRoleBinding:
    metadata.name: segment
    metadata.finalizers: finalizers-have-domains
  Role:
    rules[].nonResourceURLs: {maxItems: 0}
  PolicyRule:
    verbs: some
    .:
      rule: >-
        size(self.?nonResourceURLs.orValue([])) > 0 ?
        size(self.?apiGroups.orValue([]) + self.?resources.orValue([]) + self.?resourceNames.orValue([])) == 0 :
        size(self.?apiGroups.orValue([])) > 0 && size(self.?resources.orValue([])) > 0
      message: must have either apiGroups and resources, or nonResourceURLs
      complete: true
  AggregationRule:
    clusterRoleSelectors: some
  RoleRef:
    apiGroup: [{required: false}, {enum: [rbac.authorization.k8s.io, ""]}]
    kind: {enum: [Role, ClusterRole]}
    name: segment
  ClusterRoleBinding:
    roleRef.kind: {enum: [ClusterRole]}
    subjects[]: {rule: "self.kind != 'ServiceAccount' || self.?__namespace__.orValue('') != ''", message: a ServiceAccount needs a namespace, complete: true}
  Subject:
    kind: {enum: [ServiceAccount, User, Group]}
    name: filled
    .:
    - rule: "self.?apiGroup.orValue('') in ['', self.kind == 'ServiceAccount' ? '' : 'rbac.authorization.k8s.io']"
      message: apiGroup must be empty for a ServiceAccount, and otherwise rbac.authorization.k8s.io
      fieldPath: .apiGroup
    - rule: self.kind != 'ServiceAccount' || self.name.matches('^[a-z0-9]+((-+|[.])[a-z0-9]+)*$') && size(self.name) < 254
      message: name must be one that a ServiceAccount can have
      fieldPath: .name
