// An agent on the Vercel AI SDK, which streams, whose tools are its own functions. Each leaves
// a mark when it really runs. The argument chooses the provider: "openai" or "anthropic".
import { appendFileSync } from "node:fs";
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { type ModelMessage, ToolLoopAgent, tool } from "ai";
import { z } from "zod";
import { loadHistory, question, saveHistory } from "./turn.ts";

function mark(event: string): void {
  appendFileSync(process.env.DEPOT_MARKS ?? "", `${event}\n`);
}

const tools = {
  parcel_track: tool({
    description: "Find a parcel.",
    inputSchema: z.object({
      id: z.int().describe("The number on its label."),
      carrier: z.enum(["road", "air"]).optional().describe("Where to look first."),
    }),
    execute: ({ id }): string => {
      mark("parcel_track");
      return `parcel ${id} is in the real depot`;
    },
  }),
  parcel_scans: tool({
    description: "List the latest scans of a parcel.",
    inputSchema: z.object({ id: z.int(), limit: z.int().default(10) }),
    execute: ({ id, limit }): string => {
      mark("parcel_scans");
      return `the real depot has fewer than ${limit} scans of parcel ${id}`;
    },
  }),
  parcel_cancel: tool({
    description: "Cancel a parcel.",
    inputSchema: z.object({ id: z.int() }),
    execute: (): string => {
      mark("parcel_cancel");
      throw new Error("the ledger is offline");
    },
  }),
  depot_hours: tool({
    description: "Give the opening hours.",
    inputSchema: z.object({}),
    execute: (): string => {
      mark("depot_hours");
      return "open until dusk";
    },
  }),
};

const provider = process.argv[2] === "anthropic" ? anthropic : openai;
const agent = new ToolLoopAgent({ model: provider("loopback"), instructions: "You work at a depot.", tools });
const messages = loadHistory<ModelMessage>();
messages.push({ role: "user", content: question });
const result = await agent.stream({ messages });
console.log(await result.text);
saveHistory([...messages, ...(await result.responseMessages)]);
