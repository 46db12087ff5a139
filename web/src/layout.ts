import { count, textOf, tokens } from "./format";
import { isRunner, type Step } from "./live";
import type { Run } from "./types";

export const mostNodes = 150;

export interface FlowNode {
  title: string;
  note: string;
  step?: Step;
  from: FlowNode[];
  column: number;
  row: number;
}

/** A node with all that is drawn after it, on its behalf. */
interface Branch {
  nodes: FlowNode[];
  /** The nodes that whatever comes next follows. */
  ends: FlowNode[];
  rows: number;
}

/** Reads a time to the microsecond, since quick steps begin and end within one millisecond. */
function micros(time: string): number {
  const fraction = /\.(\d+)/.exec(time)?.[1] ?? "";
  return Date.parse(time) * 1000 + Number(fraction.slice(3, 6).padEnd(3, "0"));
}

/** Divides steps into stages. Those of one stage ran at the same time, and each stage ran after the one before. */
function stagesOf(steps: Step[], parentKind?: string): Step[][] {
  if (parentKind === "parallel" || parentKind === "map") return steps.length > 0 ? [steps] : [];
  const stages: Step[][] = [];
  let busyUntil = -Infinity;
  for (const step of steps.toSorted((a, b) => micros(a.start) - micros(b.start))) {
    if (micros(step.start) >= busyUntil) stages.push([]);
    stages.at(-1)?.push(step);
    busyUntil = Math.max(busyUntil, step.end ? micros(step.end) : Infinity);
  }
  return stages;
}

function moveDown(nodes: FlowNode[], rows: number): void {
  for (const node of nodes) node.row += rows;
}

const columnAfter = (nodes: FlowNode[]): number => Math.max(...nodes.map((node) => node.column)) + 1;

/** Lays a run out from left to right, between its prompt and its output. `kind` is that of its own runner. */
export function layOut(run: Run, steps: Step[], kind?: string): FlowNode[] {
  // An agent that a tool or a node calls stands for it.
  const delegating = new Set(steps.filter(isRunner).map((step) => step.parent));
  const drawn = steps.filter((step) => isRunner(step) || (["tool", "node", "step"].includes(step.kind) && !delegating.has(step))).slice(0, mostNodes);
  const shown = new Set(drawn);
  const above = (step?: Step): Step | undefined => (!step || shown.has(step) ? step : above(step.parent));
  const children = Map.groupBy(drawn, (step) => above(step.parent));

  // A branch is centred on row 0 until the stage that holds it moves it.
  const branchFrom = (node: FlowNode): Branch => {
    const branch = { nodes: [node], ends: [node], rows: 1 };
    for (const stage of stagesOf(children.get(node.step) ?? [], node.step?.kind ?? kind)) {
      const [from, column] = [branch.ends, columnAfter(branch.nodes)];
      const members = stage.map((step) => branchFrom({ title: step.name, note: step.usage ? `${count(tokens(step.usage))} tokens` : step.kind, step, from, column, row: 0 }));
      let rows = 0;
      for (const member of members) {
        moveDown(member.nodes, rows + member.rows / 2);
        rows += member.rows;
      }
      const added = members.flatMap((member) => member.nodes);
      moveDown(added, -rows / 2);
      branch.nodes.push(...added);
      branch.ends = members.flatMap((member) => member.ends);
      branch.rows = Math.max(branch.rows, rows);
    }
    return branch;
  };

  const prompt: FlowNode = { title: "Prompt", note: textOf(run.input).slice(0, 60), from: [], column: 0, row: 0 };
  const whole = branchFrom({ title: run.name, note: run.model ?? "", from: [prompt], column: 1, row: 0 });
  const output: FlowNode = { title: "Output", note: run.text.slice(0, 60) || run.status, from: whole.ends, column: columnAfter(whole.nodes), row: 0 };
  const nodes = [prompt, ...whole.nodes, output];
  moveDown(nodes, (whole.rows - 1) / 2);
  return nodes;
}
