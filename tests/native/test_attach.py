"""The terms of `transom attach`: its defaults, its rules, and what it says when it cannot go on."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from apps import (
    BUILD,
    TOOLKITS,
    TRANSOM,
    RefusedError,
    attach,
    click_by_hand,
    form,
    piped,
    running,
    screen_reader_announced,
    started,
)

RULES = """
[[rule]]
role = "textbox"
name = "notes"
id = "notes"
tier = "protected"

[[rule]]
name = "Add"
exclude = true

[[rule]]
role = "checkbox"
window = "F*m"
observe_only = true

[[rule]]
name = "Ask"
ancestor = { role = "window", name = "Form" }
id = "ask"

[[rule]]
name = "No such thing"
tier = "private"
"""


@pytest.fixture
def rules(tmp_path: Path) -> Path:
    path = tmp_path / "rules.toml"
    path.write_text(RULES)
    return path


def test_the_default_grant_only_reads_and_what_is_lacking_is_not_offered() -> None:
    with form("gtk3") as app:
        assert app.call("agent.grant")["grant"] == ["read"]
        with pytest.raises(RefusedError, match=r"forbidden.*restart.* --grant read,act$"):
            app.call("ui.click", target="button=Add")
        methods = app.call("app.version")["methods"]
        assert "ui.screenshot" in methods
        assert "ui.highlight" not in methods
        with pytest.raises(RefusedError, match="unsupported"):
            app.call("ui.highlight", target="button=Add")
        with pytest.raises(RefusedError, match="nothing scrolls there"):
            app.call("ui.scroll", target="slider=Volume", dy=-100)


def test_a_gtk4_entry_is_private_until_a_rule_opens_it() -> None:
    with form("gtk4", "--grant", "protected_operator") as app:
        with pytest.raises(RefusedError, match="forbidden"):
            app.call("ui.fill", target="textbox=Name", text="Ada")
        app.call("ui.fill", target="textbox=Notes", text="open")


def test_rules_name_gate_exclude_and_freeze_elements(rules: Path) -> None:
    with form("gtk3", "--grant", "operator", "--rules", rules) as app:
        assert app.get("id=ask", "name") == "Ask"
        for method, params, refusal in [
            ("ui.fill", {"target": "id=notes", "text": "x"}, "--grant read,.*act_protected"),
            ("ui.click", {"target": "button=Add"}, "not_found"),
            ("ui.click", {"target": "checkbox=Subscribe"}, "observe-only"),
        ]:
            with pytest.raises(RefusedError, match=refusal):
                app.call(method, **params)
        app.call("ui.focus", target="textbox=Name")
        with pytest.raises(RefusedError, match=r"forbidden.*ui.menu.invoke.*--rules"):
            app.call("ui.press", keys="Alt+A")
        assert "app.quit" not in app.call("app.version")["methods"]


def test_attach_with_nothing_to_do_names_every_choice() -> None:
    error = attach("form").stderr.split("Usage")[0]
    assert all(choice in error for choice in ["serve", "mcp", "--control", "--check"])


def test_check_reports_idle_rules_and_prints_a_file_that_works(rules: Path) -> None:
    with running(TOOLKITS["gtk4"], SECRET="hunter2") as app:
        check = attach(app.pid, "--check", "--rules", rules).stdout
        assert "# keys: yes" in check
        assert "hunter2" not in check
        assert [line for line in check.splitlines() if "nothing" in line] == [
            "# the rule on line 22 matches nothing"
        ]
        assert "line 22 matches nothing" in attach(app.pid, "serve", "--rules", rules).stderr

        rules.write_text(check)
        again = attach(app.pid, "--check", "--rules", rules).stdout
        assert again.count("matches: 1") == 3


@pytest.mark.parametrize("pin", ["", 'window = "/*/diary.txt - Mousepad"'])
def test_a_restriction_outlasts_a_change_of_title(rules: Path, pin: str) -> None:
    diary = rules.with_name("diary.txt")
    diary.write_text("first\nhunter2\n")
    with running(["mousepad", "--disable-server", str(diary)]) as editor:
        starter = attach(editor.pid, "--check").stdout
        assert "window =" not in starter
        opens = '[[rule]]\nname = "Delete Line"\ntier = "open"'
        rules.write_text(f'{starter}tier = "private"\n{pin}\n{opens}')
        options = ["--grant", "operator", "--rules", rules]
        with piped(TRANSOM, "attach", editor.pid, "serve", *options) as app:
            app.call("ui.click", target="menuitem=Edit")
            app.call("ui.click", target="menuitem=Delete Line")
            outline = app.outline()
            assert '"*/' in outline
            assert "field.1" in outline
            assert "hunter2" not in "".join(app.transcript)


def test_fields_that_no_key_tells_apart_share_one_starter_rule_with_no_id(rules: Path) -> None:
    with running(["gtk4-widget-factory"]) as app:
        check = attach(app.pid, "--check").stdout
        assert check.count('name = ""') == 1
        [group] = [part for part in check.split("\n\n") if 'name = ""' in part]
        [count] = re.findall(r"matches (\d+) fields", group)
        assert int(count) > 1
        assert "id =" not in group

        rules.write_text(check)
        assert attach(app.pid, "--check", "--rules", rules).returncode == 0
        rules.write_text(re.sub(r"(?m)^# (?=\[|\w+ =)", "", group))
        assert f"matches: {count}\n" in attach(app.pid, "--check", "--rules", rules).stdout


def test_a_toggle_cell_takes_the_value_that_it_is_set_to() -> None:
    with form("gtk3", "--grant", "operator", TICKS="1") as app:
        [cell] = app.call("ui.find", role="cell")["elements"]
        for value, status in [(True, "Ticked"), (True, "Ticked"), (False, "Cleared")] * 2:
            app.call("ui.set_value", target=cell["ref"], value=value)
            assert status in app.outline()


def test_a_qt_cell_is_ticked_with_the_space_bar() -> None:
    with form("qt", "--grant", "operator", TICKS="1") as app:
        app.call("ui.click", target="cell=On")
        for checked, status in [(True, "Ticked"), (None, "Cleared")]:
            app.call("ui.press", keys="Space")
            assert status in app.outline()
            assert app.get("cell=On", "checked") is checked


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_events_tell_the_person_from_the_app(toolkit: str) -> None:
    with form(toolkit, "--grant", "operator") as app:
        subscription = app.call("events.subscribe", verb="changed", role="label")["subscription"]

        def told() -> tuple[str, str]:
            polled = app.call("events.poll", subscription=subscription, timeout_ms=20_000)
            [event] = polled["events"]
            return event["name"], event["by"]

        click_by_hand(app, toolkit, "button=Add")
        assert told() == ("Count: 1", "person")
        app.call("ui.click", target="button=Later")
        assert told() == ("Done", "app")


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_hover_reaches_the_app(toolkit: str) -> None:
    with form(toolkit, "--grant", "operator", HOVER="1") as app:
        app.call("ui.hover", target="button=Add")
        assert 'label "Hovered"' in app.outline()


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_quit_closes_every_window_but_not_from_behind_a_dialog(toolkit: str) -> None:
    with (
        running(TOOLKITS[toolkit]) as process,
        piped(TRANSOM, "attach", process.pid, "serve", "--grant", "operator") as app,
    ):
        app.call("ui.click", target="button=Ask")
        with pytest.raises(RefusedError, match="close that first"):
            app.call("app.quit")
        app.call("ui.click", target="button=Yes")
        app.call("ui.click", target="button=More")
        assert app.call("app.quit") == {"closing": True}
        process.wait(timeout=20)


def test_quit_says_when_the_app_asks_about_unsaved_work() -> None:
    with (
        running(["mousepad", "--disable-server"]) as editor,
        piped(TRANSOM, "attach", editor.pid, "serve", "--grant", "operator") as app,
    ):
        [field] = app.call("ui.find", role="textbox")["elements"]
        app.call("ui.type", target=field["ref"], text="unsaved")
        assert app.call("app.quit") == {"closing": False}
        app.call("ui.wait", target="button=Cancel")


def test_the_quit_verb_offers_an_attached_app_no_discard() -> None:
    with running(["mousepad", "--disable-server"]) as editor:
        command = [str(TRANSOM), "attach", str(editor.pid), "--control", "0", "--grant", "operator"]
        with started(command, stderr=subprocess.PIPE) as server:
            assert server.stderr
            assert b"serves agents" in server.stderr.readline()
            subprocess.run([TRANSOM, "menu", "Edit > Duplicate Line / Selection"], check=True)
            refusal = subprocess.run([TRANSOM, "quit"], capture_output=True, text=True).stderr
            assert "--discard unless it is an attached app" in refusal


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_big_table_is_read_a_screen_at_a_time(toolkit: str) -> None:
    with form(toolkit, ROWS="10000") as app:
        outline = app.outline()
        assert all(words in outline for words in ["10000 rows", '"Item 0"', '"Item 15"'])
        assert '"Item 100"' not in outline
        app.call("ui.scroll", target="text=Item 5", dy=3000)
        later = app.outline()
        assert '"Item 15"' not in later
        assert later.count("in stock") > 15


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_stopped_or_killed_app_gives_an_error_that_says_what_to_do(toolkit: str) -> None:
    with (
        running(TOOLKITS[toolkit]) as process,
        piped(TRANSOM, "attach", process.pid, "serve", "--grant", "operator") as app,
    ):
        [add] = app.call("ui.find", text="Add", role="button")["elements"]
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        with pytest.raises(RefusedError, match=r"timeout: after 3000 ms.*stopped or busy; resume"):
            app.call("ui.click", target=add["ref"])
        process.send_signal(signal.SIGCONT)
        assert 'label "Ready"' in app.outline()

        process.kill()
        process.wait()
        with pytest.raises(
            RefusedError, match=r"app_gone.*start it again.*restart `transom attach`"
        ):
            app.call("ui.wait", text="Never", timeout_ms=20_000)


def test_a_stopped_app_does_not_hide_another() -> None:
    with running(TOOLKITS["qt"]) as stopped, running(TOOLKITS["gtk3"]) as app:
        assert "several apps match" in attach("form", "--check").stderr
        stopped.send_signal(signal.SIGSTOP)
        assert f"process {app.pid}" in attach("form", "--check").stdout
        assert "stopped or busy" in attach(stopped.pid, "--check").stderr


def test_a_missing_bus_or_app_is_explained(tmp_path: Path) -> None:
    no_bus = attach("form", "--check", DBUS_SESSION_BUS_ADDRESS=f"unix:path={tmp_path}/none")
    assert (no_bus.returncode, "at-spi2-core" in no_bus.stderr) == (1, True)
    no_app = attach("form", "--check")
    assert (no_app.returncode, "start it" in no_app.stderr) == (1, True)


def test_an_app_that_hosts_transom_is_refused(tmp_path: Path) -> None:
    # In a folder of its own, so that its discovery file is not what gives it away.
    with (
        screen_reader_announced(),
        running([str(BUILD / "transom-notes")], TRANSOM_DIR=str(tmp_path / "own")) as app,
    ):
        assert "hosts Transom itself" in attach(app.pid, "serve").stderr


def test_the_other_verbs_reach_the_app_on_a_control_port() -> None:
    with running(TOOLKITS["gtk3"]) as app:
        command = [str(TRANSOM), "attach", str(app.pid), "--control", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                assert "form serves agents on" in server.stderr.readline()
                snapshot = subprocess.check_output([TRANSOM, "snapshot", "--app", "Form"])
                assert b'button "Add"' in snapshot
                by_pid = [str(TRANSOM), "snapshot", "--pid", str(app.pid)]
                refusal = subprocess.run(by_pid, capture_output=True, text=True).stderr
                assert f"form (pid {server.pid}) (an attached app goes by" in refusal
            finally:
                app.kill()
            assert server.wait() == 0
            assert "restart `transom attach`" in server.stderr.read()
