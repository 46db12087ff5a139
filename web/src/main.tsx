import { QueryClientProvider } from "@tanstack/preact-query";
import { render, type JSX } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { ApiError, askedTenant, get, isUnreachable, list } from "./api";
import { useFetched, useRead } from "./data";
import { setDraftOwner } from "./draft";
import { go, link, ServedContext, useRoute, type Route, type Served } from "./hooks";
import { Notice } from "./notice";
import { AgentCore } from "./panels/agentcore";
import { Chat } from "./panels/chat";
import { Compare } from "./panels/compare";
import { Documents } from "./panels/documents";
import { Evals, Scenarios } from "./panels/evals";
import { Flow } from "./panels/flow";
import { Inbox } from "./panels/inbox";
import { Prompts } from "./panels/prompts";
import { Runs } from "./panels/runs";
import { Schedules } from "./panels/schedules";
import { Telemetry } from "./panels/telemetry";
import { Tools } from "./panels/tools";
import { Verification } from "./panels/verification";
import { queries } from "./read";
import { openTenant, Session, SignIn } from "./session";
import "./style.css";
import type { Agent, Identity, Setup } from "./types";
import { Empty, Problem } from "./ui";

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
  { id: "documents", title: "Documents", group: "Build", key: "d", View: Documents },
  { id: "prompts", title: "Prompts", group: "Build", key: "p", View: Prompts },
  { id: "compare", title: "A/B", group: "Build", key: "a", View: Compare },
  { id: "evals", title: "Evals", group: "Test", key: "e", View: Evals },
  { id: "scenarios", title: "Scenarios", group: "Test", key: "s", View: Scenarios },
  { id: "inbox", title: "Inbox", group: "Operate", key: "i", View: Inbox },
  { id: "runs", title: "Runs", group: "Operate", key: "r", View: Runs },
  { id: "schedules", title: "Schedules", group: "Operate", key: "h", View: Schedules },
  { id: "flow", title: "Flow", group: "Operate", key: "f", View: Flow },
  { id: "telemetry", title: "Telemetry", group: "Operate", key: "m", View: Telemetry },
  { id: "verification", title: "Verification", group: "Operate", key: "v", View: Verification },
  { id: "agentcore", title: "AgentCore", group: "Operate", key: "w", View: AgentCore },
];

async function loadServed(): Promise<Served> {
  const [setup, me, agents] = await Promise.all([get<Setup>("v1/setup"), get<Identity>("v1/me"), list<Agent>("v1/agents", "agents", 1000)]);
  setDraftOwner(JSON.stringify([me.name, me.user]));
  return { ...setup, me, agents: agents.items };
}

const mostCounted = 99;

/** Shows how many runs need a person. */
function InboxCount(): JSX.Element | null {
  const { data } = useRead<{ runs: number; more?: boolean }>(`v1/pending/count?limit=${mostCounted}`, { every: 2500 });
  return data?.runs ? <span class="badge wait" title="Runs that need a person">{data.runs}{data.more && "+"}</span> : null;
}

function App(): JSX.Element {
  const route = useRoute();
  const [refusal, setRefusal] = useState<ApiError>();
  const served = useFetched(refusal ? null : "served", loadServed, { every: 2500 });
  const { error } = served;
  useEffect(() => void (error instanceof ApiError && (error.status === 401 || error.status === 403) && setRefusal(error)), [error]);
  const [menuOpen, setMenuOpen] = useState(false);
  useEffect(() => setMenuOpen(false), [route]);
  const panel = panels.find((p) => p.id === route.panel);
  useEffect(() => void (document.title = `${panel?.title ?? "Not found"} · Synth`), [panel]);
  useShortcuts();
  const reloaded = useChanged(served.data?.started);
  if (refusal) return <main><SignIn refusal={refusal} /></main>;
  return (
    <>
      <button class="skip" onClick={() => document.querySelector("main")?.focus()}>Skip to the page</button>
      <nav class={menuOpen ? "side open" : "side"} aria-label="Panels">
        <a class="brand" href={link("chat")}><img src="assets/icon.svg" alt="" />Synth</a>
        <a class="phone" href={link("inbox")}>Inbox{served.data && <InboxCount />}</a>
        <button class="phone" aria-expanded={menuOpen} onClick={() => setMenuOpen(!menuOpen)}>Menu</button>
        {[...Map.groupBy(panels.filter((p) => p.View !== AgentCore || served.data?.agentcore), (p) => p.group)].map(([group, members]) => (
          <div>
            <h4>{group}</h4>
            {members.map((p) => (
              <a href={link(p.id)} aria-current={p === panel && "page"} title={`Press g, then ${p.key}`}>
                {p.title}{p.id === "inbox" && served.data && <InboxCount />}
              </a>
            ))}
          </div>
        ))}
        <span class="grow" />
        {reloaded && <p class="good small" role="status">The agents were reloaded.</p>}
        {served.data && <Session me={served.data.me} />}
        <button onClick={switchTheme}>Light or dark</button>
      </nav>
      {isUnreachable(error) && <div class="offline"><Problem error={error} always /></div>}
      <main tabIndex={-1}>
        <Problem error={error ?? (served.data?.notice ? { message: served.data.notice } : null)} />
        {error && !served.data && askedTenant && <div><button onClick={() => openTenant("")}>Leave the tenant {askedTenant}</button></div>}
        {served.data && (
          <ServedContext.Provider value={served.data}>
            {panel ? <Guarded key={panel.id} panel={panel} route={route} /> : <Empty title="There is no such page">Pick a panel from the menu.</Empty>}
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

function switchTheme(): void {
  const dark = (document.documentElement.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  localStorage.setItem("synth-theme", (document.documentElement.style.colorScheme = dark ? "light" : "dark"));
}

document.documentElement.style.colorScheme = localStorage.getItem("synth-theme") ?? "";
render(<QueryClientProvider client={queries}><App /><Notice /></QueryClientProvider>, document.body);
