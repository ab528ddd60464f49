"""An agent on the OpenAI Agents SDK whose tools are its own functions.

With the argument "stored" it leaves the conversation with the provider, and names the previous response.
"""

import sys
from pathlib import Path

from agents import Agent, Runner, SQLiteSession, function_tool
from depot import TOOLS

PREVIOUS = Path("previous_response_id")

agent = Agent(
    name="depot", model="loopback", instructions="You work at a depot.", tools=[function_tool(f) for f in TOOLS]
)
if sys.argv[1:] == ["stored"]:
    previous = PREVIOUS.read_text() if PREVIOUS.exists() else None
    result = Runner.run_sync(agent, sys.stdin.read(), previous_response_id=previous, auto_previous_response_id=True)
    PREVIOUS.write_text(result.last_response_id or "")
else:
    result = Runner.run_sync(agent, sys.stdin.read(), session=SQLiteSession("depot", "history.db"))
print(result.final_output)
