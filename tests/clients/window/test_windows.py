"""Several windows in one tree, and windows that cannot be seen."""

from pathlib import Path

import pytest

from .app import EVERYTHING, App, Caller, notes, step, windows
from .desktop import Desktop
from .waiting import until

KINDS = ["immediate", "deferred"]
each_kind = pytest.mark.parametrize("kind", KINDS)
each_window = pytest.mark.parametrize("name", ["main", "open.immediate", "open.deferred"])


def works(agent: Caller, name: str) -> None:
    """Reads, waits, acts and takes pictures in the window of this name."""
    agent.wait_for(f"{name}.count")
    assert agent.get(f"{name}.count") == "Count 0"
    before = agent.screenshot(id=f"{name}.count")
    waiting = agent.send("ui.wait", id=f"{name}.count", text="Count 1", timeout_ms=30_000)

    assert "Count 1" in agent.call("ui.click", id=f"{name}.add", diff=True)["diff"]
    waiting.result()
    agent.call("ui.fill", id=f"{name}.text", text="Oslo")
    agent.call("ui.type", text=" fjord")
    agent.call("ui.press", keys="Backspace")
    assert agent.get(f"{name}.text") == "Oslo fjor"
    assert agent.screenshot(id=f"{name}.count") != before


@each_window
def test_an_act_reaches_its_own_window_and_no_other(three: App, name: str) -> None:
    agent = three.key_holder()
    works(agent, name)
    outline = agent.outline()
    assert all(f'window "open.{kind}"' in outline for kind in KINDS)
    assert (outline.count("Count 0"), outline.count("Oslo")) == (2, 1)


@each_kind
def test_a_window_is_announced_as_it_opens_and_closes(
    desktop: Desktop, folder: Path, kind: str
) -> None:
    name = f"open.{kind}"
    with windows(desktop, folder) as app:
        agent = app.key_holder()
        events = agent.subscribe(verb="window_opened,window_closed")
        for _ in range(2):
            agent.call("ui.click", id=f"show.{name}")
            assert len(events.up_to(verb="window_opened", name=name)) == 1
            agent.call("ui.click", id=f"{name}.close")
            assert len(events.up_to(verb="window_closed", name=name)) == 1
            assert agent.refusal("ui.get", id=f"{name}.count") == "not_found"


@each_kind
def test_a_window_that_is_closed_and_opened_at_once_comes_back(three: App, kind: str) -> None:
    agent, name = three.key_holder(), f"open.{kind}"
    # It closes in a later pass of a frame, when the earlier ones have shown it.
    closing = [step("ui.click", id="unsaved"), step("ui.click", id=f"show.{name}")]
    for _ in range(40):
        agent.call("ui.batch", steps=closing)
        agent.call("ui.click", id=f"show.{name}")
        agent.wait_for(f"{name}.add")
    works(agent, name)


@each_kind
def test_a_click_in_another_window_is_the_persons(three: App, kind: str) -> None:
    agent, name = three.key_holder(), f"open.{kind}"
    button, events = agent.rect(f"{name}.add"), agent.subscribe(verb="clicked,changed")
    three.window(name).activate()
    three.window(name).click(button)
    heard = events.up_to(id=f"{name}.count")
    assert [(it["verb"], it["by"]) for it in heard] == [
        ("clicked", "person"),
        ("changed", "person"),
    ]


@each_kind
@pytest.mark.parametrize("scope", ["protected", "excluded"])
@pytest.mark.parametrize("is_open_first", [False, True])
def test_a_window_inherits_its_scope_from_its_first_tree(
    desktop: Desktop, folder: Path, kind: str, scope: str, is_open_first: bool
) -> None:
    name = f"{scope}.{kind}"
    with windows(desktop, folder, *[f"--show={name}"] * is_open_first) as app:
        if is_open_first:
            app.window(name)
        agent = app.key_holder()
        # Both look at every tree that is published.
        events = agent.subscribe(capacity=1000)
        shown = {"any": [{"text": "swordfish"}, {"text": "The end"}], "timeout_ms": 60_000}
        seeing = agent.send("ui.wait", **shown)

        for _ in range(3):
            if not is_open_first:
                agent.call("ui.click", id=f"show.{name}")
            is_open_first = False
            app.window(name)
            if scope == "protected":
                agent.wait_for(f"{name}.secret")
            refusal = "needs_grant" if scope == "protected" else "not_found"
            assert agent.refusal("ui.get", id=f"{name}.secret") == refusal
            assert agent.refusal("ui.click", id=f"{name}.add") == refusal
            assert "swordfish" not in agent.outline(full=True)
            agent.call("ui.click", id=f"show.{name}")

        agent.call("ui.fill", id="main.text", text="The end")
        assert seeing.result()["matched"] == 1
        heard = events.up_to(id="main.text", verb="changed")
        assert "swordfish" not in str(heard)
        if scope == "excluded":
            assert not [it for it in heard if it["verb"].startswith("window")]


