import { useEffect, useState } from "preact/hooks";
import { at, follow, get, ApiError } from "./api";
import { pretty, textOf } from "./format";
import type { Part, Run, RunEvent, Span, Status, Value } from "./types";

/** A step of a run, stored or still streaming. */
export interface Step extends Span {
  parent?: Step;
  depth: number;
  text: string;
  reasoning: string;
}

export interface LiveRun {
  run?: Run;
  /** The steps below the run's own, each after its parent. */
  steps: Step[];
  error?: Error;
  /** Looks again, after something has set the run going. */
  refresh: () => void;
}

export const isGoing = (status?: Status): boolean => status === "queued" || status === "running";

const runnerKinds = new Set(["agent", "func", "direct", "team", "pipeline", "parallel", "map", "graph", "system", "remote"]);

export const isRunner = (step: Span): boolean => runnerKinds.has(step.kind);

export const began = (step: Span): number => Date.parse(step.start);

/** Returns when a step or, without one, the run ended or was last seen going. */
export function ended(run: Run, step?: Span): number {
  if (step?.end) return Date.parse(step.end);
  return isGoing(run.status) ? Date.now() : Date.parse(run.started) + run.latency_ns / 1e6;
}

export const inputOf = (step: Step): string => (isRunner(step) ? textOf(step.input as Value) : step.kind === "model" ? "" : pretty(step.input));

export function outputOf(step: Step): string {
  if (step.kind !== "model") return isRunner(step) || step.kind === "tool" ? textOf(step.output as Value) : pretty(step.output);
  const calls = partsOf(step, "call").map((call) => `→ ${call.name} ${JSON.stringify(call.args)}`);
  return [step.text, ...calls].join("\n").trim();
}

function partsOf(span: Span, kind: string): Part[] {
  const parts = span.kind === "model" ? (span.output as { message?: { parts?: Part[] } } | undefined)?.message?.parts : undefined;
  return parts?.filter((part) => part.kind === kind) ?? [];
}

class Steps {
  private byKey = new Map<string, Step>();

  put(span: Span): void {
    if (!span.key.includes("/")) return;
    let parent: Step | undefined;
    for (let key = span.key; !parent && key.includes("/"); ) {
      key = key.slice(0, key.lastIndexOf("/"));
      parent = this.byKey.get(key);
    }
    const said = (kind: string): string => partsOf(span, kind).map((part) => part.text ?? "").join("");
    const step = { ...span, parent, depth: parent ? parent.depth + 1 : 0, text: said("text"), reasoning: said("reasoning") };
    this.byKey.set(span.key, Object.assign(this.byKey.get(span.key) ?? step, step));
    span.steps?.forEach((below) => this.put(below));
  }

  see(event: RunEvent): void {
    const step = this.byKey.get(event.step ?? "");
    if (event.span) this.put(event.span);
    else if (step && event.type === "text") step.text += event.text;
    else if (step && event.type === "reasoning") step.reasoning += event.text;
    else if (step && event.type === "discard") step.text = step.reasoning = "";
  }

  inOrder(): Step[] {
    const children = Map.groupBy(this.byKey.values(), (step) => step.parent);
    const below = (parent?: Step): Step[] => children.get(parent)?.flatMap((step) => [step, ...below(step)]) ?? [];
    return below(undefined);
  }
}

const sleep = (ms: number): Promise<void> => new Promise((wake) => setTimeout(wake, ms));

/** Loads a run, and follows it for as long as it is going. */
export function useRun(id: string): LiveRun {
  const [state, setState] = useState<{ id: string; run?: Run; steps: Step[]; error?: Error }>({ id, steps: [] });
  const [round, setRound] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    let steps = new Steps();
    let run: Run | undefined;
    let due: number | undefined;
    const show = (error?: Error): void => {
      clearTimeout(due);
      due = undefined;
      if (!stop.signal.aborted) setState({ id, run, steps: steps.inOrder(), error });
    };
    const take = (result: Run): void => {
      run = result;
      steps = new Steps();
      result.steps?.forEach((span) => steps.put(span));
      show();
    };
    const see = (event: RunEvent): void => {
      if (event.result) return take(event.result);
      steps.see(event);
      due ??= setTimeout(show, 50);
    };
    const watch = async (): Promise<void> => {
      while (!stop.signal.aborted) {
        try {
          take(await get<Run>(at`v1/runs/${id}`));
          if (isGoing(run?.status)) await follow(id, stop.signal, see);
          // A paused run may be answered elsewhere, and one that is waiting or interrupted goes on by itself.
          if (!isGoing(run?.status) && !["paused", "waiting", "interrupted"].includes(run?.status ?? "")) return;
        } catch (error) {
          show(error as Error);
          if (error instanceof ApiError && error.status >= 400 && error.status < 500) return;
        }
        await sleep(isGoing(run?.status) ? 1000 : 3000);
      }
    };
    if (id) void watch();
    return () => stop.abort();
  }, [id, round]);
  return { steps: [], ...(state.id === id && state), refresh: () => setRound((n) => n + 1) };
}
