# What the Go types of built-in kinds say about their JSON, and their schemas do not. The facts are from the `json` tags of
# k8s.io/api 0.34 and 0.36. An empty string, list or map is left out, and any other value stays, except that:
#   plain   is left out if it is false or 0
#   kept    stays if it is ""
#   always  is there even if it was not given
admissionregistration.v1.Rule: {kept: [scope]}
admissionregistration.v1.ValidatingAdmissionPolicy: {always: [spec, status]}
admissionregistration.v1.ExpressionWarning: {always: [fieldRef, warning]}
admissionregistration.v1.ValidatingAdmissionPolicySpec: {kept: [failurePolicy]}
admissionregistration.v1.Validation: {kept: [reason], always: [expression]}
admissionregistration.v1.Variable: {always: [name, expression]}
admissionregistration.v1.AuditAnnotation: {always: [key, valueExpression]}
admissionregistration.v1.ValidatingAdmissionPolicyBinding: {always: [spec]}
admissionregistration.v1.ParamRef: {kept: [parameterNotFoundAction]}
admissionregistration.v1.MatchResources: {kept: [matchPolicy]}
admissionregistration.v1.ValidatingWebhook: {kept: [failurePolicy, matchPolicy, sideEffects], always: [name, clientConfig]}
admissionregistration.v1.MutatingWebhook: {kept: [failurePolicy, matchPolicy, sideEffects, reinvocationPolicy], always: [name, clientConfig]}
admissionregistration.v1.WebhookClientConfig: {kept: [url]}
admissionregistration.v1.ServiceReference: {kept: [path], always: [namespace, name]}
apps.v1.Deployment: {always: [spec, status]}
apps.v1.DeploymentSpec: {plain: [minReadySeconds, paused], always: [template, strategy]}
apps.v1.DaemonSetSpec: {plain: [minReadySeconds], always: [template, updateStrategy]}
apps.v1.DaemonSet: {always: [spec, status]}
apps.v1.ReplicaSet: {always: [spec, status]}
apps.v1.ReplicaSetSpec: {plain: [minReadySeconds], always: [template]}
apps.v1.ControllerRevision: {always: [revision]}
autoscaling.v1.CrossVersionObjectReference: {always: [kind, name]}
autoscaling.v1.HorizontalPodAutoscalerSpec: {always: [scaleTargetRef, maxReplicas]}
autoscaling.v1.HorizontalPodAutoscaler: {always: [spec, status]}
autoscaling.v1.Scale: {always: [spec, status]}
autoscaling.v1.ScaleSpec: {plain: [replicas]}
autoscaling.v1.MetricSpec: {always: [type]}
autoscaling.v1.ObjectMetricSource: {always: [target, metricName, targetValue]}
autoscaling.v1.PodsMetricSource: {always: [metricName, targetAverageValue]}
autoscaling.v1.ResourceMetricSource: {always: [name]}
autoscaling.v1.ContainerResourceMetricSource: {always: [name, container]}
autoscaling.v1.ExternalMetricSource: {always: [metricName]}
autoscaling.v2.HorizontalPodAutoscaler: {always: [spec, status]}
autoscaling.v2.HorizontalPodAutoscalerSpec: {always: [scaleTargetRef, maxReplicas]}
autoscaling.v2.CrossVersionObjectReference: {always: [kind, name]}
autoscaling.v2.MetricSpec: {always: [type]}
autoscaling.v2.HPAScalingRules: {kept: [selectPolicy]}
autoscaling.v2.HPAScalingPolicy: {always: [type, value, periodSeconds]}
autoscaling.v2.ObjectMetricSource: {always: [describedObject, target, metric]}
autoscaling.v2.PodsMetricSource: {always: [metric, target]}
autoscaling.v2.ResourceMetricSource: {always: [name, target]}
autoscaling.v2.ContainerResourceMetricSource: {always: [name, target, container]}
autoscaling.v2.ExternalMetricSource: {always: [metric, target]}
autoscaling.v2.MetricIdentifier: {always: [name]}
autoscaling.v2.MetricTarget: {always: [type]}
batch.v1.Job: {always: [spec, status]}
batch.v1.PodFailurePolicyOnExitCodesRequirement: {kept: [containerName], always: [operator]}
batch.v1.PodFailurePolicyOnPodConditionsPattern: {always: [type, status]}
batch.v1.PodFailurePolicyRule: {always: [action]}
batch.v1.SuccessPolicyRule: {kept: [succeededIndexes]}
batch.v1.JobSpec: {kept: [completionMode, podReplacementPolicy, managedBy], always: [template]}
batch.v1.JobTemplateSpec: {always: [spec, metadata]}
batch.v1.CronJob: {always: [spec, status]}
batch.v1.CronJobSpec: {kept: [timeZone], always: [schedule, jobTemplate]}
certificates.v1.CertificateSigningRequest: {always: [spec, status]}
certificates.v1.CertificateSigningRequestSpec: {always: [signerName]}
coordination.v1.Lease: {always: [spec]}
coordination.v1.LeaseSpec: {kept: [holderIdentity, strategy, preferredHolder]}
core.v1.Volume: {always: [name]}
core.v1.PersistentVolumeClaimVolumeSource: {plain: [readOnly], always: [claimName]}
core.v1.PersistentVolume: {always: [spec, status]}
core.v1.PersistentVolumeSpec: {kept: [volumeMode, volumeAttributesClassName]}
core.v1.PersistentVolumeClaim: {always: [spec, status, metadata]}
core.v1.PersistentVolumeClaimSpec: {kept: [storageClassName, volumeMode, volumeAttributesClassName], always: [resources]}
core.v1.TypedObjectReference: {kept: [apiGroup, namespace], always: [kind, name]}
core.v1.HostPathVolumeSource: {kept: [type], always: [path]}
core.v1.GlusterfsVolumeSource: {plain: [readOnly], always: [endpoints, path]}
core.v1.GlusterfsPersistentVolumeSource: {plain: [readOnly], kept: [endpointsNamespace], always: [endpoints, path]}
core.v1.RBDVolumeSource: {plain: [readOnly], always: [image]}
core.v1.RBDPersistentVolumeSource: {plain: [readOnly], always: [image]}
core.v1.CinderVolumeSource: {plain: [readOnly], always: [volumeID]}
core.v1.CinderPersistentVolumeSource: {plain: [readOnly], always: [volumeID]}
core.v1.CephFSVolumeSource: {plain: [readOnly]}
core.v1.CephFSPersistentVolumeSource: {plain: [readOnly]}
core.v1.GCEPersistentDiskVolumeSource: {plain: [partition, readOnly], always: [pdName]}
core.v1.QuobyteVolumeSource: {plain: [readOnly], always: [registry, volume]}
core.v1.FlexPersistentVolumeSource: {plain: [readOnly], always: [driver]}
core.v1.FlexVolumeSource: {plain: [readOnly], always: [driver]}
core.v1.AWSElasticBlockStoreVolumeSource: {plain: [partition, readOnly], always: [volumeID]}
core.v1.GitRepoVolumeSource: {always: [repository]}
core.v1.NFSVolumeSource: {plain: [readOnly], always: [server, path]}
core.v1.ISCSIVolumeSource: {plain: [readOnly, chapAuthDiscovery, chapAuthSession], kept: [initiatorName], always: [targetPortal, iqn, lun]}
core.v1.ISCSIPersistentVolumeSource: {plain: [readOnly, chapAuthDiscovery, chapAuthSession], kept: [initiatorName], always: [targetPortal, iqn, lun]}
core.v1.FCVolumeSource: {plain: [readOnly]}
core.v1.AzureFileVolumeSource: {plain: [readOnly], always: [secretName, shareName]}
core.v1.AzureFilePersistentVolumeSource: {plain: [readOnly], kept: [secretNamespace], always: [secretName, shareName]}
core.v1.VsphereVirtualDiskVolumeSource: {always: [volumePath]}
core.v1.PhotonPersistentDiskVolumeSource: {always: [pdID]}
core.v1.AzureDiskVolumeSource: {kept: [cachingMode, fsType, kind], always: [diskName, diskURI]}
core.v1.PortworxVolumeSource: {plain: [readOnly], always: [volumeID]}
core.v1.ScaleIOVolumeSource: {plain: [sslEnabled, readOnly], always: [gateway, system]}
core.v1.ScaleIOPersistentVolumeSource: {plain: [sslEnabled, readOnly], always: [gateway, system]}
core.v1.StorageOSVolumeSource: {plain: [readOnly]}
core.v1.StorageOSPersistentVolumeSource: {plain: [readOnly]}
core.v1.ServiceAccountTokenProjection: {always: [path]}
core.v1.ClusterTrustBundleProjection: {kept: [name, signerName], always: [path]}
core.v1.KeyToPath: {always: [key, path]}
core.v1.LocalVolumeSource: {kept: [fsType], always: [path]}
core.v1.CSIPersistentVolumeSource: {plain: [readOnly], always: [driver, volumeHandle]}
core.v1.CSIVolumeSource: {kept: [fsType], always: [driver]}
core.v1.PersistentVolumeClaimTemplate: {always: [spec, metadata]}
core.v1.ContainerPort: {plain: [hostPort], always: [containerPort]}
core.v1.VolumeMount: {plain: [readOnly], kept: [recursiveReadOnly, mountPropagation], always: [name, mountPath]}
core.v1.VolumeDevice: {always: [name, devicePath]}
core.v1.EnvVar: {always: [name]}
core.v1.FileKeySelector: {always: [volumeName, path, key]}
core.v1.ObjectFieldSelector: {always: [fieldPath]}
core.v1.ResourceFieldSelector: {always: [resource, divisor]}
core.v1.ConfigMapKeySelector: {always: [key]}
core.v1.SecretKeySelector: {always: [key]}
core.v1.HTTPHeader: {always: [name, value]}
core.v1.HTTPGetAction: {always: [port]}
core.v1.TCPSocketAction: {always: [port]}
core.v1.GRPCAction: {kept: [service], always: [port]}
core.v1.SleepAction: {always: [seconds]}
core.v1.Probe: {plain: [initialDelaySeconds, timeoutSeconds, periodSeconds, successThreshold, failureThreshold]}
core.v1.ContainerResizePolicy: {always: [resourceName, restartPolicy]}
core.v1.ResourceClaim: {always: [name]}
core.v1.Container: {plain: [stdin, stdinOnce, tty], kept: [restartPolicy], always: [name, resources]}
core.v1.Lifecycle: {kept: [stopSignal]}
core.v1.ResourceHealth: {kept: [message], always: [resourceID]}
core.v1.LinuxContainerUser: {always: [uid, gid]}
core.v1.NodeSelectorRequirement: {always: [key, operator]}
core.v1.TopologySelectorLabelRequirement: {always: [key]}
core.v1.WeightedPodAffinityTerm: {always: [weight, podAffinityTerm]}
core.v1.PodAffinityTerm: {always: [topologyKey]}
core.v1.PreferredSchedulingTerm: {always: [weight, preference]}
core.v1.Taint: {always: [key, effect]}
core.v1.PodReadinessGate: {always: [conditionType]}
core.v1.PodSpec: {plain: [hostNetwork, hostPID, hostIPC], kept: [runtimeClassName, preemptionPolicy, hostnameOverride]}
core.v1.PodResourceClaim: {kept: [resourceClaimName, resourceClaimTemplateName], always: [name]}
core.v1.ContainerExtendedResourceRequest: {always: [containerName, resourceName, requestName]}
core.v1.PodOS: {always: [name]}
core.v1.PodSchedulingGate: {always: [name]}
core.v1.TopologySpreadConstraint: {kept: [nodeAffinityPolicy, nodeTaintsPolicy], always: [maxSkew, topologyKey, whenUnsatisfiable]}
core.v1.HostAlias: {always: [ip]}
core.v1.PodSecurityContext: {kept: [supplementalGroupsPolicy, fsGroupChangePolicy, seLinuxChangePolicy]}
core.v1.SeccompProfile: {kept: [localhostProfile], always: [type]}
core.v1.AppArmorProfile: {kept: [localhostProfile], always: [type]}
core.v1.PodDNSConfigOption: {kept: [value]}
core.v1.PodIP: {always: [ip]}
core.v1.HostIP: {always: [ip]}
core.v1.EphemeralContainerCommon: {plain: [stdin, stdinOnce, tty], kept: [restartPolicy], always: [name, resources]}
core.v1.PodStatusResult: {always: [status]}
core.v1.Pod: {always: [spec, status]}
core.v1.PodTemplateSpec: {always: [spec, metadata]}
core.v1.PodTemplate: {always: [template]}
core.v1.ReplicationControllerSpec: {plain: [minReadySeconds]}
core.v1.ReplicationController: {always: [spec, status]}
core.v1.LoadBalancerIngress: {kept: [ipMode]}
core.v1.ServiceSpec: {plain: [healthCheckNodePort, publishNotReadyAddresses], kept: [ipFamilyPolicy, loadBalancerClass, internalTrafficPolicy, trafficDistribution]}
core.v1.ServicePort: {plain: [nodePort], kept: [appProtocol], always: [port, targetPort]}
core.v1.Service: {always: [spec, status]}
core.v1.EndpointAddress: {kept: [nodeName], always: [ip]}
core.v1.EndpointPort: {kept: [appProtocol], always: [port]}
core.v1.NodeSpec: {plain: [unschedulable]}
core.v1.ConfigMapNodeConfigSource: {always: [namespace, name, kubeletConfigKey]}
core.v1.DaemonEndpoint: {always: [Port]}
core.v1.NodeDaemonEndpoints: {always: [kubeletEndpoint]}
core.v1.NodeRuntimeHandler: {always: [name]}
core.v1.AttachedVolume: {always: [name, devicePath]}
core.v1.PreferAvoidPodsEntry: {always: [podSignature]}
core.v1.ContainerImage: {plain: [sizeBytes]}
core.v1.NodeAddress: {always: [type, address]}
core.v1.Node: {always: [spec, status]}
core.v1.Namespace: {always: [spec, status]}
core.v1.Binding: {always: [target]}
core.v1.Preconditions: {kept: [uid]}
core.v1.TypedLocalObjectReference: {kept: [apiGroup], always: [kind, name]}
core.v1.SerializedReference: {always: [reference]}
core.v1.EventSeries: {plain: [count]}
core.v1.LimitRangeItem: {always: [type]}
core.v1.LimitRange: {always: [spec]}
core.v1.ScopedResourceSelectorRequirement: {always: [scopeName, operator]}
core.v1.ResourceQuota: {always: [spec, status]}
core.v1.DownwardAPIVolumeFile: {always: [path]}
core.v1.SecurityContext: {kept: [procMount]}
core.v1.Sysctl: {always: [name, value]}
discovery.v1.EndpointSlice: {always: [addressType]}
discovery.v1.Endpoint: {kept: [hostname, nodeName, zone], always: [conditions]}
discovery.v1.ForZone: {always: [name]}
discovery.v1.ForNode: {always: [name]}
discovery.v1.EndpointPort: {kept: [name, protocol, appProtocol]}
flowcontrol.v1.FlowSchema: {always: [spec, status]}
flowcontrol.v1.FlowSchemaSpec: {always: [priorityLevelConfiguration, matchingPrecedence]}
flowcontrol.v1.FlowDistinguisherMethod: {always: [type]}
flowcontrol.v1.PriorityLevelConfigurationReference: {always: [name]}
flowcontrol.v1.Subject: {always: [kind]}
flowcontrol.v1.UserSubject: {always: [name]}
flowcontrol.v1.GroupSubject: {always: [name]}
flowcontrol.v1.ServiceAccountSubject: {always: [namespace, name]}
flowcontrol.v1.ResourcePolicyRule: {plain: [clusterScope]}
flowcontrol.v1.PriorityLevelConfiguration: {always: [spec, status]}
flowcontrol.v1.PriorityLevelConfigurationSpec: {always: [type]}
flowcontrol.v1.LimitedPriorityLevelConfiguration: {always: [limitResponse]}
flowcontrol.v1.LimitResponse: {always: [type]}
flowcontrol.v1.QueuingConfiguration: {always: [queues, handSize, queueLengthLimit]}
networking.v1.NetworkPolicy: {always: [spec]}
networking.v1.NetworkPolicySpec: {always: [podSelector]}
networking.v1.NetworkPolicyPort: {kept: [protocol]}
networking.v1.IPBlock: {always: [cidr]}
networking.v1.Ingress: {always: [spec, status]}
networking.v1.IngressSpec: {kept: [ingressClassName]}
networking.v1.HTTPIngressPath: {kept: [pathType], always: [backend]}
networking.v1.IngressServiceBackend: {always: [name, port]}
networking.v1.ServiceBackendPort: {plain: [number]}
networking.v1.IngressClass: {always: [spec]}
networking.v1.IngressClassParametersReference: {kept: [apiGroup, scope, namespace], always: [kind, name]}
networking.v1.IPAddress: {always: [spec]}
networking.v1.ServiceCIDR: {always: [spec, status]}
node.v1.RuntimeClass: {always: [handler]}
policy.v1.PodDisruptionBudgetSpec: {kept: [unhealthyPodEvictionPolicy]}
policy.v1.PodDisruptionBudget: {always: [spec, status]}
rbac.v1.Subject: {always: [kind, name]}
rbac.v1.RoleRef: {always: [apiGroup, kind, name]}
rbac.v1.RoleBinding: {always: [roleRef]}
rbac.v1.ClusterRoleBinding: {always: [roleRef]}
resource.v1.ResourceSlice: {always: [spec]}
resource.v1.ResourceSliceSpec: {kept: [nodeName], always: [driver, pool]}
resource.v1.CounterSet: {always: [name]}
resource.v1.ResourcePool: {always: [name, generation, resourceSliceCount]}
resource.v1.Device: {kept: [nodeName], always: [name]}
resource.v1.DeviceCounterConsumption: {always: [counterSet]}
resource.v1.DeviceCapacity: {always: [value]}
resource.v1.Counter: {always: [value]}
resource.v1.DeviceAttribute: {kept: [string, version]}
resource.v1.DeviceTaint: {always: [key, effect]}
resource.v1.ResourceClaim: {always: [spec, status]}
resource.v1.ResourceClaimSpec: {always: [devices]}
resource.v1.DeviceRequest: {always: [name]}
resource.v1.ExactDeviceRequest: {plain: [count], always: [deviceClassName]}
resource.v1.DeviceSubRequest: {plain: [count], always: [name, deviceClassName]}
resource.v1.CELDeviceSelector: {always: [expression]}
resource.v1.DeviceConstraint: {kept: [matchAttribute, distinctAttribute]}
resource.v1.OpaqueDeviceConfiguration: {always: [driver]}
resource.v1.ResourceClaimConsumerReference: {always: [resource, name, uid]}
resource.v1.AllocationResult: {always: [devices]}
resource.v1.DeviceRequestAllocationResult: {kept: [shareID], always: [request, driver, pool, device]}
resource.v1.DeviceAllocationConfiguration: {always: [source]}
resource.v1.DeviceClass: {always: [spec]}
resource.v1.DeviceClassSpec: {kept: [extendedResourceName]}
resource.v1.ResourceClaimTemplate: {always: [spec]}
resource.v1.ResourceClaimTemplateSpec: {always: [spec, metadata]}
scheduling.v1.PriorityClass: {plain: [globalDefault], kept: [preemptionPolicy], always: [value]}
storage.v1.StorageClass: {kept: [reclaimPolicy, volumeBindingMode], always: [provisioner]}
storage.v1.VolumeAttachment: {always: [spec, status]}
storage.v1.VolumeAttachmentSpec: {always: [attacher, source, nodeName]}
storage.v1.VolumeAttachmentSource: {kept: [persistentVolumeName]}
storage.v1.CSIDriver: {always: [spec]}
storage.v1.CSIDriverSpec: {kept: [fsGroupPolicy]}
storage.v1.TokenRequest: {always: [audience]}
storage.v1.CSINode: {always: [spec]}
storage.v1.CSINodeDriver: {always: [name, nodeID]}
storage.v1.CSIStorageCapacity: {always: [storageClassName]}
storage.v1.VolumeAttributesClass: {always: [driverName]}
admissionregistration.v1.MutatingAdmissionPolicy: {always: [spec]}
admissionregistration.v1.MutatingAdmissionPolicySpec: {kept: [failurePolicy]}
admissionregistration.v1.Mutation: {always: [patchType]}
admissionregistration.v1.MutatingAdmissionPolicyBinding: {always: [spec]}
core.v1.PodSchedulingGroup: {kept: [podGroupName]}
resource.v1.NodeAllocatableResourceMapping: {kept: [capacityKey]}
