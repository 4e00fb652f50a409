name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  # Formatting, lints, every test, the exported game and the fresh clone.
  checks:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 90
    env:
      GODOT: /opt/godot/Godot_v4.6.3-stable_linux.x86_64
    steps:
      - uses: actions/checkout@v6
      # A fixed release, since the version that Debian has changes without notice.
      - name: Unpack Godot and its export template
        env:
          URL: https://github.com/godotengine/godot/releases/download/4.6.3-stable/Godot_v4.6.3-stable
        run: |
          apt-get update
          apt-get install --yes unzip libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
          curl --fail --location --silent --show-error --output /tmp/godot.zip "${URL}_linux.x86_64.zip"
          curl --fail --location --silent --show-error --output /tmp/templates.zip "${URL}_export_templates.tpz"
          unzip -q /tmp/godot.zip -d /opt/godot
          unzip -p /tmp/templates.zip templates/linux_release.x86_64 >/opt/godot/godot-template-release
          chmod +x /opt/godot/*
      - run: git config --global --add safe.directory '*'
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run

  package:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install ziglang==0.17.1 cargo-zigbuild==0.24.1
      - run: rustup default 1.95.0
      - run: rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnullvm x86_64-apple-darwin aarch64-apple-darwin
      - run: rustup target add aarch64-linux-android && rustup component add rust-src
      - uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.9
      # The runner has an NDK, and names it in ANDROID_NDK_HOME.
      - run: cargo xtask package
      - uses: actions/upload-artifact@v7
        with:
          name: addon
          path: target/package/*.zip
          if-no-files-found: error

  # Each system tests its own build, and then the library that the zip has for it.
  test:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            godot: 4.6.3-stable
            archive: linux.x86_64
            program: Godot_v4.6.3-stable_linux.x86_64
            library: libhammerite_audio.linux.x86_64.so
          # The other versions that are supported. The checks in the editor read the widgets of 4.6.
          - os: ubuntu-latest
            options: --config default
            godot: 4.4.1-stable
            archive: linux.x86_64
            program: Godot_v4.4.1-stable_linux.x86_64
            library: libhammerite_audio.linux.x86_64.so
          - os: ubuntu-latest
            options: --config default
            godot: 4.5.2-stable
            archive: linux.x86_64
            program: Godot_v4.5.2-stable_linux.x86_64
            library: libhammerite_audio.linux.x86_64.so
          - os: ubuntu-latest
            options: --config default
            godot: 4.7-stable
            archive: linux.x86_64
            program: Godot_v4.7-stable_linux.x86_64
            library: libhammerite_audio.linux.x86_64.so
          - os: ubuntu-24.04-arm
            options: --config default
            godot: 4.6.3-stable
            archive: linux.arm64
            program: Godot_v4.6.3-stable_linux.arm64
            library: libhammerite_audio.linux.arm64.so
          - os: windows-latest
            godot: 4.6.3-stable
            archive: win64.exe
            program: Godot_v4.6.3-stable_win64_console.exe
            library: hammerite_audio.windows.x86_64.dll
          - os: macos-latest
            godot: 4.6.3-stable
            archive: macos.universal
            program: Godot.app/Contents/MacOS/Godot
            library: libhammerite_audio.macos.dylib
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      GODOT: ${{ github.workspace }}/target/godot/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: addon
          path: target/package
      - name: Unpack Godot and the addon
        env:
          URL: https://github.com/godotengine/godot/releases/download/${{ matrix.godot }}/Godot_v${{ matrix.godot }}_${{ matrix.archive }}.zip
        run: |
          curl --fail --location --silent --show-error --output target/godot.zip "$URL"
          unzip -q target/godot.zip -d target/godot
          unzip -q target/package/*.zip -d target/package
      - run: rustup default 1.95.0
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes xvfb xauth libgl1 libegl1 libgl1-mesa-dri
      - run: cargo xtask test ${{ matrix.options }}
      - run: cargo xtask test ${{ matrix.options }} --library target/package/addons/hammerite_audio/bin/${{ matrix.library }}

  # The zip's libraries, in export templates that are built from Debian's source of Godot.
  templates:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - platform: web
            library: hammerite_audio.web.wasm32.nothreads.wasm
          - platform: trimmed-2d
            library: libhammerite_audio.linux.x86_64.so
          - platform: trimmed-3d
            library: libhammerite_audio.linux.x86_64.so
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 120
    env:
      XDG_CACHE_HOME: /cache
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: addon
          path: target/package
      - run: apt-get update && apt-get install --yes chromium unzip xz-utils
      - run: unzip -q target/package/*.zip -d target/package
      - if: matrix.platform == 'web'
        uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.9
      # The editor that imports the projects is kept with the engine, so that both are of one version.
      - uses: actions/cache@v4
        with:
          path: |
            /cache/hammerite-audio/godot
            /cache/hammerite-audio/godot-${{ matrix.platform }}
          key: godot-${{ matrix.platform }}-${{ hashFiles('rust/xtask/src/engines/*.rs') }}
      - run: cargo xtask test --platform ${{ matrix.platform }} --library target/package/addons/hammerite_audio/bin/${{ matrix.library }}

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [checks, test, templates]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: addon
      - name: Attach the zip to the tag's release
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" ./*.zip --clobber
