import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { link } from "../address";
import { at, post } from "../api";
import { ChangeButton, useAddress, useChange, useRead } from "../data";
import { pretty, when } from "../format";
import type { Doc, Finding } from "../types";
import { Await, Badge, Block, Diff, Findings, Problem } from "../ui";
import { reportName, versionOf, type Suite, type SuiteKind } from "./dataset";
import { usePaging } from "./pager";
import { documentPath, latest, refusal, store } from "./stored";

interface Summary {
  id: string;
  name: string;
  status: "running" | "done" | "stopped";
  score: number;
  passed: number;
  failed: number;
  unfinished?: number;
  started: string;
  // Reports of format 1 lack these.
  agent?: string;
  judge?: string;
  version?: string;
}

interface Outcome {
  name?: string;
  input: unknown;
  actual: string;
  passed: boolean;
  score: number;
  checks: Finding[] | null;
  run_id?: string;
  turns?: Outcome[];
}

interface Report {
  regressions?: { name: string }[];
  cases: Outcome[] | null;
}

const reportPath = (report: Summary): string => documentPath("reports", `${report.name}#${report.id}`);

const standing = (report: Summary): string => (report.status === "done" ? report.score.toFixed(2) : report.status);

export function Reports({ kind, doc }: { kind: SuiteKind; doc: Doc<Suite> }): JSX.Element | null {
  const name = reportName(kind, doc.name, doc.value);
  const [picked, pick] = useAddress("report");
  const path = at`v1/evals?prefix=${name + "#"}`;
  const list = useRead<{ evals: Summary[] }>(path);
  const all = list.data?.evals.filter((r) => r.name === name) ?? [];
  useRead(all.some((r) => r.status === "running") ? path : null, { every: 500 });
  const report = all.find((r) => r.id === picked) ?? all[0];
  const golden = all.find((r) => r.id === doc.value.baseline);
  const version = useMemo(() => versionOf(doc.value), [doc.value]);
  // A report that has just been started may lie below a page of cases.
  const card = useRef<HTMLDivElement>(null);
  const isPicked = report?.id === picked;
  useEffect(() => {
    if (isPicked) card.current?.scrollIntoView({ block: "nearest" });
  }, [isPicked, picked]);

  const stop = useChange((id: string) => post(at`v1/evals/${`${name}#${id}`}/stop`), { done: "Stopped the eval, and cancelled its runs." });
  const makeGolden = useChange(async (baseline: string) => {
    const now = await latest<Suite>(kind.shelf, doc.name);
    if (!now || now.value.id !== doc.value.id) throw refusal(`${doc.name} has been deleted.`, "");
    await store(kind.shelf, doc.name, now.revision, { ...now.value, baseline });
  }, { done: "Later reports are held to this one." });

  if (!report) return <Problem error={list.error} />;
  const finished = report.passed + report.failed;
  const total = finished + (report.unfinished ?? 0);
  const outdated = report.version ? report.version !== version : kind.shelf === "suites" && total !== doc.value.cases.length;
  return (
    <div ref={card} class="card stack report">
      <div class="row">
        <h2>{{ done: `Score ${standing(report)}`, running: "Running", stopped: "Stopped" }[report.status]}</h2>
        <span class="faint grow">{report.status !== "done" && `${finished} of ${total} finished · `}{report.passed} passed · {report.failed} failed</span>
        <select aria-label="Report" value={report.id} onChange={(e) => pick(e.currentTarget.value)}>
          {all.map((r) => <option value={r.id}>{when(r.started)} · {standing(r)}{r === golden && " · golden"}</option>)}
        </select>
        {report.status === "running" && <ChangeButton change={stop} arg={report.id}>Stop</ChangeButton>}
        {report === golden && <Badge word="golden baseline" />}
        {report !== golden && report.status === "done" && <ChangeButton change={makeGolden} arg={report.id}>Make golden</ChangeButton>}
      </div>
      {report.status === "running" && <progress aria-label="Finished cases" max={total} value={finished} />}
      {report.agent && <p class="small faint">Run on {report.agent}, {report.judge ? `judged by ${report.judge}` : "with no judge"}.</p>}
      {outdated && <p class="wait">The {kind.noun} has changed since this report. Run it again to score it as it is now.</p>}
      {golden?.agent && report.agent && (golden.agent !== report.agent || golden.judge !== report.judge) && (
        <p class="wait">The golden report was run on {golden.agent}, {golden.judge ? `judged by ${golden.judge}` : "with no judge"}, so a regression may come from that.</p>
      )}
      {report.status !== "running" && <Outcomes key={report.id} report={report} golden={golden} />}
    </div>
  );
}

/** Returns a case's outcome in the golden report. Names can shift among cases that have none of their own, so the input decides. */
function counterpart(outcome: Outcome, golden: Outcome[]): Outcome | undefined {
  const alike = golden.filter((was) => JSON.stringify(was.input) === JSON.stringify(outcome.input));
  return alike.find((was) => was.name === outcome.name) ?? alike[0];
}

function Outcomes({ report, golden }: { report: Summary; golden?: Summary }): JSX.Element {
  const loaded = useRead<Doc<Report>>(reportPath(report));
  const before = useRead<Doc<Report>>(golden ? reportPath(golden) : null).data?.value.cases ?? [];
  const { cases, regressions } = loaded.data?.value ?? {};
  const regressed = new Set(regressions?.map((r) => r.name));
  const rank = (outcome: Outcome): number => (regressed.has(outcome.name ?? "") ? 0 : outcome.passed ? 2 : 1);
  const { shown, pager } = usePaging("results", cases?.toSorted((a, b) => rank(a) - rank(b)) ?? []);
  return (
    <Await for={loaded}>
      {() => (
        <>
          {regressed.size > 0 && <p class="bad">{regressed.size === 1 ? "1 regression" : `${regressed.size} regressions`} against the golden report.</p>}
          {shown.map(([outcome, i]) => (
            <details key={i} class="outcome" open={(!outcome.passed && i < 3) || !!outcome.turns}>
              <summary>
                <Badge word={outcome.passed ? "passed" : "failed"} />
                <span class="grow">{outcome.name}</span>
                {regressed.has(outcome.name ?? "") && <Badge word="regression" />}
                <span class="figure">{outcome.score.toFixed(2)}</span>
              </summary>
              {outcome.turns?.map((turn) => <Result outcome={turn} />) ?? <Result outcome={outcome} golden={counterpart(outcome, before)} />}
            </details>
          ))}
          {pager}
        </>
      )}
    </Await>
  );
}

function Result({ outcome, golden }: { outcome: Outcome; golden?: Outcome }): JSX.Element {
  return (
    <div class="stack result">
      {outcome.name !== outcome.input && <Block label="Input" text={pretty(outcome.input)} />}
      {golden && golden.actual !== outcome.actual
        ? <div><h4>Answer, against the golden one</h4><Diff before={golden.actual} after={outcome.actual} /></div>
        : <Block label="Answer" text={outcome.actual} />}
      <div><Findings all={outcome.checks} />{outcome.run_id && <a class="small" href={link("runs", outcome.run_id)}>Steps</a>}</div>
    </div>
  );
}
