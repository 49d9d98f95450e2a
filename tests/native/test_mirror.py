"""What is kept of a GTK app between requests is what a new reading would give."""

from typing import Any

import pytest

from apps import TOOLKITS, TRANSOM, Pipe, piped, running

pytestmark = pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])


def elements(app: Pipe) -> list[dict[str, Any]]:
    """Without what each server numbers in its own way."""
    described = app.call("ui.snapshot", full=True, max_chars=10**6)["elements"]
    own = {"ref", "parent", "version"}
    return [{key: value for key, value in it.items() if key not in own} for it in described]


def test_after_each_kind_of_change_a_snapshot_is_that_of_a_new_attachment(toolkit: str) -> None:
    with (
        running(TOOLKITS[toolkit], LIVE="1") as process,
        piped(TRANSOM, "attach", process.pid, "serve") as app,
    ):
        assert process.stdin
        assert process.stdout
        before, steps_left = elements(app), None
        while steps_left != 0:
            process.stdin.write(b"\n")
            process.stdin.flush()
            steps_left = int(process.stdout.readline())
            kept = elements(app)
            with piped(TRANSOM, "attach", process.pid, "serve") as new:
                assert kept == elements(new), steps_left
            assert kept != before, steps_left
            before = kept
