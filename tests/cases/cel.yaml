# The limits on lengths keep the rules within the server's cost budget.
- name: a rule on a scalar shows the rule
  schema: &int {type: integer}
  rules: [self * 2 - 1 > -self]
  accept: [1, 5]
  reject:
    'value: failed rule: self * 2 - 1 > -self': [0, -2]
- name: size counts characters
  schema: &text {type: string, maxLength: 80}
  rules: [size(self) == 2 && self.size() == 2 && size(bytes(self)) >= 3]
  accept: [éa, 日本]
  reject:
    'value: failed rule: size(self) == 2 &&': [é, ab, éab]
- name: its own message
  schema: {type: object, properties: {min: *int, max: *int}, x-kubernetes-validations: [{rule: self.min <= self.max, message: 'needs "min" <= ${max}'}]}
  accept: [{min: 0, max: 0}]
  reject:
    'needs "min" <= ${max}': [{min: 1, max: 0}, {min: 1}, {}]
- name: a computed message
  schema:
    type: object
    required: [name]
    properties: {name: *text, "n": *int}
    x-kubernetes-validations: [{rule: '!has(self.n) || self.n < 3', message: plain, messageExpression: "'%s has %d, 100%%'.format([self.name, self.n])"}]
  accept: [{name: a}, {name: a, "n": 2}]
  reject:
    'web has 3, 100%': [{name: web, "n": 3}]
- name: a computed message that fails gives way to the plain one
  schema: {type: object, properties: {a: *text, b: *text}, x-kubernetes-validations: [{rule: has(self.a), message: plain words, messageExpression: self.b}]}
  accept: [{a: x}]
  reject:
    'plain words': [{}, {b: ""}]
- name: or absorbs an error on either side
  schema: &ab {type: object, properties: {a: *int, b: *int}}
  rules: [self.a > 0 || self.b > 0]
  accept: [{a: 1}, {b: 1}, {a: 0, b: 1}]
  reject:
    'failed rule: self.a > 0 || self.b > 0': [{}, {a: 0}, {b: 0}, {a: null, b: 0}]
- name: and absorbs an error on either side
  schema: *ab
  rules: ['!(self.a > 0 && self.b > 0)']
  accept: [{a: 0}, {b: 0}, {a: 1, b: 0}]
  reject:
    'failed rule: !(self.a > 0 && self.b > 0)': [{}, {a: 1}, {b: 1}, {a: 1, b: 1}]
- name: conditionals
  schema: *ab
  rules: ['(self.a > 0 ? self.b : 5) > 2', 'has(self.b) ? (self.b == 9 ? false : true) : self.a != -1']
  accept: [{a: 0}, {a: 1, b: 3}]
  reject:
    'failed rule: (self.a > 0 ? self.b : 5) > 2': [{b: 3}, {a: 1}, {a: 1, b: 2}]
    'failed rule: has(self.b) ? (self.b == 9 ? false': [{a: 0, b: 9}, {a: -1}]
- name: conditions compared as values
  schema: *ab
  rules: ['(self.a > 0 || self.b > 0) != has(self.b)', '[has(self.a), has(self.b)].exists(x, x) && has(self.a) >= has(self.b)']
  accept: [{a: 1}, {a: 0, b: 0}]
  reject:
    'failed rule: (self.a > 0 || self.b > 0) !=': [{a: 0}, {a: 1, b: 0}, {b: 1}]
- name: division truncates
  schema: *ab
  rules: [self.a / self.b == -2 && self.a % self.b <= 0]
  accept: [{a: -7, b: 3}, {a: 6, b: -3}]
  reject:
    'failed rule: self.a / self.b == -2 && self.a %': [{a: 7, b: -3}, {a: -4, b: 3}, {a: 1, b: 0}]
- name: doubles and conversions
  schema: {type: object, required: [x], properties: {x: {type: number}, s: *text}}
  rules: ['self.x / 2.0 > 1.0 && int(self.x) != 4 && self.x < 100', '!has(self.s) || double(self.s) == self.x || uint(self.s) - 2u > 5u']
  accept: [{x: 3}, {x: 2.5, s: "2.5"}, {x: 5, s: "8"}]
  reject:
    'failed rule: self.x / 2.0 > 1.0 && int(self.x)': [{x: 2}, {x: 4.9}]
    'failed rule: !has(self.s) || double(self.s) ==': [{x: 3, s: a}, {x: 3, s: "1"}]
