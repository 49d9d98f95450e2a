"""What every backend has to do, on the same form in each toolkit."""

from collections.abc import Iterator

import pytest

from apps import BUILD, FORMS, Pipe, RefusedError, form, piped

BACKENDS = ["egui", "gtk3", "gtk4", "qt", "xa11y"]
TEXT = "Grüße, 世界 🙂"


@pytest.fixture(params=BACKENDS)
def backend(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture
def app(backend: str) -> Iterator[Pipe]:
    options = ["--grant", "operator", "--rules", FORMS / "rules.toml"]
    if backend == "egui":
        served = piped(BUILD / "egui-form", "operator", SECRET="hunter2")
    elif backend == "xa11y":
        served = form("gtk3", "--portable", *options, SECRET="hunter2")
    else:
        served = form(backend, *options, SECRET="hunter2")
    with served as pipe:
        yield pipe


def says(app: Pipe, words: str) -> bool:
    return f'label "{words}"' in app.outline()


def test_controls_are_described_and_keep_their_refs(app: Pipe) -> None:
    outline = app.outline()
    for control in ['textbox "Name"', 'checkbox "Subscribe"', 'slider "Volume"', 'button "Add"']:
        assert control in outline
    assert app.get("button=Locked", "enabled") is False
    assert app.call("ui.hit_test", target="button=Add")["reachable"] is True
    assert "hunter2" not in outline

    before = app.call("ui.find", text="Add", role="button")["elements"]
    app.call("ui.click", target="checkbox=Subscribe")
    after = app.call("ui.find", text="Add", role="button")["elements"]
    assert [it["ref"] for it in after] == [before[0]["ref"]]


def test_each_click_has_shown_when_it_is_answered(app: Pipe) -> None:
    for count in (1, 2, 3):
        assert f"Count: {count}" in app.call("ui.click", target="button=Add", diff=True)["diff"]
    with pytest.raises(RefusedError, match=r"not_actionable.*disabled"):
        app.call("ui.click", target="button=Locked")
    assert says(app, "Count: 3")


def test_text_is_written_at_the_caret_and_never_over_unseen_text(app: Pipe) -> None:
    for field in ("textbox=Name", "textbox=Notes"):
        old = app.call("ui.get", target=field, what="value")["version"]
        app.call("ui.fill", target=field, text=TEXT)
        assert app.get(field) == TEXT
        with pytest.raises(RefusedError, match="version_conflict"):
            app.call("ui.fill", target=field, text="lost", base_version=old)
        app.call("ui.type", target=field, text="é!")
        assert app.get(field) == TEXT + "é!"
        app.call("ui.set_caret", target=field, at=7, length=4)
        app.call("ui.type", target=field, text="Welt")
        assert app.get(field) == "Grüße, Welté!"


def test_typing_keeps_a_fields_marks_of_direction(app: Pipe) -> None:
    app.call("ui.fill", target="textbox=Name", text="a\u200fb")
    app.call("ui.type", target="textbox=Name", text="c")
    assert app.get("textbox=Name") == "a\u200fbc"


def test_values_are_set(app: Pipe) -> None:
    for wanted in (True, True, False):
        app.call("ui.set_value", target="checkbox=Subscribe", value=wanted)
        assert app.get("checkbox=Subscribe", "checked") is wanted
    app.call("ui.set_value", target="slider=Volume", value=42)
    assert float(app.get("slider=Volume")) == 42


def test_an_option_is_chosen(app: Pipe) -> None:
    [combo] = app.call("ui.find", role="combobox")["elements"]
    app.call("ui.set_value", target=combo["ref"], value="Blue")
    assert says(app, "Chose Blue")


def test_keys_go_to_the_focused_field_or_are_not_offered(app: Pipe, backend: str) -> None:
    app.call("ui.fill", target="textbox=Name", text="Adam")
    app.call("ui.focus", target="textbox=Notes")
    app.call("ui.focus", target="textbox=Name")
    assert app.get("textbox=Name", "focused") is True
    assert ("ui.press" in app.call("app.version")["methods"]) == (backend != "xa11y")
    if backend == "xa11y":
        with pytest.raises(RefusedError, match="unsupported"):
            app.call("ui.press", keys="Enter")
    else:
        app.call("ui.press", keys="End Backspace Enter")
        assert says(app, "Hello, Ada")


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_no_key_cuts_to_the_systems_clipboard(toolkit: str) -> None:
    with form(toolkit, "--grant", "operator", "--rules", FORMS / "rules.toml") as app:
        app.call("ui.fill", target="textbox=Name", text="Adam")
        with pytest.raises(RefusedError, match="system's clipboard"):
            app.call("ui.press", keys="Mod+A Shift+Delete")
        assert app.get("textbox=Name") == "Adam"


def test_a_target_is_scrolled_into_view(app: Pipe) -> None:
    assert app.get("button=Row 29", "visible") is False
    app.call("ui.scroll_into_view", target="button=Row 29")
    assert app.get("button=Row 29", "visible") is True
    app.call("ui.click", target="button=Row 0")
    assert says(app, "Picked a row")


def test_a_menu_opens_runs_its_item_and_closes(app: Pipe) -> None:
    assert "Reset" not in app.outline()
    app.call("ui.click", target="text=File")
    app.call("ui.click", target="text=Reset")
    assert says(app, "Was reset")
    assert '"Reset"' not in app.outline()


def test_a_modal_dialog_covers_the_form_until_it_is_answered(app: Pipe) -> None:
    app.call("ui.click", target="button=Ask")
    app.call("ui.wait", target="button=Yes")
    with pytest.raises(RefusedError, match=r"not_actionable.*covered by .*dialog"):
        app.call("ui.click", target="button=Add")
    app.call("ui.click", target="button=Yes")
    assert says(app, "Agreed")
    app.call("ui.click", target="button=Add")
    assert says(app, "Count: 1")


def test_a_further_window_is_announced_and_usable(app: Pipe) -> None:
    subscription = app.call("events.subscribe")["subscription"]
    app.call("ui.click", target="button=More")
    app.call("ui.click", target="button=Wave")
    assert says(app, "Waved")
    events = app.call("events.poll", subscription=subscription)["events"]
    told = {(event["verb"], event.get("name")) for event in events}
    assert {("clicked", "More"), ("clicked", "Wave")} <= told
    assert told & {("window_opened", "Second"), ("opened", "Second")}


def test_a_wait_sees_what_the_app_does_by_itself(app: Pipe) -> None:
    app.call("ui.click", target="button=Later")
    app.call("ui.wait", text="Done", timeout_ms=20_000)
    with pytest.raises(RefusedError, match="timeout"):
        app.call("ui.wait", text="Never", timeout_ms=200)


def test_an_event_tells_what_the_app_does_by_itself(app: Pipe) -> None:
    subscription = app.call("events.subscribe", verb="changed", role="label")["subscription"]
    app.call("ui.click", target="button=Later")
    [event] = app.call("events.poll", subscription=subscription, timeout_ms=20_000)["events"]
    assert event["name"] == "Done"
