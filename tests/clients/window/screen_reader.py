"""A screen reader's view of a window, over AT-SPI. No agent is shown the consent prompt or the
panel, so this is how the tests read them and find their buttons."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from .desktop import Desktop, Rect, next_line, process
from .waiting import PATIENCE, until

Address = tuple[str, str]

REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
LAUNCHER = ("org.a11y.Bus", "/org/a11y/bus")
ACCESSIBLE = "org.a11y.atspi.Accessible"
PROPERTIES = "org.freedesktop.DBus.Properties"
FOCUSED, SENSITIVE = 12, 24
DIALOG, FRAME = 16, 23
IN_WINDOW = 1


@dataclass(frozen=True)
class Control:
    address: Address
    role: int
    name: str
    states: int
    rect: Rect

    def has(self, state: int) -> bool:
        return bool(self.states >> state & 1)


@dataclass(frozen=True)
class ScreenReader:
    """It reads the one app that runs on `desktop`."""

    desktop: Desktop
    bus: DBusConnection

    def controls(self) -> list[Control]:
        """All that has a name, in reading order."""
        return until(self._read, "a tree that holds still")

    def names(self) -> list[str]:
        return [control.name for control in self.controls()]

    def find(self, name: str) -> Control:
        """The last control of this name, once it is enabled and has come to rest."""
        earlier: list[Control] = []

        def resting() -> Control | None:
            before = earlier[-1:]
            earlier[:] = [it for it in self.controls() if it.name == name and it.has(SENSITIVE)]
            return before[0] if before and before == earlier[-1:] else None

        return until(resting, f"the control {name!r}")

    def wait_until_gone(self, name: str) -> None:
        until(lambda: name not in self.names(), f"{name!r} to go")

    def focused(self) -> list[str]:
        return [it.name for it in self.controls() if it.has(FOCUSED) and it.role != FRAME]

    def wait_for_focus(self, name: str) -> None:
        until(lambda: self.focused() == [name], f"{name!r} to have the keyboard")

    def activate(self, name: str) -> None:
        ask(self.bus, self.find(name).address, "org.a11y.atspi.Action", "DoAction", "i", 0)

    def _read(self) -> list[Control] | None:
        try:
            apps = self._children(REGISTRY)
            return [it for app in apps for top in self._children(app) for it in self._walk(top)]
        except DBusErrorResponse:
            # A node has gone since its parent listed it.
            return None

    def _walk(self, node: Address) -> Iterator[Control]:
        if name := ask(self.bus, node, PROPERTIES, "Get", "ss", ACCESSIBLE, "Name")[1]:
            role = ask(self.bus, node, ACCESSIBLE, "GetRole")
            states = ask(self.bus, node, ACCESSIBLE, "GetState")[0]
            yield Control(node, role, name, states, self._rect(node))
        for child in self._children(node):
            yield from self._walk(child)

    def _rect(self, node: Address) -> Rect:
        component = "org.a11y.atspi.Component"
        if component not in ask(self.bus, node, ACCESSIBLE, "GetInterfaces"):
            return Rect(0, 0, 0, 0)
        return Rect(*ask(self.bus, node, component, "GetExtents", "u", IN_WINDOW))

    def _children(self, node: Address) -> list[Address]:
        return list(ask(self.bus, node, ACCESSIBLE, "GetChildren"))


def ask(
    bus: DBusConnection, to: Address, interface: str, method: str, types: str = "", *values: object
) -> Any:  # noqa: ANN401
    call = new_method_call(DBusAddress(to[1], to[0], interface), method, types or None, values)
    reply = unwrap_msg(bus.send_and_get_reply(call, timeout=PATIENCE))
    return reply[0] if reply else None


@contextmanager
def listening(desktop: Desktop) -> Iterator[ScreenReader]:
    """Starts a session bus. That starts the accessibility bus (Debian's at-spi2-core), which ends
    with it."""
    environment = {**desktop.environment, "GSETTINGS_BACKEND": "memory"}
    socket = f"--address=unix:dir={environment['XDG_RUNTIME_DIR']}"
    command = ["dbus-daemon", "--session", "--nofork", "--print-address", socket]
    with process(command, environment) as daemon:
        address = next_line(daemon)
        with open_dbus_connection(address) as session:
            for switch in ["IsEnabled", "ScreenReaderEnabled"]:
                on = ("org.a11y.Status", switch, ("b", True))
                ask(session, LAUNCHER, PROPERTIES, "Set", "ssv", *on)
            with open_dbus_connection(ask(session, LAUNCHER, "org.a11y.Bus", "GetAddress")) as bus:
                yield ScreenReader(
                    Desktop({**environment, "DBUS_SESSION_BUS_ADDRESS": address}), bus
                )
