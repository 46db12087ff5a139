import type { JSX } from "preact";
import { link, refine, type Route } from "../address";
import { useAddress, usePages, useRead } from "../data";
import { bySpan, Chart } from "../figures/chart";
import { daysName, spansOf, usePeriod, type Period } from "../figures/period";
import { withQuery, type UsageReport } from "../figures/usage";
import { count, percent, sum, when } from "../format";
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

const actions = [
  { action: "pass", title: "Passed", colour: "var(--good)" },
  { action: "flag", title: "Flagged", colour: "var(--wait)", aside: "Not held back" },
  { action: "block", title: "Blocked", colour: "var(--bad)", aside: "Held back" },
];

/** The entrypoint of the answers that outside agents report. Their label agent_id says whose each is. */
const outsideEntry = "synth.verify";

function judgedIn(report: UsageReport | undefined, by: string): string[] {
  return report?.groups.filter(({ group, verdicts }) => group[by] && sum(Object.values(verdicts)) > 0).map(({ group }) => group[by] ?? "") ?? [];
}

export function Verification({ route }: { route: Route }): JSX.Element {
  const period = usePeriod();
  const [agent, setAgent] = useAddress("agent");
  const own = judgedIn(useRead<UsageReport>("v1/usage?group_by=agent").data, "agent").filter((name) => name !== outsideEntry);
  const outside = judgedIn(useRead<UsageReport>(`v1/usage?group_by=label:agent_id&agent=${outsideEntry}`).data, "label:agent_id");
  const scope = { from: period.from, ...(outside.includes(agent) && !own.includes(agent) ? { label: `agent_id=${agent}` } : { agent }) };
  const usage = useRead<UsageReport>(withQuery("v1/usage", { ...scope, group_by: "day" }));
  const tools = <><Choice label="Agent" value={agent} set={setAgent} options={[...new Set([...own, ...outside])]} none="all" />{period.choice}</>;
  return (
    <Page title="Verification" about={`Counts the verified runs ${period.words}, each under its worst verdict.`} tools={tools}>
      <Await for={usage}>
        {(report) => (sum(Object.values(report.total.verdicts)) > 0
          ? <><Counts report={report} period={period} route={route} /><Verdicts scope={scope} /></>
          : <Empty title={period.from || agent ? "No verdicts match" : "No verdicts yet"}>Add verify: to an agent file, or post answers to /v1/verify.</Empty>)}
      </Await>
    </Page>
  );
}

function Counts({ report, period, route }: { report: UsageReport; period: Period; route: Route }): JSX.Element {
  const spans = spansOf(period, report.groups.map(({ group }) => group.day ?? ""));
  const narrowed = (verdict: string, days = { from: "", to: "" }): string => link("verification", "", { ...Object.fromEntries(route.query), verdict, ...days });
  const series = actions.map(({ action, title, colour }) => ({
    name: title,
    colour,
    values: bySpan(report.groups, spans).map((groups) => sum(groups.map(({ verdicts }) => verdicts[action] ?? 0))),
    href: narrowed.bind(null, action),
  }));
  return (
    <>
      <div class="stats">
        <Stat label="Verified">{count(sum(Object.values(report.total.verdicts)))}</Stat>
        {actions.map(({ action, title, aside }) => (
          <Stat label={title}><a href={narrowed(action)}>{count(report.total.verdicts[action] ?? 0)}</a><span class="aside">{aside}</span></Stat>
        ))}
      </div>
      <Chart title="Verdicts" spans={spans} series={series} format={count} />
    </>
  );
}

function Verdicts({ scope }: { scope: Record<string, string> }): JSX.Element {
  const [verdict, setVerdict] = useAddress("verdict");
  const [from] = useAddress("from");
  const [to] = useAddress("to");
  const pages = usePages<Judged>(withQuery("v1/verdicts", { ...scope, verdict, ...(from && { from, to }) }), "verdicts", { size: 30 });
  return (
    <>
      <div class="row bottom">
        <h2 class="grow">Answers{from && ` of ${daysName({ from, to: to || from })}`}, newest first</h2>
        {from && <button onClick={() => refine({ from: "", to: "" })}>All days</button>}
        <Choice label="Verdict" value={verdict} set={setVerdict} options={actions.map(({ action }) => action)} none="any" />
      </div>
      <Await for={pages}>
        {(all) => (all.length === 0 ? <p class="faint">No stored run matches. The counts include runs that have been deleted.</p> : (
          <>
            <Confidence all={all} />
            {all.map((judged, i) => <Answer key={`${judged.run_id} ${judged.agent}`} judged={judged} open={i === 0 && (judged.verdict.action !== "pass" || !!judged.verdict.corrected)} />)}
          </>
        ))}
      </Await>
      {pages.more && <div><button onClick={pages.more}>Show earlier answers</button></div>}
    </>
  );
}

function Confidence({ all }: { all: Judged[] }): JSX.Element | null {
  const scored = all.flatMap((judged) => (judged.verdict.confidence === null ? [] : [{ judged, confidence: judged.verdict.confidence }])).reverse();
  if (scored.length === 0) return null;
  const mean = sum(scored.map(({ confidence }) => confidence)) / scored.length;
  return (
    <figure class="card days confidence">
      <figcaption><h4>Confidence of the {count(scored.length)} scored answers below, from 0 to 1, oldest first. Their mean is {mean.toFixed(2)}.</h4></figcaption>
      <div class="plot">
        {scored.map(({ judged, confidence }) => {
          const says = `${judged.agent}, ${when(judged.started)}: ${confidence.toFixed(2)}`;
          const background = actions.find(({ action }) => action === judged.verdict.action)?.colour;
          return <div><a href={link("runs", judged.run_id)} title={says} aria-label={says} tabIndex={-1} style={{ background, height: percent(confidence) }} /></div>;
        })}
      </div>
    </figure>
  );
}

function Answer({ judged, open }: { judged: Judged; open: boolean }): JSX.Element {
  const { verdict } = judged;
  const marks = { severe: verdict.severe, delivered: verdict.delivered && verdict.action !== "pass", corrected: verdict.corrected, unverified: verdict.unverified };
  return (
    <details class="card outcome" open={open}>
      <summary>
        <Badge word={verdict.action} />
        {Object.entries(marks).map(([word, holds]) => holds && <Badge word={word} />)}
        <b>{judged.agent}</b>
        <span class="grow faint">{judged.input}</span>
        <span class="figure">{verdict.confidence?.toFixed(2)}</span>
      </summary>
      <div class="stack">
        <Block label="Answer" text={judged.output} />
        <div>
          <h4>Checks</h4>
          {verdict.findings?.map((f) => (
            <p class={f.skipped ? "faint" : ""}>
              <b>{f.check}</b> {f.skipped ? `skipped: ${f.skipped}` : (f.error ?? f.score?.toFixed(2))}
              {f.problems?.map((problem) => <span class="bad line">{problem}</span>)}
            </p>
          ))}
        </div>
        {verdict.attempts?.map((attempt) => (
          <div><h4>Correction by {attempt.method}</h4>{attempt.error ? <p class="bad">{attempt.error}</p> : <Diff before={verdict.original?.output ?? ""} after={attempt.output} />}</div>
        ))}
        <a class="small" href={link("runs", judged.run_id)}>Steps, {when(judged.started)}</a>
      </div>
    </details>
  );
}
