"""Drives a server with the real agentx-sdk and openai clients: clients.py URL KEY."""

import sys

import openai
from agentguard import AgentGuard, AgentGuardBlockError, GuardConfig

url, key = sys.argv[1:]
TRUTH = "Order 17 ships on Monday and costs 42 dollars."
WRONG = "Order 17 ships on Friday and costs 99 dollars."


def verdict(guard, output, **more):
    try:
        return guard.run("shop", lambda: output, input_data="When does order 17 ship?", **more)
    except AgentGuardBlockError as blocked:
        return blocked.result


# The client passes an answer when the server fails, so each case looks for a confidence.
guard = AgentGuard(key, GuardConfig(api_url=url, mode="sync"))
good = verdict(guard, TRUTH, ground_truth=TRUTH)
assert (good.action, good.output) == ("pass", TRUTH) and good.confidence >= 0.8, good
bad = verdict(guard, WRONG, ground_truth=TRUTH)
assert bad.action != "pass" and bad.confidence < 0.8 and bad.verification, bad
shapeless = verdict(guard, {"order": "x"}, schema={"properties": {"order": {"type": "integer"}}})
assert shapeless.action == "block" and shapeless.output == {"order": "x"}, shapeless
session = guard.session("shop", session_id="talk")
for _ in range(2):
    with session.trace(task="Answer about orders", input_data="When does order 17 ship?") as turn:
        turn.step("tool_call", "look_up", input={"order": 17}, output=TRUTH)
        turn.record(TRUTH)
    assert turn.result.confidence >= 0.8, turn.result
guard.close()

guard = AgentGuard(key, GuardConfig(api_url=url, mode="sync", correction="cascade", transparency="transparent"))
mended = verdict(guard, WRONG, ground_truth=TRUTH)
assert mended.corrected and (mended.output, mended.original_output) == (TRUTH, WRONG) and mended.corrections, mended
guard.close()

guard = AgentGuard(key, GuardConfig(api_url=url))
for _ in range(3):
    guard.watch("background")(lambda question: TRUTH)("When does order 17 ship?")
guard.close()

client = openai.OpenAI(base_url=url + "/v1", api_key=key)
assert [m.id for m in client.models.list()] == ["weather", "echo", "asker"]
assert client.models.retrieve("echo").id == "echo"
messages = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "Hi"},
    {"role": "user", "content": [{"type": "text", "text": "Oslo?"}]},
]
whole = client.chat.completions.create(model="weather", messages=messages, temperature=0)
assert (whole.choices[0].message.content, whole.choices[0].finish_reason) == ("Take a warm coat.", "stop"), whole
assert whole.usage.total_tokens > 0
chunks = list(client.chat.completions.create(model="weather", messages=messages, stream=True, stream_options={"include_usage": True}))
texts = [c.choices[0].delta.content for c in chunks if c.choices and c.choices[0].delta.content]
assert len(texts) == 4 and "".join(texts) == "Take a warm coat." and chunks[-1].usage.total_tokens > 0, chunks

for expected, caller, model, stream in [
    (openai.NotFoundError, client, "nobody", False),
    (openai.ConflictError, client, "asker", False),
    (openai.APIError, client, "asker", True),
    (openai.AuthenticationError, client.with_options(api_key="wrong"), "echo", False),
]:
    try:
        list(caller.chat.completions.create(model=model, messages=messages, stream=stream))
    except expected:
        continue
    raise AssertionError(f"{model} gave no {expected.__name__}")
