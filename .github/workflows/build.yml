name: Build and test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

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
        include:
          - { name: linux-x86-64, runner: ubuntu-24.04, zig: true }
          - { name: linux-arm64, runner: ubuntu-24.04-arm, zig: true }
          - { name: windows-x86-64, runner: windows-2022, zig: false }
          - { name: macos-arm64, runner: macos-14, zig: false }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: clippy, rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install gdtoolkit==4.5.0
      # It sets GODOT, and installs the templates that the export test needs.
      - uses: chickensoft-games/setup-godot@v2
        with:
          version: 4.6.3
          use-dotnet: false
          include-templates: true
      - run: cargo xtask test
      - name: Build against an old glibc
        if: matrix.zig
        run: |
          pip install cargo-zigbuild ziglang
          cargo xtask build --platform ${{ matrix.name }}
      - name: Build
        if: ${{ !matrix.zig }}
        run: cargo xtask build
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: addons/dungeon_generator/bin/dungeon_generator.*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/download-artifact@v4
        with:
          path: addons/dungeon_generator/bin
          merge-multiple: true
      - run: cargo xtask package --no-build
      - run: gh release create "$GITHUB_REF_NAME" dist/*.zip --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
