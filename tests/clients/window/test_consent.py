"""The person refuses, approves, revokes and stops agents, with the real mouse."""

from dataclasses import replace
from pathlib import Path

import pytest

from .app import Caller, Pending, notes
from .person import DENY, INDICATOR, NOTICE, READ_AND_ACT, READ_ONLY, REVIEW, STOP_ALL, Person
from .screen_reader import ScreenReader
from .waiting import until


def waiting_calls(caller: Caller) -> list[Pending]:
    """A wait and a poll that only an error can end."""
    events = caller.subscribe(verb="window_opened")
    return [caller.send("ui.wait", text="never shown", timeout_ms=600_000), events.poll(600_000)]


def test_a_refused_caller_stays_out_until_it_is_restored_and_approved(person: Person) -> None:
    caller = person.app.stranger()
    assert caller.refusal("ui.click", id="notes.add") == "consent_pending"
    person.answer(DENY)
    assert caller.refusal("ui.click", id="notes.add") == "consent_denied"

    person.click("Connected agents…")
    person.click(person.button_for("Restore", "Assistant"))
    person.button_for("Revoke", "Assistant")
    assert NOTICE not in person.reader.names()
    person.click("Close")
    assert caller.refusal("ui.click", id="notes.add") == "consent_pending"
    person.answer(READ_AND_ACT)
    caller.call("ui.click", id="notes.add")
    assert caller.outline().count('listitem "Untitled"') == 1


def test_read_only_lets_a_caller_read_and_no_more(person: Person) -> None:
    caller = person.app.stranger()
    asking = caller.send("agent.grant", wait_ms=60_000)
    person.answer(READ_ONLY)
    assert asking.result() == {"grant": ["read"]}
    assert caller.get("notes.title") == "Groceries"
    assert caller.refusal("ui.click", id="notes.add") == "needs_grant"


def test_fifty_first_calls_raise_one_prompt(person: Person) -> None:
    caller = person.app.stranger()
    calls = [caller.send("ui.snapshot") for _ in range(50)]
    assert {call.refusal() for call in calls} == {"consent_pending"}
    person.reader.find(NOTICE)
    person.answer(READ_AND_ACT)
    assert "Groceries" in caller.outline()
    person.reader.find(INDICATOR)
    assert REVIEW not in person.reader.names()


def test_a_namesake_gets_nothing_from_an_approval(person: Person) -> None:
    first, second = person.app.stranger("Twin"), person.app.stranger("Twin")
    assert [it.refusal("ui.snapshot") for it in [first, second]] == ["consent_pending"] * 2
    person.reader.find("2 agents ask for access")
    person.answer(READ_AND_ACT, remember=True)
    assert second.refusal("ui.snapshot") == "consent_pending"
    person.answer(DENY)
    assert second.refusal("ui.snapshot") == "consent_denied"
    assert first.grant() == ["read", "act"]


def test_protected_access_is_asked_for_and_private_access_never(person: Person) -> None:
    caller = person.admit()
    assert caller.refusal("ui.get", id="billing.card") == "needs_grant"
    asking = caller.send("agent.grant", request="protected_operator", wait_ms=60_000)
    person.click(REVIEW)
    person.reader.find("use protected controls")
    person.click(READ_ONLY)
    asking.reply()
    assert caller.grant() == ["read", "act", "read_protected"]
    assert caller.get("billing.card") == "4242 4242 4242 4242"
    assert caller.refusal("ui.click", id="billing.pay") == "needs_grant"

    assert caller.refusal("agent.grant", request="read_private") == "forbidden"
    assert caller.refusal("ui.get", id="billing.cvc") == "forbidden"


def test_only_a_remembered_approval_outlives_the_app(
    screen_reader: ScreenReader, folder: Path
) -> None:
    with notes(screen_reader.desktop, folder) as app:
        person = Person(app, screen_reader)
        before = [person.admit("Kept", remember=True), person.admit("Passing")]
        until(lambda: (folder / "notes.approvals").exists(), "the approval to be stored")
        app.process.kill()

    with notes(screen_reader.desktop, folder) as app:
        person = Person(app, screen_reader)
        kept, passing = (replace(it, socket_path=app.endpoints["unix"]) for it in before)
        assert kept.grant() == ["read", "act"]
        assert passing.refusal("ui.snapshot") == "consent_pending"

        person.click(INDICATOR)
        person.click(person.button_for("Forget", "Kept"))
        person.reader.wait_until_gone("Remembered")
        assert kept.refusal("ui.snapshot") == "consent_pending"


def test_a_damaged_file_of_approvals_is_shown_to_the_person(
    screen_reader: ScreenReader, folder: Path
) -> None:
    (folder / "notes.approvals").write_text("{")
    with notes(screen_reader.desktop, folder) as app:
        Person(app, screen_reader).click("Approvals unreadable")
        screen_reader.find(STOP_ALL)
        assert any("notes.approvals" in name for name in screen_reader.names())


def test_revoking_ends_one_callers_waits_and_leaves_the_others(person: Person) -> None:
    revoked, other = person.admit("Revoked"), person.admit("Other")
    calls = waiting_calls(revoked)
    waiting = other.send("ui.wait", text="Added: Untitled", timeout_ms=600_000)
    person.click(INDICATOR)
    person.click(person.button_for("Revoke", "Revoked"))
    assert [call.refusal() for call in calls] == ["revoked"] * 2
    assert revoked.refusal("ui.snapshot") == "revoked"

    other.call("ui.click", id="notes.add")
    waiting.result()


def test_stop_all_bars_everybody_until_the_person_lifts_it(person: Person) -> None:
    callers = [person.admit(), person.app.key_holder()]
    calls = [call for caller in callers for call in waiting_calls(caller)]
    assert person.app.stranger("Late").refusal("ui.snapshot") == "consent_pending"
    person.click(INDICATOR)
    person.click(STOP_ALL)
    assert [call.refusal() for call in calls] == ["revoked"] * 4
    person.click("Close")
    person.reader.wait_until_gone("Close")
    assert {it.refusal("ui.snapshot") for it in [*callers, person.app.stranger()]} == {"revoked"}
    assert REVIEW not in person.reader.names()

    person.click("Agents stopped")
    person.click("Let agents go on")
    person.reader.find(STOP_ALL)
    assert all("Groceries" in caller.outline() for caller in callers)


def test_the_panel_tells_what_was_done_and_refused_but_no_typed_text(person: Person) -> None:
    caller = person.admit()
    caller.call("ui.fill", id="notes.search", text="zebra")
    caller.refusal("ui.click", id="billing.pay")
    person.click(INDICATOR)
    person.click("What it did")
    person.reader.find("ui.fill notes.search")
    person.reader.find("ui.click billing.pay (refused: needs_grant)")
    assert "zebra" not in str(person.reader.names())


@pytest.mark.parametrize("is_agreed", [True, False])
def test_autofill_waits_for_the_persons_click(person: Person, is_agreed: bool) -> None:
    agent = person.app.key_holder()
    agent.call("ui.click", id="billing.autofill")
    assert agent.refusal("ui.click", **person.point("Use saved card")) == "not_found"
    assert agent.get("billing.card") == "4242 4242 4242 4242"

    person.click("Use saved card" if is_agreed else "Not now")
    agent.wait_for("billing.autofill")
    agent.wait_until("billing.summary", f"Card ending {4444 if is_agreed else 4242}")
    person.click(INDICATOR)
    person.reader.find(STOP_ALL)
    assert ("“Autofill”" in person.reader.names()) == is_agreed
