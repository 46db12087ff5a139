// How a screen reads from the server, changes something, and keeps what is typed or shown.

export { useAddress } from "./address";
export { ChangeButton, useChange, type Change } from "./change";
export { sendOnce, useDraft, type Draft } from "./draft";
export { useFetched, usePages, useRead, type Loaded, type Paged } from "./read";
