import type { JSX } from "preact";
import { useAddress } from "../data";
import { count } from "../format";

const pageSize = 10;

export interface Paging<T> {
  /** The items on show, each with its position in the whole list. */
  shown: [T, number][];
  /** Opens the page that has a position. */
  turnTo: (position: number) => void;
  pager: JSX.Element | null;
}

/** Pages a list that is held whole. The address keeps the page under `name`. */
export function usePaging<T>(name: string, all: T[]): Paging<T> {
  const [text, setText] = useAddress(name, "1");
  const pages = Math.max(1, Math.ceil(all.length / pageSize));
  const page = Math.min(pages, Math.max(1, Number.parseInt(text) || 1));
  const first = (page - 1) * pageSize;
  const shown = all.slice(first, first + pageSize).map((item, i): [T, number] => [item, first + i]);
  const pager = pages === 1 ? null : (
    <nav class="row" aria-label={`Pages of ${name}`}>
      <button type="button" disabled={page === 1} onClick={() => setText(String(page - 1))}>Previous {name}</button>
      <span class="faint">{first + 1}–{first + shown.length} of {count(all.length)}</span>
      <button type="button" disabled={page === pages} onClick={() => setText(String(page + 1))}>Next {name}</button>
    </nav>
  );
  return { shown, pager, turnTo: (position) => setText(String(Math.floor(position / pageSize) + 1)) };
}
