"""Plays github-gate.yml through the history of a small repository. .ci/recipes runs it.

Its argument is a Go module, with the scripts in ci/ and gate_test.go in windtunnel/.
The workflow comes on standard input, as JSON.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from github import BOT, Api, Run, git

AUTHOR = ("-c", "user.name=test", "-c", "user.email=test@example.com")
BASELINE = "windtunnel/baseline.json"
MARKER = "<!-- windtunnel-gate -->"

workflow = json.load(sys.stdin)
app = Path(sys.argv[1])
origin = app.with_name("origin.git")
api = Api()


def commit(subject: str) -> str:
    git(app, "add", "--all")
    git(app, *AUTHOR, "commit", "--quiet", "--allow-empty", "-m", subject)
    return git(app, "rev-parse", "HEAD")


def start(context: dict[str, str], env: dict[str, str], fork: bool = False) -> Run:
    context |= {"vars.WT_MODEL": "", "secrets.OPENAI_API_KEY": ""}
    return Run(workflow, api, origin, app.with_name("runner"), context, {"WT_RUNTIME": "usual"} | env, fork)


def push(**env: str) -> Run:
    """Pushes what has changed in app to main, and returns the run that this starts."""
    sha = commit("Change the agent")
    git(app, "push", "--quiet", str(origin), "HEAD:refs/heads/main")
    return start({"github.event_name": "push", "github.ref": "refs/heads/main", "github.sha": sha}, env)


def pull_request(fork: bool = False, **env: str) -> Run:
    """Proposes what has changed in app, and returns the run on its merge with main."""
    head = commit("Propose a change")
    git(app, "push", "--quiet", "--force", str(origin), "HEAD:refs/pull/7/head")
    merge = git(origin, *AUTHOR, "commit-tree", "-p", "main", "-p", head, "-m", "Merge", f"{head}^{{tree}}")
    git(origin, "update-ref", "refs/pull/7/merge", merge)
    context = {
        "github.event_name": "pull_request",
        "github.ref": "refs/pull/7/merge",
        "github.sha": merge,
        "github.event.pull_request.number": "7",
        "github.event.pull_request.head.sha": head,
    }
    return start(context, env, fork)


def comment() -> str:
    """Returns the gate's one comment, and checks that it has touched no other."""
    assert [c["body"] for c in api.comments[: len(others)]] == others, "another's comment was changed"
    (own,) = api.comments[len(others) :]
    return str(own["body"])


def expect(rule: str, run: Run, results: str, text: str, *wanted: str, commits: int = 0) -> None:
    """Checks how the jobs ended, what a text has, and how many commits the workflow added to main."""
    got = " ".join(f"{name}={result}" for name, result in run.results.items() if result != "skipped")
    faults = [f"want {results}, got {got}"] if got != results else []
    faults += [f"want {part!r} in:\n{text}" for part in wanted if part not in " ".join(text.split())]
    added = int(git(origin, "rev-list", "--count", "--author=github-actions", f"{run.context['github.sha']}..main"))
    if added != commits:
        faults.append(f"want {commits} commits by the workflow, got {added}")
    if faults:
        sys.exit(f"{run.log}{run.summary}\nFAIL gate: {rule}: " + "\n".join(faults))
    print(f"ok   gate: {rule}", flush=True)
    git(app, "fetch", "--quiet", str(origin), "main")
    git(app, "reset", "--quiet", "--hard", "FETCH_HEAD")


def green(rule: str, run: Run, *wanted: str) -> None:
    expect(rule, run.play(), "gate=success comment=success", comment(), "The gate is green", *wanted)
    assert run.summary and comment().endswith(run.summary), "the comment and the job's summary differ"


def red(rule: str, run: Run, *wanted: str) -> None:
    expect(rule, run.play(), "gate=failure comment=success", comment(), "The gate is red", *wanted)
    assert run.summary and comment().endswith(run.summary), "the comment and the job's summary differ"


def last_commit() -> str:
    return git(origin, "log", "-1", "--format=%B", "main")


