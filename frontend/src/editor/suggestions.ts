import type { Schemas } from "../api/client";
import type { Span } from "../markup";
import { format, t } from "../ui";

export type Suggestion = Schemas["Suggestion"];
export type SuggesterKind = Schemas["Suggester"]["kind"];

/** A span keeps a suggestion's fields only until a person confirms or edits it. */
export type SpanOrSuggestion = Span & Partial<Suggestion>;

/** Below this confidence a suggestion is drawn so as to catch the eye. */
const DOUBTFUL_BELOW = 0.7;

export const isSuggestion = (span: SpanOrSuggestion) => span.source !== undefined;

export const isDoubtful = (span: SpanOrSuggestion) =>
  isSuggestion(span) && (span.confidence ?? 1) < DOUBTFUL_BELOW;

const LEXICON = t("Lexicon", "词典");

/** Suggesters that repeat the person's own work are named without a confidence. */
const NAMES: Partial<Record<SuggesterKind, { name: string; isOwnWork?: true }>> = {
  lexicon: { name: LEXICON },
  term_list: { name: LEXICON },
  import: { name: t("Import", "导入") },
  own: { name: t("Your earlier answers", "您之前的标注"), isOwnWork: true },
  recent: { name: t("Your last sentence", "您刚才的标注"), isOwnWork: true },
};

/**
 * Where a suggestion came from, and how sure its suggester is. `source` is only ever displayed: for
 * a model, and for a draft that an earlier release stored with no `suggester`.
 */
export function describeSuggestion({ suggester, source = "", confidence }: SpanOrSuggestion) {
  const { name = source, isOwnWork } = NAMES[suggester?.kind ?? "other"] ?? {};
  return isOwnWork || confidence == null ? name : `${name} · ${format.percent(confidence, 0)}`;
}
