"""A billing desk agent on pydantic-ai. It reads a question on stdin and prints the answer."""

import argparse
import asyncio
import sys
from pathlib import Path

from pydantic_ai import Agent
from pydantic_ai.mcp import load_mcp_toolsets
from pydantic_ai.messages import ModelMessagesTypeAdapter
from pydantic_ai.models.openai import OpenAIChatModel

INSTRUCTIONS = "You work at a billing desk. When you report on an invoice, give its status and its amount."


async def answer(question: str, model: str, mcp_config: str, history: Path) -> str:
    """Answer with the model at OPENAI_BASE_URL and the servers in an mcpServers file."""
    agent = Agent(
        OpenAIChatModel(model),
        instructions=INSTRUCTIONS,
        toolsets=load_mcp_toolsets(mcp_config),
    )
    saved = history.read_bytes() if history.exists() else b"[]"
    result = await agent.run(question, message_history=ModelMessagesTypeAdapter.validate_json(saved))
    history.write_bytes(result.all_messages_json())
    return result.output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--mcp-config", required=True)
    parser.add_argument("--history", type=Path, required=True, help="the conversation's file")
    args = parser.parse_args()
    question = sys.stdin.read()
    print(asyncio.run(answer(question, args.model, args.mcp_config, args.history)))


if __name__ == "__main__":
    main()
