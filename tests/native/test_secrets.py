"""No password, nor its length, in any reply, event or picture."""

import base64
import io
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from PIL import Image

from apps import (
    TOOLKITS,
    TRANSOM,
    Pipe,
    RefusedError,
    click_by_hand,
    form,
    piped,
    running,
    window_of,
    xdotool,
)

FIELDS = ("textbox=Password", "textbox=PIN")
MASK = (0x60, 0x64, 0x6C)
BLANK = (0x30, 0x32, 0x36)

pytestmark = pytest.mark.parametrize("toolkit", TOOLKITS)


def picture(app: Pipe) -> Any:
    png = base64.b64decode(app.call("ui.screenshot")["png"])
    app.transcript.pop()
    return Image.open(io.BytesIO(png)).convert("RGB")


def around(app: Pipe, field: str, image: Any) -> Any:
    x, y, width, height = app.get(field, "rect")
    return image.crop((x, y, x + width, y + height))


def pry(toolkit: str, secret: str) -> tuple[list[str], bytes]:
    """All that a caller with the widest preset learns, while the person types the secret again."""
    with form(toolkit, "--grant", "protected_operator", SECRET=secret) as app:
        app.call("ui.focus", target="textbox=Notes")
        subscription = app.call("events.subscribe")["subscription"]
        for field in FIELDS:
            click_by_hand(app, toolkit, field)
            xdotool("key", "End", "type", secret)
            app.call("ui.snapshot", full=True)
            for what in ("value", "text", "name"):
                with suppress(RefusedError):
                    app.call("ui.get", target=field, what=what)
            with pytest.raises(RefusedError, match="forbidden"):
                app.call("ui.fill", target=field, text="guess")
            with pytest.raises(RefusedError, match="forbidden"):
                app.call("ui.set_caret", target=field, at=5)
            assert app.get(field, "focused") is True
        for guess in (secret, "●", "•"):
            assert app.call("ui.find", text=guess)["elements"] == []
        app.call("events.poll", subscription=subscription)
        image = picture(app)
        for field in FIELDS:
            assert [colour for _, colour in around(app, field, image).getcolors(1 << 24)] == [MASK]
        assert len(image.getcolors(1 << 24)) > 10
        rows = image.crop((0, 0, image.width, app.get("textbox=Notes", "rect")[1]))
        return app.transcript, rows.tobytes()


def test_two_passwords_give_the_same_replies_events_and_pixels(toolkit: str) -> None:
    short, long = pry(toolkit, "zq7"), pry(toolkit, "correct-horse-battery")
    assert short[0] == long[0]
    assert short[1] == long[1]


def test_no_grant_reads_a_password(toolkit: str) -> None:
    grant = "protected_operator,read_private,act_private"
    with form(toolkit, "--grant", grant, SECRET="hunter2") as app:
        app.call("ui.fill", target=FIELDS[0], text="swordfish")
        app.call("ui.snapshot", full=True)
        assert [app.get(field) for field in FIELDS] == [None, None]
        for trace in ("hunter2", "swordfish", "●"):
            assert trace not in "".join(app.transcript)


def test_a_password_shown_from_the_start_is_private_until_a_rule_opens_it(
    toolkit: str, tmp_path: Path
) -> None:
    with form(toolkit, SECRET="hunter2", SHOWN="1") as app:
        assert 'textbox "Password"' in app.outline()
        assert "hunter2" not in "".join(app.transcript)

    rules = tmp_path / "rules.toml"
    rules.write_text('[[rule]]\nrole = "textbox"\nname = "PIN"\ntier = "open"')
    with form(toolkit, "--rules", rules, SECRET="hunter2", SHOWN="1") as app:
        assert app.get("textbox=PIN") == "hunter2"
        assert app.outline().count("hunter2") == 1


def test_a_shown_secret_is_known_by_a_placeholder_or_a_label_nearby(toolkit: str) -> None:
    with form(toolkit, SECRET="hunter2", CAPTIONS="1") as app:
        outline = app.outline()
        assert "hunter2" not in outline
        assert ("Oslo" in outline) == (toolkit != "gtk4")


def test_a_menu_shows_over_what_is_masked(toolkit: str, tmp_path: Path) -> None:
    rules = tmp_path / "rules.toml"
    # In GTK 4 an item holds a label, and the entries below it are private as it is.
    role = "textbox" if toolkit == "gtk4" else "label"
    rules.write_text(f'[[rule]]\nrole = "{role}"\ntier = "private"')
    with form(toolkit, "--grant", "operator", "--rules", rules) as app:
        app.call("ui.click", target="menuitem=File")
        item = around(app, "menuitem=Reset", picture(app))
        colours = [colour for _, colour in item.getcolors(1 << 24)]
        assert MASK not in colours
        assert len(colours) > 2


def test_another_app_on_top_is_neither_pictured_nor_typed_into(toolkit: str) -> None:
    with (
        running(TOOLKITS[toolkit]) as below,
        piped(TRANSOM, "attach", below.pid, "serve", "--grant", "operator") as app,
        running(TOOLKITS["qt"]) as above,
        piped(TRANSOM, "attach", above.pid, "serve", "--grant", "operator") as other,
    ):
        other.call("ui.fill", target="textbox=Notes", text="theirs")
        app.call("ui.fill", target="textbox=Notes", text="ours")

        def put(process: Any, y: int) -> None:
            window = window_of(process.pid)
            xdotool("windowmove", "--sync", window, 100, y, "windowactivate", "--sync", window)

        put(below, 100)
        put(above, 100)
        with pytest.raises(RefusedError, match=r"covered by other windows.*bring it to the front"):
            picture(app)
        put(above, 600)
        covered = picture(app).crop((50, 560, 350, 660))
        assert [colour for _, colour in covered.getcolors(1 << 24)] == [BLANK]
        app.call("ui.press", keys="Backspace")
        assert (app.get("textbox=Notes"), other.get("textbox=Notes")) == ("our", "theirs")
