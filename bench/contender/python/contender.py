"""The Python contenders, named by the first argument. internal/job describes jobs and reports."""

import asyncio
import gc
import json
import os
import sys
import time
import uuid
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

INSTRUCTIONS = "You add numbers with the tool."
PROMPT = "Go on until you are done."
MAX_TURNS = 1000

Job = dict[str, Any]
Tool = Callable[..., Any]
Run = Callable[[], AsyncIterator[str]]


async def pydantic_ai(job: Job, add: Tool) -> Run:
    from pydantic_ai import Agent, UsageLimits
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=job["url"] + "/v1", api_key="none")
    agent = Agent(OpenAIChatModel(job["model"], provider=provider), instructions=INSTRUCTIONS, tools=[add])

    async def run() -> AsyncIterator[str]:
        async with agent.run_stream(PROMPT, usage_limits=UsageLimits(request_limit=MAX_TURNS)) as stream:
            async for text in stream.stream_text(delta=True, debounce_by=None):
                yield text

    return run


async def synth_agent_sdk(job: Job, add: Tool) -> Run:
    from synth import Agent, tool
    from synth.types import ErrorEvent, TokenEvent

    agent = Agent(job["model"], INSTRUCTIONS, [tool(add)], base_url=job["url"] + "/v1", max_tool_calls=MAX_TURNS)

    async def run() -> AsyncIterator[str]:
        async for event in agent.astream(PROMPT):
            if isinstance(event, ErrorEvent):
                raise event.error
            if isinstance(event, TokenEvent):
                yield event.text

    return run


async def langgraph(job: Job, add: Tool) -> Run:
    import aiosqlite
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    saver = AsyncSqliteSaver(await aiosqlite.connect(Path(job["dir"]) / "runs.db"))
    model = ChatOpenAI(model=job["model"], base_url=job["url"] + "/v1")
    agent: Any = create_agent(model, [add], system_prompt=INSTRUCTIONS, checkpointer=saver)

    async def run() -> AsyncIterator[str]:
        config = {"configurable": {"thread_id": uuid.uuid4().hex}, "recursion_limit": 2 * MAX_TURNS}
        async for message, _ in agent.astream({"messages": [("user", PROMPT)]}, config, stream_mode="messages"):
            if message.type != "tool":
                yield message.content

    return run


def resident() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


async def in_turn(run: Run, runs: int) -> dict[str, int]:
    gc.collect()
    began, size = time.process_time_ns(), 0
    for _ in range(runs):
        async for text in run():
            size += len(text)
    return {"cpu_ns": time.process_time_ns() - began, "text_bytes": size}


# The runs that together leaves open: the process ends after its report.
held: list[asyncio.Task[None]] = []


async def together(run: Run, runs: int) -> dict[str, int]:
    first: asyncio.Queue[int] = asyncio.Queue()

    async def hold() -> None:
        try:
            async for text in run():
                if text:
                    first.put_nowait(len(text))
        finally:
            print("a run ended early:", sys.exception(), file=sys.stderr, flush=True)
            os._exit(1)

    async def start(count: int) -> int:
        held.extend(asyncio.create_task(hold()) for _ in range(count))
        return sum([await first.get() for _ in range(count)])

    await start(1)  # pays for what is loaded once
    before = resident()
    size = await start(runs)
    return {"resident": resident() - before, "text_bytes": size}


async def measure(job: Job) -> dict[str, int]:
    padding: str = (" lorem ipsum do" * job["padding"])[: job["padding"]]
    calls = 0

    async def add(a: int, b: int) -> str:
        """Add two numbers."""
        nonlocal calls
        calls += 1
        return str(a + b) + padding

    prepare = {"pydantic-ai": pydantic_ai, "synth-agent-sdk": synth_agent_sdk, "langgraph": langgraph}[sys.argv[1]]
    report = await (together if job["open"] else in_turn)(await prepare(job, add), job["runs"])
    return report | {"tool_calls": calls}


async def main() -> None:
    os.environ["OPENAI_API_KEY"] = "none"
    for line in sys.stdin:
        print(json.dumps(await measure(json.loads(line))), flush=True)
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(main())
