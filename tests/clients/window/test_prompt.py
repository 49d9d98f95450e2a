"""The notice and the prompt, for the keyboard, the mouse and a screen reader."""

import sys
import time
from pathlib import Path

from .app import Caller, windows
from .desktop import Rect
from .person import (
    DENY,
    NOTICE,
    QUESTION,
    READ_AND_ACT,
    READ_ONLY,
    REMEMBER,
    REVIEW,
    Person,
)
from .screen_reader import DIALOG, ScreenReader
from .waiting import until

ARMING_SECONDS = 0.7


def asking(person: Person, name: str = "Assistant") -> Caller:
    caller = person.app.stranger(name)
    assert caller.refusal("ui.snapshot") == "consent_pending"
    person.reader.find(NOTICE)
    return caller


def test_a_notice_takes_no_focus(person: Person) -> None:
    agent, desktop = person.app.key_holder(), person.app.desktop
    person.app.main.click(agent.rect("notes.search"))
    agent.wait_until("notes.search", True, "focused")
    desktop.type("oat")
    caller = asking(person)
    desktop.type(" milk\n")
    agent.wait_until("notes.search", "oat milk")
    agent.wait_until("notes.search", False, "focused")
    assert desktop.active_window() == person.app.main
    assert QUESTION not in person.reader.names()
    assert caller.refusal("ui.snapshot") == "consent_pending"


def test_no_answer_is_the_default_and_escape_gives_none(person: Person) -> None:
    caller = asking(person)
    person.click(REVIEW)
    person.reader.find(READ_AND_ACT)
    assert person.reader.focused() == [QUESTION]
    person.app.desktop.press("Return", "space", "Escape")
    person.reader.find(NOTICE)
    assert caller.refusal("ui.snapshot") == "consent_pending"


def test_clicks_give_no_answer_until_the_prompt_has_armed(person: Person) -> None:
    caller, agent = asking(person), person.app.key_holder()
    agent.wait_for("notes.add")
    person.click(REVIEW)
    allow = person.reader.find(READ_AND_ACT).rect
    person.app.desktop.press("Escape")
    review = person.reader.find(REVIEW).rect

    def is_admitted_after_a_click() -> bool:
        person.app.main.click(allow)
        return bool(caller.send("agent.grant").reply()["ok"])

    # A slow machine can only make this longer.
    start = time.monotonic()
    person.app.main.click(review)
    until(lambda: not agent.call("ui.hit_test", id="notes.add")["reachable"], "the prompt")
    until(is_admitted_after_a_click, "an answer")
    assert time.monotonic() - start >= ARMING_SECONDS


def test_the_keyboard_alone_answers_a_prompt(person: Person, folder: Path) -> None:
    caller, press = asking(person), person.app.desktop.press
    press("shift+Tab")
    person.reader.wait_for_focus(REVIEW)
    press("Return")
    person.reader.find(DENY)
    for name in [REMEMBER, DENY, READ_ONLY]:
        press("Tab")
        person.reader.wait_for_focus(name)
        if name != DENY:
            press("space")
    person.reader.wait_until_gone(QUESTION)
    assert caller.grant() == ["read"]
    until(lambda: (folder / "notes.approvals").exists(), "the approval to be stored")


def test_a_screen_reader_reads_and_answers_a_prompt(person: Person) -> None:
    caller, reader = asking(person), person.reader
    reader.activate(REVIEW)
    reader.wait_for_focus(QUESTION)
    assert [it.name for it in reader.controls() if it.role == DIALOG] == [QUESTION]
    told = [Path(sys.executable).resolve().name, "“Assistant”", "click and type", DENY]
    assert [name for name in reader.names() if name in told][-4:] == told
    reader.activate(READ_AND_ACT)
    reader.wait_until_gone(QUESTION)
    assert caller.grant() == ["read", "act"]


def test_a_hostile_name_stays_on_its_line_in_a_small_window(
    screen_reader: ScreenReader, folder: Path
) -> None:
    with windows(screen_reader.desktop, folder) as app:
        person, size = Person(app, screen_reader), app.main.rect()
        asking(person, "A\n\n\u202e\x1b[2J" + "W" * 1000)
        person.click(REVIEW)
        answers = [screen_reader.find(name).rect for name in [DENY, READ_ONLY, READ_AND_ACT]]
        [name] = [it for it in screen_reader.controls() if it.name.startswith("“A")]
        assert name.name.isprintable()
        assert name.name.endswith("WW…”")
        assert name.rect.height == screen_reader.find("Calls itself").rect.height
        window = Rect(0, 0, size.width, size.height)
        assert all(window.holds(rect) for rect in [name.rect, *answers])
