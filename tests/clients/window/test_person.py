"""An agent and the person use the sample app at the same time."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from .app import App, Caller, Json, step
from .desktop import Desktop
from .waiting import until

# For this long after a key or a click in a field, the keyboard is the person's.
TYPING_SECONDS = 2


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


def type_together(
    agent: Caller, desktop: Desktop, theirs: str, ours: str, also: Json, delay_ms: int = 30
) -> None:
    """The person types before the mark in `theirs`, while the agent works in `ours`."""
    text = "The Quick brown fox; jumps over A lazy dog. " * (150 // delay_ms)
    desktop.press("Home")
    seen = set()
    with ThreadPoolExecutor() as hands:
        typing = hands.submit(desktop.type, f"{text}x\b<", delay_ms)
        until(lambda: agent.get(theirs) != "|", "the first key")
        for number in count():
            agent.call("ui.fill", id=ours, text=f"{number}:")
            agent.call("ui.type", text="AB")
            agent.call("ui.press", keys="Shift+C Backspace ArrowLeft Shift+X End Enter")
            agent.call(also["method"], **also["params"])
            assert agent.get(ours) == f"{number}:AXB"
            seen.add(agent.get(theirs))
            if typing.done():
                break
        typing.result()

    until(lambda: "<" in agent.get(theirs) + agent.get(ours), "the last key")
    assert (agent.get(theirs), agent.get(ours)) == (f"{text}<|", f"{number}:AXB")
    assert len(seen) > 1, "the agent did not act while the person typed"


@pytest.mark.parametrize(
    ("also", "delay_ms"),
    [
        (step("ui.click", id="notes.pinned"), 30),
        (step("ui.click", id="notes.pinned"), 150),
        (step("ui.click", id="notes.search"), 30),
        (step("ui.set_value", id="notes.folder", value="Work"), 30),
    ],
)
def test_no_keystroke_crosses_over_or_is_lost(sample: App, also: Json, delay_ms: int) -> None:
    agent = sample.key_holder()
    agent.call("ui.fill", id="notes.body", text="|")
    agent.call("ui.focus", id="notes.search")
    click_into(sample, agent, "notes.body")
    type_together(agent, sample.desktop, "notes.body", "notes.title", also, delay_ms)


@pytest.mark.parametrize(
    ("theirs", "ours"), [("main", "open.deferred"), ("open.immediate", "main")]
)
def test_no_keystroke_crosses_from_one_window_to_another(
    three: App, theirs: str, ours: str
) -> None:
    agent, window = three.key_holder(), three.window(theirs)
    field = agent.rect(f"{theirs}.text")
    agent.call("ui.fill", id=f"{theirs}.text", text="|")
    clicks = agent.subscribe(verb="clicked")
    window.activate()
    window.click(field)
    # Within one frame, egui takes a field's keys before its click.
    clicks.up_to(id=f"{theirs}.text")
    also = step("ui.click", id=f"{ours}.add")
    type_together(agent, three.desktop, f"{theirs}.text", f"{ours}.text", also)


def test_a_field_that_the_person_has_just_clicked_keeps_the_keyboard(sample: App) -> None:
    agent = sample.key_holder()

    def fills_just_after_a_click() -> bool:
        start = time.monotonic()
        click_into(sample, agent, "notes.search")
        agent.call("ui.fill", id="notes.title", text="Agent")
        return time.monotonic() - start < TYPING_SECONDS

    until(fills_just_after_a_click, "the machine to be quick enough")
    sample.desktop.type("o")
    until(lambda: "o" in agent.get("notes.search") + agent.get("notes.title"), "the key")
    assert (agent.get("notes.search"), agent.get("notes.title")) == ("o", "Agent")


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
