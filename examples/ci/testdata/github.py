"""A stand-in for as much of GitHub as github-gate.yml uses: a runner, and the API for comments."""

import json
import os
import re
import shutil
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

BOT = "github-actions[bot]"
ISSUES = "/repos/example/app/issues"
PAGE_SIZE = 30


def git(folder: Path, *args: str) -> str:
    return subprocess.check_output(["git", *args], cwd=folder, text=True).strip()


class Api(HTTPServer):
    """Keeps the comments of pull request 7. The token "write" may change them."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.comments: list[dict[str, Any]] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, author: str, body: str) -> dict[str, Any]:
        self.comments.append({"id": 3_000_000_000 + len(self.comments), "user": {"login": author}, "body": body})
        return self.comments[-1]

    def environment(self) -> dict[str, str]:
        """gh speaks plain HTTP to github.localhost, and this server is its proxy for every host."""
        url = f"http://127.0.0.1:{self.server_port}"
        return {
            "GH_HOST": "github.localhost",
            "GH_TELEMETRY": "false",
            "GH_NO_UPDATE_NOTIFIER": "1",
            "HTTP_PROXY": url,
            "HTTPS_PROXY": url,
            "NO_PROXY": "",
            "no_proxy": "",
        }


class Handler(BaseHTTPRequestHandler):
    server: Api

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path != f"{ISSUES}/7/comments":
            return self.reply(404, {"message": "Not Found"})
        query = parse_qs(url.query)
        page, size = int(query.get("page", [1])[0]), min(100, int(query.get("per_page", [PAGE_SIZE])[0]))
        link = ""
        if page * size < len(self.server.comments):
            link = f'<{url._replace(query=f"per_page={size}&page={page + 1}").geturl()}>; rel="next"'
        self.reply(200, self.server.comments[(page - 1) * size : page * size], link)

    def write(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        route = f"{self.command} {urlsplit(self.path).path}"
        if self.headers["Authorization"] != "token write":
            return self.reply(403, {"message": "Resource not accessible by integration"})
        if route == f"POST {ISSUES}/7/comments":
            return self.reply(201, self.server.add(BOT, body))
        for comment in self.server.comments:
            if route == f"PATCH {ISSUES}/comments/{comment['id']}":
                comment["body"] = body
                return self.reply(200, comment)
        self.reply(404, {"message": "Not Found"})

    do_POST = do_PATCH = write

    def reply(self, status: int, value: object, link: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        if link:
            self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


@dataclass
class Run:
    """One run of a workflow, whose jobs are played one at a time.

    The run: steps are real. Checkouts and artifacts are imitated, and an action
    or an expression that is not known here is an error.
    """

    workflow: dict[str, Any]
    api: Api
    origin: Path
    home: Path
    context: dict[str, str]
    overrides: dict[str, str]  # these win over a step's own variables
    fork: bool = False
    results: dict[str, str] = field(default_factory=dict)
    summary: str = ""
    log: str = ""

    def __post_init__(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir()

    def expand(self, text: str) -> str:
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: self.context[match[1]], text)

    def holds(self, condition: str, succeeded: bool) -> bool:
        """Evaluates an if:, which asks for success so far unless it calls a status function."""
        terms = condition.removeprefix("${{ ").removesuffix(" }}").split(" && ") if condition else []
        comparisons = [term.split(" == ") for term in terms if term not in ("always()", "!cancelled()")]
        if len(comparisons) == len(terms) and not succeeded:
            return False
        return all(self.context[name] == value.strip("'") for name, value in comparisons)

    def play(self, *names: str) -> "Run":
        for name in names or self.workflow["jobs"]:
            job = self.workflow["jobs"][name]
            self.results[name] = "skipped"
            if self.holds(job.get("if", ""), "needs" not in job or self.results[job["needs"]] == "success"):
                self.results[name] = "success" if self.play_job(job) else "failure"
            self.context[f"needs.{name}.result"] = self.results[name]
        return self

    def play_job(self, job: dict[str, Any]) -> bool:
        permissions = {} if self.fork else job.get("permissions", self.workflow["permissions"])
        self.context["github.token"] = permissions.get("pull-requests", "read")
        workspace = self.home / "workspace"  # always the same path, so that Go's cache serves
        shutil.rmtree(workspace, ignore_errors=True)
        workspace.mkdir()
        succeeded = True
        for step in job["steps"]:
            if self.holds(step.get("if", ""), succeeded):
                passed = self.shell(step, workspace) if "run" in step else self.action(step, workspace, permissions)
                succeeded &= passed or step.get("continue-on-error", False)
        return succeeded

    def action(self, step: dict[str, Any], workspace: Path, permissions: dict[str, str]) -> bool:
        name, inputs = step["uses"].split("@")[0], step.get("with", {})
        if name == "actions/checkout":
            commit = self.context["github.sha"]
            git(workspace, "init", "--quiet")
            git(workspace, "remote", "add", "origin", self.origin.as_uri())
            git(workspace, "fetch", "--quiet", f"--depth={inputs.get('fetch-depth', 1)}", "origin", commit)
            git(workspace, "checkout", "--quiet", commit)
            if permissions.get("contents") != "write" or not inputs.get("persist-credentials", True):
                git(workspace, "remote", "set-url", "--push", "origin", str(self.home / "no-permission"))
        elif name == "actions/upload-artifact":
            shutil.copytree(workspace / inputs["path"], self.home / inputs["name"])
        elif name == "actions/download-artifact":
            if not (self.home / inputs["name"]).exists():
                return False
            shutil.copytree(self.home / inputs["name"], workspace / inputs["path"])
        elif name != "actions/setup-go":
            raise ValueError(f"the runner does not know the action {name}")
        return True

    def shell(self, step: dict[str, Any], workspace: Path) -> bool:
        if "${{" in step["run"]:
            raise ValueError(f"an expression must reach the shell as a variable: {step['run']}")
        summary = self.home / "summary.md"
        summary.write_text("")
        env = {name: value for name, value in os.environ.items() if not name.startswith(("GH_", "GITHUB_", "WT_"))}
        env |= {
            "GITHUB_EVENT_NAME": self.context["github.event_name"],
            "GITHUB_REF": self.context["github.ref"],
            "GITHUB_REPOSITORY": "example/app",
            "GITHUB_RUN_ID": "1",
            "GITHUB_SERVER_URL": "https://github.example",
            "GITHUB_STEP_SUMMARY": str(summary),
            "GH_CONFIG_DIR": str(self.home / "gh"),
        }
        env |= {name: self.expand(value) for name, value in step.get("env", {}).items()}
        env |= self.api.environment() | self.overrides
        ended = subprocess.run(
            ["bash", "-ec", step["run"]],
            cwd=workspace,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.log += f"$ {step['run']}\n{ended.stdout}"
        self.summary += summary.read_text()
        return ended.returncode == 0
