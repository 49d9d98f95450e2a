"""What AT-SPI and its bus can say, and the toolkits at hand do not."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from apps import FORMS, TRANSOM, Pipe, RefusedError, attach, form, piped, started


@contextmanager
def bare_app(folder: Path, denial: str = "", shape: str = "tree") -> Iterator[Pipe]:
    config = folder / "bus.conf"
    config.write_text(f"""<busconfig>
        <listen>unix:dir={folder}</listen>
        <policy context="default">
            <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>{denial}
        </policy>
    </busconfig>""")
    daemon = ["dbus-daemon", f"--config-file={config}", "--print-address"]
    with started(daemon, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bus:
        assert bus.stdout
        address = bus.stdout.readline().decode().strip()
        command = [sys.executable, str(FORMS / "bare_app.py"), address, shape]
        with started(command, stdout=subprocess.PIPE) as app:
            assert app.stdout
            app.stdout.readline()
            with piped(TRANSOM, "attach", app.pid, "serve", AT_SPI_BUS_ADDRESS=address) as pipe:
                yield pipe


def test_a_switch_of_a_newer_toolkit_has_its_state(tmp_path: Path) -> None:
    with bare_app(tmp_path) as app:
        assert app.get("text=Wi-Fi", "checked") is True
        assert app.get("text=Wi-Fi", "role") == "checkbox"


def test_a_child_in_another_process_is_not_taken_for_one_of_the_apps(tmp_path: Path) -> None:
    with bare_app(tmp_path) as app:
        outline = app.outline()
        assert "Wi-Fi" in outline
        assert "Elsewhere" not in outline


def test_a_call_that_the_bus_denies_is_not_taken_for_the_apps_end(tmp_path: Path) -> None:
    denial = '<deny send_interface="org.a11y.atspi.Accessible" send_member="GetState"/>'
    with (
        bare_app(tmp_path, denial) as app,
        pytest.raises(RefusedError, match=r"unsupported: .*AccessDenied"),
    ):
        app.outline()


def test_an_object_that_lists_itself_is_refused_as_too_big(tmp_path: Path) -> None:
    with (
        bare_app(tmp_path, shape="loop") as app,
        pytest.raises(RefusedError, match="limit: the app shows more than"),
    ):
        app.outline()


def test_an_empty_address_counts_as_none() -> None:
    with form("gtk3") as app:
        pid = app.process.args[2]  # type: ignore[index]
        assert attach(pid, "--check", AT_SPI_BUS_ADDRESS="").returncode == 0
