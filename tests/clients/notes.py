"""The sample app, and the ways in to it."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import jwt

BUILD = Path(os.environ["TRANSOM_BUILD"])
PROGRAM = str(BUILD / "transom-notes")
CURRENT = "2026-07-28"
OLDER = "2025-11-25"
# Long enough for HS512, so that a token signed that way has only its algorithm against it.
SECRET = b"0123456789abcdef" * 4
DATA = {
    "notes": [{"title": "Groceries", "body": "Lemons"}],
    "card": "4111 1111 1111 9876",
    "cvc": "cvc-secret",
    "password": "password-secret",
    "staff_note": "staff-secret",
}


@dataclass(frozen=True)
class Pipe:
    """A server that the client starts."""

    arguments: list[str]
    folder: Path


@dataclass(frozen=True)
class Site:
    """A server that the client finds running."""

    url: str
    bearer: str


def claims(scope: str) -> dict[str, object]:
    return {"aud": "notes", "exp": int(time.time()) + 600, "scope": scope}


def signed(payload: dict[str, object], algorithm: str = "HS256", secret: bytes = SECRET) -> str:
    return jwt.encode(payload, jwt.Key.load(secret, algorithm), algorithm)


@contextmanager
def running(folder: Path, grant: str = "operator") -> Iterator[str]:
    """Runs the app with no window, and gives the URL of its MCP endpoint."""
    (folder / "secret").write_bytes(SECRET)
    command = [PROGRAM, "--headless", "--control", "0", *_flags(folder, grant)]
    command += ["--jwt-secret-file", str(folder / "secret")]
    with subprocess.Popen(command, env={**os.environ, "TRANSOM_DIR": str(folder)}) as app:
        try:
            announcement, deadline = folder / f"notes-{app.pid}.json", time.monotonic() + 60
            while not announcement.exists():
                if app.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("the app did not start serving")
                time.sleep(0.01)
            yield f"{json.loads(announcement.read_text())['endpoints']['http']}/mcp"
        finally:
            app.terminate()


@contextmanager
def way_in(transport: str, folder: Path, grant: str) -> Iterator[Pipe | Site]:
    """A fresh app that gives `grant` to a client on `stdio`, `http` or the `bridge`."""
    if transport == "stdio":
        yield Pipe([PROGRAM, "mcp", *_flags(folder, grant)], folder)
        return
    with running(folder, grant) as url:
        if transport == "http":
            yield Site(url, signed(claims(grant)))
        else:
            yield Pipe(bridge(), folder)


def bridge() -> list[str]:
    return [str(BUILD / "transom"), "mcp", "--app", "notes", "--dev"]


def _flags(folder: Path, grant: str) -> list[str]:
    (folder / "data").write_text(json.dumps(DATA))
    return ["--grant", grant, "--data", str(folder / "data")]
