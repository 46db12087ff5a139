import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { at, post } from "./api";
import { pretty, when } from "./format";
import { useAction } from "./hooks";
import type { Pending } from "./types";
import { Badge, Form, Problem } from "./ui";

interface Props {
  runID: string;
  item: Pending;
  answered: () => void;
  children?: ComponentChildren;
}

/** Shows a pending item whole, with a button for each way to answer it. */
export function PendingItem({ runID, item, answered, children }: Props): JSX.Element {
  const [value, setValue] = useState("");
  const action = useAction();
  const answer = (name: string, given?: string): void =>
    action.run(() => post(at`v1/runs/${runID}/resume`, { answers: [{ id: item.id, action: name, value: given }] }).then(answered));
  const button = (label: string, name: string, style = ""): JSX.Element => (
    <button type="button" class={style} disabled={action.busy} onClick={() => answer(name)}>{label}</button>
  );
  const yesOrNo = item.kind === "question" && item.schema?.type === "boolean";
  const doubt = item.kind === "in_doubt";
  return (
    <div class="card pending stack">
      <div class="row"><Badge word={item.kind} /><b class="grow">{item.tool}</b>{children}</div>
      <p>{item.prompt}</p>
      {item.args != null && <pre>{pretty(item.args)}</pre>}
      {item.deadline && <p class="faint">At {when(item.deadline)}: {item.on_deadline}</p>}
      <Form class="row" submit={() => answer(doubt ? "settle" : "answer", value)}>
        {(item.kind === "approval" || yesOrNo || item.default !== undefined) && button(yesOrNo ? "Yes" : "Approve", "approve", "primary")}
        {doubt && button("Retry", "retry", "")}
        {item.kind !== "approval" && !yesOrNo && (
          <>
            <input class="grow" required aria-label={doubt ? "Its result" : "Your answer"} placeholder={doubt ? "Its result" : "Your answer"} value={value} onInput={(e) => setValue(e.currentTarget.value)} />
            <button class={doubt ? "" : "primary"} disabled={action.busy}>{doubt ? "Settle" : "Answer"}</button>
          </>
        )}
        {!doubt && button(yesOrNo ? "No" : "Reject", "reject")}
      </Form>
      <Problem error={action.error} />
    </div>
  );
}
