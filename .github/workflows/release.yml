# UNTESTED: this workflow has never run. `bash .ci/run workflows` lints it, and docs/releasing.md describes it.
# A tag vVERSION makes a signed draft release. Publishing that draft uploads its packages.
# A run by hand only builds and tries.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

env:
  # Whom the signature's certificate names: this file, at the release's tag.
  SIGNER: ${{ github.server_url }}/${{ github.repository }}/.github/workflows/release.yml@${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  build:
    if: github.event_name != 'release'
    runs-on: ubuntu-24.04
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Check the tag against the version, and tell the installers where the files will be
        if: github.ref_type == 'tag'
        run: |
          grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          echo "TENTER_DOWNLOAD_URL=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" >>"$GITHUB_ENV"

      # The tools come first, since installing them may upgrade glibc.
      - name: Fetch glibc's source, which the LGPL wants offered beside a static binary
        run: |
          sudo sed -i 's/^Types: deb$/Types: deb deb-src/' /etc/apt/sources.list.d/ubuntu.sources
          sudo apt-get update
          sudo apt-get install --yes libc6-dev
          # shellcheck source=/dev/null
          source .ci/tools.sh
          use_dist_tools
          mkdir "$RUNNER_TEMP/glibc" && cd "$RUNNER_TEMP/glibc"
          apt-get source --download-only "glibc=$(dpkg-query --show --showformat '${source:Version}' libc6-dev)"

      - name: Build and pack, with a bill of materials for each binary
        run: |
          # shellcheck source=/dev/null
          source .ci/tools.sh
          use_dist_tools
          cargo xtask dist
          tar --create --file target/dist/glibc-source.tar --directory "$RUNNER_TEMP" glibc
          cd target/dist && sha256sum glibc-source.tar >>SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the wheel, wire an agent, pass one call and refuse another
        run: |
          python -m pip install --no-index --find-links dist tenter
          git init project && cd project
          tenter init
          tenter install --harness claude
          tenter doctor --harness claude
          tenter check "git status"
          refusal=$(tenter check --read .env) || true
          grep -F secrets.env-file <<<"$refusal"

  # It is a job of its own, so that no dependency's build script can ask for the workflow's identity.
  sign:
    if: github.event_name == 'push'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      # Sigstore takes this token in place of a stored key.
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Sign the checksums, and verify the signature
        run: |
          # shellcheck source=/dev/null
          source .ci/tools.sh
          use_cosign
          bash packaging/signature.sh sign dist --keyless
          bash packaging/signature.sh verify dist --identity "$SIGNER"
      - uses: actions/upload-artifact@v4
        with:
          name: signature
          path: dist/SHA256SUMS.sigstore.json
          if-no-files-found: error

  draft:
    needs: sign
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - uses: actions/download-artifact@v5
        with:
          name: signature
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  publish:
    if: github.event_name == 'release' && !github.event.release.prerelease
    runs-on: ubuntu-24.04
    environment: registries
    permissions:
      contents: read
      # Both registries take this token in place of a stored secret.
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - uses: astral-sh/setup-uv@v6
      - run: gh release download "$GITHUB_REF_NAME" --dir dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      - name: Refuse a release whose files have changed since they were signed
        run: |
          # shellcheck source=/dev/null
          source .ci/tools.sh
          use_cosign
          bash packaging/signature.sh verify dist --identity "$SIGNER"
      - run: uv publish --trusted-publishing always ./*.whl
        working-directory: dist
      - name: Publish to npm, the binaries before the package that needs them
        # Provenance would need the packages to name their repository.
        run: for package in ./tenter-[a-z]*.tgz ./tenter-[0-9]*.tgz; do npm publish --provenance=false "$package"; done
        working-directory: dist
