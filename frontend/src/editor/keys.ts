import { type Keyed, labelForKey, run } from "./command";
import * as edit from "./draft";
import type { Text } from "./text";

export type Press = Pick<
  KeyboardEvent,
  "key" | "code" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey"
>;

export interface Surroundings {
  text: Text;
  labels: readonly Keyed[];
  /** The offset one line up or down, which only the drawn text knows. */
  lineFrom: (offset: number, direction: -1 | 1) => number;
}

/** What the keys that the editor uses give on a US keyboard, without and with Shift. */
const PUNCTUATION: Record<string, string> = {
  BracketLeft: "[{",
  BracketRight: "]}",
  Comma: ",<",
  Period: ".>",
  Slash: "/?",
  Minus: "-_",
  Equal: "=+",
  Digit1: "1!",
};

/** The key that was meant. An IME reports "Process" or a Chinese mark, but keeps the key's place. */
export function keyOf({ key, code, shiftKey }: Press) {
  if (key !== "Process" && /^[ -~]+$/.test(key)) return key.length === 1 ? key.toLowerCase() : key;
  const character = code.match(/^(?:Key|Digit|Numpad)(.)$/)?.[1]?.toLowerCase();
  return PUNCTUATION[code]?.[Number(shiftKey)] ?? character ?? key;
}

/**
 * Whether a person pressed Enter to submit. A held Enter would accept sentences unread, and an IME's
 * only ends its composition. Safari ends the composition first, and tells by key code 229 alone.
 */
export const isSubmitKey = (
  event: Pick<KeyboardEvent, "key" | "repeat" | "isComposing" | "keyCode">,
) => event.key === "Enter" && !event.repeat && !event.isComposing && event.keyCode !== 229;

function typeCommand(draft: edit.Draft, key: string, { text, labels }: Surroundings) {
  if (key === "Enter") return run(draft, text, labels);
  if (key === "Escape") return { ...draft, command: "" };
  if (key === "Backspace") return { ...draft, command: draft.command.slice(0, -1) };
  return key.length === 1 ? { ...draft, command: draft.command + key } : draft;
}

function destination(draft: edit.Draft, key: string, byWord: boolean, around: Surroundings) {
  const { text, lineFrom } = around;
  const { cursor } = draft;
  if (key === "Home") return 0;
  if (key === "End") return text.length;
  if (key === "ArrowUp" || key === "ArrowDown") return lineFrom(cursor, key === "ArrowUp" ? -1 : 1);
  if (key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
  const direction = key === "ArrowLeft" ? -1 : 1;
  return byWord ? text.stepWord(cursor, direction) : (text.step(cursor, direction) ?? cursor);
}

/** The draft after a key press, or undefined if the key is not the editor's. */
export function press(
  draft: edit.Draft,
  event: Press,
  around: Surroundings,
): edit.Draft | undefined {
  const { text, labels } = around;
  const key = keyOf(event);
  const control = event.ctrlKey || event.metaKey;
  if (draft.command) {
    const browsers = (control && key !== "Enter") || /^F\d/.test(key);
    return browsers ? undefined : typeCommand(draft, key, around);
  }

  // Alt with up or down turns the page.
  if (event.altKey && key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
  const to = destination(draft, key, control || event.altKey, around);
  if (to !== undefined) return edit.select(draft, event.shiftKey ? draft.anchor : to, to);

  if (control) {
    if (key === "z") return event.shiftKey ? edit.redo(draft) : edit.undo(draft);
    if (key === "y") return edit.redo(draft);
    return key === "a" ? edit.select(draft, 0, text.length) : undefined;
  }
  if (/^[\d-]$/.test(key)) {
    return { ...edit.release(draft), command: key };
  }
  const label = labelForKey(labels, key);
  if (label) return edit.applyLabel(draft, text, label.id);
  switch (key) {
    case "q":
    case "Delete":
    case "Backspace":
      return edit.remove(draft);
    case "y":
      return edit.confirm(draft);
    case "Tab":
      return edit.jump(draft, event.shiftKey ? -1 : 1);
    case "[":
    case "]":
      return edit.nudge(draft, text, "start", key === "[" ? -1 : 1);
    case ",":
    case ".":
      return edit.nudge(draft, text, "end", key === "," ? -1 : 1);
    case "=":
      return edit.labelAll(draft, text);
    case "Escape":
      return edit.release(draft);
    default:
      return undefined;
  }
}
