# The shop's front end.
# Owner: the web team
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: &labels
    app: web
    app.kubernetes.io/part-of: shop
spec:
  replicas: 3   # One for each zone
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        <<: *labels
        track: stable
    spec:
      containers:
      - name: web
        image: "nginx:1.27"
        args: [--port, "8080"]  # Keep in step with the proxy
        env:
          - {name: HOME_DIR, value: "${HOME}/www"}
          # The library wants a string here
          - name: DEBUG
            value: 'no'
        ports:
        - containerPort: 8080
        resources: &small
          requests: {cpu: 1, memory: 64Mi}
          # limits:
          #   memory: 128Mi

      # Ships the logs
      - name: logs
        image: fluent-bit
        resources: *small
---
kind: ConfigMap
apiVersion: v1
metadata: {name: web}
data:
  start.sh: |   # Runs before nginx
    #!/bin/sh
    echo "home is ${HOME}" \
      > /tmp/started
  nginx.conf: |
    server {
        listen 8080;
    }
  settings.json: '{"theme": "dark"}'
  type: static
