"""An agent on LangChain and its MCP adapters."""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, messages_from_dict, messages_to_dict
from langchain_mcp_adapters.client import MultiServerMCPClient

HISTORY = Path("history.json")


async def answer(question: str) -> str:
    servers = MultiServerMCPClient({"depot": {"transport": "streamable_http", "url": os.environ["WT_MCP_URL"]}})
    agent = create_agent("openai:loopback", await servers.get_tools())
    history: list[Any] = messages_from_dict(json.loads(HISTORY.read_text())) if HISTORY.exists() else []
    messages = (await agent.ainvoke({"messages": [*history, HumanMessage(question)]}))["messages"]
    HISTORY.write_text(json.dumps(messages_to_dict(messages)))
    return str(messages[-1].text)


print(asyncio.run(answer(sys.stdin.read())))
