format: 1
package: io.k8s.api.networking.v1
shapes:
  host:
    rule: self.matches('^([*][.])?[a-z0-9]+((-+|[.])[a-z0-9]+)*$') && size(self) < 254
    message: must be a domain name, perhaps after *.
definitions:
  Ingress, IngressClass, NetworkPolicy, ServiceCIDR:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
  IPAddress:
    metadata.name: ip
    metadata.finalizers: finalizers-have-domains
  Ingress, IngressClass:
    spec: set
  Ingress:
    .:
      rule: >-
        !has(self.spec) || !has(self.spec.ingressClassName) ||
        self.metadata.?annotations[?'kubernetes.io/ingress.class'].orValue(self.spec.ingressClassName) == self.spec.ingressClassName
      message: the annotation kubernetes.io/ingress.class must agree with ingressClassName
  IngressSpec:
    ingressClassName: subdomain
    .: {rule: "has(self.defaultBackend) || size(self.?rules.orValue([])) > 0", message: defaultBackend or rules must be set, complete: true}
  IngressRule:
    host: ["host?", {rule: "!self.matches('^([0-9]{1,3}[.]){3}[0-9]{1,3}$')", message: must not be an IP address}]
    http.paths: some
  IngressTLS:
    hosts[]: host
    secretName: subdomain?
  HTTPIngressPath:
    pathType: {enum: [Exact, Prefix, ImplementationSpecific]}
    path: {rule: "self == '' || self.startsWith('/')", message: must start with /}
    .:
      rule: self.pathType == 'ImplementationSpecific' || self.?path.orValue('') != '' && !self.path.matches('//|/[.][.]?(/|$)|%2[fF]')
      message: Exact and Prefix need a path without //, /./, /../ or %2F
      complete: true
  IngressBackend:
    .: {exactlyOneOf: [service, resource]}
    resource.kind, resource.name: segment
    resource.kind: set
    resource.apiGroup: subdomain
  IngressServiceBackend:
    name:
    - {use: letter-label, until: "1.33"}
    - {use: label, since: "1.34"}
    port: set
  ServiceBackendPort:
    name: port-name?
    number: {minimum: 0, maximum: 65535}
    .: {rule: "(self.?name.orValue('') == '') != (self.?number.orValue(0) == 0)", message: exactly one of name and number must be set, complete: true}
  IngressClassSpec:
    controller: [set, domain-path, {maxLength: 250}]
  IngressClassParametersReference:
    kind, name: segment
    apiGroup: subdomain
    namespace: label
    scope: {enum: [Cluster, Namespace]}
    .: {rule: "(self.?scope.orValue('') == 'Namespace') == has(self.__namespace__)", message: namespace must be set exactly if scope is Namespace, complete: true}
  NetworkPolicySpec:
    podSelector: {required: false}
    policyTypes: [{maxItems: 2}, {value: {enum: [Ingress, Egress]}}]
  NetworkPolicyPort:
    protocol: {enum: [TCP, UDP, SCTP]}
    port: port-or-name
    endPort: port
    .: {rule: "!has(self.endPort) || has(self.port) && type(self.port) == int && self.port <= self.endPort", message: endPort needs a port number that is not above it, complete: true}
  NetworkPolicyPeer:
    .:
      rule: has(self.ipBlock) != (has(self.podSelector) || has(self.namespaceSelector))
      message: must have either an ipBlock or selectors
      complete: true
  IPBlock:
    cidr, except[]: {format: cidr}
    .:
      rule: >-
        !has(self.except) || !isCIDR(self.cidr) || self.except.all(e, !isCIDR(e) ||
        cidr(self.cidr).containsCIDR(e) && cidr(e).prefixLength() > cidr(self.cidr).prefixLength())
      message: each exception must be a smaller block inside cidr
  ServiceCIDRSpec:
    cidrs: [some, {maxItems: 2}, {value: {format: cidr}}]
