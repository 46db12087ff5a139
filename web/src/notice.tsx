import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isUnreachable } from "./api";
import { queries } from "./read";
import { Problem } from "./ui";

// The page shows the outcome of the latest change only.
type Outcome = string | Error | undefined;

const shownFor = 6000;
const unanswered = "The server is back, but gave no reply to your last change. Check whether it was made.";
let show: (outcome: Outcome) => void = () => {};

/** Shows the outcome of a change in place of the last one. Undefined clears it. */
export const notify = (outcome: Outcome): void => show(outcome);

/** Shows a success for a few seconds, and an error until the person edits, leaves or tries again. */
export function Notice(): JSX.Element {
  const [outcome, setOutcome] = useState<Outcome>();
  show = setOutcome;
  const box = useRef<HTMLDivElement>(null);
  // Opening the popover anew puts it above any dialog.
  useLayoutEffect(() => [false, true].forEach((open) => box.current?.togglePopover(open)), [outcome]);
  useEffect(() => {
    const clear = (): void => setOutcome(undefined);
    if (!(outcome instanceof Error)) {
      const timer = setTimeout(clear, shownFor);
      return () => clearTimeout(timer);
    }
    const stop = new AbortController();
    for (const type of ["input", "hashchange"]) addEventListener(type, clear, { signal: stop.signal });
    const unreachable = isUnreachable(outcome);
    const unsubscribe = queries.getQueryCache().subscribe((event) => {
      if (unreachable && event.type === "updated" && event.action.type === "success") setOutcome(new Error(unanswered));
    });
    return () => {
      stop.abort();
      unsubscribe();
    };
  }, [outcome]);
  return (
    <div class="notice" popover="manual" ref={box}>
      <div role="status">{typeof outcome === "string" && <p class="card">{outcome}</p>}</div>
      {outcome instanceof Error && <div class="card row"><Problem error={outcome} always /><button onClick={() => setOutcome(undefined)}>Dismiss</button></div>}
    </div>
  );
}
