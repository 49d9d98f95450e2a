"""An agent and the person use the sample app at the same time."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from .app import App, Caller
from .waiting import until


def click_into(app: App, agent: Caller, id: str) -> None:
    app.main.click(agent.rect(id))
    agent.wait_until(id, True, "focused")


def titles(agent: Caller) -> list[str]:
    return list(agent.call("engine.execute", command="notes.list"))


def test_events_tell_the_person_from_the_agent(sample: App) -> None:
    agent = sample.key_holder()
    events = agent.subscribe(verb="clicked,toggled,changed,submitted")

    sample.main.click(agent.rect("notes.pinned"))
    heard = events.up_to(verb="toggled", id="notes.pinned")
    click_into(sample, agent, "notes.title")
    sample.desktop.press("ctrl+a")
    sample.desktop.type("Mine\n")
    heard += events.up_to(verb="changed", id="notes.status")
    assert {event["by"] for event in heard} == {"person"}
    assert {"clicked", "toggled", "changed", "submitted"} == {event["verb"] for event in heard}
    assert agent.get("notes.status") == "Saved: Mine"

    agent.call("ui.click", id="notes.pinned")
    heard = events.up_to(verb="toggled", id="notes.pinned")
    assert {(event["by"], event["own"]) for event in heard} == {("agent", True)}


@pytest.mark.parametrize("delay_ms", [30, 150])
def test_no_keystroke_crosses_over_or_is_lost(sample: App, delay_ms: int) -> None:
    agent = sample.key_holder()
    theirs = "the quick brown fox jumps over the lazy dog\n" * (150 // delay_ms)
    agent.call("ui.fill", id="notes.body", text="")
    agent.call("ui.focus", id="notes.search")
    click_into(sample, agent, "notes.body")
    sample.desktop.type(">")
    agent.wait_until("notes.body", ">")

    seen = set()
    with ThreadPoolExecutor() as hands:
        typing = hands.submit(sample.desktop.type, theirs, delay_ms)
        while not typing.done():
            number = len(seen)
            agent.call("ui.fill", id="notes.title", text=f"{number}:")
            agent.call("ui.type", text="AB")
            agent.call("ui.press", keys="Shift+C Backspace ArrowLeft Shift+X End")
            assert agent.get("notes.title") == f"{number}:AXB"
            seen.add(agent.get("notes.body"))
        typing.result()

    sample.desktop.type("<")
    until(lambda: "<" in agent.get("notes.body") + agent.get("notes.title"), "the last key")
    assert agent.get("notes.body") == f">{theirs}<"
    assert agent.get("notes.title") == f"{number}:AXB"
    assert len(seen) > 1, "the agent did not act while the person typed"


def test_a_write_over_what_the_person_has_typed_is_refused(sample: App) -> None:
    agent = sample.key_holder()
    assert agent.get("notes.search") == ""
    events = agent.subscribe(id="notes.search", verb="changed")
    click_into(sample, agent, "notes.search")
    sample.desktop.type("oat")
    events.up_to(value="oat")
    assert agent.refusal("ui.fill", id="notes.search", text="rye") == "version_conflict"
    assert agent.get("notes.search") == "oat"


def test_the_persons_shortcuts_run_commands(sample: App) -> None:
    agent = sample.key_holder()
    before = titles(agent)
    sample.desktop.press("ctrl+n")
    agent.wait_until("notes.status", "Added: Untitled")
    assert sorted(titles(agent)) == sorted([*before, "Untitled"])
    sample.desktop.press("ctrl+z")
    agent.wait_until("notes.status", "Undone")
    assert titles(agent) == before
    sample.desktop.press("ctrl+Return")
    agent.wait_until("notes.status", "Paid")


def test_no_shortcut_is_lost_while_an_agent_acts(sample: App) -> None:
    agent = sample.key_holder()
    with ThreadPoolExecutor() as hands:
        pressing = hands.submit(sample.desktop.press, "--delay=200", *["ctrl+n"] * 10)
        while not pressing.done():
            agent.call("ui.set_value", id="notes.text_size", value=20)
        pressing.result()
    sample.desktop.press("ctrl+Return")
    agent.wait_until("notes.status", "Paid")
    assert titles(agent).count("Untitled") == 10
