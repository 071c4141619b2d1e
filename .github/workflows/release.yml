name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions: {}

jobs:
  check:
    permissions:
      contents: read
    uses: ./.github/workflows/check.yml

  # The only job that may write runs none of the project's code.
  draft:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: package-*
          merge-multiple: true
      - run: sha256sum -- * >SHA256SUMS
      - name: Make a draft, for a person to publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
