# A gate for an agent that does not pass every trial. Copy this to .github/workflows/,
# and trials.sh, gate.sh, comment.sh and refresh.sh to ci/. Set the variable WT_MODEL
# and the secret OPENAI_API_KEY, and require the check "gate". The first push to main
# writes windtunnel/baseline.json, so the job "refresh" must be allowed to push there.
name: Wind Tunnel gate
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency: # one run at a time for each pull request, so that two cannot both add a comment
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
jobs:
  # Only this job runs the agent, and its token can write nothing.
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # a pull request is checked out as a merge, whose first parent is the base
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: ci/trials.sh results
        env:
          WT_RUNTIME: openai
          WT_MODEL: ${{ vars.WT_MODEL }}
          WT_TRIALS: "5"
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - run: ci/gate.sh results # add flags of wtgen gate here, such as --min-pass-rate 0.8
        if: always()
      - run: cat results/gate.md >>"$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate
          path: results
          overwrite: true

  comment:
    needs: gate
    if: ${{ !cancelled() && github.event_name == 'pull_request' }} # a red gate gets its comment too
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        continue-on-error: true # the comment then says that there is no report
        with:
          name: gate
          path: results
      - run: ci/comment.sh results "$NUMBER" "$COMMIT" "$RESULT"
        continue-on-error: true # the token of a fork's pull request cannot write
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          RESULT: ${{ needs.gate.result }}

  refresh:
    needs: gate
    if: needs.gate.result == 'success' && github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5 # it keeps the token, for the push
      - uses: actions/download-artifact@v5
        with:
          name: gate
          path: results
      - run: ci/refresh.sh results >>"$GITHUB_STEP_SUMMARY"
