"""The tasks: what an agent is told, and how to know that it is done."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from . import with_peer, with_transom
from .agent import Peer, Transom
from .witness import Screen

App = Literal["demo", "notes", "many-notes"]

TOOLTIP = "Uncheck to inspect how the widgets look when disabled."
MANY_NOTES = [{"title": f"Note {n}", "body": f"Locker {n * 7}"} for n in range(1, 1001)]


@dataclass(frozen=True)
class Task:
    name: str
    app: App
    # The end state. It must not hold at the start.
    is_done: Callable[[Screen], bool]
    # A pattern that the last reply has to match: the agent has seen the result.
    seen: str
    transom: Callable[[Transom], Awaitable[None]]
    peer: Callable[[Peer], Awaitable[None]] | None
    # `egui_mcp` gives no checkbox's state, so it is not asked to show one.
    is_seen_by_peer: bool = True


TASKS = [
    Task(
        "Fill in a form",
        "demo",
        lambda it: (
            it.has("TextInput", value="Hello")
            and it.has("CheckBox", label="Checkbox", on=True)
            and it.has("ComboBox", value="Third")
        ),
        "Hello.*Third",
        with_transom.form,
        with_peer.form,
    ),
    Task(
        "Set a slider",
        "demo",
        lambda it: it.has("Slider", number=375.0),
        "375",
        with_transom.slider,
        with_peer.slider,
    ),
    Task(
        "Edit in a modal",
        "demo",
        lambda it: (
            it.has("TextInput", value="Ada")
            and it.has("ComboBox", value="admin")
            and it.has("Button", label="Yes Please")
        ),
        "Are you sure",
        with_transom.modal,
        with_peer.modal,
    ),
    Task(
        "Drag and drop",
        "demo",
        lambda it: it.in_one_column("Item A", "Item F"),
        "Item E.*Item A.*Item G",
        with_transom.drag,
        with_peer.drag,
    ),
    Task(
        "Tick what is off screen",
        "demo",
        lambda it: it.has("CheckBox", label="Check/uncheck all", on=True),
        "true",
        with_transom.off_screen,
        with_peer.off_screen,
        is_seen_by_peer=False,
    ),
    Task(
        "Read a tooltip",
        "demo",
        lambda it: it.has("Label", value=TOOLTIP),
        TOOLTIP,
        with_transom.tooltip,
        with_peer.tooltip,
    ),
    Task(
        "Read two checkboxes",
        "demo",
        lambda it: (
            it.has("CheckBox", label="Logarithmic", on=True)
            and it.has("CheckBox", label="Use steps", on=False)
        ),
        "true.*false",
        with_transom.checkboxes,
        None,
    ),
    Task(
        "Add a note",
        "notes",
        lambda it: (
            it.has("Button", label="Packing", on=True)
            and it.has("Button", label="Groceries")
            and it.has("MultilineTextInput", value="Passport")
            and it.has("CheckBox", label="Pinned", on=True)
        ),
        "Packing.*Passport",
        with_transom.add_note,
        with_peer.add_note,
    ),
    Task(
        "Read one of 1,000 notes",
        "many-notes",
        lambda it: it.has("MultilineTextInput", value="Locker 4900"),
        "Locker 4900",
        with_transom.far_note,
        with_peer.far_note,
    ),
    Task(
        "Delete a note",
        "notes",
        lambda it: (
            not it.has("Button", label="Reading list") and it.has("Button", label="Bike repair")
        ),
        "Deleted: Reading list",
        with_transom.delete_note,
        with_peer.delete_note,
    ),
]
