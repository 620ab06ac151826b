/**
 * Offsets in a sentence. The editor and the API count code points; the DOM counts UTF-16 units.
 * This is the one place that converts.
 */

import type { Extent } from "../markup";

const graphemes = new Intl.Segmenter("zh", { granularity: "grapheme" });
const words = new Intl.Segmenter("zh", { granularity: "word" });

/** Characters that never join their neighbour: Latin, general and CJK punctuation, and Han. */
const UNJOINED =
  /^[\t\n -~\u00a0-\u02ff\u2010-\u2027\u2030-\u205e\u3000-\u3029\u3400-\u9fff\uff00-\uff9d]*$/;

/** White space, and the zero-width characters that text copied from the web has. */
const BLANK = /^[\p{White_Space}\u200b\ufeff]$/u;

/**
 * As in `nermodels/words.py`, a term may not begin or end between two letters or digits, nor beside
 * a decimal point.
 */
const LETTER = "[\\p{Nd}A-Za-zµÀ-ÖØ-öø-ɏΑ-ωＡ-Ｚａ-ｚ]";
const INSIDE_WORD = new RegExp(
  `(?<=${LETTER})${LETTER}|(?<=\\p{Nd})[.．]\\p{Nd}|(?<=\\p{Nd}[.．])\\p{Nd}`,
  "uy",
);

/** The index of the last of the sorted `values` that is at most `value`. */
function floorIndex(values: readonly number[], value: number) {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((values[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class Text {
  readonly length: number;
  /** The places where a cursor may stand. None is inside a joined emoji or a CRLF. */
  readonly stops: readonly number[];
  private readonly units: number[] = [0];
  private wordStops?: number[];

  constructor(readonly value: string) {
    let unit = 0;
    for (const character of value) {
      unit += character.length;
      this.units.push(unit);
    }
    this.length = this.units.length - 1;
    // Segmenting a long record would take much of a frame, and most text needs none.
    this.stops = UNJOINED.test(value) ? this.units : this.segment(graphemes);
  }

  private segment(segmenter: Intl.Segmenter) {
    const starts = Array.from(segmenter.segment(this.value), ({ index }) => this.fromUnit(index));
    return [...starts, this.length];
  }

  toUnit(offset: number) {
    return this.units[offset] ?? this.value.length;
  }

  fromUnit(unit: number) {
    return floorIndex(this.units, unit);
  }

  slice(start: number, end: number) {
    return this.value.slice(this.toUnit(start), this.toUnit(end));
  }

  /** The cursor position that is `count` characters away, or undefined if the text ends first. */
  step(offset: number, count: number): number | undefined {
    return this.stops[floorIndex(this.stops, offset) + count];
  }

  /** The extent without the white space at its ends, or undefined if it holds nothing else. */
  trim({ start, end }: Extent): Extent | undefined {
    while (start < end && BLANK.test(this.slice(start, start + 1))) start++;
    while (start < end && BLANK.test(this.slice(end - 1, end))) end--;
    return start < end ? { start, end } : undefined;
  }

  private get words() {
    this.wordStops ??= this.segment(words);
    return this.wordStops;
  }

  wordAt(offset: number): Extent {
    const at = floorIndex(this.words, Math.min(offset, this.length - 1));
    return { start: this.words[at] ?? 0, end: this.words[at + 1] ?? this.length };
  }

  stepWord(offset: number, direction: -1 | 1) {
    return direction > 0 ? this.wordAt(offset).end : this.wordAt(offset - 1).start;
  }

  /** Each place where `term` stands whole: `cat` is not found inside `category`. */
  occurrences(term: string) {
    const found: Extent[] = [];
    let unit = term ? this.value.indexOf(term) : -1;
    while (unit >= 0) {
      const [start, end] = [this.fromUnit(unit), this.fromUnit(unit + term.length)];
      const whole = this.isEdge(start) && this.isEdge(end);
      if (whole) found.push({ start, end });
      unit = this.value.indexOf(term, unit + (whole ? term.length : 1));
    }
    return found;
  }

  private isEdge(offset: number) {
    INSIDE_WORD.lastIndex = this.toUnit(offset);
    return this.step(offset, 0) === offset && !INSIDE_WORD.test(this.value);
  }
}
