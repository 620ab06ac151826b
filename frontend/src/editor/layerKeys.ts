/** The keys of attributes, categories and relations. Those of codes are `CodeBar`'s. */
import type { Draft } from "./draft";
import { toggleCategory, toggleValue } from "./layerEdits";
import * as relate from "./relationEdits";

/** Only Shift makes a capital, so that Caps Lock changes no key. */
const withCase = (key: string, shift: boolean) => (shift ? key.toUpperCase() : key);

/** The draft after a key press, or undefined if the key is no layer's. */
export function applyLayerKey(draft: Draft, key: string, shift: boolean): Draft | undefined {
  const { values, categories, relations } = draft.rules;
  const keyed = [...values, ...categories];
  const label =
    keyed.find((label) => label.key === withCase(key, shift)) ??
    keyed.find((label) => label.key === key);
  if (label) return (label.kind === "category" ? toggleCategory : toggleValue)(draft, label);
  if (relations.length === 0) return undefined;
  if (key === "/") return relate.startRelation(draft);
  if (key === "\\" || key === "|") return relate.pickNextRelation(draft, shift ? -1 : 1);
  if (!draft.relation) return undefined;
  if (["q", "Delete", "Backspace"].includes(key))
    return relate.removeRelation(draft, draft.relation);
  const picked = relate.pickedRelation(draft);
  return key === "=" && picked ? relate.changeRelation(draft, picked) : undefined;
}

/** A key while a relation is being drawn. Undefined leaves it to the browser. */
export function applyRelatingKey(draft: Draft, key: string, shift: boolean): Draft | undefined {
  if (/^F\d/.test(key)) return undefined;
  if (["Escape", "Backspace", "/"].includes(key)) return relate.cancelRelation(draft);
  if (key === "Tab") return relate.aimAtNext(draft, shift ? -1 : 1);
  if (key === "ArrowRight" || key === "ArrowDown") return relate.aimAtNext(draft, 1);
  if (key === "ArrowLeft" || key === "ArrowUp") return relate.aimAtNext(draft, -1);
  const target =
    key === "Enter"
      ? draft.relating?.aim
      : relate.openTargets(draft).find((it) => it.key === withCase(key, shift))?.span.id;
  if (target !== undefined) return relate.relateTo(draft, target);
  const choice = relate.openChoices(draft).find((_, at) => relate.CHOICE_KEYS[at] === key);
  return choice ? relate.choose(draft, choice) : draft;
}
