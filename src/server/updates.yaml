# What an update of a built-in kind must not change, from the `Validate…Update` functions of Kubernetes. Both objects have
# their defaults by then. A key names kinds as GROUP/Kind, and each of its rules has:
#   fixed    paths that must not change, apart from those under `except`
#   at       a path whose change must meet `rule`, or else is refused with `message`
#   left     a path whose change only the server can judge, for the reason in `message`
#   when     a condition without which the rule does not hold, and which `message` puts in words. Conditions and rules are CEL, on `self` and `oldSelf`.
#   since, until   the first and the last release that it holds for, after "1."
apps/Deployment, apps/DaemonSet, apps/ReplicaSet:
- fixed: [spec.selector]
apps/StatefulSet:
- fixed: [spec]
  except: [spec.replicas, spec.ordinals, spec.template, spec.updateStrategy, spec.revisionHistoryLimit, spec.minReadySeconds,
    spec.persistentVolumeClaimRetentionPolicy, "spec.volumeClaimTemplates[].apiVersion", "spec.volumeClaimTemplates[].kind"]
apps/ControllerRevision:
- fixed: [data]
batch/Job:
# The server makes up a selector and labels for it, which a manifest may repeat.
- at: spec.selector
  rule: >-
    !self.spec.manualSelector && !has(oldSelf.spec.?selector.matchLabels) &&
    'batch.kubernetes.io/controller-uid' in self.spec.?selector.?matchLabels.orValue({}) || !has(self.spec.selector)
- fixed: [spec.completionMode, spec.podFailurePolicy, spec.backoffLimitPerIndex, spec.managedBy, spec.successPolicy]
- {fixed: [spec.completions], when: "self.spec.completionMode != 'Indexed'", message: cannot be changed unless the Job is Indexed}
- at: spec.completions
  when: self.spec.completionMode == 'Indexed'
  rule: self.spec.?completions.orValue(self.spec.parallelism) == self.spec.parallelism
  message: can only change together with parallelism, and to the same number
- fixed: [spec.template]
  except: ["spec.template.metadata.labels['batch.kubernetes.io/controller-uid']", spec.template.metadata.labels.controller-uid,
    "spec.template.metadata.labels['batch.kubernetes.io/job-name']", spec.template.metadata.labels.job-name]
  when: "!oldSelf.spec.suspend"
  message: cannot be changed in a Job that is not suspended
- fixed: [spec.template]
  except: [spec.template.metadata.labels, spec.template.metadata.annotations, spec.template.spec.nodeSelector,
    spec.template.spec.tolerations, spec.template.spec.schedulingGates, spec.template.spec.affinity.nodeAffinity,
    "spec.template.spec.containers[].resources", "spec.template.spec.initContainers[].resources"]
  when: oldSelf.spec.suspend
  message: cannot be changed even in a suspended Job
- fixed: ["spec.template.spec.containers[].resources", "spec.template.spec.initContainers[].resources"]
  when: oldSelf.spec.suspend
  until: 35
  message: cannot be changed even in a suspended Job
core/Pod:
- fixed: [spec]
  except: ["spec.containers[].image", "spec.initContainers[].image", spec.activeDeadlineSeconds, spec.tolerations,
    spec.schedulingGates, spec.nodeSelector, spec.affinity.nodeAffinity, spec.serviceAccount, spec.serviceAccountName,
    spec.terminationGracePeriodSeconds]
- at: spec.serviceAccountName
  rule: self.spec.?serviceAccountName.orValue('default') == oldSelf.spec.?serviceAccountName.orValue('default') || !has(self.spec.serviceAccountName)
- {at: spec.terminationGracePeriodSeconds, rule: oldSelf.spec.terminationGracePeriodSeconds < 0 && self.spec.terminationGracePeriodSeconds == 1}
- {fixed: [spec.nodeSelector, spec.affinity.nodeAffinity], when: "!has(oldSelf.spec.schedulingGates)", message: cannot be changed unless the Pod is gated}
- at: spec.nodeSelector
  when: has(oldSelf.spec.schedulingGates)
  rule: oldSelf.spec.?nodeSelector.orValue({}).all(key, value, self.spec.?nodeSelector[?key].orValue(null) == value)
  message: can only gain labels
