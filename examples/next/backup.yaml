# The next release of crds/backup.yaml, for the tutorial's upgrade.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions:
  - name: v2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Copies a volume on a schedule.
        properties:
          spec:
            type: object
            required: [volume]
            properties:
              volume: {type: string, maxLength: 63, description: The name of the volume.}
              every: {type: string, enum: [Hour, Day, Week], default: Day, description: How often a copy is made.}
              keep: {type: integer, minimum: 1, maximum: 100, default: 7, description: How many copies stay.}
              encrypted: {type: boolean, description: Whether the copies are encrypted.}
            x-kubernetes-validations:
            - rule: self.every != 'Hour' || self.keep <= 48
              message: hourly copies are kept for two days at most
