import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Agent, Setup } from "./types";

export interface Loaded<T> {
  data?: T;
  error?: Error;
  reload: () => void;
}

/** Loads something when key changes, and again every `every` ms while the page is in view. */
export function useLoad<T>(key: string, load: () => Promise<T>, every = 0): Loaded<T> {
  const [state, setState] = useState<{ key: string; data?: T; error?: Error }>({ key });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    const again = (): void => {
      if (wanted && every) timer = setTimeout(() => (document.hidden ? again() : attempt()), every);
    };
    const attempt = (): void =>
      void load()
        .then(
          (data) => wanted && setState({ key, data }),
          (error: Error) => wanted && setState((old) => ({ key, data: old.key === key ? old.data : undefined, error })),
        )
        .finally(again);
    attempt();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, round, every]);
  return { ...(state.key === key && state), reload: () => setRound((n) => n + 1) };
}

export interface Action {
  busy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

/** Keeps the state of something that a person sets going. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  return {
    ...state,
    run(work) {
      setState({ busy: true });
      work().then(
        () => setState({ busy: false }),
        (error: Error) => setState({ busy: false, error }),
      );
    },
  };
}

export interface Route {
  panel: string;
  id: string;
  query: URLSearchParams;
}

// The address holds what is on show, as #/panel/id?query, so any view can be shared.
function currentRoute(): Route {
  const [path = "", query] = location.hash.slice(2).split("?");
  const [panel, id = ""] = path.split("/");
  return { panel: panel || "chat", id: new URLSearchParams(`id=${id}`).get("id") ?? "", query: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const changed = (): void => setRoute(currentRoute());
    addEventListener("hashchange", changed);
    return () => removeEventListener("hashchange", changed);
  }, []);
  return route;
}

export function link(panel: string, id = "", query: Record<string, string> = {}): string {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return `#/${panel}${id && "/" + encodeURIComponent(id)}${given && "?" + given}`;
}

export function go(...to: Parameters<typeof link>): void {
  location.hash = link(...to);
}

/** Changes the query without adding to the history. */
export function refine(changes: Record<string, string>): void {
  const { panel, id, query } = currentRoute();
  location.replace(link(panel, id, { ...Object.fromEntries(query), ...changes }));
}

export interface Served extends Setup {
  agents: Agent[];
}

export const ServedContext = createContext<Served>({ agents: [], models: [], frameworks: [], started: "" });

export const useServed = (): Served => useContext(ServedContext);

/** Returns the entrypoint that the address names, or else the first. */
export function useAgent(route: Route, otherwise?: string): string {
  const { agents } = useServed();
  return route.query.get("agent") ?? otherwise ?? agents[0]?.name ?? "";
}
