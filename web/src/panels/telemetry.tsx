import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { link, refine, type Route } from "../address";
import { get } from "../api";
import { useAddress, useFetched } from "../data";
import { bySpan, Chart, Swatch, type Series } from "../figures/chart";
import { spansOf, usePeriod, type Days, type Period } from "../figures/period";
import { RunsBehind } from "../figures/runs";
import { meanLatency, runsOf, withQuery, type Group, type Sums, type UsageReport } from "../figures/usage";
import { count, dollars, sum, took } from "../format";
import { Await, Choice, Empty, Field, Page, Stat } from "../ui";

const chartedGroups = 5;
const listedGroups = 20;

interface Ledger {
  /** What the figures are grouped by, as /v1/usage names it. */
  by: string;
  /** Has the costliest groups. */
  whole: UsageReport;
  /** The days of all runs, and those of each group that is charted. */
  days: Group[];
  charted: { value: string; days: Group[] }[];
}

/** Returns the parameter of /v1/runs that selects one group. */
function filterOf(by: string, value: string): Record<string, string> {
  if (by.startsWith("label:")) return { label: `${by.slice("label:".length)}=${value}` };
  return { [by === "thread" ? "thread_id" : by]: value };
}

async function loadLedger(by: string, scope: Record<string, string>): Promise<Ledger> {
  const usage = (query: Record<string, string>): Promise<UsageReport> => get(withQuery("v1/usage", { ...scope, ...query }));
  const [whole, daily] = await Promise.all([usage({ group_by: by, limit: String(listedGroups) }), usage({ group_by: "day" })]);
  const values = whole.groups.map(({ group }) => group[by] ?? "").filter(Boolean).slice(0, chartedGroups);
  // A label can have too many values to ask for the days of them all, and usage has no filter for models.
  const ofModels = by === "model" ? await usage({ group_by: "day,model" }) : undefined;
  const charted = await Promise.all(values.map(async (value) => ({
    value,
    days: ofModels?.groups.filter(({ group }) => group.model === value) ?? (await usage({ group_by: "day", ...filterOf(by, value) })).groups,
  })));
  return { by, whole, days: daily.groups, charted };
}

export function Telemetry({ route }: { route: Route }): JSX.Element {
  const thread = route.id;
  const period = usePeriod();
  const [kind] = useAddress("by", "agent");
  const [key] = useAddress("key", "user");
  const by = kind === "label" ? `label:${key}` : kind;
  const scope = { from: period.from, thread_id: thread };
  const ledger = useFetched(withQuery("ledger", { ...scope, by }), () => loadLedger(by, scope), { keep: true });
  const tools = (
    <>
      {thread && <><a class="button" href={link("telemetry")}>All runs</a><a class="button" href={link("chat", thread)}>Open in Chat</a></>}
      <Choice label="By" value={kind} set={(chosen) => refine({ by: chosen, of: "" })} options={thread ? ["agent", "model"] : ["agent", "model", "label", "thread"]} />
      {kind === "label" && <Field label="Label" hint="user" value={route.query.get("key") ?? ""} set={(typed) => refine({ key: typed, of: "" })} />}
      {period.choice}
    </>
  );
  return (
    <Page title="Telemetry" about={`Counts the runs ${thread && `of thread ${thread} `}${period.words}.`} tools={tools}>
      <Await for={ledger}>
        {(loaded) => (loaded.days.length > 0
          ? <Figures ledger={loaded} period={period} route={route} />
          : <Empty title={period.from ? "No runs in this period" : "No figures yet"}>They appear once something has run.</Empty>)}
      </Await>
    </Page>
  );
}

const tokensOf = (sums: Sums): number => sums.input_tokens + sums.output_tokens;

const knownCost = (sums: Sums): string => (sums.cost_usd === 0 && sums.unknown_cost_runs > 0 ? "none" : dollars(sums.cost_usd));

const colourOf = (position: number): string => `var(--series-${position < 0 ? "rest" : position})`;

/** Returns the address of this page with other filters on its list of runs. */
const narrowed = (route: Route, filters: Record<string, string>): string =>
  link("telemetry", route.id, { ...Object.fromEntries(route.query), of: "", from: "", to: "", status: "", ...filters });

