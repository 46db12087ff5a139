// The parts of the HTTP API's JSON that the dashboard reads.

export type Status = "queued" | "running" | "paused" | "waiting" | "interrupted" | "done" | "failed" | "cancelled" | "undone";

export interface Usage {
  input_tokens: number;
  output_tokens: number;
}

export interface Fault {
  kind?: string;
  message: string;
  suggestion?: string;
}

export interface Part {
  kind: string;
  text?: string;
  name?: string;
  args?: unknown;
  media_type?: string;
  data?: string;
}

export interface Value {
  text?: string;
  json?: unknown;
  files?: Part[];
}

export interface Span {
  key: string;
  kind: string;
  name: string;
  status: Status;
  input?: unknown;
  output?: unknown;
  error?: Fault;
  start: string;
  end?: string;
  inherited?: boolean;
  effect?: string;
  usage?: Usage;
  cost_usd?: number;
  steps?: Span[];
}

export interface Pending {
  id: string;
  kind: "approval" | "question" | "in_doubt" | "client_call";
  tool: string;
  args: unknown;
  prompt: string;
  schema?: Schema;
  default?: unknown;
  deadline?: string;
  on_deadline?: string;
  untrusted?: UntrustedValue[];
}

export interface UntrustedValue {
  argument: string;
  value: string;
  step?: string;
  source?: string;
  passage?: string;
}

export interface Citation {
  url?: string;
  file?: string;
  page?: number;
  title?: string;
  quote?: string;
}

export interface Identity {
  name?: string;
  user?: string;
  tenant: string;
  scopes: string[] | null;
  operator: boolean;
}

export interface Finding {
  name: string;
  passed: boolean;
  message?: string;
  score?: number;
}

export interface Run {
  run_id: string;
  name: string;
  status: Status;
  input?: Value;
  text: string;
  stop?: string;
  model?: string;
  usage: Usage;
  cost_usd: number | null;
  started: string;
  latency_ns: number;
  pending: Pending[];
  waits?: { signal?: string }[];
  wake?: string;
  leftovers?: { step: string; name: string; reason: string; error?: string }[];
  error: Fault | null;
  validation?: Finding[];
  step?: string;
  steps?: Span[];
  thread_id?: string;
  fork_of?: string;
  /** The id of the eval that the run belongs to. */
  eval?: string;
  citations?: Citation[];
  notes?: { verdict?: Verdict };
  children?: Run[];
  labels?: Record<string, string>;
  origin?: { overrides?: Record<string, string> };
}

export interface RunEvent {
  type: string;
  step?: string;
  text?: string;
  span?: Span;
  result?: Run;
}

export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  required?: string[];
  properties?: Record<string, Schema>;
}

export interface Tool {
  name: string;
  description: string;
  effect?: string;
  schema?: Schema;
}

export interface Agent {
  name: string;
  kind: string;
  description?: string;
  model?: string;
  input_schema?: Schema;
  tools?: Tool[];
  members?: Agent[];
}

export interface Thread {
  id: string;
  title: string;
  updated: string;
  messages?: Message[];
  unfinished?: { run_id: string; messages: Message[] | null }[];
}

export interface Message {
  role: string;
  parts: Part[];
}

export interface Variant {
  model?: string;
  framework?: string;
  instructions?: string;
  tools_of?: string;
}

export interface Setup {
  models: string[];
  frameworks: string[];
  started: string;
  notice?: string;
  agentcore?: boolean;
}

export interface Doc<T> {
  name: string;
  revision: number;
  updated: string;
  value: T;
}

export interface Verdict {
  confidence: number | null;
  action: string;
  severe?: boolean;
  delivered?: boolean;
  corrected?: boolean;
  unverified?: boolean;
  findings: { check: string; score?: number | null; problems?: string[]; skipped?: string; error?: string }[] | null;
  original?: { output: string };
  attempts?: { method: string; output: string; error?: string }[];
}
