"""A recording of the person's real input replays in an app with no window."""

import json
import os
import signal
import subprocess
from pathlib import Path

from notes import BUILD, PROGRAM

from .app import EVERYTHING, App, Caller
from .desktop import Rect, process
from .waiting import PATIENCE, until

TRANSOM = str(BUILD / "transom")
CARD = "5500 0001"


def state(snapshot: str) -> list[object]:
    facts = ["role", "name", "value", "checked", "selected"]
    elements = json.loads(snapshot)["result"]["elements"]
    return [[element.get(fact) for fact in facts] for element in elements]


def transom(folder: Path, *words: object, **variables: str) -> str:
    done = subprocess.run(
        [TRANSOM, *map(str, words)],
        env={**os.environ, "TRANSOM_DIR": str(folder), **variables},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def click(app: App, watcher: Caller, target: str) -> None:
    watcher.call("ui.wait", target=target, timeout_ms=PATIENCE * 1000)
    app.main.click(Rect(*watcher.call("ui.get", target=target, what="rect")["value"]))


def replace(app: App, watcher: Caller, id: str, text: str) -> None:
    click(app, watcher, f"id={id}")
    watcher.wait_until(id, True, "focused")
    app.desktop.press("ctrl+a")
    app.desktop.type(text)
    watcher.wait_until(id, text)


def slide_to_the_end(app: App, watcher: Caller) -> None:
    x, y = watcher.rect("notes.text_size").middle
    app.desktop.run("xdotool", "mousemove", "--window", app.main.id, x, y, "mousedown", 1)
    try:
        watcher.wait_until("notes.text_size", "18", "value")
        app.desktop.run("xdotool", "mousemove_relative", 100, 0)
        watcher.wait_until("notes.text_size", "24", "value")
    finally:
        app.desktop.run("xdotool", "mouseup", 1)


def use(app: App) -> None:
    """Like a person, it sees each thing happen before it does the next."""
    watcher = app.key_holder()
    click(app, watcher, "id=notes.add")
    watcher.wait_until("notes.title", "Untitled")
    replace(app, watcher, "notes.title", 'Buy "milk" for ${5}')
    app.desktop.press("Return")
    watcher.wait_until("notes.status", 'Saved: Buy "milk" for ${5}')
    click(app, watcher, "id=notes.pinned")
    watcher.wait_until("notes.pinned", True, "checked")
    click(app, watcher, "id=notes.folder")
    click(app, watcher, "button=Work")
    watcher.wait_until("notes.folder", "Work", "value")
    slide_to_the_end(app, watcher)
    replace(app, watcher, "billing.card", CARD)
    app.desktop.press("ctrl+n")
    watcher.wait_until("notes.title", "Untitled")
    click(app, watcher, "menuitem=File")
    click(app, watcher, "id=menu.notes.delete")
    watcher.wait_until("notes.status", "Deleted: Untitled")
    click(app, watcher, "listitem=Reading list")
    watcher.wait_until("notes.title", "Reading list")
    click(app, watcher, "id=notes.delete")
    click(app, watcher, "id=notes.delete.confirm")
    watcher.wait_for("notes.delete.confirm", "gone")


def test_a_recording_of_real_input_replays_headless(sample: App, tmp_path: Path) -> None:
    script = tmp_path / "recorded.ui"
    environment = {**os.environ, "TRANSOM_DIR": str(sample.folder)}
    command = [TRANSOM, "record", str(script)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as recorder:
        try:
            assert recorder.stderr
            assert "Recording" in recorder.stderr.readline()
            use(sample)
        finally:
            recorder.send_signal(signal.SIGINT)
        assert recorder.wait(PATIENCE) == 0
    recorded = state(transom(sample.folder, "--json", "snapshot"))

    assert script.read_text().splitlines() == [
        "# ${billing_card} is the value of id=billing.card.",
        "click id=notes.add",
        r'fill id=notes.title "Buy \"milk\" for \${5}" --submit',
        "set-value id=notes.pinned true",
        "set-value id=notes.folder Work",
        "set-value id=notes.text_size 24",
        "fill id=billing.card ${billing_card}",
        "press Mod+N",
        "menu notes.delete",
        'click listitem="Reading list"',
        "click id=notes.delete",
        "click id=notes.delete.confirm",
    ]

    headless = [PROGRAM, "--headless", "--control", "0", "--grant", EVERYTHING]
    with process(headless, {"TRANSOM_DIR": str(sample.folder)}) as app:
        until(lambda: next(sample.folder.glob(f"*-{app.pid}.json"), None), "the headless app")
        choice = ["--pid", app.pid]
        passed = transom(sample.folder, *choice, "run", script, TRANSOM_VAR_BILLING_CARD=CARD)
        assert passed == "11 steps passed\n"
        assert state(transom(sample.folder, *choice, "--json", "snapshot")) == recorded
