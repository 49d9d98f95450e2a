"""The official Python client, as these tests use it."""

from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth
from mcp_types import CallToolResult, TextContent

from notes import CURRENT, Pipe, Site


def client_of(server: Pipe | Site, revision: str = CURRENT) -> Client:
    mode = "auto" if revision == CURRENT else "legacy"
    if isinstance(server, Site):
        return Client(
            server.url, auth=BearerAuth(server.bearer), mode=mode, read_timeout_seconds=60
        )
    program, *arguments = server.arguments
    environment = {"TRANSOM_DIR": str(server.folder)}
    child = StdioServerParameters(command=program, args=arguments, env=environment)
    return Client(child, mode=mode, read_timeout_seconds=60)


def text_of(result: CallToolResult) -> str:
    return "\n".join(block.text for block in result.content if isinstance(block, TextContent))


async def answer(client: Client, tool: str, **arguments: object) -> str:
    """The text of a call that has to succeed."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, text_of(result)
    return text_of(result)


async def refusal(client: Client, tool: str, **arguments: object) -> str:
    """The kind of error of a call that has to fail."""
    result = await client.call_tool(tool, arguments)
    assert result.is_error, text_of(result)
    return text_of(result).partition(":")[0]
