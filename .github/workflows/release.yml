# UNTESTED: this workflow has never run. `bash .ci/run workflows archive` lints it and packs the archive for x86-64 Linux.
# A tag vVERSION makes a draft release, to be tried before it is published. A run by hand only builds the archives.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Each builds for itself: host/build/linking.rs links glibc statically only in a native build.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Fetch glibc's source, which the LGPL wants offered beside a static binary
        if: runner.os == 'Linux'
        run: |
          sudo sed -i 's/^Types: deb$/Types: deb deb-src/' /etc/apt/sources.list.d/ubuntu.sources
          sudo apt-get update
          sudo apt-get install --yes libc6-dev
          mkdir dist "$RUNNER_TEMP/glibc"
          version=$(dpkg-query --show --showformat '${source:Version}' libc6-dev)
          (cd "$RUNNER_TEMP/glibc" && apt-get source --download-only "glibc=$version")
          tar --create --file "dist/glibc-source-$(uname -m).tar" --directory "$RUNNER_TEMP" glibc

      - name: Link the C runtime statically, so that no Visual C++ package is needed
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"

      - run: cargo build --release --locked

      - name: Link it again, with what a hook touches side by side
        if: runner.os == 'Linux' && runner.arch == 'X64'
        run: |
          sudo apt-get install --yes valgrind
          mv "$(cargo xtask layout)" target/release/tenter

      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: test "$(target/release/tenter --version)" = "tenter ${GITHUB_REF_NAME#v}"

      - name: Pass one call and refuse another
        run: |
          export PATH=$PWD/target/release:$PATH
          git init "$RUNNER_TEMP/project"
          cd "$RUNNER_TEMP/project"
          tenter init
          tenter check "git status"
          refusal=$(tenter check --read .env) || true
          grep -F secrets.env-file <<<"$refusal"

      - run: python .ci/archive.py "target/release/tenter$SUFFIX" dist
        env:
          SUFFIX: ${{ runner.os == 'Windows' && '.exe' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
