name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm  # Debian, as root, so that the script can install Chromium.
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4  # For `make lint`.
        with:
          node-version: 20
      - run: .ci/run

  plain:
    strategy:
      fail-fast: false
      matrix:
        # An Intel Mac gets the oldest ONNX Runtime that is allowed.
        system: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python .ci/plain.py
      - uses: astral-sh/setup-uv@v6  # The README's first commands.
      - run: uv tool install --python 3.11 .
      - run: fac-bert report docs/tutorial/export.csv --out report.html