- name: strings as numbers and booleans
  schema: *text
  rules: ['int(self) >= -5 && string(int(self)) != "7" || bool(self) && string(true) == "true"']
  accept: ["-5", "+010", "true", "9223372036854775807"]
  reject:
    'value: failed rule: int(self) >= -5 &&': ["-6", "007", "1.0", 1Gi, "", "false", "9223372036854775808"]
- name: defaults are seen, also in place of null
  schema: {type: object, properties: {mode: {type: string, default: a, enum: [a, b]}, inner: {type: object, default: {}, properties: {k: {type: integer, default: 1}}}, z: *int}}
  rules: ["has(self.mode) && (self.mode == 'a') == (self.inner.k == 1) && self.mode.startsWith(self.mode)"]
  accept: [{}, {mode: null, inner: null}, {mode: b, inner: {k: 2}}]
  reject:
    'failed rule: has(self.mode) && (self.mode ==': [{mode: b}, {inner: {k: 2}}]
- name: a null field is absent
  schema: {type: object, properties: {a: {type: integer, nullable: true}, b: {type: string, nullable: true, x-kubernetes-validations: [{rule: "self == 'x'"}]}}}
  rules: ['!has(self.a)']
  accept: [{}, {a: null, b: null}, {b: x}]
  reject:
    'failed rule: !has(self.a)': [{a: 1}]
    "b: failed rule: self == 'x'": [{b: z}]
- name: escaped names
  schema: {type: object, properties: {x-y: *int, a.b/c: *int, namespace: *int, u__v: *int, len: *text, if: *int}}
  rules: [self.x__dash__y + self.a__dot__b__slash__c == self.__namespace__, '!has(self.u__underscores__v) && !has(self.__if__)', '!has(self.len) || size(self.len) == 1']
  accept: [{x-y: 1, a.b/c: 2, namespace: 3, len: é}]
  reject:
    'value: failed rule: self.x__dash__y +': [{x-y: 1, a.b/c: 2, namespace: 4}]
    'failed rule: !has(self.u__underscores__v) &&': [{x-y: 0, a.b/c: 0, namespace: 0, u__v: 1}]
    'failed rule: !has(self.len) || size(self.len)': [{x-y: 0, a.b/c: 0, namespace: 0, len: ""}]
- name: rules on items and map values
  schema:
    type: object
    maxProperties: 4
    additionalProperties: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: 'self[0] != "z"'}], items: {<<: *text, x-kubernetes-validations: [{rule: "self in ['a', 'z']", messageExpression: self}]}}
  accept: [{k: [a, z]}, {}]
  reject:
    'value[*][*]: b': [{k: [b]}]
    'value[*]: failed rule: self[0] != "z"': [{k: [z]}, {k: []}]
- name: rules on the root read the name
  schema: *text
  root_rules: [{rule: "self.metadata.name.startsWith(self.spec.value) && self.kind == 'Sample'"}]
  accept: [sam]
  reject:
    'failed rule:': [x]
- name: rules on oldSelf apply to a new object only if it is optional
  schema:
    type: object
    properties: {a: *int}
    x-kubernetes-validations:
    - rule: self == oldSelf && false
    - {rule: 'oldSelf.hasValue() ? oldSelf.value().a < self.a : self.a == 0', optionalOldSelf: true}
    - {rule: 'oldSelf.?a.orValue(0) == 0 && !oldSelf.optMap(o, o.a).hasValue()', optionalOldSelf: true}
  accept: [{a: 0}]
  reject:
    'failed rule: oldSelf.hasValue() ?': [{a: 1}, {}]
- name: int or string
  schema: &either {x-kubernetes-int-or-string: true, maxLength: 20}
  rules: ["type(self) == int ? self > 1 : self.endsWith('%') && self != '0%'"]
  accept: [2, 5%]
  reject:
    'value: failed rule: type(self) == int ? self >': [1, "5", 0%]
