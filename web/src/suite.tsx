import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { documents, newID, post, remove, save } from "./api";
import { pretty, when, words } from "./format";
import { go, link, refine, useAction, useAgent, useLoad, useServed, type Route } from "./hooks";
import type { Case, Doc, Outcome, Report, Suite } from "./types";
import { AgentChoice, Await, Badge, Beside, Block, Choice, Diff, Field, Findings, Form, Page, Problem } from "./ui";

/** Says how a kind of suite is worded and stored. A scenario is one case whose rows are turns. */
export interface SuiteKind {
  panel: string;
  shelf: "suites" | "scenarios";
  title: string;
  about: string;
  noun: string;
  row: string;
}

export function Suites({ route, kind }: { route: Route; kind: SuiteKind }): JSX.Element {
  const suites = useLoad(kind.shelf, () => documents<Suite>(kind.shelf));
  const agent = useAgent(route);
  return (
    <Page title={kind.title} about={kind.about} tools={<AgentChoice value={agent} />}>
      <Await for={suites}>
        {(all) => {
          const doc = all.find((d) => d.name === route.id);
          const items = all.map((d) => ({ href: link(kind.panel, d.name, { agent }), title: d.name, note: `${d.value.cases.length} ${kind.row}${d.value.cases.length === 1 ? "" : "s"}`, current: d === doc }));
          return (
            <Beside add={<a class="button" href={link(kind.panel, "", { agent })}>New {kind.noun}</a>} items={items}>
              <Editor key={`${doc?.name} ${doc?.revision}`} kind={kind} doc={doc} agent={agent} judge={route.query.get("judge") ?? ""} changed={suites.reload} />
              {doc && <Reports kind={kind} doc={doc} picked={route.query.get("report") ?? ""} changed={suites.reload} />}
            </Beside>
          );
        }}
      </Await>
    </Page>
  );
}

interface SuiteProps {
  kind: SuiteKind;
  changed: () => void;
}

const reportName = (kind: SuiteKind, suite: string): string => `${kind.noun} ${suite}`;

function Editor({ kind, doc, agent, judge, changed }: SuiteProps & { doc?: Doc<Suite>; agent: string; judge: string }): JSX.Element {
  const [name, setName] = useState(doc?.name ?? "");
  const [cases, setCases] = useState<Case[]>(doc?.value.cases ?? [{}]);
  const action = useAction();
  const keep = async (andRun: boolean): Promise<void> => {
    // Cases that the server refuses stay in the editor, with its reason.
    const report = andRun ? newID() : "";
    const run = kind.shelf === "scenarios" ? [{ name, turns: cases }] : cases;
    if (andRun) await post("v1/evals", { id: report, name: reportName(kind, name), agent, cases: run, judge, baseline: doc?.value.baseline });
    if (cases !== doc?.value.cases) await save(kind.shelf, name, doc?.revision ?? 0, { ...doc?.value, cases });
    changed();
    go(kind.panel, name, { agent, judge, report });
  };
  return (
    <Form class="card stack" submit={() => action.run(() => keep(true))}>
      {doc ? <h2>{name}</h2> : <Field label="Name" required value={name} set={setName} />}
      {cases.map((c, i) => (
        <CaseRow key={`${i} ${cases.length}`} label={`${kind.row} ${i + 1}`} value={c} set={(edited) => setCases(cases.with(i, edited))}>
          <button type="button" aria-label={`Remove ${kind.row} ${i + 1}`} disabled={cases.length === 1} onClick={() => setCases(cases.toSpliced(i, 1))}>×</button>
        </CaseRow>
      ))}
      <div class="row bottom">
        <button type="button" onClick={() => setCases([...cases, {}])}>Add a {kind.row}</button>
        {doc && <button type="button" onClick={() => confirm(`Delete ${name}?`) && action.run(() => remove(kind.shelf, name).then(changed))}>Delete</button>}
        <span class="grow" />
        <Choice label="Judge" value={judge} set={(model) => refine({ judge: model })} options={useServed().models} none="none" />
        <button type="button" disabled={action.busy} onClick={(e) => e.currentTarget.form?.reportValidity() && action.run(() => keep(false))}>Save</button>
        <button class="primary" disabled={action.busy}>Save and run</button>
      </div>
      <Problem error={action.error} />
    </Form>
  );
}

