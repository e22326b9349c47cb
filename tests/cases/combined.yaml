# Objects whose verdict depends on two fields together. `pods` are the specs of Pods, `stateful` those of the pods
# of a StatefulSet with the claim template `data`, and `schemas` those of a CRD's spec.
valid:
  pods:
  - {os: {name: windows}, hostPID: false, securityContext: {runAsNonRoot: true, sysctls: []}, containers: &plain [{name: a, image: a}]}
  - {os: {name: linux}, securityContext: {runAsUser: 1}, containers: *plain}
  - {securityContext: {runAsUser: 1, windowsOptions: {}}, containers: *plain}
  - {hostNetwork: true, securityContext: {sysctls: [{name: kernel.sem, value: "1"}]}, containers: *plain}
  - {nodeName: a, schedulingGates: [], containers: *plain}
  - {volumes: [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {labels: {a: b}}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}], containers: *plain}
  - {serviceAccount: A_b, serviceAccountName: a, containers: *plain}
  - {resources: {limits: {cpu: 1}}, containers: *plain}
  stateful:
  - {hostname: $(POD_NAME), subdomain: a.b, containers: *plain}
  - {volumes: [{name: data, emptyDir: {}, hostPath: {path: ../a}}], containers: *plain}
  - {volumes: [{name: data}, {name: data}], containers: *plain}
  - {volumes: [{name: data, emptyDir: {}}], containers: [{name: a, image: a, volumeDevices: [{name: data, devicePath: /dev/a}]}]}
  schemas:
  - {type: array, items: {type: string, const: a}}
  - {type: object, additionalProperties: {type: object, properties: {a: {type: string, examples: [a]}}}}
  objects:
  - {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Gi}}]}}
  - apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {nodeName: a, schedulingGates: [{name: a}], containers: *plain}}
invalid:
  pods:
  - {os: {name: windows}, securityContext: {fsGroup: 0}, containers: *plain}
  - {os: {name: windows}, containers: [{name: a, image: a, securityContext: {privileged: false}}]}
  - {os: {name: linux}, securityContext: {windowsOptions: {}}, containers: *plain}
  - {hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: "1"}]}, containers: *plain}
  - {nodeName: a, schedulingGates: [{name: a}], containers: *plain}
  - {hostname: $(POD_NAME), containers: *plain}
  - {volumes: [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: *claim}}}], containers: *plain}
  - {serviceAccount: A_b, containers: *plain}
  - {resources: {limits: {ephemeral-storage: 1Gi}}, containers: *plain}
  stateful:
  - {volumes: [{name: data}, {name: other, hostPath: {path: ../a}}], containers: *plain}
  - {volumes: [{name: data, emptyDir: {size: 1}}], containers: *plain}
  - {hostname: 1, containers: *plain}
  - {hostname: a.b, containers: [{name: a, image: a, volumeMounts: [{name: other, mountPath: /a}]}]}
  schemas:
  - {type: string, const: a}
  - {type: object, properties: {items: {type: string, const: a}}}
  objects:
  - {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {storage: 1Gi}}]}}
  - {apiVersion: v1, kind: Event, metadata: {name: a/b}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: a, nodeID: a}, {name: a, nodeID: a}]}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: a}
    spec: {driver: a.example.com, pool: {name: a, resourceSliceCount: 1}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
      maxReplicas: 2
      metrics: [{type: ContainerResource, containerResource: {container: a, name: cpus, target: {type: Utilization, averageUtilization: 50}}}]
