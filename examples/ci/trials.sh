#!/usr/bin/env bash
# Runs the scenarios into an empty RESULTS/runs, from the module's root. Failed trials
# are left for gate.sh to judge. Whatever else fails go test, such as a build error, a
# lost WT_RUNTIME or a warning, fails this script and is listed in RESULTS/faults.txt.
set -euo pipefail
results=${1:?usage: trials.sh RESULTS}

mkdir -p "$results"
results=$(cd "$results" && pwd)
rm -rf "$results/runs" "$results/faults.txt"
mkdir "$results/runs"

# The log quotes the model, so GitHub must not take a line of it for a workflow command.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
status=0
CI=true WT_STRICT=1 WT_RUNS_DIR=$results/runs go test -json -timeout 50m ./windtunnel/... |
  tee "$results/test.json" |
  jq --unbuffered -j '.Output // empty | select(test("^ *(=== |--- PASS)") | not)' || status=$?
echo "::$resume::"

# go test exits with 1 for a failed trial and for a build error alike, so its events
# must tell them apart. A trial and a batch each have the attribute "verdict". Their
# failure explains that of their subtests and of their parents, and any other is a fault.
jq -rs --argjson status "$status" '
  def name: [.Package, .Test // empty] | join(" ");
  def parents: split(" ") as [$package, $test] | select($test)
    | $package, ($test | split("/") | "\($package) \(.[:range(1; length)] | join("/"))");
  def having(condition): map(select(condition) | name) | unique;
  def verdict($value): .Action == "attr" and .Key == "verdict" and .Value == $value;
  having(verdict("FAIL") or verdict("INVALID")) as $judged
  | having(verdict("INVALID") and (.Test | endswith("/verdict"))) as $invalid
  | having(.Action == "fail" and .Test) as $tests
  | having(.Action == "fail" and .Test == null) as $packages
  | having(.Output == "FAIL\n" and .Test == null) as $finished
  | having(.Action == "attr" and .Key == "warning") as $warned
  | ($judged + $warned + ([$tests[] | parents] | unique)) as $explained
  | INDEX($judged[]; .) as $trials
  | (($packages - $finished)[] | "\(.) did not build, or ended early"),
    ($invalid[] | "\(.) is INVALID"),
    ($warned[] | "\(.) has a warning"),
    (($tests + $finished - $explained)[] | select(any(parents; $trials[.]) | not) | "\(.) failed"),
    (select($status > 1 or $status == 1 and $packages == []) | "go test ended with status \($status)")
' "$results/test.json" >"$results/faults.tmp"

# The rename keeps gate.sh from taking an unfinished list for an empty one.
mv "$results/faults.tmp" "$results/faults.txt"
cat "$results/faults.txt" >&2
[[ ! -s $results/faults.txt ]]
