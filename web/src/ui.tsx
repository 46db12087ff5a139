import { diffWordsWithSpace } from "diff";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { isUnreachable } from "./api";
import { count, dollars, latency, tokens, took } from "./format";
import { refine, useServed } from "./hooks";
import type { Loaded } from "./read";
import type { Fault, Finding, Run } from "./types";

type Children = { children?: ComponentChildren };

export function Page({ title, about, tools, children }: { title: ComponentChildren; about?: ComponentChildren; tools?: ComponentChildren } & Children): JSX.Element {
  return (
    <div class="page">
      <header>
        <div class="grow"><h1>{title}</h1>{about && <p class="faint">{about}</p>}</div>
        {tools}
      </header>
      {children}
    </div>
  );
}

export const Empty = ({ title, children }: { title: string } & Children): JSX.Element => <div class="empty"><h2>{title}</h2><p>{children}</p></div>;

/** Shows an error. That the server cannot be reached is left to the shell, which says it once, unless `always` is set. */
export function Problem({ error, always }: { error?: Fault | null; always?: boolean }): JSX.Element | null {
  if (isUnreachable(error) && !always) return null;
  return error ? <div class="problem" role="alert"><b>{error.message}</b>{error.suggestion && <p>{error.suggestion}</p>}</div> : null;
}

/** Shows what has loaded, or why it has not. */
export function Await<T>({ for: loaded, children }: { for: Loaded<T>; children: (data: T) => ComponentChildren }): JSX.Element {
  return <><Problem error={loaded.error} />{loaded.data !== undefined ? children(loaded.data) : !loaded.error && <p class="faint">Loading…</p>}</>;
}

const tones: Record<string, string> = {
  done: "good", pass: "good", passed: "good", failed: "bad", block: "bad", regression: "bad", cancelled: "bad", undone: "bad",
  approved: "good", answered: "good", settled: "good", "taken back": "good", untrusted: "bad", stays: "wait",
  paused: "wait", waiting: "wait", interrupted: "wait", flag: "wait", slow: "wait", costly: "wait", short: "wait", write: "wait", running: "busy", queued: "busy",
};

export const Badge = ({ word }: { word: string }): JSX.Element => <span class={`badge ${tones[word] ?? ""}`}>{word.replace("_", " ")}</span>;

export const Stat = ({ label, children }: { label: string } & Children): JSX.Element => <div class="stat card"><h4>{label}</h4>{children}</div>;

export const Used = ({ run }: { run: Run }): JSX.Element => <span class="faint">{count(tokens(run.usage))} tokens · {dollars(run.cost_usd)} · {took(latency(run))}</span>;

export function Block({ label, text }: { label: string; text?: string }): JSX.Element | null {
  const longest = 50_000;
  return text ? <div><h4>{label}</h4><pre>{text.length > longest ? `${text.slice(0, longest)}\n… and ${count(text.length - longest)} characters more` : text}</pre></div> : null;
}

export const Findings = ({ all }: { all?: Finding[] | null }): JSX.Element => (
  <>{all?.map((f) => <p class={f.passed ? "good" : "bad"}>{f.passed ? "✓" : "✗"} {f.name} {f.score?.toFixed(2)} <span class="faint">{f.message}</span></p>)}</>
);

interface FieldProps {
  label: string;
  value: string;
  set: (value: string) => void;
  hint?: string;
  rows?: number;
  required?: boolean;
}

export function Field({ label, value, set, hint, rows, required }: FieldProps): JSX.Element {
  const shared = { name: label, value, required, placeholder: hint, onInput: (e: Event) => set((e.currentTarget as HTMLInputElement).value) };
  return <label><h4>{label}</h4>{rows ? <textarea rows={rows} {...shared} /> : <input {...shared} />}</label>;
}

/** A choice among options. With `none`, the empty value is one too. */
export function Choice({ label, value, set, options, none, required }: FieldProps & { options: string[]; none?: string }): JSX.Element {
  return (
    <label>
      <h4>{label}</h4>
      <select name={label} value={value} required={required} onChange={(e) => set(e.currentTarget.value)}>
        {none !== undefined && <option value="">{none}</option>}
        {[...new Set([...options, ...(value ? [value] : [])])].map((option) => <option value={option}>{option}</option>)}
      </select>
    </label>
  );
}

export function AgentChoice({ value }: { value: string }): JSX.Element {
  return <Choice label="Agent" value={value} set={(agent) => refine({ agent })} options={useServed().agents.map((a) => a.name)} />;
}

export function Form({ submit, class: style = "stack", children }: { submit: () => void; class?: string } & Children): JSX.Element {
  return <form class={style} onSubmit={(e) => { e.preventDefault(); submit(); }}>{children}</form>;
}

export interface Item {
  href: string;
  title: string;
  note?: string;
  current: boolean;
}

/** A list to pick from, beside what is picked. */
export function Beside({ add, items, children }: { add?: ComponentChildren; items: Item[] } & Children): JSX.Element {
  return (
    <div class="beside">
      <nav class="items">
        {add}
        {items.map((item) => <a href={item.href} aria-current={item.current}><span>{item.title}</span><small class="faint">{item.note}</small></a>)}
      </nav>
      <div class="stack">{children}</div>
    </div>
  );
}

/** Joins changes that only spaces or stray marks separate, so that each reads as a phrase. */
function phrases(before: string, after: string): JSX.Element[] {
  const changes = diffWordsWithSpace(before, after, { timeout: 300 }) ?? [{ removed: true, added: false, value: before }, { removed: false, added: true, value: after }];
  const shown: JSX.Element[] = [];
  let [gone, come] = ["", ""];
  const close = (kept: string): void => {
    shown.push(<>{gone && <del>{gone}</del>}{come && <ins>{come}</ins>}{kept}</>);
    gone = come = "";
  };
  changes.forEach(({ added, removed, value }, i) => {
    const bridge = !added && !removed && i > 0 && i < changes.length - 1 && !/[\p{L}\p{N}]/u.test(value);
    if (removed || bridge) gone += value;
    if (added || bridge) come += value;
    if (!added && !removed && !bridge) close(value);
  });
  close("");
  return shown;
}

export function Diff({ before, after }: { before: string; after: string }): JSX.Element {
  return <pre class="diff">{useMemo(() => phrases(before, after), [before, after])}</pre>;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
