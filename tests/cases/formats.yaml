- name: date
  schema: {type: string, format: date}
  accept: ["2024-02-29", "2000-02-29", "0001-12-31"]
  reject:
    'value: must be a date': ["2023-02-29", "1900-02-29", "2024-2-9", "2024-04-31", ""]
- name: date-time
  schema: {type: string, format: date-time}
  accept: ["2024-02-29T23:59:59Z", "2024-01-01t00:00:00.123+05:30"]
  reject:
    'value: must be a date and time': ["2024-01-01 00:00:00Z", "2024-01-01T00:00:60Z", "2024-01-01T00:00:00", "2024-01-01"]
- name: duration
  schema: {type: string, format: duration}
  accept: [1h30m, "0", -1.5s, 3 weeks, 2d, P1D]
  reject:
    'value: must be a duration': ["", "5", soon, 1y]
- name: byte
  schema: {type: string, format: byte}
  accept: [aGk=, /w==, abcd]
  reject:
    'value: must be base64': [aGk, a-_b, ""]
- name: uri
  schema: {type: string, format: uri}
  accept: ["https://u:p@example.com:8443/a%20b?q=%#f", /path, "urn:a:b", "http://[::1]:80/", "file:///x", "a:/b"]
  reject:
    'value: must be a URL or an absolute path': [example.com, "", "http://a b/", "http://a:x/", /%zz, ":x", "http://[:11]:80/"]
- name: email
  schema: {type: string, format: email}
  accept: [a.b+c@example.com, A B <a@b>, '"a b"@c', a@b (c), a@b (c (d) e)]
  reject:
    'value: must be an email address': [a, a@, "@b", a..b@c, a b@c, a@b@c, a@b ((c)]
- name: hostname
  schema: {type: string, format: hostname}
  accept: [localhost, a-b, www.example.com, bücher.example, 1a.example.org]
  reject:
    'value: must be a host name': ["", -a.com, a_b.com, a..com, example.com., a.b]
- name: ipv4
  schema: {type: string, format: ipv4}
  accept: [10.0.0.1, 010.0.0.1, "::ffff:1.2.3.4"]
  reject:
    'value: must be an IPv4 address': [256.0.0.1, 1.2.3, "::1", ""]
- name: ipv6
  schema: {type: string, format: ipv6}
  accept: ["::1", "2001:DB8::8:800:200c:417a", "::ffff:1.2.3.4"]
  reject:
    'value: must be an IPv6 address': [1.2.3.4, ":::1", "fe80::1%eth0"]
- name: cidr
  schema: {type: string, format: cidr}
  accept: [10.0.0.1/8, "::/0", "2001:db8::1/128"]
  reject:
    'value: must be a CIDR block': [10.0.0.0, 10.0.0.0/33, "::/129", /8]
- name: mac
  schema: {type: string, format: mac}
  accept: ["00:1a:2b:3c:4d:5e", 00-1A-2B-3C-4D-5E, 001a.2b3c.4d5e]
  reject:
    'value: must be a MAC address': ["00:1a:2b:3c:4d", "00:1a-2b:3c:4d:5e"]
- name: uuid
  schema: {type: string, format: uuid}
  accept: [123e4567-e89b-12d3-a456-426614174000, 123E4567E89B12D3A456426614174000]
  reject:
    'value: must be a UUID': [123e4567-e89b-12d3-a456]
- name: uuid3
  schema: {type: string, format: uuid3}
  accept: [123e4567-e89b-32d3-0456-426614174000]
  reject:
    'value: must be a UUID of version 3': [123e4567-e89b-12d3-a456-426614174000]
- name: uuid4
  schema: {type: string, format: uuid4}
  accept: [123e4567-e89b-42d3-a456-426614174000]
  reject:
    'value: must be a UUID of version 4': [123e4567-e89b-42d3-0456-426614174000]
- name: uuid5
  schema: {type: string, format: uuid5}
  accept: [123e4567-e89b-52d3-B456-426614174000]
  reject:
    'value: must be a UUID of version 5': [123e4567-e89b-42d3-a456-426614174000]
- name: bsonobjectid
  schema: {type: string, format: bsonobjectid}
  accept: [507f1f77bcf86cd79943901a]
  reject:
    'value: must be a BSON object id of 24 hexadecimal digits': [507f1f77bcf86cd79943901]
- name: isbn
  schema: {type: string, format: isbn}
  accept: [0-8044-2957-X, 978-0-306-40615-7]
  reject:
    'value: must be an ISBN': [0-8044-2957-1, 978-0-306-40615-8]
- name: isbn10
  schema: {type: string, format: isbn10}
  accept: ["0306406152"]
  reject:
    'value: must be an ISBN of 10 digits': ["9780306406157"]
- name: isbn13
  schema: {type: string, format: isbn13}
  accept: ["9780306406157"]
  reject:
    'value: must be an ISBN of 13 digits': ["0306406152"]
- name: creditcard
  schema: {type: string, format: creditcard}
  accept: [4111 1111 1111 1111, "378282246310005"]
  reject:
    'value: must be a credit card number': ["4111111111111112", "0000000000000000"]
- name: ssn
  schema: {type: string, format: ssn}
  accept: [000-12-3456]
  reject:
    'value: must be a US social security number': ["000123456"]
- name: hexcolor
  schema: {type: string, format: hexcolor}
  accept: ["#fA0", 00ff00]
  reject:
    'value: must be a colour': ["#ffff"]
- name: rgbcolor
  schema: {type: string, format: rgbcolor}
  accept: ["rgb(0, 128,255)"]
  reject:
    'value: must be a colour': ["rgb(0,0,256)", "rgb(01,0,0)"]
- name: an unknown format
  schema: {type: string, format: colour-name}
  accept: ["", anything]
