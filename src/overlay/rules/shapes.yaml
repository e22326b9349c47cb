# What many fields have in common. Every overlay can use these names. docs/guides/overlays.md has the format.
format: 1
shapes:
  # These three wait for the finished object. To Go, an empty string or list is an absent one.
  set: {required: true, complete: true}
  filled: {required: true, minLength: 1, complete: true}
  some: {required: true, minItems: 1, complete: true}

  natural: {minimum: 0}
  positive: {minimum: 1}
  port: {minimum: 1, maximum: 65535}
  distinct: {uniqueItems: true}
  protocol: [{enum: [TCP, UDP, SCTP, ""]}, {default: TCP}]
  ip: {anyOf: [{format: ipv4}, {format: ipv6}]}

  label:
    rule: self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')
    message: must be up to 63 lower-case letters, digits and inner dashes
  letter-label:
    rule: self.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')
    message: must be up to 63 lower-case letters, digits and inner dashes, with a letter first
  subdomain:
    rule: self.matches('^[a-z0-9]+((-+|[.])[a-z0-9]+)*$') && size(self) < 254
    message: must be up to 253 lower-case letters, digits, and inner dashes and dots
  subdomain-prefix:
    rule: self.matches('^$|^[a-z0-9]+((-+|[.])[a-z0-9]+)*$|^([a-z0-9]+(-+|[.]))*[a-z0-9]*.-$')
    message: must be the start of a name, with lower-case letters, digits, dashes and inner dots
  qualified:
    rule: self.matches('^([a-z0-9]+((-+|[.])[a-z0-9]+)*/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$')
    message: must be up to 63 letters, digits and inner -_. after an optional DOMAIN/
  qualified-in-any-case:
    rule: self.matches('(?i)^([a-z0-9]+((-+|[.])[a-z0-9]+)*/)?[a-z0-9]([-\\w.]{0,61}[a-z0-9])?$')
    message: must be up to 63 letters, digits and inner -_. after an optional DOMAIN/
  label-value:
    rule: self.matches('^([A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?)?$')
    message: must be up to 63 letters, digits and inner -_.
  segment:
    rule: self.matches('^[^/%]+$') && !(self in ['.', '..'])
    message: must be a name without / or %, and not . or ..
  domain-path:
    rule: self.matches("^[a-z0-9]+((-+|[.])[a-z0-9]+)*/[-\\w/.~%!$&'()*+,;=:]+$")
    message: must be DOMAIN/PATH, such as example.com/controller
  driver:
    rule: self.matches('(?i)^[a-z0-9]+((-+|[.])[a-z0-9]+)*$') && size(self) < 64
    message: must be a domain name of up to 63 characters
  config-key:
    rule: self.matches('^[-.\\w]{1,253}$') && !self.matches('^[.]($|[.])')
    message: must be up to 253 letters, digits and -_. and not . or start with ..
  relative-path:
    rule: "!self.matches('^/|(^|/)[.][.](/|$)')"
    message: must be a relative path without ..
  no-backsteps:
    rule: "!self.matches('(^|/)[.][.](/|$)')"
    message: must not hold ..
  port-name:
    rule: self.matches('^([0-9]+-)*[0-9]*[a-z](-?[a-z0-9])*$') && size(self) < 16
    message: must be up to 15 lower-case letters, digits and single inner dashes, with a letter among them
  port-or-name:
    rule: "type(self) == int ? self > 0 && self < 65536 : self.matches('^([0-9]+-)*[0-9]*[a-z](-?[a-z0-9])*$') && size(self) < 16"
    message: must be a port from 1 to 65535, or a port's name
  count-or-percent:
    rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]+%$')"
    message: must be a count or a percentage
  count-or-share:
    rule: "type(self) == int ? self >= 0 : self.matches('^0*(100|[0-9]{1,2})%$')"
    message: must be a count or a percentage up to 100%
  amount:
    rule: "!string(self).matches('^ *-[0.]*[1-9]')"
    message: must not be negative
  positive-amount:
    rule: string(self).matches('^ *[+]?[0.]*[1-9]')
    message: must be above zero
  # One word that starts with none of the variables cannot compile. All else is left to the server.
  expression:
    rule: self.trim().matches('[ ({\\[\\n"\'=<>?]|true|false|null|object|Object|request|params|variables|authorizer|device')
    message: must be a CEL expression

  # Keywords and no rules, since the metadata of a free-form resource has no schema for a rule to read it by.
  embedded-resource:
    allOf:
    - properties:
        metadata:
          properties:
            name: {pattern: "^[^/%]*$", not: {enum: [., ..]}}
            generateName: {pattern: "^[^/%]*$"}
            namespace: {pattern: "^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$"}
            generation: {minimum: 0}
            creationTimestamp: {pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T"}
            finalizers:
              items: {pattern: "^([a-z0-9]+((-+|[.])[a-z0-9]+)*/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$"}
              anyOf: [{items: {not: {enum: [orphan]}}}, {items: {not: {enum: [foregroundDeletion]}}}]

  labels: {key: qualified, value: label-value}
  # Most built-in kinds demand this. Webhooks, admission policies, leases and a few others do not.
  finalizers-have-domains:
    rule: self.all(f, f.matches('/|^(kubernetes|orphan|foregroundDeletion)$'))
    message: each must start with DOMAIN/
    complete: true
  only-labels-and-annotations:
    rule: >-
      self.?name.orValue('') + self.?generateName.orValue('') + self.?__namespace__.orValue('') == '' &&
      size(self.?finalizers.orValue([])) + size(self.?ownerReferences.orValue([])) == 0
    message: takes only labels and annotations
  workload-pod:
    rule: "!has(self.activeDeadlineSeconds) && self.?restartPolicy.orValue('') in ['', 'Always']"
    message: restartPolicy must be Always, and activeDeadlineSeconds must not be set
  mounts-have-volumes:
    rule: >-
      (self.containers.map(c, c) + self.?initContainers.orValue([])).all(c,
      (!has(c.volumeMounts) || c.volumeMounts.all(m, has(self.volumes) && self.volumes.exists(v, v.name == m.name))) &&
      (!has(c.volumeDevices) || c.volumeDevices.all(d, has(self.volumes) && self.volumes.exists(v, v.name == d.name))))
    message: each volumeMount and volumeDevice needs a volume of its name
    complete: true
  selects-template:
  - rule: size(self.selector.?matchLabels.orValue({})) + size(self.selector.?matchExpressions.orValue([])) > 0
    message: selector must not be empty
    fieldPath: .selector
    complete: true
  - rule: >-
      [self.template.?metadata.?labels.orValue({})].all(labels,
      self.selector.?matchLabels.orValue({}).all(k, v, k in labels && labels[k] == v) &&
      self.selector.?matchExpressions.orValue([]).all(e, (e.operator in ['In', 'Exists']) ==
      (e.key in labels && (!has(e.values) || size(e.values) == 0 || labels[e.key] in e.values))))
    message: selector must match the labels of the template
    fieldPath: .selector
    complete: true
