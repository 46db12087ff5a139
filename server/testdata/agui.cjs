// Chats with the server through AG-UI's own client. A request to the second address kills and restarts the server.
const assert = require("node:assert/strict");
const { HttpAgent } = require("@ag-ui/client");

const [base, killer] = process.argv.slice(2);
const url = `${base}/v1/ag-ui/shop`;
const tools = [{ name: "locate", description: "Finds the user.", parameters: { type: "object", properties: {} } }];

function say(agent, content, subscriber) {
  agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
  return agent.runAgent({ tools, context: [{ description: "page", value: "/orders" }] }, subscriber);
}

function decide(agent, payload) {
  const [interrupt] = agent.pendingInterrupts;
  assert.equal(interrupt.reason, "tool_call");
  assert.equal(agent.messages.at(-1).toolCalls[0].id, interrupt.toolCallId);
  return agent.runAgent({ resume: [{ interruptId: interrupt.id, status: "resolved", payload }] });
}

const latest = (agent) => agent.messages.at(-1).content;

// halfway sends a message whose answer stalls, and returns once its beginning has come.
function halfway(agent, content) {
  return new Promise((resolve) => {
    let outcome;
    const ended = say(agent, content, {
      onTextMessageContentEvent: () => resolve({ ended }),
      onRunFinishedEvent: ({ event }) => void (outcome = event.outcome.type),
    }).then(() => outcome, () => "broken");
  });
}

// kill restarts the server, and uses up the connections that were kept open to the old one.
async function kill() {
  await fetch(killer);
  await Promise.allSettled(Array.from({ length: 8 }, () => fetch(`${base}/healthz`).then((reply) => reply.text())));
}

async function main() {
  let agent = new HttpAgent({ url, threadId: "plain" });
  let result;
  await say(agent, "hello", { onCustomEvent: ({ event }) => void (result = event.value) });
  assert.deepEqual(agent.messages.map((message) => message.content), ["hello", "Let me think.", "You said hello, after 0 messages."]);
  assert.equal(result.citations[0].url, "https://example.com/policy");

  await say(agent, "locate");
  const [call] = agent.messages.at(-1).toolCalls;
  agent.addMessage({ id: "found", role: "tool", toolCallId: call.id, content: "Oslo" });
  await agent.runAgent({ tools });
  assert.equal(latest(agent), "Result: Oslo");
  assert.equal(agent.messages.filter((message) => message.role === "tool").length, 1);

  await say(agent, "refund 1");
  await decide(agent, { approved: false, reason: "too much" });
  assert.equal(latest(agent), "Result: the call to refund was rejected: too much");

  // An approval outlasts the server, and may edit the call.
  await say(agent, "refund 2");
  assert.equal(agent.messages.at(-1).toolCalls[0].function.arguments, '{"order":"refund 2"}');
  await kill();
  await decide(agent, { approved: true, editedArgs: { order: "half" } });
  assert.match(latest(agent), /paid half$/);

  // So does an answer: the client asks again, and gets it whole.
  agent = new HttpAgent({ url, threadId: "killed" });
  let stalled = await halfway(agent, "slow 1");
  await kill();
  assert.equal(await stalled.ended, "broken");
  await agent.runAgent();
  assert.deepEqual(
    agent.messages.filter((message) => message.role !== "reasoning").map((message) => message.content),
    ["slow 1", "You said slow 1, after 0 messages."],
  );

  stalled = await halfway(agent, "slow 2");
  await fetch(`${url}/killed/stop`, { method: "POST" });
  assert.equal(await stalled.ended, "cancelled");
  console.log("passed");
}

// The client also reports a broken stream outside its promise.
process.on("unhandledRejection", (error) => assert.match(String(error), /terminated/));

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
