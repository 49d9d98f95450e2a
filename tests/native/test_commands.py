"""Menu items and toolbar buttons get round no rule."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from apps import (
    TOOLKITS,
    TRANSOM,
    Pipe,
    RefusedError,
    attach,
    form,
    piped,
    running,
    window_of,
    xdotool,
)
from test_secrets import BLANK, MASK, picture

SECRET = "TOPSECRET 4111"
DOCUMENT = 'role = "textbox"\nname = ""\nid = "doc"\ntier = "protected"'
TAB = 'ancestor = { role = "tab" }\ntier = "protected"'


def opened(*names: str) -> list[str]:
    return [f'name = "{name}"\ntier = "open"' for name in names]


def written(folder: Path, *rules: str) -> Path:
    path = folder / "rules.toml"
    path.write_text("".join(f"[[rule]]\n{rule}\n" for rule in rules))
    return path


@contextmanager
def mousepad(folder: Path, *rules: str) -> Iterator[Pipe]:
    path = folder / "diary.txt"
    path.write_text(SECRET)
    options = ["--grant", "operator", "--rules", written(folder, *rules)]
    with (
        running(["mousepad", "--disable-server", str(path)]) as editor,
        piped(TRANSOM, "attach", editor.pid, "serve", *options) as app,
    ):
        yield app
    assert path.read_text() == SECRET
    assert "TOPSECRET" not in "".join(app.transcript)


@pytest.mark.parametrize("rule", [DOCUMENT, TAB])
def test_no_item_or_toolbar_button_reaches_a_protected_document(rule: str, tmp_path: Path) -> None:
    with mousepad(tmp_path, rule, *opened("Toolbar")) as app:
        for path in ["Edit > Select All", "Edit > Delete Line", "Search > Find and Replace"]:
            refusal = rf'forbidden.*name = "{path.split(" > ")[1]}.*tier = "open".*act_protected'
            with pytest.raises(RefusedError, match=refusal):
                app.call("ui.menu.invoke", id=path)
            assert "Paste" not in app.outline()

        app.call("ui.menu.invoke", id="View > Toolbar")
        x, y, width, height = app.get("button=Find and Replace", "rect")
        for target in ["button=Find and Replace", f"{x + width // 2},{y + height // 2}"]:
            with pytest.raises(RefusedError, match="could reach gated content"):
                app.call("ui.click", target=target)
        assert '"*/' not in app.outline()


@pytest.mark.parametrize("toolkit", TOOLKITS)
@pytest.mark.parametrize(
    ("mark", "grant", "refusal"),
    [
        ('tier = "protected"', "operator", "needs act_protected"),
        ('tier = "private"', "protected_operator", "needs act_private"),
        ("observe_only = true", "protected_operator", "only for the app's user"),
        ("exclude = true", "protected_operator", "only for the app's user"),
    ],
)
def test_an_item_takes_what_acting_on_its_window_does_by_any_route(
    toolkit: str, mark: str, grant: str, refusal: str, tmp_path: Path
) -> None:
    rules = written(tmp_path, f'role = "textbox"\nname = "Notes"\n{mark}')
    with form(toolkit, "--grant", grant, "--rules", rules) as app:
        with pytest.raises(RefusedError, match=refusal):
            app.call("ui.menu.invoke", id="File > Reset")
        app.call("ui.click", target="menuitem=File")
        assert 'menuitem "Reset"' in app.outline()
        app.call("ui.press", keys="Down")
        for key in ["Enter", "Space"]:
            with pytest.raises(RefusedError, match=r"could (reach|pick)"):
                app.call("ui.press", keys=key)
        app.call("ui.press", keys="Escape")
        outline = app.outline()
        assert ('label "Ready"' in outline, "Reset" in outline) == (True, False)


@pytest.mark.parametrize("toolkit", TOOLKITS)
@pytest.mark.parametrize("way", ["grant", "rule"])
def test_a_grant_or_a_rule_opens_an_item(toolkit: str, way: str, tmp_path: Path) -> None:
    grant, more = ("protected_operator", []) if way == "grant" else ("operator", opened("Reset"))
    rules = written(tmp_path, 'role = "textbox"\nname = "Notes"\ntier = "protected"', *more)
    with form(toolkit, "--grant", grant, "--rules", rules) as app:
        app.call("ui.menu.invoke", id="File > Reset")
        assert 'label "Was reset"' in app.outline()


def test_no_key_goes_unchecked_to_a_window_that_is_not_active(tmp_path: Path) -> None:
    with mousepad(tmp_path, DOCUMENT) as app, running(TOOLKITS["qt"]) as other:
        xdotool("windowactivate", "--sync", window_of(other.pid))
        for key in ["Delete", "Enter", "Tab"]:
            with pytest.raises(RefusedError):
                app.call("ui.press", keys=key)
        assert '"*/' not in app.outline()


def test_a_combo_box_lists_nothing_that_its_entry_withholds(tmp_path: Path) -> None:
    with mousepad(tmp_path, DOCUMENT, *opened("Select All", "Find and Replace")) as app:
        app.call("ui.menu.invoke", id="Edit > Select All")
        app.call("ui.menu.invoke", id="Search > Find and Replace")
        app.call("ui.click", target="button=Find")
        app.call("ui.click", target="button=Close")
        app.call("ui.menu.invoke", id="Search > Find and Replace")
        with suppress(RefusedError):
            app.call("ui.click", target="combobox=Search for:", diff=True)
        outline = app.outline()
        assert 'combobox "Search direction:"' in outline
        assert 'combobox "Search for:"' not in outline


def test_a_rule_names_an_item_as_its_path_does(tmp_path: Path) -> None:
    with mousepad(tmp_path, 'name = "Save As"\nexclude = true') as app:
        with pytest.raises(RefusedError, match="not_found"):
            app.call("ui.menu.invoke", id="File > Save As")
        # A rule about one item leaves the others open.
        app.call("ui.menu.invoke", id="File > New")
        pid = app.process.args[2]  # type: ignore[index]
        check = attach(pid, "--check", "--rules", tmp_path / "rules.toml").stdout
        assert "the rule on line 1 matches: 1" in check


def test_a_dialog_shows_over_a_masked_document_with_its_own_masks(tmp_path: Path) -> None:
    with mousepad(tmp_path, DOCUMENT, *opened("Find and Replace")) as app:
        x, y, width, height = app.get("id=doc", "rect")
        app.call("ui.menu.invoke", id="Search > Find and Replace")
        image = picture(app).crop((x, y, x + width, y + height))
        assert len(image.getcolors(1 << 24)) > 10


def test_a_gtk4_transient_window_shows_with_its_own_masks(tmp_path: Path) -> None:
    def colours(*options: object) -> dict[tuple[int, ...], int]:
        with form("gtk4", "--grant", "operator", *options, TRANSIENT="1") as app:
            before = dict(map(reversed, picture(app).getcolors(1 << 24)))
            app.call("ui.click", target="button=More")
            app.call("ui.wait", target="window=Second")
            after = dict(map(reversed, picture(app).getcolors(1 << 24)))
            return {it: after.get(it, 0) - before.get(it, 0) for it in (BLANK, MASK)}

    shown = colours()
    masked = colours("--rules", written(tmp_path, 'name = "Wave"\ntier = "private"'))
    # Only the window manager's frame is blank.
    assert shown[BLANK] < 200 * 200 // 2
    assert (shown[MASK] <= 0, masked[MASK] > 200 * 200 // 2) == (True, True)


def test_a_second_rule_makes_a_gtk4_entry_protected(tmp_path: Path) -> None:
    rules = written(
        tmp_path, 'name = "Name"\nrole = "textbox"\ntier = "protected"', *opened("Name")
    )
    with form("gtk4", "--grant", "protected_operator", "--rules", rules) as app:
        app.call("ui.fill", target="textbox=Name", text="Ada")
        assert app.get("textbox=Name") == "Ada"
    with form("gtk4", "--grant", "operator", "--rules", rules) as app:
        assert 'textbox "Name"' not in app.outline()
