"""An agent on pydantic-ai whose tools are its own functions."""

import sys
from pathlib import Path

from depot import TOOLS
from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessagesTypeAdapter

HISTORY = Path("history.json")

agent = Agent("openai:loopback", instructions="You work at a depot.", tools=TOOLS)
history = ModelMessagesTypeAdapter.validate_json(HISTORY.read_bytes()) if HISTORY.exists() else []
result = agent.run_sync(sys.stdin.read(), message_history=history)
HISTORY.write_bytes(result.all_messages_json())
print(result.output)
