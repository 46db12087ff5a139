import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { guardPointer } from "./change";

interface Props {
  /** The text of the button that opens the dialog. */
  label: string;
  title: string;
  /** Draws the dialog's content, only while it is open. */
  children: (close: () => void) => ComponentChildren;
}

/** A button that opens a dialog, for a change that a person should read about first. */
export function Confirm({ label, title, children }: Props): JSX.Element {
  const [open, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), [open]);
  const close = (): void => dialog.current?.close();
  const opened = (e: MouseEvent): void => {
    guardPointer(e);
    setOpen(true);
  };
  return (
    <>
      <button type="button" onClick={opened}>{label}</button>
      {open && (
        <dialog class="card" ref={dialog} aria-label={title} onClose={() => setOpen(false)}>
          <div class="stack">
            <div class="row one-line"><h2 class="grow">{title}</h2><button type="button" onClick={close}>Close</button></div>
            {children(close)}
          </div>
        </dialog>
      )}
    </>
  );
}
