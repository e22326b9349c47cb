format: 1
package: io.k8s.api.scheduling.v1
definitions:
  PriorityClass:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    value: {required: false}
    preemptionPolicy: {enum: [PreemptLowerPriority, Never]}
    .:
      rule: "self.metadata.name.startsWith('system-') ? self.metadata.name in ['system-node-critical', 'system-cluster-critical'] : self.?value.orValue(0) <= 1000000000"
      message: names that start with system- and values above 1000000000 are reserved
