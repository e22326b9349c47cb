apiVersion: v1
kind: List
items:
# Terminates TLS
- apiVersion: net.example.com/v1
  kind: HTTPProxy
  metadata:
    name: shop-proxy
    creationTimestamp: null
  spec:
    hosts:
    - shop.example.com
    - www.example.com # Until the old links are gone
    routes:
    - port: 8080
      type: Exact
      retryOn: [502]
- apiVersion: monitoring.example.com/v1
  kind: Probe
  metadata: {name: 24-7}
  spec: {mode: 0644, enabled: yes, serial: 9007199254740993}
