import type { JSX } from "preact";
import { list } from "../api";
import { count, dollars, latency, median, sum, textOf, tokens, took, totalCost } from "../format";
import { link, useLoad, type Route } from "../hooks";
import type { Run } from "../types";
import { Await, Empty, Page, Sparkline, Stat } from "../ui";

const most = 1000;

export function Telemetry({ route }: { route: Route }): JSX.Element {
  const runs = useLoad(route.id, () => list<Run>(route.id ? `v1/runs?thread_id=${encodeURIComponent(route.id)}` : "v1/runs", "runs", most), 5000);
  return (
    <Page
      title="Telemetry"
      about={route.id ? `Each reply of thread ${route.id}` : `Each thread among the newest ${count(most)} runs`}
      tools={route.id && <><a class="button" href={link("telemetry")}>All threads</a><a class="button" href={link("chat", route.id)}>Open in Chat</a></>}
    >
      <Await for={runs}>{({ items }) => (items.length ? <Figures runs={items.toReversed()} byReply={route.id !== ""} /> : <Empty title="No figures yet">They appear once something has run.</Empty>)}</Await>
    </Page>
  );
}

function Figures({ runs, byReply }: { runs: Run[]; byReply: boolean }): JSX.Element {
  const groups = [...Map.groupBy(runs, (run) => (byReply ? run.run_id : (run.thread_id ?? "")))];
  const costs = (of: Run[]): JSX.Element => <Sparkline label="Cost of each turn" values={of.map((run) => run.cost_usd ?? 0)} />;
  return (
    <>
      <div class="stats">
        <Stat label="Replies">{count(runs.length)}</Stat>
        <Stat label="Tokens">{count(sum(runs.map((run) => tokens(run.usage))))}</Stat>
        <Stat label="Cost">{dollars(totalCost(runs))}</Stat>
        <Stat label="Median latency">{took(median(runs.map(latency)))}</Stat>
        <Stat label="Cost of each turn">{costs(runs)}</Stat>
      </div>
      <table class="card">
        <thead>
          <tr><th class="wide">{byReply ? "Reply to" : "Thread"}</th>{!byReply && <><th>Cost of each turn</th><th class="figure">Replies</th></>}<th class="figure">Tokens in</th><th class="figure">Tokens out</th><th class="figure">Cost</th><th class="figure">Latency</th></tr>
        </thead>
        <tbody>
          {(byReply ? groups : groups.toReversed()).map(([id, group]) => (
            <tr key={id}>
              <td class="wide">{id ? <a href={link(byReply ? "runs" : "telemetry", id)}>{textOf(group[0]?.input) || id}</a> : <span class="faint">Runs on no thread</span>}</td>
              {!byReply && <><td>{costs(group)}</td><td class="figure">{group.length}</td></>}
              <td class="figure">{count(sum(group.map((run) => run.usage.input_tokens)))}</td>
              <td class="figure">{count(sum(group.map((run) => run.usage.output_tokens)))}</td>
              <td class="figure">{dollars(totalCost(group))}</td>
              <td class="figure">{took(sum(group.map(latency)))}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
