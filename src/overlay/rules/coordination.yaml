format: 1
package: io.k8s.api.coordination.v1
definitions:
  Lease:
    metadata.name: subdomain
  LeaseSpec:
    leaseDurationSeconds: positive
    leaseTransitions: natural
