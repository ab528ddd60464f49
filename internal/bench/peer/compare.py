"""Runs the same work on Wind Tunnel and on windtunnel-bench, and prints a Markdown table.

Usage, on Linux, in an environment that has requirements.txt: python compare.py [PART...]
The parts are trials, runs, lookup and import. The default is all.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PEER = Path(sys.executable).with_name("wt")
ROUNDS = 5

Command = list[str | Path]
Row = tuple[str, str, str, str]


@dataclass
class Cost:
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{span(self.seconds)}, {self.megabytes:.0f} MB"


def span(seconds: float) -> str:
    for unit, size in ("s", 1.0), ("ms", 1e-3):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def run(command: Command, code: int = 0, env: dict[str, str] | None = None) -> Cost:
    """Returns a command's wall time and peak memory, which GNU time reads."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-q", "-f", "%M", "-o", peak.name, *command],
            cwd=HERE,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode != code:
            sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return Cost(seconds, int(peak.read()) / 1024, done.stdout)


def in_turns(*commands: Command, code: int = 0) -> list[Cost]:
    """Runs the commands in turn, so that all meet the same load, and returns each one's median."""
    rounds = [[run(command, code) for command in commands] for _ in range(ROUNDS)]
    return [sorted(costs, key=lambda c: c.seconds)[ROUNDS // 2] for costs in zip(*rounds, strict=True)]


def against(work: str, ours: Cost, peer: Cost) -> Row:
    return work, str(ours), str(peer), f"{peer.seconds / ours.seconds:.1f} times faster"


def benchmark(binary: Path, name: str, times: str) -> Cost:
    cost = run([binary, "-test.run=^$", f"-test.bench={name}$", f"-test.benchtime={times}"])
    cost.seconds = float(re.findall(r"([\d.]+) ns/op", cost.output)[0]) / 1e9
    return cost


def trials(work: Path) -> Iterator[Row]:
    tests = work / "bench.test"
    peer: Command = [sys.executable, "trials.py"]
    one = in_turns([tests, "-test.run=TestOneTrial"], [*peer, "1", work / "peer-runs"])
    yield against("One trial, start to exit", *one)
    rounds = [
        (
            benchmark(tests, "BenchmarkTrialOverHTTP", "2000x").seconds,
            benchmark(tests, "BenchmarkTrial", "2000x").seconds,
            benchmark(tests, "BenchmarkBareCalls", "2000x").seconds,
            float(run([*peer, "200", work / "peer-runs"]).output.split()[-1]),
        )
        for _ in range(ROUNDS)
    ]
    ours, direct, bare, theirs = map(statistics.median, zip(*rounds, strict=True))
    yield "A trial of two calls over HTTP, saved", span(ours), span(theirs), f"{theirs / ours:.1f} times faster"
    yield "The same calls on a bare server", span(bare), "", f"a trial costs {ours / bare:.2f} times that"
    yield "A trial of two direct calls, saved", span(direct), "", ""
    yield "50 trials at once, 1 s latency", str(benchmark(tests, "Benchmark50AtOnce", "5x")), "", ""
    for name, way in ("Benchmark1000AtOnce", ""), ("Benchmark1000AtOnceOverHTTP", " over HTTP"):
        cost = benchmark(tests, name, "1x")
        left = ", ".join(f"{n} {what}" for n, what in re.findall(r"(\S+) (\w+)-left", cost.output))
        yield f"1,000 trials at once{way}, 1 s latency", str(cost), "", f"left over: {left}"


def runs(work: Path) -> Iterator[Row]:
    for n in 10_000, 100_000:
        fill = {"BENCH_RUNS_DIR": str(work / str(n)), "BENCH_RUNS": str(n)}
        run([work / "bench.test", "-test.run=TestFillRuns"], env=fill)
    os.sync()
    commands: dict[str, Command] = {
        "report, HTML": ["report", "--format", "html", "--out", work / "report.html"],
        "report, JSON": ["report", "--format", "json", "--out", work / "report.json"],
        "compare": ["compare", "--labels", "label_0", "label_1"],
        "triage": ["triage"],
    }
    for name, command in commands.items():
        ours, peer, large = in_turns(
            [work / "wtgen", *command, "--runs", work / "10000"],
            [PEER, *command, "--runs", work / "10000"],
            [work / "wtgen", *command, "--runs", work / "100000"],
            code=1 if name == "compare" else 0,
        )
        yield against(f"{name}, 10,000 runs", ours, peer)
        yield f"{name}, 100,000 runs", str(large), "", f"{large.seconds / ours.seconds:.1f} times the time"


def lookup(work: Path) -> Iterator[Row]:
    run(["go", "test", "-c", "-o", work / "mockmcp.test", ROOT / "mockmcp"])
    for kind in "exact", "keyed":
        names = [f"BenchmarkRecordedLookup/{kind}/^{n}" for n in (100, 10_000)]
        rounds = [[benchmark(work / "mockmcp.test", name, "100000x").seconds for name in names] for _ in range(ROUNDS)]
        few, many = map(statistics.median, zip(*rounds, strict=True))
        yield f"A lookup among 10,000 recordings, {kind}", span(many), "", f"{many / few:.2f} times that among 100"


def write_trace(path: Path, result: object) -> None:
    """Writes 50 MB of calls that each return result."""
    messages: list[object] = [{"role": "user", "parts": [{"type": "text", "content": "List the invoices."}]}]
    for i in range((50 << 20) // (len(json.dumps(result)) + 210)):
        call = {"type": "tool_call", "id": f"c{i}", "name": "list", "arguments": {"page": i}}
        response = {"type": "tool_call_response", "id": f"c{i}", "response": result}
        messages += [{"role": "assistant", "parts": [call]}, {"role": "tool", "parts": [response]}]
    messages.append({"role": "assistant", "parts": [{"type": "text", "content": "That is all."}]})
    path.write_text(json.dumps({"windtunnel_interchange": 1, "session": {"model": "m"}, "messages": messages}))


def imports(work: Path) -> Iterator[Row]:
    prose = "Lorem ipsum dolor sit amet, the key point is here. "
    shapes: dict[str, object] = {
        "JSON rows": [{"invoice": "INV-1042", "status": "overdue", "amount": 1840.5}] * 30,
        "tiny calls": {"ok": True},
        "10 KB texts": prose * 200,
        "1 MB texts": prose * 20_000,
    }
    trace = work / "large.wtin.json"
    for name, result in shapes.items():
        write_trace(trace, result)
        command: Command = ["import", "--force", "--trace", trace, "--out"]
        costs = in_turns([work / "wtgen", *command, work / "ours"], [PEER, *command, work / "theirs"])
        yield against(f"Import of 50 MB, {name}", *costs)


PARTS: dict[str, Callable[[Path], Iterator[Row]]] = {
    "trials": trials,
    "runs": runs,
    "lookup": lookup,
    "import": imports,
}


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run(["go", "build", "-o", work / "wtgen", ROOT / "cmd/wtgen"])
        run(["go", "test", "-c", "-o", work / "bench.test", HERE.parent])
        print("| Work | Wind Tunnel | Peer | Ratio |\n|---|---|---|---|")
        for part in parts:
            for row in PARTS[part](work):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(__doc__)
    main(sys.argv[1:] or list(PARTS))
