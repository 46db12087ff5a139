// Chats with the server through the AI SDK's own client. A request to the second address kills and restarts the server.
const assert = require("node:assert/strict");
const ai = require("ai");

const [base, killer] = process.argv.slice(2);
const api = `${base}/v1/ai-sdk/shop`;

class Chat extends ai.AbstractChat {
  constructor(id, messages = []) {
    const state = {
      messages,
      status: "ready",
      pushMessage: (message) => state.messages.push(structuredClone(message)),
      popMessage: () => state.messages.pop(),
      replaceMessage: (index, message) => (state.messages[index] = structuredClone(message)),
      snapshot: structuredClone,
    };
    super({
      id,
      state,
      transport: new ai.DefaultChatTransport({ api, body: { clientTools: [{ name: "locate", description: "Finds the user." }] } }),
      sendAutomaticallyWhen: (chat) =>
        ai.lastAssistantMessageIsCompleteWithApprovalResponses(chat) || ai.lastAssistantMessageIsCompleteWithToolCalls(chat),
      onToolCall: ({ toolCall }) => {
        assert.equal(toolCall.toolName, "locate");
        void this.addToolOutput({ tool: "locate", toolCallId: toolCall.toolCallId, output: "Oslo" });
      },
    });
  }

  parts(type) {
    return (this.lastMessage?.parts ?? []).filter((part) => part.type === type);
  }

  get text() {
    return this.parts("text").map((part) => part.text).join("");
  }

  async until(holds) {
    for (let waited = 0; !holds(); waited += 10) {
      assert(waited < 60_000, `${this.status} ${this.error} ${JSON.stringify(this.messages)}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }

  async answers(text) {
    await this.until(() => this.status === "ready" && this.text === text);
  }

  async decide(approved) {
    const [call] = this.parts("tool-refund");
    assert.equal(call.state, "approval-requested");
    await this.addToolApprovalResponse({ id: call.approval.id, approved, reason: "too much" });
  }
}

async function reload(id) {
  const messages = await (await fetch(`${api}/${id}/messages`)).json();
  const chat = new Chat(id, await ai.validateUIMessages({ messages }));
  return [chat, chat.resumeStream()];
}

// kill restarts the server, and uses up the connections that were kept open to the old one.
async function kill() {
  await fetch(killer);
  await Promise.allSettled(Array.from({ length: 8 }, () => fetch(`${base}/healthz`).then((reply) => reply.text())));
}

async function main() {
  let chat = new Chat("plain");
  await chat.sendMessage({ text: "hello", files: [{ type: "file", mediaType: "text/plain", filename: "a.txt", url: "data:text/plain;base64,aGk=" }] });
  await chat.answers("You said hello, after 0 messages.");
  assert.equal(chat.parts("reasoning")[0].text, "Let me think.");
  assert.equal(chat.parts("source-url")[0].url, "https://example.com/policy");
  await chat.sendMessage({ text: "locate" });
  await chat.answers("Result: Oslo");

  await chat.sendMessage({ text: "refund 1" });
  await chat.decide(false);
  await chat.answers("Result: the call to refund was rejected: too much");
  assert.deepEqual(chat.parts("tool-refund").map((part) => part.state), ["output-denied"]);

  // An approval outlasts the server.
  await chat.sendMessage({ text: "refund 2" });
  await kill();
  await chat.decide(true);
  await chat.answers("Result: paid refund 2");
  assert.deepEqual(chat.parts("tool-refund").map((part) => part.output), ["paid refund 2"]);

  // The user can write while it waits, and can reload the page.
  chat = new Chat("waiting");
  await chat.sendMessage({ text: "refund 3" });
  await chat.sendMessage({ text: "news" });
  assert.equal(chat.text, "You said news, after 3 messages.");
  await chat.decide(true);
  await chat.answers("You said news, after 3 messages.It has been decided.");
  await chat.sendMessage({ text: "refund 4" });
  let resumed;
  [chat, resumed] = await reload("waiting");
  await resumed;
  assert.deepEqual(chat.messages.map((message) => message.role), ["user", "assistant", "user", "assistant", "user", "assistant"]);
  await chat.decide(true);
  await chat.answers("Result: paid refund 4");

  // A second page catches up with an answer, and the answer outlasts the server.
  chat = new Chat("killed");
  const sent = chat.sendMessage({ text: "slow 1" });
  await chat.until(() => chat.text === "Half of ");
  const [other] = await reload("killed");
  await other.until(() => other.text === "Half of ");
  await kill();
  await sent;
  assert.equal(chat.status, "error");
  await chat.regenerate();
  await chat.answers("You said slow 1, after 0 messages.");
  assert.equal(chat.messages.length, 2);

  const stopped = chat.sendMessage({ text: "slow 2" });
  await chat.until(() => chat.text === "Half of ");
  await fetch(`${api}/killed/stop`, { method: "POST" });
  await stopped;
  assert.equal(chat.lastMessage.metadata.synth.status, "cancelled");
  console.log("passed");
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
