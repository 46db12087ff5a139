import type { JSX } from "preact";
import { refine, type Route } from "../address";
import { ApiError, startRun } from "../api";
import { ChangeButton, sendOnce, useAddress, useChange, useDraft, useRead } from "../data";
import { parseLabels } from "../evals/dataset";
import { SaveCase } from "../evals/savecase";
import { shelfPath, type Shelved } from "../evals/stored";
import { variantOf } from "../evals/variant";
import { textOf } from "../format";
import { useAgent, useServed } from "../hooks";
import { useRun, type LiveRun } from "../live";
import { Reply } from "../reply";
import { fill, Variables, type Prompt, type Values } from "../template";
import type { Run } from "../types";
import { AgentChoice, Block, Choice, Diff, Field, Form, Page } from "../ui";

interface Side {
  model: string;
  instructions: string;
}

interface Comparison {
  a: Side;
  b: Side;
  input: string;
  labels: string;
  values: Values;
}

const sideOf = (run: Run | undefined, instructions = ""): Side => ({ model: variantOf(run).model ?? "", instructions: run ? (variantOf(run).instructions ?? "") : instructions });

export function Compare({ route }: { route: Route }): JSX.Element {
  const [promptName] = useAddress("prompt");
  const [firstID] = useAddress("a");
  const [secondID] = useAddress("b");
  const first = useRun(firstID);
  const second = useRun(secondID);
  const agent = useAgent(route, (first.run ?? second.run)?.name);
  const prompts = useRead<Shelved<Prompt>>(shelfPath("prompts")).data?.documents ?? [];
  const library = new Map(prompts.flatMap((doc) => doc.value.versions.map((version, i) => [`${doc.name}, version ${i + 1}`, version.text] as const)));
  const versions = prompts.find((doc) => doc.name === promptName)?.value.versions ?? [];
  // With nothing typed, the form has what the runs on show were made from, or else a prompt's last two versions.
  const draft = useDraft<Comparison>(`compare/${promptName}/${versions.length}`, {
    a: sideOf(first.run, versions.at(-2)?.text),
    b: sideOf(second.run, versions.at(-1)?.text),
    input: textOf((first.run ?? second.run)?.input),
    labels: "",
    values: {},
  });
  const { a, b, input, labels, values } = draft.value;
  const edit = (changes: Partial<Comparison>): void => draft.set((now) => ({ ...now, ...changes }));
  const runBoth = useChange(async () => {
    const shared = { agent, input, labels: parseLabels(labels) };
    const started = await Promise.allSettled([a, b].map((side, i) => {
      const request = { ...shared, variant: { ...side, instructions: fill(side.instructions, values) } };
      return sendOnce(`compare/${i}`, request, (id) => startRun({ ...request, run_id: id }));
    }));
    const [idOfA = "", idOfB = ""] = started.map((start) => (start.status === "fulfilled" ? start.value.run_id : ""));
    if (idOfA || idOfB) refine({ a: idOfA, b: idOfB });
    const refused = started.find((start) => start.status === "rejected")?.reason as ApiError | undefined;
    if (!refused) return;
    const which = idOfA ? "B was refused, and A runs alone" : idOfB ? "A was refused, and B runs alone" : "Neither side started";
    throw new ApiError(`${which}: ${refused.message}`, refused.status, refused.suggestion);
  }, { done: `Started A and B on ${agent}.` });
  return (
    <Page title="A/B" about="Run one input with two prompts or two models. Both runs are real." tools={<AgentChoice value={agent} />}>
      <Form submit={runBoth.run}>
        <div class="halves">
          <SideForm name="A" side={a} set={(side) => edit({ a: side })} library={library} />
          <SideForm name="B" side={b} set={(side) => edit({ b: side })} library={library} />
        </div>
        <div class="card stack">
          <Field label="Input" required rows={2} value={input} set={(typed) => edit({ input: typed })} />
          <div class="row bottom">
            <Variables required text={`${a.instructions}\n${b.instructions}`} values={values} set={(typed) => edit({ values: typed })} />
            <Field label="Labels of both runs" rows={1} hint="key=value" value={labels} set={(typed) => edit({ labels: typed })} />
            <span class="grow" />
            {draft.dirty && <button type="button" onClick={() => confirm("Discard your changes?") && draft.discard()}>Discard changes</button>}
            <ChangeButton change={runBoth} submit class="primary">Run both</ChangeButton>
          </div>
        </div>
      </Form>
      {(firstID || secondID) && <div class="halves"><Answer name="A" id={firstID} live={first} /><Answer name="B" id={secondID} live={second} /></div>}
      {first.run?.status === "done" && second.run?.status === "done" && (
        <div class="card"><h4>{first.run.text === second.run.text ? "The answers are the same" : "From A to B"}</h4><Diff before={first.run.text} after={second.run.text} /></div>
      )}
    </Page>
  );
}

function SideForm({ name, side, set, library }: { name: string; side: Side; set: (side: Side) => void; library: Map<string, string> }): JSX.Element {
  const chosen = [...library].find(([, text]) => text === side.instructions)?.[0] ?? "";
  const choose = (title: string): void => {
    if (chosen || !side.instructions || confirm("Replace the instructions that you have typed?")) set({ ...side, instructions: library.get(title) ?? "" });
  };
  return (
    <div class="card stack">
      <div class="row">
        <Choice label={`Model ${name}`} value={side.model} set={(model) => set({ ...side, model })} options={useServed().models} none="the agent's own" />
        <Choice label={`Library prompt ${name}`} value={chosen} set={choose} options={[...library.keys()]} none="none" />
      </div>
      <Field label={`Instructions ${name}`} rows={3} hint="The agent's own" value={side.instructions} set={(instructions) => set({ ...side, instructions })} />
    </div>
  );
}

/** Shows a side's run under what it was really given, since the form may have changed. */
function Answer({ name, id, live }: { name: string; id: string; live: LiveRun }): JSX.Element {
  const { run } = live;
  const { model, instructions } = variantOf(run);
  return (
    <div class="card stack answer">
      <h3>{name}{run && <span class="faint"> · {run.name}{model && ` on ${model}`}</span>}</h3>
      {run && <Block label="Instructions" text={instructions ?? "The agent's own"} />}
      <Block label="Input" text={textOf(run?.input)} />
      {id ? <Reply live={live} /> : <p class="wait">This side was not started.</p>}
      {run?.status === "done" && <details><summary>Save {name} as an eval case</summary><SaveCase run={run} /></details>}
    </div>
  );
}
