name: kcl-export
description: Installs kcl-export without compiling it, and runs it if you give arguments.

inputs:
  args:
    description: What to run, such as `vet --render .`. Quotes group words, and nothing is expanded. Leave it out to only install.
    default: ""
  wheel:
    description: A wheel from `make dist`, or a folder of wheels. By default, those of the release that `uses` names.
    default: ""
  binary:
    description: A built program, to use in place of a wheel.
    default: ""

runs:
  using: composite
  steps:
    - name: Install kcl-export
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
        BINARY: ${{ inputs.binary }}
        REPOSITORY: ${{ github.action_repository }}
        TAG: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/kcl-export.XXXXXX")
        if [ -n "$BINARY" ]; then
          mkdir "$folder/bin"
          cp "$BINARY" "$folder/bin/kcl-export"
          chmod +x "$folder/bin/kcl-export"
        else
          if [ -z "$WHEEL" ]; then
            WHEEL=$folder/wheels
            gh release download "$TAG" --repo "$REPOSITORY" --pattern '*.whl' --dir "$WHEEL" || {
              echo "::error::$REPOSITORY has no release $TAG with wheels. Name a release's tag in uses, or pass wheel or binary."
              exit 2
            }
          fi
          python3 -m pip install --quiet --no-index --find-links "$WHEEL" --target "$folder" kcl-export
        fi
        echo "$folder/bin" >> "$GITHUB_PATH"

    - name: Run kcl-export
      if: inputs.args != ''
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
      # xargs splits the words. Unlike eval, it runs nothing that a branch's name could hold.
      run: |
        lines=$(xargs printf '%s\n' <<< "$ARGS")
        words=()
        while IFS= read -r word; do words+=("$word"); done <<< "$lines"
        kcl-export "${words[@]}"
