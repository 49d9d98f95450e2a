"""The official Python client drives the sample app."""

import base64
import json
import re
from pathlib import Path

import anyio
import pytest
from jsonschema import Draft202012Validator
from mcp_types import ImageContent, TextResourceContents

from calls import answer, client_of, refusal
from notes import CURRENT, OLDER, Pipe, bridge, running, way_in

pytestmark = pytest.mark.anyio
each_transport = pytest.mark.parametrize("transport", ["stdio", "http", "bridge"])
each_revision = pytest.mark.parametrize("revision", [CURRENT, OLDER])


@each_transport
@each_revision
async def test_a_reader_sees_the_notes_but_no_secret_and_cannot_act(
    folder: Path, transport: str, revision: str
) -> None:
    with way_in(transport, folder, "reader") as server:
        async with client_of(server, revision) as client:
            assert client.protocol_version == revision
            tools = (await client.list_tools()).tools
            assert {"ui_snapshot", "execute"} <= {tool.name for tool in tools}
            for tool in tools:
                Draft202012Validator.check_schema(tool.input_schema)

            outline = await answer(client, "ui_snapshot")
            assert '"Groceries"' in outline
            assert "[id=billing.card] [withheld]" in outline
            assert not re.search("9876|-secret|id=staff", outline)
            assert await refusal(client, "ui_click", target="id=notes.add") == "needs_grant"
            assert await refusal(client, "ui_get", target="id=billing.cvc") == "forbidden"
            assert await refusal(client, "ui_get", target="id=staff.note") == "not_found"

            picture = (await client.call_tool("screenshot", {})).content[-1]
            assert isinstance(picture, ImageContent)
            assert base64.b64decode(picture.data).startswith(b"\x89PNG")


@each_transport
@each_revision
async def test_an_operator_adds_and_edits_a_note_and_a_stale_write_is_refused(
    folder: Path, transport: str, revision: str
) -> None:
    title, typed = "id=notes.title", "買い物 👩‍👩‍👧 שלום"
    with way_in(transport, folder, "operator") as server:
        async with client_of(server, revision) as client:
            assert '+ listitem "Untitled"' in await answer(
                client, "ui_click", target="id=notes.add"
            )
            version = json.loads(await answer(client, "ui_get", target=title))["version"]
            saved = await answer(client, "ui_fill", target=title, text=typed, submit="true")
            assert f"Saved: {typed}" in saved

            stale = await refusal(client, "ui_fill", target=title, text="x", base_version=version)
            assert stale == "version_conflict"
            titles = json.loads(await answer(client, "execute", command="notes.list"))
            assert sorted(titles) == ["Groceries", typed]
            assert await refusal(client, "execute", command="billing.pay") == "needs_grant"


@each_transport
async def test_a_listener_hears_of_a_change_and_reads_it(folder: Path, transport: str) -> None:
    uri = "transom://ui"
    with way_in(transport, folder, "operator") as server, anyio.fail_after(60):
        async with client_of(server) as client, client.listen(resource_subscriptions=[uri]) as news:
            await anext(news)
            await answer(client, "execute", command="notes.add", params={"title": "Heard"})
            await anext(news)
            [outline] = (await client.read_resource(uri)).contents
            assert isinstance(outline, TextResourceContents)
            assert 'listitem "Heard"' in outline.text


async def test_a_bridge_starts_before_the_app_and_outlives_it(folder: Path) -> None:
    async with client_of(Pipe(bridge(), folder)) as client:
        assert await refusal(client, "ui_click", target="id=notes.add") == "app_gone"
        with running(folder):
            found = await answer(client, "ui_find", text="New Note", role="button")
            [button] = re.findall(r"ref=(e\d+)", found)
        with running(folder):
            assert await refusal(client, "ui_click", target=button) == "stale_ref"
            assert "Untitled" not in await answer(client, "ui_snapshot")
            assert "Untitled" in await answer(client, "ui_click", target="id=notes.add")
