"""Starting apps, and talking to `transom attach`."""

import json
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FORMS = Path(__file__).parent / "forms"
BUILD = Path(os.environ["TRANSOM_TARGET"]) / "debug"
TRANSOM = BUILD / "transom"
PATIENCE_SECONDS = 30

TOOLKITS = {
    "gtk3": [sys.executable, str(FORMS / "gtk_form.py"), "3"],
    "gtk4": [sys.executable, str(FORMS / "gtk_form.py"), "4"],
    "qt": [sys.executable, str(FORMS / "qt_form.py")],
}


class RefusedError(Exception):
    """An error reply. Its text starts with its kind."""


class Pipe:
    """A server on standard input and output. It keeps all that it has been told."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.transcript: list[str] = []

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def call(self, method: str, **params: Any) -> Any:
        self.send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert self.process.stdout
        assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0], "no reply"
        line = self.process.stdout.readline().decode()
        self.transcript.append(line)
        reply = json.loads(line)
        if "error" in reply:
            raise RefusedError(reply["error"])
        return reply["result"]

    def outline(self) -> str:
        return str(self.call("ui.snapshot", elements=False)["tree"])

    def get(self, target: str, what: str = "value") -> Any:
        return self.call("ui.get", target=target, what=what)["value"]


class Mcp:
    """The tools of an MCP server."""

    def __init__(self, pipe: Pipe) -> None:
        self.pipe = pipe
        client = {"name": "tasks", "version": "1"}
        pipe.call("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        pipe.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def __call__(self, tool: str, **arguments: Any) -> str:
        result = self.pipe.call("tools/call", name=tool, arguments=arguments)
        text = "\n".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise RefusedError(text)
        return text


@contextmanager
def started(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def piped(*command: object, **environment: str) -> Iterator[Pipe]:
    ends = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started([str(word) for word in command], env=os.environ | environment, **ends) as process:
        yield Pipe(process)


@contextmanager
def running(command: list[str], **environment: str) -> Iterator[subprocess.Popen[bytes]]:
    """An app with settings of its own, from when it shows a window."""
    with tempfile.TemporaryDirectory() as home:
        settings = Path(home, "glib-2.0/settings/keyfile")
        settings.parent.mkdir(parents=True)
        # Or else the calculator downloads currency rates.
        settings.write_text("[org/gnome/calculator]\nrefresh-interval=0\n")
        folders = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], home)
        env = os.environ | folders | environment
        ends = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with started(command, env=env, cwd=home, **ends) as app:
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--pid", str(app.pid)]
            # A search fails if some window goes meanwhile, as one of winit's does at the start.
            while subprocess.run(search, capture_output=True, timeout=PATIENCE_SECONDS).returncode:
                assert app.poll() is None, f"{command} has ended"
            until_listed(app.pid)
            yield app


@contextmanager
def screen_reader_announced() -> Iterator[None]:
    """An egui app is on the accessibility bus only while this holds."""

    def set_status(is_on: str) -> None:
        for status in ("IsEnabled", "ScreenReaderEnabled"):
            call = "call --session -d org.a11y.Bus -o /org/a11y/bus -m"
            method = f"org.freedesktop.DBus.Properties.Set org.a11y.Status {status} <{is_on}>"
            subprocess.run(["gdbus", *call.split(), *method.split()], check=True)

    set_status("true")
    try:
        yield
    finally:
        set_status("false")


def xdotool(*words: object) -> str:
    return subprocess.check_output(["xdotool", *map(str, words)], text=True)


def window_of(pid: object) -> str:
    return xdotool("search", "--all", "--onlyvisible", "--pid", pid, "--name", "^Form$").split()[-1]


def click_by_hand(app: Pipe, toolkit: str, target: str) -> None:
    x, y, width, height = app.get(target, "rect")
    # GTK 3 counts the window manager's title bar as part of its window.
    y -= 20 if toolkit == "gtk3" else 0
    window = window_of(app.process.args[2])  # type: ignore[index]
    xdotool("mousemove", "--window", window, x + width // 2, y + height // 2, "click", 1)


def until_listed(pid: int) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (check := attach(pid, "--check")).returncode == 1 and "app_gone" in check.stderr:
        assert time.monotonic() < deadline, check.stderr
        time.sleep(0.1)


def attach(*arguments: object, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [str(word) for word in (TRANSOM, "attach", *arguments)]
    env = os.environ | environment
    return subprocess.run(
        command, env=env, input="", capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )


@contextmanager
def form(toolkit: str, *options: object, **environment: str) -> Iterator[Pipe]:
    with (
        running(TOOLKITS[toolkit], **environment) as app,
        piped(TRANSOM, "attach", app.pid, "serve", *options) as pipe,
    ):
        yield pipe
