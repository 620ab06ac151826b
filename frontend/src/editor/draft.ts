/** The editor's state for one text. Each function here returns a new draft, and mutates nothing. */
import {
  contains,
  displacedBy,
  type Extent,
  type Markup,
  placeSpan,
  type Span,
  sameExtent,
  sameSpan,
  spansOverlapping,
  withoutSpans,
  withSpans,
} from "../markup";
import { isSuggestion, type SpanOrSuggestion } from "./suggestions";
import type { Text } from "./text";

export interface DraftSpan extends SpanOrSuggestion {
  /** Names the span within its draft, through edits and undo. It is never stored or sent. */
  id: number;
}

export interface Draft {
  /** Exactly what is painted, suggestions included. */
  markup: Markup<DraftSpan>;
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
  undoStack: readonly Markup<DraftSpan>[];
  redoStack: readonly Markup<DraftSpan>[];
}

export function openDraft(markup: Markup<SpanOrSuggestion>): Draft {
  const spans = markup.spans.map((span, id) => ({ ...span, id }));
  return {
    markup: withSpans(markup, spans),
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
  return { ...draft, anchor, cursor, cursorPlaced: true, activeId: active?.id, command: "" };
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

/** Clears the selection, the picked span, the pending label and the command. */
export function deselect(draft: Draft): Draft {
  return { ...draft, anchor: draft.cursor, cursorPlaced: false, pendingLabel: null, command: "" };
}

/** Makes `edited`, which is `draft` with other markup, into one step that undo takes back. */
function commit(draft: Draft, edited: Draft, cursor: number): Draft {
  const undoStack = [...draft.undoStack, draft.markup];
  return deselect({ ...edited, cursor, undoStack, redoStack: [] });
}

/** Draws a confirmed span: a new one, or an edit of `previous`, whose id it keeps. */
function drawSpan(draft: Draft, { start, end, label }: Span, previous?: DraftSpan): Draft {
  const id = previous?.id ?? draft.nextId;
  const markup = placeSpan(draft.markup, { id, start, end, label }, previous);
  return { ...draft, markup, activeId: id, nextId: Math.max(draft.nextId, id + 1) };
}

/** Draws new spans, as one step of undo. */
export function addSpans(draft: Draft, spans: readonly Span[], cursor: number): Draft {
  const edited = spans.reduce((edited, span) => drawSpan(edited, span), draft);
  return commit(draft, edited, cursor);
}

/** Makes one stretch of the text read as it does in `other`, such as an annotator's answer. */
export function copyStretch(draft: Draft, other: Markup, stretch: Extent): Draft {
  const { markup, nextId } = draft;
  const { spans: kept } = withoutSpans(markup, spansOverlapping(markup, stretch));
  const copies = spansOverlapping(other, stretch).map((span, at) => ({ ...span, id: nextId + at }));
  const edited = {
    ...draft,
    markup: withSpans(markup, [...kept, ...copies]),
    nextId: nextId + copies.length,
  };
  return commit(draft, edited, stretch.end);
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
  if (!target) return { ...draft, pendingLabel: draft.pendingLabel === label ? null : label };
  const term = text.trim(target);
  if (!term) return { ...draft, anchor: draft.cursor };
  return commit(draft, drawSpan(draft, { ...term, label }, picked), term.end);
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
  return commit(draft, { ...draft, markup }, cursor);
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

/** Moves one edge of `span`. It may displace suggestions, but stops short of a person's span. */
export function resize(draft: Draft, text: Text, span: DraftSpan, edge: Edge, to: number): Draft {
  const term = text.trim({ ...span, [edge]: to });
  if (!term || term[edge] === span[edge]) return draft;
  const resized = { ...span, ...term };
  if (!displacedBy(draft.markup, resized, span).every(isSuggestion)) return draft;
  return pickSpan(commit(draft, drawSpan(draft, resized, span), term.start), resized);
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

/** Gives the current span's label to the same words elsewhere, sparing longer and confirmed spans. */
export function labelAll(draft: Draft, text: Text): Draft {
  const span = currentSpan(draft);
  const term = span && text.trim(span);
  if (!term) return draft;
  const { label } = span;
  let edited = drawSpan(draft, { ...term, label }, span);
  for (const place of text.occurrences(text.slice(term.start, term.end))) {
    const twins = edited.markup.spans.filter((other) => sameExtent(other, place));
    const previous = twins.find((twin) => twin.label === label) ?? twins[0];
    const givesWay = (other: DraftSpan) => isSuggestion(other) && contains(place, other);
    const labelled = { ...place, label };
    if (displacedBy(edited.markup, labelled, previous).every(givesWay)) {
      edited = drawSpan(edited, labelled, previous);
    }
  }
  return commit(draft, { ...edited, activeId: span.id }, term.end);
}

export function undo(draft: Draft): Draft {
  const markup = draft.undoStack.at(-1);
  if (!markup) return draft;
  const undoStack = draft.undoStack.slice(0, -1);
  const redoStack = [...draft.redoStack, draft.markup];
  return { ...draft, markup, cursorPlaced: false, undoStack, redoStack };
}

export function redo(draft: Draft): Draft {
  const markup = draft.redoStack.at(-1);
  if (!markup) return draft;
  const undoStack = [...draft.undoStack, draft.markup];
  const redoStack = draft.redoStack.slice(0, -1);
  return { ...draft, markup, cursorPlaced: false, undoStack, redoStack };
}
