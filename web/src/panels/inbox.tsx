import type { JSX } from "preact";
import { list } from "../api";
import { link, useLoad } from "../hooks";
import { PendingItem } from "../pending";
import type { Pending } from "../types";
import { Await, Empty, Page } from "../ui";

export function Inbox(): JSX.Element {
  const pending = useLoad("pending", () => list<Pending & { run_id: string; agent: string }>("v1/pending", "pending", 200), 2000);
  return (
    <Page title="Inbox" about="Approvals, questions and calls in doubt that runs are waiting on.">
      <Await for={pending}>
        {({ items, more }) => (
          <>
            {items.length === 0 && <Empty title="Nothing is waiting">A run that needs a person appears here.</Empty>}
            {items.map((item) => (
              <PendingItem key={item.run_id + item.id} runID={item.run_id} item={item} answered={pending.reload}>
                <a href={link("runs", item.run_id)}>{item.agent} · {item.run_id}</a>
              </PendingItem>
            ))}
            {more && <p class="faint">Older items appear as these are answered.</p>}
          </>
        )}
      </Await>
    </Page>
  );
}