function CaseRow({ label, value, set, children }: { label: string; value: Case; set: (c: Case) => void; children: ComponentChildren }): JSX.Element {
  // The lists keep their text as it is typed, with its commas.
  const [keywords, setKeywords] = useState(value.contains?.join(", ") ?? "");
  const [tools, setTools] = useState(value.tools?.join(", ") ?? "");
  return (
    <div class="case">
      <Field label={`Input of ${label}`} required rows={1} value={pretty(value.input)} set={(input) => set({ ...value, input })} />
      {value.expected === undefined
        ? <Field label="Keywords" hint="a, b" value={keywords} set={(text) => { setKeywords(text); set({ ...value, contains: words(text) }); }} />
        : <Field label="Expected text" rows={1} value={value.expected} set={(expected) => set({ ...value, expected })} />}
      <Field label="Must call" hint="tools" value={tools} set={(text) => { setTools(text); set({ ...value, tools: words(text) }); }} />
      <Field label="Rubric" hint="for the judge" value={value.rubric ?? ""} set={(rubric) => set({ ...value, rubric })} />
      {children}
    </div>
  );
}

function Reports({ kind, doc, picked, changed }: SuiteProps & { doc: Doc<Suite>; picked: string }): JSX.Element | null {
  const [waiting, setWaiting] = useState(true);
  const reports = useLoad(`${doc.name} ${picked}`, async () => {
    const all = await documents<Report>("reports", reportName(kind, doc.name) + "#");
    setWaiting(all.some((d) => d.value.unfinished));
    return all.map((d) => d.value).sort((a, b) => Date.parse(b.started) - Date.parse(a.started));
  }, waiting ? 700 : 0);
  const action = useAction();
  const all = reports.data ?? [];
  const report = all.find((r) => r.id === picked) ?? all[0];
  if (!report) return <Problem error={reports.error} />;
  const golden = all.find((r) => r.id === doc.value.baseline);
  const regressed = new Set(report.regressions?.map((r) => r.name));
  return (
    <div class="card stack">
      <div class="row">
        <h2>Score {report.score.toFixed(2)}</h2>
        <span class="faint grow">{report.passed} passed · {report.failed} failed{report.unfinished && ` · ${report.unfinished} unfinished`}</span>
        {regressed.size > 0 && <Badge word="regression" />}
        <select aria-label="Report" value={report.id} onChange={(e) => refine({ report: e.currentTarget.value })}>
          {all.map((r) => <option value={r.id}>{when(r.started)} · {r.score.toFixed(2)}{r === golden && " · golden"}</option>)}
        </select>
        {report === golden ? <Badge word="golden baseline" /> : (
          <button disabled={action.busy || !!report.unfinished} onClick={() => action.run(() => save(kind.shelf, doc.name, doc.revision, { ...doc.value, baseline: report.id }).then(changed))}>Make golden</button>
        )}
      </div>
      <Problem error={action.error ?? reports.error} />
      {report.cases?.map((outcome) => (
        <details class="outcome" open={!outcome.passed || !!outcome.turns}>
          <summary><Badge word={outcome.passed ? "passed" : "failed"} /><span class="grow">{outcome.name}</span>{regressed.has(outcome.name ?? "") && <Badge word="regression" />}<span class="figure">{outcome.score.toFixed(2)}</span></summary>
          {outcome.turns?.map((turn) => <Result outcome={turn} turn />) ?? <Result outcome={outcome} golden={golden?.cases?.find((c) => c.name === outcome.name)} />}
        </details>
      ))}
    </div>
  );
}

function Result({ outcome, golden, turn }: { outcome: Outcome; golden?: Outcome; turn?: boolean }): JSX.Element {
  return (
    <div class="stack">
      {turn && <div class="said">{pretty(outcome.input)}</div>}
      {golden && golden.actual !== outcome.actual ? <div><h4>Answer, against the golden one</h4><Diff before={golden.actual} after={outcome.actual} /></div> : <Block label="Answer" text={outcome.actual} />}
      <div><Findings all={outcome.checks} />{outcome.run_id && <a class="small" href={link("runs", outcome.run_id)}>Steps</a>}</div>
    </div>
  );
}
