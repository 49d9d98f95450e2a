"""A fresh app for each task, and an MCP client on stdio that reaches it."""

import json
import os
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from .agent import Peer, TaskError, Transom
from .witness import Screen
from .written import MANY_NOTES, App

PATIENCE = 60


@dataclass(frozen=True)
class Rig:
    """One run of an app. With no `display`, Transom runs it headless."""

    app: App
    folder: Path
    display: str | None

    def screen(self) -> Screen | None:
        return Screen.read(self._witness) if self._witness.exists() else None

    async def until(self, holds: Callable[[Screen], bool], otherwise: str) -> None:
        with anyio.move_on_after(PATIENCE):
            while not ((screen := self.screen()) and holds(screen)):  # noqa: ASYNC110
                await anyio.sleep(0.05)
            return
        raise TaskError(otherwise)

    @asynccontextmanager
    async def transom(self) -> AsyncIterator[Transom]:
        if self.display is None:
            async with self._client(*self._command(), "mcp") as client:
                await self._started()
                yield Transom(client)
            return
        with self._window():
            await self._started()
            async with self._client(*self._command(), "mcp", "--attach", "--dev") as client:
                yield Transom(client)

    @asynccontextmanager
    async def peer(self) -> AsyncIterator[Peer]:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        with self._window("--inspection", str(port)):
            await self._started()
            async with self._client(os.environ["EGUI_MCP"]) as client:
                # This call is not counted.
                await Peer(client).call("attach", host="127.0.0.1", port=port)
                yield Peer(client)

    @property
    def _witness(self) -> Path:
        return self.folder / "witness"

    def _command(self) -> list[str]:
        program = str(Path(os.environ["TRANSOM_BUILD"]) / "transom-task-app")
        command = [program, self.app.removeprefix("many-"), "--witness", str(self._witness)]
        if self.app == "many-notes":
            (self.folder / "data").write_text(json.dumps({"notes": MANY_NOTES}))
            command += ["--data", str(self.folder / "data")]
        return command

    async def _started(self) -> None:
        """The app has drawn the same thing twice, half a second apart."""
        await self.until(lambda _: True, "the app did not start")
        before = None
        while (now := self.screen()) != before:
            before = now
            await anyio.sleep(0.5)

    def _client(self, program: str, *arguments: str) -> Client:
        environment = {"TRANSOM_DIR": str(self.folder)}
        child = StdioServerParameters(command=program, args=list(arguments), env=environment)
        return Client(child, read_timeout_seconds=PATIENCE)

    @contextmanager
    def _window(self, *flags: str) -> Iterator[None]:
        environment = {"TRANSOM_DIR": str(self.folder), "DISPLAY": self.display or ""}
        environment["WINIT_X11_SCALE_FACTOR"] = "1"
        with _process([*self._command(), *flags], environment):
            yield


@contextmanager
def rig(app: App, display: str | None) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory() as folder:
        yield Rig(app, Path(folder), display)


@contextmanager
def xvfb() -> Iterator[str]:
    """A display of our own. The server picks its number, and prints that once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1100x24", "-noreset"]
    with _process([*command, "-nolisten", "tcp"], dict(os.environ)) as server:
        assert server.stdout
        yield f":{server.stdout.readline().strip()}"


@contextmanager
def _process(command: list[str], environment: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
