import { type RefObject, useLayoutEffect, useState } from "react";
import { Geometry } from "./geometry";
import type { Text } from "./text";

/** The geometry of the text in `element`, measured again when the text or its width changes. */
export function useGeometry(element: RefObject<HTMLElement | null>, text: Text) {
  const [geometry, setGeometry] = useState<Geometry>();
  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    let latest = new Geometry(node, text);
    setGeometry(latest);
    const observer = new ResizeObserver(() => {
      if (node.clientWidth === latest.width) return;
      latest = new Geometry(node, text);
      setGeometry(latest);
    });
    observer.observe(node);
    return () => observer.disconnect();
  }, [element, text]);
  return geometry?.text === text ? geometry : undefined;
}
