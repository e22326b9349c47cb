format: 1
package: io.k8s.api.discovery.v1
definitions:
  EndpointSlice:
    metadata.name: subdomain
    metadata.finalizers: finalizers-have-domains
    metadata.generateName: {use: subdomain-prefix, complete: true}
    addressType: {enum: [IPv4, IPv6, FQDN]}
    endpoints: [{required: false}, {maxItems: 1000}]
    ports: {rule: "self.all(p, self.exists_one(q, q.?name.orValue('') == p.?name.orValue('')))", message: must not hold two ports of one name, complete: true}
    .:
      rule: >-
        self.?endpoints.orValue([]).all(e, e.addresses.all(a, self.addressType == 'IPv4' ? a.matches('^([0-9]+[.]){3}[0-9]+$') :
        a.contains(self.addressType == 'IPv6' ? ':' : '.')))
      message: each address must be of the addressType
  Endpoint:
    addresses: [some, {maxItems: 100}]
    hostname: label
    nodeName: subdomain
  EndpointPort:
    name: label?
    protocol: {enum: [TCP, UDP, SCTP]}
    appProtocol: qualified
  EndpointHints:
    forZones: [{maxItems: 8}, {keys: [name]}]
    forZones[].name: label-value
  # The swagger calls these required, though the server takes their zero value.
  ForZone:
    name: {required: false}
