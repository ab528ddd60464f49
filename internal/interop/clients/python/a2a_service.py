"""A pydantic-ai agent with function tools, served by the A2A SDK in version 1.0 of the protocol."""

import os

import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from depot import TOOLS, mark
from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessage
from starlette.applications import Starlette

agent = Agent("openai:loopback", instructions="You work at a depot.", tools=TOOLS)
histories: dict[str, list[ModelMessage]] = {}


class Depot(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        task = context.current_task
        if task is None:
            assert context.message is not None
            task = new_task_from_user_message(context.message)
            await event_queue.enqueue_event(task)
            mark("new_task")
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work(updater.new_agent_message([new_text_part("One moment.")]))
        try:
            result = await agent.run(context.get_user_input(), message_history=histories.get(task.context_id))
        except ConnectionError as error:
            await updater.failed(updater.new_agent_message([new_text_part(str(error))]))
            return
        histories[task.context_id] = result.all_messages()
        if result.output.endswith("?"):
            await updater.requires_input(updater.new_agent_message([new_text_part(result.output)]))
            return
        for number, line in enumerate(result.output.splitlines(keepends=True)):
            await updater.add_artifact([new_text_part(line)], artifact_id="answer", append=number > 0)
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise NotImplementedError


port = int(os.environ["PORT"])
card = AgentCard(
    name="depot",
    description="Finds parcels.",
    version="1",
    supported_interfaces=[
        AgentInterface(url=f"http://127.0.0.1:{port}/", protocol_binding="JSONRPC", protocol_version="1.0")
    ],
    capabilities=AgentCapabilities(streaming=True),
    default_input_modes=["text/plain"],
    default_output_modes=["text/plain"],
    skills=[AgentSkill(id="track", name="Track", description="Finds a parcel.", tags=["parcels"])],
)
handler = DefaultRequestHandler(Depot(), InMemoryTaskStore(), card)
uvicorn.run(Starlette(routes=create_jsonrpc_routes(handler, "/")), port=port)
