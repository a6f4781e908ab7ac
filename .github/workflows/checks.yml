# Untried: this workflow has never run on GitHub, and the tests have never run on Windows or macOS.
name: checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: python:3.11-bookworm # Debian, since Ubuntu has Chromium only as a snap
      options: --shm-size=2g
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1" # the tests write their own sample files in the default encoding
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: python scripts/supported.py
      - run: python -m pip install -c constraints.txt -e ".[dev]"
      # As `make test-quick`, since Windows has no make.
      - run: python -m pytest -n auto --maxprocesses 4 -m "not (browser or install or training)"
