"""An agent on LangChain and its MCP adapters. With the argument "stdio" it starts its server as a command."""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, messages_from_dict, messages_to_dict
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.sessions import Connection

HISTORY = Path("history.json")


def connection() -> Connection:
    if sys.argv[1:] == ["stdio"]:
        entry = json.loads(Path(os.environ["WT_MCP_STDIO_CONFIG"]).read_text())["mcpServers"]["depot"]
        return {"transport": "stdio", "command": entry["command"], "args": entry["args"], "env": entry["env"]}
    return {"transport": "streamable_http", "url": os.environ["WT_MCP_URL"]}


async def answer(question: str) -> str:
    servers = MultiServerMCPClient({"depot": connection()})
    agent = create_agent("openai:loopback", await servers.get_tools())
    history: list[Any] = messages_from_dict(json.loads(HISTORY.read_text())) if HISTORY.exists() else []
    messages = (await agent.ainvoke({"messages": [*history, HumanMessage(question)]}))["messages"]
    HISTORY.write_text(json.dumps(messages_to_dict(messages)))
    return str(messages[-1].text)


print(asyncio.run(answer(sys.stdin.read())))
