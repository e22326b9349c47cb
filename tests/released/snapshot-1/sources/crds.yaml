# Two kinds that share shapes, with defaults, keywords and rules.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: httpproxies.net.example.com}
spec:
  group: net.example.com
  scope: Namespaced
  names: {kind: HTTPProxy, plural: httpproxies}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        description: Routes requests to services.
        type: object
        properties:
          spec:
            type: object
            required: [routes]
            x-kubernetes-validations:
            - {rule: '!has(self.tls) || size(self.hosts) > 0', message: TLS needs a host}
            properties:
              hosts: {type: array, maxItems: 8, items: {type: string, maxLength: 253, pattern: '^[a-z0-9.-]+$'}}
              tls:
                type: object
                properties:
                  secretRef: &secret
                    description: A key of a Secret.
                    type: object
                    required: [name]
                    properties: {name: {type: string, minLength: 1}, key: {type: string, default: tls.crt}}
              routes:
                type: array
                maxItems: 16
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port]
                items:
                  type: object
                  required: [port]
                  properties:
                    port: {type: integer, minimum: 1, maximum: 65535}
                    type: {type: string, enum: [Prefix, Exact], default: Prefix}
                    retryOn: {type: array, items: {type: integer, enum: [502, 503]}, default: [503]}
          status:
            type: object
            properties: {since: {type: string, format: date-time}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tunnels.net.example.com}
spec:
  group: net.example.com
  scope: Cluster
  names: {kind: Tunnel, plural: tunnels}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            oneOf: [{required: [password]}, {required: [secretRef]}]
            properties:
              password: {type: string, format: password, minLength: 8}
              secretRef:
                description: A key of a Secret.
                type: object
                required: [name]
                properties: {name: {type: string, minLength: 1}, key: {type: string, default: tls.crt}}
              peers: {type: object, additionalProperties: {type: object, properties: {mtu: {x-kubernetes-int-or-string: true}}}}
