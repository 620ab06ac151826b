import { useLayoutEffect, useRef } from "react";
import type { Geometry } from "./geometry";
import { keyName } from "./LabelButton";
import type { Target } from "./relationEdits";

/** The width of a key, with the gap after it. */
const WIDTH = 23;

interface Props {
  geometry: Geometry;
  targets: readonly Target[];
  /** The id of the target that Tab has reached. */
  aim: number | undefined;
}

/** The key of each span that the new relation can reach, above the span's last character. */
export function TargetKeys({ geometry, targets, aim }: Props) {
  const aimed = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    aimed.current?.scrollIntoView({ block: "nearest" });
  }, [aim]);
  const taken = new Map<number, number>();
  return targets.map(({ span, key }) => {
    const box = geometry.boxes(span).at(-1);
    if (!box) return null;
    // Spans that end together get their keys side by side, with the outer span's on the right.
    const before = taken.get(span.end) ?? 0;
    taken.set(span.end, before + 1);
    return (
      <kbd
        key={span.id}
        ref={span.id === aim ? aimed : undefined}
        className={span.id === aim ? "target-key aimed" : "target-key"}
        style={{ left: box.left + box.width - WIDTH * (before + 1), top: box.middle }}
        data-id={span.id}
      >
        {key ? keyName(key) : "·"}
      </kbd>
    );
  });
}
