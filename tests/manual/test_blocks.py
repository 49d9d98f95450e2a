"""Every example in the manual works as it is printed. A block that has no check here fails."""

import hashlib
import json
import re
import secrets
import shlex
from collections.abc import Callable
from pathlib import Path

import pytest

from apps import Mcp, RefusedError, piped, running
from pages import EXAMPLES, PAGES, ROOT, Block, anchors, blocks, checked_script
from reader import Reader, newcomer

Check = Callable[[Block, Reader], None]


def shell(block: Block, reader: Reader) -> None:
    if re.search(r"(^| )transom ", block.text, re.M) and "transom launch" not in block.text:
        reader.start_sample()
    reader.shell(checked_script(block))


def shell_beside_mousepad(block: Block, reader: Reader) -> None:
    with running(["mousepad", "--disable-server"]):
        reader.shell(checked_script(block))


def script(block: Block, reader: Reader) -> None:
    reader.start_sample()
    values = [f"--var {name}=1234" for name in set(re.findall(r"\$\{(\w+)\}", block.text))]
    reader.shell(f"transom run - {' '.join(values)}", block.text)


def doctest(block: Block, _: Reader) -> None:
    assert f'/{block.page}")]' in (ROOT / "tests/manual/src/lib.rs").read_text()


def excerpt(block: Block, _: Reader) -> None:
    """Rust that rustdoc does not run has to be a piece of a program that is run."""
    programs = [*EXAMPLES, *ROOT.glob("apps/notes/src/**/*.rs")]
    assert any(squeezed(block.text) in squeezed(it.read_text()) for it in programs)


def output_of(commands: str) -> Check:
    def check(block: Block, reader: Reader) -> None:
        reader.start_sample()
        printed = [unnumbered(line) for line in reader.shell(commands).splitlines()]
        for line in block.text.splitlines():
            assert unnumbered(line) in printed

    return check


def exchange(block: Block, reader: Reader) -> None:
    """Requests and their replies, in turn. `…` stands for any text."""
    lines = block.text.splitlines()
    replies = reader.shell("transom-notes serve", "\n".join(lines[::2])).splitlines()
    for shown, reply in zip(lines[1::2], replies, strict=True):
        pattern = re.escape(canonical(shown)).replace("…", ".*")
        assert re.fullmatch(pattern, canonical(reply)), reply


def client_settings(block: Block, reader: Reader) -> None:
    reaches_the_sample([command_of(json.loads(block.text)["mcpServers"]["notes"])], reader)


def client_commands(block: Block, reader: Reader) -> None:
    """The clients are not run, but the server that each is given is."""
    lines = [shlex.split(line) for line in block.text.splitlines()]
    servers = [
        it[it.index("--") + 1 :] if "--" in it else command_of(json.loads(it[-1])) for it in lines
    ]
    reaches_the_sample(servers, reader)


def reaches_the_sample(servers: list[list[str]], reader: Reader) -> None:
    reader.shell("transom launch -- transom-notes")
    for server in servers:
        with (
            piped(*server, **reader.environment) as pipe,
            pytest.raises(RefusedError, match="consent_pending"),
        ):
            Mcp(pipe)("ui_snapshot")


def approvals(block: Block, reader: Reader) -> None:
    token = f"transom_pair_{secrets.token_hex(24)}"
    digest = hashlib.sha256(token.encode()).hexdigest()
    file = reader.folder / "notes.approvals"
    file.touch(0o600)
    file.write_text(re.sub("[0-9a-f]{64}", digest, block.text))
    reader.shell("transom launch -- transom-notes")
    reader.shell("transom click id=notes.add --consent-timeout 500", TRANSOM_TOKEN=token)


def rules(block: Block, reader: Reader) -> None:
    (reader.folder / "rules.toml").write_text(block.text)
    with running(["mousepad", "--disable-server"]) as app:
        reader.shell(f"transom attach {app.pid} --rules rules.toml --check")


def dependencies(block: Block, _: Reader) -> None:
    """`tests/install` builds an app with the README's."""
    assert block.text in (ROOT / "README.md").read_text()


def command_of(server: dict[str, str]) -> list[str]:
    return [server["command"], *server["args"]]


def squeezed(code: str) -> str:
    return " ".join(code.split())


def unnumbered(text: str) -> str:
    """Refs and counts depend on all else that the app shows."""
    return re.sub(r"(?<=ref=e)\d+|(?<= x)\d+$", "", text)


def canonical(line: str) -> str:
    return unnumbered(json.dumps(json.loads(line), sort_keys=True, ensure_ascii=False))


# Watching takes a moment to begin, so the box is clicked until the watcher has seen enough.
WATCH = """
transom watch --verb toggled --count 2 --timeout 30000 & watcher=$!
while kill -0 $watcher 2>/dev/null; do transom click id=notes.pinned >/dev/null; done
wait $watcher
"""

BY_LANGUAGE: dict[str, Check] = {
    "rust": doctest,
    "rust ignore": excerpt,
    "rust no_run": excerpt,
    "sh": shell,
    "ui": script,
}

BY_PLACE: dict[str, Check] = {
    "README.md: Transom: text": output_of("transom snapshot --as operator"),
    "README.md: Connect an MCP client: sh": client_commands,
    "README.md: Add it to an app: toml": dependencies,
    "cli.md: `exposure`: text": output_of("transom exposure --grant operator"),
    "cli.md: `watch`: text": output_of(WATCH),
    "guide.md: Open the surface: toml": dependencies,
    "mcp.md: Connecting a client: json": client_settings,
    "native.md: Attaching to other apps: sh": shell_beside_mousepad,
    "native.md: Menu items and toolbar buttons: toml": rules,
    "native.md: Rules: toml": rules,
    "policy.md: The approvals file: json": approvals,
    "protocol.md: Reading: text": output_of("transom snapshot --as operator"),
    "protocol.md: The protocol: json": exchange,
    "transports.md: Framing: json": exchange,
}


@pytest.mark.parametrize("block", [it for page in PAGES + EXAMPLES for it in blocks(page)], ids=str)
def test_a_block_works_as_printed(block: Block) -> None:
    check = BY_PLACE.get(str(block)) or BY_LANGUAGE.get(block.language)
    assert check, f"add a check for {block}"
    with newcomer() as reader:
        check(block, reader)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page: Path) -> None:
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
