import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { droppedEdit, fateOf, outcomes, type Action, type Answer } from "./answered";
import { at, post } from "./api";
import { ChangeButton, useChange, useDraft } from "./data";
import { Fields } from "./fields";
import { pretty, when } from "./format";
import { link, useScope } from "./hooks";
import { isOver } from "./live";
import { notify } from "./notice";
import { changedFields, edited, fieldsOf, isObject, type Edits, type FormField } from "./schema";
import type { Pending, Run, UntrustedValue } from "./types";
import { Badge, Form } from "./ui";

/** How an item is answered, apart from rejecting it or trying it again. */
interface Question {
  style: "call" | "state" | "yes-or-no" | "value";
  value: unknown;
  fields: FormField[];
  /** Set for a write in doubt whose result is text, which may be empty. */
  mayBeBlank?: boolean;
}

// A graph from an agent file keeps these in its state for its own use.
const bookkeeping = ["stops", "fresh"];

// A graph's prompt ends with this advice, which is meant for a terminal.
const graphAdvice = "Approve to go on, or answer with the fields to change.";

function questionOf(item: Pending): Question {
  const { kind, schema, args } = item;
  if (kind === "approval") return { style: "call", value: args, fields: fieldsOf(schema ?? {}, args, "Arguments") };
  if (kind === "question" && schema?.type === "boolean") return { style: "yes-or-no", value: undefined, fields: [] };
  // A graph's pause shows its state, and takes the fields to change. By default there are none.
  if (kind === "question" && isObject(args) && pretty(item.default) === "{}" && !schema?.properties) {
    const hidden = bookkeeping.every((name) => name in args) ? bookkeeping : [];
    return { style: "state", value: args, fields: fieldsOf({}, args, "State").filter((field) => !hidden.includes(field.path[0] ?? "")) };
  }
  const label = kind === "question" ? "Your answer" : "Its result";
  const wanted = schema ?? { type: "string" };
  return { style: "value", value: item.default, fields: fieldsOf(wanted, item.default, label), mayBeBlank: kind === "in_doubt" && wanted.type === "string" };
}

/** Returns the top-level fields of a state that the edits change. A field that was emptied is null. */
function stateChanges({ value, fields }: Question, edits: Edits): unknown {
  const whole = edited(value, fields, edits);
  const names = changedFields(fields, edits).map((field) => field.path[0]);
  return isObject(whole) && !names.includes(undefined) ? Object.fromEntries(names.map((name = "") => [name, whole[name] ?? null])) : whole;
}

function answerOf(question: Question, action: Action, { edits, reason }: Typed): Answer {
  if (action === "reject") return { action, value: reason.trim() || undefined };
  if (action === "retry" || (action === "approve" && changedFields(question.fields, edits).length === 0)) return { action };
  if (question.style === "state") return { action: "answer", value: stateChanges(question, edits) };
  const value = edited(question.value, question.fields, edits);
  if (value === undefined && question.mayBeBlank) return { action, value: "" };
  if (value === undefined) throw new Error(action === "settle" ? "Fill in the write's result first." : "Fill in the answer first.");
  return { action, value };
}

function report(item: Pending, action: Action, value: unknown): string {
  const subject = item.tool ? `${item.tool} ${JSON.stringify((action === "approve" && value) || item.args) ?? ""}` : item.prompt.replace(graphAdvice, "");
  return `You ${outcomes[action]}: ${subject.length > 160 ? `${subject.slice(0, 160)}…` : subject}`;
}

interface Typed {
  edits: Edits;
  reason: string;
}

interface Props {
  run: Pick<Run, "run_id" | "status" | "eval">;
  item: Pending;
  /** Set if the item no longer waits. Its card keeps its size, so that nothing else moves. */
  gone?: boolean;
  /** Says where the item comes from. */
  children?: ComponentChildren;
}

/** Returns the value that the edits would send, or the typed text if that is not valid yet. */
function editOf(question: Question, typed: Typed): unknown {
  try {
    return answerOf(question, "approve", typed).value;
  } catch {
    return typed.edits;
  }
}

/** Says why this person cannot answer an item, or returns "". */
function useObstacle(run: Props["run"], item: Pending): string {
  const [approves, runs] = [useScope("approve"), useScope("run")];
  if (run.eval && item.kind !== "in_doubt") return `This run belongs to the eval ${run.eval}, and only its case can answer this.`;
  return approves || (runs && item.kind === "client_call") ? "" : "You cannot answer this: your key lacks the scope approve.";
}

