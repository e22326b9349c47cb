format: 1
package: io.k8s.api.node.v1
definitions:
  RuntimeClass:
    metadata.name: subdomain
    metadata.generateName: {use: subdomain-prefix, complete: true}
    handler: label
  Overhead:
    podFixed: {key: qualified, value: amount}
  Scheduling:
    nodeSelector: labels
