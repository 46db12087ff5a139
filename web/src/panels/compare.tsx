import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { documents, startRun } from "../api";
import { refine, useAction, useAgent, useLoad, useServed, type Route } from "../hooks";
import { useRun } from "../live";
import { Reply } from "../reply";
import { fill, Variables, type Prompt, type Values } from "../template";
import { AgentChoice, Choice, Diff, Field, Form, Page, Problem } from "../ui";

interface Side {
  model: string;
  instructions: string;
}

export function Compare({ route }: { route: Route }): JSX.Element {
  const agent = useAgent(route);
  const [input, setInput] = useState("");
  const [a, setA] = useState<Side>({ model: "", instructions: "" });
  const [b, setB] = useState<Side>({ model: "", instructions: "" });
  const [values, setValues] = useState<Values>(new Map());
  const prompts = useLoad("prompts", () => documents<Prompt>("prompts")).data;
  const library = new Map(prompts?.flatMap((doc) => doc.value.versions.map((version, i) => [`${doc.name}, version ${i + 1}`, version.text] as const)));
  useEffect(() => {
    const versions = prompts?.find((doc) => doc.name === route.query.get("prompt"))?.value.versions;
    if (!versions) return;
    setA({ ...a, instructions: versions.at(-2)?.text ?? "" });
    setB({ ...b, instructions: versions.at(-1)?.text ?? "" });
  }, [prompts]);
  const [first, second] = [useRun(route.query.get("a") ?? ""), useRun(route.query.get("b") ?? "")];
  const action = useAction();
  const start = async (side: Side): Promise<string> => (await startRun({ agent, input, variant: { ...side, instructions: fill(side.instructions, values) } })).run_id;
  return (
    <Page title="A/B" about="Run one input with two prompts or two models. Both runs are real." tools={<AgentChoice value={agent} />}>
      <Form submit={() => action.run(async () => refine({ a: await start(a), b: await start(b) }))}>
        <div class="halves"><SideForm name="A" side={a} set={setA} library={library} /><SideForm name="B" side={b} set={setB} library={library} /></div>
        <div class="card stack">
          <Field label="Input" required rows={2} value={input} set={setInput} />
          <div class="row bottom"><Variables required text={a.instructions + b.instructions} values={values} set={setValues} /><span class="grow" /><button class="primary" disabled={action.busy}>Run both</button></div>
        </div>
      </Form>
      <Problem error={action.error} />
      {route.query.has("a") && <div class="halves"><div class="card"><Reply live={first} /></div><div class="card"><Reply live={second} /></div></div>}
      {first.run?.status === "done" && second.run?.status === "done" && (
        <div class="card"><h4>{first.run.text === second.run.text ? "The answers are the same" : "From A to B"}</h4><Diff before={first.run.text} after={second.run.text} /></div>
      )}
    </Page>
  );
}

function SideForm({ name, side, set, library }: { name: string; side: Side; set: (side: Side) => void; library: Map<string, string> }): JSX.Element {
  const chosen = [...library].find(([, text]) => text === side.instructions)?.[0] ?? "";
  return (
    <div class="card stack">
      <div class="row">
        <Choice label={`Model ${name}`} value={side.model} set={(model) => set({ ...side, model })} options={useServed().models} none="the agent's own" />
        <Choice label={`Library prompt ${name}`} value={chosen} set={(title) => set({ ...side, instructions: library.get(title) ?? "" })} options={[...library.keys()]} none="none" />
      </div>
      <Field label={`Instructions ${name}`} rows={3} hint="The agent's own" value={side.instructions} set={(instructions) => set({ ...side, instructions })} />
    </div>
  );
}
