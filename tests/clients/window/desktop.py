"""An X server and a window manager of the tests' own, and the person who sits at them."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .waiting import PATIENCE, until

PROGRAMS = {
    "Xvfb": "xvfb",
    "openbox": "openbox",
    "xdotool": "xdotool",
    "xprop": "x11-utils",
    "dbus-daemon": "dbus-daemon",
}


@dataclass(frozen=True)
class Rect:
    x: float
    y: float
    width: float
    height: float

    @property
    def middle(self) -> tuple[int, int]:
        return round(self.x + self.width / 2), round(self.y + self.height / 2)

    def holds(self, other: "Rect") -> bool:
        across = 0 <= other.x - self.x <= self.width - other.width
        return across and 0 <= other.y - self.y <= self.height - other.height


@dataclass(frozen=True)
class Desktop:
    """`environment` leads a program here, and to nothing of the user's own."""

    environment: dict[str, str]

    def run(self, *command: object, check: bool = True) -> str:
        words = [str(word) for word in command]
        done = subprocess.run(
            words, env=self.environment, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == 0 or not check, f"{words}: {done.stderr}"
        return done.stdout.strip()

    def window(self, pid: int, title: str) -> "Window":
        search = ["search", "--all", "--onlyvisible", "--pid", pid, "--name", f"^{title}$"]
        found = until(lambda: self.run("xdotool", *search, check=False), f"the window {title}")
        return Window(self, found)

    def active_window(self) -> "Window":
        return Window(self, self.run("xdotool", "getactivewindow", check=False))

    def stacking(self) -> str:
        return self.run("xprop", "-root", "_NET_CLIENT_LIST_STACKING")

    def press(self, *keys: str) -> None:
        self.run("xdotool", "key", *keys)

    def type(self, text: str, delay_ms: int = 12) -> None:
        # To xdotool, a line feed is not the Enter key.
        self.run("xdotool", "type", "--delay", delay_ms, text.replace("\n", "\r"))


@dataclass(frozen=True)
class Window:
    desktop: Desktop
    id: str

    def activate(self) -> None:
        self.desktop.run("xdotool", "windowactivate", self.id)
        until(lambda: self.desktop.active_window() == self, "the window to be active")

    def click(self, rect: Rect) -> None:
        self.desktop.run("xdotool", "mousemove", "--window", self.id, *rect.middle, "click", 1)

    def move(self, x: int, y: int) -> None:
        self.desktop.run("xdotool", "windowmove", self.id, x, y)

    def rect(self) -> Rect:
        lines = self.desktop.run("xdotool", "getwindowgeometry", "--shell", self.id).split()
        return Rect(*(int(line.partition("=")[2]) for line in lines[1:5]))

    def minimise(self) -> None:
        self.desktop.run("xdotool", "windowminimize", self.id)
        until(self.is_minimised, "the window to be minimised")

    def is_minimised(self) -> bool:
        return "_NET_WM_STATE_HIDDEN" in self.desktop.run("xprop", "-id", self.id, "_NET_WM_STATE")


@contextmanager
def process(command: list[str], environment: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    """Runs a program for as long as the block lasts."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as child:
        try:
            yield child
        finally:
            child.terminate()


def next_line(child: subprocess.Popen[str]) -> str:
    assert child.stdout
    line: str = child.stdout.readline().strip()
    assert line, f"{child.args!r} has ended"
    return line


@contextmanager
def started(home: Path) -> Iterator[Desktop]:
    missing = [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    assert not missing, f"install these Debian packages, or their like: {' '.join(missing)}"

    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
    # Two cores are soon used up by a software renderer's threads.
    environment |= {"LANG": "C.UTF-8", "WINIT_X11_SCALE_FACTOR": "1", "LP_NUM_THREADS": "1"}
    # The server picks a free display, and prints its number once it is ready.
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset"]
    with process([*server, "-nolisten", "tcp"], environment) as xvfb:
        desktop = Desktop({**environment, "DISPLAY": f":{next_line(xvfb)}"})
        with process(["openbox", "--startup", "echo ready"], desktop.environment) as openbox:
            next_line(openbox)
            yield desktop
