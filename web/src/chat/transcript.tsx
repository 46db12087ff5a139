import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** How near to the end, in pixels, a reader counts as being at it. */
const nearEnd = 80;

/** Keeps the end in view as it grows, unless the reader has scrolled up or asked for earlier turns. */
export function Transcript({ showEarlier, children }: { showEarlier?: () => void; children: ComponentChildren }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  // The turn that stays where it is while earlier ones load above it, until the reader scrolls.
  const anchor = useRef<{ turn: Element; top: number } | undefined>(undefined);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    let height = 0;
    const grown = new MutationObserver(() => {
      if (anchor.current) element.scrollTop += anchor.current.turn.getBoundingClientRect().top - anchor.current.top;
      else if (element.scrollTop + element.clientHeight >= height - nearEnd) element.scrollTop = element.scrollHeight;
      height = element.scrollHeight;
    });
    grown.observe(element, { childList: true, subtree: true, characterData: true });
    element.scrollTop = height = element.scrollHeight;
    const stop = new AbortController();
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (anchor.current = undefined), { signal: stop.signal, passive: true });
    return () => {
      grown.disconnect();
      stop.abort();
    };
  }, []);
  const earlier = (): void => {
    const turn = box.current?.querySelector(".turn");
    if (turn) anchor.current = { turn, top: turn.getBoundingClientRect().top };
    showEarlier?.();
  };
  return (
    <div class="transcript stack" role="log" aria-label="Conversation" tabIndex={0} ref={box}>
      {showEarlier && <button onClick={earlier}>Show earlier turns</button>}
      {children}
    </div>
  );
}
