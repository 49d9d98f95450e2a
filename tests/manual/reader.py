"""Somebody who follows the manual in an empty folder."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from apps import BUILD, PATIENCE_SECONDS
from pages import ROOT

EVERYTHING = "protected_operator,read_private,act_private,edit_tree"


@dataclass(frozen=True)
class Reader:
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PATH": f"{Path(__file__).parent / 'bin'}:{BUILD}:{os.environ['PATH']}",
            "CARGO_METADATA": metadata(),
            "TRANSOM_DIR": str(self.folder),
            "TMPDIR": str(self.folder),
        }

    def shell(self, script: str, given: str = "", **variables: str) -> str:
        """What a script prints. Each of its commands has to succeed."""
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=os.environ | self.environment | variables,
            input=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=4 * PATIENCE_SECONDS,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def start_sample(self) -> None:
        self.shell(f"transom launch -- transom-notes --headless --control 0 --grant {EVERYTHING}")


@contextmanager
def newcomer() -> Iterator[Reader]:
    # The path of pytest's own folder can be too long for a socket.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        reader = Reader(Path(folder))
        try:
            yield reader
        finally:
            for app in json.loads(reader.shell("transom apps --json"))["result"]:
                with suppress(ProcessLookupError):
                    os.kill(app["pid"], signal.SIGKILL)


@cache
def metadata() -> str:
    """No more of it than `bin/cargo` reads, since a variable's length is limited."""
    command = ["cargo", "metadata", "--format-version", "1", "--no-deps"]
    workspace = json.loads(subprocess.check_output(command, cwd=ROOT))
    for package in workspace["packages"]:
        del package["dependencies"]
    return json.dumps(workspace)
