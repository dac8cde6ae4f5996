# Fails a pull request that makes move generation slower than on the branch that it targets. Both
# are built and timed on one runner, each as a ratio to a fixed workload.
name: Move generation

on:
  pull_request:
    paths:
      - CMakeLists.txt
      - cmake/**
      - cpp/**
      - python/gamechest/builtin/board/**
      - python/gamechest/bench/**

permissions:
  contents: read

env:
  SLOWER_BY_PERCENT: 15

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - name: Build both
        env:
          # Where a function lies within a page affects its speed. With each at the start of one, a
          # change to other code can't move it.
          CXXFLAGS: -falign-functions=4096
        run: |
          python -m venv "$RUNNER_TEMP/before"
          "$RUNNER_TEMP/before/bin/pip" install ./base
          pip install .
      - name: Save the baseline
        run: |
          "$RUNNER_TEMP/before/bin/gamechest" bench save "$RUNNER_TEMP/baseline.json"
      - name: Compare
        shell: bash # With pipefail, so that tee hides no failure.
        run: >-
          gamechest bench check "$RUNNER_TEMP/baseline.json" --slower-by "$SLOWER_BY_PERCENT"
          --markdown | tee -a "$GITHUB_STEP_SUMMARY"
