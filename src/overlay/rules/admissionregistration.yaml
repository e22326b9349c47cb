format: 1
package: io.k8s.api.admissionregistration.v1
shapes:
  alone-if-any: {rule: "size(self) < 2 || !('*' in self)", message: must hold nothing beside *}
  failure-policy: {enum: [Fail, Ignore]}
definitions:
  MutatingWebhookConfiguration, ValidatingWebhookConfiguration, ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding:
    metadata.name: subdomain
    metadata.generateName: {use: subdomain-prefix, complete: true}
  MutatingWebhookConfiguration, ValidatingWebhookConfiguration:
    webhooks: {keys: [name]}
  MutatingWebhook, ValidatingWebhook:
    name: [subdomain, {rule: "self.matches('[.].*[.]')", message: must be a domain name of at least three parts}]
    failurePolicy: failure-policy
    matchPolicy: {enum: [Exact, Equivalent]}
    sideEffects: {enum: [None, NoneOnDryRun]}
    timeoutSeconds: {minimum: 1, maximum: 30}
    admissionReviewVersions:
    - distinct
    - {value: letter-label}
    - {rule: "'v1' in self || 'v1beta1' in self", message: must hold v1 or v1beta1, complete: true}
    matchConditions: [{maxItems: 64}, {keys: [name]}]
    matchConditions[].expression: {rule: "!self.matches(r'(^|[^.\\w\\x22\\x27])(params|variables)[.\\[]') || self.matches('[(] *(params|variables) *,')", message: has no params or variables to read}
  MutatingWebhook:
    reinvocationPolicy: {enum: [Never, IfNeeded]}
  WebhookClientConfig:
    url: {rule: "self.matches('^(?i:https)://[^/?#@]+(/[^?#]*)?[?]?#?$')", message: "must be an https URL without a user, query or fragment"}
    .: {exactlyOneOf: [url, service]}
  ServiceReference:
    name, namespace: filled
    port: port
    path: {rule: "self.matches('^(/[a-z0-9]+((-+|[.])[a-z0-9]+)*)*/?$')", message: must be an absolute path of lower-case names}
  RuleWithOperations, NamedRuleWithOperations:
    operations, apiGroups, apiVersions: [some, alone-if-any]
    operations[]: {enum: ["*", CREATE, UPDATE, DELETE, CONNECT]}
    resources: some
    apiVersions[], resources[]: {minLength: 1}
    scope: {enum: ["*", Cluster, Namespaced]}
  NamedRuleWithOperations:
    resourceNames: [distinct, {value: "segment?"}]
  MatchCondition:
    name: qualified
    expression: expression
  MatchResources:
    matchPolicy: {enum: [Exact, Equivalent]}
  ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding:
    spec: set
  ValidatingAdmissionPolicySpec:
    failurePolicy: failure-policy
    matchConstraints: set
    matchConstraints.resourceRules: some
    matchConditions: [{maxItems: 64}, {keys: [name]}]
    auditAnnotations: {keys: [key]}
    .:
    - rule: size(self.?validations.orValue([])) + size(self.?auditAnnotations.orValue([])) > 0
      message: validations or auditAnnotations must be set
      complete: true
    - rule: >-
        has(self.paramKind) || (self.?validations.orValue([]).map(v, v.expression) + self.?matchConditions.orValue([]).map(c, c.expression) +
        self.?variables.orValue([]).map(v, v.expression)).all(e, !e.matches(r'(^|[^.\w\x22\x27])params[.\[]') || e.matches('[(] *params *,'))
      message: an expression reads params, which needs a paramKind
      complete: true
    - rule: >-
        self.?validations.orValue([]).all(v, v.expression.findAll(r'(^|[^.\w\x22\x27])variables[.]\w+').all(use,
        self.?variables.orValue([]).exists(own, use.endsWith('.' + own.name))))
      message: an expression reads a variable that is not among variables
      complete: true
  ParamKind:
    apiVersion: [set, {rule: "self.matches('^([a-z0-9]+((-+|[.])[a-z0-9]+)*/|/)?[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')", message: must be VERSION or GROUP/VERSION}]
    kind: [set, {rule: "self.matches('(?i)^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')", message: must be the name of a kind}]
  Validation:
    expression: expression
    messageExpression: expression?
    reason: {enum: [Unauthorized, Forbidden, Invalid, RequestEntityTooLarge]}
  Variable:
    name: {pattern: "^[_a-zA-Z][_a-zA-Z0-9]*$"}
    expression: {rule: "self.matches('^-?[0-9]*[.]?[0-9]+u?$') || self.matches(r'[ ({\\[\\n\\x22\\x27=<>?+]|true|false|null|bject|request|params|variables|authorizer')", message: must be a CEL expression}
  AuditAnnotation:
    key: {rule: "self.matches('^[A-Za-z0-9]([-\\\\w.]{0,61}[A-Za-z0-9])?$')", message: "must be up to 63 letters, digits and inner -_."}
    valueExpression: expression
  ValidatingAdmissionPolicyBindingSpec:
    policyName: [set, subdomain]
    validationActions:
    - some
    - distinct
    - {value: {enum: [Deny, Warn, Audit]}}
    - {rule: "!('Deny' in self && 'Warn' in self)", message: must not hold both Deny and Warn}
  ParamRef:
    name: segment?
    parameterNotFoundAction: [set, {enum: [Allow, Deny]}]
    .: {rule: "(self.?name.orValue('') != '') != has(self.selector)", message: exactly one of name and selector must be set, complete: true}
