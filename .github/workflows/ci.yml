name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: debian:12
      options: --privileged # the tests start a Slurm in namespaces of its own
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates git python3-dev python3-venv
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: cuda
          condarc: "channels: [conda-forge]"
          create-args: cuda-version=13.0 cuda-nvcc cuda-cudart-dev cuda-cupti-dev cuda-profiler-api
      - shell: bash -el {0}
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
