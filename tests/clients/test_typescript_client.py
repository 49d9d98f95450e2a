"""The official TypeScript client drives the sample app. Its checks are in `drive.ts`."""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest

from notes import CURRENT, OLDER, way_in


@pytest.mark.parametrize("transport", ["stdio", "http", "bridge"])
@pytest.mark.parametrize("revision", [CURRENT, OLDER])
def test_an_operator_edits_the_notes_and_is_kept_from_the_card(
    folder: Path, transport: str, revision: str
) -> None:
    with way_in(transport, folder, "operator") as server:
        script, described = (
            Path(__file__).with_name("drive.ts"),
            json.dumps(asdict(server), default=str),
        )
        subprocess.run(["node", script, revision, described], check=True, timeout=120)
