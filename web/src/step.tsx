import type { JSX } from "preact";
import { at, post } from "./api";
import { ChangeButton, useChange, useDraft } from "./data";
import { Fields } from "./fields";
import { count, dollars, took } from "./format";
import { go, useServed } from "./hooks";
import { inputOf, isRunner, lasted, outputOf, statusOf, type Step } from "./live";
import { changedFields, edited, fieldsOf, type Edits, type FormField } from "./schema";
import type { Agent, Run, Value } from "./types";
import { Badge, Block, Form, Problem } from "./ui";

export function StepDetail({ run, step }: { run: Run; step?: Step }): JSX.Element {
  if (!step) return <aside class="card detail"><p class="faint">Pick a step to see its input, result, tokens and cost, or to fork the run from it.</p></aside>;
  return (
    <aside class="card detail stack">
      <div class="row"><h2 class="grow">{step.name}</h2><Badge word={step.kind} /><Badge word={statusOf(step)} /></div>
      <code class="faint">{step.key}</code>
      <p class="faint">
        {took(lasted(run, step))}{step.inherited && " · copied from the original run"}
        {step.usage && ` · ${count(step.usage.input_tokens)} tokens in, ${count(step.usage.output_tokens)} out · ${dollars(step.cost_usd)}`}
      </p>
      <Block label={step.kind === "tool" ? "Arguments" : "Input"} text={inputOf(step)} />
      <Block label="Reasoning" text={step.reasoning} />
      <Block label="Result" text={outputOf(step)} />
      <Problem error={step.error} />
      <Fork key={step.key} run={run} step={step} />
    </aside>
  );
}

const withMembers = (agent: Agent): Agent[] => [agent, ...(agent.members ?? []).flatMap(withMembers)];

/** Returns the input that a fork may change at a step, with its fields. */
function editableInput(step: Step, agents: Agent[]): [unknown, FormField[]] {
  if (step.kind === "model") return ["", fieldsOf({}, "", "A further message")];
  if (step.kind === "tool") {
    let owner = step.parent;
    while (owner && !isRunner(owner)) owner = owner.parent;
    const tools = (owner ? agents.filter((agent) => agent.name === owner.name) : agents).flatMap((agent) => agent.tools ?? []);
    return [step.input, fieldsOf(tools.find((tool) => tool.name === step.name)?.schema ?? {}, step.input, "Arguments")];
  }
  if (!isRunner(step)) return [undefined, []];
  const { json, text = "" } = (step.input ?? {}) as Value;
  return [json ?? text, fieldsOf(agents.find((agent) => agent.name === step.name)?.input_schema ?? {}, json ?? text, "Edited input")];
}

function Fork({ run, step }: { run: Run; step: Step }): JSX.Element {
  const draft = useDraft<Edits>(`fork/${run.run_id}/${step.key}`, {});
  const [original, fields] = editableInput(step, useServed().agents.filter((agent) => agent.name === run.name).flatMap(withMembers));
  const fork = useChange(async () => {
    const input = changedFields(fields, draft.value).length > 0 ? edited(original, fields, draft.value) : undefined;
    const copy = await post<Run>(at`v1/runs/${run.run_id}/fork`, { step: step.key, input });
    draft.discard();
    go("runs", copy.run_id);
  }, { done: "The fork has started." });
  return (
    <details>
      <summary>Fork from here{draft.dirty && <span class="faint"> · edited</span>}</summary>
      <Form submit={fork.run}>
        <Fields fields={fields} edits={draft.value} set={draft.set} />
        <p class="faint small">A copy of the run goes on from this step. Its tools act for real.</p>
        {run.eval && <p class="wait small">This run belongs to an eval, but its copy will be an ordinary run. What the copy asks appears in the Inbox, and a call that is approved there really runs.</p>}
        <div class="row">
          <ChangeButton change={fork} submit class="primary">Fork and run</ChangeButton>
          {draft.dirty && <button type="button" onClick={draft.discard}>Discard edits</button>}
        </div>
      </Form>
    </details>
  );
}
