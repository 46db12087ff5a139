import { useRef, useState } from "preact/hooks";

export interface Steady<T> {
  items: T[];
  /** The handlers for the element that holds the list. */
  holder: { onPointerEnter: () => void; onPointerLeave: () => void };
}

/** Keeps a list's rows in their places while the pointer is over it. They are still updated, and may be added at the end. */
export function useSteady<T>(latest: T[], keyOf: (item: T) => string): Steady<T> {
  const [held, setHeld] = useState(false);
  const shown = useRef(latest);
  if (held && shown.current.length > 0) {
    const byKey = new Map(latest.map((item) => [keyOf(item), item]));
    const known = new Set(shown.current.map(keyOf));
    const last = latest.findLastIndex((item) => known.has(keyOf(item)));
    shown.current = [...shown.current.map((item) => byKey.get(keyOf(item)) ?? item), ...latest.slice(last + 1)];
  } else {
    shown.current = latest;
  }
  return { items: shown.current, holder: { onPointerEnter: () => setHeld(true), onPointerLeave: () => setHeld(false) } };
}
