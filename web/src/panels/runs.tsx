import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { at, list } from "../api";
import { count, dollars, latency, median, textOf, tokens, took, when } from "../format";
import { link, refine, useLoad, useServed, type Route } from "../hooks";
import type { Run } from "../types";
import { Await, Badge, Choice, Empty, Field, Page } from "../ui";
import { RunPage } from "./run";

export const Runs = ({ route }: { route: Route }): JSX.Element => (route.id ? <RunPage key={route.id} route={route} /> : <RunList route={route} />);

/** Marks the runs that stand out among at least five finished ones of the same entrypoint. */
function marksOf(runs: Run[]): Map<Run, string[]> {
  const marks = new Map<Run, string[]>();
  for (const peers of Map.groupBy(runs.filter((run) => run.status === "done"), (run) => run.name).values()) {
    const spend = peers.every((run) => run.cost_usd) ? (run: Run): number => run.cost_usd ?? 0 : (run: Run): number => tokens(run.usage);
    const length = (run: Run): number => run.usage.output_tokens;
    const [usualTime, usualSpend, usualLength] = [median(peers.map(latency)), median(peers.map(spend)), median(peers.map(length))];
    for (const run of peers.length < 5 ? [] : peers) {
      const odd = { slow: latency(run) > Math.max(2 * usualTime, usualTime + 250), costly: spend(run) > 2 * usualSpend, short: length(run) < usualLength / 4 };
      marks.set(run, Object.entries(odd).filter(([, is]) => is).map(([mark]) => mark));
    }
  }
  return marks;
}

function RunList({ route }: { route: Route }): JSX.Element {
  const [agent = "", status = ""] = ["agent", "status"].map((name) => route.query.get(name) ?? "");
  const [search, setSearch] = useState(route.query.get("search") ?? "");
  const [most, setMost] = useState(200);
  const runs = useLoad(`${agent} ${status} ${most}`, () => list<Run>(at`v1/runs?agent=${agent}&status=${status}`, "runs", most), 3000);
  const statuses = ["queued", "running", "paused", "waiting", "interrupted", "done", "failed", "cancelled", "undone"];
  return (
    <Page
      title="Runs"
      tools={
        <>
          <Field label="Search" hint="Text, id or mark" value={search} set={(text) => { setSearch(text); refine({ search: text }); }} />
          <Choice label="Agent" value={agent} set={(agent) => refine({ agent })} options={useServed().agents.map((a) => a.name)} none="all" />
          <Choice label="Status" value={status} set={(status) => refine({ status })} options={statuses} none="all" />
        </>
      }
    >
      <Await for={runs}>
        {({ items, more }) => {
          const marks = marksOf(items);
          const found = items.filter((run) => [run.run_id, textOf(run.input), run.text, run.error?.message, marks.get(run)].join(" ").toLowerCase().includes(search.toLowerCase()));
          return (
            <>
              {found.length === 0 ? <Empty title="No runs">{items.length || agent || status ? "None matches the search and filters." : "Send a message in Chat, or use synth run."}</Empty> : (
                <table class="card runs">
                  <thead><tr><th>Status</th><th>Agent</th><th class="wide">Input</th><th /><th class="figure">Tokens</th><th class="figure">Cost</th><th class="figure">Latency</th><th class="figure">Started</th></tr></thead>
                  <tbody>{found.map((run) => <Row key={run.run_id} run={run} marks={marks.get(run) ?? []} />)}</tbody>
                </table>
              )}
              {more && <div class="row"><span class="faint">These are from the newest {items.length}.</span><button onClick={() => setMost(most * 2)}>Look further back</button></div>}
            </>
          );
        }}
      </Await>
    </Page>
  );
}

const Row = ({ run, marks }: { run: Run; marks: string[] }): JSX.Element => (
  <tr>
    <td><Badge word={run.status} /></td>
    <td>{run.name}</td>
    <td class="wide"><a href={link("runs", run.run_id)}>{textOf(run.input) || run.run_id}</a></td>
    <td>{marks.map((mark) => <Badge word={mark} />)}</td>
    <td class="figure">{count(tokens(run.usage))}</td>
    <td class="figure">{dollars(run.cost_usd)}</td>
    <td class="figure">{took(latency(run))}</td>
    <td class="figure">{when(run.started)}</td>
  </tr>
);
