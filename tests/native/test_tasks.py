"""Real tasks in unmodified apps, over MCP."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from apps import TRANSOM, Mcp, piped, running

TEXT = "Grüße aus Köln\n你好, мир 🙂\n"


@contextmanager
def attached(name: str, *arguments: str) -> Iterator[Mcp]:
    with (
        running([name, *arguments]),
        piped(TRANSOM, "attach", name, "mcp", "--grant", "operator") as pipe,
    ):
        yield Mcp(pipe)


def ref_of(found: str) -> str:
    return found.split("[ref=")[1].split("]")[0]


def test_the_calculator_works_out_a_product() -> None:
    with attached("gnome-calculator") as tool:
        for key in "12×34=":
            tool("ui_click", target=f"button={key}")
        tool("ui_wait", text="408")
        assert '"408"' in tool("ui_snapshot")


def test_mousepad_saves_text_through_its_menu_and_dialog(tmp_path: Path) -> None:
    path = tmp_path / "grüße.txt"
    with attached("mousepad", "--disable-server") as tool:
        tool("ui_type", target=ref_of(tool("ui_find", role="textbox")), text=TEXT)
        tool("ui_click", target="menuitem=File")
        tool("ui_click", target="menuitem=Save As")
        tool("ui_wait", target="textbox=Name", timeout_ms=20_000)
        tool("ui_fill", target="textbox=Name", text=str(path))
        tool("ui_click", target="button=Save")
        tool("ui_wait", target=f"window={path.name}", timeout_ms=20_000)
    assert path.read_bytes() == TEXT.encode()


def test_a_key_in_a_dialog_that_an_agent_has_opened_does_not_freeze_the_app() -> None:
    with attached("mousepad", "--disable-server") as tool:
        tool("ui_menu_invoke", id="Search > Go to")
        tool("ui_wait", target="button=Cancel", timeout_ms=20_000)
        tool("ui_press", keys="Escape")
        tool("ui_wait", **{"for": "gone"}, target="button=Cancel", timeout_ms=20_000)


def test_featherpad_saves_text_through_its_menu_and_dialog(tmp_path: Path) -> None:
    path = tmp_path / "grüße.txt"
    with attached("featherpad", "--standalone") as tool:
        tool("ui_type", target=ref_of(tool("ui_find", role="textbox")), text=TEXT)
        tool("ui_click", target="menuitem=File")
        tool("ui_click", target="menuitem=Save As")
        tool("ui_wait", target="textbox=File name", timeout_ms=20_000)
        tool("ui_fill", target="textbox=File name", text=str(path), submit=True)
        tool("ui_wait", target=f"window={path.name}", timeout_ms=20_000)
    assert path.read_bytes() == TEXT.encode()
