# The core group: the volumes of pods, persistent volumes and their claims.
format: 1
package: io.k8s.api.core.v1
shapes:
  mode: {minimum: 0, maximum: 511}
  file: [filled, {rule: "!self.matches('^/|^[.][.]|/[.][.](/|$)')", message: must be a relative path without ..}]
  access-modes:
  - some
  - {value: {enum: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod]}}
  - {rule: "!('ReadWriteOncePod' in self) || self.all(mode, mode == 'ReadWriteOncePod')", message: ReadWriteOncePod excludes the other modes}
definitions:
  Volume:
    name: label
    .:
      atMostOneOf: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, configMap, csi, downwardAPI, emptyDir, ephemeral,
        fc, flexVolume, flocker, gcePersistentDisk, gitRepo, glusterfs, hostPath, iscsi, nfs, persistentVolumeClaim,
        photonPersistentDisk, portworxVolume, projected, quobyte, rbd, scaleIO, secret, storageos, vsphereVolume]
  EmptyDirVolumeSource:
    sizeLimit: amount
  HostPathVolumeSource:
    path: [filled, no-backsteps]
    type: {enum: [Directory, DirectoryOrCreate, File, FileOrCreate, Socket, CharDevice, BlockDevice, ""]}
  ConfigMapVolumeSource, SecretVolumeSource, DownwardAPIVolumeSource, ProjectedVolumeSource:
    defaultMode: mode
  ConfigMapVolumeSource, ConfigMapProjection, SecretProjection:
    name: filled
  SecretVolumeSource:
    secretName: filled
  KeyToPath, DownwardAPIVolumeFile:
    path: file
    mode: mode
  KeyToPath:
    key: filled
  DownwardAPIVolumeFile:
    .: {exactlyOneOf: [fieldRef, resourceFieldRef]}
    fieldRef.fieldPath:
      rule: self.matches(r"^metadata[.](name|namespace|uid|(labels|annotations)(\['.+'\])?)$")
      message: must be a field of metadata that the downward API offers
    resourceFieldRef.containerName: filled
  VolumeProjection:
    .: {atMostOneOf: [secret, configMap, downwardAPI, serviceAccountToken]}
  ServiceAccountTokenProjection:
    expirationSeconds: {minimum: 600, maximum: 4294967296}
    path: file
  PersistentVolumeClaimVolumeSource:
    claimName: filled
  EphemeralVolumeSource:
    volumeClaimTemplate: set
  PersistentVolumeClaimTemplate:
    metadata: {use: only-labels-and-annotations, complete: true}
  CSIVolumeSource, CSIPersistentVolumeSource:
    driver: driver
  CSIVolumeSource:
    nodePublishSecretRef.name: [set, subdomain]
  CSIPersistentVolumeSource:
    volumeHandle: filled
    controllerPublishSecretRef, controllerExpandSecretRef, nodePublishSecretRef, nodeExpandSecretRef:
      rule: >-
        has(self.name) && self.name.matches('^[a-z0-9]+((-+|[.])[a-z0-9]+)*$') && size(self.name) < 254 &&
        self.?__namespace__.orValue('').matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')
      message: needs the name and namespace of a Secret
      complete: true
  NFSVolumeSource:
    server: filled
    path: {pattern: ^/}
  AWSElasticBlockStoreVolumeSource, CinderVolumeSource, CinderPersistentVolumeSource, PortworxVolumeSource:
    volumeID: filled
  AWSElasticBlockStoreVolumeSource, GCEPersistentDiskVolumeSource:
    partition: {minimum: 0, maximum: 255}
  GCEPersistentDiskVolumeSource:
    pdName: filled
  AzureFileVolumeSource, AzureFilePersistentVolumeSource:
    secretName, shareName: filled
  AzureDiskVolumeSource:
    diskName, diskURI: filled
    cachingMode: {enum: [None, ReadOnly, ReadWrite]}
    kind: {enum: [Shared, Dedicated, Managed]}
  FlexVolumeSource, FlexPersistentVolumeSource:
    driver: filled
  GlusterfsVolumeSource, GlusterfsPersistentVolumeSource:
    endpoints, path: filled
  CephFSVolumeSource, CephFSPersistentVolumeSource, RBDVolumeSource, RBDPersistentVolumeSource:
    monitors: some
  RBDVolumeSource, RBDPersistentVolumeSource:
    image: filled
  ISCSIVolumeSource, ISCSIPersistentVolumeSource:
    lun: [{required: false}, {minimum: 0, maximum: 255}]
    targetPortal: filled
    iqn: {pattern: ^(iqn|eui|naa)}
  GitRepoVolumeSource:
    repository: filled
    directory: relative-path
  LocalVolumeSource:
    path: [filled, no-backsteps]

  PersistentVolume, PersistentVolumeClaim:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    spec: set
  PersistentVolumeSpec, PersistentVolumeClaimSpec:
    accessModes: access-modes
    volumeMode: {enum: [Filesystem, Block]}
    storageClassName: subdomain?
    volumeAttributesClassName: {use: "subdomain?", since: "1.34", gated: true}
  PersistentVolumeSpec:
    capacity: [set, {key: {enum: [storage]}, value: positive-amount}, {minProperties: 1, complete: true}]
    persistentVolumeReclaimPolicy: {enum: [Retain, Delete, Recycle, ""]}
    nodeAffinity.required: set
    .:
    # The server takes a flexVolume beside another source, if it checks the other first.
    - rule: >-
        [has(self.awsElasticBlockStore), has(self.azureDisk), has(self.azureFile), has(self.cephfs), has(self.cinder), has(self.csi),
        has(self.fc), has(self.flexVolume), has(self.flocker), has(self.gcePersistentDisk), has(self.glusterfs), has(self.hostPath),
        has(self.iscsi), has(self.local), has(self.nfs), has(self.photonPersistentDisk), has(self.portworxVolume), has(self.quobyte),
        has(self.rbd), has(self.scaleIO), has(self.storageos), has(self.vsphereVolume)].exists(set, set)
      message: a source of the volume must be set, such as csi
      complete: true
    - atMostOneOf: [azureDisk, azureFile, csi, flexVolume, local, photonPersistentDisk, portworxVolume, scaleIO, storageos, vsphereVolume]
    - atMostOneOf: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, csi, fc, flocker, gcePersistentDisk,
        glusterfs, hostPath, iscsi, local, nfs, photonPersistentDisk, portworxVolume, quobyte, rbd, scaleIO, storageos, vsphereVolume]
    - {rule: "!has(self.local) || has(self.nodeAffinity)", message: a local volume needs nodeAffinity, complete: true}
    - {rule: "!has(self.volumeAttributesClassName) || has(self.csi)", message: volumeAttributesClassName needs csi, since: "1.34", gated: true, complete: true}
  PersistentVolumeClaimSpec:
    resources: set
    resources.requests:
    - set
    - {rule: "'storage' in self && string(self['storage']).matches('^ *[+]?[0.]*[1-9]')", message: must ask for some storage, complete: true}
    # The server drops a dataSource of a kind that it does not know, unless dataSourceRef is set.
    dataSourceRef.name, dataSourceRef.kind: filled
    dataSourceRef.apiGroup: subdomain?
    dataSourceRef:
      rule: self.?apiGroup.orValue('') != '' || self.kind == 'PersistentVolumeClaim'
      message: without an apiGroup, the kind must be PersistentVolumeClaim
      complete: true
    .:
      rule: >-
        !has(self.dataSource) || !has(self.dataSourceRef) || self.dataSourceRef.?namespace.orValue('') != '' ||
        [self.dataSource.?apiGroup.orValue(''), self.dataSource.kind, self.dataSource.name] ==
        [self.dataSourceRef.?apiGroup.orValue(''), self.dataSourceRef.kind, self.dataSourceRef.name]
      message: dataSource and dataSourceRef must name the same object
      complete: true
  # The swagger calls these required, though the server takes their zero value.
  ScaleIOVolumeSource, ScaleIOPersistentVolumeSource:
    secretRef: {required: false}
  TypedLocalObjectReference:
    kind: {required: false}
