import { count } from "../format";

// The ledger's sums, as /v1/usage gives them.

export interface Sums {
  runs: number;
  errors: number;
  /** The cost that is known. It lacks some of what `unknown_cost_runs` runs have cost. */
  cost_usd: number;
  unknown_cost_runs: number;
  input_tokens: number;
  output_tokens: number;
  verdicts: Record<string, number>;
  ended_runs: number;
  latency_ms: number;
}

export interface Group extends Sums {
  group: Record<string, string>;
}

export interface UsageReport {
  groups: Group[];
  total: Sums;
  more?: boolean;
}

/** Returns a path of the API with those parameters that have a value. */
export function withQuery(path: string, query: Record<string, string>): string {
  return `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
}

export const runsOf = (n: number): string => `${count(n)} run${n === 1 ? "" : "s"}`;

export const meanLatency = (sums: Pick<Sums, "ended_runs" | "latency_ms">): number => (sums.ended_runs ? sums.latency_ms / sums.ended_runs : 0);
