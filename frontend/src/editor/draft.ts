/** The editor's state for one text. Each function here returns a new draft, and mutates nothing. */
import {
  type Extent,
  type Markup,
  type Span,
  sameMarkup,
  sameSpan,
  spansOverlapping,
  withoutSpans,
  withSpans,
} from "../markup";
import {
  type DraftSpan,
  displaced,
  type Losses,
  losses,
  occurrence,
  place,
  redrawn,
} from "./placing";
import { PLAIN_SPANS, type Rules } from "./rules";
import { isSuggestion, type SpanOrSuggestion } from "./suggestions";
import type { Text } from "./text";

export type { DraftSpan };

/** A relation whose spans are named by their ids in the draft. */
export interface DraftRelation {
  head: number;
  tail: number;
  label: number;
}

/** A relation that is being drawn. Its spans are named by id. */
export interface Relating {
  from: number;
  /** The target that Tab has reached. */
  aim?: number;
  /** The other end, once only the label remains to be chosen. */
  to?: number;
  replaces?: DraftRelation;
}

/** What the last action took away, or why it did nothing. */
export type DraftNotice =
  | ({ kind: "lost" } & Losses)
  | { kind: "doesNotApply"; label: number }
  | {
      kind:
        | "spansFixed"
        | "noSpan"
        | "takesNoCode"
        | "noTarget"
        | "doesNotJoin"
        | "noOtherRelation";
    };

export interface Draft {
  /** Exactly what is painted, suggestions included. */
  markup: Markup<DraftSpan>;
  /** The editor puts in the project's latest before each edit. */
  rules: Rules;
  /** For the next new span. Undo does not lower it, so no id ever names two spans. */
  nextId: number;
  /** The selection runs from `anchor` to `cursor`. */
  anchor: number;
  cursor: number;
  /**
   * Whether the person put the cursor here. A cursor that merely landed at the start of a span,
   * on opening or after labelling its neighbour, must not let the next key relabel that span.
   */
  cursorPlaced: boolean;
  /** The span that was last picked or edited. It tells apart the spans that meet at the cursor. */
  activeId: number | undefined;
  /** The label whose key was pressed with nothing selected. The next drag takes it. */
  pendingLabel: number | null;
  /** The command line as typed so far. */
  command: string;
  relating?: Relating;
  /** The relation that was picked or edited last. While there is one, `q` spares the span. */
  relation?: DraftRelation;
  notice?: DraftNotice;
  undoStack: readonly Markup<DraftSpan>[];
  redoStack: readonly Markup<DraftSpan>[];
}

/** What lasts only until the person does something else. */
const AT_REST = { command: "", relating: undefined, relation: undefined, notice: undefined };

export function openDraft(markup: Markup<SpanOrSuggestion>, rules = PLAIN_SPANS): Draft {
  const spans = markup.spans.map((span, id) => ({ ...span, id }));
  return {
    markup: withSpans(markup, spans),
    rules,
    nextId: spans.length,
    anchor: 0,
    cursor: 0,
    cursorPlaced: false,
    activeId: undefined,
    pendingLabel: null,
    command: "",
    undoStack: [],
    redoStack: [],
  };
}

export function selection({ anchor, cursor }: Draft): Extent | undefined {
  if (anchor === cursor) return undefined;
  return { start: Math.min(anchor, cursor), end: Math.max(anchor, cursor) };
}

const shortest = (spans: DraftSpan[]) =>
  spans.sort((a, b) => a.end - a.start - (b.end - b.start))[0];

/** The span that the person has put the cursor in. */
export function pickedSpan(draft: Draft) {
  if (!draft.cursorPlaced || selection(draft)) return undefined;
  return draft.markup.spans.find(({ id }) => id === draft.activeId);
}

/** The span that removing and nudging act on: the picked one, or the one just before the cursor. */
export function currentSpan(draft: Draft) {
  if (selection(draft)) return undefined;
  const before = draft.markup.spans.filter(({ end }) => end === draft.cursor);
  return pickedSpan(draft) ?? before.find(({ id }) => id === draft.activeId) ?? shortest(before);
}

/** Selects text. With nothing between `anchor` and `cursor`, it picks the innermost span there. */
export function select(draft: Draft, anchor: number, cursor = anchor): Draft {
  const active = shortest(spansOverlapping(draft.markup, { start: cursor, end: cursor + 1 }));
  return { ...draft, ...AT_REST, anchor, cursor, cursorPlaced: true, activeId: active?.id };
}

