#!/usr/bin/env bash
# Judges the runs that trials.sh left in RESULTS, and writes why to RESULTS/gate.md.
# Further arguments go to wtgen gate. After a push that is not worse, it also leaves
# the next baseline and the notes on it in RESULTS, for refresh.sh.
set -euo pipefail
results=${1:?usage: gate.sh RESULTS [flags of wtgen gate]}
flags=("${@:2}")
event=${GITHUB_EVENT_NAME:?must be push or pull_request}
baseline=windtunnel/baseline.json
next=$results/baseline.json

mkdir -p "$results"
rm -f "$next" "$results/notes.txt"
exec >"$results/gate.md"

alert() { printf '> [!%s]\n> **%s** %s\n\n' "$@"; }

# quote shows the start of a file as a block of code, in which Markdown has no effect.
quote() { sed -n '1,20s/^/    /p' "$1" && echo; }

# stop ends the script with a red verdict: stop HEADLINE ADVICE [FILE]
stop() {
  alert CAUTION "$1" "$2"
  [[ -z ${3-} ]] || quote "$3"
  echo "$1 $2" >&2
  exit 1
}

# gate prints the verdict against a baseline, or else why there is none.
gate() {
  local status=0
  go tool wtgen gate --runs "$results/runs" --baseline "$1" --format markdown "${flags[@]}" 2>"$results/errors.txt" || status=$?
  echo
  [[ ! -s $results/errors.txt ]] || quote "$results/errors.txt"
  return "$status"
}

write_next() {
  [[ ! -f $baseline ]] || cp "$baseline" "$next" # so that the notes say how the bar moves
  go tool wtgen baseline --runs "$results/runs" --out "$next" >"$results/notes.txt" 2>"$results/errors.txt" ||
    stop "These runs cannot be a baseline." "The reason follows." "$results/errors.txt"
}

[[ -f $results/faults.txt ]] || stop "The scenarios did not run to their end." "See the job's log."
[[ ! -s $results/faults.txt ]] || stop "More went wrong than failed trials." "The job's log has the reasons." "$results/faults.txt"

if [[ ! -f $baseline ]]; then
  [[ $event == push ]] || stop "There is no $baseline." "A push to main writes the first, or commit one that wtgen baseline wrote."
  write_next
  # Runs cannot be worse than themselves, but they can miss a floor that was stated.
  gate "$next" >"$results/first.md" || { cat "$results/first.md"; stop "These runs are not fit to be the first baseline." "See the report."; }
  alert NOTE "There was no baseline, so nothing was compared." "These runs are the first."
  exit
fi

# A pull request is judged by its own baseline, so that it can remove a scenario or accept
# a fall. If that is not the base's, the report begins by saying so, and has both verdicts.
changed=
[[ $event == push ]] || changed=$(git diff --name-only HEAD^1 HEAD -- "$baseline")
if [[ $changed ]]; then
  alert WARNING "This pull request changes $baseline, and is judged by its own version." "Review that change, since it can lower the bar."
  echo "::warning file=$baseline::This pull request changes the baseline by which it is judged." >&2
fi

status=0
gate "$baseline" || status=$?

if [[ $changed ]] && git show "HEAD^1:./$baseline" >"$results/base.json" 2>/dev/null; then
  printf -- "---\n\n**By the base branch's baseline, which does not decide:**\n\n"
  gate "$results/base.json" || true
fi

if ((status != 0)); then
  echo "The gate is red. The job's summary says why." >&2
  exit 1
fi
[[ $event != push ]] || write_next