- left: spec.affinity.nodeAffinity
  when: has(oldSelf.spec.schedulingGates) && has(oldSelf.spec.?affinity.?nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution)
  message: a gated Pod's affinity may only be narrowed
- at: spec.activeDeadlineSeconds
  when: has(oldSelf.spec.activeDeadlineSeconds)
  rule: has(self.spec.activeDeadlineSeconds) && self.spec.activeDeadlineSeconds <= oldSelf.spec.activeDeadlineSeconds
  message: can only be lowered
- at: spec.schedulingGates
  rule: self.spec.?schedulingGates.orValue([]).all(gate, gate in oldSelf.spec.?schedulingGates.orValue([]))
  message: can only lose gates
- at: spec.tolerations
  rule: >-
    oldSelf.spec.?tolerations.orValue([]).all(old, self.spec.?tolerations.orValue([]).exists(new,
    ['key', 'operator', 'value', 'effect'].all(field, new[?field] == old[?field])))
  message: can only gain tolerations, or change their tolerationSeconds
core/Service:
- at: spec.clusterIP
  when: self.spec.type != 'ExternalName' && oldSelf.spec.type != 'ExternalName' && has(self.spec.clusterIP)
  rule: "!has(oldSelf.spec.clusterIP) && self.spec.clusterIP != 'None'"
  message: cannot be changed unless the type becomes or was ExternalName
- at: spec.ipFamilies
  when: >-
    has(self.spec.ipFamilies) && has(oldSelf.spec.ipFamilies) && oldSelf.spec.?clusterIP.orValue('') != 'None' &&
    self.spec.type != 'ExternalName'
  rule: self.spec.ipFamilies[0] == oldSelf.spec.ipFamilies[0]
  message: must keep its first family
- {fixed: [spec.loadBalancerClass], when: self.spec.type == 'LoadBalancer' && oldSelf.spec.type == 'LoadBalancer', message: cannot be changed while the type is LoadBalancer}
- fixed: [spec.healthCheckNodePort]
  when: "[self, oldSelf].all(one, has(one.spec.healthCheckNodePort) && one.spec.type == 'LoadBalancer' && one.spec.externalTrafficPolicy == 'Local')"
  message: cannot be changed while the Service needs it
core/ConfigMap, core/Secret:
- {fixed: [immutable, data, binaryData], when: "oldSelf.?immutable.orValue(false)", message: cannot be changed once the object is immutable}
core/Secret:
- fixed: [type]
core/PersistentVolumeClaim:
- fixed: [spec, "metadata.annotations['volume.beta.kubernetes.io/storage-class']"]
  except: [spec.resources.requests.storage, spec.volumeAttributesClassName, spec.volumeName, spec.storageClassName]
- {fixed: [spec.volumeName], when: has(oldSelf.spec.volumeName), message: cannot be changed once it is set}
- {fixed: [spec.storageClassName], when: has(oldSelf.spec.storageClassName), message: cannot be changed once it is set}
- left: spec.storageClassName
  when: "!has(oldSelf.spec.storageClassName)"
  message: the claim may have been given the cluster's default class
- at: spec.resources.requests.storage
  rule: quantity(self.spec.resources.requests.storage).isGreaterThan(quantity(oldSelf.spec.resources.requests.storage))
  message: cannot shrink, unless growing to the old size has failed
- {left: spec.resources.requests.storage, message: only a bound claim whose class allows expansion can be resized}
- {left: spec.volumeAttributesClassName, message: only a bound claim can change its attributes}
core/PersistentVolume:
- fixed: [spec]
  except: [spec.accessModes, spec.capacity, spec.claimRef, spec.mountOptions, spec.nodeAffinity, spec.persistentVolumeReclaimPolicy,
    spec.storageClassName, spec.volumeAttributesClassName, spec.csi.controllerExpandSecretRef]
