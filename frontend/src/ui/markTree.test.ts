import { expect, test } from "vitest";
import { depthOf, markTree, type Piece } from "./markTree";

const span = (name: string, start: number, end: number) => ({ name, start, end });
const drawn = (pieces: Piece<{ name: string }>[]): string =>
  pieces.map((p) => `(${p.span.name}${p.start}-${p.end}${drawn(p.inside)})`).join("");

test("flat spans stand in a row, in order", () => {
  expect(drawn(markTree([span("b", 2, 4), span("a", 0, 2)]))).toBe("(a0-2)(b2-4)");
});

test("nested spans and twins stand one within another", () => {
  const tree = markTree([span("a", 0, 1), span("b", 0, 3), span("c", 0, 3), span("d", 2, 3)]);
  expect(drawn(tree)).toBe("(c0-3(b0-3(a0-1)(d2-3)))");
  expect(depthOf(tree)).toBe(3);
});

test("a span that crosses another is drawn whole, in two pieces", () => {
  const tree = markTree([span("a", 0, 3), span("b", 2, 6), span("c", 4, 5)]);
  expect(drawn(tree)).toBe("(a0-3(b2-3))(b3-6(c4-5))");
});
