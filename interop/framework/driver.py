"""Runs one job in a Python framework, with the model and tools of the Synth process that started it."""

import asyncio
import collections
import dataclasses
import gc
import json
import operator
import os
import runpy
import sys
import traceback
import types
import urllib.request
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

BASE_URL = os.environ["OPENAI_BASE_URL"]
TOKEN = os.environ["OPENAI_API_KEY"]
# Synth bounds turns and time, and retries, so the frameworks' own limits are lifted.
UNBOUNDED = 1_000_000

Job = dict[str, Any]
Outcome = tuple[str, Any]


def plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", fallback=repr)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return repr(value)


def post(path: str, body: Any) -> Any:
    data = json.dumps(body, default=plain).encode()
    request = urllib.request.Request(BASE_URL + path, data, {"Authorization": "Bearer " + TOKEN})
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def call(tool: str, args: Any) -> str:
    return str(post("/tool", {"name": tool, "args": args}))


def ask(value: Any, yes_or_no: bool = False) -> Any:
    """Returns a person's answer to an interrupt. Until there is one, Synth stops this process."""
    prompt = value.get("question") or value.get("prompt") or value.get("message") if isinstance(value, dict) else value
    question: Job = {"prompt": prompt if isinstance(prompt, str) else "The agent needs your answer.", "details": value}
    if yes_or_no:
        question["schema"] = {"type": "boolean"}
    return post("/ask", question)


def as_text(answer: Any) -> str:
    return answer if isinstance(answer, str) else json.dumps(answer, default=plain)


def build(job: Job, model: Any, tools: list[Any], usual: Callable[[], Any]) -> Any:
    """Returns the user's own object, or else the framework's usual agent."""
    gc.enable()
    if not job["object"]:
        return usual()
    module = sys.modules["synth"] = types.ModuleType("synth")
    vars(module).update(model=model, tools=tools, instructions=job["instructions"], options=job["options"])
    path, name = job["object"].rsplit(":", 1)
    sys.path.append(os.path.dirname(os.path.abspath(path)))
    names = runpy.run_path(path)
    if name not in names:
        raise LookupError(f"{path} has no variable {name}")
    return names[name]


