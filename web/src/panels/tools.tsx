import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { parse, startRun } from "../api";
import { pretty } from "../format";
import { link, refine, useAction, useAgent, useServed, type Route } from "../hooks";
import { useRun } from "../live";
import { Outlook } from "../reply";
import type { Agent, Schema, Tool } from "../types";
import { AgentChoice, Badge, Beside, Block, Choice, Empty, Field, Form, Page, Problem, Used } from "../ui";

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
          <Outcome id={route.query.get("run") ?? ""} />
        </Beside>
      )}
    </Page>
  );
}

const typeOf = (schema: Schema): string | undefined => [schema.type].flat().find((type) => type !== "null");

function valueOf(name: string, schema: Schema, text: string): unknown {
  const option = schema.enum?.find((value) => pretty(value) === text);
  if (option !== undefined) return option;
  if (typeOf(schema) === "string") return text;
  try {
    return parse(text);
  } catch {
    if (!typeOf(schema)) return text;
    throw new Error(`${name} must be ${typeOf(schema)}, written as JSON.`);
  }
}

function Call({ agent, tool }: { agent: string; tool: Owned }): JSX.Element {
  const [texts, setTexts] = useState(new Map<string, string>());
  const [raw, setRaw] = useState("");
  const action = useAction();
  const fields = Object.entries(tool.schema?.properties ?? {});
  const call = async (): Promise<void> => {
    const given = fields.filter(([name]) => texts.get(name)).map(([name, schema]) => [name, valueOf(name, schema, texts.get(name) ?? "")]);
    const input: unknown = raw ? valueOf("The arguments", { type: "object" }, raw) : Object.fromEntries(given);
    refine({ run: (await startRun({ agent, input: { tool: tool.name, input }, variant: { tools_of: tool.owner } })).run_id });
  };
  return (
    <Form class="card stack" submit={() => action.run(call)}>
      <div class="row"><h2>{tool.name}</h2><Badge word={tool.effect ?? "write"} /></div>
      <p class="faint">{tool.description}</p>
      {fields.map(([name, schema]) => {
        const type = typeOf(schema);
        const field = { label: name, value: texts.get(name) ?? "", required: tool.schema?.required?.includes(name), set: (text: string) => setTexts(new Map(texts).set(name, text)) };
        const options = schema.enum?.map(pretty) ?? (type === "boolean" ? ["true", "false"] : undefined);
        const notes = [type, field.required && "required", schema.minimum !== undefined && `from ${schema.minimum}`, schema.maximum !== undefined && `to ${schema.maximum}`, schema.description];
        return (
          <div>
            {options ? <Choice {...field} options={options} none={pretty(schema.default)} /> : <Field {...field} hint={pretty(schema.default)} rows={type === "integer" || type === "number" ? 0 : type === "string" ? 1 : 3} />}
            <small class="faint">{notes.filter(Boolean).join(" · ")}</small>
          </div>
        );
      })}
      {tool.schema && !tool.schema.properties && <Field label="Arguments as JSON" rows={3} hint="{}" value={raw} set={setRaw} />}
      <div><button class="primary" disabled={action.busy}>Call</button></div>
      <Problem error={action.error} />
    </Form>
  );
}

function Outcome({ id }: { id: string }): JSX.Element | null {
  const live = useRun(id);
  const { run } = live;
  if (!run) return <Problem error={live.error} />;
  return (
    <div class="card stack">
      <div class="row small"><Badge word={run.status} /><Used run={run} /><a href={link("runs", id)}>Steps</a></div>
      <Outlook live={live} />
      <Block label="Result" text={run.text} />
    </div>
  );
}
