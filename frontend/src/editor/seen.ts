import type { Extent, Text } from "./text";

/** The parts of one text that have been on the screen. Only a text that was seen whole is saved. */
export class Seen {
  /** In order, and apart. */
  private parts: Extent[] = [];

  add({ start, end }: Extent) {
    const joined = this.parts.filter((part) => part.start <= end && start <= part.end);
    const part = {
      start: Math.min(start, joined[0]?.start ?? start),
      end: Math.max(end, joined.at(-1)?.end ?? end),
    };
    this.parts = [...this.parts.filter((other) => !joined.includes(other)), part];
    this.parts.sort((a, b) => a.start - b.start);
  }

  /** The offset of the first character, other than white space, that has not been seen. */
  firstUnseen(text: Text) {
    let start = 0;
    for (const part of [...this.parts, { start: text.length, end: text.length }]) {
      const gap = text.trim({ start, end: part.start });
      if (gap) return gap.start;
      start = part.end;
    }
    return undefined;
  }
}
