# A tag such as v1.2.3 builds the one tarball for all platforms, tries it on each and attaches it to a GitHub release.
# Started by hand, it stops before the release. Nothing goes to npm, where the name belongs to another package.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST: 1.95.0
  # Slower to build and smaller, which counts eight times.
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: 1
  MACOSX_DEPLOYMENT_TARGET: "11.0"

jobs:
  native:
    name: build ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy: &platforms
      fail-fast: false
      matrix:
        # A program needs the glibc that it was linked with or a newer one. AlmaLinux 8 has 2.28, Node's own minimum.
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, image: "almalinux:8" }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, image: "almalinux:8" }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, image: "alpine:3.20" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: "alpine:3.20" }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
          - { platform: win32-arm64, runner: windows-11-arm }
    env: &platform
      PLATFORM: ${{ matrix.platform }}
      IMAGE: ${{ matrix.image }}
    steps:
      - &checkout
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - &node
        uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - if: ${{ !matrix.image }}
        run: rustup toolchain install "$RUST" --profile minimal && rustup default "$RUST"
      - run: sh .github/on-platform.sh --with-rust node scripts/build.mjs native
      # An artifact forgets which files are executable, and an archive inside it does not.
      - run: tar -cf "$PLATFORM.tar" npm/dist/native/*."$PLATFORM"*
      - uses: actions/upload-artifact@v4
        with:
          name: native-${{ matrix.platform }}
          path: ${{ matrix.platform }}.tar
          if-no-files-found: error

  wasm:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - *checkout
      - *node
      - name: The tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: rustup toolchain install "$RUST" --profile minimal --target wasm32-unknown-unknown && rustup default "$RUST"
      - run: node scripts/build.mjs wasm
      - run: tar -cf wasm.tar npm/dist schema.json
      - uses: actions/upload-artifact@v4
        with:
          name: wasm
          path: wasm.tar
          if-no-files-found: error

  pack:
    needs: [native, wasm]
    runs-on: ubuntu-24.04
    steps:
      - *checkout
      - *node
      - uses: actions/download-artifact@v5
        with:
          path: ${{ runner.temp }}/parts
          merge-multiple: true
      - run: for part in "$RUNNER_TEMP"/parts/*.tar; do tar -xf "$part"; done
      # The npm of Node 20 runs `prepare`, a whole build, in spite of --ignore-scripts.
      - run: npm install --global npm@11
      # The tarball bundles its one dependency from node_modules.
      - run: npm ci --ignore-scripts
      - run: npm pack --ignore-scripts
      - name: Sizes
        run: du -h fallow-*.tgz npm/dist/native/* npm/dist/wasm/*.wasm | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: fallow-*.tgz
          compression-level: 0
          if-no-files-found: error

  smoke:
    name: try ${{ matrix.platform }}
    needs: pack
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    strategy: *platforms
    env: *platform
    steps:
      - *checkout
      - *node
      - &tarball
        uses: actions/download-artifact@v5
        with:
          name: tarball
      - run: FALLOW_TEST_TARBALL=$(echo fallow-*.tgz) sh .github/on-platform.sh node --test tests/e2e/smoke.test.mjs

  release:
    if: github.ref_type == 'tag' && github.event_name == 'push'
    needs: smoke
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - *tarball
      - run: sha256sum fallow-*.tgz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" fallow-*.tgz SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
