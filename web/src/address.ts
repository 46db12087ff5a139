import { useLayoutEffect, useState } from "preact/hooks";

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
  useLayoutEffect(() => {
    const changed = (): void => setRoute(currentRoute());
    addEventListener("hashchange", changed);
    changed();
    return () => removeEventListener("hashchange", changed);
  }, []);
  return route;
}

export function link(panel: string, id = "", query: Record<string, string> = {}): string {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return `#/${panel}${id && "/" + encodeURIComponent(id)}${given && "?" + given}`;
}

// The browser's own event comes later, if at all. A field that shows the address would lose keystrokes until then.
const announce = (): void => void dispatchEvent(new Event("hashchange"));

export function go(...to: Parameters<typeof link>): void {
  location.hash = link(...to);
  announce();
}

/** Changes the query without adding to the history. */
export function refine(changes: Record<string, string>): void {
  const { panel, id, query } = currentRoute();
  history.replaceState(null, "", link(panel, id, { ...Object.fromEntries(query), ...changes }));
  announce();
}

/** Is useState for a part of the address's query. The value `otherwise` is left out of the address. */
export function useAddress(name: string, otherwise = ""): [string, (value: string) => void] {
  return [useRoute().query.get(name) ?? otherwise, (value) => refine({ [name]: value === otherwise ? "" : value })];
}
