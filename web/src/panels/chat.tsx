import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { at, get, list, newID, startRun } from "../api";
import { count, dollars, pretty, sum, textOf, tokens, totalCost, when } from "../format";
import { go, link, refine, useAction, useAgent, useLoad, useServed, type Route } from "../hooks";
import { isGoing, useRun } from "../live";
import { Markdown } from "../markdown";
import { Reply } from "../reply";
import type { Part, Run, Thread } from "../types";
import { AgentChoice, Beside, Choice, download, Empty, Form, Page, Problem, Sparkline } from "../ui";

export function Chat({ route }: { route: Route }): JSX.Element {
  const { agents, models, frameworks } = useServed();
  const [most, setMost] = useState(30);
  const threads = useLoad("threads", () => list<Thread>("v1/threads", "threads", 100), 4000);
  const turns = useLoad(`${route.id} ${most}`, async () => (route.id ? list<Run>(at`v1/runs?thread_id=${route.id}`, "runs", most) : { items: [], more: false }), 4000);
  const runs = turns.data?.items.toReversed() ?? [];
  const agent = useAgent(route, runs.at(-1)?.name);
  const variant = { model: route.query.get("model") ?? "", framework: route.query.get("framework") ?? "" };
  const exporting = useAction();
  const send = async (input: string, files: Part[]): Promise<void> => {
    const thread = route.id || newID();
    await startRun({ agent, input, files, thread_id: thread, variant });
    go("chat", thread, Object.fromEntries(route.query));
    turns.reload();
    threads.reload();
  };
  const described = agents.find((a) => a.name === agent);
  const items = threads.data?.items.map((t) => ({ href: link("chat", t.id), title: t.title || "Untitled", note: when(t.updated), current: t.id === route.id }));
  return (
    <Page
      title="Chat"
      about={described?.description}
      tools={
        <>
          <AgentChoice value={agent} />
          <Choice label="Model" value={variant.model} set={(model) => refine({ model })} options={models} none={described?.model ?? "its own"} />
          {frameworks.length > 0 && <Choice label="Framework" value={variant.framework} set={(framework) => refine({ framework })} options={frameworks} none="its own" />}
        </>
      }
    >
      <Beside add={<a class="button" href={link("chat", "", Object.fromEntries(route.query))}>New thread</a>} items={items ?? []}>
        {runs.length > 0 && (
          <div class="row small">
            <span class="faint">{count(sum(runs.map((run) => tokens(run.usage))))} tokens · {dollars(totalCost(runs))}{turns.data?.more && " in the turns shown"}</span>
            <Sparkline label="Cost of each turn" values={runs.map((run) => run.cost_usd ?? 0)} />
            <span class="grow" />
            <button onClick={() => exporting.run(async () => download(`thread-${route.id}.json`, pretty(await get(at`v1/threads/${route.id}`))))}>Export</button>
          </div>
        )}
        <Problem error={turns.error ?? exporting.error} />
        <Transcript>
          {turns.data?.more && <button onClick={() => setMost(most * 2)}>Show earlier turns</button>}
          {!route.id && <Empty title={agent ? `Talk to ${agent}` : "No agent is being served"}>{agent ? "Each turn is a stored run that you can inspect, fork or make into a test." : "Start this with a target: synth ui agent.yaml"}</Empty>}
          {route.id && turns.data && runs.length === 0 && <Messages thread={route.id} />}
          {runs.map((run) => <Turn key={run.run_id} id={run.run_id} stopped={() => { turns.reload(); threads.reload(); }} />)}
        </Transcript>
        <Composer send={send} />
      </Beside>
    </Page>
  );
}

/** Keeps the end in view as it grows, unless the reader has scrolled up. */
function Transcript({ children }: { children: preact.ComponentChildren }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    let height = 0;
    const grown = new MutationObserver(() => {
      if (element.scrollTop + element.clientHeight >= height - 80) element.scrollTop = element.scrollHeight;
      height = element.scrollHeight;
    });
    grown.observe(element, { childList: true, subtree: true, characterData: true });
    return () => grown.disconnect();
  }, []);
  return <div class="transcript stack" role="log" ref={box}>{children}</div>;
}

function Turn({ id, stopped }: { id: string; stopped: () => void }): JSX.Element {
  const live = useRun(id);
  const wasGoing = useRef(false);
  const going = isGoing(live.run?.status);
  useEffect(() => {
    if (wasGoing.current && !going) stopped();
    wasGoing.current = going;
  }, [going]);
  const input = live.run?.input;
  return (
    <>
      {input && <div class="said">{textOf(input)}{input.files?.map((file) => <span class="badge">{file.name}</span>)}</div>}
      <Reply live={live} />
    </>
  );
}

/** Shows a thread whose runs are gone, or that was imported. */
function Messages({ thread }: { thread: string }): JSX.Element {
  const { data, error } = useLoad(thread, () => get<Thread>(at`v1/threads/${thread}`));
  return (
    <>
      <Problem error={error} />
      {data?.messages?.map(({ role, parts }) => {
        const text = parts.map((part) => (part.kind === "text" ? part.text : "")).join("");
        return text && (role === "user" ? <div class="said">{text}</div> : role === "assistant" && <Markdown text={text} />);
      })}
    </>
  );
}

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

function Composer({ send }: { send: (input: string, files: Part[]) => Promise<void> }): JSX.Element {
  const [text, setText] = useState("");
  const [files, setFiles] = useState<File[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  const action = useAction();
  const ready = !action.busy && (text.trim() !== "" || files.length > 0);
  const submit = (): void => {
    if (!ready) return;
    action.run(async () => {
      await send(text, await Promise.all(files.map(attachment)));
      setText("");
      setFiles([]);
    });
  };
  const onKeyDown = (e: KeyboardEvent): void => {
    if (e.key !== "Enter" || e.shiftKey || e.isComposing) return;
    e.preventDefault();
    submit();
  };
  return (
    <Form class="card composer stack" submit={submit}>
      <Problem error={action.error} />
      <textarea name="Message" aria-label="Message" rows={2} autofocus placeholder="Enter sends, and Shift+Enter adds a line" value={text} onInput={(e) => setText(e.currentTarget.value)} onKeyDown={onKeyDown} />
      <div class="row">
        <input type="file" multiple hidden ref={picker} onChange={(e) => { setFiles([...files, ...(e.currentTarget.files ?? [])]); e.currentTarget.value = ""; }} />
        <button type="button" onClick={() => picker.current?.click()}>Attach</button>
        {files.map((file) => <button type="button" title="Remove" onClick={() => setFiles(files.filter((other) => other !== file))}>{file.name} ×</button>)}
        <span class="grow" />
        <button class="primary" disabled={!ready}>Send</button>
      </div>
    </Form>
  );
}
