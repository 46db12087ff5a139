import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { list } from "../api";
import { percent, sum, when } from "../format";
import { link, refine, useLoad, type Route } from "../hooks";
import type { Verdict } from "../types";
import { Await, Badge, Block, Choice, Diff, Empty, Page, Stat } from "../ui";

interface Judged {
  run_id: string;
  agent: string;
  started: string;
  input: string;
  output: string;
  verdict: Verdict;
}

export function Verification({ route }: { route: Route }): JSX.Element {
  const [most, setMost] = useState(100);
  const verdicts = useLoad(`verdicts ${most}`, () => list<Judged>("v1/verdicts", "verdicts", most, Math.ceil(most / 20)), 10_000);
  const agent = route.query.get("agent") ?? "";
  const agents = [...new Set(verdicts.data?.items.map((j) => j.agent))];
  return (
    <Page title="Verification" about="How far answers could be trusted, from agents here and from those that report in." tools={<Choice label="Agent" value={agent} set={(agent) => refine({ agent })} options={agents} none="all" />}>
      <Await for={verdicts}>
        {({ items, more }) => (
          <>
            {items.length ? <Overview all={items.filter((j) => !agent || j.agent === agent)} /> : <Empty title="No verdicts yet">Add verify: to an agent file, or post answers to /v1/verify.</Empty>}
            {more && <div><button onClick={() => setMost(most * 2)}>Look further back</button></div>}
          </>
        )}
      </Await>
    </Page>
  );
}

function Overview({ all }: { all: Judged[] }): JSX.Element {
  const scored = all.filter((j) => j.verdict.confidence !== null).reverse();
  const having = (action: string): number => all.filter((j) => j.verdict.action === action).length;
  return (
    <>
      <div class="stats">
        <Stat label="Mean confidence">{scored.length ? (sum(scored.map((j) => j.verdict.confidence ?? 0)) / scored.length).toFixed(2) : "none"}</Stat>
        <Stat label="Passed">{having("pass")}</Stat>
        <Stat label="Flagged">{having("flag")}</Stat>
        <Stat label="Blocked">{having("block")}</Stat>
        <Stat label="Corrected">{all.filter((j) => j.verdict.corrected).length}</Stat>
      </div>
      <div class="card">
        <h4>Confidence over time, from 0 to 1</h4>
        <div class="chart">
          {scored.map((j) => <a class={j.verdict.action} href={link("runs", j.run_id)} title={`${j.agent}, ${when(j.started)}: ${j.verdict.confidence?.toFixed(2)}`} style={{ height: percent(j.verdict.confidence ?? 0) }} />)}
        </div>
        <div class="row small faint"><span class="grow">{scored[0] && when(scored[0].started)}</span>{scored.length > 1 && when(scored.at(-1)?.started ?? "")}</div>
      </div>
      {all.filter((j) => j.verdict.action !== "pass" || j.verdict.corrected).map((j, i) => <Doubt key={j.run_id} judged={j} open={i === 0} />)}
    </>
  );
}

function Doubt({ judged, open }: { judged: Judged; open: boolean }): JSX.Element {
  const { verdict } = judged;
  return (
    <details class="card outcome" open={open}>
      <summary>
        <Badge word={verdict.action} />{verdict.corrected && <Badge word="corrected" />}{verdict.unverified && <Badge word="unverified" />}
        <b>{judged.agent}</b><span class="grow faint">{judged.input}</span><span class="figure">{verdict.confidence?.toFixed(2)}</span>
      </summary>
      <div class="stack">
        <Block label="Answer" text={judged.output} />
        <div>
          <h4>Checks</h4>
          {verdict.findings?.map((f) => (
            <p class={f.skipped ? "faint" : ""}><b>{f.check}</b> {f.skipped ? `skipped: ${f.skipped}` : (f.error ?? f.score?.toFixed(2))}{f.problems?.map((problem) => <span class="bad line">{problem}</span>)}</p>
          ))}
        </div>
        {verdict.attempts?.map((attempt) => (
          <div><h4>Correction by {attempt.method}</h4>{attempt.error ? <p class="bad">{attempt.error}</p> : <Diff before={verdict.original?.output ?? ""} after={attempt.output} />}</div>
        ))}
        <a class="small" href={link("runs", judged.run_id)}>Steps</a>
      </div>
    </details>
  );
}
