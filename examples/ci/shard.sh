#!/usr/bin/env bash
# Runs one share of the scenarios, from the module's root. It leaves its runs and
# then its exit status in RESULTS/shard-I-of-N, for merge.sh. A warning fails it.
set -euo pipefail
usage="usage: shard.sh RESULTS I N"
results=${1:?$usage} i=${2:?$usage} n=${3:?$usage}

mkdir -p "$results"
out=$(cd "$results" && pwd)/shard-$i-of-$n
rm -rf "$out"
mkdir "$out"

status=0
CI=true WT_STRICT=1 WT_SHARD=$i/$n WT_RUNS_DIR=$out/runs go test -timeout 50m ./windtunnel/... || status=$?

# The rename keeps a waiting merge.sh from reading an empty file.
echo "$status" >"$out/status.tmp"
mv "$out/status.tmp" "$out/status"
exit "$status"
