import type { JSX } from "preact";
import { pretty } from "../format";
import { Block, Field } from "../ui";
import { answerLine, conversationOf, labelsText, type Case } from "./dataset";
import "./evals.css";

interface CaseProps {
  /** Tells the case from its neighbours, such as "case 2". */
  label: string;
  value: Case;
  set: (edited: Case) => void;
  /** Is false for a turn, which has no name. */
  named?: boolean;
}

const ownFields = ["name", "input", "typed_json", "expected", "contains", "tools", "rubric", "person_answers", "labels", "turns", "synth_run", "tried_model", "tried_instructions"];

export function CaseFields(props: CaseProps): JSX.Element {
  const { label, value, set, named } = props;
  const { turns } = value;
  const text = (column: "name" | "expected" | "rubric") => ({ value: value[column] ?? "", set: (typed: string) => set({ ...value, [column]: typed }) });
  const lines = (column: "contains" | "tools" | "person_answers") => ({
    rows: 1,
    value: value[column]?.map(answerLine).join("\n") ?? "",
    set: (typed: string) => set({ ...value, [column]: typed.split("\n") }),
  });
  const name = named && <Field label={`Name of ${label}`} hint="Optional" {...text("name")} />;
  const labels = <Field label="Labels" rows={1} hint="key=value" value={labelsText(value.labels)} set={(typed) => set({ ...value, labels: typed })} />;
  const others = Object.entries(value).filter(([column]) => !ownFields.includes(column));
  if (turns) {
    return (
      <div class="stack grow">
        <div class="case-fields">{name}{labels}</div>
        {turns.map((turn, i) => (
          <div class="case-turn"><CaseFields label={`${label}, turn ${i + 1}`} value={turn} set={(edited) => set({ ...value, turns: turns.with(i, edited) })} /></div>
        ))}
      </div>
    );
  }
  return (
    <div class="case-fields grow">
      <div class={named ? "case-input" : "case-input alone"}><Input {...props} /></div>
      {name}
      {value.expected !== undefined && <div class="case-input alone"><Field label="Expected text" rows={1} {...text("expected")} /></div>}
      <Field label="Keywords" hint="One on each line" {...lines("contains")} />
      <Field label="Must call" hint="Tools" {...lines("tools")} />
      <Field label="Rubric" rows={1} hint="For the judge" {...text("rubric")} />
      <Field label="The person answers" hint="approve, reject, a value" {...lines("person_answers")} />
      {labels}
      <Tried value={value} />
      {others.length > 0 && <p class="case-input alone small faint">{others.map(([column, given]) => `${column}: ${JSON.stringify(given)}`).join(" · ")}</p>}
    </div>
  );
}

/** Shows the model and the prompt that a case's run was trying out. */
function Tried({ value: { tried_model: model, tried_instructions: instructions } }: { value: Case }): JSX.Element | null {
  if (!model && !instructions) return null;
  return (
    <details class="case-input alone small">
      <summary class="wait">This case comes from a run with another model or prompt. The suite checks it against the agent's own.</summary>
      <Block label="Model that was tried" text={model} />
      <Block label="Instructions that were tried" text={instructions} />
    </details>
  );
}

function Input({ label, value, set }: CaseProps): JSX.Element {
  const shared = { label: `Input of ${label}`, required: true, rows: 1 };
  const messages = conversationOf(value.input);
  if (messages) {
    const earlier = messages.slice(0, -1);
    return (
      <>
        <Field {...shared} value={messages.at(-1)?.content ?? ""} set={(content) => set({ ...value, input: [...earlier, { role: "user", content }] })} />
        <details class="small faint">
          <summary>After {earlier.length} earlier messages</summary>
          {earlier.map((message) => <p><b>{message.role}</b> {message.content}</p>)}
        </details>
      </>
    );
  }
  if (typeof value.input === "object") {
    return <Field {...shared} value={value.typed_json ?? pretty(value.input)} set={(typed) => set({ ...value, typed_json: typed })} />;
  }
  return <Field {...shared} value={pretty(value.input)} set={(input) => set({ ...value, input })} />;
}