- {fixed: [spec.csi.controllerExpandSecretRef], when: "has(oldSelf.spec.?csi.controllerExpandSecretRef)", message: cannot be changed once it is set}
- {fixed: [spec.nodeAffinity], when: has(oldSelf.spec.nodeAffinity), message: cannot be changed once it is set}
- {at: spec.volumeAttributesClassName, rule: has(self.spec.volumeAttributesClassName), message: cannot be removed, since: 34}
core/ResourceQuota:
- {at: spec.scopes, rule: "sets.equivalent(self.spec.?scopes.orValue([]), oldSelf.spec.?scopes.orValue([]))"}
core/Node:
- {fixed: [spec.podCIDR], when: has(oldSelf.spec.podCIDR) && has(self.spec.podCIDR), message: cannot be changed once it is set}
- {fixed: [spec.podCIDRs], when: has(oldSelf.spec.podCIDRs) && has(self.spec.podCIDRs), message: cannot be changed once it is set}
- {fixed: [spec.providerID], when: has(oldSelf.spec.providerID), message: cannot be changed once it is set}
- fixed: [spec.externalID]
apiextensions.k8s.io/CustomResourceDefinition:
- fixed: [spec.group, spec.scope, spec.names.plural, spec.names.kind]
- at: spec.versions
  rule: oldSelf.spec.versions.all(old, !old.?storage.orValue(false) || self.spec.versions.exists(new, new.name == old.name))
  message: must keep the version in which objects have been stored
certificates.k8s.io/CertificateSigningRequest:
- {left: spec, message: the server keeps the old one and ignores the change}
discovery.k8s.io/EndpointSlice:
- fixed: [addressType]
networking.k8s.io/IngressClass:
- fixed: [spec.controller]
networking.k8s.io/IPAddress:
- fixed: [spec.parentRef]
networking.k8s.io/ServiceCIDR:
- {at: spec.cidrs, rule: "size(oldSelf.spec.cidrs) == 1 && self.spec.cidrs[0] == oldSelf.spec.cidrs[0]", message: can only gain a second range}
node.k8s.io/RuntimeClass:
- fixed: [handler]
rbac.authorization.k8s.io/RoleBinding, rbac.authorization.k8s.io/ClusterRoleBinding:
- fixed: [roleRef]
resource.k8s.io/ResourceClaim:
# While their feature gates are closed, the server drops these two fields.
- {fixed: [spec], except: ["spec.devices.requests[].exactly.tolerations", "spec.devices.requests[].exactly.capacity"], until: 35}
- {left: "spec.devices.requests[].exactly.tolerations", message: &gated it cannot be changed if its feature gate is open, until: 35}
- {left: "spec.devices.requests[].exactly.capacity", message: *gated, until: 35}
- {fixed: [spec], since: 36}
resource.k8s.io/ResourceClaimTemplate:
- {fixed: [spec], except: ["spec.spec.devices.requests[].exactly.capacity"], until: 35}
- {left: "spec.spec.devices.requests[].exactly.capacity", message: *gated, until: 35}
- {fixed: [spec], since: 36}
resource.k8s.io/ResourceSlice:
- fixed: [spec.driver, spec.nodeName, spec.pool.name]
scheduling.k8s.io/PriorityClass:
- fixed: [value, preemptionPolicy]
storage.k8s.io/CSIDriver:
- fixed: [spec.attachRequired, spec.volumeLifecycleModes]
- {fixed: [spec.fsGroupPolicy, spec.podInfoOnMount], until: 28}
storage.k8s.io/CSINode:
- at: spec.drivers
  rule: >-
    oldSelf.spec.?drivers.orValue([]).all(old, self.spec.?drivers.orValue([]).all(new,
    new.name != old.name || new.nodeID == old.nodeID && new.?topologyKeys == old.?topologyKeys))
  message: cannot change a driver that it already has
storage.k8s.io/CSIStorageCapacity:
- fixed: [nodeTopology, storageClassName]
storage.k8s.io/StorageClass:
- fixed: [provisioner, parameters, reclaimPolicy, volumeBindingMode]
storage.k8s.io/VolumeAttachment:
- fixed: [spec]
storage.k8s.io/VolumeAttributesClass:
- fixed: [driverName, parameters]
