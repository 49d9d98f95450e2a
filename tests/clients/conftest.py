"""Fixtures that the suites share."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
def folder() -> Iterator[Path]:
    """A `TRANSOM_DIR`. The path of pytest's own folder can be too long for a socket."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)
