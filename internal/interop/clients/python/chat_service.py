"""A pydantic-ai agent with MCP tools, which Starlette serves in the shape of Chat Completions."""

import os
import time
import uuid

from openai.types.chat import ChatCompletion, ChatCompletionMessage
from openai.types.chat.chat_completion import Choice
from pydantic_ai import Agent
from pydantic_ai.mcp import load_mcp_toolsets
from pydantic_ai.messages import ModelMessage
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

agent = Agent("openai:loopback", toolsets=load_mcp_toolsets(os.environ["WT_MCP_CONFIG"]))
histories: dict[str, list[ModelMessage]] = {}


async def complete(request: Request) -> JSONResponse:
    asked = await request.json()
    result = await agent.run(asked["messages"][-1]["content"], message_history=histories.get(asked["user"]))
    histories[asked["user"]] = result.all_messages()
    message = ChatCompletionMessage(role="assistant", content=result.output)
    completion = ChatCompletion(
        id=uuid.uuid4().hex,
        object="chat.completion",
        created=int(time.time()),
        model=asked["model"],
        choices=[Choice(index=0, finish_reason="stop", message=message)],
    )
    return JSONResponse(completion.model_dump())


app = Starlette(routes=[Route("/v1/chat/completions", complete, methods=["POST"])])
