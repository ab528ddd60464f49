"""An agent on LangChain whose tools are its own functions."""

import json
import sys
from pathlib import Path
from typing import Any

from depot import TOOLS
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, messages_from_dict, messages_to_dict

HISTORY = Path("history.json")

agent = create_agent("openai:loopback", TOOLS, system_prompt="You work at a depot.")
history: list[Any] = messages_from_dict(json.loads(HISTORY.read_text())) if HISTORY.exists() else []
messages = agent.invoke({"messages": [*history, HumanMessage(sys.stdin.read())]})["messages"]
HISTORY.write_text(json.dumps(messages_to_dict(messages)))
print(messages[-1].text)
