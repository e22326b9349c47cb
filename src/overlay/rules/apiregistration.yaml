format: 1
package: io.k8s.kube-aggregator.pkg.apis.apiregistration.v1
definitions:
  APIService:
    spec: set
    .:
      rule: "!has(self.spec) || self.metadata.name == self.spec.?version.orValue('') + '.' + self.spec.?group.orValue('')"
      message: the name must be VERSION.GROUP
      fieldPath: .metadata.name
      complete: true
  APIServiceSpec:
    group: subdomain?
    version: [set, letter-label]
    groupPriorityMinimum: {minimum: 1, maximum: 20000}
    versionPriority: {minimum: 1, maximum: 1000}
    .:
    - {rule: "!self.?insecureSkipTLSVerify.orValue(false) || !has(self.caBundle) || size(self.caBundle) == 0", message: insecureSkipTLSVerify excludes a caBundle}
    - {rule: "!self.?insecureSkipTLSVerify.orValue(false) || has(self.service)", message: insecureSkipTLSVerify needs a service, complete: true}
  ServiceReference:
    name, namespace: filled
    port: port
