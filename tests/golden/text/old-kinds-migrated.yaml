# Objects of versions that Kubernetes no longer serves, for the steps that the shared cases do not reach.
apiVersion: apps/v1
kind: Deployment
metadata:
    name: wide   # Four spaces
    labels:
        app: wide
        canary: "no"
spec:
    template:
        metadata:
            labels: {app: wide, canary: "no"}
        spec:
            containers:
                -   name: app
                    image: app:1
    selector:
        matchLabels:
            app: wide
            canary: "no"
    revisionHistoryLimit: 2
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreated, labels: {team: a}}
spec: {strategy: {type: Recreate}, revisionHistoryLimit: 3, selector: {matchLabels: {app: r}},
  progressDeadlineSeconds: 2147483647,
  template: {metadata: {labels: {app: r}}, spec: {containers: [{name: app, image: "app:1"}]}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, labels: {team: a}}
spec:
  # Copied from the cluster
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels:
      app: agent
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: agent, image: "agent:1"}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: set, labels: {app: set}}
spec:
  template:
    metadata: {labels: {app: set}}
    spec: {containers: [{name: app, image: "app:1"}]}
  selector:
    matchLabels:
      app: set
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: site}
spec:
  rules:
  - http:
      paths:
      - backend:
          # Then the name
          service:
            name: site
            # The port comes first
            port:
              number: 80
        pathType: Prefix
        path: /
      - backend: {resource: {apiGroup: example.com, kind: Bucket, name: files}}
        pathType: ImplementationSpecific
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: queue}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: wide}
  maxReplicas: 9
  metrics:
  - type: Object
    object:
      describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: site}
      metric:
        name: requests
        selector:
          matchLabels: {verb: GET}
      target:
        value: 2k
        type: Value
  - type: External
    external:
      metric:
        name: messages
        # Only ours
        selector:
          matchLabels:
            queue: work
      target:
        averageValue: 30
        type: AverageValue
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.example.com}
spec:
  group: example.com
  names: {kind: Note, plural: notes}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
  scope: Namespaced
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tasks.example.com}
spec:
  group: example.com
  names: {kind: Task, plural: tasks}
  scope: Cluster
  preserveUnknownFields: false
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{name: Age, type: date, jsonPath: .metadata.creationTimestamp}]
      schema:
        openAPIV3Schema:
          type: object
          description: |
            One task.
    - name: v2
      served: true
      storage: false
      additionalPrinterColumns: [{name: Age, type: date, jsonPath: ".metadata.creationTimestamp"}]
      schema:
        openAPIV3Schema:
          type: object
          description: "One task.\n"
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        url: https://example.com/convert
      conversionReviewVersions: [v1beta1]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: slice}
addressType: IPv4
endpoints:
- addresses: [10.1.2.3]
  nodeName: node-1
  zone: west
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: level}
spec: {type: Limited, limited: {nominalConcurrencyShares: 30, limitResponse: {type: Reject}}}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec:
  groups: [admins]
  resourceAttributes: {verb: get, resource: pods}
