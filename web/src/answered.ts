import { at, get } from "./api";
import type { Pending, Run, Span } from "./types";

export type Action = "approve" | "reject" | "answer" | "retry" | "settle";

export interface Answer {
  action: Action;
  value?: unknown;
  by?: string;
}

export const outcomes: Record<Action, string> = { approve: "approved", reject: "rejected", answer: "answered", retry: "retried", settle: "settled" };

const allSpans = (spans: Span[] = []): Span[] => spans.flatMap((span) => [span, ...allSpans(span.steps)]);

/** Reports whether a step is the one in which a run waits, or waited, for an item. */
export const asks = (step: Span, item: Pending): boolean => step.kind === item.kind && (step.input as Pending | undefined)?.id === item.id;

/** Reads what became of an item. The answer is missing if the item still waits, or if its run ended without one. */
export async function fateOf(runID: string, item: Pending): Promise<{ waits: boolean; answer?: Answer }> {
  const run = await get<Run>(at`v1/runs/${runID}`);
  const step = allSpans(run.steps).findLast((span) => asks(span, item));
  return { waits: run.pending.some(({ id }) => id === item.id), answer: step?.output as Answer | undefined };
}

/** Returns JSON in which equal values have the same text. */
const canonical = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, part: unknown) => (part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => a.localeCompare(b))) : part));

/** Returns the error that tells a person that an item was decided without their edit, unless it was not. */
export function droppedEdit(item: Pending, edit: unknown, answer?: Answer): Error | undefined {
  if (answer && canonical(answer.value) === canonical(edit)) return undefined;
  const fate = answer ? `it was ${outcomes[answer.action]} elsewhere${answer.by ? `, by ${answer.by}` : ""}` : "its run has ended";
  return new Error(`Your edit of ${item.tool || "the answer"} was not used: ${fate}. You had typed ${JSON.stringify(edit).slice(0, 400)}`);
}