- name: int or string without a test of its type
  schema: {type: object, properties: {a: *either, b: *either}}
  rules: ["self.a == 'all' || self.a < 5 || self.a.matches('^x')", '!has(self.b) || self.a <= self.b && int(self.b) > 0 && string(self.b) != "9"']
  accept: [{a: all}, {a: 4}, {a: xy}, {a: 1, b: 2}]
  reject:
    "failed rule: self.a == 'all' || self.a < 5 ||": [{a: 5}, {a: "4"}]
    'failed rule: !has(self.b) || self.a <= self.b': [{a: 1, b: "2"}, {a: 1, b: 9}]
- name: all and exists absorb errors
  schema: &items {type: array, maxItems: 6, items: *ab}
  rules: ['self.exists(x, x.a == 1)', '!self.all(x, x.b > 0)']
  accept: [[{}, {a: 1, b: 0}]]
  reject:
    'value: failed rule: self.exists(x, x.a == 1)': [[], [{b: 0}]]
    'value: failed rule: !self.all(x, x.b > 0)': [[{a: 1}], [{a: 1, b: 1}]]
- name: exists_one, filter and map do not
  schema: *items
  rules: ['self.all(x, self.exists_one(y, y.a == x.a))', 'self.filter(x, has(x.b)).map(x, x.b * 2).sum() <= 4', 'self.map(x, x.a > 5, x.b).size() == 0']
  accept: [[], [{a: 1, b: 2}, {a: 2}]]
  reject:
    'value: failed rule: self.all(x,': [[{a: 1}, {a: 1}], [{a: 1}, {}]]
    'value: failed rule: self.filter(x,': [[{a: 1, b: 3}]]
    'value: failed rule: self.map(x, x.a > 5,': [[{a: 6}]]
- name: shadowed variables, and objects as values
  schema: *items
  rules: ['self.all(x, self.filter(y, y == x).all(x, x in self) && [x].all(self, has(self.a)))', 'size(self) < 2 || self[0] != self[1]']
  accept: [[{a: 1}, {a: 1, b: 1}]]
  reject:
    'value: failed rule: self.all(x, self.filter(y,': [[{b: 1}]]
    'value: failed rule: size(self) < 2 || self[0]': [[{a: 1}, {a: 1, b: null}]]
- name: maps
  schema: &map {type: object, maxProperties: 6, additionalProperties: *int}
  rules: ["self.all(k, k.size() == 1 && self[k] > 0)", "'a' in self == has(self.b)", "size(self) != 3 && self != {'z': 1}"]
  accept: [{}, {a: 1, b: 2}, {z: 2, long: null}]
  reject:
    "value: failed rule: 'a' in self == has(self.b)": [{a: 1}]
    'value: failed rule: self.all(k, k.size() == 1': [{c: 0}, {cc: 1}]
    'value: failed rule: size(self) != 3 && self !=': [{z: 1}, {a: 1, b: 1, c: 1}]
- name: two-variable macros on maps
  schema: *map
  rules:
  - self.all(k, v, v >= size(k)) && !self.exists(k, v, v == 9) && !self.existsOne(k, v, v == 5)
  - self.transformMap(k, v, v > 1, v * 2).all(k, v, v != 6) && !(14 in self.transformList(k, v, v * 2))
  - "self.transformMapEntry(k, v, {'same': v}).size() <= 1 || size(self) != 3"
  accept: [{a: 1}, {a: 5, b: 5}]
  reject:
    'value: failed rule: self.all(k, v, v >=': [{aa: 1}, {a: 9}, {a: 5}]
    'value: failed rule: self.transformMap(k, v, v >': [{a: 3}, {a: 7}]
    'value: failed rule: self.transformMapEntry(k,': [{a: 1, b: 1, c: 1}]
- name: two-variable macros on lists, and map literals
  schema: &ints {type: array, maxItems: 6, items: *int}
  rules: ['self.all(i, v, v >= i)', "self.transformList(i, v, i > 0, v - i).all(d, {'0': true, '1': false, 'a.b': true}[string(d)])"]
  accept: [[7, 1, 2]]
  reject:
    'value: failed rule: self.all(i, v, v >= i)': [[0, 0]]
    'value: failed rule: self.transformList(i, v, i': [[0, 2], [0, 3]]
