# Builds and tests the sdist and the wheels. It keeps them as artifacts and publishes nothing.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  wheels:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      CIBW_BUILD: cp310-* cp311-* cp312-* cp313-* cp314-* cp315-*
      CIBW_SKIP: "*-musllinux_*"
      CIBW_ARCHS: native
      CIBW_ENVIRONMENT_MACOS: MACOSX_DEPLOYMENT_TARGET=14.0
      CIBW_TEST_EXTRAS: test
      CIBW_TEST_COMMAND: >-
        gamechest solve "W:WK19,K23:B12,K28" &&
        pytest {package}/tests/core {package}/tests/exhaustive {package}/tests/test_catalogue.py
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: sdist
          path: dist
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: pip install "cibuildwheel>=4.4,<5"
      # Building from the sdist shows that it is complete.
      - run: cibuildwheel dist/*.tar.gz --output-dir wheelhouse
        shell: bash # PowerShell would not expand the star.
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.runner }}
          path: wheelhouse/*.whl
          if-no-files-found: error
