format: 1
package: io.k8s.api.policy.v1
definitions:
  PodDisruptionBudget:
    metadata.name: segment
  PodDisruptionBudgetSpec:
    minAvailable, maxUnavailable: count-or-share
    unhealthyPodEvictionPolicy: {enum: [IfHealthyBudget, AlwaysAllow]}
    .: {atMostOneOf: [minAvailable, maxUnavailable]}
