name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test-linux:
    runs-on: ubuntu-24.04
    # Debian 12 is the system that the tests are written for. Ubuntu has Chromium only as a snap.
    container:
      image: node:22-bookworm
      # The tests make namespaces and mounts, and need an init that collects orphans.
      options: --privileged --init --shm-size 2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - name: Give the checkout to the container's user, or git would refuse it
        run: chown -R "$(id -u)" .
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: pictures
          path: |
            build/dist/pictures
            frontend/test-results
          retention-days: 7

  test-macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: make test

  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    # The window may need a C library as new as its builder's, so Linux builds on Debian 12.
    container: ${{ startsWith(matrix.runner, 'ubuntu') && 'node:22-bookworm' || '' }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      # What may be released is built from no cache.
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - name: Give the checkout to the container's user, or git would refuse it
        if: runner.os == 'Linux'
        run: chown -R "$(id -u)" .
      - name: Take the version from the tag, which the checkout may have left without its annotation
        if: github.ref_type == 'tag'
        run: echo "VERSION=$GITHUB_REF_NAME" >>"$GITHUB_ENV"
      - run: make package
      - run: build/smoke.sh build/bin/heed && build/bin/heed-desktop --version
      - uses: actions/upload-artifact@v6
        with:
          name: package-${{ matrix.runner }}
          path: |
            build/dist/*.deb
            build/dist/*.tar.gz
            build/dist/*.zip
          if-no-files-found: error
          retention-days: 7