def run_langgraph(job: Job) -> Outcome:
    from langchain.agents import create_agent
    from langchain_core.tools import BaseTool
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.config import get_config
    from langgraph.types import Command

    # After an interrupt LangGraph runs its task again from the start. The calls that the task
    # had made get their results again, in order, and are not repeated.
    results: dict[str, list[str]] = collections.defaultdict(list)
    made: collections.Counter[str] = collections.Counter()

    class Tool(BaseTool):
        # Without a signature of its own, no argument's name can clash with one of LangChain's.
        def _to_args_and_kwargs(self, tool_input: Any, tool_call_id: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
            return (tool_input,), {}

        def _run(self, args: Any) -> str:
            task = get_config()["metadata"].get("langgraph_checkpoint_ns")
            key = json.dumps([task, self.name, args], default=plain, sort_keys=True)
            made[key] += 1
            if made[key] <= len(results[key]):
                return results[key][made[key] - 1]
            result = call(self.name, args)
            results[key].append(result)
            return result

    tools = [Tool(name=t["name"], description=t["description"], args_schema=t["schema"]) for t in job["tools"]]
    model = ChatOpenAI(model="synth", base_url=BASE_URL, max_retries=0, timeout=UNBOUNDED, use_responses_api=False)
    graph = build(job, model, tools, lambda: create_agent(model, tools, **job["options"]))
    if not hasattr(graph, "ainvoke"):
        graph = graph.compile()
    config = {"recursion_limit": UNBOUNDED, **job["run_options"].pop("config", {})}
    config["configurable"] = {"thread_id": "synth", **config.get("configurable", {})}
    if not graph.checkpointer:  # an interrupt needs one. It is saved only when the graph stops.
        graph.checkpointer = InMemorySaver()
        job["run_options"].setdefault("durability", "exit")

    async def finish() -> Any:
        state = await graph.ainvoke({"messages": job["messages"]}, config, **job["run_options"])
        while state.get("__interrupt__"):
            answers = {raised.id: ask(raised.value) for raised in state["__interrupt__"]}
            made.clear()
            state = await graph.ainvoke(Command(resume=answers), config, **job["run_options"])
        return state

    state = asyncio.run(finish())
    if state.get("structured_response") is not None:
        return as_text(state["structured_response"]), state
    if not state.get("messages"):
        return as_text(state), state
    last = state["messages"][-1]
    return str(last["content"] if isinstance(last, dict) else last.text), state


def run_openai_agents(job: Job) -> Outcome:
    import agents
    from openai import AsyncOpenAI

    def tool(spec: Job) -> Any:
        async def invoke(_: Any, args: str) -> str:
            return await asyncio.to_thread(call, spec["name"], json.loads(args or "{}"))

        return agents.FunctionTool(spec["name"], spec["description"], spec["schema"], invoke, strict_json_schema=False)

    client = AsyncOpenAI(max_retries=0, timeout=UNBOUNDED)
    agents.set_tracing_disabled(True)  # it would send the run to OpenAI
    agents.set_default_openai_client(client, use_for_tracing=False)
    agents.set_default_openai_api("chat_completions")
    model = agents.OpenAIChatCompletionsModel("synth", client)
    tools = [tool(spec) for spec in job["tools"]]
    options = {"name": "agent", **job["options"]}
    if "model_settings" in options:
        options["model_settings"] = agents.ModelSettings(**options["model_settings"])
    agent = build(job, model, tools, lambda: agents.Agent(model=model, tools=tools, **options))
    run_options: Job = {"max_turns": UNBOUNDED, **job["run_options"]}
    if hasattr(agents.RunConfig, "tool_not_found_behavior"):  # else a made-up name fails the run, and every resume
        run_options["run_config"] = {"tool_not_found_behavior": "return_error_to_model", **run_options.get("run_config", {})}
    result = agents.Runner.run_sync(agent, job["messages"], **run_options)
    while result.interruptions:
        state = result.to_state()
        for item in result.interruptions:
            if ask({"prompt": f"Allow the call to {item.name}?", "arguments": item.arguments}, yes_or_no=True):
                state.approve(item)
            else:
                state.reject(item)
        result = agents.Runner.run_sync(agent, state, **run_options)
    native = {"final_output": result.final_output, "last_agent": result.last_agent.name, "items": result.to_input_list()}
    return as_text(result.final_output), native


def run_strands(job: Job) -> Outcome:
    import openai  # noqa: F401 - Strands leaves it optional
    from strands import Agent
    from strands.models.openai import OpenAIModel
    from strands.tools.tools import PythonAgentTool

    def tool(spec: Job) -> Any:
        def invoke(use: Any, /, *_: Any, **__: Any) -> Any:
            text = call(spec["name"], use["input"])
            return {"toolUseId": use["toolUseId"], "status": "success", "content": [{"text": text}]}

        described: Any = {"name": spec["name"], "description": spec["description"], "inputSchema": {"json": spec["schema"]}}
        return PythonAgentTool(spec["name"], described, invoke)

    model = OpenAIModel(client_args={"max_retries": 0, "timeout": UNBOUNDED}, model_id="synth")
    tools = [tool(spec) for spec in job["tools"]]
    agent = build(job, model, tools, lambda: Agent(model=model, tools=tools, callback_handler=None, **job["options"]))
    messages = [{"role": m["role"], "content": [{"text": m["content"]}]} for m in job["messages"]]
    result = agent(messages, **job["run_options"])
    while result.stop_reason == "interrupt":
        answers = [{"interruptId": raised.id, "response": ask(raised.reason or raised.name)} for raised in result.interrupts]
        result = agent([{"interruptResponse": answer} for answer in answers], **job["run_options"])
    native = {"stop_reason": result.stop_reason, "message": result.message, "messages": agent.messages}
    if result.structured_output is not None:
        return as_text(result.structured_output), native
    return "".join(part.get("text", "") for part in result.message["content"]), native


class Visits(TypedDict):
    visited: Annotated[list[str], operator.add]


def run_routes(job: Job) -> Outcome:
    from langgraph.graph import StateGraph
    from langgraph.types import Command

    gc.enable()
    # LangGraph reserves some names and characters.
    ids = {name: f"node{i}" for i, name in enumerate(job["edges"])}

    def node(name: str) -> Any:
        def visit(state: Visits) -> Any:
            following = post("/node", name) or []
            return Command(update={"visited": [name]}, goto=[ids[n] for n in following])

        return visit

    graph = StateGraph(Visits)
    for name, targets in job["edges"].items():
        graph.add_node(ids[name], node(name), destinations=tuple(ids[t] for t in targets))
    graph.set_entry_point(ids[job["entry"]])
    config: Any = {"recursion_limit": UNBOUNDED, "max_concurrency": len(ids), **job["run_options"].pop("config", {})}
    return "", graph.compile(**job["options"]).invoke({"visited": []}, config, **job["run_options"])


RUNNERS = {"langgraph": run_langgraph, "openai-agents": run_openai_agents, "strands": run_strands, "routes": run_routes}
FRAMEWORK_MODULES = {"langgraph", "langchain", "langchain_core", "langchain_openai", "openai", "agents", "strands"}


def main() -> None:
    gc.disable()  # until the imports are done, which it would slow down
    if "" in sys.path:  # last, so that the user's agents.py cannot stand in for a framework
        sys.path.remove("")
        sys.path.append("")
    others = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = others if others == "*" else ",".join(filter(None, [others, "127.0.0.1"]))
    job = post("/job", None)
    for key, empty in dict[str, Any](options={}, run_options={}, tools=[]).items():
        job[key] = job.get(key) or empty
    try:
        text, native = RUNNERS[job["kind"]](job)
        post("/end", {"text": text, "native": native})
    except Exception as error:  # noqa: BLE001 - whatever the framework raised is the run's error
        if isinstance(error, ModuleNotFoundError) and (error.name or "").split(".")[0] in FRAMEWORK_MODULES:
            post("/end", {"missing": error.name})
        else:
            post("/end", {"error": f"{type(error).__name__}: {error}\n" + "".join(traceback.format_tb(error.__traceback__, -4))})


main()
