// Serves, with the official SDK, an agent that asks for a name. It writes its URL to a file.
const fs = require("node:fs");
const express = require("express");
const { Role, TaskState } = require("@a2a-js/sdk");
const { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } = require("@a2a-js/sdk/server");
const { UserBuilder, agentCardHandler, jsonRpcHandler } = require("@a2a-js/sdk/server/express");

const text = (value) => [{ content: { $case: "text", value } }];

const executor = {
  async execute({ taskId, contextId, task, userMessage }, bus) {
    const status = (state, message) =>
      bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: { state, message, timestamp: new Date().toISOString() } }));
    bus.publish(AgentEvent.task(task ?? { id: taskId, contextId, status: { state: TaskState.TASK_STATE_WORKING }, history: [], artifacts: [] }));
    await new Promise((resolve) => setTimeout(resolve, 100));
    if (task) {
      const parts = text(`Hello, ${userMessage.parts[0].content.value}.`);
      bus.publish(AgentEvent.artifactUpdate({ taskId, contextId, artifact: { artifactId: "greeting", parts }, lastChunk: true }));
      status(TaskState.TASK_STATE_COMPLETED);
    } else {
      status(TaskState.TASK_STATE_INPUT_REQUIRED, { messageId: crypto.randomUUID(), role: Role.ROLE_AGENT, parts: text("Who is it?") });
    }
    bus.finished();
  },
  async cancelTask() {},
};

const app = express();
const server = app.listen(0, "127.0.0.1", () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  const card = {
    name: "greeter",
    description: "Greets.",
    version: "1",
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: {},
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [],
  };
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/rpc", jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  fs.writeFileSync(process.argv[2], url);
});
