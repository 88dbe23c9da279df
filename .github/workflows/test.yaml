name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container: debian:${{ matrix.debian }}
    strategy:
      fail-fast: false
      matrix:
        debian: ["12", "13"]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make python3
      - uses: actions/checkout@v7
      - name: The example, before R is installed
        run: make example
      # The real data sets are not in the repository, so the tests that read them are left out.
      - run: .ci/run PYTEST_ARGS='-m "not data"'
      - run: make wheels
      - run: make lowest
        if: matrix.debian == '12' # the oldest libraries have no wheels for newer Pythons

  example:
    name: The example on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, macos-15-intel, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install .
      - run: dcut run --configfile config/config.yaml
      - name: Changed genes were found
        run: jq -e '.counts.up + .counts.down > 100' results/*/summary.json

  conda:
    name: The example with envs/r.yaml as it is
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install snakemake py-rattler
      - run: python .ci/install_conda.py .tools/conda
      - run: echo "$PWD/.tools/conda/condabin" >> "$GITHUB_PATH"
      - run: snakemake --use-conda
      - name: R ran, and changed genes were found
        run: jq -e '.versions.DESeq2 and .counts.up + .counts.down > 100' results/*/summary.json
