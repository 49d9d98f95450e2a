"""`ui.menu.*` on an app's own menu bar."""

from pathlib import Path
from typing import Any

import pytest

from apps import TOOLKITS, TRANSOM, RefusedError, form, piped, running


def ids(entries: list[Any]) -> list[str]:
    inside = [it for entry in entries for it in ids(entry.get("children", []))]
    return [entry["id"] for entry in entries if "id" in entry] + inside


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_reader_lists_menus_and_opens_none(toolkit: str) -> None:
    with form(toolkit) as app:
        menus = app.call("ui.menu.list")["menus"]
        assert [menu["label"] for menu in menus] == ["File"]
        assert ids(menus) == ([] if toolkit == "gtk4" else ["File > Reset"])
        with pytest.raises(RefusedError, match="--grant"):
            app.call("ui.menu.invoke", id="File > Reset")
        assert "Reset" not in app.outline()


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_an_item_is_run_by_its_path_and_a_miss_leaves_no_menu_open(toolkit: str) -> None:
    with form(toolkit, "--grant", "operator") as app:
        with pytest.raises(RefusedError, match=r'not_found.*"Res".*"Reset"'):
            app.call("ui.menu.invoke", id="File > Res")
        assert "Reset" not in app.outline()
        app.call("ui.menu.invoke", id="file>reset")
        assert 'label "Was reset"' in app.outline()


@pytest.mark.parametrize("toolkit", TOOLKITS)
@pytest.mark.parametrize("picks", ['name = "Reset"', 'role = "menu"'])
def test_what_a_rule_excludes_is_neither_listed_nor_run(
    toolkit: str, picks: str, tmp_path: Path
) -> None:
    rules = tmp_path / "rules.toml"
    rules.write_text(f"[[rule]]\n{picks}\nexclude = true")
    with form(toolkit, "--grant", "operator", "--rules", rules) as app:
        assert ids(app.call("ui.menu.list")["menus"]) == []
        with pytest.raises(RefusedError, match="not_found"):
            app.call("ui.menu.invoke", id="File > Reset")
        assert 'label "Ready"' in app.outline()


def test_an_item_of_a_submenu_is_listed_and_run(tmp_path: Path) -> None:
    path = tmp_path / "lines.txt"
    path.write_bytes(b"one\ntwo\n")
    with (
        running(["mousepad", "--disable-server", str(path)]) as editor,
        piped(TRANSOM, "attach", editor.pid, "serve", "--grant", "operator") as app,
    ):
        listed = ids(app.call("ui.menu.list")["menus"])
        for item in ["Document > Line Ending > Mac (CR)", "File > Save"]:
            assert item in listed
            app.call("ui.menu.invoke", id=item)
    assert path.read_bytes() == b"one\rtwo\r"


def test_a_tick_is_listed_as_it_stands() -> None:
    with (
        running(["featherpad", "--standalone"]) as editor,
        piped(TRANSOM, "attach", editor.pid, "serve", "--grant", "operator") as app,
    ):
        for is_ticked in (True, False):
            [options] = [it for it in app.call("ui.menu.list")["menus"] if it["label"] == "Options"]
            [item] = [it for it in options["children"] if it.get("label") == "Wrap Lines"]
            assert item.get("checked", False) is is_ticked
            app.call("ui.menu.invoke", id=item["id"])


def test_a_menu_that_qt_does_not_list_takes_only_escape() -> None:
    with (
        running(["featherpad", "--standalone"]) as editor,
        piped(TRANSOM, "attach", editor.pid, "serve", "--grant", "operator") as app,
    ):
        app.call("ui.press", keys="Mod+N")
        tab = app.call("ui.find", role="tab")["elements"][0]
        app.call("ui.click", target=tab["ref"], button="right")
        with pytest.raises(RefusedError, match=r"not_actionable: .*press Escape"):
            app.call("ui.click", target="menuitem=File")
        with pytest.raises(RefusedError, match=r"not_actionable: .*press Escape"):
            app.call("ui.press", keys="Down Enter")
        app.call("ui.press", keys="Escape")
        assert "Save As" in app.call("ui.click", target="menuitem=File", diff=True)["diff"]
