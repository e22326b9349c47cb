# Builds a wheel and an archive for each platform. For a tag such as v0.1.0, it attaches them to a release.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      # The templates are compiled in, and must have the same line ends everywhere.
      - run: git config --global core.autocrlf false

      - uses: actions/checkout@v5

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      # On Linux it builds in a container with an old glibc, so that the program runs on old systems too.
      - uses: PyO3/maturin-action@v1
        with:
          args: --out dist
          manylinux: "2_28"
          rust-toolchain: stable
        env:
          # aws-lc brings its assembly ready-built, for Windows machines that lack NASM.
          AWS_LC_SYS_PREBUILT_NASM: "1"

      - name: Try the wheel
        uses: ./
        with:
          wheel: dist
          args: vet examples/deploy --against examples/crds

      - name: Check that the tag is the program's version
        if: github.ref_type == 'tag'
        run: test "$(kcl-export --version)" = "kcl-export ${GITHUB_REF_NAME#v}"

      # The container leaves its output to root, so the archive is written beside a copy.
      - name: Pack the archive
        run: |
          cp -r dist assets
          packaging/archive assets/*.whl

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: assets

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true

      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.whl *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes -- *