export function pickSpan(draft: Draft, { id, start }: DraftSpan): Draft {
  return { ...select(draft, start), activeId: id };
}

/** Picks the next or previous span, wrapping round at the ends of the text. */
export function pickNextSpan(draft: Draft, direction: -1 | 1): Draft {
  const { spans } = draft.markup;
  const picked = pickedSpan(draft);
  const span = picked
    ? spans.at((spans.indexOf(picked) + direction) % spans.length)
    : direction > 0
      ? (spans.find(({ start }) => start >= draft.cursor) ?? spans[0])
      : (spans.filter(({ end }) => end <= draft.cursor).at(-1) ?? spans.at(-1));
  return span ? pickSpan(draft, span) : draft;
}

/** Clears the selection, whatever is picked or half done, and the pending label. */
export function deselect(draft: Draft): Draft {
  return { ...draft, ...AT_REST, anchor: draft.cursor, cursorPlaced: false, pendingLabel: null };
}

/** Makes other markup into one step that undo takes back, and leaves the cursor as it is. */
export function commitInPlace(draft: Draft, markup: Markup<DraftSpan>): Draft {
  const undoStack = [...draft.undoStack, draft.markup];
  return { ...draft, ...AT_REST, markup, undoStack, redoStack: [] };
}

/** Makes `edited`, which is `draft` with other markup, into one step that undo takes back. */
function commit(draft: Draft, edited: Draft, cursor: number): Draft {
  return deselect(commitInPlace({ ...edited, markup: draft.markup, cursor }, edited.markup));
}

const refuseSpanEdit = (draft: Draft): Draft => ({
  ...draft,
  ...AT_REST,
  notice: { kind: "spansFixed" },
});

/** A `commit` that says what went from the other layers. */
function commitWithLosses(draft: Draft, edited: Draft, cursor: number): Draft {
  const lost = losses(draft.rules, draft.markup, edited.markup);
  return { ...commit(draft, edited, cursor), notice: lost && { kind: "lost", ...lost } };
}

const commitSpans = (draft: Draft, edited: Draft, cursor: number) =>
  draft.rules.spansFixed ? refuseSpanEdit(draft) : commitWithLosses(draft, edited, cursor);

/** Draws a confirmed span: a new one, or an edit of `previous`, whose id it keeps. */
function drawSpan(
  draft: Draft,
  { start, end, label, codes }: Span,
  previous = redrawn(draft.rules, draft.markup, { start, end, label }),
): Draft {
  const id = previous?.id ?? draft.nextId;
  const span = { id, start, end, label, ...(codes && { codes }) };
  const markup = place(draft.rules, draft.markup, span, previous);
  return { ...draft, markup, activeId: id, nextId: Math.max(draft.nextId, id + 1) };
}

/** Draws new spans, as one step of undo. */
export function addSpans(draft: Draft, spans: readonly Span[], cursor: number): Draft {
  const edited = spans.reduce((edited, span) => drawSpan(edited, span), draft);
  return commitSpans(draft, edited, cursor);
}

/** Puts other markup in the draft, as one step of undo. The spans that stay keep their ids. */
export function replaceMarkup(draft: Draft, markup: Markup<SpanOrSuggestion>): Draft {
  let { nextId } = draft;
  const spans = markup.spans.map((span) => ({
    ...span,
    id: draft.markup.spans.find((old) => sameSpan(old, span))?.id ?? nextId++,
  }));
  return commit(draft, { ...draft, markup: withSpans(markup, spans), nextId }, draft.cursor);
}

/** A label's key: labels the selection, relabels the picked span, or waits for a drag. */
export function applyLabel(draft: Draft, text: Text, label: number): Draft {
  const picked = pickedSpan(draft);
  const target = selection(draft) ?? picked;
  if (draft.rules.spansFixed) return refuseSpanEdit(draft);
  if (!target)
    return { ...draft, ...AT_REST, pendingLabel: draft.pendingLabel === label ? null : label };
  const term = text.trim(target);
  if (!term) return { ...draft, anchor: draft.cursor };
  return commitSpans(draft, drawSpan(draft, { ...term, label }, picked), term.end);
}

