- id: vet
  name: kcl-export vet
  description: Gives the API server's verdict on manifests. Pass the paths and sources in args.
  entry: kcl-export vet
  language: rust
  types_or: [yaml, json]
  # A changed CRD changes the verdict on files that did not change.
  pass_filenames: false
