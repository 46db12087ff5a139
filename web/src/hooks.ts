import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Route } from "./address";
import type { Agent, Identity, Setup } from "./types";

export { go, link, refine, useRoute, type Route } from "./address";

export interface Served extends Setup {
  agents: Agent[];
  me: Identity;
}

export const ServedContext = createContext<Served>({ agents: [], models: [], frameworks: [], started: "", me: { tenant: "", scopes: [], operator: false } });

export const useServed = (): Served => useContext(ServedContext);

/** Reports whether the caller has a scope. */
export const useScope = (scope: string): boolean => !!useServed().me.scopes?.includes(scope);

/** Returns the entrypoint that the address names, or else the first. */
export function useAgent(route: Route, otherwise?: string): string {
  const { agents } = useServed();
  return route.query.get("agent") ?? otherwise ?? agents[0]?.name ?? "";
}
