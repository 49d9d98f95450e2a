"""The official MCP client, with a count of what passes through it."""

import json
from dataclasses import dataclass, field
from typing import Any

from mcp import Client
from mcp_types import TextContent

Step = tuple[str, dict[str, object]]


class TaskError(Exception):
    """A task was not done."""


def step(tool: str, **arguments: object) -> Step:
    return tool, arguments


@dataclass
class Agent:
    client: Client
    replies: list[str] = field(default_factory=list)
    sent_bytes: int = 0

    @property
    def calls(self) -> int:
        return len(self.replies)

    @property
    def reply_bytes(self) -> int:
        return sum(len(reply.encode()) for reply in self.replies)

    async def call(self, tool: str, **arguments: object) -> str:
        """The text of the reply. A copy of it in `structuredContent` is not counted."""
        result = await self.client.call_tool(tool, arguments)
        text = "\n".join(block.text for block in result.content if isinstance(block, TextContent))
        if result.is_error:
            raise TaskError(f"{tool} was refused: {text}")
        self.replies.append(text)
        self.sent_bytes += len(json.dumps(arguments, separators=(",", ":")))
        return text


@dataclass
class Transom(Agent):
    keeps_diffs: bool = False

    async def batch(self, *steps: Step, diff: bool = True) -> None:
        listed = [{"method": tool, "params": arguments} for tool, arguments in steps]
        options = {} if diff or self.keeps_diffs else {"diff": False}
        await self.call("ui_batch", steps=listed, **options)


class Peer(Agent):
    async def batch(self, *steps: Step) -> list[Any]:
        """The result of each step."""
        listed = [{"name": tool, "args": arguments} for tool, arguments in steps]
        lines = (await self.call("batch", actions=listed)).splitlines()
        return [json.loads(json.loads(line)["content"][0]) for line in lines]
