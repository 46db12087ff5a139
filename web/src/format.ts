import type { Run, Usage, Value } from "./types";

export const tokens = (usage?: Usage): number => (usage ? usage.input_tokens + usage.output_tokens : 0);

export const count = (n: number): string => n.toLocaleString("en-US");

export const dollars = (cost?: number | null): string => (cost == null ? "cost unknown" : `$${cost.toFixed(cost < 1 ? 4 : 2)}`);

export function took(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

export const latency = (run: Run): number => run.latency_ns / 1e6;

export function when(time: string): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleString(undefined, { year, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
}

export const pretty = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? ""));

export const textOf = (value?: Value): string => value?.text ?? (value?.json === undefined ? "" : pretty(value.json));

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const percent = (share: number): string => `${(100 * Math.min(1, Math.max(0, share || 0))).toFixed(2)}%`;

export const words = (text: string): string[] => text.split(",").map((word) => word.trim()).filter(Boolean);
