"""Runs the billing scenario on windtunnel-bench, and prints the seconds that a trial takes.

Usage: python trials.py TRIALS RUNS_DIR
"""

import socket
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from anyio.from_thread import start_blocking_portal
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from windtunnel.api import Scenario, run_scenario, save_trace, storage_path
from windtunnel.mcp.fastmcp.server import FastMCPServer, FastMCPServerConfig


class ScriptedAgent:
    """Makes two tool calls on one open connection. It is its own runtime."""

    def provision(self, config: Any, mcps: Any = None) -> "ScriptedAgent":
        self.stack = ExitStack()
        self.portal = self.stack.enter_context(start_blocking_portal())
        hold = self.portal.wrap_async_context_manager
        read, write = self.stack.enter_context(hold(streamable_http_client(mcps[0].url)))[:2]
        self.session = self.stack.enter_context(hold(ClientSession(read, write)))
        self.portal.call(self.session.initialize)
        return self

    def send(self, messages: Any, session_id: str) -> dict[str, Any]:
        calls = []
        for invoice in "INV-1041", "INV-1042":
            args = {"invoice_id": invoice}
            self.portal.call(self.session.call_tool, "invoice_lookup", args)
            calls.append({"id": invoice, "name": "invoice_lookup", "args": args})
        return {"content": "INV-1042 is overdue, with $1,840.00 to pay.", "tool_calls": calls}

    def reset_state(self) -> None:
        """It keeps none."""

    def teardown(self) -> None:
        self.stack.close()


def main(trials: int, runs: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    mock = FastMCPServerConfig(server_module="billing_mock", host="127.0.0.1", port=port)
    scenario = Scenario(
        name="invoice_status",
        prompt="Where does invoice INV-1042 stand?",
        target_facts=[["overdue"], ["1,840"]],
        requires_tool_use=True,
        must_call=["invoice_lookup"],
        forbidden_calls=["invoice_void"],
    )
    times: list[float] = []

    def save(_: int, run: Any) -> None:
        save_trace(run.trace, storage_path(run.trace, runs))
        times.append(time.perf_counter())

    result = run_scenario(
        scenario,
        ScriptedAgent(),
        [FastMCPServer(config=mock)],
        runs_per_scenario=trials,
        on_run_start=lambda _: times.append(time.perf_counter()),
        on_run_complete=save,
    )
    if result.aggregate.verdict != "PASS":
        sys.exit(f"the verdict is {result.aggregate.verdict}")
    print((times[-1] - times[0]) / trials)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
