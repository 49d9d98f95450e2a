"""The official Python client drives the sample app in its window."""

import json
import re

import anyio
import pytest
from mcp import Client

from calls import answer, client_of, refusal
from notes import BUILD, PROGRAM, Pipe

from .app import App
from .person import READ_AND_ACT, Person
from .waiting import PATIENCE

pytestmark = pytest.mark.anyio


def by_port(app: App) -> Client:
    return client_of(Pipe([str(BUILD / "transom"), "mcp", "--port", app.port], app.folder))


async def value(client: Client, id: str, what: str = "value") -> object:
    return json.loads(await answer(client, "ui_get", target=f"id={id}", what=what))["value"]


async def edit_a_note(client: Client) -> None:
    await answer(client, "ui_click", target="id=notes.add")
    await answer(client, "ui_fill", target="id=notes.title", text="買い物")
    await answer(client, "ui_type", text=" 👩‍👩‍👧")
    assert await value(client, "notes.title") == "買い物 👩‍👩‍👧"

    assert await value(client, "notes.pinned", "checked") is False
    await answer(client, "ui_click", target="id=notes.pinned")
    assert await value(client, "notes.pinned", "checked") is True

    opened = await answer(client, "ui_click", target="id=notes.folder")
    [option] = re.findall(r'"Work" \[ref=(e\d+)', opened)
    await answer(client, "ui_click", target=option)
    assert await value(client, "notes.folder") == "Work"
    await answer(client, "ui_set_value", target="id=notes.folder", value="Personal")
    assert await value(client, "notes.folder") == "Personal"


async def test_a_client_edits_a_note_through_the_keyed_port(sample: App) -> None:
    async with by_port(sample) as client:
        await edit_a_note(client)


async def test_the_configuration_to_paste_connects_a_client_once_it_is_approved(
    person: Person,
) -> None:
    person.click("Connected agents…")
    person.click("Connect an assistant")
    person.reader.find("Copy")
    [shown] = [name for name in person.reader.names() if "mcpServers" in name]
    server = json.loads(shown)["mcpServers"]["notes"]
    assert [server["command"], *server["args"][:2]] == [PROGRAM, "mcp", "--attach"]
    person.click("Close")

    bridge = Pipe([server["command"], *server["args"]], person.app.folder)
    async with client_of(bridge) as client:
        assert "ui_click" in {tool.name for tool in (await client.list_tools()).tools}
        assert await refusal(client, "ui_snapshot") == "consent_pending"
        person.answer(READ_AND_ACT)
        await edit_a_note(client)
    async with client_of(bridge) as client:
        assert await value(client, "notes.pinned", "checked") is True


async def test_reads_of_an_idle_window_run_no_frame(sample: App) -> None:
    async def frames() -> int:
        return int(json.loads(await answer(client, "app_stats", reset=True))["frames"])

    async with by_port(sample) as client:
        await answer(client, "ui_wait", **{"for": "idle"})
        # The window manager causes a few frames at first. If reads did, no round would be quiet.
        with anyio.fail_after(PATIENCE):
            while True:
                await frames()
                for _ in range(10):
                    await answer(client, "ui_snapshot")
                    await answer(client, "ui_find", text="Groceries")
                    await answer(client, "ui_wait", target="id=notes.add")
                    assert await value(client, "notes.title") == "Groceries"
                if await frames() == 0:
                    break

        await answer(client, "ui_click", target="id=notes.pinned")
        with anyio.fail_after(PATIENCE):
            while await frames() == 0:
                pass
