import { type RefObject, useLayoutEffect, useState } from "react";
import { Geometry } from "./geometry";
import type { LineMetrics } from "./spanLayout";
import type { Text } from "./text";

/** The geometry of the text in `element`, measured again when the text or its layout changes. */
export function useGeometry(
  element: RefObject<HTMLElement | null>,
  text: Text,
  { lineHeight, overhang }: LineMetrics,
) {
  const [geometry, setGeometry] = useState<Geometry>();
  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    let latest = new Geometry(node, text, overhang);
    setGeometry(latest);
    const observer = new ResizeObserver(() => {
      if (node.clientWidth === latest.width) return;
      latest = new Geometry(node, text, overhang);
      setGeometry(latest);
    });
    observer.observe(node);
    return () => observer.disconnect();
  }, [element, text, lineHeight, overhang]);
  return geometry?.text === text ? geometry : undefined;
}
