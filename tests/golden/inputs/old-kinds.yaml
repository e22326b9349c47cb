# Objects of versions that Kubernetes no longer serves, for the steps that the shared cases do not reach.
apiVersion: apps/v1beta1
kind: Deployment
metadata:
    name: wide   # Four spaces
spec:
    template:
        metadata:
            labels: {app: wide, canary: "no"}
        spec:
            containers:
                -   name: app
                    image: app:1
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: recreated, labels: {team: a}}
spec: {strategy: {type: Recreate}, revisionHistoryLimit: 3, selector: {matchLabels: {app: r}},
  template: {metadata: {labels: {app: r}}, spec: {containers: [{name: app, image: "app:1"}]}}}
---
apiVersion: extensions/v1beta1
kind: DaemonSet
metadata: {name: agent, labels: {team: a}}
spec:
  templateGeneration: 2 # Copied from the cluster
  updateStrategy:
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: agent, image: "agent:1"}]}
---
apiVersion: extensions/v1beta1
kind: ReplicaSet
metadata: {name: set}
spec:
  template:
    metadata: {labels: {app: set}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: site}
spec:
  rules:
  - http:
      paths:
      - backend:
          # The port comes first
          servicePort: 80
          # Then the name
          serviceName: site
        pathType: Prefix
        path: /
      - backend: {resource: {apiGroup: example.com, kind: Bucket, name: files}}
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: queue}
spec:
  scaleTargetRef: {apiVersion: apps/v1beta1, kind: Deployment, name: wide}
  maxReplicas: 9
  metrics:
  - type: Object
    object:
      target: {apiVersion: extensions/v1beta1, kind: Ingress, name: site}
      metricName: requests
      targetValue: 2k
      selector:
        matchLabels: {verb: GET}
  - type: External
    external:
      metricName: messages
      targetAverageValue: 30
      # Only ours
      metricSelector:
        matchLabels:
          queue: work
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: notes.example.com}
spec:
  group: example.com
  names: {kind: Note, plural: notes}
  version: v1
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: tasks.example.com}
spec:
  group: example.com
  names: {kind: Task, plural: tasks}
  scope: Cluster
  preserveUnknownFields: false
  version: v1
  validation:
    openAPIV3Schema:
      type: object
      description: |
        One task.
  versions:
    - name: v1
      served: true
      storage: true
    - name: v2
      served: true
      storage: false
  additionalPrinterColumns: [{name: Age, type: date, JSONPath: .metadata.creationTimestamp}]
  conversion:
    strategy: Webhook
    webhookClientConfig:
      url: https://example.com/convert
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata: {name: slice}
addressType: IPv4
endpoints:
- addresses: [10.1.2.3]
  topology:
    kubernetes.io/hostname: node-1
    topology.kubernetes.io/zone: west
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: PriorityLevelConfiguration
metadata: {name: level}
spec: {type: Limited, limited: {assuredConcurrencyShares: 0, limitResponse: {type: Reject}}}
---
apiVersion: node.k8s.io/v1alpha1
kind: RuntimeClass
metadata: {name: sandbox}
spec:
  runtimeHandler: runsc
---
apiVersion: authorization.k8s.io/v1beta1
kind: SubjectAccessReview
spec:
  group: [admins]
  resourceAttributes: {verb: get, resource: pods}
