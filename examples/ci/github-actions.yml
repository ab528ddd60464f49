# Copy this to .github/workflows/, and shard.sh and merge.sh to ci/. Set the
# variable WT_MODEL and the secret OPENAI_API_KEY, and require the check "report".
name: Wind Tunnel
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  SHARDS: "4" # as many as the matrix has
jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: ci/shard.sh results "$SHARD" "$SHARDS"
        env:
          SHARD: ${{ matrix.shard }}
          WT_RUNTIME: openai
          WT_MODEL: ${{ vars.WT_MODEL }}
          WT_TRIALS: "5"
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: results
          overwrite: true

  report:
    needs: shard
    if: always() # a job that is skipped would count as a passed check
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
          path: results
      - run: ci/merge.sh results "$SHARDS"
      - run: cat results/report.md >>"$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: |
            results/report.html
            results/junit.xml
          overwrite: true
      - name: Fail if a shard's job did not succeed
        if: needs.shard.result != 'success' # its artifact may be from an earlier attempt
        run: exit 1
