import type { Extent } from "../markup";
import type { Text } from "./text";

/** The parts of one text that have been on the screen. Only a text that was seen whole is saved. */
export class SeenText {
  /** In order, and apart. */
  private extents: Extent[] = [];

  add({ start, end }: Extent) {
    const joined = this.extents.filter((extent) => extent.start <= end && start <= extent.end);
    const extent = {
      start: Math.min(start, joined[0]?.start ?? start),
      end: Math.max(end, joined.at(-1)?.end ?? end),
    };
    this.extents = [...this.extents.filter((other) => !joined.includes(other)), extent];
    this.extents.sort((a, b) => a.start - b.start);
  }

  /** The offset of the first character, other than white space, that has not been seen. */
  firstUnseen(text: Text) {
    let start = 0;
    for (const extent of [...this.extents, { start: text.length, end: text.length }]) {
      const gap = text.trim({ start, end: extent.start });
      if (gap) return gap.start;
      start = extent.end;
    }
    return undefined;
  }
}
