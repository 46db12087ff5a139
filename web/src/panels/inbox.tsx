import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { list } from "../api";
import { useFetched } from "../data";
import { count, when } from "../format";
import { link } from "../hooks";
import { PendingItem } from "../pending";
import type { Pending, Run } from "../types";
import { Await, Empty, Page } from "../ui";

type Listed = Pending & Pick<Run, "run_id" | "status" | "eval"> & { agent: string; input?: string; thread_id?: string; asked?: string };

const keyOf = (item: Listed): string => `${item.run_id}/${item.id}`;

const pageSize = 50;

export function Inbox(): JSX.Element {
  const [most, setMost] = useState(pageSize);
  const pending = useFetched(`inbox ${most}`, () => list<Listed>("v1/pending", "pending", most), { every: 2000, keep: true, fresh: true });
  const waiting = new Set(pending.data?.items.map(keyOf));

  // Cards keep their places: a new one goes at the end, and one that is answered stays until it is cleared.
  const cards = useRef(new Map<string, Listed>()).current;
  const [, setCleared] = useState(0);
  pending.data?.items.forEach((item) => cards.set(keyOf(item), item));
  const clear = (): void => {
    cards.clear();
    setCleared((n) => n + 1);
  };

  const more = !!pending.data?.more;
  const about = waiting.size === 0 ? "Nothing is waiting." : `${more ? "More than " : ""}${count(waiting.size)} waiting.`;
  return (
    <Page title="Inbox" about={pending.data && cards.size > 0 ? about : "Approvals, questions and calls in doubt."} tools={<button disabled={cards.size === waiting.size} onClick={clear}>Clear answered</button>}>
      <Await for={pending}>
        {() => (
          <div class="stack inbox">
            {cards.size === 0 && <Empty title="Nothing is waiting">A run that needs a person appears here.</Empty>}
            {[...cards].map(([key, item]) => (
              // With more pages, an item that is missing may only have moved to the next.
              <PendingItem key={key} run={item} item={item} gone={!more && !waiting.has(key)}><Origin item={item} /></PendingItem>
            ))}
            {more && <button onClick={() => setMost(most + pageSize)}>Show older items</button>}
          </div>
        )}
      </Await>
    </Page>
  );
}

const Origin = ({ item }: { item: Listed }): JSX.Element => (
  <>
    <div class="row small">
      <span class="faint">{item.agent}{item.asked && <> · <time dateTime={item.asked}>{when(item.asked)}</time></>}</span>
      {item.thread_id && <a href={link("chat", item.thread_id)}>Open the chat</a>}
      <a href={link("runs", item.run_id)}>Open the run</a>
    </div>
    {item.input && <blockquote class="asked">{item.input}</blockquote>}
  </>
);
