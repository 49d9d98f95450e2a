"""The inspector in real windows: inside the sample app, and as a program of its own."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from notes import BUILD, PROGRAM

from .app import App, notes, opened
from .desktop import Desktop, Window, process
from .person import INDICATOR, READ_ONLY, Person
from .screen_reader import ScreenReader
from .waiting import PATIENCE, until

INSIDE, APART = "Inspector: notes", "Transom Inspector"
DEVELOPER = "operator,edit_tree"


def is_showing(app: App) -> bool:
    search = ["search", "--all", "--onlyvisible", "--pid", app.process.pid, "--name", INSIDE]
    return bool(app.desktop.run("xdotool", *search, check=False))


def opened_by_hand(app: App) -> Window:
    app.main.move(0, 30)
    app.desktop.press("F12")
    window = app.window(INSIDE)
    window.move(700, 360)
    app.wait_until_asleep()
    return window


@contextmanager
def inspecting(desktop: Desktop, folder: Path) -> Iterator[Window]:
    environment = {**desktop.environment, "TRANSOM_DIR": str(folder)}
    with process([str(BUILD / "transom-inspector")], environment) as program:
        window = desktop.window(program.pid, APART)
        window.activate()
        yield window


def name_with(reader: ScreenReader, part: str) -> str:
    return until(lambda: next((it for it in reader.names() if part in it), None), part)


def test_f12_opens_it_for_the_person_and_not_for_an_agent(sample: App) -> None:
    agent = sample.key_holder()
    agent.call("ui.press", keys="F12")
    assert not agent.call("devtools.state")["open"]

    opened_by_hand(sample).activate()
    assert agent.call("devtools.state")["open"]
    sample.desktop.press("F12")
    until(lambda: not is_showing(sample), "the inspector to close")
    assert not agent.call("devtools.state")["open"]


def test_it_is_not_shown_as_an_agent(person: Person) -> None:
    opened_by_hand(person.app)
    person.reader.find("New Note")
    assert INDICATOR not in person.reader.names()


def test_an_agent_that_opens_it_gets_the_same_tree_and_pixels(
    desktop: Desktop, folder: Path
) -> None:
    with notes(desktop, folder, grant=DEVELOPER) as app:
        agent = app.key_holder()
        agent.wait_for("notes.add")
        app.wait_until_asleep()
        tree, pixels = agent.outline(full=True), agent.screenshot()
        events = agent.subscribe()

        assert agent.call("devtools.toggle")["open"]
        app.window(INSIDE)
        app.wait_until_asleep()
        assert agent.outline(full=True) == tree
        assert agent.screenshot() == pixels
        assert agent.refusal("ui.click", target="button=Pick") == "not_found"
        assert events.poll(0).result()["events"] == []


def test_open_or_closed_it_runs_no_frame_of_an_idle_app(sample: App) -> None:
    agent = sample.key_holder()
    opened_by_hand(sample)
    for is_open in [True, False]:
        agent.call("devtools.toggle", open=is_open)
        sample.wait_until_asleep()
        agent.call("app.stats", reset=True)
        sample.wait_until_asleep()
        assert agent.call("app.stats")["frames"] == 0


def test_pick_copies_a_ref_and_shows_in_no_screenshot(desktop: Desktop, folder: Path) -> None:
    with notes(desktop, folder, grant=DEVELOPER) as app:
        agent = app.key_holder()
        billing, search = agent.rect("billing"), agent.rect("notes.search")
        opened_by_hand(app).activate()
        desktop.run("xdotool", "mousemove", "--window", app.main.id, *billing.middle)
        app.wait_until_asleep()
        before = agent.screenshot()

        desktop.press("ctrl+p")
        app.wait_until_asleep()
        desktop.run("xdotool", "mousemove_relative", 1, 0)
        app.wait_until_asleep()
        assert agent.screenshot() == before

        notes_before = agent.outline(scope="id=notes.list")
        app.main.click(agent.rect("notes.add"))
        app.wait_until_asleep()
        assert agent.outline(scope="id=notes.list") == notes_before
        app.main.click(search)
        until(lambda: agent.get("notes.search", "focused"), "the search field to have the keys")
        desktop.press("ctrl+v")
        agent.wait_until("notes.search", "@" + agent.get("notes.add", "element")["ref"])


def test_the_program_shows_and_follows_the_sample_under_its_grant(
    screen_reader: ScreenReader, desktop: Desktop, folder: Path
) -> None:
    # The app is on no accessibility bus, so the screen reader reads the inspector alone.
    with (
        notes(desktop, folder, grant="operator") as app,
        inspecting(screen_reader.desktop, folder) as window,
    ):
        agent = app.key_holder()
        picture, button = screen_reader.find("The app's window").rect, agent.rect("notes.add")
        zoom = picture.width / app.main.rect().width
        x, y = (
            round(start + zoom * at)
            for start, at in zip((picture.x, picture.y), button.middle, strict=True)
        )
        desktop.run("xdotool", "mousemove", "--window", window.id, x, y, "click", 1)
        name_with(screen_reader, "Copied @" + agent.get("notes.add", "element")["ref"])

        agent.call("ui.fill", id="notes.search", text="Zebra")
        name_with(screen_reader, 'notes.search "Zebra"')
        window.click(screen_reader.find("Search").rect)
        desktop.type("billing")
        assert re.search("withheld Protected$", name_with(screen_reader, "billing.card"))
        assert "4242" not in "".join(screen_reader.names())


def test_the_program_waits_for_an_app_and_finds_it_again_after_a_restart(
    screen_reader: ScreenReader, desktop: Desktop, folder: Path
) -> None:
    with inspecting(screen_reader.desktop, folder):
        name_with(screen_reader, "No app is running")
        with notes(desktop, folder) as app:
            screen_reader.activate(f"notes · {app.process.pid}")
            name_with(screen_reader, "notes.add")
        name_with(screen_reader, "app_gone")
        with notes(desktop, folder) as app:
            app.key_holder().call("ui.fill", id="notes.search", text="Again")
            name_with(screen_reader, 'notes.search "Again"')


def test_the_program_shows_the_apps_logs_to_a_developer(
    screen_reader: ScreenReader, desktop: Desktop, folder: Path
) -> None:
    with notes(desktop, folder, grant=DEVELOPER) as app, inspecting(screen_reader.desktop, folder):
        screen_reader.activate("Logs")
        app.key_holder().call("ui.click", id="notes.add")
        name_with(screen_reader, "info  Added: Untitled")


def test_with_no_key_the_program_is_let_in_by_the_person(
    screen_reader: ScreenReader, folder: Path
) -> None:
    desktop = screen_reader.desktop
    with opened(desktop, folder, "Notes", [PROGRAM]) as app, inspecting(desktop, folder):
        name_with(screen_reader, "Waiting to be let in")
        app.main.activate()
        Person(app, screen_reader).answer(READ_ONLY)
        name_with(screen_reader, 'button "New Note" notes.add')
        assert "Your grant: read" in screen_reader.names()


def test_transom_inspect_runs_the_program_until_its_window_is_closed(sample: App) -> None:
    desktop = sample.desktop
    environment = {**desktop.environment, "TRANSOM_DIR": str(sample.folder)}
    with process([str(BUILD / "transom"), "inspect", "--app", "notes"], environment) as command:
        children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
        desktop.window(int(until(children.read_text, "the program to start")), APART).activate()
        desktop.press("alt+F4")
        assert command.wait(PATIENCE) == 0
