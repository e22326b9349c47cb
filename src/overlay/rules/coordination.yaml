format: 1
package: io.k8s.api.coordination.v1
definitions:
  Lease:
    metadata.name: subdomain
    metadata.generateName: {use: subdomain-prefix, complete: true}
  LeaseSpec:
    leaseDurationSeconds: positive
    leaseTransitions: natural
