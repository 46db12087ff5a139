import type { JSX } from "preact";
import { useAddress } from "../data";
import { Choice } from "../ui";

// Days are those of UTC, as the ledger counts them, and are written as 2026-03-01.

const dayLength = 86_400_000;

export const addDays = (day: string, days: number): string => new Date(Date.parse(day) + days * dayLength).toISOString().slice(0, 10);

const today = (): string => new Date().toISOString().slice(0, 10);

export const dayName = (day: string): string => new Date(day).toLocaleDateString(undefined, { timeZone: "UTC", year: "numeric", month: "short", day: "numeric" });

const periods: Record<string, number> = { "today": 1, "the last 7 days": 7, "the last 30 days": 30, "the last 90 days": 90, "all time": 0 };

export interface Period {
  /** The first day, or "" for all time. */
  from: string;
  /** Says which days are counted. */
  words: string;
  choice: JSX.Element;
}

export function usePeriod(): Period {
  const [asked, set] = useAddress("period", "all time");
  const name = Object.hasOwn(periods, asked) ? asked : "all time";
  const days = periods[name] ?? 0;
  const from = days ? addDays(today(), 1 - days) : "";
  return {
    from,
    words: from ? `since ${dayName(from)} (UTC)` : "of all time",
    choice: <Choice label="Period" value={name} set={set} options={Object.keys(periods)} />,
  };
}

/** The days that one bar of a chart covers, both included. */
export interface Days {
  from: string;
  to: string;
}

/** Divides a period up to today into at most 90 equal spans. All time begins with the first day that has figures, or two weeks ago. */
export function spansOf(period: Period, days: string[]): Days[] {
  const last = [today(), ...days].toSorted().at(-1) ?? today();
  const first = period.from || ([addDays(last, -13), ...days].toSorted()[0] ?? last);
  const length = (Date.parse(last) - Date.parse(first)) / dayLength + 1;
  const width = Math.ceil(length / 90);
  return Array.from({ length: Math.ceil(length / width) }, (_, i) => ({ from: addDays(first, i * width), to: addDays(first, Math.min((i + 1) * width, length) - 1) }));
}

export const daysName = ({ from, to }: Days): string => (from === to ? dayName(from) : `${dayName(from)} to ${dayName(to)}`);
