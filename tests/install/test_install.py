"""The README gets a stranger going, from packages and from a git URL alike."""

import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from pages import checked_script
from stranger import Stranger, cloned, with_packages, with_url
from window.app import opened
from window.desktop import Desktop, process, started
from window.person import READ_AND_ACT, Person
from window.screen_reader import ScreenReader, listening
from window.waiting import PATIENCE, until


@pytest.fixture(scope="module")
def clone() -> Iterator[Path]:
    with cloned() as clone:
        yield clone


@pytest.fixture(scope="module", params=[with_packages, with_url])
def stranger(request: pytest.FixtureRequest, clone: Path) -> Stranger:
    home = clone.with_name(request.param.__name__)
    home.mkdir()
    stranger: Stranger = request.param(clone, home)
    return stranger


@pytest.fixture(scope="module")
def programs(stranger: Stranger) -> Path:
    return stranger.install()


@pytest.fixture
def desktop(programs: Path) -> Iterator[Desktop]:
    """Its apps end with it. No other `transom` is on its path."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, started(Path(home)) as desktop:
        own = {"PATH": f"{programs}:/usr/bin:/bin", "TRANSOM_DIR": f"{home}/transom"}
        yield Desktop(desktop.environment | own)


@pytest.fixture
def reader(desktop: Desktop) -> Iterator[ScreenReader]:
    with listening(desktop) as reader:
        yield reader


def test_the_first_screen_works_and_the_inspector_shows_what_it_did(
    stranger: Stranger, desktop: Desktop, reader: ScreenReader
) -> None:
    block = stranger.block("Transom", "sh")
    lines = [line for line in block.text.splitlines() if line.startswith("transom ")]
    desktop.run("bash", "-ec", checked_script(replace(block, text="\n".join(lines))))

    # The sample is on no accessibility bus, so the screen reader reads the inspector alone.
    with process(["transom", "inspect"], reader.desktop.environment):
        until(lambda: any('listitem "Untitled"' in it for it in reader.names()), "the new note")
    desktop.run("transom", "quit")


def test_a_new_app_adopts_the_library_and_keeps_its_standard_output(
    stranger: Stranger, desktop: Desktop, reader: ScreenReader
) -> None:
    def refusal(*arguments: str) -> str:
        command = ["transom", *arguments, "--consent-timeout=500"]
        done = subprocess.run(command, env=desktop.environment, capture_output=True, text=True)
        assert done.returncode != 0, done.stdout
        return done.stderr

    program, folder = stranger.adopt(), Path(desktop.environment["TRANSOM_DIR"])
    with opened(reader.desktop, folder, "Shop", [str(program)]) as app:
        assert "consent_pending" in refusal("snapshot")
        Person(app, reader).answer(READ_AND_ACT)

        outline = desktop.run("transom", "snapshot")
        assert "Checkout" in outline
        assert "[id=card] [withheld]" in outline
        assert "needs_grant" in refusal("fill", "id=card", "4242")
        picture = folder / "shop.png"
        desktop.run("transom", "screenshot", picture)
        assert picture.read_bytes().startswith(b"\x89PNG")

        desktop.run("transom", "quit")
        printed, _ = app.process.communicate(timeout=PATIENCE)
        assert (app.process.returncode, printed) == (0, "")
