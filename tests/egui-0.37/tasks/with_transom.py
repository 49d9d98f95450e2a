"""Each task through Transom.

An act answers with what has changed. A batch that opens a window or filters a list turns that off,
and reads the one thing that it is after.
"""

from .agent import Step, Transom, step


def press(name: str) -> Step:
    return step("ui_click", target=f"button={name}")


async def form(agent: Transom) -> None:
    await agent.batch(
        step("ui_fill", target="textbox=Write something here", text="Hello"),
        step("ui_set_value", target="checkbox=Checkbox", value=True),
        step("ui_set_value", target="combobox=Take your pick", value="Third"),
    )


async def slider(agent: Transom) -> None:
    target = "slider=f64 demo slider"
    await agent.batch(
        press("Sliders"),
        step("ui_set_value", target=target, value=375),
        step("ui_get", target=target, what="value"),
        diff=False,
    )


async def modal(agent: Transom) -> None:
    await agent.batch(
        press("Modals"),
        press("Open User Modal"),
        step("ui_fill", target="textbox=Name", text="Ada"),
        step("ui_set_value", target="combobox=Role", value="admin"),
        press("Save"),
        step("ui_find", text="Are you sure"),
        diff=False,
    )


async def drag(agent: Transom) -> None:
    await agent.batch(
        press("Drag and Drop"),
        ("ui_drag", {"from": "text=Item A", "to": "text=Item F"}),
        step("ui_find", text="Item ", role="label"),
        diff=False,
    )


async def off_screen(agent: Transom) -> None:
    target = "checkbox=Check/uncheck all"
    await agent.batch(
        press("Misc Demos"),
        press("Checkboxes"),
        step("ui_set_value", target=target, value=True),
        step("ui_get", target=target, what="checked"),
        diff=False,
    )


async def tooltip(agent: Transom) -> None:
    await agent.call("ui_hover", target="checkbox=Interactive")


async def checkboxes(agent: Transom) -> None:
    await agent.batch(
        press("Sliders"),
        step("ui_get", target="checkbox=Logarithmic", what="checked"),
        step("ui_get", target="checkbox=Use steps", what="checked"),
        diff=False,
    )


async def add_note(agent: Transom) -> None:
    await agent.batch(
        press("New Note"),
        step("ui_fill", target="textbox=Title", text="Packing"),
        step("ui_fill", target="textbox=Body", text="Passport"),
        step("ui_set_value", target="checkbox=Pinned", value=True),
    )


async def far_note(agent: Transom) -> None:
    await agent.batch(
        step("ui_fill", target="textbox=Search", text="Note 700"),
        step("ui_click", target="text=Note 700"),
        step("ui_get", target="textbox=Body"),
        diff=False,
    )


async def delete_note(agent: Transom) -> None:
    await agent.batch(
        step("ui_click", target="text=Reading list"), press("Delete"), press("Delete")
    )
