"""One desktop serves all the tests, and each test starts its own app."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from .app import App, notes, windows
from .desktop import Desktop, started
from .person import Person
from .screen_reader import ScreenReader, listening


@pytest.fixture(scope="package")
def desktop() -> Iterator[Desktop]:
    with tempfile.TemporaryDirectory() as home, started(Path(home)) as desktop:
        yield desktop


@pytest.fixture(scope="package")
def screen_reader(desktop: Desktop) -> Iterator[ScreenReader]:
    with listening(desktop) as screen_reader:
        yield screen_reader


@pytest.fixture
def sample(desktop: Desktop, folder: Path) -> Iterator[App]:
    """The sample app, with no screen reader. Its key has every capability."""
    with notes(desktop, folder) as app:
        yield app


@pytest.fixture
def person(screen_reader: ScreenReader, folder: Path) -> Iterator[Person]:
    """The person at the sample app, whose key has every capability."""
    with notes(screen_reader.desktop, folder) as app:
        yield Person(app, screen_reader)


@pytest.fixture
def three(desktop: Desktop, folder: Path) -> Iterator[App]:
    """An app with a main window, an immediate one and a deferred one."""
    names = ["open.immediate", "open.deferred"]
    with windows(desktop, folder, *(f"--show={name}" for name in names)) as app:
        for name in names:
            app.window(name)
        yield app
