import type { JSX } from "preact";
import { list } from "../api";
import { count, dollars, percent, textOf, tokens, took } from "../format";
import { link, refine, useLoad, type Route } from "../hooks";
import { began, ended, inputOf, isRunner, outputOf, useRun, type Step } from "../live";
import { Outlook } from "../reply";
import { StepDetail } from "../step";
import type { Run } from "../types";
import { Badge, Block, Empty, Page, Problem } from "../ui";

export function Flow({ route }: { route: Route }): JSX.Element {
  const latest = useLoad(`latest ${route.id}`, async () => route.id || ((await list<Run>("v1/runs", "runs", 1)).items[0]?.run_id ?? ""), route.id ? 0 : 1500);
  const live = useRun(route.id || (latest.data ?? ""));
  const { run, steps } = live;
  if (!run) {
    return <Page title="Flow"><Problem error={live.error ?? latest.error} />{latest.data === "" && <Empty title="Nothing has run yet">Start a run, and it appears here as it happens.</Empty>}</Page>;
  }
  const picked = route.query.get("step") ?? "";
  const delegations = steps.filter(isRunner).slice(0, mostNodes);
  return (
    <Page title={<>Flow of {run.name} <Badge word={run.status} /></>} about={route.id ? run.run_id : "Following the newest run"} tools={<a class="button" href={link("runs", run.run_id)}>Timeline</a>}>
      <Outlook live={live} />
      <Graph run={run} steps={steps} picked={picked} />
      <div class="split">
        <div class="stack">
          {delegations.length > 0 && <><h2>Contributions</h2><Lanes run={run} delegations={delegations} /></>}
          <div class="cards">{delegations.map((step) => <Delegation key={step.key} step={step} />)}</div>
          <div class="card stack"><Block label="Prompt" text={textOf(run.input)} /><Block label="Output" text={run.text} /></div>
        </div>
        <StepDetail run={run} step={steps.find((step) => step.key === picked)} />
      </div>
    </Page>
  );
}

const mostNodes = 150;
const [width, height, columnGap, rowGap] = [150, 48, 36, 12];

interface Node {
  title: string;
  note: string;
  step?: Step;
  from: Node[];
  column: number;
  row: number;
}

/** Lays the run out as a tree, left to right, between its prompt and its output. */
function layOut(run: Run, steps: Step[]): Node[] {
  // An agent that a tool calls stands for that tool.
  const delegating = new Set(steps.filter(isRunner).map((step) => step.parent));
  const drawn = steps.filter((step) => isRunner(step) || (["tool", "node", "step"].includes(step.kind) && !delegating.has(step))).slice(0, mostNodes);
  const shown = new Set(drawn);
  const above = (step?: Step): Step | undefined => (!step || shown.has(step) ? step : above(step.parent));
  const children = Map.groupBy(drawn, (step) => above(step.parent));
  const nodes: Node[] = [];
  const leaves: Node[] = [];
  const place = (node: Node): Node => {
    nodes.push(node);
    const below = (children.get(node.step) ?? []).map((step) =>
      place({ title: step.name, note: step.usage ? `${count(tokens(step.usage))} tokens` : step.kind, step, from: [node], column: node.column + 1, row: 0 }),
    );
    node.row = below.length ? ((below[0]?.row ?? 0) + (below.at(-1)?.row ?? 0)) / 2 : leaves.push(node) - 1;
    return node;
  };
  const prompt: Node = { title: "Prompt", note: textOf(run.input).slice(0, 60), from: [], column: 0, row: 0 };
  prompt.row = place({ title: run.name, note: run.model ?? "", from: [prompt], column: 1, row: 0 }).row;
  const output: Node = { title: "Output", note: run.text.slice(0, 60) || run.status, from: leaves, column: Math.max(...nodes.map((n) => n.column)) + 1, row: prompt.row };
  return [prompt, ...nodes, output];
}

function Graph({ run, steps, picked }: { run: Run; steps: Step[]; picked: string }): JSX.Element {
  const nodes = layOut(run, steps);
  const x = (column: number): number => column * (width + columnGap);
  const y = (node: Node): number => node.row * (height + rowGap);
  const size = { width: x(nodes.at(-1)?.column ?? 0) + width, height: Math.max(...nodes.map(y)) + height };
  const curve = (from: Node, to: Node): string => {
    const [bend, y1, y2] = [x(to.column) - columnGap, y(from) + height / 2, y(to) + height / 2];
    return `M${x(from.column) + width},${y1} H${bend} C${bend + columnGap / 2},${y1} ${bend + columnGap / 2},${y2} ${x(to.column)},${y2}`;
  };
  return (
    <div class="card graph">
      <div style={{ width: `${size.width}px`, height: `${size.height}px` }}>
        <svg {...size} aria-hidden="true">{nodes.flatMap((to) => to.from.map((from) => <path d={curve(from, to)} />))}</svg>
        {nodes.map((node) => (
          <button
            class={`node ${node.step?.kind ?? "end"} ${node.step?.status ?? ""}`}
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
              <button class={`bar agent ${step.status}`} aria-label={step.key} title={took(ended(run, step) - began(step))} onClick={() => refine({ step: step.key })}
                style={{ left: percent((began(step) - start) / span), width: percent((ended(run, step) - began(step)) / span) }} />
            ))}
          </span>
        </>
      ))}
    </div>
  );
}

function Delegation({ step }: { step: Step }): JSX.Element {
  return (
    <div class="card delegation">
      <div class="row"><b class="grow">{step.name}</b><Badge word={step.status} /></div>
      <p class="faint clamp">{inputOf(step).slice(0, 400)}</p>
      <p class="clamp">{(step.error?.message ?? outputOf(step)).slice(0, 400)}</p>
      {step.usage && <small class="faint">{count(tokens(step.usage))} tokens · {dollars(step.cost_usd)}</small>}
    </div>
  );
}
