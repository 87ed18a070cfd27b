# Tests and builds the program for each platform, and the workbench. A tag such as v0.2.0 puts them in a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pages:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable && web/build --pages
      - uses: actions/upload-artifact@v4
        with:
          name: pages
          path: web/dist/*.html

  program:
    needs: pages
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { runner: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: pages
          path: web/dist
      - run: rustup update stable
      - run: cargo test --locked
      - run: cargo build --locked --profile dist
      - run: |
          mkdir package
          cp "target/dist/tablescript${{ matrix.suffix }}" LICENSE-* README.md package
          tar -czf "tablescript-${{ matrix.target }}.tar.gz" -C package .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: tablescript-*.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: program
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "$GITHUB_REF_NAME" tablescript-*.tar.gz workbench.html
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
