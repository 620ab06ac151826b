import type { Extent } from "../markup";
import type { Text } from "./text";

/** A piece of one line, in pixels from the text's top left. */
export interface Box {
  left: number;
  width: number;
  middle: number;
}

/** A place in the text: the character at `extent`, and how far across it, from 0 to 1. */
export interface Hit extends Extent {
  across: number;
}

export type Pointer = Pick<MouseEvent, "clientX" | "clientY">;

/** Where the characters of a drawn text are. Make a new one when the text is laid out again. */
export class Geometry {
  readonly width: number;
  private readonly height: number;
  private readonly lineHeight: number;
  private readonly range = document.createRange();
  private readonly measured = new Map<string, Box[]>();

  constructor(
    private readonly element: HTMLElement,
    readonly text: Text,
    /** How far the names under a line reach into the next. */
    private readonly overhang: number,
  ) {
    this.width = element.clientWidth;
    this.height = element.clientHeight;
    this.lineHeight = Number.parseFloat(getComputedStyle(element).lineHeight);
  }

  /** One box for each line that the extent touches. */
  boxes({ start, end }: Extent) {
    const key = `${start}-${end}`;
    const boxes = this.measured.get(key) ?? this.measure(start, end);
    this.measured.set(key, boxes);
    return boxes;
  }

  private measure(start: number, end: number) {
    const boxes: Box[] = [];
    const node = this.element.firstChild;
    if (!node) return boxes;
    this.range.setStart(node, this.text.toUnit(start));
    this.range.setEnd(node, this.text.toUnit(end));
    const origin = this.element.getBoundingClientRect();
    for (const { left, right, top, height } of this.range.getClientRects()) {
      const middle = top + height / 2 - origin.top;
      const last = boxes.at(-1);
      if (last && Math.abs(last.middle - middle) < this.lineHeight / 2) {
        last.width = Math.max(last.width, right - origin.left - last.left);
      } else boxes.push({ left: left - origin.left, width: right - left, middle });
    }
    // A range that starts or ends at a line's end also reports an empty box on the other line.
    const solid = boxes.filter((box) => box.width > 0);
    return solid.length > 0 ? solid : boxes;
  }

  caret(offset: number): Box | undefined {
    const end = this.text.step(offset, 1);
    const box = this.boxes({
      start: this.text.step(offset, end ? 0 : -1) ?? 0,
      end: end ?? offset,
    })[0];
    return box && { ...box, left: box.left + (end ? 0 : box.width), width: 0 };
  }

  /** The character nearest to a point, by bisection. */
  hit(x: number, y: number): Hit {
    const { stops } = this.text;
    const character = (at: number) => ({ start: stops[at] ?? 0, end: stops[at + 1] ?? 0 });
    const line = (top: number) => Math.floor(top / this.lineHeight);
    const wanted = line(Math.max(0, Math.min(y, this.height - 1)));
    let low = 0;
    let high = stops.length - 2;
    while (low < high) {
      const at = (low + high + 1) >> 1;
      const box = this.boxes(character(at))[0];
      const row = line(box?.middle ?? 0);
      const startsLine = () => line(this.boxes(character(at - 1))[0]?.middle ?? 0) < row;
      if (row < wanted || (row === wanted && ((box?.left ?? 0) <= x || startsLine()))) low = at;
      else high = at - 1;
    }
    const box = this.boxes(character(low))[0];
    const across = box?.width ? (x - box.left) / box.width : 0;
    return { ...character(low), across: Math.max(0, Math.min(1, across)) };
  }

  /** The characters on the lines from one height to another. */
  between(top: number, bottom: number): Extent {
    return {
      start: top > 0 ? this.hit(0, top).start : 0,
      end: bottom < this.height ? this.hit(this.width, bottom).end : this.text.length,
    };
  }

  /** The lines that can be read, with their spans' names, between two heights in the window. */
  wholeLines(top: number, bottom: number): Extent | undefined {
    const { lineHeight } = this;
    const origin = this.element.getBoundingClientRect().top;
    // The top quarter of a line is empty. A pixel is allowed for rounding.
    const from = Math.ceil((top - origin) / lineHeight - 0.25) * lineHeight;
    const to = Math.floor((bottom - origin + 1 - this.overhang) / lineHeight) * lineHeight;
    if (Math.max(from, 0) >= Math.min(to, this.height)) return undefined;
    return this.between(from, to < this.height ? to - 1 : to);
  }

  /** How far down the text the line with this offset begins. */
  lineTop(offset: number) {
    return Math.floor((this.caret(offset)?.middle ?? 0) / this.lineHeight) * this.lineHeight;
  }

  /** A point of the window, from the text's top left. */
  inText({ clientX, clientY }: Pointer) {
    const origin = this.element.getBoundingClientRect();
    return { x: clientX - origin.left, y: clientY - origin.top };
  }

  hitPointer(pointer: Pointer) {
    const { x, y } = this.inText(pointer);
    return this.hit(x, y);
  }

  /** The character that a pointer is on, and not merely nearest to. */
  characterUnder(pointer: Pointer) {
    const hit = this.hitPointer(pointer);
    const { x, y } = this.inText(pointer);
    const isOn = ({ left, width, middle }: Box) =>
      left <= x && x <= left + width && Math.abs(y - middle) < this.lineHeight / 3;
    return this.boxes(hit).some(isOn) ? hit : undefined;
  }

  lineFrom(offset: number, direction: -1 | 1) {
    const caret = this.caret(offset);
    return caret
      ? nearestOffset(this.hit(caret.left, caret.middle + direction * this.lineHeight))
      : offset;
  }
}

/** Pixels that a click may slip before it is a drag. */
const DRAG_THRESHOLD = 5;

export const isDrag = (from: Pointer, to: Pointer) =>
  Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) > DRAG_THRESHOLD;

export const nearestOffset = (hit: Hit) => (hit.across < 0.5 ? hit.start : hit.end);

/**
 * What a drag selects, as anchor and cursor. It takes each character of which it covers a good
 * third, which suits both those who aim between characters and those who aim at them.
 */
export function dragSelection(from: Hit, to: Hit): [number, number] {
  const forward = from.start < to.start || (from.start === to.start && from.across <= to.across);
  const [first, last] = forward ? [from, to] : [to, from];
  const start = first.across < 0.65 ? first.start : first.end;
  const end = Math.max(start, last.across > 0.35 ? last.end : last.start);
  return forward ? [start, end] : [end, start];
}
