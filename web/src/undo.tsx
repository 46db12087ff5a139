import type { JSX } from "preact";
import { at, get, post } from "./api";
import { Confirm } from "./confirm";
import { ChangeButton, useChange, useRead } from "./data";
import { whyLeft } from "./outlook";
import { Await, Badge } from "./ui";

interface PlannedUndo {
  step: string;
  name: string;
  input?: unknown;
  reason?: string;
}

/** A button that says what undoing a run would do, and then offers to do it. */
export function Undo({ runID }: { runID: string }): JSX.Element {
  return <Confirm label="Undo…" title="Undo this run?">{(close) => <Preview path={at`v1/runs/${runID}/undo`} close={close} />}</Confirm>;
}

function Preview({ path, close }: { path: string; close: () => void }): JSX.Element {
  const preview = useRead<{ writes: PlannedUndo[] }>(path, { fresh: true });
  const undo = useChange(async () => {
    if (JSON.stringify(await get(path)) !== JSON.stringify(preview.data)) throw new Error("The run has changed since this list was made. Check the new list.");
    await post(path);
    close();
  }, { done: "The run is being undone." });
  return (
    <Await for={preview}>
      {({ writes }) => writes.length === 0 ? <p>The run has no write that is still in effect.</p> : (
        <>
          <p>Its writes are taken in this order. Afterwards the run cannot go on.</p>
          <ol class="stack">{writes.map((write) => <Write key={write.step} write={write} />)}</ol>
          <div><ChangeButton change={undo} class="danger">Undo the run</ChangeButton></div>
        </>
      )}
    </Await>
  );
}

function Write({ write: { name, input, reason } }: { write: PlannedUndo }): JSX.Element {
  const unknown = reason === "unknown";
  return (
    <li>
      <b>{name}</b> <Badge word={unknown ? "taken back if it has an undo" : reason ? "stays" : "taken back"} /> <span class="faint">{whyLeft[reason ?? ""]}</span>
      <code class="faint clamp">{JSON.stringify(input)}</code>
    </li>
  );
}
