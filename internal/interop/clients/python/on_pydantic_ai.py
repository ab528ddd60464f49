"""An agent on pydantic-ai."""

import os
import sys
from pathlib import Path

from pydantic_ai import Agent
from pydantic_ai.mcp import load_mcp_toolsets
from pydantic_ai.messages import ModelMessagesTypeAdapter

HISTORY = Path("history.json")

agent = Agent("openai:loopback", toolsets=load_mcp_toolsets(os.environ["WT_MCP_CONFIG"]))
history = ModelMessagesTypeAdapter.validate_json(HISTORY.read_bytes()) if HISTORY.exists() else []
result = agent.run_sync(sys.stdin.read(), message_history=history)
HISTORY.write_bytes(result.all_messages_json())
print(result.output)
