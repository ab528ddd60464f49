// An agent on the Vercel AI SDK, which streams. Its argument chooses the provider: "openai" or "anthropic".
import { anthropic } from "@ai-sdk/anthropic";
import { createMCPClient } from "@ai-sdk/mcp";
import { openai } from "@ai-sdk/openai";
import { type ModelMessage, ToolLoopAgent, type ToolSet } from "ai";
import { loadHistory, mcpURL, question, saveHistory } from "./turn.ts";

const server = await createMCPClient({ transport: { type: "http", url: mcpURL } });
const provider = process.argv[2] === "anthropic" ? anthropic : openai;
// The two packages can depend on different releases of the one that declares a tool's type.
const tools = (await server.tools()) as unknown as ToolSet;
const agent = new ToolLoopAgent({ model: provider("loopback"), tools });
const messages = loadHistory<ModelMessage>();
messages.push({ role: "user", content: question });
const result = await agent.stream({ messages });
console.log(await result.text);
saveHistory([...messages, ...(await result.responseMessages)]);
await server.close();
