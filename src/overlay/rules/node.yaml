format: 1
package: io.k8s.api.node.v1
definitions:
  RuntimeClass:
    metadata.name: subdomain
    handler: label
  Overhead:
    podFixed: {key: qualified, value: amount}
  Scheduling:
    nodeSelector: labels
