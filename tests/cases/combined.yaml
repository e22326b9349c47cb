# Objects whose verdict depends on two fields together. `pods` are the specs of Pods, and `schemas` those of a CRD's spec.
valid:
  pods:
  - {os: {name: windows}, hostPID: false, securityContext: {runAsNonRoot: true, sysctls: []}, containers: &plain [{name: a, image: a}]}
  - {os: {name: linux}, securityContext: {runAsUser: 1}, containers: *plain}
  - {securityContext: {runAsUser: 1, windowsOptions: {}}, containers: *plain}
  - {hostNetwork: true, securityContext: {sysctls: [{name: kernel.sem, value: "1"}]}, containers: *plain}
  - {nodeName: a, schedulingGates: [], containers: *plain}
  schemas:
  - {type: array, items: {type: string, const: a}}
  - {type: object, additionalProperties: {type: object, properties: {a: {type: string, examples: [a]}}}}
  objects:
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
  schemas:
  - {type: string, const: a}
  - {type: object, properties: {items: {type: string, const: a}}}
  objects:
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
