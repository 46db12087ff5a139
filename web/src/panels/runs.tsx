import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { usePages, useRead } from "../data";
import { count, dollars, latency, textOf, tokens, took, when } from "../format";
import { link, refine, useServed, type Route } from "../hooks";
import { useSteady } from "../steady";
import type { Run, Usage } from "../types";
import { Await, Badge, Choice, Empty, Field, Page } from "../ui";
import { RunPage } from "./run";

export const Runs = ({ route }: { route: Route }): JSX.Element => (route.id ? <RunPage key={route.id} route={route} /> : <RunList route={route} />);

const statuses = ["queued", "running", "paused", "waiting", "interrupted", "done", "failed", "cancelled", "undone"];

/** The filters that only links from other panels set. */
const linkedFilters = ["from", "to", "label", "thread_id", "verdict"];

/** Returns a value once it has stopped changing, so that a search is not made for each key. */
function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 200);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function RunList({ route }: { route: Route }): JSX.Element {
  const given = (name: string): string => route.query.get(name) ?? "";
  const filters = ["q", "agent", "status", ...linkedFilters].filter(given).map((name) => [name, given(name)]);
  const query = useSettled(new URLSearchParams(filters).toString());
  return (
    <Page
      title="Runs"
      tools={
        <>
          <Field label="Search" hint="Words, or a run's id" value={given("q")} set={(q) => refine({ q })} />
          <Choice label="Agent" value={given("agent")} set={(agent) => refine({ agent })} options={useServed().agents.map((a) => a.name)} none="all" />
          <Choice label="Status" value={given("status")} set={(status) => refine({ status })} options={statuses} none="all" />
        </>
      }
    >
      <div class="row actions small">
        {linkedFilters.filter(given).map((name) => <button title="Remove this filter" onClick={() => refine({ [name]: "" })}>{name.replace("_id", "")} {given(name)} ×</button>)}
      </div>
      <RunTable key={query} query={query}>
        <Empty title="No runs">{query ? "None matches. A search finds whole words in the inputs and answers of all runs." : "Send a message in Chat, or use synth run."}</Empty>
      </RunTable>
    </Page>
  );
}

type AgentSums = Usage & { group: { agent: string }; runs: number; ended_runs: number; latency_ms: number; cost_usd: number; unknown_cost_runs: number };

/** Marks a run that stands out from the means of all its agent's runs, if there are five or more. */
function marksOf(run: Run, all?: AgentSums): string[] {
  if (!all || all.ended_runs < 5 || run.status !== "done") return [];
  const usualTime = all.latency_ms / all.ended_runs;
  const priced = all.cost_usd > 0 && all.unknown_cost_runs === 0;
  const odd = {
    slow: latency(run) > Math.max(2 * usualTime, usualTime + 250),
    costly: priced ? (run.cost_usd ?? 0) > (2 * all.cost_usd) / all.runs : tokens(run.usage) > (2 * tokens(all)) / all.runs,
    short: run.usage.output_tokens < all.output_tokens / all.runs / 4,
  };
  return Object.entries(odd).filter(([, is]) => is).map(([mark]) => mark);
}

/** Lists the runs that a query of /v1/runs finds, or else shows its children. */
export function RunTable({ query, children }: { query: string; children: JSX.Element }): JSX.Element {
  const runs = usePages<Run>(`v1/runs?${query}`, "runs", { every: 3000 });
  const sums = useRead<{ groups: AgentSums[] }>("v1/usage?group_by=agent").data?.groups;
  const { items, holder } = useSteady(runs.data ?? [], (run) => run.run_id);
  return (
    <Await for={runs}>
      {() => (
        <>
          {items.length > 0 && (
            <table class="card runs" {...holder}>
              <thead><tr><th>Status</th><th>Agent</th><th class="wide">Input</th><th /><th class="figure">Tokens</th><th class="figure">Cost</th><th class="figure">Latency</th><th class="figure">Started</th></tr></thead>
              <tbody>{items.map((run) => <Row key={run.run_id} run={run} marks={marksOf(run, sums?.find(({ group }) => group.agent === run.name))} />)}</tbody>
            </table>
          )}
          {items.length === 0 && (runs.more ? <p class="faint">None of the newest runs matches. This store is searched a part at a time.</p> : children)}
          {runs.more && <div><button onClick={runs.more}>Look further back</button></div>}
        </>
      )}
    </Await>
  );
}

const Row = ({ run, marks }: { run: Run; marks: string[] }): JSX.Element => (
  <tr>
    <td><Badge word={run.status} /></td>
    <td>{run.name}</td>
    <td class="wide"><a href={link("runs", run.run_id)}>{textOf(run.input) || run.run_id}</a></td>
    <td>{marks.map((mark) => <Badge word={mark} />)}{run.status === "waiting" && run.wake && <span class="faint">until {when(run.wake)}</span>}</td>
    <td class="figure">{count(tokens(run.usage))}</td>
    <td class="figure">{dollars(run.cost_usd)}</td>
    <td class="figure">{took(latency(run))}</td>
    <td class="figure">{when(run.started)}</td>
  </tr>
);
