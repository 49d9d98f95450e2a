"""The official Python client drives egui's own demo, which has nothing added but Transom."""

import json
from pathlib import Path

import pytest
from mcp import Client

from calls import answer, client_of, refusal
from notes import BUILD, Pipe

pytestmark = pytest.mark.anyio


async def read(client: Client, target: str, what: str) -> object:
    return json.loads(await answer(client, "ui_get", target=target, what=what))["value"]


async def test_the_widget_gallery_is_opened_filled_in_and_read_back(folder: Path) -> None:
    field, box = "textbox=Write something here", "checkbox=Checkbox"
    combo, slider = "combobox=Take your pick", "slider=Slider"
    async with client_of(Pipe([str(BUILD / "transom-egui-demo"), "mcp"], folder)) as client:
        # The demo starts with the gallery open.
        assert "- window" in await answer(client, "ui_click", target="button=Widget Gallery")
        assert await refusal(client, "ui_get", target=field) == "not_found"
        assert "+ window" in await answer(client, "ui_click", target="button=Widget Gallery")
        assert await read(client, box, "checked") is False

        await answer(client, "ui_type", target=field, text="Grüße, ")
        await answer(client, "ui_type", text="世界")
        await answer(client, "ui_click", target=box)
        await answer(client, "ui_set_value", target=combo, value="Third")
        await answer(client, "ui_set_value", target=slider, value=180)

        assert await read(client, field, "text") == "Grüße, 世界"
        assert await read(client, box, "checked") is True
        assert await read(client, combo, "value") == "Third"
        assert await read(client, slider, "value") == "180"
        # These show the same variables, so the app has really taken the values.
        assert await read(client, "checkbox=create your own widgets", "checked") is True
        assert await read(client, "radio=Third", "checked") is True
        assert await read(client, "progressbar=progress bar", "value") == "50"
