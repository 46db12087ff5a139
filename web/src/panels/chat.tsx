import type { JSX } from "preact";
import { at, del, get } from "../api";
import { Composer } from "../chat/composer";
import { Transcript } from "../chat/transcript";
import { EarlierMessages, Turn } from "../chat/turn";
import { Confirm } from "../confirm";
import { ChangeButton, useAddress, useChange, usePages, useRead } from "../data";
import { count, dollars, pretty, tokens, when } from "../format";
import { go, link, useAgent, useServed, type Route } from "../hooks";
import { isOver } from "../live";
import { useSteady } from "../steady";
import type { Run, Thread, Usage, Variant } from "../types";
import { AgentChoice, Choice, download, Empty, Page, Problem } from "../ui";

/** Stands in the address for the agent's own model or framework, where the thread last used another. */
const own = "-";

/** Returns the choice in the address or, if there is none, the one that the thread's last turn made. */
function useVariant(name: "model" | "framework", last?: Run): [string, (choice: string) => void] {
  const before = (JSON.parse(last?.origin?.overrides?.variant ?? "{}") as Variant)[name];
  const [chosen, choose] = useAddress(name);
  return [chosen === own ? "" : chosen || (before ?? ""), (choice) => choose(choice || (before ? own : ""))];
}

export function Chat({ route }: { route: Route }): JSX.Element {
  const { agents, models, frameworks } = useServed();
  const thread = route.id;
  const turns = usePages<Run>(thread ? at`v1/runs?thread_id=${thread}` : null, "runs", { every: 2000, size: 20 });
  const runs = turns.data?.toReversed() ?? [];
  const agent = useAgent(route, runs.at(-1)?.name);
  const [model, setModel] = useVariant("model", runs.at(-1));
  const [framework, setFramework] = useVariant("framework", runs.at(-1));
  const loading = thread !== "" && !turns.data;
  const to = { agent: loading ? "" : agent, variant: { model, framework } };
  const described = agents.find((a) => a.name === agent);
  return (
    <Page
      title="Chat"
      about={described?.description}
      tools={
        <>
          <AgentChoice value={agent} />
          <Choice label="Model" value={model} set={setModel} options={models.filter((name) => name !== described?.model)} none={described?.model ?? "its own"} />
          {frameworks.length > 0 && <Choice label="Framework" value={framework} set={setFramework} options={frameworks} none="its own" />}
        </>
      }
    >
      <div class="beside">
        <Threads current={thread} start={link("chat", "", { agent: agents.length > 1 ? agent : "", model, framework })} />
        <div class="stack">
          {thread && <ThreadBar key={thread} thread={thread} turns={turns.data && !turns.more ? runs.length : Infinity} running={runs.some((run) => run.status === "running")} />}
          <Problem error={turns.error} />
          <Transcript key={`transcript ${thread}`} showEarlier={turns.more}>
            {!thread && (agent
              ? <Empty title={`Talk to ${agent}`}>Each turn is a stored run that you can inspect, fork or make into a test.</Empty>
              : <Empty title="No agent is being served">Start this with a target: synth ui agent.yaml</Empty>)}
            {thread && turns.data && !turns.more && <EarlierMessages thread={thread} firstRun={runs[0]?.run_id} />}
            {runs.map((run) => <Turn key={run.run_id} thread={thread} listed={run} to={to} />)}
          </Transcript>
          <Composer key="composer" thread={thread} to={to} busy={runs.some((run) => !isOver(run.status) && run.status !== "failed")} />
        </div>
      </div>
    </Page>
  );
}

function Threads({ current, start }: { current: string; start: string }): JSX.Element {
  const threads = usePages<Thread>("v1/threads", "threads", { every: 4000 });
  const { items, holder } = useSteady(threads.data ?? [], (thread) => thread.id);
  return (
    <nav class="items" aria-label="Threads" {...holder}>
      <a class="button" href={start}>New thread</a>
      {items.map(({ id, title, updated }) => (
        <a key={id} href={link("chat", id)} aria-current={id === current}><span>{title || "Untitled"}</span><small class="faint">{when(updated)}</small></a>
      ))}
      {threads.more && <button onClick={threads.more}>Show older threads</button>}
    </nav>
  );
}

type Total = Usage & { runs: number; cost_usd: number; unknown_cost_runs: number };

function spent({ cost_usd, runs, unknown_cost_runs: unknown }: Total): string {
  if (unknown === 0) return dollars(cost_usd);
  return cost_usd === 0 && unknown >= runs ? dollars(null) : `${dollars(cost_usd)}, and ${count(unknown)} ${unknown === 1 ? "turn" : "turns"} of unknown cost`;
}

/** Shows what a thread has cost, from the ledger. `turns` is how many runs it lists. */
function ThreadBar({ thread, turns, running }: { thread: string; turns: number; running: boolean }): JSX.Element {
  const path = at`v1/threads/${thread}`;
  // The server does not divide an end user's usage by thread.
  const total = useRead<{ total: Total }>(useServed().me.user ? null : at`v1/usage?thread_id=${thread}`, { every: 2000 }).data?.total;
  const save = useChange(async () => download(`thread-${thread}.json`, pretty(await get(path))), { done: "The thread was exported." });
  const remove = useChange(() => del(path).then(() => go("chat")), { done: "The thread was deleted." });
  return (
    <div class="row one-line small">
      <span class="faint grow">{total && total.runs > 0 && `${count(tokens(total))} tokens · ${spent(total)}${running ? ", without the work under way" : total.runs > turns ? ", with forks and deleted runs" : ""}`}</span>
      <ChangeButton change={save}>Export</ChangeButton>
      <Confirm label="Delete…" title="Delete this thread?">
        {() => <><p>Its messages and runs are deleted for good. What they cost stays in the totals.</p><div><ChangeButton change={remove} class="danger">Delete the thread</ChangeButton></div></>}
      </Confirm>
    </div>
  );
}
