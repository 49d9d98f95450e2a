"""An app that speaks AT-SPI by itself, and is its own registry, on the bus in its first argument.

It says what the toolkits at hand do not: a newer role, and a child in another process. With
`loop` as its second argument, its window also lists itself, twice.
"""

import sys
from typing import Any

from gi.repository import Gio, GLib

BASE = "/org/a11y/atspi/accessible/"
REGISTRY = "org.a11y.atspi.Registry"
APPLICATION, FRAME, BUTTON, SWITCH = 75, 23, 43, 130
CHECKED, ENABLED, SHOWING, VISIBLE = (1 << bit for bit in (4, 8, 25, 30))

flags = Gio.DBusConnectionFlags
bus = Gio.DBusConnection.new_for_address_sync(
    sys.argv[1], flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
)
own = bus.get_unique_name()

# Each process numbers its objects from 1, so a plug's path is also that of one of ours.
OBJECTS: dict[str, tuple[int, str, list[tuple[str, str]]]] = {
    "root": (APPLICATION, "bare", [(own, "1")]),
    "1": (FRAME, "Form", [(own, "2"), (":1.999", "3")]),
    "2": (SWITCH, "Wi-Fi", []),
    "3": (BUTTON, "Elsewhere", []),
}
if sys.argv[2] == "loop":
    OBJECTS["1"][2].extend([(own, "1")] * 2)


def result(call: Any) -> Any:
    role, name, children = OBJECTS[call.get_path().removeprefix(BASE)]
    if call.get_destination() == REGISTRY:
        children = [(own, "root")]
    states = ENABLED | SHOWING | VISIBLE | (CHECKED if role == SWITCH else 0)
    member = call.get_body()[1] if call.get_member() == "Get" else call.get_member()
    signature, value = {
        "GetChildren": ("a(so)", [(peer, BASE + path) for peer, path in children]),
        "GetExtents": ("(iiii)", (0, 0, 100, 100)),
        "GetRole": ("u", role),
        "GetState": ("au", [states, 0]),
        "Name": ("v", GLib.Variant("s", name)),
    }[member]
    return GLib.Variant(f"({signature})", (value,))


def answer(_: Any, call: Any, is_incoming: bool) -> Any:
    if not is_incoming or call.get_message_type() != Gio.DBusMessageType.METHOD_CALL:
        return call
    try:
        reply = call.new_method_reply()
        reply.set_body(result(call))
    except KeyError:
        reply = call.new_method_error_literal("org.freedesktop.DBus.Error.UnknownMethod", "")
    bus.send_message(reply, Gio.DBusSendMessageFlags.NONE)
    return None


bus.add_filter(answer)
Gio.bus_own_name_on_connection(bus, REGISTRY, 0, lambda *_: print(flush=True), None)
GLib.MainLoop().run()