function Figures({ ledger, period, route }: { ledger: Ledger; period: Period; route: Route }): JSX.Element {
  const { by, whole: { total } } = ledger;
  const [chosen] = useAddress("of");
  const list = useRef<HTMLDivElement>(null);
  const narrowing = ["of", "from", "to", "status"].map((name) => route.query.get(name) ?? "").join("");
  useEffect(() => {
    if (narrowing) list.current?.scrollIntoView({ block: "start" });
  }, [narrowing]);
  return (
    <>
      <div class="stats">
        <Stat label="Runs">{count(total.runs)}</Stat>
        <Stat label="Known cost">
          {knownCost(total)}
          {total.unknown_cost_runs > 0 && <span class="aside">Plus {runsOf(total.unknown_cost_runs)} of unknown cost</span>}
        </Stat>
        <Stat label="Tokens">{count(tokensOf(total))}</Stat>
        <Stat label="Mean latency">{took(meanLatency(total))}</Stat>
        <Stat label="Errors"><a href={narrowed(route, { status: "failed" })}>{count(total.errors)}</a></Stat>
      </div>
      <Charts ledger={ledger} period={period} route={route} />
      <Groups ledger={ledger} route={route} />
      <div ref={list}>
        <RunsBehind title={chosen ? `Runs of ${chosen}` : "Runs"} since={period.from} filters={{ thread_id: route.id, ...(chosen && filterOf(by, chosen)) }} />
      </div>
    </>
  );
}

function Charts({ ledger, period, route }: { ledger: Ledger; period: Period; route: Route }): JSX.Element {
  const spans = spansOf(period, ledger.days.map(({ group }) => group.day ?? ""));
  // Returns a measure's sum in each span, for each charted group and then for all other runs.
  const rows = (measure: (sums: Sums) => number): number[][] => {
    const over = (days: Group[]): number[] => bySpan(days, spans).map((groups) => sum(groups.map(measure)));
    const charted = ledger.charted.map(({ days }) => over(days));
    const rest = over(ledger.days).map((all, i) => all - sum(charted.map((row) => row[i] ?? 0)));
    return [...charted, rest.map((value) => (value < 1e-7 ? 0 : value))]; // less is an error of rounding
  };
  const seriesOf = (table: number[][], status = ""): Series[] => table.map((values, i) => {
    const value = ledger.charted[i]?.value ?? "";
    return { name: value || "Others", colour: colourOf(value ? i : -1), values, href: (days: Days) => narrowed(route, { ...days, of: value, status }) };
  });
  const ended = rows((sums) => sums.ended_runs);
  const latencies = rows((sums) => sums.latency_ms).map((row, i) => row.map((latency_ms, j) => meanLatency({ latency_ms, ended_runs: ended[i]?.[j] ?? 0 })));
  return (
    <div class="halves">
      <Chart title="Known cost" spans={spans} format={dollars} series={seriesOf(rows((sums) => sums.cost_usd))} />
      <Chart title="Tokens" spans={spans} format={count} series={seriesOf(rows(tokensOf))} />
      <Chart title="Mean latency" spans={spans} format={took} series={seriesOf(latencies)} points />
      <Chart title="Errors" spans={spans} format={count} series={seriesOf(rows((sums) => sums.errors), "failed")} />
    </div>
  );
}

function Groups({ ledger: { by, whole, charted }, route }: { ledger: Ledger; route: Route }): JSX.Element {
  const noun = by.replace("label:", "label ");
  return (
    <div class="scrolls groups">
      <table class="card">
        <thead>
          <tr>
            <th class="wide">By {noun}{whole.more && `, the ${listedGroups} costliest`}</th>
            {["Runs", "Errors", "Tokens in", "Tokens out", "Known cost", "Runs of unknown cost", "Mean latency"].map((title) => <th class="figure">{title}</th>)}
          </tr>
        </thead>
        <tbody>
          {whole.groups.map((row) => {
            const value = row.group[by] ?? "";
            const figures = [row.runs, row.errors, row.input_tokens, row.output_tokens].map(count);
            return (
              <tr key={value}>
                <td class="wide">
                  <Swatch colour={colourOf(charted.findIndex((group) => group.value === value))} />
                  {value ? <a href={narrowed(route, { of: value })}>{value}</a> : <span class="faint">No {noun}</span>}
                </td>
                {[...figures, knownCost(row), count(row.unknown_cost_runs), took(meanLatency(row))].map((figure) => <td class="figure">{figure}</td>)}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
