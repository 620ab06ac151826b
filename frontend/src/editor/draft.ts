import type { Extent, Text } from "./text";

/** A span as the editor holds it. With a `source`, it is a suggestion that nobody has touched. */
export interface Mark extends Extent {
  label: number;
  source?: string;
  confidence?: number | null;
}

/** The work on one sentence. Each function here gives a new draft and leaves the old alone. */
export interface Draft {
  /** In order, never overlapping. */
  marks: readonly Mark[];
  /** The selection runs from `anchor` to `cursor`. */
  anchor: number;
  cursor: number;
  /**
   * Whether the person put the cursor here. A cursor that merely landed at the start of a span,
   * on opening or after labelling its neighbour, must not let the next key relabel that span.
   */
  placed: boolean;
  /** The label whose key was pressed with nothing selected. The next drag takes it. */
  armed: number | null;
  /** The command line as typed so far. */
  command: string;
  past: readonly (readonly Mark[])[];
  future: readonly (readonly Mark[])[];
}

export const overlaps = (a: Extent, b: Extent) => a.start < b.end && b.start < a.end;
export const isSuggestion = (mark: Mark) => mark.source !== undefined;
const plain = ({ start, end, label }: Mark) => ({ start, end, label });
const inOrder = (marks: readonly Mark[]) => [...marks].sort((a, b) => a.start - b.start);

/** `marks` with `mark` in the place of all that it overlaps. */
export const withMark = (marks: readonly Mark[], mark: Mark) =>
  inOrder([...marks.filter((other) => !overlaps(other, mark)), mark]);

export function openDraft(marks: readonly Mark[]): Draft {
  const apart: Mark[] = [];
  for (const mark of inOrder(marks)) if (mark.start >= (apart.at(-1)?.end ?? 0)) apart.push(mark);
  return {
    marks: apart,
    anchor: 0,
    cursor: 0,
    placed: false,
    armed: null,
    command: "",
    past: [],
    future: [],
  };
}

/** What a save holds: exactly what is painted, suggestions too. */
export const spansOf = (draft: Draft) => draft.marks.map(plain);

export function selection({ anchor, cursor }: Draft): Extent | undefined {
  if (anchor === cursor) return undefined;
  return { start: Math.min(anchor, cursor), end: Math.max(anchor, cursor) };
}

/** The span that the person has put the cursor in. */
export function picked(draft: Draft) {
  if (!draft.placed || selection(draft)) return undefined;
  return draft.marks.find(({ start, end }) => start <= draft.cursor && draft.cursor < end);
}

/** The span that removing and nudging act on: the picked one, or the one just before the cursor. */
export function current(draft: Draft) {
  if (selection(draft)) return undefined;
  return picked(draft) ?? draft.marks.find(({ end }) => end === draft.cursor);
}

export function select(draft: Draft, anchor: number, cursor = anchor): Draft {
  return { ...draft, anchor, cursor, placed: true, command: "" };
}

/** One step that undo takes back. */
export function change(
  draft: Draft,
  marks: readonly Mark[],
  cursor: number,
  placed = false,
): Draft {
  const past = [...draft.past, draft.marks];
  return { marks, anchor: cursor, cursor, placed, armed: null, command: "", past, future: [] };
}

/** A label's key: labels the selection, relabels the picked span, or waits for a drag. */
export function applyLabel(draft: Draft, text: Text, label: number): Draft {
  const target = selection(draft) ?? picked(draft);
  if (!target) return { ...draft, armed: draft.armed === label ? null : label };
  const term = text.trim(target);
  if (!term) return { ...draft, anchor: draft.cursor };
  return change(draft, withMark(draft.marks, { ...term, label }), term.end);
}

export function remove(draft: Draft): Draft {
  const target = selection(draft) ?? current(draft);
  const kept = draft.marks.filter((mark) => !target || !overlaps(mark, target));
  if (!target || kept.length === draft.marks.length) return draft;
  // Within the gap, so that a key held too long does not take the neighbour as well.
  const cursor = kept.some(({ end }) => end === target.start) ? target.end : target.start;
  return change(draft, kept, cursor);
}

/** Confirms the current suggestion, or else the next one, and moves on to the one after. */
export function confirm(draft: Draft): Draft {
  const from = current(draft)?.start ?? draft.cursor;
  const [mark, next] = draft.marks.filter((mark) => isSuggestion(mark) && mark.end > from);
  if (!mark) return draft;
  return change(draft, withMark(draft.marks, plain(mark)), next?.start ?? mark.end, Boolean(next));
}

/** Goes to the next or previous span, round and round. */
export function jump(draft: Draft, direction: -1 | 1): Draft {
  const { marks, cursor } = draft;
  const here = picked(draft);
  const mark =
    direction > 0
      ? (marks.find((mark) => mark !== here && mark.start >= cursor) ?? marks[0])
      : (marks.filter(({ end }) => end <= cursor).at(-1) ?? marks.at(-1));
  return mark ? select(draft, mark.start) : draft;
}

export type Edge = "start" | "end";

/** Moves one edge of `mark`: over suggestions, which it replaces, but not over a person's span. */
export function resize(draft: Draft, text: Text, mark: Mark, edge: Edge, to: number): Draft {
  const term = text.trim({ ...mark, [edge]: to });
  if (!term || term[edge] === mark[edge]) return draft;
  const moved = { ...term, label: mark.label };
  const others = draft.marks.filter((other) => other !== mark);
  if (others.some((other) => !isSuggestion(other) && overlaps(other, moved))) return draft;
  return change(draft, withMark(others, moved), moved.start, true);
}

/** Moves an edge of the current span by one character, and over any white space on the way. */
export function nudge(draft: Draft, text: Text, edge: Edge, direction: -1 | 1): Draft {
  const mark = current(draft);
  if (!mark) return draft;
  const movesNothing = (to: number) => text.trim({ ...mark, [edge]: to })?.[edge] === mark[edge];
  let to = text.step(mark[edge], direction);
  while (to !== undefined && movesNothing(to)) to = text.step(to, direction);
  return to === undefined ? draft : resize(draft, text, mark, edge, to);
}

/** Gives the current span's label to the same words elsewhere, sparing longer and confirmed spans. */
export function labelAll(draft: Draft, text: Text): Draft {
  const mark = current(draft);
  const term = mark && text.trim(mark);
  if (!term) return draft;
  let marks = withMark(draft.marks, { ...term, label: mark.label });
  for (const place of text.occurrences(text.slice(term.start, term.end))) {
    const gives = (other: Mark) => {
      const within = other.start >= place.start && other.end <= place.end;
      return within && (isSuggestion(other) || other.end - other.start === place.end - place.start);
    };
    if (marks.every((other) => !overlaps(other, place) || gives(other))) {
      marks = withMark(marks, { ...place, label: mark.label });
    }
  }
  return change(draft, marks, term.end);
}

export function undo(draft: Draft): Draft {
  const marks = draft.past.at(-1);
  if (!marks) return draft;
  const future = [...draft.future, draft.marks];
  return { ...draft, marks, placed: false, past: draft.past.slice(0, -1), future };
}

export function redo(draft: Draft): Draft {
  const marks = draft.future.at(-1);
  if (!marks) return draft;
  const past = [...draft.past, draft.marks];
  return { ...draft, marks, placed: false, past, future: draft.future.slice(0, -1) };
}

/** Lets go of the selection, the picked span, the waiting label and the command. */
export function release(draft: Draft): Draft {
  return { ...draft, anchor: draft.cursor, placed: false, armed: null, command: "" };
}
