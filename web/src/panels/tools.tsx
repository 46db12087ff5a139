import type { JSX } from "preact";
import { startRun } from "../api";
import { ChangeButton, sendOnce, useChange, useDraft } from "../data";
import { Fields } from "../fields";
import { pretty } from "../format";
import { link, refine, useAgent, useServed, type Route } from "../hooks";
import { useRun } from "../live";
import { Outlook } from "../outlook";
import { edited, fieldsOf, type Edits } from "../schema";
import type { Agent, Tool } from "../types";
import { AgentChoice, Badge, Beside, Block, Empty, Form, Page, Problem, Used } from "../ui";

type Owned = Tool & { owner: string; id: string };

const toolsOf = (agent: Agent): Owned[] => [
  ...(agent.tools ?? []).map((tool) => ({ ...tool, owner: agent.name, id: `${agent.name}.${tool.name}` })),
  ...(agent.members ?? []).flatMap(toolsOf),
];

export function Tools({ route }: { route: Route }): JSX.Element {
  const agent = useAgent(route);
  const tools = useServed().agents.filter((a) => a.name === agent).flatMap(toolsOf);
  const tool = tools.find((t) => t.id === route.id) ?? tools[0];
  return (
    <Page title="Tool playground" about="Call a tool with no model. It acts for real, under its agent's guards and permissions." tools={<AgentChoice value={agent} />}>
      {!tool ? <Empty title="This agent has no tools">Pick another, or list some in its file.</Empty> : (
        <Beside items={tools.map((t) => ({ href: link("tools", t.id, { agent }), title: t.name, note: t.owner, current: t === tool }))}>
          <Call key={agent + tool.id} agent={agent} tool={tool} />
          <Outcome id={route.query.get("run") ?? ""} agent={agent} tool={tool} />
        </Beside>
      )}
    </Page>
  );
}

function Call({ agent, tool }: { agent: string; tool: Owned }): JSX.Element {
  const draft = useDraft<Edits>(`tool/${agent}/${tool.id}`, {});
  const fields = fieldsOf(tool.schema ?? { properties: {} }, {}, "Arguments as JSON");
  const call = useChange(async () => {
    refine({ run: "" });
    const address = location.hash;
    const request = { agent, input: { tool: tool.name, input: edited({}, fields, draft.value) ?? {} }, variant: { tools_of: tool.owner } };
    const run = await sendOnce(`tool/${agent}/${tool.id}`, request, (id) => startRun({ ...request, run_id: id }));
    if (location.hash === address) refine({ run: run.run_id });
  }, { done: `The call to ${tool.name} has started.` });
  return (
    <Form class="card stack" submit={call.run}>
      <div class="row"><h2>{tool.name}</h2><Badge word={tool.effect ?? "write"} /></div>
      <p class="faint">{tool.description}</p>
      <Fields fields={fields} edits={draft.value} set={draft.set} />
      <div class="row">
        <ChangeButton change={call} submit class="primary">Call</ChangeButton>
        {draft.dirty && <button type="button" onClick={draft.discard}>Clear</button>}
      </div>
    </Form>
  );
}

/** Shows a run of this tool, with the arguments that it was given. */
function Outcome({ id, agent, tool }: { id: string; agent: string; tool: Owned }): JSX.Element | null {
  const live = useRun(id);
  const { run } = live;
  if (!run) return <Problem error={live.error} />;
  const called = run.input?.json as { tool?: string; input?: unknown } | undefined;
  if (run.name !== agent || called?.tool !== tool.name) return null;
  return (
    <div class="card stack">
      <div class="row small"><Badge word={run.error?.kind === "rejected" ? "rejected" : run.status} /><Used run={run} /><a href={link("runs", id)}>Steps</a></div>
      {run.pending.length === 0 && <Block label="Called with" text={pretty(called.input)} />}
      <Outlook live={live} />
      <Block label="Result" text={run.text} />
    </div>
  );
}
