import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { startRun, type RunRequest } from "../api";
import { ChangeButton, sendOnce, useAddress, useChange, useDraft } from "../data";
import { moveDraft } from "../draft";
import { go } from "../hooks";
import { notify } from "../notice";
import type { Part } from "../types";
import { Form } from "../ui";

/** Who a chat's next message goes to. */
export type Recipient = Pick<RunRequest, "agent" | "variant">;

const largestFile = 20 << 20;

function attachment(file: File): Promise<Part> {
  return new Promise((resolve, reject) => {
    if (file.size > largestFile) return reject(new Error(`${file.name} is larger than 20 MiB.`));
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.onload = () => resolve({
      kind: file.type.startsWith("image/") ? "image" : "file", name: file.name, media_type: file.type || "text/plain", data: String(reader.result).split(",").at(-1),
    });
    reader.readAsDataURL(file);
  });
}

const whenBusy = { steer: "Tell it now", queue: "After this turn", interrupt: "Interrupt it" };

const draftKeys = (thread: string): [string, string] => [`chat/${thread}/text`, `chat/${thread}/files`];

/** Writes a message to a thread, or to a new one if `thread` is empty. Each thread has its own draft. */
export function Composer({ thread, to, busy }: { thread: string; to: Recipient; busy: boolean }): JSX.Element {
  const [textKey, filesKey] = draftKeys(thread);
  const text = useDraft(textKey, "");
  const files = useDraft<Part[]>(filesKey, []);
  const [ifBusy, setIfBusy] = useAddress("if_busy", "steer");
  const picker = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  // On a phone the keyboard would cover the thread.
  useEffect(() => void (matchMedia("(pointer: fine)").matches && box.current?.focus()), []);

  const send = useChange(async () => {
    const [input, attached, address] = [text.value, files.value, location.hash];
    const { run, ids } = await sendOnce(`chat/${thread}`, [to, input, attached.map((file) => file.name)], async (id) => {
      const ids = { run: id, thread: thread || id };
      return { ids, run: await startRun({ ...to, input, files: attached, run_id: ids.run, thread_id: ids.thread, if_busy: busy ? ifBusy : "queue" }) };
    });
    // What was typed or attached in the meantime stays.
    text.set((latest) => (latest.startsWith(input) ? latest.slice(input.length).trimStart() : latest));
    files.set((latest) => latest.filter((file) => !attached.includes(file)));
    if (!thread && location.hash === address) {
      draftKeys("").forEach((key, i) => moveDraft(key, draftKeys(ids.thread)[i] ?? key));
      go("chat", ids.thread);
    }
    if (run.run_id !== ids.run) return "The agent will read your message before its next step.";
    return !busy ? "" : ifBusy === "interrupt" ? "The earlier turn is stopping, and your message is next." : "Your message is queued.";
  }, { done: (outcome) => outcome });

  const ready = to.agent !== "" && (text.value.trim() !== "" || files.value.length > 0);
  const submit = (): void => void (ready && send.run());
  const onKeyDown = (e: KeyboardEvent): void => {
    if (e.key !== "Enter" || e.shiftKey || e.isComposing) return;
    e.preventDefault();
    submit();
  };
  const attach = (input: HTMLInputElement): void => {
    Promise.all([...(input.files ?? [])].map(attachment)).then((added) => files.set((latest) => [...latest, ...added]), notify);
    input.value = "";
  };
  return (
    <Form class="card composer stack" submit={submit}>
      <textarea ref={box} name="Message" aria-label="Message" rows={2} placeholder="Write a message" title="Enter sends, and Shift+Enter adds a line" value={text.value} onInput={(e) => text.set(e.currentTarget.value)} onKeyDown={onKeyDown} />
      <div class="row">
        <input type="file" multiple hidden ref={picker} onChange={(e) => attach(e.currentTarget)} />
        <button type="button" onClick={() => picker.current?.click()}>Attach</button>
        {files.value.map((file) => <button type="button" class="file" title="Remove" onClick={() => files.set(files.value.filter((other) => other !== file))}>{file.name} ×</button>)}
        <span class="grow" />
        {busy && (
          <select aria-label="While the agent works" value={ifBusy} onChange={(e) => setIfBusy(e.currentTarget.value)}>
            {Object.entries(whenBusy).map(([choice, label]) => <option value={choice}>{label}</option>)}
          </select>
        )}
        <ChangeButton change={send} submit class="primary" disabled={!ready}>Send</ChangeButton>
      </div>
    </Form>
  );
}
