import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { go, link, refine, type Route } from "../address";
import { del, newID, post } from "../api";
import { ChangeButton, sendOnce, useChange, useDraft, useRead, type Draft } from "../data";
import { useServed } from "../hooks";
import type { Doc } from "../types";
import { Await, Beside, Choice, download, Field, Form, Page } from "../ui";
import { CaseFields } from "./case";
import { casesToRun, reportName, tidy, versionOf, type Case, type Dataset, type Suite, type SuiteKind } from "./dataset";
import { usePaging } from "./pager";
import { Reports } from "./report";
import { documentPath, latest, refusal, settle, shelfPath, store, type Shelved } from "./stored";

export function Suites({ route, kind }: { route: Route; kind: SuiteKind }): JSX.Element {
  const suites = useRead<Shelved<Suite>>(shelfPath(kind.shelf));
  return (
    <Page title={kind.title} about={kind.about}>
      <Await for={suites}>
        {({ documents }) => {
          const doc = documents.find((d) => d.name === route.id);
          const items = documents.map((d) => ({ href: link(kind.panel, d.name), title: d.name, note: counted(d.value.cases.length, kind.row), current: d === doc }));
          return (
            <Beside add={<a class="button" href={link(kind.panel)}>New {kind.noun}</a>} items={items}>
              {route.id && !doc && <p class="wait">There is no {kind.noun} named {route.id}. Saving makes one.</p>}
              <Editor key={route.id} kind={kind} route={route} doc={doc} />
              {doc && <Reports kind={kind} doc={doc} />}
            </Beside>
          );
        }}
      </Await>
    </Page>
  );
}

const counted = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;

interface Edited extends Required<Dataset> {
  name: string;
  /** The version of the stored suite that the edits began from. */
  base: string;
}

/** Saves a draft unless it would replace what its author has not seen, and returns the stored suite. */
async function saveSuite(kind: SuiteKind, draft: Draft<Edited>, isNew: boolean): Promise<Suite> {
  const { name, base, agent, judge, cases } = draft.value;
  const old = await latest<Suite>(kind.shelf, name);
  if (old && isNew) throw refusal(`There is already a ${kind.noun} named ${name}.`, "Choose another name.");
  if (old && versionOf(old.value) !== base) throw refusal(`${name} was changed elsewhere, so nothing was saved or run.`, "Look at it, and try again.");
  const suite = { ...(old?.value ?? { id: newID() }), agent, judge, cases: cases.map(tidy) };
  if (versionOf(suite) !== base || !old) await store(kind.shelf, name, old?.revision ?? 0, suite);
  settle(draft, { base: versionOf(suite) });
  if (isNew) go(kind.panel, name);
  return suite;
}