- name: the list library
  schema: *ints
  rules: ['self.isSorted() && self.min() > 0 && self.max() < 9', 'self.indexOf(2) == self.lastIndexOf(2)', 'self + [0] != [5, 0]']
  accept: [[1, 2, 3, 3]]
  reject:
    'value: failed rule: self.isSorted() &&': [[], [2, 1], [0], [9]]
    'value: failed rule: self.indexOf(2) ==': [[2, 2]]
    'value: failed rule: self + [0] != [5, 0]': [[5]]
- name: the list extensions
  needs_newer_server: true
  schema: *ints
  rules: ['self.sort() == self.reverse() && self.distinct() == self', 'self.slice(0, 2).sortBy(x, -x)[0] == [self, [0]].flatten()[0]', '!(self[1] in lists.range(2))']
  accept: [[3, 2], [9, 4, 1]]
  reject:
    'value: failed rule: self.slice(0, 2).sortBy(x,': [[3]]
    'value: failed rule: self.sort() ==': [[2, 3], [3, 3]]
    'value: failed rule: !(self[1] in lists.range(2))': [[3, 1]]
- name: sets
  schema: {type: object, required: [a, b], properties: {a: {<<: *ints, x-kubernetes-list-type: set}, b: *ints}}
  rules: ['sets.contains(self.b, self.a) && sets.intersects(self.b, [1, 2])', 'sets.equivalent(self.a, self.b) == (self.a == self.b)', 'size(self.a + self.b) <= 3']
  accept: [{a: [2, 1], b: [1, 2]}, {a: [1], b: [1, 3, 3]}]
  reject:
    'failed rule: sets.contains(self.b, self.a) &&': [{a: [3], b: [1]}, {a: [3], b: [3]}]
    'failed rule: sets.equivalent(self.a, self.b) ==': [{a: [1], b: [1, 1]}]
    'failed rule: size(self.a + self.b) <= 3': [{a: [], b: [1, 2, 3, 4]}]
- name: optionals
  schema: {type: object, properties: {o: *ab, l: *ints, m: *map}}
  rules:
  - self.?o.a.or(self.?l[?1]).orValue(0) + self.?m[?'k'].orValue(0) < 3
  - self.?o.optFlatMap(o, o.?b).optMap(b, b > 0).orValue(true) && size([?self.?l, ?optional.none()]) + size([?self.?m]) < 2
  - '!optional.ofNonZeroValue(self.?o.b.orValue(0)).hasValue() || self.?o.b != optional.of(7)'
  accept: [{}, {o: {a: 2, b: 1}, l: [9, 9]}, {m: {k: 2}}]
  reject:
    'failed rule:': [{o: {a: 3}}, {l: [0, 3]}, {o: {a: 1}, m: {k: 2}}, {o: {b: 7}}]
    'failed rule: self.?o.optFlatMap(o,': [{o: {b: 0}}, {l: [], m: {}}]
- name: first and last
  schema: *ints
  rules: ['self.first().orValue(1) <= self.last().value()']
  accept: [[1, 2]]
  reject:
    'value: failed rule: self.first().orValue(1) <=': [[], [2, 1]]
- name: changing strings
  schema: &st {type: object, required: [s], properties: {s: *text, t: *text, i: *int}}
  rules: ["self.s.trim().lowerAscii().replace('-', '_', 1).replace('a', 'bb') == self.t || self.s.upperAscii().charAt(1) == self.t || self.s + 'a' > self.t"]
  accept: [{s: " ÉA-- ", t: Ébb_-}, {s: b, t: a}, {s: aé, t: é}, {s: "0b", t: B}]
  reject:
    'failed rule:': [{s: É, t: é}, {s: "", t: b}]
- name: substrings
  schema: *st
  rules: ["self.s.substring(self.i) != 'c' && self.s.substring(1, self.i) != 'é'"]
  accept: [{s: aébc, i: 4}, {s: aébc, i: 1}]
  reject:
    "failed rule: self.s.substring(self.i) != 'c' &&": [{s: aébc, i: 2}, {s: aébc, i: 3}, {s: aébc, i: 5}, {s: aébc, i: 0}]
- name: searching strings
  schema: *st
  rules: ["self.s.indexOf(self.t) + self.s.lastIndexOf(self.t) >= self.i || self.s.contains('z')"]
  accept: [{s: éaéa, t: a, i: 4}, {s: ab, t: "", i: 2}, {s: z}]
  reject:
    'failed rule: self.s.indexOf(self.t) +': [{s: éaéa, t: a, i: 5}, {s: b, t: a, i: -1}, {s: "", t: a, i: -1}]
