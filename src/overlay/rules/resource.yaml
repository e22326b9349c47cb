format: 1
package: io.k8s.api.resource.v1
definitions:
  ResourceClaim, ResourceClaimTemplate, DeviceClass, ResourceSlice:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
  ResourceClaimTemplateSpec:
    metadata: only-labels-and-annotations
  DeviceClaim:
    requests: [{maxItems: 32}, {keys: [name]}]
    constraints, config: {maxItems: 32}
    .:
      rule: >-
        (self.?constraints.orValue([]).map(c, c.?requests.orValue([])) + self.?config.orValue([]).map(c, c.?requests.orValue([]))).all(names,
        names.all(name, self.?requests.orValue([]).exists(r, r.name == name.split('/')[0])))
      message: constraints and config must name requests of this claim
      complete: true
  DeviceRequest:
    name: label
    firstAvailable: [{maxItems: 8}, {keys: [name]}]
    .: {rule: "has(self.exactly) != (size(self.?firstAvailable.orValue([])) > 0)", message: exactly one of exactly and firstAvailable must be set, complete: true}
  DeviceSubRequest:
    name: label
  ExactDeviceRequest, DeviceSubRequest:
    deviceClassName: subdomain
    allocationMode: {enum: [ExactCount, All, ""]}
    count: natural
    .: {rule: "self.?allocationMode.orValue('') != 'All' || self.?count.orValue(0) == 0", message: the allocationMode All takes no count}
  DeviceSelector:
    cel: set
    cel.expression: expression
  DeviceConstraint:
    matchAttribute: {rule: "self.contains('/')", message: must be DOMAIN/NAME}
    requests: distinct
    .: {exactlyOneOf: [matchAttribute, distinctAttribute]}
  DeviceClaimConfiguration, DeviceClassConfiguration:
    opaque: set
  OpaqueDeviceConfiguration:
    driver: driver
  DeviceToleration:
    key: qualified?
    operator: {enum: [Equal, Exists, ""]}
    effect:
    - {enum: [NoSchedule, NoExecute, ""], until: "1.34"}
    - {enum: [None, NoSchedule, NoExecute, ""], since: "1.35"}
    value: label-value
    .: {rule: "self.?operator.orValue('') != 'Exists' || self.?value.orValue('') == ''", message: the operator Exists takes no value}
  ResourceSliceSpec:
    driver: driver
    nodeName: subdomain?
    pool.name: filled
    pool.generation: natural
    pool.resourceSliceCount: positive
    devices: {keys: [name]}
    devices[].name: label
    .:
      rule: "self.?nodeName.orValue('') != '' || has(self.nodeSelector) || self.?allNodes.orValue(false) || self.?perDeviceNodeSelection.orValue(false)"
      message: nodeName, nodeSelector, allNodes or perDeviceNodeSelection must be set
      complete: true
  # The swagger calls these required, though the server takes their zero value.
  DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceClaimTemplateSpec:
    spec: {required: false}
  DeviceCapacity:
    value: {required: false}
  ResourcePool:
    generation: {required: false}
