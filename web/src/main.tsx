import { QueryClientProvider } from "@tanstack/preact-query";
import { render, type JSX } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { ApiError, get, list, setKey } from "./api";
import { go, link, ServedContext, useLoad, useRoute, type Route, type Served } from "./hooks";
import { Notice } from "./notice";
import { AgentCore } from "./panels/agentcore";
import { Chat } from "./panels/chat";
import { Compare } from "./panels/compare";
import { Evals, Scenarios } from "./panels/evals";
import { Flow } from "./panels/flow";
import { Inbox } from "./panels/inbox";
import { Prompts } from "./panels/prompts";
import { Runs } from "./panels/runs";
import { Telemetry } from "./panels/telemetry";
import { Tools } from "./panels/tools";
import { Verification } from "./panels/verification";
import { queries } from "./read";
import "./style.css";
import type { Agent, Run, Setup } from "./types";
import { Empty, Form, Problem } from "./ui";

interface Panel {
  id: string;
  title: string;
  group: string;
  /** Pressing g and then this key opens the panel. */
  key: string;
  View: (props: { route: Route }) => JSX.Element;
}

const panels: Panel[] = [
  { id: "chat", title: "Chat", group: "Build", key: "c", View: Chat },
  { id: "tools", title: "Tools", group: "Build", key: "t", View: Tools },
  { id: "prompts", title: "Prompts", group: "Build", key: "p", View: Prompts },
  { id: "compare", title: "A/B", group: "Build", key: "a", View: Compare },
  { id: "evals", title: "Evals", group: "Test", key: "e", View: Evals },
  { id: "scenarios", title: "Scenarios", group: "Test", key: "s", View: Scenarios },
  { id: "inbox", title: "Inbox", group: "Operate", key: "i", View: Inbox },
  { id: "runs", title: "Runs", group: "Operate", key: "r", View: Runs },
  { id: "flow", title: "Flow", group: "Operate", key: "f", View: Flow },
  { id: "telemetry", title: "Telemetry", group: "Operate", key: "m", View: Telemetry },
  { id: "verification", title: "Verification", group: "Operate", key: "v", View: Verification },
  { id: "agentcore", title: "AgentCore", group: "Operate", key: "w", View: AgentCore },
];

async function loadServed(): Promise<Served & { paused: number }> {
  const setup = await get<Setup>("v1/setup");
  const [agents, paused, inDoubt] = await Promise.all([
    list<Agent>("v1/agents", "agents", 1000),
    list<Run>("v1/runs?status=paused", "runs", 99),
    list<Run>("v1/runs?label=synth.in_doubt=true", "runs", 99),
  ]);
  const needy = new Set([...paused.items, ...inDoubt.items].map((run) => run.run_id));
  return { ...setup, agents: agents.items, paused: Math.min(needy.size, 99) };
}

function App(): JSX.Element {
  const route = useRoute();
  const [locked, setLocked] = useState(false);
  const served = useLoad("served", loadServed, locked ? 0 : 2500);
  useEffect(() => setLocked(served.error instanceof ApiError && served.error.status === 401), [served.error]);
  const panel = panels.find((p) => p.id === route.panel);
  useEffect(() => void (document.title = `${panel?.title ?? "Not found"} · Synth`), [panel]);
  useShortcuts();
  const reloaded = useChanged(served.data?.started);
  if (locked) return <SignIn error={served.error} signedIn={served.reload} />;
  return (
    <>
      <nav class="side" aria-label="Panels">
        <a class="brand" href={link("chat")}><img src="assets/icon.svg" alt="" />Synth</a>
        {[...Map.groupBy(panels.filter((p) => p.View !== AgentCore || served.data?.agentcore), (p) => p.group)].map(([group, members]) => (
          <div>
            <h4>{group}</h4>
            {members.map((p) => (
              <a href={link(p.id)} aria-current={p === panel && "page"} title={`Press g, then ${p.key}`}>
                {p.title}{p.id === "inbox" && !!served.data?.paused && <span class="badge wait">{served.data.paused}</span>}
              </a>
            ))}
          </div>
        ))}
        <span class="grow" />
        {reloaded && <p class="good small" role="status">The agents were reloaded.</p>}
        <button onClick={switchTheme}>Light or dark</button>
      </nav>
      <main>
        <Problem error={served.error ?? (served.data?.notice ? { message: served.data.notice } : null)} />
        {served.data && (
          <ServedContext.Provider value={served.data}>
            {panel ? <Guarded key={panel.id} panel={panel} route={route} /> : <Empty title="There is no such page">Pick a panel on the left.</Empty>}
          </ServedContext.Provider>
        )}
      </main>
    </>
  );
}

function Guarded({ panel, route }: { panel: Panel; route: Route }): JSX.Element {
  const [error] = useErrorBoundary(console.error) as [Error | undefined, unknown];
  return error ? <Problem error={{ message: `This panel cannot show its data: ${error.message}`, suggestion: "Reload the page." }} /> : <panel.View route={route} />;
}

/** Reports for a few seconds that a value has changed. */
function useChanged(value?: string): boolean {
  const last = useRef(value);
  const [changed, setChanged] = useState(false);
  useEffect(() => {
    setChanged(last.current !== undefined);
    last.current = value;
    const timer = setTimeout(() => setChanged(false), 5000);
    return () => clearTimeout(timer);
  }, [value]);
  return changed;
}

function useShortcuts(): void {
  useEffect(() => {
    let previous = "";
    const pressed = (e: KeyboardEvent): void => {
      const field = e.target instanceof HTMLElement && e.target.matches("input, textarea, select") ? e.target : undefined;
      if (e.key === "Escape") field?.blur();
      if (field || e.ctrlKey || e.metaKey || e.altKey) return;
      const panel = previous === "g" && panels.find((p) => p.key === e.key);
      previous = e.key;
      if (!panel) return;
      e.preventDefault();
      go(panel.id);
    };
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, []);
}

function SignIn({ error, signedIn }: { error?: Error; signedIn: () => void }): JSX.Element {
  const [key, setTyped] = useState("");
  const [tried, setTried] = useState(false);
  return (
    <Form class="card stack sign-in" submit={() => { setKey(key.trim()); setTried(true); signedIn(); }}>
      <h1>This server needs a key</h1>
      <p class="faint">Give its SYNTH_API_KEY, or one from synth keys create. It is kept until this tab closes.</p>
      <input type="password" name="Key" aria-label="Key" autocomplete="off" required autofocus value={key} onInput={(e) => setTyped(e.currentTarget.value)} />
      <button class="primary">Open the dashboard</button>
      {tried && <Problem error={error} />}
    </Form>
  );
}

function switchTheme(): void {
  const dark = (document.documentElement.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  localStorage.setItem("synth-theme", (document.documentElement.style.colorScheme = dark ? "light" : "dark"));
}

document.documentElement.style.colorScheme = localStorage.getItem("synth-theme") ?? "";
render(<QueryClientProvider client={queries}><App /><Notice /></QueryClientProvider>, document.body);
