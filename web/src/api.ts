import type { Fault, Identity, Run, RunEvent, Variant, Part } from "./types";

export class ApiError extends Error implements Fault {
  constructor(message: string, readonly status: number, readonly suggestion?: string) {
    super(message);
  }
}

// The key lasts as long as the tab, and never goes into an address.
const keyName = "synth-key";

/** Keeps a key, or forgets it if it is empty. */
export function setKey(key: string): void {
  if (key) sessionStorage.setItem(keyName, key);
  else sessionStorage.removeItem(keyName);
}

export const hasKey = (): boolean => sessionStorage.getItem(keyName) !== null;

/** The tenant that the address names, as ?tenant=NAME before the #. Only an operator may name another's. */
export const askedTenant = new URLSearchParams(location.search).get("tenant") ?? "";

export const isUnreachable = (error: unknown): boolean => error instanceof ApiError && error.status === 0;

/** Throws unless a key is one that the dashboard can work with. */
export async function checkKey(key: string): Promise<void> {
  const me = (await (await request("GET", "v1/me", undefined, undefined, key)).json()) as Identity;
  if (!me.scopes?.includes("read")) throw new ApiError("This key lacks the scope read, which the dashboard needs.", 403, "Make one that has it with synth keys create.");
}

function headersFor(key: string | null): Record<string, string> {
  // fetch would refuse these characters with the same error that it gives for a server that is down.
  const stray = /[^ -~]/u.exec(key ?? "")?.[0];
  if (stray) throw new ApiError(`The key has the character ${stray}, which no key does.`, 401, "Copy it again, without any quotes around it.");
  return {
    "Content-Type": "application/json",
    ...(key && { Authorization: `Bearer ${key}` }),
    ...(askedTenant && { "Synth-Tenant": askedTenant.replace(/[^ -~]/gu, "?") }),
  };
}

async function request(method: string, path: string, body?: unknown, signal?: AbortSignal, key = sessionStorage.getItem(keyName)): Promise<Response> {
  const headers = headersFor(key);
  let response: Response;
  try {
    response = await fetch(path, { method, headers, signal, body: body === undefined ? undefined : JSON.stringify(body) });
  } catch {
    throw new ApiError("The server cannot be reached.", 0, "Check that it is still running.");
  }
  if (!response.ok) {
    const fault = ((await response.json().catch(() => ({}))) as { error?: Fault }).error;
    throw new ApiError(fault?.message ?? response.statusText, response.status, fault?.suggestion);
  }
  return response;
}

type Source = { source?: string };
const rawJSON = (JSON as { rawJSON?: (text: string) => unknown }).rawJSON;

/** Reads JSON so that an integer too large for a number keeps its digits: a person may be approving it. */
export function parse(text: string): unknown {
  if (!rawJSON || !/[:,[]\s*-?\d{16}|^\s*-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value: unknown, context?: Source) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context?.source ? rawJSON(context.source) : value,
  );
}

/** Builds a path, with each value escaped. */
export function at(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map((value) => encodeURIComponent(value)));
}

export async function get<T>(path: string): Promise<T> {
  return parse(await (await request("GET", path)).text()) as T;
}

export async function post<T>(path: string, body: unknown = {}): Promise<T> {
  return parse(await (await request("POST", path, body)).text()) as T;
}

export async function del(path: string): Promise<void> {
  await request("DELETE", path);
}

export interface RunRequest {
  agent: string;
  input: unknown;
  files?: Part[];
  run_id?: string;
  thread_id?: string;
  if_busy?: string;
  variant?: Variant;
  labels?: Record<string, string>;
}

export const startRun = (req: RunRequest): Promise<Run> => post("v1/runs", req);

/** Passes on a run's events from the first, until its stream ends. */
export async function follow(runID: string, signal: AbortSignal, see: (event: RunEvent) => void): Promise<void> {
  const response = await request("GET", at`v1/runs/${runID}/events`, undefined, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader; ) {
    const { value, done } = await reader.read();
    if (done) return;
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) see(parse(line.slice(5)) as RunEvent);
    }
  }
}

/** Returns up to `most` items of a paged list, and whether there are more. */
export async function list<T>(path: string, field: string, most: number, mostPages = Infinity): Promise<{ items: T[]; more: boolean }> {
  const items: T[] = [];
  for (let cursor = "", pages = 1; ; pages++) {
    const page = await get<Record<string, T[]> & { next?: string }>(path + (path.includes("?") ? "&" : "?") + at`limit=${Math.min(most, 500)}&cursor=${cursor}`);
    items.push(...(page[field] ?? []));
    if (!page.next || items.length >= most || pages >= mostPages) return { items, more: !!page.next };
    cursor = page.next;
  }
}

export const newID = (): string => Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
