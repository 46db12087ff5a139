import { ApiError, at, get, post } from "../api";
import type { Draft } from "../data";
import { queries } from "../read";
import type { Doc } from "../types";

type Shelf = "prompts" | "suites" | "scenarios" | "reports";

export interface Shelved<T> {
  documents: Doc<T>[];
}

export const shelfPath = (shelf: Shelf): string => at`v1/documents/${shelf}`;

export const documentPath = (shelf: Shelf, name: string): string => at`v1/documents/${shelf}/${name}`;

/** Returns a document as the server has it now, if it does. */
export async function latest<T>(shelf: Shelf, name: string): Promise<Doc<T> | undefined> {
  return (await get<Shelved<T>>(shelfPath(shelf))).documents.find((doc) => doc.name === name);
}

/** Saves over the revision that was read, so that one tab cannot undo another. It returns once the page shows the result. */
export async function store<T>(shelf: Shelf, name: string, revision: number, value: T): Promise<void> {
  await post(documentPath(shelf, name), { revision, value });
  await queries.invalidateQueries({ queryKey: [shelfPath(shelf)] });
}

export const refusal = (message: string, suggestion: string): Error => new ApiError(message, 409, suggestion);

/** Discards a draft that has been saved. If more was typed meanwhile it stays, with the changes in `rebased`. */
export function settle<T>(draft: Draft<T>, rebased: Partial<T> = {}): void {
  let typedSince = false;
  draft.set((now) => {
    typedSince = JSON.stringify(now) !== JSON.stringify(draft.value);
    return { ...now, ...rebased };
  });
  if (!typedSince) draft.discard();
}
