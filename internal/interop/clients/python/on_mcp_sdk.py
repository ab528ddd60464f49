"""An agent whose own loop joins the official MCP SDK to Anthropic's SDK.

With the argument "stdio" it starts its server as a command.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from anthropic import AsyncAnthropic
from anthropic.types import MessageParam, ToolParam, ToolResultBlockParam
from mcp import Client, StdioServerParameters
from mcp.types import TextContent

HISTORY = Path("history.json")


def address() -> str | StdioServerParameters:
    if sys.argv[1:] == ["stdio"]:
        config = json.loads(Path(os.environ["WT_MCP_STDIO_CONFIG"]).read_text())
        return StdioServerParameters(**config["mcpServers"]["depot"])
    return os.environ["WT_MCP_URL"]


async def answer(question: str) -> str:
    messages: list[MessageParam] = json.loads(HISTORY.read_text()) if HISTORY.exists() else []
    messages.append({"role": "user", "content": question})
    async with Client(address()) as server, AsyncAnthropic() as model:
        listed = (await server.list_tools()).tools
        tools = [ToolParam(name=t.name, description=t.description or "", input_schema=t.input_schema) for t in listed]
        while True:
            response = await model.messages.create(model="loopback", max_tokens=1000, messages=messages, tools=tools)
            messages.append({"role": "assistant", "content": json.loads(response.to_json())["content"]})
            results: list[ToolResultBlockParam] = []
            for block in response.content:
                if block.type == "tool_use":
                    result = await server.call_tool(block.name, block.input)
                    text = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
                    results.append(
                        {"type": "tool_result", "tool_use_id": block.id, "content": text, "is_error": result.is_error}
                    )
            if not results:
                HISTORY.write_text(json.dumps(messages))
                return "".join(block.text for block in response.content if block.type == "text")
            messages.append({"role": "user", "content": results})


print(asyncio.run(answer(sys.stdin.read())))