@each_kind
def test_a_protected_window_opens_to_a_protected_grant(
    desktop: Desktop, folder: Path, kind: str
) -> None:
    flags = [f"--show={scope}.{kind}" for scope in ["protected", "excluded"]]
    with windows(desktop, folder, *flags, grant=EVERYTHING) as app:
        app.window(f"excluded.{kind}")
        agent = app.key_holder()
        works(agent, f"protected.{kind}")
        assert agent.get(f"protected.{kind}.secret") == "swordfish"
        assert agent.refusal("ui.get", id=f"excluded.{kind}.secret") == "not_found"


@each_window
@pytest.mark.parametrize("is_known_first", [False, True])
def test_minimised_windows_answer_and_stay_minimised(
    three: App, name: str, is_known_first: bool
) -> None:
    agent = three.key_holder()
    if is_known_first:
        agent.wait_for(f"{name}.count")
    each = [three.window(f"open.{kind}") for kind in KINDS] + [three.main]
    for window in each:
        window.minimise()
    works(agent, name)
    assert all(window.is_minimised() for window in each)


@pytest.mark.parametrize("flags", [[], ["--restless"]])
def test_a_window_that_was_covered_before_the_first_call_is_found(
    desktop: Desktop, folder: Path, flags: list[str]
) -> None:
    with windows(desktop, folder, "--show=open.deferred", *flags) as app:
        app.window("open.deferred").move(100, 100)
        app.main.move(50, 50)
        app.main.activate()
        app.wait_until_asleep()
        works(app.key_holder(), "open.deferred")


@each_window
def test_covered_windows_answer_and_stay_covered(three: App, folder: Path, name: str) -> None:
    desktop, agent = three.desktop, three.key_holder()
    for title in ["main", *(f"open.{kind}" for kind in KINDS)]:
        three.window(title).move(100, 100)
    agent.wait_for(f"{name}.add")
    uncovered = agent.screenshot(id=f"{name}.add", pad=2)

    with notes(desktop, folder) as cover:
        cover.main.move(0, 0)
        until(lambda: cover.main.rect().holds(three.window(name).rect()), "the cover to move")
        order = desktop.stacking()
        assert agent.screenshot(id=f"{name}.add", pad=2) == uncovered
        works(agent, name)
        assert (desktop.stacking(), desktop.active_window()) == (order, cover.main)


def pictures(desktop: Desktop, folder: Path, secret: str, grant: str) -> dict[str, bytes]:
    names = [f"{scope}.{kind}" for scope in ["open", "protected"] for kind in KINDS]
    flags = [f"--secret={secret}", *(f"--show={name}" for name in names)]
    with windows(desktop, folder, *flags, grant=grant) as app:
        agent = app.key_holder()
        for name in names:
            agent.wait_for(f"{name}.add")
        return {name: agent.screenshot(id=f"{name}.add", pad=1000) for name in ["main", *names]}


@pytest.mark.parametrize(("grant", "is_shown"), [("operator", False), ("protected_reader", True)])
def test_pictures_of_windows_differ_only_if_the_secret_may_be_read(
    desktop: Desktop, folder: Path, grant: str, is_shown: bool
) -> None:
    one, other = (pictures(desktop, folder, it, grant) for it in ["pike", "Wÿ great swordfish"])
    assert {name: one[name] != other[name] for name in one} == dict.fromkeys(one, is_shown)


def test_with_glow_a_screenshot_takes_one_frame(sample: App) -> None:
    agent = sample.key_holder()

    def frames_for_one() -> int:
        sample.wait_until_asleep()
        agent.call("app.stats", reset=True)
        agent.screenshot()
        sample.wait_until_asleep()
        return int(agent.call("app.stats")["frames"])

    # The window manager causes a few frames at first.
    until(lambda: frames_for_one() == 1, "a screenshot that takes one frame")
