"""An app in a window, and callers of it on the line protocol."""

import base64
import json
import secrets
import socket
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notes import BUILD, PROGRAM

from .desktop import Desktop, Rect, Window, process
from .waiting import PATIENCE, until

Json = dict[str, Any]

EVERYTHING = "protected_operator,read_private,act_private,edit_tree"


def step(method: str, **params: object) -> Json:
    return {"method": method, "params": params}


@dataclass(frozen=True)
class Pending:
    """A call that has been sent."""

    connection: socket.socket

    def reply(self) -> Json:
        with self.connection, self.connection.makefile(encoding="utf-8") as lines:
            reply: Json = json.loads(lines.readline())
            return reply

    def result(self) -> Json:
        reply = self.reply()
        assert reply["ok"], reply
        result: Json = reply["result"]
        return result

    def refusal(self) -> str:
        reply = self.reply()
        assert not reply["ok"], reply
        kind: str = reply["detail"]["kind"]
        return kind


@dataclass(frozen=True)
class Caller:
    socket_path: str
    credentials: Json

    def send(self, method: str, /, **params: object) -> Pending:
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(2 * PATIENCE)
        connection.connect(self.socket_path)
        request = {**self.credentials, "method": method, "params": params}
        connection.sendall(json.dumps(request).encode() + b"\n")
        return Pending(connection)

    def call(self, method: str, /, **params: object) -> Json:
        return self.send(method, **params).result()

    def refusal(self, method: str, /, **params: object) -> str:
        return self.send(method, **params).refusal()

    def get(self, id: str, what: str = "text") -> Any:  # noqa: ANN401
        return self.call("ui.get", id=id, what=what)["value"]

    def rect(self, id: str) -> Rect:
        self.wait_for(id)
        return Rect(*self.get(id, "rect"))

    def outline(self, **params: object) -> str:
        outline: str = self.call("ui.snapshot", **params)["tree"]
        return outline

    def grant(self) -> list[str]:
        grant: list[str] = self.call("agent.grant")["grant"]
        return grant

    def wait_for(self, id: str, condition: str = "element") -> None:
        self.call("ui.wait", id=id, timeout_ms=PATIENCE * 1000, **{"for": condition})

    def wait_until(self, id: str, value: object, what: str = "text") -> None:
        until(lambda: self.get(id, what) == value, f"the {what} of {id} to be {value!r}")

    def screenshot(self, **params: object) -> bytes:
        return base64.b64decode(self.call("ui.screenshot", **params)["png"])

    def subscribe(self, **filters: object) -> "Subscription":
        return Subscription(self, self.call("events.subscribe", **filters)["subscription"])


@dataclass(frozen=True)
class Subscription:
    caller: Caller
    id: int

    def poll(self, timeout_ms: int = PATIENCE * 1000) -> Pending:
        return self.caller.send(
            "events.poll", subscription=self.id, timeout_ms=timeout_ms, max=1000
        )

    def up_to(self, **wanted: object) -> list[Json]:
        """The events that come, until there is one with these members."""
        events: list[Json] = []
        while not any(wanted.items() <= event.items() for event in events):
            more = self.poll().result()["events"]
            assert more, f"no event {wanted} among {events}"
            events += more
        return events


@dataclass(frozen=True)
class App:
    process: subprocess.Popen[str]
    desktop: Desktop
    folder: Path
    endpoints: dict[str, str]
    main: Window

    @property
    def port(self) -> str:
        return self.endpoints["tcp"].rpartition(":")[2]

    def key_holder(self) -> Caller:
        key = (self.folder / f"control-key.local-{self.port}").read_text().strip()
        return Caller(self.endpoints["unix"], {"key": key})

    def stranger(self, name: str = "Assistant") -> Caller:
        token = f"transom_pair_{secrets.token_hex(24)}"
        return Caller(self.endpoints["unix"], {"token": token, "client": name})

    def wait_until_asleep(self) -> None:
        """Until it uses no more time. Asking the app would wake it."""
        used: list[list[str]] = []

        def is_asleep() -> bool:
            status = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
            used.append([status[0], *status[11:13]])
            return status[0] == "S" and used[-20:] == used[-1:] * 20

        until(is_asleep, "the app to sleep")

    def window(self, title: str) -> Window:
        return self.desktop.window(self.process.pid, title)


def notes(
    desktop: Desktop, folder: Path, *flags: str, grant: str = EVERYTHING
) -> AbstractContextManager[App]:
    return opened(desktop, folder, "Notes", [PROGRAM, "--control", "0", "--grant", grant, *flags])


def windows(
    desktop: Desktop, folder: Path, *flags: str, grant: str = "operator"
) -> AbstractContextManager[App]:
    """The app in `apps/notes/examples/windows.rs`."""
    program = str(BUILD / "examples" / "windows")
    return opened(desktop, folder, "main", [program, "--grant", grant, *flags])


@contextmanager
def opened(desktop: Desktop, folder: Path, title: str, command: list[str]) -> Iterator[App]:
    """Runs an app until its window, which has this title, is active."""
    # Or the last test's pointer would hover over something.
    desktop.run("xdotool", "mousemove", 1599, 999)
    with process(command, {**desktop.environment, "TRANSOM_DIR": str(folder)}) as app:
        announcement = until(
            lambda: next(folder.glob(f"*-{app.pid}.json"), None), "the app to serve agents"
        )
        main = desktop.window(app.pid, title)
        main.activate()
        yield App(app, desktop, folder, json.loads(announcement.read_text())["endpoints"], main)