- name: searching strings from an offset
  schema: *st
  rules: ["self.s.indexOf(self.t, self.i) == self.s.lastIndexOf(self.t, self.i)"]
  accept: [{s: éaéa, t: a, i: 1}, {s: ab, t: "", i: 1}, {s: ab, t: c, i: 2}]
  reject:
    'failed rule: self.s.indexOf(self.t, self.i) ==': [{s: éaéa, t: a, i: 2}, {s: a, t: a, i: -1}]
- name: splitting and quoting
  schema: *st
  rules: ["self.s.split(self.t, self.i).size() == 2 && self.s.split(self.t).size() < 5", "strings.quote(self.s) != '\"a\\\\n\\\\\"\"'"]
  accept: [{s: "a,b,c", t: ",", i: 2}, {s: éa, t: "", i: -1}]
  reject:
    'failed rule: self.s.split(self.t,': [{s: "a,b,c", t: ",", i: -1}, {s: "a,b", t: ",", i: 0}]
    'failed rule: strings.quote(self.s) !=': [{s: "a\n\"", t: "\n", i: 2}]
- name: joining
  schema: {type: array, maxItems: 4, items: *text}
  rules: ["self.join('+') == 'a+b' || self.join() == 'xy'"]
  accept: [[a, b], [a+b], [x, "", "y"]]
  reject:
    "value: failed rule: self.join('+') == 'a+b' ||": [[], [a, "", b]]
- name: regular expressions
  schema: *text
  rules: ["self.matches(r'^\\w' + '+[.]') && self.find('[0-9]+') != '12' && self.findAll('(a)x?').size() < 3 && size(self.findAll('b', 1)) < 2"]
  accept: [a1.ax, bb.]
  reject:
    "value: failed rule: self.matches(r'^\\w' +": [é., a12.3, aaa.]
- name: durations
  schema: *text
  rules: ["duration(self) >= duration('1.5s') && duration(self) + duration('30m') < duration('2h') && duration(self).getMinutes() != 7 && string(duration(self)) != '2.25s'"]
  accept: [1500ms, 1h29m59s, +1.5s1ns]
  reject:
    'value: failed rule: duration(self) >=': [1499ms999us, -2s, 90m, 1d, "", 7m59s, 2250ms]
- name: a duration past 64 bits is an error that or absorbs
  schema: *text
  rules: ["duration(self) > duration('1s') || self == '9999999h'"]
  accept: [9999999h, 2000000h]
  reject:
    'value: failed rule: duration(self) >': [9999998h, 1.s]
- name: fields of the formats duration, date-time, date and byte
  schema:
    type: object
    properties:
      d: {type: string, format: duration, maxLength: 30, default: 1h}
      t: {type: string, format: date-time, default: "2024-03-01T00:00:00Z"}
      day: {type: string, format: date, default: "2024-02-29"}
      # The server's rules fail on bytes that hold + or /, though the format allows them. Ours do not.
      raw: {type: string, format: byte, maxLength: 20, pattern: '^[^+/]*$'}
      all: {type: array, maxItems: 3, items: {type: string, format: duration, maxLength: 30}}
  rules: ['self.t - self.day >= self.d && self.day + self.d <= self.t', "!has(self.raw) || size(self.raw) == 2 && self.raw != b'hi'", "!has(self.all) || self.all.max() in [duration('60s')]"]
  accept: [{}, {d: 1 day}, {raw: aGE=, all: [1m, 5s]}]
  reject:
    'failed rule: self.t - self.day >= self.d &&': [{d: 25h}, {t: "2024-02-29T01:30:00+01:00"}]
    'failed rule: !has(self.raw) || size(self.raw)': [{raw: aGk=}, {raw: aA==}]
    'failed rule: !has(self.all) || self.all.max()': [{all: [2m]}]
