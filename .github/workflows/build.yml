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
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      # The tests compare text files, whose line ends Git for Windows would change.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: 1.95.0
          components: clippy, rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # It sets GODOT, and installs the templates that the export test needs.
      - uses: chickensoft-games/setup-godot@v2
        with:
          version: 4.6.3
          use-dotnet: false
          include-templates: true
      - run: cargo xtask test

  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86-64, runner: ubuntu-24.04 }
          - { name: linux-arm64, runner: ubuntu-24.04, targets: aarch64-unknown-linux-gnu }
          - { name: windows-x86-64, runner: windows-2025 }
          - { name: macos, runner: ubuntu-24.04, targets: "x86_64-apple-darwin, aarch64-apple-darwin" }
          - { name: web, runner: ubuntu-24.04 }
          - { name: web-threads, runner: ubuntu-24.04 }
          - { name: android-arm64, runner: ubuntu-24.04, targets: aarch64-linux-android, optional: true }
          - { name: ios-arm64, runner: macos-15, targets: aarch64-apple-ios, optional: true }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    # The release then goes out without this library.
    continue-on-error: ${{ matrix.optional == true }}
    steps:
      - uses: actions/checkout@v7
      # The web's flags are unstable, so its Rust and Emscripten are the ones that were tried.
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: 1.94.0
          components: rust-src
          targets: ${{ matrix.targets }}
      - uses: emscripten-core/setup-emsdk@v15
        if: startsWith(matrix.name, 'web')
        with:
          version: 4.0.9
      - name: Link with the runner's NDK
        if: matrix.name == 'android-arm64'
        run: |
          linker=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android24-clang
          echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$linker" >>"$GITHUB_ENV"
      - name: Build with MSVC
        if: runner.os == 'Windows'
        run: cargo xtask build
      - name: Build
        if: runner.os != 'Windows'
        run: cargo xtask build --platform ${{ matrix.name }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: addons/dungeon_generator/bin/*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, library]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: 1.95.0
      - uses: actions/download-artifact@v8
        with:
          path: addons/dungeon_generator/bin
          merge-multiple: true
      - run: cargo xtask package --no-build
      - run: gh release create "$GITHUB_REF_NAME" dist/*.zip --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
