import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { at, post } from "./api";
import { count, dollars, took } from "./format";
import { go, useAction } from "./hooks";
import { began, ended, inputOf, isRunner, outputOf, type Step } from "./live";
import type { Run } from "./types";
import { Badge, Block, Field, Form, Problem } from "./ui";

export function StepDetail({ run, step }: { run: Run; step?: Step }): JSX.Element {
  if (!step) return <aside class="card detail"><p class="faint">Pick a step to see its input, result, tokens and cost, or to fork the run from it.</p></aside>;
  return (
    <aside class="card detail stack">
      <div class="row"><h2 class="grow">{step.name}</h2><Badge word={step.kind} /><Badge word={step.status} /></div>
      <code class="faint">{step.key}</code>
      <p class="faint">
        {took(ended(run, step) - began(step))}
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

function Fork({ run, step }: { run: Run; step: Step }): JSX.Element {
  const original = inputOf(step);
  const [input, setInput] = useState(original);
  const action = useAction();
  const editable = isRunner(step) || step.kind === "tool" || step.kind === "model";
  const fork = async (): Promise<void> =>
    go("runs", (await post<Run>(at`v1/runs/${run.run_id}/fork`, { step: step.key, input: input === original ? undefined : input })).run_id);
  return (
    <details>
      <summary>Fork from here</summary>
      <Form submit={() => action.run(fork)}>
        {editable && <Field label={step.kind === "model" ? "A further message" : "Edited input"} rows={4} value={input} set={setInput} />}
        <p class="faint small">A copy of the run goes on from this step. Its tools act for real.</p>
        <div><button class="primary" disabled={action.busy}>Fork and run</button></div>
        <Problem error={action.error} />
      </Form>
    </details>
  );
}
