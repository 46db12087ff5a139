"""Objects that pay, and stop for a person in their framework's own way."""

import sys

from synth import model, tools


def langgraph():
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.types import interrupt

    def pay(state):
        paid = tools[0].invoke({"city": "Oslo"})
        return {"messages": [("assistant", f"{paid} {interrupt({'question': 'Go on?'})}")]}

    return StateGraph(MessagesState).add_node(pay).set_entry_point("pay").compile()


def openai_agents():
    from agents import Agent

    tools[0].needs_approval = True
    return Agent(name="mine", instructions="True", model=model, tools=tools)


def strands():
    from strands import Agent
    from strands.hooks import BeforeToolCallEvent

    def confirm(event):
        if not event.interrupt("confirm", reason="Go on?"):
            event.cancel_tool = True

    made = Agent(system_prompt="True", model=model, tools=tools)
    made.hooks.add_callback(BeforeToolCallEvent, confirm)
    return made


agent = strands() if "strands" in sys.modules else openai_agents() if "agents" in sys.modules else langgraph()
