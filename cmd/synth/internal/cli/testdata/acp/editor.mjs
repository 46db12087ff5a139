// An editor that starts `synth acp` in the working folder, and plays the scene that its argument names.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";

const acp = await import(pathToFileURL(createRequire(import.meta.url).resolve("@agentclientprotocol/sdk")));
const { agent, client } = acp.methods;
const place = { cwd: process.cwd(), mcpServers: [] };

async function withAgent(args, play) {
  const child = spawn("synth", ["acp", ".", ...args], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const editor = { child, updates: [], asked: [], onUpdate() {}, choose: () => assert.fail("it asked for permission") };
  editor.of = (kind) => editor.updates.filter((update) => update.sessionUpdate === kind);
  editor.pieces = (kind = "agent_message_chunk") => editor.of(kind).map((update) => update.content.text);
  editor.text = (kind) => editor.pieces(kind).join("");
  try {
    await acp
      .client({ name: "editor" })
      .onNotification(client.session.update, ({ params }) => {
        editor.updates.push(params.update);
        editor.onUpdate(params.update);
      })
      .onRequest(client.session.requestPermission, async ({ params }) => {
        editor.asked.push(params);
        const kind = await editor.choose();
        const option = params.options.find((option) => option.kind === kind || option.name === kind);
        return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
      })
      .connectWith(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), async (peer) => {
        const { agentCapabilities } = await peer.request(agent.initialize, { protocolVersion: acp.PROTOCOL_VERSION });
        assert.ok(agentCapabilities.loadSession && agentCapabilities.sessionCapabilities.list);
        editor.peer = peer;
        editor.begin = async () => (editor.sessionId = (await peer.request(agent.session.new, place)).sessionId);
        editor.prompt = async (text, ...more) => {
          [editor.updates, editor.asked] = [[], []];
          const prompt = [{ type: "text", text }, ...more];
          return (await peer.request(agent.session.prompt, { sessionId: editor.sessionId, prompt })).stopReason;
        };
        await play(editor);
      });
  } finally {
    child.stdin.end();
    await exited;
  }
}

const write = (content) => JSON.stringify({ tool: "write_file", input: { path: "note.txt", content } });
const note = () => readFileSync("note.txt", "utf8");

async function answerAndApproval(editor) {
  await editor.begin();
  assert.equal(await editor.prompt("Hello there"), "end_turn");
  assert.equal(editor.text(), "Hello there");

  editor.choose = () => "reject_once";
  await editor.prompt(write("refused\n"));
  assert.equal(editor.of("tool_call_update").at(-1).status, "failed");
  assert.equal(note(), "old\n");

  editor.choose = () => "allow_once";
  assert.equal(await editor.prompt(write("new\n")), "end_turn");
  const { toolCall } = editor.asked[0];
  const diff = toolCall.content.find((content) => content.type === "diff");
  assert.deepEqual([diff.oldText, diff.newText], ["old\n", "new\n"]);
  assert.deepEqual(editor.of("tool_call").map((call) => [call.toolCallId, call.kind]), [[toolCall.toolCallId, "edit"]]);
  assert.equal(editor.of("tool_call_update").at(-1).status, "completed");
  assert.equal(note(), "new\n");
}

const scenes = {
  go: () => withAgent(["--model", "test"], answerAndApproval),

  pieces: () =>
    withAgent([], async (editor) => {
      await editor.begin();
      assert.equal(await editor.prompt("Count."), "max_tokens");
      assert.deepEqual(editor.pieces("agent_thought_chunk"), ["Hm."]);
      assert.deepEqual(editor.pieces(), ["One ", "two."]);
    }),

  flow: () =>
    withAgent([], async (editor) => {
      await editor.begin();
      editor.choose = () => "allow_once";
      assert.equal(await editor.prompt('{"tool":"pay"}'), "end_turn");
      assert.deepEqual(editor.asked.map((request) => request.options[0].name), ["Run it again", "Approve"]);
      assert.equal(editor.text(), "paid");

      editor.choose = () => "Answer in the chat";
      await editor.prompt("a draft");
      assert.match(editor.text(), /a draft/);
      await assert.rejects(editor.prompt("not an edit"));
      await editor.prompt('{"answers": {"writer": "my own"}}');
      assert.equal(editor.text(), "my own");
    }),

  async file() {
    let sessionId;
    await withAgent([], async (editor) => {
      await answerAndApproval(editor);
      sessionId = editor.sessionId;
      await editor.prompt(
        "Compare",
        { type: "resource_link", name: "note.txt", uri: pathToFileURL("note.txt").href },
        { type: "resource", resource: { uri: "file:///unsaved.go", text: "package unsaved" } },
      );

      editor.onUpdate = (update) => update.title === "slow" && editor.peer.notify(agent.session.cancel, { sessionId });
      assert.equal(await editor.prompt('{"tool":"slow"}'), "cancelled");
      editor.choose = () => "nothing";
      assert.equal(await editor.prompt(write("dismissed\n")), "cancelled");
      assert.equal(await editor.prompt("Still there?"), "end_turn");
      assert.deepEqual([editor.text(), editor.asked, note()], ["Still there?", [], "new\n"]);

      await new Promise((killed) => {
        editor.choose = () => new Promise(() => killed(editor.child.kill("SIGKILL")));
        editor.prompt(write("after the crash\n")).catch(() => {});
      });
    });
    await withAgent([], async (editor) => {
      const { sessions } = await editor.peer.request(agent.session.list, {});
      assert.deepEqual(sessions.map((session) => [session.sessionId, session.title]), [[sessionId, "Hello there"]]);
      await assert.rejects(editor.peer.request(agent.session.load, { sessionId: "none", ...place }), /no thread/);
      await editor.peer.request(agent.session.load, { sessionId, ...place });
      assert.match(editor.text("user_message_chunk"), /^Hello there.*attached: note.txt.*attached: unsaved.go.*after the crash/s);
      assert.match(editor.text(), /Waiting for you/);

      editor.sessionId = sessionId;
      editor.choose = () => "allow_always";
      await editor.prompt("Any news?");
      assert.match(editor.text(), /^Any news\?/);
      assert.equal(note(), "after the crash\n");
      await editor.prompt(write("unasked\n"));
      assert.deepEqual([editor.asked, note()], [[], "unasked\n"]);
    });
  },
};

await scenes[process.argv[2]]();
