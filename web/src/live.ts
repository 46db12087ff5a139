import { useQuery } from "@tanstack/preact-query";
import { useEffect, useMemo, useState } from "preact/hooks";
import { at, follow, get, ApiError } from "./api";
import { pretty, textOf } from "./format";
import { queries } from "./read";
import type { Part, Run, RunEvent, Span, Status, Value } from "./types";

/** A step of a run, stored or still streaming. */
export interface Step extends Span {
  parent?: Step;
  depth: number;
  /** Set if the step is a write that has been taken back. */
  undone?: boolean;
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

export const isOver = (status: Status): boolean => status === "done" || status === "cancelled" || status === "undone";

const runnerKinds = new Set(["agent", "func", "direct", "team", "pipeline", "parallel", "map", "graph", "system", "remote"]);

export const isRunner = (step: Span): boolean => runnerKinds.has(step.kind);

/** Returns when a step began. One that a fork took over while it was open begins with the fork. */
export function began(run: Run, step: Span): number {
  const [start, forked] = [Date.parse(step.start), Date.parse(run.started)];
  return step.inherited && ended(run, step) > forked ? Math.max(start, forked) : start;
}

export const lasted = (run: Run, step: Span): number => Math.max(0, ended(run, step) - began(run, step));

/** Returns a step's status. A call that was refused has not failed. */
export const statusOf = (step: Step): string => (step.undone ? "undone" : step.error?.kind === "rejected" ? "rejected" : step.status);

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
    if (!span.key.includes("/")) return span.steps?.forEach((below) => this.put(below));
    let parent: Step | undefined;
    for (let key = span.key; !parent && key.includes("/"); ) {
      key = key.slice(0, key.lastIndexOf("/"));
      parent = this.byKey.get(key);
    }
    const said = (kind: string): string => partsOf(span, kind).map((part) => part.text ?? "").join("");
    const step = { ...span, parent, depth: parent ? parent.depth + 1 : 0, text: said("text"), reasoning: said("reasoning") };
    this.byKey.set(span.key, Object.assign(this.byKey.get(span.key) ?? step, step));
    const takenBack = span.kind === "undo" && span.status === "done" && this.byKey.get((span.input as { step?: string } | undefined)?.step ?? "");
    if (takenBack) takenBack.undone = true;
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

function stepsOf(run?: Run): Steps {
  const steps = new Steps();
  run?.steps?.forEach((span) => steps.put(span));
  return steps;
}

/** How long after its end a run is watched for a verdict that is made in the background, in milliseconds. */
const verdictWait = 60_000;

/** Returns how soon to read a run again. One that has stopped may be answered elsewhere, or go on by itself. */
function pollDelay(run: Run | undefined, error: Error | null): number | false {
  if (error) return !(error instanceof ApiError && error.status >= 400 && error.status < 429) && 2000;
  if (!run || run.status === "running") return false;
  if (isOver(run.status) || run.status === "failed") return !run.notes?.verdict && Date.now() - ended(run) < verdictWait && 5000;
  return run.status === "queued" ? 1000 : 2000;
}

/** Follows a run's events until `signal` ends that, and comes back when the stream breaks. */
async function watch(id: string, path: string, signal: AbortSignal, show: (steps: Step[]) => void): Promise<void> {
  while (!signal.aborted) {
    const steps = stepsOf(queries.getQueryData<Run>([path]));
    let due: number | undefined;
    const draw = (): void => {
      due = undefined;
      if (!signal.aborted) show(steps.inOrder());
    };
    const see = (event: RunEvent): void => {
      steps.see(event);
      due ??= setTimeout(draw, 50);
    };
    await follow(id, signal, see).catch(() => {}); // reading the run reports what is wrong
    if (!signal.aborted) await queries.invalidateQueries({ queryKey: [path] });
    await new Promise((wake) => setTimeout(wake, 500));
  }
}

/**
 * Loads a run, and follows it for as long as it is going. A browser has few connections to a server,
 * so set `behind` for a run that may be queued behind another: it is polled until it starts.
 */
export function useRun(id: string, { behind = false } = {}): LiveRun {
  const path = at`v1/runs/${id}`;
  const { data: run, error, refetch } = useQuery<Run>({
    queryKey: [path],
    queryFn: () => get<Run>(path),
    enabled: id !== "",
    refetchInterval: ({ state }) => pollDelay(state.data, state.error),
  });
  const stored = useMemo(() => stepsOf(run).inOrder(), [run]);
  const [streamed, setStreamed] = useState<{ id: string; steps: Step[] }>();
  const watching = run?.status === "running" || (run?.status === "queued" && !behind);
  useEffect(() => {
    const stop = new AbortController();
    setStreamed(undefined);
    if (watching) void watch(id, path, stop.signal, (steps) => setStreamed({ id, steps }));
    return () => stop.abort();
  }, [id, watching]);
  return { run, steps: watching && streamed?.id === id ? streamed.steps : stored, error: error ?? undefined, refresh: () => void refetch() };
}
