import { type RefObject, useLayoutEffect, useState } from "react";
import type { Geometry } from "./geometry";
import type { SeenText } from "./seenText";

/** Pixels above the line that is scrolled to. With fewer, the caret's margin would scroll again. */
const HEADROOM = 16;

/**
 * Adds to `seen` whatever lines are inside both the `scroller` and the window.
 * `showUnseen` scrolls to the first text that has not been, and gives its offset.
 */
export function useUnseenText(
  scroller: RefObject<HTMLElement | null>,
  geometry: Geometry | undefined,
  seen: SeenText | undefined,
) {
  const [hasUnseen, setHasUnseen] = useState(false);

  function recordVisible() {
    if (!geometry || !scroller.current) return undefined;
    const { top, bottom } = scroller.current.getBoundingClientRect();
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
    addEventListener("scroll", recordVisible, { signal, capture: true });
    addEventListener("resize", recordVisible, { signal });
    recordVisible();
    return () => listening.abort();
  }, [geometry, seen]);

  function showUnseen() {
    const offset = recordVisible();
    if (offset === undefined || !geometry || !scroller.current) return undefined;
    scroller.current.scrollTop = geometry.lineTop(offset) - HEADROOM;
    scroller.current.scrollIntoView({ block: "nearest" });
    recordVisible();
    return offset;
  }

  return { hasUnseen, showUnseen };
}
