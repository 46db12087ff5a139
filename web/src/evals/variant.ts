import type { Run, Variant } from "../types";

/** Returns what a run changed about its agent, as its origin records it. */
export function variantOf(run?: Run): Variant {
  const recorded = run?.origin?.overrides?.variant;
  return recorded ? (JSON.parse(recorded) as Variant) : {};
}
