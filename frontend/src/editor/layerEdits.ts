/** Editing a draft's attributes, codes and categories. These edits leave the cursor where it is. */
import type { LayerLabel } from "../app/project";
import { withCategories, withSpans } from "../markup";
import { commitInPlace, currentSpan, type Draft, type DraftSpan } from "./draft";
import { confirmed } from "./placing";
import { isFlag } from "./rules";

/** Editing a suggestion confirms it. */
function changeSpan(draft: Draft, span: DraftSpan, changes: Partial<DraftSpan>) {
  const spans = draft.markup.spans.map((s) => (s === span ? { ...confirmed(s), ...changes } : s));
  return commitInPlace(draft, withSpans(draft.markup, spans));
}

/** Sets a value on the current span. If the span has it, that gives the default, or else no value. */
export function toggleValue(draft: Draft, value: LayerLabel): Draft {
  const { rules } = draft;
  const span = currentSpan(draft);
  if (!span) return { ...draft, notice: { kind: "noSpan" } };
  const has = rules.includes(span.attributes, value);
  if (!has && !rules.appliesTo(value, span))
    return { ...draft, notice: { kind: "doesNotApply", label: value.id } };
  const values = rules.attribute(value);
  const byDefault = values.find((v) => v.is_default && !isFlag(v) && rules.appliesTo(v, span));
  const others = (span.attributes ?? []).filter((id) => {
    const other = rules.label(id);
    // A value that was deleted meanwhile may be of this same choice, so it gives way too.
    return other ? !values.includes(other) : isFlag(value);
  });
  const next = has ? byDefault : value;
  if (has && next === value) return { ...draft, notice: undefined };
  return changeSpan(draft, span, { attributes: next ? [...others, next.id] : others });
}

export function toggleCategory(draft: Draft, category: LayerLabel): Draft {
  const { rules, markup } = draft;
  const has = rules.includes(markup.categories, category);
  const others = (markup.categories ?? []).filter((id) => rules.label(id) !== category);
  const categories = has ? others : [...(rules.severalCategories ? others : []), category.id];
  return commitInPlace(draft, withCategories(markup, categories));
}

/** Why a span cannot be given a code, as a draft that says so. */
export function refuseCodes(draft: Draft, span: DraftSpan | undefined): Draft | undefined {
  const { codes } = draft.rules;
  if (!span) return { ...draft, notice: { kind: "noSpan" } };
  if (codes && draft.rules.appliesTo(codes, span)) return undefined;
  return { ...draft, notice: { kind: "takesNoCode" } };
}

export function addCodes(draft: Draft, added: readonly string[], span = currentSpan(draft)): Draft {
  const refused = refuseCodes(draft, span);
  if (!span || refused) return refused ?? draft;
  const codes = [...new Set([...(span.codes ?? []), ...added])];
  return codes.length > (span.codes?.length ?? 0) ? changeSpan(draft, span, { codes }) : draft;
}

/** Takes a code from the current span: by default, the one that was given last. */
export function removeCode(draft: Draft, code = currentSpan(draft)?.codes?.at(-1)): Draft {
  const span = currentSpan(draft);
  if (!span?.codes || code === undefined) return draft;
  return changeSpan(draft, span, { codes: span.codes.filter((other) => other !== code) });
}
