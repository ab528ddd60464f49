#!/usr/bin/env bash
# Commits the baseline that gate.sh left in RESULTS, pushes it to the branch that was
# tested, and prints what happened as Markdown. If the branch has moved on, it pushes
# nothing: the baseline would be older than the code, and the newer commit has its own run.
set -euo pipefail
results=${1:?usage: refresh.sh RESULTS}
branch=${GITHUB_REF:?must name the branch, as in refs/heads/main}
baseline=windtunnel/baseline.json
tested=$(git rev-parse HEAD)

cp "$results/baseline.json" "$baseline"
git add "$baseline"
if git diff --cached --quiet; then
  echo "The baseline is unchanged."
  exit
fi

# A push with the job's own token starts no run, and [skip ci] does the same for any other token.
{ printf 'Refresh the Wind Tunnel baseline [skip ci]\n\n' && fmt -s -w 72 "$results/notes.txt"; } |
  git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit --quiet --file -

# The lease lets the push through only if the branch is still at the tested commit, so nothing is overwritten.
if git push --quiet --force-with-lease="$branch:$tested" origin "HEAD:$branch"; then
  printf '# The baseline was refreshed\n\n'
  git log -1 --format=%b | sed 's/^/    /'
  exit
fi
tip=$(git ls-remote --exit-code origin "$branch")
if [[ $tip == "$tested"* ]]; then
  echo "The push was refused, so the baseline stays as it is. Let this job push to $branch, or commit baseline.json from the artifact \"gate\"."
  exit 1
fi
echo "The branch has moved on, so the refresh is left to the run of its newer commit."
