import { useMutation } from "@tanstack/preact-query";
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { notify } from "./notice";
import { queries } from "./read";

/** The longest time between the two clicks of a double click, in milliseconds. */
const doubleClickTime = 500;

export interface Change<A = void> {
  /** Makes the change, unless it is under way or has just been made. */
  run: (arg: A) => void;
  busy: boolean;
}

export interface ChangeOptions<A, R> {
  /** What the page says when the change has been made. */
  done: string | ((result: R, arg: A) => string);
}

/**
 * Returns the way to make a change. The page reports its outcome, and reads again all that is on show.
 * What follows a success, such as discarding a draft or opening another page, goes at the end of `work`.
 */
export function useChange<A = void, R = unknown>(work: (arg: A) => Promise<R>, { done }: ChangeOptions<A, R>): Change<A> {
  // State changes only with the next render, so a ref is what stops a second call.
  const locked = useRef(false);
  const [busy, setBusy] = useState(false);
  const { mutateAsync } = useMutation({
    mutationFn: work,
    onSettled: () => void queries.invalidateQueries(),
  });
  const run = (arg: A): void => {
    if (locked.current) return;
    locked.current = true;
    setBusy(true);
    notify(undefined);
    const reported = mutateAsync(arg).then((result) => notify((typeof done === "string" ? done : done(result, arg)) || undefined), notify);
    void Promise.allSettled([reported, new Promise((wake) => setTimeout(wake, doubleClickTime))]).then(() => {
      locked.current = false;
      setBusy(false);
    });
  };
  return { run, busy };
}

type ButtonProps<A> = {
  change: Change<A>;
  /** Makes this its form's submit button. The form then calls change.run, once its fields are valid. */
  submit?: boolean;
  class?: string;
  title?: string;
  disabled?: boolean;
  arg?: A;
  children: ComponentChildren;
};

let lastClick = { time: -Infinity, x: 0, y: 0 };

/** Has the page ignore the second click, if this one turns out to be the first of a double click. */
export function guardPointer(e: MouseEvent): void {
  if (e.detail > 0) lastClick = { time: e.timeStamp, x: e.clientX, y: e.clientY };
}

/** A button that makes a change, with `arg` if the change takes one. */
export function ChangeButton<A = void>({ change, arg, submit, disabled, children, ...rest }: ButtonProps<A>): JSX.Element {
  const clicked = (e: MouseEvent): void => {
    guardPointer(e);
    if (!submit) change.run(arg as A);
  };
  return <button {...rest} type={submit ? "submit" : "button"} disabled={disabled || change.busy} onClick={clicked}>{children}</button>;
}

// The first click of a double click may put something else under the pointer. The second must not reach it.
addEventListener("click", (e) => {
  const near = Math.hypot(e.clientX - lastClick.x, e.clientY - lastClick.y) < 12;
  if (e.detail === 0 || !near || e.timeStamp - lastClick.time > doubleClickTime) return;
  e.preventDefault();
  e.stopPropagation();
}, { capture: true });
