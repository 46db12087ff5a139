import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { at, post, startRun } from "../api";
import { Confirm } from "../confirm";
import { ChangeButton, sendOnce, useChange, useDraft, useRead } from "../data";
import { Fields } from "../fields";
import { textOf } from "../format";
import { go } from "../hooks";
import { isGoing, isOver, useRun } from "../live";
import { Markdown } from "../markdown";
import { reread } from "../read";
import { Reply, Said, steeredIn } from "../reply";
import { changedFields, edited, fieldsOf, type Edits } from "../schema";
import type { Message, Run, Thread } from "../types";
import { Problem } from "../ui";
import type { Recipient } from "./composer";

/** Shows one run of a thread. `listed` is its summary. */
export function Turn({ thread, listed, to }: { thread: string; listed: Run; to: Recipient }): JSX.Element {
  const live = useRun(listed.run_id, { behind: !!listed.labels?.["synth.behind"] });
  const { run } = live;
  // A run that is over is not polled, but it may be resumed or undone elsewhere.
  useEffect(() => void (run && run.status !== listed.status && live.refresh()), [listed.status]);
  // The thread's list and sums follow the stream at once, and not at their next poll.
  useEffect(() => void (run && run.status !== listed.status && reread(at`thread_id=${thread}`)), [run?.status]);
  return (
    <div class="turn stack">
      <Said value={run?.input ?? listed.input} />
      <Reply live={live}>
        {run && !isGoing(run.status) && <Confirm label="Edit or try again" title="Send this message again">{() => <Again thread={thread} run={run} to={to} />}</Confirm>}
      </Reply>
      {run && !isOver(run.status) && run.status !== "failed" && <Unread thread={thread} run={run} read={[run.input, ...live.steps.map(steeredIn)].map(textOf)} />}
    </div>
  );
}

const wordsOf = (message: Message): string => message.parts.map((part) => (part.kind === "text" ? part.text : "")).join("");

/** Shows the messages that were steered into a run, and that it has yet to read. */
function Unread({ thread, run, read }: { thread: string; run: Run; read: string[] }): JSX.Element {
  const { data } = useRead<Thread>(at`v1/threads/${thread}`, { every: 4000 });
  const messages = data?.unfinished?.find((turn) => turn.run_id === run.run_id)?.messages ?? [];
  const sent = messages.filter((message) => message.role === "user").slice(1).map(wordsOf);
  return <>{sent.filter((text) => !read.includes(text)).map((text) => <div class="said">{text}<span class="badge">not read yet</span></div>)}</>;
}

function Again({ thread, run, to }: { thread: string; run: Run; to: Recipient }): JSX.Element {
  const draft = useDraft<Edits>(`again/${run.run_id}`, {});
  const input = run.input?.json ?? run.input?.text ?? "";
  const fields = fieldsOf({}, input, "Your message");
  const send = useChange(async () => {
    const message = { input: edited(input, fields, draft.value), files: run.input?.files };
    const labels = Object.fromEntries(Object.entries(run.labels ?? {}).filter(([key]) => !key.startsWith("synth.")));
    if (run.pending?.length) throw new Error("This turn still waits for an answer, and its copy would ask again. Answer or cancel it first.");
    const copy = await post<Thread>(at`v1/threads/${thread}/fork`, { before_run: run.run_id });
    await sendOnce(`again/${run.run_id}`, [to, message.input], (id) => startRun({ ...to, ...message, labels, thread_id: copy.id, run_id: id }));
    draft.discard();
    go("chat", copy.id);
  }, { done: "Sent in a copy of the thread." });
  return (
    <>
      <Fields fields={fields} edits={draft.value} set={draft.set} />
      <p class="faint small">It goes to a copy of the conversation up to here. This thread stays as it is, and what its tools did is not undone.</p>
      <div><ChangeButton change={send} class="primary">{changedFields(fields, draft.value).length > 0 ? "Send the edit" : "Try again"}</ChangeButton></div>
    </>
  );
}

/** Shows the messages that have no run in this thread: it was copied or imported, or they were deleted. */
export function EarlierMessages({ thread, firstRun }: { thread: string; firstRun?: string }): JSX.Element {
  const { data, error } = useRead<Thread>(at`v1/threads/${thread}?before_run=${firstRun ?? ""}`);
  return (
    <>
      <Problem error={error} />
      {data?.messages?.map((message) => {
        const text = wordsOf(message);
        return text && (message.role === "user" ? <Said value={{ text }} /> : message.role === "assistant" && <Markdown text={text} />);
      })}
    </>
  );
}
