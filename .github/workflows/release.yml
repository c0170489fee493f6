# Builds and tries the packages on each platform. A version tag also drafts a GitHub release; no registry is written to.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-go@v5
        with:
          go-version: "1.23"
          cache: false
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0

      - run: cargo xtask dist
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(dist/snaffle --version)" = "snaffle ${GITHUB_REF_NAME#v}"
      - name: Install each package and run a job
        run: SNAFFLE_DIST="$PWD/dist" cargo xtask test packages
      - name: Run a command on old glibc and on Alpine
        if: runner.os == 'Linux'
        run: |
          script='[{"tool_calls": [{"name": "bash", "input": {"command": "expr 6 + 7"}}]},
                   {"expect": {"contains": ["13"]}, "text": "It works."}]'
          for image in centos:7 bash:5; do
            docker run --rm --volume "$PWD/dist:/dist:ro" --workdir /tmp "$image" \
              /dist/snaffle run --permission-mode yolo --script "$script" Add.
          done

      - name: Archive the binaries, which keeps them executable
        run: |
          tar -C dist -czf "dist/snaffle-${{ matrix.platform }}.tar.gz" snaffle snaffle-cluster -C .. LICENSE
          rm dist/snaffle dist/snaffle-cluster
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: platforms
      # Every platform packs the same SDK tarball, so one copy replaces the others.
      - run: mkdir dist && for file in platforms/*/*; do mv "$file" dist; done
      - run: sha256sum -- * > ../SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
