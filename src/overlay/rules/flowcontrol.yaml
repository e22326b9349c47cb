format: 1
package: io.k8s.api.flowcontrol.v1
definitions:
  FlowSchema, PriorityLevelConfiguration:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    spec: set
  FlowSchemaSpec:
    matchingPrecedence: {minimum: 0, maximum: 10000}
    distinguisherMethod.type: {enum: [ByUser, ByNamespace]}
    priorityLevelConfiguration.name: subdomain
  PolicyRulesWithSubjects:
    subjects: some
    .:
      rule: size(self.?resourceRules.orValue([])) + size(self.?nonResourceRules.orValue([])) > 0
      message: resourceRules or nonResourceRules must be set
      complete: true
  Subject:
    kind: {enum: [User, Group, ServiceAccount]}
    .:
    - exactlyOneOf: [user, group, serviceAccount]
    - rule: "{'User': has(self.user), 'Group': has(self.group), 'ServiceAccount': has(self.serviceAccount)}[?self.kind].orValue(true)"
      message: must have the field that its kind names
      complete: true
  UserSubject, GroupSubject:
    name: filled
  ServiceAccountSubject:
    name: {rule: "self.matches('^([*]|[a-z0-9]+((-+|[.])[a-z0-9]+)*)$')", message: must be * or the name of a ServiceAccount}
    namespace: label
  ResourcePolicyRule, NonResourcePolicyRule:
    verbs: [some, {value: {enum: ["*", get, list, create, update, delete, deletecollection, patch, watch, proxy]}}]
  ResourcePolicyRule:
    apiGroups, resources: some
  NonResourcePolicyRule:
    nonResourceURLs: [some, {value: {pattern: "^(/|[*]$)"}}]
  PriorityLevelConfigurationSpec:
    type: {enum: [Limited, Exempt]}
    .: {rule: "(self.type == 'Limited') == has(self.limited)", message: limited must be set exactly if type is Limited, complete: true}
  LimitedPriorityLevelConfiguration:
    nominalConcurrencyShares, borrowingLimitPercent: natural
    lendablePercent: {minimum: 0, maximum: 100}
    limitResponse: set
    limitResponse.type: {enum: [Queue, Reject]}
  QueuingConfiguration:
    queues, handSize, queueLengthLimit: natural
