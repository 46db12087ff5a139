// Drives the agent at a URL through a pause with the official client, and prints what it saw.
const { ClientFactory } = require("@a2a-js/sdk/client");
const { Role, TaskState } = require("@a2a-js/sdk");

const say = (text, task) => ({
  message: {
    messageId: crypto.randomUUID(),
    role: Role.ROLE_USER,
    taskId: task?.id,
    contextId: task?.contextId,
    parts: [{ content: { $case: "text", value: text } }],
  },
});

async function main() {
  const client = await new ClientFactory().createFromUrl(process.argv[2]);
  const task = await client.sendMessage(say("Refund order 17."));
  console.log(TaskState[task.status.state], task.status.message.parts[0].content.value);
  for await (const { payload } of client.sendMessageStream(say("Yes.", task))) {
    if (payload.$case === "artifactUpdate") {
      console.log(payload.value.lastChunk ? "whole" : "piece", payload.value.artifact.parts[0].content.value);
    } else {
      console.log(TaskState[payload.value.status.state]);
    }
  }
  console.log(TaskState[(await client.getTask({ id: task.id })).status.state]);
  const other = await client.sendMessage(say("Refund order 18."));
  console.log(TaskState[(await client.cancelTask({ id: other.id })).status.state]);
}

main();
