import { type LabelKey, labelForKey, runCommand } from "./commandLine";
import * as edit from "./draft";
import { applyLayerKey, applyRelatingKey } from "./layerKeys";
import type { Text } from "./text";

export type KeyPress = Pick<
  KeyboardEvent,
  "key" | "code" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey"
> & { repeat?: boolean };

export interface KeyContext {
  text: Text;
  labels: readonly LabelKey[];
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
  Backslash: "\\|",
  Semicolon: ";:",
  Quote: "'\"",
  Minus: "-_",
  Equal: "=+",
  Digit1: "1!",
};

/** The key that was meant. An IME reports "Process" or a Chinese mark in `key`, but keeps `code`. */
export function intendedKey({ key, code, shiftKey }: KeyPress) {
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

function typeCommand(draft: edit.Draft, key: string, { text, labels }: KeyContext) {
  if (key === "Enter") return runCommand(draft, text, labels);
  if (key === "Escape") return { ...draft, command: "" };
  if (key === "Backspace") return { ...draft, command: draft.command.slice(0, -1) };
  return key.length === 1 ? { ...draft, command: draft.command + key } : draft;
}

function destination(draft: edit.Draft, key: string, byWord: boolean, context: KeyContext) {
  const { text, lineFrom } = context;
  const { cursor } = draft;
  if (key === "Home") return 0;
  if (key === "End") return text.length;
  if (key === "ArrowUp" || key === "ArrowDown") return lineFrom(cursor, key === "ArrowUp" ? -1 : 1);
  if (key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
  const direction = key === "ArrowLeft" ? -1 : 1;
  return byWord ? text.stepWord(cursor, direction) : (text.step(cursor, direction) ?? cursor);
}

/** The draft after a key press, or undefined if the key is not the editor's. */
export function applyKey(
  draft: edit.Draft,
  event: KeyPress,
  context: KeyContext,
): edit.Draft | undefined {
  const { text, labels } = context;
  const key = intendedKey(event);
  const control = event.ctrlKey || event.metaKey;
  if (draft.command) {
    const isBrowserShortcut = (control && key !== "Enter") || /^F\d/.test(key);
    return isBrowserShortcut ? undefined : typeCommand(draft, key, context);
  }
  // A key held too long would toggle its value back, or pick a target and then act as a label's.
  if (event.repeat && draft.rules.hasLayers && !control && /^[a-z\d/]$/.test(key)) return draft;
  if (draft.relating && !control && !event.altKey)
    return applyRelatingKey(draft, key, event.shiftKey);

  // Alt with up or down is the page's: it goes to another sentence.
  if (event.altKey && key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
  const to = destination(draft, key, control || event.altKey, context);
  if (to !== undefined) return edit.select(draft, event.shiftKey ? draft.anchor : to, to);

  if (control) {
    if (key === "z") return event.shiftKey ? edit.redo(draft) : edit.undo(draft);
    if (key === "y") return edit.redo(draft);
    return key === "a" ? edit.select(draft, 0, text.length) : undefined;
  }
  if (/^[\d-]$/.test(key) && labels.length > 0) return { ...edit.deselect(draft), command: key };
  const label = labelForKey(labels, key);
  // Shift may still be down from selecting, so with a selection a span's label wins over a capital.
  const layered = !(label && edit.selection(draft)) && applyLayerKey(draft, key, event.shiftKey);
  if (layered) return layered;
  if (label) return edit.applyLabel(draft, text, label.id);
  switch (key) {
    case "q":
    case "Delete":
    case "Backspace":
      return edit.remove(draft);
    case "y":
      return edit.confirm(draft);
    case "Tab":
      return edit.pickNextSpan(draft, event.shiftKey ? -1 : 1);
    case "[":
    case "]":
      return edit.nudgeEdge(draft, text, "start", key === "[" ? -1 : 1);
    case ",":
    case ".":
      return edit.nudgeEdge(draft, text, "end", key === "," ? -1 : 1);
    case "=":
      return edit.labelAll(draft, text);
    case "Escape":
      return edit.deselect(draft);
    default:
      return undefined;
  }
}
