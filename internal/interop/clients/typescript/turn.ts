// What every agent here does with its input and its history.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const historyFile = "history.json";

export const question: string = readFileSync(0, "utf8");
export const mcpURL: string = process.env.WT_MCP_URL ?? "";

export function loadHistory<Message>(): Message[] {
  return existsSync(historyFile) ? JSON.parse(readFileSync(historyFile, "utf8")) : [];
}

export function saveHistory(messages: unknown[]): void {
  writeFileSync(historyFile, JSON.stringify(messages));
}
