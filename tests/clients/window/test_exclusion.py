"""No grant shows an agent the notice, the prompt or the panel, or lets it use them."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest

from .app import EVERYTHING, Caller, Json, notes, step
from .person import (
    DENY,
    INDICATOR,
    QUESTION,
    READ_AND_ACT,
    REMEMBER,
    REVIEW,
    STOP_ALL,
    Person,
)
from .screen_reader import ScreenReader
from .waiting import PATIENCE

OVERLAY_WORDS = "Review|asks for|Agent active|Stop all|Revoke|Deny|Allow|Intruder"


@pytest.fixture(params=["operator", EVERYTHING])
def person(
    request: pytest.FixtureRequest, screen_reader: ScreenReader, folder: Path
) -> Iterator[Person]:
    with notes(screen_reader.desktop, folder, grant=request.param) as app:
        yield Person(app, screen_reader)


@pytest.fixture
def agent(person: Person) -> Caller:
    agent = person.app.key_holder()
    agent.wait_for("notes.add")
    return agent


@pytest.fixture
def stranger(person: Person) -> Caller:
    stranger = person.app.stranger("Intruder")
    assert stranger.refusal("ui.snapshot") == "consent_pending"
    return stranger


def pointer_routes(at: Json) -> list[Json]:
    return [
        step("ui.click", **at),
        step("ui.click", **at, count=2),
        step("ui.hover", **at),
        step("ui.scroll", **at, dy=50),
        step("ui.focus", **at),
        step("ui.set_value", **at, value=True),
        step("ui.drag", **{"from": at, "to": at}, steps=1),
        step("ui.drag", **{"from": {"id": "notes.status"}, "to": at}),
    ]


def key_routes() -> list[Json]:
    """The overlay comes last in the order of Tab, where Shift+Tab from nowhere starts."""
    walks = [
        step("ui.press", keys=" ".join(["Escape", *["Shift+Tab"] * back, key]))
        for back, key in product(range(1, 5), ["Enter", "Space"])
    ]
    return [*walks, step("ui.press", keys="Tab Enter Tab Space"), step("ui.type", text=" \n")]


def try_all(agent: Caller, routes: list[Json]) -> list[bool]:
    """Tries each route alone and in a batch, and says which ones the app took."""
    alone = [agent.send(it["method"], **it["params"]).reply()["ok"] for it in routes]
    batch = agent.send("ui.batch", steps=routes, keepGoing=True).reply()
    return alone + [it["ok"] for it in (batch.get("result") or batch["detail"])["steps"]]


def assert_unseen(agent: Caller) -> None:
    assert not re.search(OVERLAY_WORDS, str(agent.call("ui.snapshot", full=True)))
    assert not re.search(OVERLAY_WORDS, str(agent.call("ui.inspect")))
    for word in OVERLAY_WORDS.split("|"):
        assert agent.call("ui.find", text=word)["elements"] == []


def test_an_agent_cannot_open_a_prompt(person: Person, agent: Caller, stranger: Caller) -> None:
    assert not any(try_all(agent, pointer_routes(person.point(REVIEW))))
    assert agent.refusal("ui.click", target={"text": "Review"}) == "not_found"
    try_all(agent, key_routes())
    assert_unseen(agent)
    person.reader.find(REVIEW)
    assert QUESTION not in person.reader.names()
    assert stranger.refusal("ui.snapshot") == "consent_pending"


def test_an_agent_cannot_answer_or_close_a_prompt(
    person: Person, agent: Caller, stranger: Caller
) -> None:
    person.click(REVIEW)
    places = [person.point(name) for name in [REMEMBER, DENY, READ_AND_ACT]]
    for name in [REMEMBER, DENY]:
        person.app.desktop.press("Tab")
        person.reader.wait_for_focus(name)

    routes = [route for at in [*places, {"x": 5, "y": 300}] for route in pointer_routes(at)]
    keys = ["Enter", "Space", "Escape", "Tab", "ArrowRight", "Mod+N", "Mod+Enter"]
    routes += [step("ui.press", keys=key) for key in keys]
    routes += [*key_routes(), step("ui.click", id="notes.add")]
    assert not any(try_all(agent, routes))
    assert_unseen(agent)
    assert person.reader.focused() == [DENY]
    assert stranger.refusal("ui.snapshot") == "consent_pending"

    person.click(READ_AND_ACT)
    person.reader.wait_until_gone(QUESTION)
    assert stranger.grant() == ["read", "act"]
    agent.call("ui.click", id="notes.add")


def test_an_agent_cannot_open_the_panel(person: Person, agent: Caller) -> None:
    try_all(agent, pointer_routes(person.point(INDICATOR)) + key_routes())
    agent.call("ui.press", keys="Escape Shift+Tab")
    assert agent.call("ui.snapshot")["focused"] is not None
    assert INDICATOR not in person.reader.focused()
    agent.call("ui.press", keys="Escape")
    assert agent.refusal("ui.click", id="account.agents") == "not_actionable"
    person.reader.find(INDICATOR)
    assert STOP_ALL not in person.reader.names()


def test_an_agent_cannot_use_the_panel(person: Person, agent: Caller, stranger: Caller) -> None:
    person.answer(DENY)
    person.click(INDICATOR)
    buttons = [person.button_for("Restore", "Intruder"), STOP_ALL, "Close", "What it did"]
    routes = [route for name in buttons for route in pointer_routes(person.point(name))]
    assert not any(try_all(agent, routes))
    try_all(agent, key_routes())
    assert_unseen(agent)
    assert stranger.refusal("ui.snapshot") == "consent_denied"
    assert set(buttons) <= set(person.reader.names())
    assert "ui.snapshot (refused: consent_pending)" not in person.reader.names()


def test_a_busy_agent_and_its_dialog_do_not_keep_the_person_from_stopping_it(
    person: Person, agent: Caller
) -> None:
    agent.call("ui.click", id="notes.delete")
    steps = [step("ui.hover", id="notes.delete.cancel"), step("ui.press", keys="ArrowUp")] * 10

    def keep_busy() -> str:
        while (reply := agent.send("ui.batch", steps=steps).reply())["ok"]:
            pass
        return str(reply["error"])

    with ThreadPoolExecutor() as thread:
        busy = thread.submit(keep_busy)
        try:
            person.click(INDICATOR)
            person.click(STOP_ALL)
            assert busy.result(PATIENCE).startswith("revoked")
        finally:
            person.app.process.terminate()


def test_pictures_do_not_tell_who_asks(screen_reader: ScreenReader, folder: Path) -> None:
    def pictures(name: str) -> list[bytes]:
        with notes(screen_reader.desktop, folder) as app:
            person, agent = Person(app, screen_reader), app.key_holder()
            agent.wait_for("notes.add")
            screen_reader.find(INDICATOR)
            taken = [agent.screenshot()]
            app.stranger(name).refusal("ui.snapshot")
            for button, then in [(INDICATOR, f"“{name}”"), (REVIEW, DENY)]:
                person.click(button)
                screen_reader.find(then)
                taken.append(agent.screenshot())
            return taken

    one, other = pictures("Ivy"), pictures("Wolfgang the Great")
    assert len(set(one)) == 3
    assert [a == b for a, b in zip(one, other, strict=True)] == [True] * 3
