#!/usr/bin/env bash
# Posts RESULTS/gate.md on a pull request, or updates the comment that it posted before.
# RESULT is how the job "gate" ended for COMMIT. It needs gh, and GH_TOKEN.
set -euo pipefail
usage="usage: comment.sh RESULTS NUMBER COMMIT RESULT"
results=${1:?$usage} number=${2:?$usage} commit=${3:?$usage} result=${4:?$usage}
marker='<!-- windtunnel-gate -->'
author='github-actions[bot]' # whose token GH_TOKEN is
issues=repos/$GITHUB_REPOSITORY/issues

colour=red
[[ $result != success ]] || colour=green
mkdir -p "$results"
{
  echo "$marker"
  echo "**The gate is $colour** for $commit ([log and runs]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID))."
  echo
  head -c 60000 "$results/gate.md" || echo "The job left no report." # GitHub refuses more than 65,536 characters
} >"$results/comment.md"

# Anyone can write the marker, so the author must fit too.
ids=$(gh api --paginate "$issues/$number/comments" \
  --jq ".[] | select(.user.login == \"$author\" and (.body | startswith(\"$marker\"))) | .id")

if [[ $ids ]]; then
  gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$results/comment.md"
else
  gh api --silent --method POST "$issues/$number/comments" --field "body=@$results/comment.md"
fi
