import type { JSX } from "preact";
import { post } from "../api";
import { ChangeButton, useAddress, useChange, useRead } from "../data";
import { sum, when } from "../format";
import { link, useServed } from "../hooks";
import type { Fault, Finding } from "../types";
import { Await, Empty, Field, Form, Page, Problem, Stat } from "../ui";

interface Score extends Finding {
  time: string;
  run_id?: string;
  session?: string;
}

interface Config {
  name: string;
  region: string;
  evaluators: string[];
  sampling_rate: number;
  pass_mark: number;
  online: { status: string; execution: string; failure?: string } | null;
  problem?: Fault;
}

const path = "api/agentcore/evaluations";
const short = (evaluator: string): string => evaluator.replace(/^Builtin\./, "");

export function AgentCore(): JSX.Element {
  return useServed().agentcore ? <Evaluations /> : <Empty title="This project does not use AgentCore">Add an agentcore.yaml, and start the dashboard again.</Empty>;
}

function Evaluations(): JSX.Element {
  const scores = useRead<{ scores: Score[]; problem?: Fault }>(path, { every: 60_000 });
  const config = useRead<Config>(`${path}/config`);
  const [runID, setRunID] = useAddress("run");
  const evaluate = useChange(() => post(`${path}/run`, { run_id: runID.trim() }), { done: "The run was evaluated." });
  const tools = (
    <Form class="row bottom" submit={evaluate.run}>
      <Field label="Run" value={runID} set={setRunID} hint="the newest that is done" />
      <ChangeButton change={evaluate} submit class="primary">{evaluate.busy ? "Evaluating…" : "Evaluate"}</ChangeButton>
    </Form>
  );
  return (
    <Page title="AgentCore" about="What AWS's evaluators make of runs here, and of the last day's sessions in the runtime." tools={tools}>
      <Await for={config}>{(c) => <Configuration config={c} />}</Await>
      <Await for={scores}>
        {({ scores, problem }) => (
          <>
            <Problem error={problem} />
            {scores.length ? <Scores all={scores} /> : <Empty title="No scores yet">Evaluate sends AWS a run, with all that was said in it.</Empty>}
          </>
        )}
      </Await>
    </Page>
  );
}

function Configuration({ config }: { config: Config }): JSX.Element {
  const { online } = config;
  return (
    <div class="card">
      <h4>Configuration</h4>
      <p><b>{config.name}</b> in {config.region} · {config.evaluators.map(short).join(", ")} · marked below {config.pass_mark}</p>
      <p class="faint">
        Online, for {+(100 * config.sampling_rate).toFixed(2)}% of sessions: {online ? `${online.status}, ${online.execution}`.toLowerCase() : config.problem ? "unknown" : "not deployed"} {online?.failure}
      </p>
    </div>
  );
}

function Scores({ all }: { all: Score[] }): JSX.Element {
  const scored = Map.groupBy(all.filter((s) => s.score !== undefined), (s) => s.name);
  return (
    <>
      <div class="stats">
        {[...scored].map(([name, scores]) => <Stat label={short(name)}>{(sum(scores.map((s) => s.score ?? 0)) / scores.length).toFixed(2)}</Stat>)}
      </div>
      <table class="card">
        <thead><tr><th>When</th><th>Of</th><th>Evaluator</th><th>Score</th><th>Why</th></tr></thead>
        <tbody>
          {all.map((s) => (
            <tr>
              <td>{when(s.time)}</td>
              <td>{s.run_id ? <a href={link("runs", s.run_id)}>{s.run_id}</a> : <span title={s.session}>session {s.session?.slice(-12)}</span>}</td>
              <td>{short(s.name)}</td>
              <td>{s.score?.toFixed(2)} {!s.passed && <span class="badge bad">{s.score === undefined ? "no score" : "low"}</span>}</td>
              <td class="prose">{s.message}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