/** Shows a pending item whole, with a button for each way to answer it. */
export function PendingItem({ run, item, gone, children }: Props): JSX.Element {
  const runID = run.run_id;
  const obstacle = useObstacle(run, item);
  const draft = useDraft<Typed>(`pending/${runID}/${item.id}`, { edits: {}, reason: "" });
  const [given, setGiven] = useState<Answer & { typed: Typed }>();
  const [givenElsewhere, setGivenElsewhere] = useState<Answer>();
  const typed = given?.typed ?? draft.value;
  const decided = given ?? givenElsewhere;
  const approvedArgs = decided?.action === "approve" ? decided.value : undefined;
  const question = questionOf(approvedArgs ? { ...item, args: approvedArgs } : item);
  const changed = changedFields(question.fields, typed.edits).length > 0;
  // Edits are unfolded even if they come from another tab, since they are what is approved.
  const everChanged = useRef(false);
  everChanged.current ||= changed;
  // The latest edit is remembered apart from the draft, which another tab discards when it answers.
  const unsent = useRef<unknown>(undefined);
  const sending = useRef(false);
  if (changed) unsent.current = editOf(question, typed);
  const setEdits = (edits: Edits): void => {
    unsent.current = undefined;
    draft.set({ ...typed, edits });
  };
  const answer = useChange(async (action: Action) => {
    const sent = answerOf(question, action, typed);
    sending.current = true;
    await post(at`v1/runs/${runID}/resume`, { answers: [{ id: item.id, ...sent }] }).catch((error: unknown) => {
      sending.current = false;
      throw error;
    });
    setGiven({ ...sent, typed });
    draft.discard();
    return sent.value;
  }, { done: (value, action) => report(item, action, value) });

  const learnFate = async (): Promise<void> => {
    const { waits, answer: theirs } = await fateOf(runID, item);
    if (waits) return;
    const dropped = unsent.current !== undefined && droppedEdit(item, unsent.current, theirs);
    if (dropped) notify(dropped);
    setGivenElsewhere(theirs);
    draft.discard();
    unsent.current = undefined;
  };
  // In the Inbox an item that was answered elsewhere is gone. On other pages its card is removed.
  useEffect(() => {
    const learn = (): void => void (sending.current || learnFate().catch(() => {})); // the run may have been deleted
    if (gone) learn();
    return () => void (unsent.current !== undefined && learn());
  }, [gone]);

  const keepEditsInView = (e: MouseEvent): void => void (changed && e.preventDefault());
  const { style } = question;
  const doubt = item.kind === "in_doubt";
  const fields = <Fields fields={question.fields} edits={typed.edits} set={setEdits} />;
  const accept: [Action, string] =
    doubt ? ["settle", "Settle"] : style === "value" ? ["answer", "Answer"] : ["approve", style === "yes-or-no" ? "Yes" : changed ? "Approve with edits" : "Approve"];
  return (
    <fieldset class="card pending stack" disabled={gone || !!given || !!obstacle} aria-label={item.tool || item.prompt}>
      <div class="row one-line"><b class="grow">{item.tool || (doubt ? "A write was cut off" : "Question")}</b><Badge word={given ? outcomes[given.action] : gone ? "no longer waiting" : item.kind} /></div>
      {children}
      {obstacle && <p class="wait why">{obstacle}</p>}
      {doubt && run.eval && <p class="wait">The eval {run.eval} made this write, and it was real. Check whether it took effect, and settle it.</p>}
      <p>{style === "state" ? item.prompt.replace(graphAdvice, "Change what you like, and approve to go on.") : item.prompt}</p>
      {item.untrusted?.map((value) => <Untrusted runID={runID} value={value} />)}
      {item.args != null && style !== "state" && <pre class={style === "call" && changed && !decided ? "replaced" : ""}>{pretty(approvedArgs ?? item.args)}</pre>}
      {style !== "call" ? fields : question.fields.length > 0 && <details open={everChanged.current}><summary onClick={keepEditsInView}>Edit the arguments</summary><div class="stack">{fields}</div></details>}
      {item.deadline && <p class="faint">If nobody answers by {when(item.deadline)}, it is {item.on_deadline === "approve" ? "approved" : "rejected"}.</p>}
      <div class="row">
        <ChangeButton change={answer} arg={accept[0]} class={doubt ? "" : "primary"}>{accept[1]}</ChangeButton>
        {changed && <button type="button" onClick={() => setEdits({})}>Discard edits</button>}
        {doubt && !isOver(run.status) && <ChangeButton change={answer} arg="retry">Retry</ChangeButton>}
        {style === "yes-or-no" && <ChangeButton change={answer} arg="reject">No</ChangeButton>}
        {!doubt && style !== "yes-or-no" && (
          <Form class="row one-line refusal" submit={() => answer.run("reject")}>
            <input class="grow" aria-label="Reason" placeholder="Reason, if you reject" value={typed.reason} onInput={(e) => draft.set({ ...typed, reason: e.currentTarget.value })} />
            <ChangeButton change={answer} submit>Reject</ChangeButton>
          </Form>
        )}
      </div>
    </fieldset>
  );
}

function Untrusted({ runID, value }: { runID: string; value: UntrustedValue }): JSX.Element {
  const source = value.step ? <a href={link("runs", runID, { step: value.step })}>{value.source}</a> : value.source;
  return (
    <div class="untrusted">
      <p>
        <Badge word="untrusted" /> <b>{value.argument}</b> holds <code>{value.value}</code>, which the user did not give.{" "}
        {value.source ? <>It comes from {source}, which an outsider can write.</> : "The model made it up after reading an outsider's text."}
      </p>
      {value.passage && <blockquote>{value.passage}</blockquote>}
    </div>
  );
}
