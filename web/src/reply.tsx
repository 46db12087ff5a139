import type { ComponentChildren, JSX } from "preact";
import { asks } from "./answered";
import { Evidence } from "./evidence";
import { textOf } from "./format";
import { link } from "./hooks";
import { inputOf, isGoing, isRunner, outputOf, statusOf, type LiveRun, type Step } from "./live";
import { Markdown } from "./markdown";
import { Outlook } from "./outlook";
import { PendingItem } from "./pending";
import type { Value } from "./types";
import { Badge, Block, Problem, Used } from "./ui";

const mostSteps = 200;

export const Said = ({ value }: { value?: Value }): JSX.Element => <div class="said">{textOf(value)}{value?.files?.map((file) => <span class="badge">{file.name}</span>)}</div>;

/** Returns the message that a step took from the user while the run was working, if it is such a step. */
export const steeredIn = (step: Step): Value | undefined => (step.kind === "message" ? (step.output as { message?: Value } | undefined)?.message : undefined);

/** Shows what a run has said and done, as a chat would. Its children go beside the links at its foot. */
export function Reply({ live, children }: { live: LiveRun; children?: ComponentChildren }): JSX.Element {
  const { run, steps, error } = live;
  if (!run) return <Problem error={error} />;
  const lastWords = steps.findLast((step) => step.kind === "model" && step.text && !step.error);
  const answered = run.status === "done" && run.text !== "";
  const shown = steps.slice(-mostSteps);
  // A card stands where its item was asked, since the conversation may go on while the run is paused.
  const placed = isGoing(run.status) ? [] : run.pending.filter((item) => shown.some((step) => asks(step, item)));
  const momentOf = (step: Step): JSX.Element => {
    const item = step.end ? undefined : placed.find((item) => asks(step, item));
    return item ? <PendingItem key={item.id} run={run} item={item} /> : <Moment key={step.key} step={step} quiet={answered && step === lastWords && step.text === run.text} />;
  };
  return (
    <div class="reply stack" aria-busy={isGoing(run.status)}>
      {steps.length > mostSteps && <a href={link("runs", run.run_id)}>See the {steps.length - mostSteps} earlier steps</a>}
      {shown.map(momentOf)}
      {answered && <Markdown text={run.text} />}
      {run.status === "done" && run.stop !== "end" && <p class="wait">This answer may be incomplete: it stopped for {run.stop}.</p>}
      <Evidence run={run} />
      <Outlook live={live} without={placed} />
      <div class="row small foot">
        {run.status !== "done" && <Badge word={run.status} />}
        {!isGoing(run.status) && <Used run={run} />}
        <span class="faint">{run.model}</span>
        <a href={link("runs", run.run_id)}>Steps</a>
        <a href={link("flow", run.run_id)}>Flow</a>
        {children}
      </div>
    </div>
  );
}

function Moment({ step, quiet }: { step: Step; quiet: boolean }): JSX.Element | null {
  const indent = { marginLeft: `${Math.min(step.depth, 6) * 0.75}rem` };
  if (steeredIn(step)) return <Said value={steeredIn(step)} />;
  if (isRunner(step)) return <p class="faint" style={indent}>▸ {step.name}</p>;
  if (step.kind === "tool") {
    return (
      <details class="card call" style={indent}>
        <summary><b>{step.name}</b><code class="grow faint">{JSON.stringify(step.input)?.slice(0, 200)}</code><Badge word={statusOf(step)} /></summary>
        <Block label="Arguments" text={inputOf(step)} />
        <Block label={step.error ? "Error" : "Result"} text={step.error?.message ?? outputOf(step)} />
      </details>
    );
  }
  const speaks = step.text && !quiet && !step.error;
  if (!step.reasoning && !speaks) return null;
  return (
    <div class={step.depth > 0 ? "faint" : ""} style={indent}>
      {step.reasoning && <details class="reasoning"><summary>Reasoning</summary><Markdown text={step.reasoning} /></details>}
      {speaks && <Markdown text={step.text} />}
    </div>
  );
}
