- id: vet
  name: kcl-export vet
  description: Gives the API server's verdict on manifests. Pass the paths and sources in args.
  entry: kcl-export vet
  language: rust
  # A CRD that is changed or deleted, or the project file, changes the verdict on files that did not change.
  always_run: true
  pass_filenames: false

- id: vet-installed
  name: kcl-export vet
  description: The same, with the kcl-export that is on the PATH, so that nothing is compiled.
  entry: kcl-export vet
  language: system
  always_run: true
  pass_filenames: false
