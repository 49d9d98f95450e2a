"""Each task through `egui_mcp`.

Its locators match substrings and have to match once. Where the task's words fit several widgets or
none, a script takes the narrowest look that tells them apart, and goes on by id.
"""

import json
from typing import Any

from .agent import Peer, Step, step


def press(name: str) -> Step:
    return step("click", role="Button", label_contains=name)


def look(role: str, text: str | None = None) -> Step:
    return step("widget_tree", role=role, **({"content_contains": text} if text else {}))


def replace(text: str, **field: str) -> list[Step]:
    """With a triple click in place of the first two steps, a task fails now and then."""
    return [
        step("type_text", role="TextInput", text="", **field),
        step("press_key", key="A", modifiers={"command": True}),
        step("type_text", text=text),
    ]


def empty_field(fields: list[dict[str, Any]]) -> object:
    """The tree does not have a field's hint, so it cannot be found by that."""
    return next(field["id"] for field in fields if not field["value"])


async def form(agent: Peer) -> None:
    *_, options, fields = await agent.batch(
        step("click", role="CheckBox", label_contains="Checkbox"),
        step("click", role="ComboBox", label_contains="Take your pick"),
        look("Button", "Third"),
        look("TextInput"),
    )
    await agent.batch(
        step("click", id=options["nodes"][-1]["id"]),
        step("type_text", id=empty_field(fields["nodes"]), text="Hello"),
        look("TextInput", "Hello"),
        look("ComboBox", "Take your pick"),
    )


async def slider(agent: Peer) -> None:
    await agent.batch(
        press("Sliders"),
        step("type_text", role="SpinButton", label_contains="f64 demo slider", text="375"),
        look("SpinButton", "f64 demo slider"),
    )


async def modal(agent: Peer) -> None:
    *_, buttons = await agent.batch(
        press("Modals"),
        press("Open User Modal"),
        *replace("Ada", label_contains="Name"),
        step("click", role="ComboBox", label_contains="Role"),
        press("admin"),
        look("Button", "Save"),
    )
    save = next(button["id"] for button in buttons["nodes"] if button["label"] == "Save")
    await agent.batch(step("click", id=save), look("Label", "Are you sure"))


async def drag(agent: Peer) -> None:
    start, end = ({"role": "Label", "value_contains": text} for text in ("Item A", "Item F"))
    await agent.batch(
        press("Drag and Drop"), step("drag", start=start, end=end), look("Label", "Item ")
    )


async def off_screen(agent: Peer) -> None:
    box = {"role": "CheckBox", "label_contains": "Check/uncheck all"}
    # A hover is the shortest way to learn where a widget is.
    *_, header, hovered = await agent.batch(
        press("Misc Demos"), step("click", label_contains="Checkboxes"), step("hover", **box)
    )
    (x, y), (_, wanted) = header["pos"], hovered["pos"]
    await agent.batch(
        step("scroll", pos={"x": x, "y": y}, delta={"x": 0, "y": wanted - y}),
        # egui spreads a turn of the wheel over several frames.
        step("wait_for", min_steps=20),
        step("click", **box),
    )


async def tooltip(agent: Peer) -> None:
    _, waited = await agent.batch(
        step("hover", role="CheckBox", label_contains="Interactive"),
        step("wait_for", role="Tooltip"),
    )
    await agent.call("widget_tree", root=waited["matched"][0]["id"], role="Label")


async def add_note(agent: Peer) -> None:
    await agent.batch(
        press("New Note"),
        *replace("Packing", value_contains="Untitled"),
        step("type_text", role="MultilineTextInput", text="Passport"),
        step("click", role="CheckBox", label_contains="Pinned"),
        look("TextInput", "Packing"),
        look("MultilineTextInput"),
    )


async def far_note(agent: Peer) -> None:
    fields = json.loads(await agent.call("widget_tree", role="TextInput"))
    await agent.batch(
        step("type_text", id=empty_field(fields["nodes"]), text="Note 700"),
        press("Note 700"),
        look("MultilineTextInput"),
    )


async def delete_note(agent: Peer) -> None:
    _, first, buttons = await agent.batch(
        press("Reading list"), press("Delete"), look("Button", "Delete")
    )
    confirm = next(it["id"] for it in buttons["nodes"] if it["id"] != first["clicked_id"])
    await agent.batch(step("click", id=confirm), look("Label", "Reading list"))
