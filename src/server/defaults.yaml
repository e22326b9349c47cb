# What the API server's Go code fills in wherever a field is absent, and no spec states. Each key is a definition's id after
# `io.k8s.api.`. The defaults that depend on another field are in defaults.rs.
admissionregistration.v1.ServiceReference: {port: 443}
apps.v1.DaemonSetSpec: {revisionHistoryLimit: 10}
apps.v1.DeploymentSpec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10}
apps.v1.ReplicaSetSpec: {replicas: 1}
apps.v1.RollingUpdateDaemonSet: {maxSurge: 0, maxUnavailable: 1}
apps.v1.RollingUpdateDeployment: {maxSurge: 25%, maxUnavailable: 25%}
apps.v1.RollingUpdateStatefulSetStrategy: {partition: 0}
apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
apps.v1.StatefulSetSpec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
autoscaling.v1.HorizontalPodAutoscalerSpec: {minReplicas: 1}
autoscaling.v2.HorizontalPodAutoscalerSpec: {minReplicas: 1}
batch.v1.CronJobSpec: {concurrencyPolicy: Allow, failedJobsHistoryLimit: 1, successfulJobsHistoryLimit: 3, suspend: false}
batch.v1.PodFailurePolicyOnPodConditionsPattern: {status: "True"}
core.v1.AzureDiskVolumeSource: {cachingMode: ReadWrite, fsType: ext4, kind: Shared, readOnly: false}
core.v1.ConfigMapVolumeSource: &files {defaultMode: 0644}
core.v1.DownwardAPIVolumeSource: *files
core.v1.ProjectedVolumeSource: *files
core.v1.SecretVolumeSource: *files
core.v1.Container: {resources: {}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
core.v1.ContainerPort: &tcp {protocol: TCP}
core.v1.EndpointPort: *tcp
core.v1.ServicePort: *tcp
core.v1.GRPCAction: {service: ""}
core.v1.HostPathVolumeSource: {type: ""}
core.v1.HTTPGetAction: {scheme: HTTP}
core.v1.ISCSIPersistentVolumeSource: &iscsi {iscsiInterface: default}
core.v1.ISCSIVolumeSource: *iscsi
core.v1.NamespaceSpec: {finalizers: [kubernetes]}
core.v1.ObjectFieldSelector: {apiVersion: v1}
core.v1.PersistentVolumeClaimSpec: {volumeMode: Filesystem}
core.v1.PersistentVolumeSpec: {persistentVolumeReclaimPolicy: Retain, volumeMode: Filesystem}
core.v1.PodSpec:
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
core.v1.Probe: {failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1}
core.v1.RBDPersistentVolumeSource: &rbd {keyring: /etc/ceph/keyring, pool: rbd, user: admin}
core.v1.RBDVolumeSource: *rbd
core.v1.ReplicationControllerSpec: {replicas: 1}
core.v1.ResourceFieldSelector: {divisor: "0"}
core.v1.ScaleIOPersistentVolumeSource: &scaleio {fsType: xfs, storageMode: ThinProvisioned}
core.v1.ScaleIOVolumeSource: *scaleio
core.v1.Secret: {type: Opaque}
core.v1.ServiceAccountTokenProjection: {expirationSeconds: 3600}
core.v1.ServiceSpec: {sessionAffinity: None, type: ClusterIP}
discovery.v1.EndpointPort: {name: "", protocol: TCP}
networking.v1.IngressClassParametersReference: {scope: Cluster}
networking.v1.NetworkPolicyPort: *tcp
resource.v1.DeviceToleration: {operator: Equal}
scheduling.v1.PriorityClass: {preemptionPolicy: PreemptLowerPriority}
storage.v1.CSIDriverSpec:
  attachRequired: true
  fsGroupPolicy: ReadWriteOnceWithFSType
  podInfoOnMount: false
  requiresRepublish: false
  seLinuxMount: false
  storageCapacity: false
  volumeLifecycleModes: [Persistent]
storage.v1.StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
