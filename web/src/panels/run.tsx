import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { at, del } from "../api";
import { Confirm } from "../confirm";
import { ChangeButton, useChange, useRead } from "../data";
import { SaveCase } from "../evals/savecase";
import { Evidence } from "../evidence";
import { count, dollars, percent, textOf, tokens, took, when } from "../format";
import { go, link, refine, useScope, type Route } from "../hooks";
import { began, ended, isGoing, lasted, statusOf, useRun, type Step } from "../live";
import { Markdown } from "../markdown";
import { Outlook } from "../outlook";
import { StepDetail } from "../step";
import type { Run } from "../types";
import { Await, Badge, Block, Page, Problem, Stat } from "../ui";
import { Undo } from "../undo";

export function RunPage({ route }: { route: Route }): JSX.Element {
  const live = useRun(route.id);
  const { run, steps } = live;
  if (!run) return <Page title="Run"><Problem error={live.error} /></Page>;
  const picked = steps.findIndex((step) => step.key === route.query.get("step"));
  return (
    <Page
      title={<>{run.name} <Badge word={run.status} /></>}
      about={<>{run.run_id} · {when(run.started)}{run.fork_of && <> · <a href={link("runs", run.fork_of)}>forked from {run.fork_of}</a></>}{run.eval && ` · part of the eval ${run.eval}`}</>}
      tools={<Actions run={run} steps={steps} />}
    >
      <div class="stats">
        <Stat label="Latency">{took(Math.max(0, ended(run) - Date.parse(run.started)))}</Stat>
        <Stat label="Tokens in / out">{count(run.usage.input_tokens)} / {count(run.usage.output_tokens)}</Stat>
        <Stat label="Cost">{dollars(run.cost_usd)}</Stat>
        <Stat label="Steps">{count(steps.length)}</Stat>
      </div>
      <Outlook live={live} />
      <div class="split">
        <div class="stack">
          <Timeline run={run} steps={steps} picked={picked} />
          <div class="card stack">
            <Block label="Input" text={textOf(run.input)} />
            {run.text && <div><h4>Answer</h4><Markdown text={run.text} /></div>}
            <Evidence run={run} />
          </div>
          <Folded title="Lineage"><Lineage run={run} /></Folded>
          <Folded title="Save as an eval case"><SaveCase run={run} /></Folded>
        </div>
        <StepDetail run={run} step={steps[picked]} />
      </div>
    </Page>
  );
}

function Actions({ run, steps }: { run: Run; steps: Step[] }): JSX.Element {
  const remove = useChange(() => del(at`v1/runs/${run.run_id}`).then(() => go("runs")), { done: "The run was deleted." });
  const stopped = !isGoing(run.status);
  // Undoing a run again only retries the undos that failed, and takes back writes that have since been settled.
  const mayUndo = useScope("approve") && (run.status !== "undone" || !!run.leftovers?.some(({ reason }) => reason !== "no_undo"));
  const hasWrites = steps.some((step) => !step.inherited && step.effect !== "read" && step.effect !== "group" && step.kind !== "model");
  return (
    <>
      {run.thread_id && <a class="button" href={link("chat", run.thread_id)}>Thread</a>}
      <a class="button" href={link("flow", run.run_id)}>Flow</a>
      {stopped && hasWrites && mayUndo && <Undo runID={run.run_id} />}
      {stopped && (
        <Confirm label="Delete…" title="Delete this run?">
          {() => <><p>Its record is deleted for good. What it did is not undone, and what it said stays in its thread.</p><div><ChangeButton change={remove} class="danger">Delete the run</ChangeButton></div></>}
        </Confirm>
      )}
    </>
  );
}

/** Builds its content only once it is opened. */
function Folded({ title, children }: { title: string; children: JSX.Element }): JSX.Element {
  const [open, setOpen] = useState(false);
  return <details class="card" onToggle={(e) => setOpen(e.currentTarget.open)}><summary>{title}</summary>{open && children}</details>;
}

const rowHeight = 30;
const rowsInView = 12;

/** Draws only the rows in view, so that its cost does not grow with the run. */
function Timeline({ run, steps, picked }: { run: Run; steps: Step[]; picked: number }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  useEffect(() => {
    if (picked >= 0 && (picked <= top || picked >= top + rowsInView)) box.current?.scrollTo(0, (picked - rowsInView / 2) * rowHeight);
  }, [picked]);
  const pick = (index: number): void => refine({ step: steps[Math.min(steps.length - 1, index)]?.key ?? "" });
  const start = Date.parse(run.started);
  const span = steps.reduce((last, step) => Math.max(last, ended(run, step)), ended(run)) - start; // an undo comes after the run's end
  const hottest = steps.reduce((most, step) => Math.max(most, step.kind === "model" ? tokens(step.usage) : 0), 1);
  const first = Math.max(0, top - rowsInView);
  return (
    <div class="card timeline">
      <div class="row">
        <h2>Timeline</h2>
        <input class="grow" type="range" aria-label="Replay" min={-1} max={steps.length - 1} value={picked} onInput={(e) => pick(e.currentTarget.valueAsNumber)} />
        <button disabled={picked < 0} onClick={() => pick(picked - 1)}>Back</button>
        <button disabled={picked === steps.length - 1} onClick={() => pick(picked + 1)}>Next step</button>
      </div>
      <div ref={box} style={{ maxHeight: `${rowsInView * rowHeight}px` }} onScroll={(e) => setTop(Math.floor(e.currentTarget.scrollTop / rowHeight))}>
        <div style={{ height: `${steps.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
          {steps.slice(first, first + 3 * rowsInView).map((step, i) => (
            <button key={step.key} class={picked >= 0 && first + i > picked ? "step later" : "step"} aria-pressed={first + i === picked} style={{ height: `${rowHeight}px` }} onClick={() => pick(first + i)}>
              <span style={{ paddingLeft: `${Math.min(step.depth, 8) * 0.75}rem` }}>{step.name} <span class="faint">{step.kind}</span></span>
              <span class="track">
                {began(run, step) < start && step.inherited ? <small class="faint">copied</small> : (
                  <span class={`bar ${step.kind} ${statusOf(step)}`} style={{ left: percent((began(run, step) - start) / span), width: percent(lasted(run, step) / span) }} />
                )}
              </span>
              <span class="figure">{took(lasted(run, step))}</span>
              <span class="figure heat" style={{ "--heat": percent(step.kind === "model" ? (0.55 * tokens(step.usage)) / hottest : 0) }}>{step.usage && `${count(tokens(step.usage))} tokens`}</span>
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

function Lineage({ run }: { run: Run }): JSX.Element {
  const lineage = useRead<{ text: string }>(at`v1/runs/${run.run_id}/lineage`, { every: isGoing(run.status) ? 2000 : 0 });
  return <Await for={lineage}>{({ text }) => <pre>{text}</pre>}</Await>;
}
