"""An app that blocks, never rests, or does not want to close."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from .app import EVERYTHING, App, step, windows
from .desktop import Desktop, next_line
from .person import Person
from .screen_reader import ScreenReader
from .waiting import PATIENCE


@pytest.fixture
def app(desktop: Desktop, folder: Path) -> Iterator[App]:
    with windows(desktop, folder, grant=EVERYTHING) as app:
        yield app


def unblock(app: App) -> None:
    assert app.process.stdin
    print(file=app.process.stdin, flush=True)


def test_a_stuck_app_is_still_read_and_its_refused_acts_never_run(app: App) -> None:
    agent = app.key_holder()
    app.main.click(agent.rect("block"))
    assert next_line(app.process) == "blocked"

    add = step("ui.click", id="main.add")
    calls = [
        agent.send("ui.click", id="main.add"),
        agent.send("ui.fill", id="main.text", text="late"),
        agent.send("ui.screenshot"),
        agent.send("app.quit"),
    ]
    batch = agent.send("ui.batch", steps=[add, add])
    assert agent.get("main.count") == "Count 0"
    assert "[id=main.add]" in agent.outline()
    agent.wait_for("main.add")
    details = [call.reply()["detail"] for call in calls]
    details.append(batch.reply()["detail"]["steps"][0]["detail"])
    for detail in details:
        assert (detail["kind"], detail["outcome"]) == ("timeout", "not_run")
        # It is the silence that ends them, and not the minute that a reply may take.
        assert detail["elapsed_ms"] < 60_000

    unblock(app)
    agent.call("ui.click", id="main.add")
    assert (agent.get("main.count"), agent.get("main.text")) == ("Count 1", "")


def test_an_app_that_is_stuck_before_its_first_caller_says_so(
    screen_reader: ScreenReader, folder: Path
) -> None:
    with windows(screen_reader.desktop, folder) as app:
        Person(app, screen_reader).click("Block")
        assert next_line(app.process) == "blocked"
        detail = app.key_holder().send("ui.click", id="main.add").reply()["detail"]
        assert (detail["kind"], detail["outcome"]) == ("timeout", "not_run")
        assert detail["elapsed_ms"] < 60_000

        unblock(app)
        assert app.key_holder().get("main.count") == "Count 0"


def test_an_act_that_blocks_the_app_does_not_claim_not_to_have_run(app: App) -> None:
    agent = app.key_holder()
    detail = agent.send("ui.click", id="block").reply()["detail"]
    assert (detail["kind"], detail["outcome"]) == ("timeout", "unknown")
    assert next_line(app.process) == "blocked"

    unblock(app)
    agent.call("ui.click", id="main.add")
    assert agent.get("main.count") == "Count 1"


def test_an_app_that_animates_for_ever_still_answers(app: App) -> None:
    agent = app.key_holder()
    agent.call("ui.click", id="show.open.deferred")
    agent.call("ui.click", id="animate")
    frame = agent.get("frame")
    for name in ["main", "open.deferred"]:
        agent.wait_for(f"{name}.add")
        agent.call("ui.click", id=f"{name}.add")
        agent.call("ui.fill", id=f"{name}.text", text="Oslo")
        assert (agent.get(f"{name}.count"), agent.get(f"{name}.text")) == ("Count 1", "Oslo")
        assert agent.screenshot(id=f"{name}.count").startswith(b"\x89PNG")
    assert agent.get("frame") != frame
    assert agent.refusal("ui.wait", timeout_ms=500, **{"for": "idle"}) == "timeout"


@pytest.mark.parametrize("is_minimised", [False, True])
def test_an_app_quits_when_asked_and_leaves_no_file(app: App, is_minimised: bool) -> None:
    if is_minimised:
        app.main.minimise()
    assert app.key_holder().call("app.quit") == {"closing": True}
    assert app.process.wait(PATIENCE) == 0
    assert not list(app.folder.glob(f"*{app.process.pid}*"))


def test_an_app_can_decline_to_quit_unless_its_work_is_discarded(app: App) -> None:
    agent = app.key_holder()
    agent.call("ui.click", id="unsaved")
    assert agent.call("app.quit") == {"closing": False}
    agent.call("ui.click", id="main.add")
    assert agent.get("main.count") == "Count 1"

    assert agent.call("app.quit", discard=True) == {"closing": True}
    assert app.process.wait(PATIENCE) == 0
