# The core group: pods and their containers. Volumes are in volumes.yaml and the rest in core.yaml.
format: 1
package: io.k8s.api.core.v1
shapes:
  resources:
    key:
    - qualified
    - {rule: "self.matches('/|^(cpu|memory|ephemeral-storage|hugepages-.*)$')", message: "must be cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME"}
    value: amount
  id: {minimum: 0, maximum: 2147483647}
  weight: {minimum: 1, maximum: 100}
  env-name:
  - {rule: "self.matches('^[-._a-zA-Z][-.\\\\w]*$')", message: "must be letters, digits and -_. with no digit first", until: "1.29"}
  - {rule: "self.matches('^[ -<>-~]+$')", message: must be printable ASCII without =, since: "1.30"}
  profile:
    rule: (self.type == 'Localhost') == has(self.localhostProfile)
    message: localhostProfile must be set exactly if type is Localhost
    complete: true
definitions:
  Pod:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    spec:
    - set
    - mounts-have-volumes
    - {rule: "self.?nodeName.orValue('') == '' || size(self.?schedulingGates.orValue([])) == 0", message: nodeName and schedulingGates exclude each other}
    spec.containers[].image, spec.initContainers[].image: {rule: self == self.trim(), message: must not start or end with a space}
  PodTemplate:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    template: set
    template.spec: mounts-have-volumes
  PodTemplateSpec:
    spec: set
  PodSpec:
    containers: [some, {keys: [name]}]
    initContainers, volumes, schedulingGates, resourceClaims: {keys: [name]}
    ephemeralContainers: {maxItems: 0}
    restartPolicy: {enum: [Always, OnFailure, Never, ""]}
    dnsPolicy: {enum: [ClusterFirst, ClusterFirstWithHostNet, Default, None, ""]}
    preemptionPolicy: {enum: [PreemptLowerPriority, Never]}
    activeDeadlineSeconds: {minimum: 1, maximum: 2147483647}
    nodeSelector: labels
    overhead: resources
    hostname, subdomain: label?
    nodeName, priorityClassName, serviceAccountName: subdomain?
    runtimeClassName: subdomain
    topologySpreadConstraints: {keys: [topologyKey, whenUnsatisfiable]}
    resources.claims: {maxItems: 0, since: "1.34", gated: true}
    resources.limits, resources.requests:
      key: {rule: "self.matches('^(cpu|memory|hugepages-.*)$')", message: "must be cpu, memory or hugepages-SIZE"}
      since: "1.34"
      gated: true
      complete: true
    initContainers[]:
      rule: self.?restartPolicy.orValue('') == 'Always' || !(has(self.lifecycle) || has(self.livenessProbe) || has(self.readinessProbe) || has(self.startupProbe))
      message: probes and lifecycle need restartPolicy Always
      complete: true
    .:
    - rule: >-
        (self.containers.map(c, c) + self.?initContainers.orValue([])).all(c, !has(c.lifecycle) ||
        [c.lifecycle.?preStop.?sleep.?seconds.orValue(0), c.lifecycle.?postStart.?sleep.?seconds.orValue(0)].all(s,
        s == 0 || s <= self.?terminationGracePeriodSeconds.orValue(30) || s == 1 && self.terminationGracePeriodSeconds < 0))
      message: a sleep hook must not be longer than terminationGracePeriodSeconds, which is 30 by default
      since: "1.30"
      gated: true
      complete: true
    - rule: "!has(self.initContainers) || self.initContainers.all(i, self.containers.all(c, c.name != i.name))"
      message: a container and an init container must not share a name
    - rule: self.?dnsPolicy.orValue('') != 'None' || size(self.?dnsConfig.?nameservers.orValue([])) > 0
      message: dnsPolicy None needs dnsConfig.nameservers
      complete: true
    - rule: "!(self.?hostPID.orValue(false) && self.?shareProcessNamespace.orValue(false))"
      message: hostPID and shareProcessNamespace exclude each other
    - rule: self.?hostUsers.orValue(true) || !(self.?hostPID.orValue(false) || self.?hostIPC.orValue(false))
      message: hostUsers false excludes hostPID and hostIPC
      since: "1.33"
      gated: true
    - {rule: "self.?hostUsers.orValue(true) || !self.?hostNetwork.orValue(false)", message: hostUsers false excludes hostNetwork, since: "1.33", gated: true, until: "1.34"}
    - rule: >-
        !self.?hostNetwork.orValue(false) ||
        self.containers.all(c, !has(c.ports) || c.ports.all(p, p.?hostPort.orValue(0) in [0, p.containerPort]))
      message: with hostNetwork, each hostPort must be its containerPort
    - rule: >-
        self.?hostNetwork.orValue(false) || !self.containers.exists(c,
        c.?securityContext.?windowsOptions.?hostProcess.orValue(self.?securityContext.?windowsOptions.?hostProcess.orValue(false)))
      message: a hostProcess container needs hostNetwork
      complete: true
    - rule: >-
        !self.?hostUsers.orValue(true) ||
        (self.containers.map(c, c) + self.?initContainers.orValue([])).all(c, c.?securityContext.?procMount.orValue('') != 'Unmasked')
      message: procMount Unmasked needs hostUsers false
      since: "1.33"
      gated: true
      complete: true
    - rule: >-
        (self.containers.map(c, c) + self.?initContainers.orValue([])).all(c, c.?resources.?claims.orValue([]).all(claim,
        has(self.resourceClaims) && self.resourceClaims.exists(own, own.name == claim.name)))
      message: each claim of a container must be among resourceClaims
      since: "1.34"
      gated: true
      complete: true
    - rule: >-
        self.containers.all(c, !has(c.volumeDevices) || !has(self.volumes) || c.volumeDevices.all(d,
        self.volumes.all(v, v.name != d.name || has(v.persistentVolumeClaim) || has(v.ephemeral))))
      message: a volumeDevice needs a volume that is a claim
      complete: true
    # Fields that a feature gate may make the server drop are left out.
    - rule: >-
        !has(self.os) || self.os.name != 'windows' || !self.?hostPID.orValue(false) && !self.?hostIPC.orValue(false) &&
        !has(self.shareProcessNamespace) && (!has(self.securityContext) || ![self.securityContext].exists(s,
        has(s.seLinuxOptions) || has(s.seccompProfile) || has(s.fsGroup) || has(s.fsGroupChangePolicy) || has(s.runAsUser) ||
        has(s.runAsGroup) || size(s.?sysctls.orValue([])) + size(s.?supplementalGroups.orValue([])) > 0)) &&
        !(self.containers.map(c, c) + self.?initContainers.orValue([])).exists(c, has(c.securityContext) && [c.securityContext].exists(s,
        has(s.seLinuxOptions) || has(s.seccompProfile) || has(s.capabilities) || has(s.readOnlyRootFilesystem) || has(s.privileged) ||
        has(s.allowPrivilegeEscalation) || has(s.runAsUser) || has(s.runAsGroup)))
      message: a pod for Windows must not have Linux settings, such as runAsUser, capabilities, seccompProfile or hostPID
    - rule: >-
        !has(self.os) || self.os.name != 'linux' || !has(self.?securityContext.windowsOptions) &&
        !(self.containers.map(c, c) + self.?initContainers.orValue([])).exists(c, has(c.?securityContext.windowsOptions))
      message: a pod for Linux must not have windowsOptions
    - rule: "!self.?hostNetwork.orValue(false) || self.?securityContext.?sysctls.orValue([]).all(s, !s.name.matches('^net[./]'))"
      message: with hostNetwork, no sysctl may start with net
      since: "1.29"
    - rule: "self.?serviceAccountName.orValue('') != '' || self.?serviceAccount.orValue('').matches('^$|^[a-z0-9]+((-+|[.])[a-z0-9]+)*$')"
      message: serviceAccount must be lower-case letters, digits, and inner dashes and dots
      complete: true
  PodOS:
    name: {enum: [linux, windows]}
  PodReadinessGate:
    conditionType: qualified
  PodSchedulingGate:
    name: qualified
  PodResourceClaim:
    name: {use: label, since: "1.34", gated: true}
    resourceClaimName, resourceClaimTemplateName: {use: subdomain, since: "1.34", gated: true}
    .: {exactlyOneOf: [resourceClaimName, resourceClaimTemplateName], since: "1.34", gated: true}
  HostAlias:
    ip: [set, ip]
    hostnames[]: subdomain
  PodDNSConfig:
    nameservers: {maxItems: 3}
    nameservers[]: ip
    searches: {maxItems: 32}
    searches[]:
      rule: self.matches('^(_?[a-z0-9]+(([-_]+|[.]_?)[a-z0-9]+)*[.]?|[.])$') && size(self) < 255
      message: must be a domain name
    options[].name: filled
  Toleration:
    key: qualified?
    effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute, ""]}
    operator:
    - {enum: [Equal, Exists, ""], until: "1.34"}
    - {enum: [Equal, Exists, Lt, Gt, ""], since: "1.35"}
    value: [{use: label-value, until: "1.34"}]
    .:
    - {rule: "self.?operator.orValue('') != 'Exists' || self.?value.orValue('') == ''", message: the operator Exists takes no value}
    - {rule: "self.?key.orValue('') != '' || self.?operator.orValue('') == 'Exists'", message: "without a key, the operator must be Exists", complete: true}
    - {rule: "!has(self.tolerationSeconds) || self.?effect.orValue('') == 'NoExecute'", message: tolerationSeconds needs the effect NoExecute, complete: true}
  TopologySpreadConstraint:
    maxSkew, minDomains: positive
    topologyKey: filled
    whenUnsatisfiable: {enum: [DoNotSchedule, ScheduleAnyway]}
    nodeAffinityPolicy, nodeTaintsPolicy: {enum: [Honor, Ignore]}
    matchLabelKeys[]: qualified
    .:
    - {rule: "!has(self.minDomains) || self.whenUnsatisfiable == 'DoNotSchedule'", message: minDomains needs DoNotSchedule}
    - {rule: "size(self.?matchLabelKeys.orValue([])) == 0 || has(self.labelSelector)", message: matchLabelKeys needs a labelSelector, complete: true}

  PreferredSchedulingTerm, WeightedPodAffinityTerm:
    weight: weight
  NodeSelector:
    nodeSelectorTerms: some
    nodeSelectorTerms[].matchExpressions[].values[]: {use: label-value, since: "1.33"}
  NodeSelectorTerm:
    matchFields[]:
      rule: self.key == 'metadata.name' && self.operator in ['In', 'NotIn'] && size(self.?values.orValue([])) == 1
      message: must compare metadata.name with one value, by In or NotIn
      complete: true
    matchFields[].values[]: subdomain
  NodeSelectorRequirement:
    key: qualified
    operator: {enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
    .:
      rule: "[size(self.?values.orValue([]))].all(n, self.operator in ['Gt', 'Lt'] ? n == 1 : (n > 0) == (self.operator in ['In', 'NotIn']))"
      message: In and NotIn need values, Gt and Lt one, and the other operators take none
      complete: true
  PodAffinityTerm:
    topologyKey: qualified
    namespaces[]: label
    matchLabelKeys[], mismatchLabelKeys[]: {use: qualified, since: "1.31", gated: true}
    .:
    - rule: has(self.labelSelector) || size(self.?matchLabelKeys.orValue([]) + self.?mismatchLabelKeys.orValue([])) == 0
      message: matchLabelKeys and mismatchLabelKeys need a labelSelector
      since: "1.31"
      gated: true
      complete: true
    - rule: "!has(self.matchLabelKeys) || !has(self.mismatchLabelKeys) || self.matchLabelKeys.all(k, !(k in self.mismatchLabelKeys))"
      message: a key must not be in both matchLabelKeys and mismatchLabelKeys
      since: "1.31"
      gated: true

  PodSecurityContext, SecurityContext:
    runAsUser, runAsGroup: id
  PodSecurityContext:
    fsGroup, supplementalGroups[]: id
    fsGroupChangePolicy: {enum: [OnRootMismatch, Always]}
    supplementalGroupsPolicy: {enum: [Merge, Strict], since: "1.33", gated: true}
    seLinuxChangePolicy: {enum: [Recursive, MountOption], since: "1.33", gated: true}
    sysctls: {keys: [name]}
    sysctls[].name:
      rule: self.matches('^[a-z0-9]+(([-_]+|[./])[a-z0-9]+)*$') && size(self) < 254
      message: must be a name such as net.core.somaxconn
  SecurityContext:
    procMount: {enum: [Default, Unmasked], since: "1.33", gated: true}
    .:
      rule: self.?allowPrivilegeEscalation.orValue(true) || !(self.?privileged.orValue(false) || 'CAP_SYS_ADMIN' in self.?capabilities.?add.orValue([]))
      message: allowPrivilegeEscalation false excludes privileged and CAP_SYS_ADMIN
  SeccompProfile, AppArmorProfile:
    type: {enum: [RuntimeDefault, Localhost, Unconfined]}
    .: profile
  SeccompProfile:
    localhostProfile: relative-path
  AppArmorProfile:
    localhostProfile: {rule: "self != '' && self == self.trim()", message: must be a name without spaces around it}
  WindowsSecurityContextOptions:
    gmsaCredentialSpecName: subdomain
    gmsaCredentialSpec: {minLength: 1}
    runAsUserName:
      rule: self.matches(r'^([^\\]*\\)?[^"/\\:;|=,+*?<>@\[\]]+$') && !self.matches(r'(^|\\)[. ]+$')
      message: must be a user's name, after an optional domain and a backslash

  Container:
    name: label
    image: filled
    imagePullPolicy: {enum: [Always, IfNotPresent, Never, ""]}
    terminationMessagePolicy: {enum: [File, FallbackToLogsOnError, ""]}
    restartPolicy: {enum: [Always, OnFailure, Never], since: "1.29", gated: true}
    volumeMounts: {keys: [mountPath]}
    volumeDevices: [{keys: [name]}, {keys: [devicePath]}]
    resizePolicy: {keys: [resourceName], since: "1.33", gated: true}
    livenessProbe.successThreshold, startupProbe.successThreshold: {maximum: 1}
    readinessProbe: {rule: "!has(self.terminationGracePeriodSeconds)", message: takes no terminationGracePeriodSeconds}
    # Not on ResourceRequirements, which claims had too before 1.29.
    resources:
    - rule: "[self.?limits.orValue({}), self.?requests.orValue({})].all(m, m.all(k, k.matches('/|^(cpu|memory|ephemeral-storage|hugepages-.*)$')))"
      message: each must be cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME
    - rule: self.?limits.orValue({}).all(k, v, !k.contains('/') || k.contains('kubernetes.io/') || !string(v).matches('^[0-9]{1,3}m$') || string(v).matches('^0+m'))
      message: an extended resource must be a whole number
    - rule: >-
        !has(self.requests) || self.requests.all(k, v, !k.matches('/|^hugepages-') || k.contains('kubernetes.io/') ||
        has(self.limits) && k in self.limits && quantity(string(v).trim()) == quantity(string(self.limits[k]).trim()))
      message: a request for huge pages or an extended resource needs an equal limit
      complete: true
    ports:
    - {rule: "self.all(p, p.?name.orValue('') == '' || self.exists_one(q, q.?name.orValue('') == p.?name.orValue('')))", message: must not hold two ports of one name}
    - rule: >-
        [self.filter(p, p.?hostPort.orValue(0) != 0).map(p, string(p.?hostPort.orValue(0)) + p.protocol + p.?hostIP.orValue(''))].all(used,
        used.all(a, used.exists_one(b, a == b)))
      message: must not use a hostPort twice
      complete: true
    .:
      rule: >-
        self.?securityContext.?privileged.orValue(false) ||
        !has(self.volumeMounts) || self.volumeMounts.all(m, m.?mountPropagation.orValue('') != 'Bidirectional')
      message: mountPropagation Bidirectional needs a privileged container
      complete: true
  ContainerPort:
    name: port-name?
    containerPort: port
    hostPort: {minimum: 0, maximum: 65535}
    protocol: protocol
  ContainerResizePolicy:
    resourceName: {enum: [cpu, memory], since: "1.33", gated: true}
    restartPolicy: {enum: [NotRequired, RestartContainer], since: "1.33", gated: true}
  ResourceRequirements:
    limits, requests:
    - {key: qualified, value: amount}
    claims:
      rule: self.all(a, self.exists_one(b, a.name == b.name && (!has(a.request) || a.request == b.?request.orValue(''))))
      message: must not use a claim or one of its requests twice
      since: "1.34"
      gated: true
      complete: true
    .:
      rule: >-
        !has(self.requests) || !has(self.limits) || self.requests.all(k, v, !(k in self.limits) ||
        !quantity(string(v).trim()).isGreaterThan(quantity(string(self.limits[k]).trim())))
      message: each request must be within its limit
      fieldPath: .requests
  ResourceClaim:
    name: {use: filled, since: "1.34", gated: true}
    request: {use: "label?", since: "1.34", gated: true}
  VolumeMount:
    name, mountPath: filled
    subPath, subPathExpr: relative-path
    mountPropagation: {enum: [None, HostToContainer, Bidirectional]}
    recursiveReadOnly: {enum: [Disabled, IfPossible, Enabled], since: "1.31", gated: true}
    .:
    - {rule: "'' in [self.?subPath.orValue(''), self.?subPathExpr.orValue('')]", message: subPath and subPathExpr exclude each other}
    - rule: self.?recursiveReadOnly.orValue('Disabled') == 'Disabled' || self.?readOnly.orValue(false)
      message: recursiveReadOnly needs readOnly
      since: "1.31"
      gated: true
      complete: true
  VolumeDevice:
    name, devicePath: filled
    devicePath: no-backsteps
  EnvVar:
    name: env-name
    .: {rule: "!has(self.valueFrom) || self.?value.orValue('') == ''", message: value and valueFrom exclude each other}
  EnvVarSource:
    .: {exactlyOneOf: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef]}
    fieldRef.fieldPath:
      rule: self.matches(r"^(metadata[.](name|namespace|uid|(labels|annotations)\['.+'\])|spec[.](nodeName|host|serviceAccountName)|status[.](host|pod)IPs?)$")
      message: must be a field that the downward API offers, such as metadata.name
  EnvFromSource:
    prefix: {rule: "self.matches('^[ -<>-~]*$')", message: must be printable ASCII without =}
    .: {exactlyOneOf: [configMapRef, secretRef]}
  ConfigMapEnvSource, SecretEnvSource:
    name: [set, {rule: "self.matches('^[a-z0-9]+((-+|[.])[a-z0-9]+)*[-.]*$') && (size(self) < 254 || self.endsWith('-')) && !self.endsWith('.')", message: must be the name of an object}]
  ConfigMapKeySelector, SecretKeySelector:
    name: [set, subdomain]
    key: config-key
  ObjectFieldSelector:
    apiVersion: {enum: [v1, ""]}
  ResourceFieldSelector:
    resource:
      rule: self.matches('^(limits|requests)[.](cpu|memory|ephemeral-storage|hugepages-.*)$')
      message: must be a limit or request, such as limits.cpu
  Probe:
    initialDelaySeconds, timeoutSeconds, periodSeconds, successThreshold, failureThreshold: natural
    terminationGracePeriodSeconds: positive
    .: {exactlyOneOf: [exec, httpGet, tcpSocket, grpc]}
  LifecycleHandler:
    .: {exactlyOneOf: [exec, httpGet, tcpSocket, sleep]}
  ExecAction:
    command: some
  HTTPGetAction:
    port: port-or-name
    scheme: {enum: [HTTP, HTTPS, ""]}
    httpHeaders[].name: {pattern: "^[-A-Za-z0-9]+$"}
  TCPSocketAction:
    port: port-or-name
  GRPCAction:
    port: port
  SleepAction:
    seconds: [{required: false}, {minimum: 0, since: "1.30", gated: true}]
  # The swagger calls these required, though the server takes their zero value.
  PreferredSchedulingTerm:
    preference: {required: false}
  HTTPHeader:
    value: {required: false}
  Sysctl:
    value: {required: false}
