# Keeps a registry of KCL modules current. Copy it to .github/workflows/ of the repository that holds kcl-export.toml.
# docs/guides/publish.md explains each step.
name: Nightly modules

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: write
  packages: write

# Two runs at once would choose the same versions.
concurrency:
  group: nightly-modules

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5

      # Replace OWNER and TAG with the repository and the release of your copy of kcl-export.
      - name: Install kcl-export
        uses: OWNER/kcl-export@TAG

      # With the cache, a module whose upstream is down can still be checked against its pins.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/kcl-export
          key: kcl-export-${{ github.run_id }}
          restore-keys: kcl-export-

      # A source that fails must not hold back the others, so the job goes on and fails at its end.
      - name: Update
        id: update
        continue-on-error: true
        run: kcl-export update --format markdown > "$RUNNER_TEMP/changes.md"

      - name: Publish
        id: publish
        continue-on-error: true
        env:
          KCL_EXPORT_USERNAME: ${{ github.actor }}
          KCL_EXPORT_PASSWORD: ${{ secrets.GITHUB_TOKEN }}
        run: kcl-export publish --bump

      - name: Commit
        run: |
          head --bytes=900000 "$RUNNER_TEMP/changes.md" >> "$GITHUB_STEP_SUMMARY"
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add --all
          if ! git diff --cached --quiet; then
            git commit --message "Update the modules"
            git pull --rebase
            git push
          fi

      - name: Fail if a module failed
        if: steps.update.outcome == 'failure' || steps.publish.outcome == 'failure'
        run: exit 1