os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
git(app, "init", "--quiet", "--initial-branch=main")
git(app, "init", "--quiet", "--initial-branch=main", "--bare", str(origin))
git(origin, "config", "uploadpack.allowAnySHA1InWant", "true")

# These push the gate's own comment to the second page, and two of them resemble it.
api.add("reader", f"{MARKER} quoted")
api.add(BOT, f"Another workflow's comment, which mentions {MARKER}")
for _ in range(100):
    api.add("reader", "A remark.")
others = [c["body"] for c in api.comments]

run = push(WT_SCENARIO="misspelt").play()
expect("no run at all is red, and makes no first baseline", run, "gate=failure", run.summary, "cannot be a baseline")
red("a pull request without a baseline is red", pull_request(), f"There is no {BASELINE}")
run = push().play()
expect("the first push writes a baseline", run, "gate=success refresh=success", last_commit(), "15 of 20", commits=1)

green("an unchanged agent is green though trials fail, and the comment is updated", pull_request(), "75% to 75%")
run = pull_request(WT_RUNTIME="fallen", WT_LABEL="it's $(echo no) {owner}")
red("a fallen agent is red, and no shell reads the report", run, ": worse", "echo no", "{owner}")
red("a lost WT_RUNTIME is red", pull_request(WT_RUNTIME=""), "TestSums/alpha failed")
red("a warning is red, even where trials fail", pull_request(FORBID="wipe_disk"), "hard/verdict has a warning")
red("a failed test that is no trial is red", pull_request(FAULT="test"), "TestOther failed")
red("an INVALID batch is red", pull_request(WT_MODEL="no-script-has-one"), "alpha/verdict is INVALID")
red("a panic is red", pull_request(FAULT="panic"), "ended early")
(app / "windtunnel/added").mkdir()
(app / "windtunnel/added/added_test.go").write_text("package added\n\nvar _ = undefined\n")
red("a build error is red, even if no scenario goes missing", pull_request(), "added did not build")

red("a missing scenario is red", pull_request(SCENARIOS="beta gamma"), "alpha is missing")
lines = (app / BASELINE).read_text().splitlines(keepends=True)
(app / BASELINE).write_text("".join(line for line in lines if '"alpha"' not in line))
run = pull_request(SCENARIOS="beta gamma")
green("a scenario can leave the baseline, but not in silence", run, f"changes {BASELINE}", "alpha is missing")

run = pull_request(fork=True).play()
expect("a token that cannot comment leaves the verdict alone", run, "gate=success comment=success", run.log, "HTTP 403")
run.fork = False  # the same run again, as if its job "gate" had been lost with its runner
run.results["gate"] = run.context["needs.gate.result"] = "failure"
shutil.rmtree(run.home / "gate")
run.play("comment")
expect("a lost job leaves no green comment", run, "gate=failure comment=success", comment(), "is red", "no report")

run = push(WT_RUNTIME="fallen").play()
expect("a red main does not refresh", run, "gate=failure", run.summary, ": worse")

# One run's job "refresh" is played three times: refused, overtaken, and as usual.
run = push(WT_TRIALS="3").play("gate")
hook = origin / "hooks/pre-receive"
hook.parent.mkdir(exist_ok=True)
hook.write_text("#!/bin/sh\nexit 1\n")
hook.chmod(0o755)
run.play("refresh")
expect("a refused push is red", run, "gate=success refresh=failure", run.summary, "was refused")
hook.unlink()

commit("Overtake the run")
git(app, "push", "--quiet", str(origin), "HEAD:main")
run.play("refresh")
expect("a run that was overtaken pushes nothing", run, "gate=success refresh=success", run.summary, "moved on")

git(origin, "update-ref", "refs/heads/main", run.context["github.sha"])
run.play("refresh")
rule = "a refresh is committed with its notes and [skip ci]"
expect(rule, run, "gate=success refresh=success", last_commit(), "[skip ci]", "lowers the bar", commits=1)
assert "lowers the bar" in run.summary, "the job's summary lacks the notes"
assert git(origin, "diff", "--name-only", "main^", "main") == BASELINE, "the refresh changed another file"
