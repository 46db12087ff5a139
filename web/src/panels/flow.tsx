import type { JSX } from "preact";
import { useRead } from "../data";
import { count, dollars, percent, sum, textOf, tokens, took } from "../format";
import { link, refine, useServed, type Route } from "../hooks";
import { layOut, mostNodes, type FlowNode } from "../layout";
import { began, ended, inputOf, isRunner, lasted, outputOf, statusOf, useRun, type Step } from "../live";
import { Outlook } from "../outlook";
import { StepDetail } from "../step";
import type { Run } from "../types";
import { Badge, Block, Empty, Page, Problem, Used } from "../ui";

export function Flow({ route }: { route: Route }): JSX.Element {
  const latest = useRead<{ runs: Run[] }>(route.id ? null : "v1/runs?limit=1", { every: 1500 });
  const live = useRun(route.id || (latest.data?.runs[0]?.run_id ?? ""));
  const { run, steps } = live;
  if (!run) {
    return <Page title="Flow"><Problem error={live.error ?? latest.error} />{latest.data?.runs.length === 0 && <Empty title="Nothing has run yet">Start a run, and it appears here as it happens.</Empty>}</Page>;
  }
  const picked = route.query.get("step") ?? "";
  const delegations = steps.filter(isRunner).slice(0, mostNodes);
  return (
    <Page title={<>Flow of {run.name} <Badge word={run.status} /></>} about={<>{route.id ? run.run_id : "Following the newest run"} · <Used run={run} /></>} tools={<a class="button" href={link("runs", run.run_id)}>Timeline</a>}>
      {/* The newest run may change under the pointer, so it is answered on its own page. */}
      {route.id ? <Outlook live={live} /> : run.pending.length > 0 && <a href={link("flow", run.run_id)}>This run needs a person. Open it to answer.</a>}
      <Graph run={run} steps={steps} picked={picked} />
      <div class="split">
        <div class="stack">
          {delegations.length > 0 && <><h2>Contributions</h2><Lanes run={run} delegations={delegations} /></>}
          <div class="cards">
            {delegations.length > 0 && <Lead run={run} steps={steps} />}
            {delegations.map((step) => <Delegation key={step.key} step={step} />)}
          </div>
          <div class="card stack"><Block label="Prompt" text={textOf(run.input)} /><Block label="Output" text={run.text} /></div>
        </div>
        <StepDetail run={run} step={steps.find((step) => step.key === picked)} />
      </div>
    </Page>
  );
}

const [width, height, columnGap, rowGap] = [136, 48, 28, 12];

function Graph({ run, steps, picked }: { run: Run; steps: Step[]; picked: string }): JSX.Element {
  const nodes = layOut(run, steps, useServed().agents.find((agent) => agent.name === run.name)?.kind);
  const x = (column: number): number => column * (width + columnGap);
  const y = (node: FlowNode): number => node.row * (height + rowGap);
  const size = { width: x(nodes.at(-1)?.column ?? 0) + width, height: Math.max(...nodes.map(y)) + height };
  const curve = (from: FlowNode, to: FlowNode): string => {
    const [bend, y1, y2] = [x(to.column) - columnGap, y(from) + height / 2, y(to) + height / 2];
    return `M${x(from.column) + width},${y1} H${bend} C${bend + columnGap / 2},${y1} ${bend + columnGap / 2},${y2} ${x(to.column)},${y2}`;
  };
  return (
    <div class="card graph">
      <div style={{ width: `${size.width}px`, height: `${size.height}px` }}>
        <svg {...size} aria-hidden="true">{nodes.flatMap((to) => to.from.map((from) => <path d={curve(from, to)} />))}</svg>
        {nodes.map((node) => (
          <button
            class={`node ${node.step?.kind ?? "end"} ${node.step ? statusOf(node.step) : ""}`}
            aria-pressed={node.step?.key === picked}
            style={{ left: `${x(node.column)}px`, top: `${y(node)}px`, width: `${width}px`, height: `${height}px` }}
            onClick={() => refine({ step: node.step?.key ?? "" })}
          >
            <b>{node.title}</b><small class="faint">{node.note}</small>
          </button>
        ))}
      </div>
      {nodes.length >= mostNodes + 3 && <p class="faint">These are the first {mostNodes} steps. The timeline has them all.</p>}
    </div>
  );
}

function Lanes({ run, delegations }: { run: Run; delegations: Step[] }): JSX.Element {
  const start = Date.parse(run.started);
  const span = ended(run) - start;
  return (
    <div class="card lanes">
      {[...Map.groupBy(delegations, (step) => step.name)].map(([name, steps]) => (
        <>
          <span>{name}</span>
          <span class="track">
            {steps.map((step) => (
              <button class={`bar agent ${step.status}`} aria-label={step.key} title={took(lasted(run, step))} onClick={() => refine({ step: step.key })}
                style={{ left: percent((began(run, step) - start) / span), width: percent(lasted(run, step) / span) }} />
            ))}
          </span>
        </>
      ))}
    </div>
  );
}

const isDelegated = (step?: Step): boolean => !!step && (isRunner(step) || isDelegated(step.parent));

/** Shows what the run's own model calls used, apart from those of the agents that it called. */
function Lead({ run, steps }: { run: Run; steps: Step[] }): JSX.Element | null {
  const calls = steps.filter((step) => step.kind === "model" && step.usage && !isDelegated(step));
  if (calls.length === 0) return null;
  const cost = calls.some((call) => call.cost_usd == null) ? null : sum(calls.map((call) => call.cost_usd ?? 0));
  return (
    <div class="card lead">
      <div class="row"><b class="grow">{run.name}</b><Badge word="lead" /></div>
      <p class="faint clamp">Its own model calls: {count(calls.length)}</p>
      <small class="faint">{count(sum(calls.map((call) => tokens(call.usage))))} tokens · {dollars(cost)}</small>
    </div>
  );
}

function Delegation({ step }: { step: Step }): JSX.Element {
  return (
    <div class="card delegation">
      <div class="row"><b class="grow">{step.name}</b><Badge word={statusOf(step)} /></div>
      <p class="faint clamp">{inputOf(step).slice(0, 400)}</p>
      <p class="clamp">{(step.error?.message ?? outputOf(step)).slice(0, 400)}</p>
      {step.usage && <small class="faint">{count(tokens(step.usage))} tokens · {dollars(step.cost_usd)}</small>}
    </div>
  );
}
