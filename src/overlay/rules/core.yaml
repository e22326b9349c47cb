# The core group: services, configuration, quotas and the other kinds.
format: 1
package: io.k8s.api.core.v1
shapes:
  finalizer:
  - qualified
  - {rule: "self.contains('/') || self in ['kubernetes', 'orphan', 'foregroundDeletion']", message: must start with DOMAIN/}
definitions:
  ConfigMap, Secret, ServiceAccount, Endpoints, ResourceQuota, ReplicationController, Node:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
  LimitRange:
    metadata.name: subdomain?
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
  Namespace:
    metadata.name: label
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    metadata.labels:
      rule: >-
        self.all(k, v, !k.matches('^pod-security[.]kubernetes[.]io/(enforce|audit|warn)(-version)?$') ||
        (k.endsWith('-version') ? v.matches('^(latest|v1[.][0-9]+)$') : v in ['privileged', 'baseline', 'restricted']))
      message: a pod-security level must be privileged, baseline or restricted, and its version latest or v1.N
    spec.finalizers[]: finalizer
  ConfigMap:
    data, binaryData: {key: config-key}
    .:
    - rule: >-
        (has(self.data) ? self.data.map(k, size(bytes(self.data[k]))).sum() : 0) +
        (has(self.binaryData) ? self.binaryData.map(k, size(self.binaryData[k].replace('\n', '')) / 4 * 3 - 2).sum() : 0) <= 1048576
      message: its data must have at most 1 MiB in all
      complete: true
    - {rule: "!has(self.data) || !has(self.binaryData) || self.data.all(k, !(k in self.binaryData))", message: a key must not be in both data and binaryData}
  Secret:
    data, stringData: {key: config-key}
    .:
    - rule: >-
        (has(self.data) ? self.data.map(k, has(self.stringData) && k in self.stringData ? 0 : size(self.data[k].replace('\n', '')) / 4 * 3 - 2).sum() : 0) +
        (has(self.stringData) ? self.stringData.map(k, size(bytes(self.stringData[k]))).sum() : 0) <= 1048576
      message: its data must have at most 1 MiB in all
      complete: true
    - rule: >-
        [self.?type.orValue('')].all(t, [self.?data.orValue({}).map(k, k) + self.?stringData.orValue({}).map(k, k)].all(keys,
        t == 'kubernetes.io/tls' ? 'tls.crt' in keys && 'tls.key' in keys :
        t == 'kubernetes.io/basic-auth' ? 'username' in keys || 'password' in keys :
        t == 'kubernetes.io/ssh-auth' ? 'ssh-privatekey' in keys :
        t == 'kubernetes.io/dockerconfigjson' ? '.dockerconfigjson' in keys :
        t != 'kubernetes.io/dockercfg' || '.dockercfg' in keys))
      message: lacks a key that its type needs
      fieldPath: .type
      complete: true
    - rule: >-
        self.?type.orValue('') != 'kubernetes.io/service-account-token' ||
        self.metadata.?annotations[?'kubernetes.io/service-account.name'].orValue('') != ''
      message: a token needs the annotation kubernetes.io/service-account.name
      fieldPath: .type
      complete: true

  ReplicationController:
    spec: set
  ReplicationControllerSpec:
    replicas, minReadySeconds: natural
    template: set
    template.spec: [workload-pod, mounts-have-volumes]
    .:
      rule: >-
        !has(self.template) || [self.template.?metadata.?labels.orValue({})].all(labels,
        size(labels) > 0 && self.?selector.orValue({}).all(k, v, k in labels && labels[k] == v))
      message: the template needs labels, and selector must match them
      complete: true

  Service:
    metadata.name:
    - {use: letter-label, until: "1.33"}
    - {use: label, since: "1.34"}
    metadata.finalizers: finalizers-have-domains
    spec: set
  ServiceSpec:
    type: [{enum: [ClusterIP, NodePort, LoadBalancer, ExternalName, ""]}, {default: ClusterIP}]
    sessionAffinity: {enum: [None, ClientIP, ""]}
    externalTrafficPolicy: {enum: [Cluster, Local, ""]}
    ipFamilyPolicy: {enum: [SingleStack, PreferDualStack, RequireDualStack]}
    trafficDistribution: {enum: [PreferClose, PreferSameZone, PreferSameNode], since: "1.31", gated: true}
    ipFamilies: [distinct, {value: {enum: [IPv4, IPv6]}}]
    selector: labels
    externalIPs[]: ip
    clusterIP, clusterIPs[]: {anyOf: [{enum: [None, ""]}, {format: ipv4}, {format: ipv6}]}
    clusterIPs: {maxItems: 2}
    loadBalancerClass: qualified
    loadBalancerSourceRanges[]: {rule: "self.matches('^ *[0-9a-fA-F]*[:.][0-9a-fA-F:.]*/[0-9]+ *$')", message: must be a CIDR block}
    ports:
    - {keys: [port, protocol], complete: true}
    - {keys: [name], complete: true}
    - {rule: "size(self) < 2 || self.all(p, p.?name.orValue('') != '')", message: each of several ports needs a name, complete: true}
    .:
    - rule: self.type == 'ExternalName' || self.?clusterIP.orValue('') == 'None' || size(self.?ports.orValue([])) > 0
      message: ports must be set, unless the service is headless or an ExternalName
      complete: true
    - rule: >-
        self.type != 'ExternalName' || self.?externalName.orValue('').matches('^[a-z0-9]+((-+|[.])[a-z0-9]+)*[.]?$') &&
        self.?clusterIP.orValue('') == '' && size(self.?ipFamilies.orValue([])) == 0 && !has(self.ipFamilyPolicy)
      message: an ExternalName needs a domain as externalName, and takes no clusterIP or IP families
      complete: true
    - rule: self.?clusterIP.orValue('') != 'None' || !(self.type in ['NodePort', 'LoadBalancer'])
      message: a NodePort or LoadBalancer cannot be headless
    - rule: size(self.?clusterIPs.orValue([])) == 0 || self.clusterIPs[0] == self.?clusterIP.orValue('')
      message: the first of clusterIPs must be clusterIP
      complete: true
    - rule: "!(self.type in ['ClusterIP', '']) || !has(self.ports) || self.ports.all(p, p.?nodePort.orValue(0) == 0)"
      message: a nodePort needs the type NodePort or LoadBalancer
      complete: true
    - rule: >-
        self.type == 'LoadBalancer' || !has(self.loadBalancerClass) && !has(self.allocateLoadBalancerNodePorts) &&
        size(self.?loadBalancerSourceRanges.orValue([])) == 0
      message: loadBalancerClass, loadBalancerSourceRanges and allocateLoadBalancerNodePorts need the type LoadBalancer
      complete: true
    - rule: self.?healthCheckNodePort.orValue(0) == 0 || self.type == 'LoadBalancer' && self.?externalTrafficPolicy.orValue('') == 'Local'
      message: healthCheckNodePort needs the type LoadBalancer and externalTrafficPolicy Local
      complete: true
    - rule: self.?externalTrafficPolicy.orValue('') == '' || self.type in ['NodePort', 'LoadBalancer'] || size(self.?externalIPs.orValue([])) > 0
      message: externalTrafficPolicy needs a service that can be reached from outside
      complete: true
    - rule: self.type == 'ExternalName' || self.?internalTrafficPolicy.orValue('Local') in ['Cluster', 'Local']
      message: internalTrafficPolicy must be Cluster or Local
      fieldPath: .internalTrafficPolicy
    - rule: >-
        self.?sessionAffinity.orValue('') != 'ClientIP' ||
        [self.?sessionAffinityConfig.?clientIP.?timeoutSeconds.orValue(1)].all(s, s > 0 && s <= 86400)
      message: the timeoutSeconds of session affinity must be from 1 to 86400
    - rule: size(self.?ipFamilies.orValue([])) < 2 || self.?ipFamilyPolicy.orValue('') != 'SingleStack'
      message: two ipFamilies need a policy for dual stack
  ServicePort, EndpointPort:
    name: label?
    port: port
    protocol: protocol
    appProtocol: qualified
  ServicePort:
    nodePort: {minimum: 0, maximum: 65535}
    targetPort:
      rule: "type(self) == int ? self >= 0 && self < 65536 : self.matches('^(([0-9]+-)*[0-9]*[a-z](-?[a-z0-9])*)?$') && size(self) < 16"
      message: must be a port from 1 to 65535, or a port's name
  EndpointSubset:
    ports: {rule: "size(self) < 2 || self.all(p, p.?name.orValue('') != '')", message: each of several ports needs a name, complete: true}
    .:
      rule: size(self.?addresses.orValue([]) + self.?notReadyAddresses.orValue([])) > 0
      message: addresses or notReadyAddresses must be set
      complete: true
  EndpointAddress:
    ip: [ip, {rule: "!self.matches('^(127[.]|169[.]254[.]|224[.]0[.]0[.]|fe80:|(0[.]0[.]0[.]0|::1?)$)')", message: "must not be unspecified, loopback or link-local"}]
    hostname: label?
    nodeName: subdomain

  ResourceQuotaSpec:
    hard:
      key:
      - qualified
      - rule: >-
          self.matches('/|^((limits[.]|requests[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.*|requests[.]storage|pods|resourcequotas|' +
          'services([.](nodeports|loadbalancers))?|replicationcontrollers|secrets|persistentvolumeclaims|configmaps)$')
        message: must be a resource that has a quota, or DOMAIN/NAME
      value: amount
      rule: self.all(k, v, !k.matches('^(pods|services|secrets|configmaps|persistentvolumeclaims|count/.*)$') || !string(v).matches('^[0-9]{0,2}[1-9]m$'))
      message: a count of objects must be a whole number
    scopes[], scopeSelector.matchExpressions[].scopeName:
      enum: [Terminating, NotTerminating, BestEffort, NotBestEffort, PriorityClass, CrossNamespacePodAffinity, VolumeAttributesClass]
    scopes:
      rule: "!('Terminating' in self && 'NotTerminating' in self || 'BestEffort' in self && 'NotBestEffort' in self)"
      message: must not hold a scope and its opposite
    .:
      rule: >-
        !has(self.hard) || (self.?scopes.orValue([]) + (has(self.scopeSelector) && has(self.scopeSelector.matchExpressions) ?
        self.scopeSelector.matchExpressions.map(e, e.scopeName) : [])).all(scope, self.hard.all(k, k.contains('/') ||
        (scope == 'BestEffort' ? k == 'pods' : scope == 'VolumeAttributesClass' ? k in ['persistentvolumeclaims', 'requests.storage'] :
        k.matches('^(pods|((limits|requests)[.])?(cpu|memory))$'))))
      message: each scope must be one that applies to all the resources in hard
      complete: true
  ScopedResourceSelectorRequirement:
    operator: {enum: [In, NotIn, Exists, DoesNotExist]}
    .:
    - {rule: "self.scopeName in ['PriorityClass', 'VolumeAttributesClass'] || self.operator == 'Exists'", message: this scope takes only the operator Exists}
    - rule: (self.operator in ['In', 'NotIn']) == (size(self.?values.orValue([])) > 0)
      message: In and NotIn need values, and the other operators take none
      complete: true
  LimitRangeSpec:
    limits: [{required: false}, {keys: [type]}]
  LimitRangeItem:
    type: [qualified, {rule: "self.contains('/') || self in ['Pod', 'Container', 'PersistentVolumeClaim']", message: "must be Pod, Container or PersistentVolumeClaim"}]
    min, max, default, defaultRequest, maxLimitRequestRatio:
      key: [qualified, {rule: "self.matches('^[a-z][-a-z.]*$|/|hugepages-')", message: "must be a standard resource, or DOMAIN/NAME"}]
    maxLimitRequestRatio{}: {rule: "!quantity(string(self).trim()).isLessThan(quantity('1'))", message: must be at least 1}
    .:
    - rule: self.type != 'Pod' || size(self.?default.orValue({})) + size(self.?defaultRequest.orValue({})) == 0
      message: the type Pod takes no default or defaultRequest
    - rule: >-
        !(self.type in ['Pod', 'Container']) || [self.?min.orValue({}), self.?max.orValue({}), self.?default.orValue({}),
        self.?defaultRequest.orValue({})].all(each, each.all(k, v, k.matches('/|^(cpu|memory|ephemeral-storage|hugepages-.*)$')))
      message: the resources of a Pod or Container must be cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME
      complete: true
    - rule: >-
        [self.?min.orValue({}), self.?defaultRequest.orValue({}), self.?default.orValue({}), self.?max.orValue({})].all(i, low,
        [self.?defaultRequest.orValue({}), self.?default.orValue({}), self.?max.orValue({})].all(j, high, j < i ||
        low.all(k, v, !(k in high) || !quantity(string(v).trim()).isGreaterThan(quantity(string(high[k]).trim())))))
      message: min, defaultRequest, default and max must not fall in that order
  Taint:
    key: qualified
    value: label-value
    effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
  NodeSpec:
    taints: {keys: [key, effect]}
    podCIDR: {anyOf: [{enum: [""]}, {format: cidr}], complete: true}
    podCIDRs[]: {format: cidr}
  Event:
    metadata.name: segment
    # The swagger calls this required, though the server takes its zero value.
    involvedObject: {required: false}
