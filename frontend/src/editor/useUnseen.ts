import { type RefObject, useLayoutEffect, useState } from "react";
import type { Geometry } from "./geometry";
import type { Seen } from "./seen";

/** Pixels above the line that is scrolled to. With fewer, the caret's margin would scroll again. */
const HEADROOM = 16;

/**
 * Adds to `seen` whatever lines are inside both the scrolling `stage` and the window.
 * `showUnseen` scrolls to the first text that has not been, and gives its offset.
 */
export function useUnseen(
  stage: RefObject<HTMLElement | null>,
  geometry: Geometry | undefined,
  seen: Seen | undefined,
) {
  const [hasUnseen, setHasUnseen] = useState(false);

  function look() {
    if (!geometry || !stage.current) return undefined;
    const { top, bottom } = stage.current.getBoundingClientRect();
    const lines = seen && geometry.wholeLines(Math.max(top, 0), Math.min(bottom, innerHeight));
    if (lines) seen.add(lines);
    const offset = seen?.firstUnseen(geometry.text);
    setHasUnseen(offset !== undefined);
    return offset;
  }

  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    // An element's scroll events do not bubble.
    addEventListener("scroll", look, { signal, capture: true });
    addEventListener("resize", look, { signal });
    look();
    return () => listening.abort();
  }, [geometry, seen]);

  function showUnseen() {
    const offset = look();
    if (offset === undefined || !geometry || !stage.current) return undefined;
    stage.current.scrollTop = geometry.lineTop(offset) - HEADROOM;
    stage.current.scrollIntoView({ block: "nearest" });
    look();
    return offset;
  }

  return { hasUnseen, showUnseen };
}
