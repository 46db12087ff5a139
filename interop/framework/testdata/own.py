"""A user's own objects, one for each framework."""

import sys

from synth import instructions, model, options, tools


def langgraph():
    from langgraph.graph import MessagesState, StateGraph

    def look_up(state):
        return {"messages": [("assistant", tools[0].invoke({"city": options["city"]}) + " " + instructions)]}

    return StateGraph(MessagesState).add_node(look_up).set_entry_point("look_up").compile()


def openai_agents():
    from agents import Agent

    return Agent(name="mine", instructions="Be mine.", model=model, tools=tools)


def strands():
    from strands import Agent

    return Agent(system_prompt="Be mine.", model=model, tools=tools)


agent = strands() if "strands" in sys.modules else openai_agents() if "agents" in sys.modules else langgraph()
