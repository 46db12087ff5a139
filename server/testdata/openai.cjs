// Calls the server through OpenAI's own client.
const assert = require("node:assert/strict");
const { OpenAI } = require("openai");

const [base] = process.argv.slice(2);
const { completions } = new OpenAI({ baseURL: `${base}/v1`, apiKey: "none" }).chat;
const asking = (content) => ({ model: "shop", messages: [{ role: "user", content }] });

async function main() {
  const pieces = [];
  await completions.stream(asking("hello")).on("content", (piece) => pieces.push(piece)).done();
  assert.deepEqual(pieces.filter(Boolean), ["You ", "said ", "hello, ", "after ", "0 ", "messages."]);

  const schema = { type: "object", properties: { count: { type: "integer" } }, required: ["count"] };
  const typed = await completions.parse({ ...asking("count"), response_format: { type: "json_schema", json_schema: { name: "tally", schema } } });
  assert.deepEqual(typed.choices[0].message.parsed, { count: 3 });

  const tools = [{ type: "function", function: { name: "locate", description: "Finds the user.", parameters: { type: "object" }, function: () => "Oslo" } }];
  for (const stream of [false, true]) {
    const runner = completions.runTools({ ...asking("locate"), tools, stream });
    assert.equal(await runner.finalContent(), "Result: Oslo");
    const later = await completions.create({ model: "shop", messages: [...runner.messages, { role: "user", content: "thanks" }] });
    assert.equal(later.choices[0].message.content, "You said thanks, after 4 messages.");
  }

  // Leaving the stream cancels the run.
  let id;
  for await (const chunk of await completions.create({ ...asking("slow"), stream: true })) {
    id = chunk.id;
    if (chunk.choices[0].delta.content) {
      break;
    }
  }
  for (let waited = 0; (await (await fetch(`${base}/v1/runs/${id}`)).json()).status !== "cancelled"; waited += 10) {
    assert(waited < 60_000, "the run goes on");
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  console.log("passed");
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
