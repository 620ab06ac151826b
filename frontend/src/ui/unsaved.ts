import type { AroundNavHandler } from "wouter";
import { t } from "./language";

/** An element has this attribute for as long as it holds something typed and not yet saved. */
const UNSAVED = "[data-unsaved]";

/** Whether nothing unsaved is inside `part`, or the person agrees to lose it. */
export const mayLeave = (part: ParentNode | null = document) =>
  !part?.querySelector(UNSAVED) ||
  confirm(t("Your changes are not saved. Discard them?", "您的修改尚未保存，要放弃吗？"));

/** Guards links and tabs. A redirect replaces the address, and is not the person's choice. */
export const askBeforeNavigating: AroundNavHandler = (navigate, to, options) => {
  const stays = new URL(to, location.href).href === location.href;
  if (options?.replace || stays || mayLeave()) navigate(to, options);
};

/** Guards Back, Forward, reloading and closing. Call it before the router starts to listen. */
export function askBeforeLeaving() {
  let shown = location.href;
  for (const type of ["pushState", "replaceState"]) {
    addEventListener(type, () => {
      shown = location.href;
    });
  }
  addEventListener("popstate", (event) => {
    if (location.href === shown || mayLeave()) {
      shown = location.href;
    } else {
      event.stopImmediatePropagation();
      history.pushState(null, "", shown);
    }
  });
  addEventListener("beforeunload", (event) => {
    if (document.querySelector(UNSAVED)) event.preventDefault();
  });
}
