// An agent whose own loop joins the official MCP SDK to OpenAI's SDK.
// Its argument chooses the client: "current", "v1", or "sse" for version 1 on the older transport.
// With the second argument "stdio" it starts its server as a command.
import { readFileSync } from "node:fs";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as StreamableV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import OpenAI from "openai";
import { loadHistory, mcpURL, question, saveHistory } from "./turn.ts";

function command(): { command: string; args: string[]; env: Record<string, string> } {
  return JSON.parse(readFileSync(process.env.WT_MCP_STDIO_CONFIG ?? "", "utf8")).mcpServers.depot;
}

async function connect(kind: string, stdio: boolean): Promise<Client | ClientV1> {
  const self = { name: "depot", version: "1" };
  const url = new URL(mcpURL);
  if (kind === "current") {
    const client = new Client(self);
    await client.connect(stdio ? new StdioClientTransport(command()) : new StreamableHTTPClientTransport(url));
    return client;
  }
  const client = new ClientV1(self);
  if (stdio) {
    await client.connect(new StdioV1(command()));
  } else {
    await client.connect(kind === "sse" ? new SSEClientTransport(url) : new StreamableV1(url));
  }
  return client;
}

const server = await connect(process.argv[2], process.argv[3] === "stdio");
const tools: OpenAI.ChatCompletionTool[] = (await server.listTools()).tools.map((tool) => ({
  type: "function",
  function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
}));
const model = new OpenAI();
const messages = loadHistory<OpenAI.ChatCompletionMessageParam>();
messages.push({ role: "user", content: question });
for (;;) {
  const { message } = (await model.chat.completions.create({ model: "loopback", messages, tools })).choices[0];
  messages.push(message);
  if (!message.tool_calls?.length) {
    console.log(message.content);
    break;
  }
  for (const call of message.tool_calls.filter((call) => call.type === "function")) {
    const result = await server.callTool({ name: call.function.name, arguments: JSON.parse(call.function.arguments) });
    const parts = result.content as { text?: string }[];
    messages.push({ role: "tool", tool_call_id: call.id, content: parts.map((part) => part.text).join("\n") });
  }
}
saveHistory(messages);
await server.close();
