apiVersion: example.com/v1
kind: Backup
metadata:
  name: orders
spec:
  volume: orders
  every: Hour
  keep: 24
