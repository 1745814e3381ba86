# Copy this to .github/workflows/placement.yml, and set the paths.
name: placement
on:
  pull_request:
  merge_group:
  push: # this run fills the cache that all pull requests share
    branches: [main]

permissions:
  contents: read
  pull-requests: write # without it, the report is only in the job's summary

concurrency: # an older run must not overwrite the comment of a newer one
  group: placement-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: placement/placement@main
        with:
          paths: clusters/prod
          args: --pull
