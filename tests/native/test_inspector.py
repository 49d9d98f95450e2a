"""`transom-inspector` on a GTK app. The test reads the inspector as a screen reader does."""

import importlib
import time
from collections.abc import Iterator
from typing import Any

from apps import (
    BUILD,
    PATIENCE_SECONDS,
    TOOLKITS,
    TRANSOM,
    piped,
    running,
    screen_reader_announced,
    window_of,
    xdotool,
)

pyatspi: Any = importlib.import_module("pyatspi")
GLib: Any = importlib.import_module("gi.repository.GLib")


def inside(node: Any) -> Iterator[Any]:
    node.clearCache()
    yield node
    for child in filter(None, node):
        yield from inside(child)


def controls(pid: int) -> list[Any]:
    apps = (app for app in pyatspi.Registry.getDesktop(0) if app and app.get_process_id() == pid)
    return [node for app in apps for node in inside(app)]


def shown(pid: int, text: str) -> Any:
    """The control whose name holds this, once there is one."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return next(node for node in controls(pid) if text in node.name)
        except (StopIteration, GLib.Error):
            time.sleep(0.1)
    raise AssertionError(f"no {text} among {[node.name for node in controls(pid)]}")


def test_it_shows_follows_and_picks_on_a_gtk_app() -> None:
    options = ["serve", "--control", 0, "--grant", "operator"]
    with (
        screen_reader_announced(),
        running(TOOLKITS["gtk3"], SECRET="hunter2") as form,
        piped(TRANSOM, "attach", form.pid, *options) as app,
    ):
        xdotool("windowmove", "--sync", window_of(form.pid), 1400, 40)
        button, width = app.get("button=Add", "element"), app.get("window=Form", "rect")[2]
        with running([str(BUILD / "transom-inspector")], WINIT_X11_SCALE_FACTOR="1") as inspector:
            assert shown(inspector.pid, 'textbox "Password"').name.endswith("withheld Private")
            assert not any("hunter2" in node.name for node in controls(inspector.pid))

            app.call("ui.fill", target="textbox=Name", text="Zebra")
            shown(inspector.pid, '"Zebra"')

            picture = shown(inspector.pid, "The app's window").get_extents(pyatspi.WINDOW_COORDS)
            left, top, wide = picture.x, picture.y, picture.width
            x, y, across, down = (length * wide / width for length in button["rect"])
            at = round(left + x + across / 2), round(top + y + down / 2)
            window = xdotool("search", "--name", "^Transom Inspector$").strip()
            xdotool("mousemove", "--window", window, *at, "click", 1)
            shown(inspector.pid, f"Copied @{button['ref']}")
