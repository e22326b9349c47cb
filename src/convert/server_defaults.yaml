# What `--clean` drops besides the defaults in src/server/defaults.yaml, if a field has this very value. The server fills
# these in only as a whole, or only in some objects.
apps.v1.DaemonSetSpec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
apps.v1.DeploymentSpec:
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
apps.v1.StatefulSetSpec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
batch.v1.JobSpec: {completionMode: NonIndexed, manualSelector: false, podReplacementPolicy: TerminatingOrFailed, suspend: false}
core.v1.PodSpec: {enableServiceLinks: true}
core.v1.ServiceSpec: {allocateLoadBalancerNodePorts: true, externalTrafficPolicy: Cluster, internalTrafficPolicy: Cluster}
