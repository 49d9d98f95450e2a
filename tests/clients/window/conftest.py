"""One desktop serves all the tests, and each test starts its own app."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from .app import App, notes
from .desktop import Desktop, started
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
