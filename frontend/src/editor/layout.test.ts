import { expect, test } from "vitest";
import { type Anchor, routeArcs } from "./arcLayout";
import { nestingLevels, placeNames } from "./spanLayout";

test("a span's level is above those of the shorter spans that it overlaps", () => {
  const extents = [
    [0, 1],
    [0, 2],
    [0, 2],
    [0, 6],
    [4, 5],
    [6, 8],
  ] as const;
  expect(nestingLevels(extents.map(([start, end]) => ({ start, end })))).toEqual([
    0, 1, 2, 3, 0, 0,
  ]);
});

test.each([1, 2, 3])("in %i rows, no name covers another or is too narrow to click", (rows) => {
  const names = [0, 0, 0, 0, 26, 26, 52].map((left, level) => {
    const box = { left, width: 26, middle: 30 };
    return { box, left, width: 80, row: Math.min(level % 4, rows - 1), keepsRow: false };
  });
  placeNames(names, rows, 800);
  for (const [at, name] of names.entries()) {
    expect(name.width).toBeGreaterThanOrEqual(22);
    for (const later of names.slice(at + 1).filter(({ row }) => row === name.row))
      expect(later.left).toBeGreaterThan(name.left + name.width);
  }
});

const LAYOUT = { width: 800, half: 14, lineHeight: 100 };
const at = (left: number, line = 0): Anchor => ({
  left,
  width: 40,
  middle: 50 + 100 * line,
  rise: 0,
});

test("arcs to one tail share a lane, and a shorter arc lies under a longer one", () => {
  const tail = at(400);
  const links = [
    { head: at(0), tail },
    { head: at(100), tail },
    { head: at(200), tail: at(300) },
  ];
  expect(routeArcs(links, LAYOUT).map((points) => points[1]?.[1])).toEqual([13, 13, 25]);
});

test("an arc reaches another line through the nearer margin", () => {
  const [points] = routeArcs([{ head: at(700), tail: at(600, 2) }], LAYOUT);
  expect(points?.join(" ")).toBe("720,36 720,25 809,25 809,225 620,225 620,236");
});

test("however many arcs there are, they stay in the room above the line", () => {
  const links = Array.from({ length: 9 }, (_, i) => ({ head: at(40 * i), tail: at(760 - 40 * i) }));
  const lanes = routeArcs(links, LAYOUT).map((points) => points[1]?.[1] ?? 0);
  expect([new Set(lanes).size, Math.min(...lanes), Math.max(...lanes)]).toEqual([9, 3, 25]);
});