/** Removes the current span, or all that the selection touches. */
export function remove(draft: Draft): Draft {
  const current = currentSpan(draft);
  const target = current ?? selection(draft);
  if (!target) return draft;
  const removed = current ? [current] : spansOverlapping(draft.markup, target);
  if (removed.length === 0) return draft;
  const markup = withoutSpans(draft.markup, removed);
  // The cursor avoids the end of the span before, which a key held too long would remove as well.
  const cursor = markup.spans.some(({ end }) => end === target.start) ? target.end : target.start;
  return commitSpans(draft, { ...draft, markup }, cursor);
}

/** Confirms the current suggestion, or else the next one, and picks the one after. */
export function confirm(draft: Draft): Draft {
  const { spans } = draft.markup;
  const current = currentSpan(draft);
  const ahead = current
    ? spans.slice(spans.indexOf(current))
    : spans.filter(({ end }) => end > draft.cursor);
  const [span, next] = ahead.filter(isSuggestion);
  if (!span) return draft;
  const confirmed = commit(draft, drawSpan(draft, span, span), span.end);
  return next ? pickSpan(confirmed, next) : confirmed;
}

export type Edge = "start" | "end";

/** Moves one edge of `span`. It may displace suggestions, but never a person's span. */
export function resize(draft: Draft, text: Text, span: DraftSpan, edge: Edge, to: number): Draft {
  if (draft.rules.spansFixed) return refuseSpanEdit(draft);
  const term = text.trim({ ...span, [edge]: to });
  if (!term || term[edge] === span[edge]) return draft;
  const resized = { ...span, ...term };
  if (!displaced(draft.rules, draft.markup, resized, span).every(isSuggestion)) return draft;
  const edited = commitSpans(draft, drawSpan(draft, resized, span), term.start);
  return { ...pickSpan(edited, resized), notice: edited.notice };
}

/** Moves an edge of the current span by one character, and over any white space on the way. */
export function nudgeEdge(draft: Draft, text: Text, edge: Edge, direction: -1 | 1): Draft {
  const span = currentSpan(draft);
  if (!span) return draft;
  const movesNothing = (to: number) => text.trim({ ...span, [edge]: to })?.[edge] === span[edge];
  let to = text.step(span[edge], direction);
  while (to !== undefined && movesNothing(to)) to = text.step(to, direction);
  return to === undefined ? draft : resize(draft, text, span, edge, to);
}

/**
 * Gives the current span's label to the same words elsewhere, sparing longer and confirmed spans.
 * Its codes go to those that have none. Its values do not, since they depend on the context.
 */
export function labelAll(draft: Draft, text: Text): Draft {
  const span = currentSpan(draft);
  const term = span && (draft.rules.spansFixed ? span : text.trim(span));
  if (!term) return draft;
  const { label, codes } = span;
  let edited = drawSpan(draft, { ...term, label }, span);
  for (const extent of text.occurrences(text.slice(term.start, term.end))) {
    const found = occurrence(draft.rules, edited.markup, span, { ...extent, label });
    if (!found) continue;
    const copied = found.previous?.codes?.length ? undefined : codes;
    edited = drawSpan(edited, { ...extent, label, codes: copied }, found.previous);
  }
  return commitWithLosses(draft, { ...edited, activeId: span.id }, term.end);
}

/** Shows a markup from the history. The picked span stays so, if only other layers differ. */
function restore(draft: Draft, markup: Markup<DraftSpan>): Draft {
  const { spans } = draft.markup;
  const keepsSpans =
    spans.length === markup.spans.length &&
    markup.spans.every((span, at) => sameSpan(span, spans[at] as Span));
  const cursorPlaced = draft.cursorPlaced && keepsSpans && !sameMarkup(draft.markup, markup);
  return { ...draft, ...AT_REST, markup, cursorPlaced };
}

export function undo(draft: Draft): Draft {
  const markup = draft.undoStack.at(-1);
  if (!markup) return draft;
  const undoStack = draft.undoStack.slice(0, -1);
  return { ...restore(draft, markup), undoStack, redoStack: [...draft.redoStack, draft.markup] };
}

export function redo(draft: Draft): Draft {
  const markup = draft.redoStack.at(-1);
  if (!markup) return draft;
  const redoStack = draft.redoStack.slice(0, -1);
  return { ...restore(draft, markup), undoStack: [...draft.undoStack, draft.markup], redoStack };
}
