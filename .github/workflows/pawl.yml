name: pawl

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled]
  merge_group:
  push:
    branches: [main]

permissions: {}

jobs:
  pawl:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write # to upload SARIF
      actions: read # the upload needs it in a private repository
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # A pull request can edit this Action too, so changes to it need a maintainer's review.
      - uses: ./
