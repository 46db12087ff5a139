import type { JSX } from "preact";
import { link, refine } from "../address";
import { useAddress, usePages } from "../data";
import { count, dollars, latency, textOf, tokens, took, when } from "../format";
import type { Run } from "../types";
import { Await, Badge, Choice } from "../ui";
import { withQuery } from "./usage";

function DayField({ label, name }: { label: string; name: string }): JSX.Element {
  const [day, set] = useAddress(name);
  return <label><h4>{label}</h4><input type="date" name={label} value={day} onChange={(e) => set(e.currentTarget.value)} /></label>;
}

/** Lists the runs behind a figure. The address narrows them by `from`, `to` and `status`. */
export function RunsBehind({ title, filters, since }: { title: string; filters: Record<string, string>; since: string }): JSX.Element {
  const [from] = useAddress("from");
  const [to] = useAddress("to");
  const [status, setStatus] = useAddress("status");
  const runs = usePages<Run>(withQuery("v1/runs", { ...filters, from: from || since, to, status }), "runs", { size: 20 });
  return (
    <section class="stack behind">
      <div class="row bottom">
        <h2 class="grow">{title}</h2>
        <DayField label="From" name="from" />
        <DayField label="To" name="to" />
        <Choice label="Status" value={status} set={setStatus} options={["done", "failed", "cancelled"]} none="any" />
        <button onClick={() => refine({ of: "", from: "", to: "", status: "" })}>Clear</button>
      </div>
      <Await for={runs}>
        {(all) => (all.length === 0 ? <p class="faint">{runs.more ? "None among the runs read so far." : "No stored run matches. The figures also count runs that have been deleted."}</p> : (
          <div class="scrolls">
            <table class="card">
              <thead>
                <tr><th class="wide">Input</th><th>Agent</th><th>Status</th><th>Started</th><th class="figure">Tokens</th><th class="figure">Cost</th><th class="figure">Latency</th></tr>
              </thead>
              <tbody>
                {all.map((run) => (
                  <tr key={run.run_id}>
                    <td class="wide"><a href={link("runs", run.run_id)}>{textOf(run.input) || run.run_id}</a></td>
                    <td>{run.name}</td>
                    <td><Badge word={run.status} /></td>
                    <td class="faint">{when(run.started)}</td>
                    <td class="figure">{count(tokens(run.usage))}</td>
                    <td class="figure">{dollars(run.cost_usd)}</td>
                    <td class="figure">{took(latency(run))}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        ))}
      </Await>
      {runs.more && <div><button onClick={runs.more}>Show earlier runs</button></div>}
    </section>
  );
}
