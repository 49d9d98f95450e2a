// Drives the sample app as an operator. Arguments: the revision to speak, and a `Server` as JSON.

import assert from "node:assert/strict";

import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

type Server = { arguments: [string, ...string[]]; folder: string } | { url: string; bearer: string };

function transportTo(server: Server): Transport {
  if ("url" in server) {
    const headers = { Authorization: `Bearer ${server.bearer}` };
    return new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers } });
  }
  const [command, ...args] = server.arguments;
  return new StdioClientTransport({ command, args, env: { TRANSOM_DIR: server.folder } });
}

async function call(name: string, args: Record<string, unknown>, isError = false): Promise<string> {
  const result = await client.callTool({ name, arguments: args });
  const text = result.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
  assert.equal(result.isError ?? false, isError, text);
  return text;
}

const [revision, server] = process.argv.slice(2);
assert(revision && server, "give a revision and a server");
const mode = revision === "2026-07-28" ? "auto" : "legacy";
const client = new Client({ name: "tests", version: "1" }, { versionNegotiation: { mode } });
await client.connect(transportTo(JSON.parse(server) as Server));
assert.equal(client.getNegotiatedProtocolVersion(), revision);

const { tools } = await client.listTools();
assert.equal(tools.find((tool) => tool.name === "ui_snapshot")?.annotations?.readOnlyHint, true);

const outline = await call("ui_snapshot", {});
assert.match(outline, /listitem "Groceries"/);
assert.doesNotMatch(outline, /9876|-secret/);
assert.match(await call("ui_click", { target: "id=billing.pay" }, true), /^needs_grant/);

const steps = [
  { method: "ui_click", params: { target: "id=notes.add" } },
  { method: "ui_fill", params: { target: "id=notes.title", text: "Plans", submit: true } },
  { method: "ui_set_value", params: { target: "id=notes.pinned", value: "true" } },
  { method: "ui_get", params: { target: "id=notes.pinned", what: "checked" } },
];
const done = await call("ui_batch", { steps: JSON.stringify(steps) });
assert.match(done, /^step 4: \{"value":true\}/);
assert.match(done, /\+ listitem "Plans"/);

const { content } = await client.callTool({ name: "screenshot", arguments: { target: "id=notes.list" } });
const picture = content.find((block) => block.type === "image");
assert.equal(Buffer.from(picture?.data ?? "", "base64").toString("latin1", 1, 4), "PNG");

const wait = { name: "ui_wait", arguments: { text: "never", timeout_ms: 600_000 } };
await assert.rejects(client.callTool(wait, { signal: AbortSignal.timeout(100) }));
assert.match(await call("execute", { command: "notes.list" }), /"Plans"/);

await client.close();