- name: timestamps
  schema: *text
  rules:
  - timestamp(self) > timestamp('1960-01-01T00:00:00.5Z') && int(timestamp(self) - duration('1s')) != 0
  - "[timestamp(self)].all(t, (t.getFullYear() + t.getMonth() + t.getDate() + t.getDayOfMonth() + t.getDayOfWeek() + t.getDayOfYear() + t.getHours() + t.getMinutes() + t.getSeconds() + t.getMilliseconds()) % 3 != 0)"
  accept: ["2024-02-29T23:59:59.25Z", "1965-12-31T01:02:04Z"]
  reject:
    'value: failed rule: timestamp(self) >': ["1960-01-01T00:00:00Z", "1970-01-01T00:00:01Z", "2024-02-29"]
    'value: failed rule: [timestamp(self)].all(t,': ["2024-02-29T23:59:58.25Z"]
- name: URLs
  schema: *st
  rules: ["isURL(self.s) && [url(self.s).getScheme(), url(self.s).getHost(), url(self.s).getHostname(), url(self.s).getPort(), url(self.s).getEscapedPath()][self.i] == self.t"]
  accept:
  - {s: "HTTPS://u@[::1]:80/x?y", i: 0, t: https}
  - {s: "HTTPS://u@[::1]:80/x?y", i: 1, t: "[::1]:80"}
  - {s: "HTTPS://u@[::1]:80/x?y", i: 2, t: "::1"}
  - {s: "http://a.b:80", i: 3, t: "80"}
  - {s: "https://example.com/a b/é%41#f", i: 4, t: /a%20b/%C3%A9A}
  - {s: /a%2fb, i: 4, t: /a%2fb}
  - {s: "mailto:a@b", i: 4, t: ""}
  reject:
    'failed rule: isURL(self.s) &&': [{s: example.com, i: 0, t: ""}, {s: "http://a:1", i: 1, t: a}]
- name: URL queries
  schema: *text
  rules: ["url(self).getQuery()['k'] == ['a b', 'é'] || size(url(self).getQuery()) == 3"]
  accept: ["/?k=a+b&x&k=%C3%A9", "http://h?a=1&b&c==#d&e"]
  reject:
    "value: failed rule: url(self).getQuery()['k']": ["/?k=a", /, "/?a&b&c;d"]
- name: IP addresses
  schema: *text
  rules: ['isIP(self) && ip.isCanonical(self) && !(string(ip(self)) in ["10.0.0.2"]) && (ip(self).family() == 6 || !(ip(self) in [ip("1.2.3.4")]))']
  accept: [10.0.0.1, "2001:db8::1:0:0:1", "::", "1::", "1:0:1:1:1:1:1:1"]
  reject:
    'value: failed rule: isIP(self) &&': [1.2.3.4, 10.0.0.2, 010.0.0.1, "2001:DB8::1", "1:0:0:1::1:1", "::ffff:1.2.3.5", "fe80::1%a"]
- name: sorts of IP address
  schema: *st
  rules: ['[ip(self.s).isUnspecified(), ip(self.s).isLoopback(), ip(self.s).isLinkLocalMulticast(), ip(self.s).isLinkLocalUnicast(), ip(self.s).isGlobalUnicast(), true].indexOf(true) == self.i']
  accept: [{s: 0.0.0.0, i: 0}, {s: "::1", i: 1}, {s: 127.1.1.1, i: 1}, {s: 224.0.0.9, i: 2}, {s: "ff02::1", i: 2}, {s: "fe80::1", i: 3}, {s: 169.254.0.1, i: 3}, {s: 10.0.0.1, i: 4}, {s: 255.255.255.255, i: 5}]
  reject:
    'failed rule: [ip(self.s).isUnspecified(),': [{s: 224.0.1.1, i: 2}, {s: x, i: 5}]
- name: CIDR blocks
  schema: *st
  rules: ["isCIDR(self.s) && (cidr(self.s).containsIP(self.t) || cidr(self.s).containsCIDR(self.t) || string(cidr(self.s).masked()) == self.t + '/8')", "cidr(self.s).prefixLength() != 9 && cidr(self.s).containsIP(cidr(self.s).ip())"]
  accept: [{s: 10.1.0.1/15, t: 10.0.9.9}, {s: "2001:db8::/32", t: "2001:db8:1::/48"}]
  reject:
    'failed rule: isCIDR(self.s) &&': [{s: 10.0.0.0/16, t: 10.1.0.0}, {s: 10.0.0.0/16, t: 10.0.0.0/8}, {s: 0.0.0.0/0, t: "::1"}, {s: 10.0.0.0/33, t: 10.0.0.0}]
    'failed rule: cidr(self.s).prefixLength() != 9': [{s: 10.0.0.0/9, t: 10.0.0.1}]
