"""A LangChain agent with function tools, served by an A2A SDK that speaks only version 0.3 of the protocol."""

import os

import uvicorn
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.apps import A2AStarletteApplication
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, Part, TextPart
from a2a.utils import new_task
from depot import TOOLS, mark
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver

agent = create_agent("openai:loopback", TOOLS, system_prompt="You work at a depot.", checkpointer=InMemorySaver())


def parts(text: str) -> list[Part]:
    return [Part(root=TextPart(text=text))]


class Depot(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        task = context.current_task
        if task is None:
            assert context.message is not None
            task = new_task(context.message)
            await event_queue.enqueue_event(task)
            mark("new_task")
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work(updater.new_agent_message(parts("One moment.")))
        try:
            state = await agent.ainvoke(
                {"messages": [HumanMessage(context.get_user_input())]}, {"configurable": {"thread_id": task.context_id}}
            )
        except ConnectionError as error:
            await updater.failed(updater.new_agent_message(parts(str(error))))
            return
        answer = str(state["messages"][-1].text)
        if answer.endswith("?"):
            await updater.requires_input(updater.new_agent_message(parts(answer)), final=True)
            return
        for number, line in enumerate(answer.splitlines(keepends=True)):
            await updater.add_artifact(parts(line), artifact_id="answer", append=number > 0)
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise NotImplementedError


port = int(os.environ["PORT"])
card = AgentCard(
    name="depot",
    description="Finds parcels.",
    version="1",
    url=f"http://127.0.0.1:{port}/",
    capabilities=AgentCapabilities(streaming=True),
    default_input_modes=["text/plain"],
    default_output_modes=["text/plain"],
    skills=[],
)
uvicorn.run(A2AStarletteApplication(card, DefaultRequestHandler(Depot(), InMemoryTaskStore())).build(), port=port)
