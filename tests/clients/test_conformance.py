"""The scenarios of the MCP conformance suite that apply to any server."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from notes import BUILD, CURRENT, OLDER

HERE = Path(__file__).parent
IN_BOTH = [
    "dns-rebinding-protection",
    "resources-list",
    "server-sse-multiple-streams",
    "tools-list",
]
SCENARIOS = {
    CURRENT: [
        *IN_BOTH,
        "caching",
        "http-header-validation",
        "sep-2164-resource-not-found",
        "server-stateless",
    ],
    OLDER: [*IN_BOTH, "ping", "server-initialize", "server-session-lifecycle"],
}


@pytest.fixture(scope="module")
def url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The suite sends no credential, so it gets a server that asks for none."""
    with subprocess.Popen(
        [BUILD / "examples" / "open_server"],
        env={**os.environ, "TRANSOM_DIR": str(tmp_path_factory.mktemp("open"))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        assert server.stdout
        yield server.stdout.readline().strip()


@pytest.mark.parametrize(
    ("revision", "scenario"),
    [(revision, scenario) for revision, each in SCENARIOS.items() for scenario in each],
)
def test_scenario_passes(url: str, revision: str, scenario: str) -> None:
    command = [str(HERE / "node_modules" / ".bin" / "conformance"), "server", "--url", url]
    command += ["--scenario", scenario, "--spec-version", revision]
    command += ["--expected-failures", str(HERE / "conformance.yml")]
    report = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=120)
    assert report.returncode == 0, report.stdout
    assert "SUCCESS" in report.stdout, report.stdout
