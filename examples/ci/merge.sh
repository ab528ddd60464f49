#!/usr/bin/env bash
# Writes one report on the N shards that shard.sh left in RESULTS, after waiting
# up to WAIT seconds for them. It fails if a shard failed or is lost, or if no
# shard ran a scenario.
set -euo pipefail
usage="usage: merge.sh RESULTS N [WAIT]"
results=${1:?$usage} n=${2:?$usage} wait=${3:-0}
[[ $n =~ ^[1-9][0-9]*$ && $wait =~ ^[0-9]+$ ]] || { echo "$usage" >&2; exit 2; }

mkdir -p "$results"
problems=()
for ((i = 1; i <= n; i++)); do
  status=$results/shard-$i-of-$n/status
  until [[ -f $status ]] || ((SECONDS >= wait)); do sleep 1; done
  if [[ ! -f $status ]]; then
    problems+=("Shard $i of $n is LOST, so the report may lack its scenarios.")
  elif [[ $(<"$status") != 0 ]]; then
    problems+=("Shard $i of $n FAILED. Its log also shows what saves no run, such as a build error.")
  fi
done

# One --runs for the whole tree: a shard that got no scenario has no runs of its own.
for file in report.html report.md junit.xml; do
  go tool wtgen report --runs "$results" --out "$results/$file" || {
    problems+=("There is no $file.")
    break
  }
done

if ((${#problems[@]} > 0)); then
  printf '\n%s\n' "${problems[@]}" | tee -a "$results/report.md" >&2
  exit 1
fi
echo "All $n shards passed: see $results/report.html"
