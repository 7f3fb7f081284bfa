# Copy to .github/workflows/claims.yml. Fails a pull request that changes paths another agent holds.
name: claims
on: pull_request
permissions:
  contents: read
jobs:
  claims:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Set the repository variable GIT_CLAIM_PACKAGE to the git URL or tarball URL that you install from.
      - run: npm install --global "${PACKAGE:?set the variable GIT_CLAIM_PACKAGE}"
        env:
          PACKAGE: ${{ vars.GIT_CLAIM_PACKAGE }}
      - run: git claim check --range "origin/$GITHUB_BASE_REF..HEAD" --branch "$GITHUB_HEAD_REF"