function Editor({ kind, route, doc }: { kind: SuiteKind; route: Route; doc?: Doc<Suite> }): JSX.Element {
  const { agents, models } = useServed();
  const stored = doc?.value;
  const version = useMemo(() => (stored ? versionOf(stored) : ""), [stored]);
  const draft = useDraft<Edited>(`${kind.shelf}/${route.id}`, {
    name: route.id,
    base: version,
    agent: stored?.agent ?? route.query.get("agent") ?? agents[0]?.name ?? "",
    judge: stored?.judge ?? route.query.get("judge") ?? "",
    cases: stored?.cases ?? [{}],
  });
  const { name, base, agent, judge, cases } = draft.value;
  const edit = (changes: Partial<Edited>): void => draft.set((now) => ({ ...now, ...changes }));
  const { shown, pager, turnTo } = usePaging(`${kind.row}s`, cases);

  const submit = useChange(async (andRun: boolean) => {
    const suite = await saveSuite(kind, draft, !doc);
    if (!andRun) return;
    const request = { name: reportName(kind, name, suite), agent, judge, cases: casesToRun(kind, name, suite.cases), baseline: suite.baseline, version: versionOf(suite) };
    const report = await sendOnce(`eval/${request.name}`, request.version, (id) => post("v1/evals", { id, ...request }).then(() => id));
    refine({ report, results: "" });
  }, { done: (_, andRun) => (andRun ? `Saved ${name}, and started it on ${agent}.` : `Saved ${name}.`) });
  const remove = useChange(async () => {
    await del(documentPath(kind.shelf, name));
    draft.discard();
    go(kind.panel);
  }, { done: `Deleted ${name} and its reports.` });
  const saveFile = useChange(async () => {
    const whole = { agent, ...(judge && { judge }), cases: casesToRun(kind, name, cases.map(tidy)) };
    download(`${name || kind.noun}.json`, JSON.stringify(whole, null, 2) + "\n");
  }, { done: `Run it with synth eval TARGET --dataset "${name || kind.noun}.json"` });
  const add = (): void => {
    edit({ cases: [...cases, {}] });
    turnTo(cases.length);
  };
  // A choice that this server does not offer stays on show, so that the suite is not changed unseen.
  const including = (options: string[], chosen: string): string[] => (!chosen || options.includes(chosen) ? options : [...options, chosen]);
  return (
    <Form class="card stack" submit={() => submit.run(true)}>
      <div class="row bottom">
        <div class="grow suite-name">{doc ? <h2>{name}</h2> : <Field label="Name" required value={name} set={(typed) => edit({ name: typed })} />}</div>
        <Choice label="Agent" value={agent} set={(chosen) => edit({ agent: chosen })} options={including(agents.map((a) => a.name), agent)} />
        <Choice label="Judge" value={judge} set={(chosen) => edit({ judge: chosen })} options={including(models, judge)} none="none" />
      </div>
      {doc && base !== version && (
        <div class="row wait">
          <span class="grow">This {kind.noun} was changed elsewhere after you began to edit. Discard your changes to see it.</span>
          <button type="button" onClick={() => edit({ base: version })}>Keep mine in its place</button>
        </div>
      )}
      {shown.map(([c, i]) => (
        <div class="case-row">
          <CaseFields label={`${kind.row} ${i + 1}`} named={kind.shelf === "suites"} value={c} set={(edited) => draft.set((now) => ({ ...now, cases: now.cases.with(i, edited) }))} />
          <button type="button" aria-label={`Remove ${kind.row} ${i + 1}`} disabled={cases.length === 1} onClick={(e) => e.detail < 2 && edit({ cases: cases.toSpliced(i, 1) })}>×</button>
        </div>
      ))}
      {pager}
      {approves(cases) && <p class="small wait">A call that a {kind.row} approves really runs.</p>}
      <div class="row">
        <button type="button" onClick={add}>Add a {kind.row}</button>
        <Upload kind={kind} draft={draft} />
        <ChangeButton change={saveFile}>Download</ChangeButton>
        {doc && <button type="button" disabled={remove.busy} onClick={() => confirm(`Delete ${name} and its reports?`) && remove.run()}>Delete</button>}
        <span class="grow" />
        {draft.dirty && <button type="button" onClick={() => confirm("Discard your changes?") && draft.discard()}>Discard changes</button>}
        <ChangeButton change={submit} arg={false} disabled={!name}>Save</ChangeButton>
        <ChangeButton change={submit} submit class="primary">Save and run</ChangeButton>
      </div>
    </Form>
  );
}

const approves = (cases: Case[]): boolean => cases.some((c) => /approve/i.test(JSON.stringify(c.person_answers ?? "")) || approves(c.turns ?? []));

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function turnsOf([first, ...others]: Case[]): Case[] {
  if (!first?.turns || others.length > 0) throw refusal("A scenario is a dataset of one case, with turns.", "Upload this file in Evals.");
  return first.turns.map((turn) => ({ labels: first.labels, ...turn }));
}

/** Adds the cases of a dataset to a draft. The server reads the file, as `synth eval` would. */
function Upload({ kind, draft }: { kind: SuiteKind; draft: Draft<Edited> }): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const upload = useChange(async (file: File) => {
    const read = await post<Dataset>("v1/datasets", { name: file.name, data: await base64Of(file) });
    const rows = kind.shelf === "scenarios" ? turnsOf(read.cases) : read.cases;
    draft.set((now) => {
      const kept = now.cases.filter((c) => Object.keys(c).length > 0);
      const settings = kept.length === 0 && { agent: read.agent ?? now.agent, judge: read.judge ?? now.judge };
      return { ...now, ...settings, name: now.name || file.name.replace(/\.\w+$/, ""), cases: [...kept, ...rows] };
    });
    return rows.length;
  }, { done: (added, file) => `Added ${counted(added, kind.row)} from ${file.name}. Save to keep them.` });
  const picked = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    if (input.files?.[0]) upload.run(input.files[0]);
    input.value = "";
  };
  return (
    <>
      <button type="button" disabled={upload.busy} onClick={() => picker.current?.click()}>Upload</button>
      <input ref={picker} type="file" hidden accept=".json,.jsonl,.ndjson,.yaml,.yml,.csv,.tsv,.txt" onChange={picked} />
    </>
  );
}
