import { useLayoutEffect, useState } from "preact/hooks";
import { ApiError, askedTenant, isUnreachable, newID, parse } from "./api";

export interface Draft<T> {
  /** What was typed, or else the initial value. */
  value: T;
  /** Takes the new value, or a function of the latest one. */
  set: (value: T | ((latest: T) => T)) => void;
  /** Goes back to the initial value. Call it also when the draft has been saved. */
  discard: () => void;
  dirty: boolean;
}

const prefix = "synth-draft:";
const drafts = new Map<string, unknown>();
/** The drafts that were too large for the browser's storage, which a reload would lose. */
const unstored = new Set<string>();
const changes = new EventTarget();
let owner = "";

/** Keeps the drafts of one person apart from another's. */
export function setDraftOwner(name: string): void {
  owner = name;
}

const nameOf = (key: string): string => `${prefix}${owner}:${askedTenant}:${key}`;

function read(name: string): unknown {
  if (!drafts.has(name)) {
    const stored = localStorage.getItem(name);
    drafts.set(name, stored === null ? undefined : parse(stored));
  }
  return drafts.get(name);
}

function write(name: string, value: unknown): void {
  drafts.set(name, value);
  unstored.delete(name);
  try {
    if (value === undefined) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
  } catch {
    localStorage.removeItem(name);
    unstored.add(name);
  }
  changes.dispatchEvent(new Event(name));
}

/** Returns the names of the owner's drafts. */
function owned(): string[] {
  return [...Object.keys(localStorage), ...unstored].filter((name) => name.startsWith(`${prefix}${owner}:`));
}

export const countDrafts = (): number => owned().length;

export const discardDrafts = (): void => owned().forEach((name) => write(name, undefined));

/** Gives a draft another key, as when what it belongs to gets its name. */
export function moveDraft(from: string, to: string): void {
  write(nameOf(to), read(nameOf(from)));
  write(nameOf(from), undefined);
}

/**
 * Sends a request that has effects under an id. Until a reply has come, the same `content` gets
 * the same id, also after a reload, so sending it again starts nothing new.
 */
export async function sendOnce<R>(key: string, content: unknown, send: (id: string) => Promise<R>): Promise<R> {
  const [name, sent] = [nameOf(`unanswered/${key}`), JSON.stringify(content)];
  const earlier = read(name) as { sent: string; id: string } | undefined;
  const id = earlier?.sent === sent ? earlier.id : newID();
  write(name, { sent, id });
  try {
    const reply = await send(id);
    write(name, undefined);
    return reply;
  } catch (error) {
    // A gateway's error does not say whether the server took the request.
    if (!isUnreachable(error) && !(error instanceof ApiError && error.status >= 500)) write(name, undefined);
    throw error;
  }
}

/** Keeps typed work under a key, such as `prompt/NAME`, across pages, reloads and tabs. T must survive JSON. */
export function useDraft<T>(key: string, initial: T): Draft<T> {
  const name = nameOf(key);
  const [, setRound] = useState(0);
  useLayoutEffect(() => {
    const changed = (): void => setRound((n) => n + 1);
    changes.addEventListener(name, changed);
    return () => changes.removeEventListener(name, changed);
  }, [name]);
  const latest = (): T => (read(name) === undefined ? initial : (read(name) as T));
  return {
    value: latest(),
    dirty: read(name) !== undefined,
    set(next) {
      const value = next instanceof Function ? next(latest()) : next;
      write(name, JSON.stringify(value) === JSON.stringify(initial) ? undefined : value);
      setRound((n) => n + 1);
    },
    discard: () => write(name, undefined),
  };
}

addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(prefix)) return;
  drafts.delete(key);
  changes.dispatchEvent(new Event(key));
});

addEventListener("beforeunload", (e) => {
  if (unstored.size > 0) e.preventDefault();
});
