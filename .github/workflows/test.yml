name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test, test-frameworks, test-cluster]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/cache@v6
        if: matrix.target == 'test-frameworks'
        with:
          path: ~/.cache/trainstack
          key: frameworks-${{ hashFiles('constraints.txt', 'tests/tools.py', 'trainer/build_horovod.py') }}
      - run: make setup
      - if: matrix.target != 'test-cluster'
        run: make "$TARGET"
      # The test cluster makes namespaces and mounts of its own, which takes root.
      - if: matrix.target == 'test-cluster'
        run: sudo env "PATH=$PATH" CI=true make "$TARGET"
