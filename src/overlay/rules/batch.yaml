format: 1
package: io.k8s.api.batch.v1
definitions:
  Job, CronJob:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    spec: set
  Job:
    .:
    - rule: self.?spec.?completionMode.orValue('') != 'Indexed' || self.spec.?completions.orValue(1) == 0 || !self.metadata.name.contains('.')
      message: the name of an Indexed job must have no dot, since it becomes a host's name
      fieldPath: .metadata.name
    - rule: size(self.metadata.name) < 64 || self.?spec.?manualSelector.orValue(false)
      message: the name must have at most 63 characters, since it becomes a label
      fieldPath: .metadata.name
      complete: true
    spec:
    - rule: >-
        self.?manualSelector.orValue(false) ? has(self.selector) : self.?selector.?matchLabels.orValue({}).all(k, k.matches('controller-uid|job-name')) &&
        self.?selector.?matchExpressions.orValue([]).all(e, e.key.matches('controller-uid|job-name') || e.operator in ['NotIn', 'DoesNotExist'])
      message: selector must be set exactly if manualSelector is
      complete: true
    - rule: "!self.?manualSelector.orValue(false) || self.?selector.?matchLabels.orValue({}).all(k, v, self.template.?metadata.?labels[?k].orValue('') == v)"
      message: selector must match the labels of the template
      complete: true
  JobSpec:
    parallelism, completions, activeDeadlineSeconds, backoffLimit, ttlSecondsAfterFinished: natural
    backoffLimitPerIndex, maxFailedIndexes: {minimum: 0, since: "1.29", gated: true}
    completionMode: {enum: [NonIndexed, Indexed]}
    podReplacementPolicy: {enum: [TerminatingOrFailed, Failed], since: "1.29", gated: true}
    managedBy: [{use: domain-path, since: "1.32", gated: true}, {maxLength: 63, since: "1.32", gated: true}]
    template.spec: mounts-have-volumes
    template.spec.restartPolicy: [set, {enum: [OnFailure, Never]}]
    successPolicy.rules: {use: some, since: "1.31", gated: true}
    successPolicy.rules[]: {rule: has(self.succeededCount) || has(self.succeededIndexes), message: succeededCount or succeededIndexes must be set, since: "1.31", gated: true, complete: true}
    maxFailedIndexes: {maximum: 100000, since: "1.29", gated: true}
    .:
    - rule: self.?completionMode.orValue('') != 'Indexed' || (has(self.completions) || !has(self.parallelism)) && self.?parallelism.orValue(1) <= 100000
      message: an Indexed job needs completions, and a parallelism of at most 100000
      complete: true
    - rule: "!(has(self.backoffLimitPerIndex) || has(self.maxFailedIndexes)) || has(self.backoffLimitPerIndex) && self.?completionMode.orValue('') == 'Indexed'"
      message: maxFailedIndexes needs backoffLimitPerIndex, and that needs an Indexed job
      since: "1.29"
      gated: true
      complete: true
    - rule: "!has(self.maxFailedIndexes) || !has(self.completions) || self.maxFailedIndexes <= self.completions"
      message: maxFailedIndexes must not exceed completions
      since: "1.29"
      gated: true
    - rule: "!has(self.completions) || self.?successPolicy.?rules.orValue([]).all(r, r.?succeededCount.orValue(0) <= self.completions)"
      message: no succeededCount may exceed completions
      since: "1.31"
      gated: true
    - {rule: "!has(self.successPolicy) || self.?completionMode.orValue('') == 'Indexed'", message: successPolicy needs an Indexed job, since: "1.31", gated: true, complete: true}
    - rule: "!has(self.podFailurePolicy) || self.template.?spec.?restartPolicy.orValue('Never') == 'Never'"
      message: podFailurePolicy needs the restartPolicy Never
    - rule: "!has(self.podFailurePolicy) || self.?podReplacementPolicy.orValue('Failed') == 'Failed'"
      message: podFailurePolicy needs the podReplacementPolicy Failed
      since: "1.29"
      gated: true
    - rule: has(self.backoffLimitPerIndex) || self.?podFailurePolicy.?rules.orValue([]).all(r, r.action != 'FailIndex')
      message: the action FailIndex needs backoffLimitPerIndex
      complete: true
    - rule: >-
        !has(self.template.spec) || self.?podFailurePolicy.?rules.orValue([]).all(r, !has(r.onExitCodes) || !has(r.onExitCodes.containerName) ||
        (self.template.spec.containers.map(c, c) + self.template.spec.?initContainers.orValue([])).exists(c, c.name == r.onExitCodes.containerName))
      message: each containerName in podFailurePolicy must be a container of the template
      complete: true
  PodFailurePolicy:
    rules: [{required: false}, {maxItems: 20}]
  PodFailurePolicyRule:
    action: {enum: [FailJob, FailIndex, Ignore, Count]}
    onPodConditions: {required: false}
    .: {rule: "has(self.onExitCodes) != (size(self.?onPodConditions.orValue([])) > 0)", message: exactly one of onExitCodes and onPodConditions must be set, complete: true}
  PodFailurePolicyOnExitCodesRequirement:
    operator: {enum: [In, NotIn]}
    values: [some, {maxItems: 255}, {rule: "self.all(i, v, i == 0 || self[i - 1] < v)", message: must rise}]
    .: {rule: "self.operator != 'In' || !(0 in self.values)", message: the operator In does not take 0}
  PodFailurePolicyOnPodConditionsPattern:
    type: qualified
    status: [{required: false}, {enum: ["True", "False", Unknown, ""]}]
  CronJob:
    metadata.name: {maxLength: 52}
  CronJobSpec:
    # The grammar is that of github.com/robfig/cron, which ignores a dash after a star.
    schedule:
    - rule: self.matches(r'^((CRON_)?TZ=\S+ +)?(@(yearly|annually|monthly|weekly|daily|midnight|hourly|every .+)|\s*([^@\s]\S*\s+){4}\S+\s*)$')
      message: must be five fields of cron, or a word such as @daily
    - rule: >-
        !self.matches(r'^\s*([^@=\s]+\s+){4}\S+\s*$') || self.findAll(r'\S+')[0].split(',').all(part,
        part.matches(r'(?i)^(([*?](-[^/]*)?|[+]?0*([1-5]?[0-9])(-[+]?0*([1-5]?[0-9]))?)(/[+]?0*[1-9][0-9]*)?)?$'))
      message: must have minutes from 0 to 59
    - rule: >-
        !self.matches(r'^\s*([^@=\s]+\s+){4}\S+\s*$') || self.findAll(r'\S+')[1].split(',').all(part,
        part.matches(r'(?i)^(([*?](-[^/]*)?|[+]?0*(1?[0-9]|2[0-3])(-[+]?0*(1?[0-9]|2[0-3]))?)(/[+]?0*[1-9][0-9]*)?)?$'))
      message: must have hours from 0 to 23
    - rule: >-
        !self.matches(r'^\s*([^@=\s]+\s+){4}\S+\s*$') || self.findAll(r'\S+')[2].split(',').all(part,
        part.matches(r'(?i)^(([*?](-[^/]*)?|[+]?0*([1-9]|[12][0-9]|3[01])(-[+]?0*([1-9]|[12][0-9]|3[01]))?)(/[+]?0*[1-9][0-9]*)?)?$'))
      message: must have days from 1 to 31
    - rule: >-
        !self.matches(r'^\s*([^@=\s]+\s+){4}\S+\s*$') || self.findAll(r'\S+')[3].split(',').all(part,
        part.matches(r'(?i)^(([*?](-[^/]*)?|([+]?0*([1-9]|1[0-2])|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(-([+]?0*([1-9]|1[0-2])|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))?)(/[+]?0*[1-9][0-9]*)?)?$'))
      message: must have months from 1 to 12, or JAN to DEC
    - rule: >-
        !self.matches(r'^\s*([^@=\s]+\s+){4}\S+\s*$') || self.findAll(r'\S+')[4].split(',').all(part,
        part.matches(r'(?i)^(([*?](-[^/]*)?|([+]?0*([0-6])|sun|mon|tue|wed|thu|fri|sat)(-([+]?0*([0-6])|sun|mon|tue|wed|thu|fri|sat))?)(/[+]?0*[1-9][0-9]*)?)?$'))
      message: must have weekdays from 0 to 6, or SUN to SAT
    # The two ends are compared if both are numbers or both are names.
    - rule: >-
        !self.matches(r'^\s*([^@=\s]+\s+){4}\S+\s*$') ||
        self.findAll(r'(^|[\s,])[0-9]{1,9}-[0-9]{1,9}').all(part, int(part.findAll('[0-9]+')[0]) <= int(part.split('-')[1])) &&
        self.lowerAscii().findAll(r'(^|[\s,])[a-z]{3}-[a-z]{3}').all(part, ['sun mon tue wed thu fri sat jan feb mar apr may jun jul aug sep oct nov dec'].all(names,
        names.indexOf(part.find('[a-z]+')) <= names.indexOf(part.split('-')[1])))
      message: must not have a range that ends before it starts, such as 22-2 or SAT-SUN
    timeZone: {rule: "self.matches('^[A-Z][-+\\\\w]*(/[-+\\\\w]+)*$|^(posix|right)/') && self != 'Local'", message: must be a time zone such as Europe/Berlin}
    concurrencyPolicy: {enum: [Allow, Forbid, Replace, ""]}
    startingDeadlineSeconds, successfulJobsHistoryLimit, failedJobsHistoryLimit: natural
  JobTemplateSpec:
    metadata: {unchecked: true}
    spec: [set, {rule: "!has(self.selector) && !self.?manualSelector.orValue(false)", message: takes no selector or manualSelector}]
    .: {rule: "self.?spec.?completionMode.orValue('') != 'Indexed' || has(self.spec.completions)", message: an Indexed job needs completions, complete: true}
