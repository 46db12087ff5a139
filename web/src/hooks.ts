import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Route } from "./address";
import type { Loaded } from "./read";
import type { Agent, Setup } from "./types";

export { go, link, refine, useRoute, type Route } from "./address";
export type { Loaded };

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
