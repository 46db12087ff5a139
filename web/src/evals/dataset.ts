import { parse } from "../api";

// A suite is stored as a dataset that `synth eval` reads, in its JSON form.

export interface Case {
  name?: string;
  /** Text, JSON, or a conversation whose last message is the input. */
  input?: unknown;
  /** What is being typed over an input that is JSON. It is never stored. */
  typed_json?: string;
  expected?: string;
  contains?: string[];
  tools?: string[];
  rubric?: string;
  person_answers?: unknown[];
  /** Is text only while it is being typed. */
  labels?: Record<string, string> | string;
  turns?: Case[];
  tried_model?: string;
  tried_instructions?: string;
  [column: string]: unknown;
}

export interface Dataset {
  agent?: string;
  judge?: string;
  cases: Case[];
}

export interface Suite extends Dataset {
  /** Keeps its reports apart from those of an earlier suite of the same name. Suites of format 1 have none. */
  id?: string;
  /** The id of the golden report. */
  baseline?: string;
}

/** Says how a kind of suite is worded and stored. A scenario is one case whose rows are turns. */
export interface SuiteKind {
  panel: string;
  shelf: "suites" | "scenarios";
  title: string;
  about: string;
  noun: string;
  row: string;
}

export const reportName = (kind: SuiteKind, name: string, suite: Suite): string => [kind.noun, name, suite.id].filter(Boolean).join(" ");

export const casesToRun = (kind: SuiteKind, name: string, rows: Case[]): Case[] => (kind.shelf === "scenarios" ? [{ name, turns: rows }] : rows);

/** Returns a short text that changes when a suite's agent, judge or cases do. It is their FNV-1a hash. */
export function versionOf({ agent, judge, cases }: Dataset): string {
  const text = JSON.stringify([agent ?? "", judge ?? "", cases]);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}-${(hash >>> 0).toString(16)}`;
}

export interface Message {
  role: string;
  content: string;
}

export function conversationOf(input: unknown): Message[] | undefined {
  const isMessage = (item: Partial<Message> | null): boolean => typeof item?.role === "string" && typeof item.content === "string";
  return Array.isArray(input) && input.length > 0 && input.every(isMessage) ? (input as Message[]) : undefined;
}

export const labelsText = (labels: Case["labels"]): string =>
  typeof labels === "string" ? labels : Object.entries(labels ?? {}).map(([key, value]) => `${key}=${value}`).join("\n");

const filled = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);

/** Reads one key=value from each line. */
export function parseLabels(text: string): Record<string, string> {
  return Object.fromEntries(filled(text.split("\n")).map((line) => {
    const at = line.indexOf("=");
    if (at < 1) throw new Error(`The label "${line}" is not written as key=value.`);
    return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
  }));
}

/** Returns the line that stands for one of the person's answers. */
export function answerLine(answer: unknown): string {
  if (typeof answer === "string") return answer;
  const { action, value, to } = (answer ?? {}) as { action?: string; value?: unknown; to?: string };
  if (action && value === undefined && !to) return action;
  const isPlainReply = !action && !to && typeof value === "string" && !/^\s*(approve\s*$|reject\s*$|\{)|\n/i.test(value);
  return isPlainReply ? value : JSON.stringify(answer);
}

function parseJSON(text: string, what: string): unknown {
  try {
    return parse(text);
  } catch {
    throw new Error(`${what} is not valid JSON: ${text.slice(0, 80)}`);
  }
}

/** Returns a case as it is stored, without blank lines and empty columns. */
export function tidy({ typed_json, ...typed }: Case): Case {
  const whole: Case = {
    ...typed,
    input: typed_json === undefined ? typed.input : parseJSON(typed_json, "An input"),
    contains: typed.contains && filled(typed.contains),
    tools: typed.tools && filled(typed.tools.flatMap((line) => line.split(","))),
    person_answers: typed.person_answers && filled(typed.person_answers.map(answerLine)).map((line) => (line.startsWith("{") ? parseJSON(line, "An answer") : line)),
    labels: typeof typed.labels === "string" ? parseLabels(typed.labels) : typed.labels,
    turns: typed.turns?.map(tidy),
  };
  const edited = ["name", "expected", "contains", "tools", "rubric", "person_answers", "labels"];
  const isEmpty = (column: string, value: unknown): boolean => value === undefined || (edited.includes(column) && Object.keys(value ?? "").length === 0);
  return Object.fromEntries(Object.entries(whole).filter(([column, value]) => !isEmpty(column, value)));
}
