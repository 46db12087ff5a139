import type { JSX } from "preact";
import { at, post } from "./api";
import { ChangeButton, sendOnce, useChange, useDraft } from "./data";
import { Fields } from "./fields";
import { when } from "./format";
import { useServed, type Served } from "./hooks";
import { ended, isGoing, isOver, type LiveRun } from "./live";
import { PendingItem } from "./pending";
import { edited, fieldsOf, type Edits } from "./schema";
import type { Pending, Run } from "./types";
import { Form, Problem } from "./ui";

export const whyLeft: Record<string, string> = {
  no_undo: "it has no undo",
  not_reached: "the code no longer comes to it",
  in_doubt: "it may or may not have taken effect",
};

// A resume replays these errors from the journal.
const recorded = ["guard", "rejected"];
// These come again for as long as the agent is the same.
const ofTheAgent = ["limit", "diverged", "config", "bad_request", "context_overflow", "not_found", "contract", "output"];

function mayResume(run: Run, served: Served): boolean {
  if (!served.agents.some((agent) => agent.name === run.name)) return false;
  if (run.status !== "failed") return run.status === "interrupted" || (run.status === "paused" && run.pending.length === 0 && !run.waits?.length);
  const kind = run.error?.kind ?? "";
  if (recorded.includes(kind)) return false;
  return !ofTheAgent.includes(kind) || Date.parse(served.started) > ended(run);
}

function waitingFor(run: Run, signals: string[]): string {
  const until = run.wake ? ` until ${when(run.wake)}` : "";
  if (signals.length > 0) return `Waiting for the signal ${signals.join(", ")}${until}.`;
  return run.error ? `Waiting${until} to try again.` : `Sleeping${until}.`;
}

/** Shows what a run waits for or failed with, and the ways on. The caller shows the items in `without`. */
export function Outlook({ live: { run, error }, without = [] }: { live: LiveRun; without?: Pending[] }): JSX.Element | null {
  const served = useServed();
  const path = at`v1/runs/${run?.run_id ?? ""}`;
  const resume = useChange(() => post(`${path}/resume`), { done: "The run was resumed." });
  const cancel = useChange(() => post<Run>(`${path}/cancel`), { done: (now) => (isOver(now.status) ? `The run is ${now.status}.` : "The run is stopping.") });
  if (!run) return null;
  const going = isGoing(run.status);
  const signals = going ? [] : [...new Set(run.waits?.flatMap((wait) => wait.signal ?? []))];
  return (
    <>
      {!going && run.pending.filter((item) => !without.includes(item)).map((item) => <PendingItem key={item.id} run={run} item={item} />)}
      {(run.status === "waiting" || signals.length > 0) && <p class="wait">{waitingFor(run, signals)}</p>}
      {signals.map((name) => <Signal key={name} runID={run.run_id} name={name} />)}
      {run.leftovers?.map((left) => <p key={left.step} class="wait">{left.name} was not taken back: {left.error ?? whyLeft[left.reason]}.</p>)}
      <Problem error={error ?? (going || run.status === "cancelled" ? null : run.error)} />
      <div class="row actions">
        {mayResume(run, served) && <ChangeButton change={resume}>Resume</ChangeButton>}
        {!isOver(run.status) && run.status !== "failed" && <ChangeButton change={cancel}>{run.status === "running" ? "Stop" : "Cancel the run"}</ChangeButton>}
      </div>
    </>
  );
}

function Signal({ runID, name }: { runID: string; name: string }): JSX.Element {
  const draft = useDraft<Edits>(`signal/${runID}/${name}`, {});
  const fields = fieldsOf({ description: "Text or JSON. It may be left empty." }, undefined, `Value of ${name}`);
  const send = useChange(async () => {
    const value = edited(undefined, fields, draft.value);
    await sendOnce(`signal/${runID}/${name}`, [value], (key) => post(at`v1/runs/${runID}/signals`, { name, value, key }));
    draft.discard();
  }, { done: `The signal ${name} was sent.` });
  return (
    <Form class="card stack" submit={send.run}>
      <Fields fields={fields} edits={draft.value} set={draft.set} />
      <div><ChangeButton change={send} submit>Send the signal</ChangeButton></div>
    </Form>
  );
}
