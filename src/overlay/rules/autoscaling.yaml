format: 1
package: io.k8s.api.autoscaling
definitions:
  v1.HorizontalPodAutoscaler, v2.HorizontalPodAutoscaler:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    spec: set
  v1.HorizontalPodAutoscalerSpec, v2.HorizontalPodAutoscalerSpec:
    maxReplicas: positive
    scaleTargetRef.apiVersion:
      rule: self.matches('^[^/]*/?[^/]*$')
      message: must be GROUP/VERSION
      since: "1.34"
    scaleTargetRef:
      rule: self.kind == 'ReplicationController' || self.?apiVersion.orValue('').matches('^[^/]+/')
      message: apiVersion must name a group
      since: "1.34"
      complete: true
    .: {rule: "self.?minReplicas.orValue(1) <= self.maxReplicas", message: minReplicas must not exceed maxReplicas}
  v1.HorizontalPodAutoscalerSpec:
    minReplicas, targetCPUUtilizationPercentage: positive
  v1.CrossVersionObjectReference, v2.CrossVersionObjectReference:
    kind, name: segment
  v2.HorizontalPodAutoscalerSpec:
    minReplicas: natural
    .:
      rule: self.?minReplicas.orValue(1) > 0 || self.?metrics.orValue([]).exists(m, m.type in ['Object', 'External'])
      message: scaling to zero needs an Object or External metric
      complete: true
  v2.MetricSpec:
    type: {enum: [Resource, ContainerResource, Pods, Object, External]}
    .:
    - atMostOneOf: [resource, containerResource, pods, object, external]
    - rule: >-
        {'Resource': has(self.resource), 'ContainerResource': has(self.containerResource), 'Pods': has(self.pods),
        'Object': has(self.object), 'External': has(self.external)}[?self.type].orValue(true)
      message: must have the source that its type names
      complete: true
  v2.MetricIdentifier:
    name: segment
    selector: {unchecked: true}
  v2.MetricTarget:
    type: {enum: [Utilization, Value, AverageValue]}
    value, averageValue: positive-amount
    averageUtilization: positive
  v2.ResourceMetricSource, v2.ContainerResourceMetricSource:
    name: filled
    target: {exactlyOneOf: [averageUtilization, averageValue]}
  v2.ContainerResourceMetricSource:
    container: label
    name: {rule: "self.matches('/|^(cpu|memory|ephemeral-storage|hugepages-.*)$')", message: "must be cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME"}
  v2.PodsMetricSource:
    target.averageValue: set
  v2.ExternalMetricSource:
    target: {exactlyOneOf: [value, averageValue]}
  v2.ObjectMetricSource:
    target: {rule: has(self.value) || has(self.averageValue), message: value or averageValue must be set, complete: true}
  v2.HPAScalingRules:
    stabilizationWindowSeconds: {minimum: 0, maximum: 3600}
    selectPolicy: {enum: [Max, Min, Disabled]}
    policies: {minItems: 1, complete: true}
  v2.HPAScalingPolicy:
    type: {enum: [Pods, Percent]}
    value: positive
    periodSeconds: {minimum: 1, maximum: 1800}
