# What the API server's Go code fills in, and no spec states. `--clean` drops a field that has this very value.
# Each key is a definition's id after `io.k8s.api.`. Defaults that depend on another field are in clean.rs.
apps.v1.DaemonSetSpec:
  revisionHistoryLimit: 10
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
apps.v1.DeploymentSpec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
apps.v1.ReplicaSetSpec: {replicas: 1}
apps.v1.StatefulSetSpec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
autoscaling.v1.HorizontalPodAutoscalerSpec: {minReplicas: 1}
autoscaling.v2.HorizontalPodAutoscalerSpec: {minReplicas: 1}
batch.v1.CronJobSpec:
  concurrencyPolicy: Allow
  failedJobsHistoryLimit: 1
  successfulJobsHistoryLimit: 3
  suspend: false
batch.v1.JobSpec:
  completionMode: NonIndexed
  manualSelector: false
  podReplacementPolicy: TerminatingOrFailed
  suspend: false
core.v1.ConfigMapVolumeSource: &files {defaultMode: 0644}
core.v1.DownwardAPIVolumeSource: *files
core.v1.ProjectedVolumeSource: *files
core.v1.SecretVolumeSource: *files
core.v1.Container:
  resources: {}
  terminationMessagePath: /dev/termination-log
  terminationMessagePolicy: File
core.v1.ContainerPort: {protocol: TCP}
core.v1.HostPathVolumeSource: {type: ""}
core.v1.HTTPGetAction: {scheme: HTTP}
core.v1.NamespaceSpec: {finalizers: [kubernetes]}
core.v1.ObjectFieldSelector: {apiVersion: v1}
core.v1.PersistentVolumeClaimSpec: {volumeMode: Filesystem}
core.v1.PersistentVolumeSpec: {volumeMode: Filesystem}
core.v1.PodSpec:
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
core.v1.Probe: {failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1}
core.v1.ResourceFieldSelector: {divisor: "0"}
core.v1.Secret: {type: Opaque}
core.v1.ServicePort: {protocol: TCP}
core.v1.ServiceSpec:
  allocateLoadBalancerNodePorts: true
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  sessionAffinity: None
  type: ClusterIP
networking.v1.NetworkPolicyPort: {protocol: TCP}
