"""An agent on the OpenAI Agents SDK."""

import asyncio
import os
import sys

from agents import Agent, Runner, SQLiteSession
from agents.mcp import MCPServerStreamableHttp


async def answer(question: str) -> str:
    async with MCPServerStreamableHttp({"url": os.environ["WT_MCP_URL"]}) as server:
        agent = Agent(name="depot", model="loopback", mcp_servers=[server])
        result = await Runner.run(agent, question, session=SQLiteSession("depot", "history.db"))
        return str(result.final_output)


print(asyncio.run(answer(sys.stdin.read())))