- name: comparing quantities
  schema: *st
  rules: ['isQuantity(self.s) && quantity(self.s).compareTo(quantity(self.t)) == self.i && (quantity(self.s) == quantity(self.t)) == (self.i == 0)']
  accept: [{s: 1.5Gi, t: 1536Mi, i: 0}, {s: 500m, t: "0.5", i: 0}, {s: "1e3", t: "1001", i: -1}, {s: "-1.5", t: "-2", i: 1}, {s: 0.1n, t: 1n, i: 0}, {s: 20E, t: 1Ei, i: 1}]
  reject:
    'failed rule: isQuantity(self.s) &&': [{s: 1G, t: 1Gi, i: 0}, {s: 1GB, t: 1G, i: 0}]
- name: arithmetic on quantities
  schema: *text
  rules: ["quantity(self).add(1).sub(quantity('500m')).isGreaterThan(quantity('0')) && quantity(self).sub(2).isLessThan(quantity('1Mi')) && sign(quantity(self)) != 0", 'quantity(self).isInteger() ? quantity(self).asInteger() % 2 == 0 : quantity(self).asApproximateFloat() < 2.5']
  accept: [-499m, 1Mi, 2k, 1.5k, "1.0"]
  reject:
    'value: failed rule:': [-500m, "0", 2Mi]
    'value: failed rule: quantity(self).isInteger()': ["3", "4.0", 1.5Ki]
- name: versions
  schema: *text
  rules: ["isSemver(self) && semver(self).isGreaterThan(semver('1.2.3-rc.2')) && semver(self).isLessThan(semver('2.0.0')) && semver(self).compareTo(semver('1.5.0')) != 0 && semver(self).major() + semver(self).minor() + semver(self).patch() < 20"]
  accept: [1.2.3, 1.2.3-rc.10, 1.2.3-rc.2.a, 2.0.0-a+b]
  reject:
    'value: failed rule: isSemver(self) &&': [1.2.3-rc.1, 1.2.3-5, "1.3", v1.3.0, 1.5.0+x, 1.19.0]
- name: named formats
  schema: *st
  rules: ['!format.named(self.t).value().validate(self.s).hasValue() || !format.dns1035Label().validate(self.s).hasValue()']
  accept: [{s: a, t: uri}, {s: 1a, t: dns1123Label}, {s: a.b, t: dns1123Subdomain}, {s: a.b/C_d, t: qualifiedName}, {s: "", t: labelValue}, {s: 1a-, t: dns1123LabelPrefix}, {s: "2024-01-01", t: date}]
  reject:
    'failed rule:': [{s: A, t: dns1123Label}, {s: a/b/c, t: qualifiedName}, {s: 1a, t: nothing}, {s: a_, t: labelValue}]
- name: an embedded resource
  schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  rules: ["self.kind == 'Pod' && has(self.metadata)"]
  accept: [{apiVersion: v1, kind: Pod, metadata: {}}, {apiVersion: v1, kind: Pod, metadata: null}]
  reject:
    "value: failed rule: self.kind == 'Pod' &&": [{apiVersion: v1, kind: Job, metadata: {}}, {apiVersion: v1, kind: Pod}]
- name: a rule waits for a required field that it reads
  schema: {type: array, maxItems: 4, items: {type: object, required: [port], properties: {port: *int, inner: {type: object, required: [s], properties: {s: *text}}}}}
  rules: ["self.all(x, x.port > 0 && (!has(x.inner) || x.inner.s.startsWith('a')))"]
  accept: [[{port: 1, inner: {s: a}}]]
  reject:
    'value: failed rule: self.all(x, x.port > 0 &&': [[{port: 0}]]
    "attribute 'port' of": [[{}]]
    'attribute s is missing': [[{port: 1, inner: {}}]]
- name: objects are compared with their defaults
  schema: {type: array, minItems: 2, maxItems: 2, items: {type: object, properties: {k: {type: integer, default: 1}}}}
  rules: ['self[0] == self[1]']
  accept: [[{}, {k: 1}]]
  reject:
    'failed rule: self[0] == self[1]': [[{}, {k: 2}]]
