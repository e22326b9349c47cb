# Valid objects with the required fields that real manifests seldom have. The server is asked about each of those fields.
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  os: {name: linux}
  hostAliases: [{ip: 10.0.0.1, hostnames: [a]}]
  readinessGates: [{conditionType: a}]
  schedulingGates: [{name: a}]
  resourceClaims: [{name: a, resourceClaimName: a}]
  containers:
  - name: a
    image: a
    resources: {claims: [{name: a}]}
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
    lifecycle: {preStop: {sleep: {seconds: 1}}}
    livenessProbe: {grpc: {port: 1}}
    env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]
    volumeDevices: [{name: claim, devicePath: /dev/a}]
    securityContext: {appArmorProfile: {type: RuntimeDefault}, seccompProfile: {type: RuntimeDefault}}
  volumes:
  - {name: claim, persistentVolumeClaim: {claimName: a}}
  - {name: a, awsElasticBlockStore: {volumeID: a}}
  - {name: b, gitRepo: {repository: a}}
  - {name: c, photonPersistentDisk: {pdID: a}}
  - {name: d, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
  - {name: e, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
  - {name: f, projected: {sources: [{serviceAccountToken: {path: a}}]}}
  - {name: g, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {<<: &volume {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce]}, cephfs: {monitors: [a]}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {<<: *volume, cinder: {volumeID: a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {<<: *volume, glusterfs: {endpoints: a, path: a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {<<: *volume, iscsi: {iqn: "iqn.2015-02.example.com:a", lun: 1, targetPortal: a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {<<: *volume, rbd: {image: a, monitors: [a]}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {<<: *volume, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a, namespace: a}}}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: a}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: b}}
- {apiVersion: v1, kind: Event, metadata: {name: a}, involvedObject: {}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 1}, scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: Exists}]}}}
- {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a}, revision: 1, data: {a: b}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {a: b}}
    template:
      metadata: {labels: {a: b}}
      spec: {containers: [{name: a, image: a}], volumes: [{name: data, persistentVolumeClaim: {claimName: ""}}]}
    volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
    maxReplicas: 2
    metrics: [{type: ContainerResource, containerResource: {container: a, name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
- apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    completionMode: Indexed
    completions: 2
    suspend: true
    successPolicy: {rules: [{succeededCount: 1}]}
    template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: a}
  addressType: IPv4
  endpoints: [{addresses: [10.0.0.1], hints: {forZones: [{name: a}], forNodes: [{name: a}]}}]
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}, spec: {selectors: [{cel: {expression: "true"}}]}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: a}
  spec: {devices: {requests: [{name: a, firstAvailable: [{name: a, deviceClassName: a}]}]}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: a}
  spec:
    driver: a.example.com
    allNodes: true
    pool: {name: a, generation: 1, resourceSliceCount: 1}
    devices: [{name: a, capacity: {memory: {value: 1Gi}}}]
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: a, nodeID: a}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {tokenRequests: [{audience: a}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a}, storageClassName: a}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: a}, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: a}
  spec:
    priorityLevelConfiguration: {name: a}
    distinguisherMethod: {type: ByUser}
    rules:
    - subjects: [{kind: User, user: {name: a}}, {kind: Group, group: {name: a}}, {kind: ServiceAccount, serviceAccount: {name: a, namespace: a}}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: a}, spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
