import type { JSX } from "preact";
import { at, post } from "./api";
import { when } from "./format";
import { link, useAction } from "./hooks";
import { inputOf, isGoing, isRunner, outputOf, type LiveRun, type Step } from "./live";
import { Markdown } from "./markdown";
import { PendingItem } from "./pending";
import type { Run } from "./types";
import { Badge, Block, Findings, Problem, Used } from "./ui";

const mostSteps = 200;

/** Shows what a run has said and done, as a chat would. */
export function Reply({ live }: { live: LiveRun }): JSX.Element {
  const { run, steps, error } = live;
  if (!run) return <Problem error={error} />;
  const lastWords = steps.findLast((step) => step.kind === "model" && step.text && !step.error);
  const answered = run.status === "done" && run.text !== "";
  return (
    <div class="reply stack" aria-busy={isGoing(run.status)}>
      {steps.length > mostSteps && <a href={link("runs", run.run_id)}>See the {steps.length - mostSteps} earlier steps</a>}
      {steps.slice(-mostSteps).map((step) => <Moment key={step.key} step={step} quiet={answered && step === lastWords && step.text === run.text} />)}
      {answered && <Markdown text={run.text} />}
      {run.status === "done" && run.stop !== "end" && <p class="wait">This answer may be incomplete: it stopped for {run.stop}.</p>}
      <Findings all={run.validation} />
      <Outlook live={live} />
      <div class="row small">
        {run.status !== "done" && <Badge word={run.status} />}
        {!isGoing(run.status) && <Used run={run} />}
        <span class="faint">{run.model}</span>
        <a href={link("runs", run.run_id)}>Steps</a>
        <a href={link("flow", run.run_id)}>Flow</a>
      </div>
    </div>
  );
}

function Moment({ step, quiet }: { step: Step; quiet: boolean }): JSX.Element | null {
  const indent = { marginLeft: `${Math.min(step.depth, 6) * 0.75}rem` };
  if (isRunner(step)) return <p class="faint" style={indent}>▸ {step.name}</p>;
  if (step.kind === "tool") {
    return (
      <details class="card call" style={indent}>
        <summary><b>{step.name}</b><code class="grow faint">{JSON.stringify(step.input)?.slice(0, 200)}</code><Badge word={step.status} /></summary>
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

function waitingFor(run: Run): string {
  const signals = run.waits?.flatMap((wait) => wait.signal ?? []) ?? [];
  const until = run.wake ? ` until ${when(run.wake)}` : "";
  if (signals.length > 0) return `Waiting for the signal ${signals.join(", ")}${until}.`;
  return run.error ? `Waiting${until} to try again.` : `Sleeping${until}.`;
}

/** Shows what a run waits for or failed with, and the ways on. */
export function Outlook({ live: { run, error, refresh } }: { live: LiveRun }): JSX.Element | null {
  const action = useAction();
  if (!run) return null;
  const ask = (verb: string): void => action.run(() => post(at`v1/runs/${run.run_id}/${verb}`).then(refresh));
  const resumable = run.status === "interrupted" || (run.status === "failed" && run.error?.kind !== "guard");
  return (
    <>
      {!isGoing(run.status) && run.pending.map((item) => <PendingItem key={item.id} runID={run.run_id} item={item} answered={refresh} />)}
      {run.status === "waiting" && <p class="wait">{waitingFor(run)}</p>}
      {run.leftovers?.map((left) => <p key={left.step} class="wait">{left.name} was not taken back: {left.error ?? left.reason.replace("_", " ")}.</p>)}
      <Problem error={action.error ?? error ?? (isGoing(run.status) ? null : run.error)} />
      {resumable && <div><button disabled={action.busy} onClick={() => ask("resume")}>Resume</button></div>}
      {(isGoing(run.status) || run.status === "waiting") && <div><button disabled={action.busy} onClick={() => ask("cancel")}>Stop</button></div>}
    </>
  );
}
