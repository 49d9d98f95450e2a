"""The fenced blocks of the manual, and of the comments that head the examples."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = sorted(ROOT.glob("apps/notes/examples/*.rs"))


@dataclass(frozen=True)
class Block:
    page: str
    heading: str
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page}: {self.heading}: {self.language}"


def blocks(page: Path) -> Iterator[Block]:
    text = page.read_text()
    if page.suffix == ".rs":
        text = "".join(re.findall(r"^//! ?(.*\n)", text, re.M))
    heading = ""
    for found in re.finditer(r"^#+ ([^\n]*)|^ *```([^\n]*)\n(.*?)^ *```$", text, re.M | re.S):
        heading = found[1] or heading
        if found[3] is not None:
            yield Block(page.name, heading, found[2], found[3])


def checked_script(block: Block) -> str:
    """In a shell block, `# prints TEXT` and `# fails with KIND` say what comes of a line."""
    script = []
    for line in block.text.splitlines():
        command, _, comment = line.partition(" # ")
        if command.startswith(("tests/", "fuzz/")):
            # A whole suite or a benchmark, which has its own place in the checks.
            assert os.access(ROOT / command.split()[0], os.X_OK), command
        elif claim := re.match(r"prints (.*)|fails with (\w+)", comment):
            ending = "&& exit 1" if claim[2] else '|| { echo "$said"; exit 1; }'
            script += [f"said=$({command} 2>&1) {ending}", 'echo "$said"']
            script += [f'grep -qF -- {shlex.quote(claim[1] or claim[2])} <<<"$said"']
        else:
            script += [command]
    return "\n".join(script)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
