format: 1
package: io.k8s.api.apps.v1
definitions:
  Deployment, DaemonSet, ReplicaSet, ControllerRevision:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
  Deployment, DaemonSet, ReplicaSet, StatefulSet:
    spec: set
  DeploymentSpec, DaemonSetSpec, ReplicaSetSpec, StatefulSetSpec:
    template: set
    template.spec: workload-pod
    minReadySeconds: natural
    .: selects-template
  DeploymentSpec, DaemonSetSpec, ReplicaSetSpec:
    template.spec: mounts-have-volumes
  DeploymentSpec, ReplicaSetSpec, StatefulSetSpec:
    replicas: natural
  DeploymentSpec, DaemonSetSpec:
    revisionHistoryLimit: natural
  DeploymentSpec:
    .:
      rule: self.?progressDeadlineSeconds.orValue(600) > self.?minReadySeconds.orValue(0)
      message: progressDeadlineSeconds, which is 600 by default, must be above minReadySeconds
      complete: true
  DeploymentStrategy:
    type: {enum: [RollingUpdate, Recreate, ""]}
    .: {rule: "self.?type.orValue('') != 'Recreate' || !has(self.rollingUpdate)", message: Recreate takes no rollingUpdate}
  RollingUpdateDeployment:
    maxSurge: count-or-percent
    maxUnavailable: count-or-share
    .:
      rule: "!has(self.maxSurge) || !has(self.maxUnavailable) || (string(self.maxSurge) + string(self.maxUnavailable)).matches('[1-9]')"
      message: maxSurge and maxUnavailable must not both be zero
  DaemonSetUpdateStrategy, StatefulSetUpdateStrategy:
    type: {enum: [RollingUpdate, OnDelete, ""]}
  # With OnDelete, the server does not look at these.
  DaemonSetUpdateStrategy:
    .:
      rule: >-
        self.?type.orValue('') == 'OnDelete' || !has(self.rollingUpdate) ||
        [self.rollingUpdate.?maxSurge.orValue(0), self.rollingUpdate.?maxUnavailable.orValue(1)].all(v,
        type(v) == int ? v >= 0 : v.matches('^0*(100|[0-9]{1,2})%$')) &&
        string(self.rollingUpdate.?maxSurge.orValue(0)).matches('[1-9]') != string(self.rollingUpdate.?maxUnavailable.orValue(1)).matches('[1-9]')
      message: of maxSurge and maxUnavailable, which is 1 by default, one must be zero and the other a count or a percentage up to 100%
      fieldPath: .rollingUpdate
      complete: true
  StatefulSetUpdateStrategy:
    rollingUpdate.partition: natural
    .: {rule: "self.?type.orValue('') != 'OnDelete' || !has(self.rollingUpdate)", message: OnDelete takes no rollingUpdate}
  StatefulSet:
    metadata.name: label
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
  StatefulSetSpec:
    serviceName: [{required: false}, {use: "label?", since: "1.33"}]
    podManagementPolicy: {enum: [OrderedReady, Parallel, ""]}
    ordinals.start: natural
    template, volumeClaimTemplates: {unchecked: true, until: "1.33"}
    .:
    - rule: "!has(self.template.spec) || !has(self.template.spec.activeDeadlineSeconds) && self.template.spec.?restartPolicy.orValue('') in ['', 'Always']"
      message: the template's restartPolicy must be Always, and its activeDeadlineSeconds must not be set
      until: "1.33"
    - rule: >-
        !has(self.template.spec) || (self.template.spec.containers.map(c, c) + self.template.spec.?initContainers.orValue([])).all(c,
        (c.?volumeMounts.orValue([]).map(m, m.name) + c.?volumeDevices.orValue([]).map(d, d.name)).all(name,
        self.template.spec.?volumes.orValue([]).exists(v, v.name == name) ||
        self.?volumeClaimTemplates.orValue([]).exists(t, t.?metadata.?name.orValue('') == name)))
      message: each volumeMount and volumeDevice needs a volume or a claim template of its name
      since: "1.34"
      complete: true
  StatefulSetPersistentVolumeClaimRetentionPolicy:
    whenDeleted, whenScaled: {enum: [Retain, Delete, ""]}
  ControllerRevision:
    data: set
    revision: [natural, {required: false}]
