# How Kubernetes' own kinds changed between versions. The facts are from its deprecated API migration guide, and from the
# defaults and conversions in its Go code. docs/guides/migrate.md describes the format.
format: 1
migrations:

# Workloads. The first betas took a missing selector, and missing labels, from the template.
- kinds: [Deployment]
  from: [extensions/v1beta1]
  to: &apps [apps/v1, apps/v1beta2]
  steps:
  - &selector {at: spec, copy: template.metadata.labels, to: selector.matchLabels, when: "!has(self.selector)"}
  - &labels {copy: spec.template.metadata.labels, to: metadata.labels, when: "!has(self.metadata) || !has(self.metadata.labels)"}
  # The server spelt "no limit" as the largest 32-bit integer.
  - {at: spec, default: progressDeadlineSeconds, value: 2147483647}
  - {at: spec, default: revisionHistoryLimit, value: 2147483647}
  - at: spec
    default: strategy.rollingUpdate.maxSurge
    value: 1
    when: &is-rolling self.?strategy.?type.orValue('RollingUpdate') == 'RollingUpdate'
  - {at: spec, default: strategy.rollingUpdate.maxUnavailable, value: 1, when: *is-rolling}
  - &rollback
    at: spec
    when: has(self.rollbackTo)
    leave: has rollbackTo, which apps/v1 lacks
    advice: remove it, and use `kubectl rollout undo`
- kinds: [Deployment]
  from: [apps/v1beta1]
  to: *apps
  steps: [*selector, *labels, {at: spec, default: revisionHistoryLimit, value: 2}, *rollback]
- kinds: [DaemonSet]
  from: [extensions/v1beta1]
  to: *apps
  steps:
  - *selector
  - *labels
  - &on-delete {at: spec, default: updateStrategy.type, value: OnDelete}
  - {at: spec, remove: templateGeneration}
- kinds: [StatefulSet]
  from: [apps/v1beta1]
  to: *apps
  steps: [*selector, *labels, *on-delete]
- kinds: [ReplicaSet]
  from: [extensions/v1beta1]
  to: *apps
  steps: [*selector, *labels]

- kinds: [Ingress]
  from: [extensions/v1beta1, networking.k8s.io/v1beta1]
  to: [networking.k8s.io/v1]
  steps:
  - {at: spec, move: backend, to: defaultBackend}
  - {at: &backends "spec.defaultBackend, spec.rules[].http.paths[].backend", move: serviceName, to: service.name}
  - {at: *backends, move: servicePort, to: service.port.name, when: type(self.servicePort) == string}
  - {at: *backends, move: servicePort, to: service.port.number}
  # A patch replaces the whole list of rules.
  - {at: "spec.rules[].http.paths[]", default: pathType, value: ImplementationSpecific, in_patches: true}

- kinds: [HorizontalPodAutoscaler]
  from: [autoscaling/v2beta1]
  to: [autoscaling/v2, autoscaling/v2beta2]
  steps:
  - {at: &object "spec.metrics[].object", move: target, to: describedObject}
  - {at: "spec.metrics[].object, spec.metrics[].pods, spec.metrics[].external", move: metricName, to: metric.name}
  - {at: "spec.metrics[].object, spec.metrics[].pods", move: selector, to: metric.selector}
  - {at: "spec.metrics[].external", move: metricSelector, to: metric.selector}
  - at: &metrics >-
      spec.metrics[].resource, spec.metrics[].containerResource, spec.metrics[].pods, spec.metrics[].object,
      spec.metrics[].external
    move: targetAverageUtilization
    to: target.averageUtilization
  - {at: *metrics, move: targetAverageValue, to: target.averageValue}
  - {at: *metrics, move: targetValue, to: target.value}
  - {at: *object, move: averageValue, to: target.averageValue}
  - {at: *metrics, default: target.type, value: Utilization, when: self.?target.?averageUtilization.hasValue(), in_patches: true}
  - {at: *metrics, default: target.type, value: AverageValue, when: self.?target.?averageValue.hasValue(), in_patches: true}
  - {at: *metrics, default: target.type, value: Value, when: self.?target.?value.hasValue(), in_patches: true}

- kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
  from: [admissionregistration.k8s.io/v1beta1]
  to: [admissionregistration.k8s.io/v1]
  steps:
  - at: webhooks[]
    when: "!(self.?sideEffects.orValue('Unknown') in ['None', 'NoneOnDryRun'])"
    leave: may have side effects, which v1 does not allow
    advice: find out what the webhook does on a dry run, and set sideEffects to None or NoneOnDryRun
  - when: self.?webhooks.orValue([]).exists(a, !self.webhooks.exists_one(b, a.?name == b.?name))
    leave: has two webhooks with one name, which v1 does not allow
    advice: give each a name of its own
  - {at: "webhooks[]", default: failurePolicy, value: Ignore}
  - {at: "webhooks[]", default: matchPolicy, value: Exact}
  - {at: "webhooks[]", default: timeoutSeconds, value: 30}
  - {at: "webhooks[]", default: admissionReviewVersions, value: [v1beta1]}

- kinds: [CustomResourceDefinition]
  from: [apiextensions.k8s.io/v1beta1]
  to: [apiextensions.k8s.io/v1]
  steps:
  - at: spec
    when: >-
      self.?preserveUnknownFields.orValue(true) && (has(self.validation) || self.?versions.orValue([]).exists(v, has(v.schema)))
    leave: keeps the fields that its schema does not name, and v1 would drop them from stored objects
    advice: >-
      give each field a type, put x-kubernetes-preserve-unknown-fields on each object that may hold more, and set
      preserveUnknownFields to false
  - {at: spec, default: scope, value: Namespaced}
  - {at: spec, remove: version, when: "size(self.?versions.orValue([])) > 0"}
  - {at: spec, move: version, to: "versions[].name"}
  - {at: "spec.versions[]", default: served, value: true, when: "!has(self.storage)"}
  - {at: "spec.versions[]", default: storage, value: true, when: "!has(self.storage)"}
  - {at: spec, move: subresources, to: "versions[].subresources"}
  - {at: spec, move: additionalPrinterColumns, to: "versions[].additionalPrinterColumns"}
  - {at: "spec.versions[].additionalPrinterColumns[]", move: JSONPath, to: jsonPath}
  - {at: spec, move: validation, to: "versions[].schema"}
  - {at: "spec.versions[]", default: schema.openAPIV3Schema, value: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - {at: spec, remove: preserveUnknownFields, when: self.preserveUnknownFields}
  - {at: spec.conversion, move: webhookClientConfig, to: webhook.clientConfig}
  - {at: spec.conversion, move: conversionReviewVersions, to: webhook.conversionReviewVersions}
  - {at: spec.conversion.webhook, default: conversionReviewVersions, value: [v1beta1]}

- kinds: [PodDisruptionBudget]
  from: [policy/v1beta1]
  to: [policy/v1]
  steps:
  - at: spec.selector
    when: size(self.?matchLabels.orValue({})) + size(self.?matchExpressions.orValue([])) == 0
    leave: is empty, which selects no pod in v1beta1 and every pod of the namespace in v1
    advice: fill it in, or remove it to go on selecting no pod

- kinds: [PodSecurityPolicy]
  from: [extensions/v1beta1]
  to: [policy/v1beta1]
- kinds: [PodSecurityPolicy]
  from: [extensions/v1beta1, policy/v1beta1]
  steps:
  - leave: was removed, and no kind replaces it
    advice: label namespaces for Pod Security Admission, or use an admission policy, and then delete it

- kinds: [PriorityLevelConfiguration]
  from: [flowcontrol.apiserver.k8s.io/v1alpha1, flowcontrol.apiserver.k8s.io/v1beta1, flowcontrol.apiserver.k8s.io/v1beta2]
  to: &flow-control [flowcontrol.apiserver.k8s.io/v1, flowcontrol.apiserver.k8s.io/v1beta3]
  steps:
  - {at: spec.limited, move: assuredConcurrencyShares, to: nominalConcurrencyShares}
  # In the betas, 0 stood for the default.
  - &no-shares {at: spec.limited, set: nominalConcurrencyShares, value: 30, when: "self.?nominalConcurrencyShares.orValue(1) == 0"}
- kinds: [PriorityLevelConfiguration]
  from: [flowcontrol.apiserver.k8s.io/v1beta3]
  to: *flow-control
  steps: [*no-shares]

- kinds: [CertificateSigningRequest]
  from: [certificates.k8s.io/v1beta1]
  to: [certificates.k8s.io/v1]
  steps:
  - at: spec
    when: self.?signerName.orValue('kubernetes.io/legacy-unknown') == 'kubernetes.io/legacy-unknown'
    leave: names no signer that v1 allows
    advice: set signerName, for example to kubernetes.io/kube-apiserver-client
  - {at: spec, default: usages, value: [digital signature, key encipherment]}

- kinds: [EndpointSlice]
  from: [discovery.k8s.io/v1beta1]
  to: [discovery.k8s.io/v1]
  steps:
  - {at: "endpoints[]", remove: "topology['kubernetes.io/hostname']", when: has(self.nodeName)}
  - {at: "endpoints[]", move: "topology['kubernetes.io/hostname']", to: nodeName}
  - {at: "endpoints[]", move: "topology['topology.kubernetes.io/zone']", to: zone}
  - {at: "endpoints[]", remove: topology, when: size(self.topology) == 0}

- kinds: [LocalSubjectAccessReview, SubjectAccessReview]
  from: [authorization.k8s.io/v1beta1]
  to: [authorization.k8s.io/v1]
  steps: [{at: spec, move: group, to: groups}]

- kinds: [RuntimeClass]
  from: [node.k8s.io/v1alpha1]
  to: [node.k8s.io/v1, node.k8s.io/v1beta1]
  steps:
  - {move: spec.runtimeHandler, to: handler}
  - {move: spec.overhead, to: overhead}
  - {move: spec.scheduling, to: scheduling}
  - {remove: spec, when: size(self.spec) == 0}

# These kept their shape. They are listed so that they move even if --from no longer has them.
- {kinds: [APIService], from: [apiregistration.k8s.io/v1beta1], to: [apiregistration.k8s.io/v1]}
- {kinds: [CronJob], from: [batch/v1beta1, batch/v2alpha1], to: [batch/v1]}
- {kinds: [DaemonSet, Deployment, ReplicaSet, StatefulSet], from: [apps/v1beta2], to: [apps/v1]}
- {kinds: [Event], from: [events.k8s.io/v1beta1], to: [events.k8s.io/v1]}
- kinds: [FlowSchema]
  from: [flowcontrol.apiserver.k8s.io/v1beta1, flowcontrol.apiserver.k8s.io/v1beta2, flowcontrol.apiserver.k8s.io/v1beta3]
  to: *flow-control
- {kinds: [HorizontalPodAutoscaler], from: [autoscaling/v2beta2], to: [autoscaling/v2]}
- {kinds: [IngressClass], from: [networking.k8s.io/v1beta1], to: [networking.k8s.io/v1]}
- {kinds: [Lease], from: [coordination.k8s.io/v1beta1], to: [coordination.k8s.io/v1]}
- {kinds: [NetworkPolicy], from: [extensions/v1beta1], to: [networking.k8s.io/v1]}
- {kinds: [PriorityClass], from: [scheduling.k8s.io/v1alpha1, scheduling.k8s.io/v1beta1], to: [scheduling.k8s.io/v1]}
- kinds: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]
  from: [rbac.authorization.k8s.io/v1alpha1, rbac.authorization.k8s.io/v1beta1]
  to: [rbac.authorization.k8s.io/v1]
- {kinds: [RuntimeClass], from: [node.k8s.io/v1beta1], to: [node.k8s.io/v1]}
- {kinds: [SelfSubjectAccessReview, SelfSubjectRulesReview], from: [authorization.k8s.io/v1beta1], to: [authorization.k8s.io/v1]}
- kinds: [CSIDriver, CSINode, CSIStorageCapacity, StorageClass, VolumeAttachment]
  from: [storage.k8s.io/v1beta1]
  to: [storage.k8s.io/v1]
- {kinds: [TokenReview], from: [authentication.k8s.io/v1beta1], to: [authentication.k8s.io/v1]}
