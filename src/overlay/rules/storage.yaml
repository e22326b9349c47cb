format: 1
package: io.k8s.api.storage.v1
definitions:
  StorageClass, VolumeAttributesClass, CSIDriver, CSINode, CSIStorageCapacity, VolumeAttachment:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
  StorageClass:
    provisioner: qualified-in-any-case
    parameters: [{key: {minLength: 1}}, {maxProperties: 512}]
    reclaimPolicy: {enum: [Delete, Retain, ""]}
    volumeBindingMode: {enum: [Immediate, WaitForFirstConsumer]}
    allowedTopologies:
      rule: >-
        [self.map(term, term.?matchLabelExpressions.orValue([]).map(e, e.key + '=' + e.values.join(',')).join(' '))].all(terms,
        terms.all(a, a != '' && terms.exists_one(b, a == b)))
      message: must not hold an empty term, or one twice
      complete: true
    allowedTopologies[].matchLabelExpressions: {keys: [key]}
    allowedTopologies[].matchLabelExpressions[].key: qualified
    allowedTopologies[].matchLabelExpressions[].values: [some, distinct]
  VolumeAttributesClass:
    driverName: qualified-in-any-case
    parameters: [set, {key: {minLength: 1}}, {minProperties: 1, complete: true}]
  CSIDriver:
    spec: {required: false}
  CSIDriverSpec:
    fsGroupPolicy: {enum: [ReadWriteOnceWithFSType, File, None]}
    volumeLifecycleModes[]: {enum: [Persistent, Ephemeral]}
    tokenRequests: {keys: [audience]}
    tokenRequests[].expirationSeconds: {minimum: 600, maximum: 4294967296}
  CSINodeDriver:
    name: driver
    nodeID: filled
    topologyKeys: [distinct, {value: qualified}]
  CSIStorageCapacity:
    storageClassName: subdomain
    capacity: amount
  VolumeAttachmentSpec:
    attacher: driver
    nodeName: subdomain
  VolumeAttachmentSource:
    inlineVolumeSpec: {unchecked: true}
    persistentVolumeName: subdomain
    .: {exactlyOneOf: [persistentVolumeName, inlineVolumeSpec]}
  # The swagger calls these required, though the server takes their zero value.
  TokenRequest:
    audience: {required: false}
  CSINodeSpec:
    drivers: [{required: false}, {keys: [name]}]
  CSINode:
    spec: {required: false}
