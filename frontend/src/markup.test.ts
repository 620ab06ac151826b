import { expect, test } from "vitest";
import { fromApi, mapLabels, sameMarkup, toApi } from "./markup";

const apiSpans = (markup: Parameters<typeof toApi>[0]) => toApi(markup).spans;
const span = (start: number, end: number, label = 1) => ({ start, end, label });

test.each([
  [[span(0, 4), span(0, 2, 2), span(0, 2)], true],
  [[{ ...span(0, 2), source: "crf" }, span(0, 2, 2), span(0, 4)], true],
  [[span(0, 2), span(0, 4)], false],
  [[span(0, 2), span(0, 2, 3), span(0, 4)], false],
])("equality ignores order and private fields: %j gives %s", (spans, same) => {
  const markup = fromApi([span(0, 2), span(0, 2, 2), span(0, 4)]);
  expect(sameMarkup(markup, fromApi(spans))).toBe(same);
});

test("only the API's fields are sent", () => {
  const markup = fromApi([{ ...span(0, 2), id: 7, source: "crf", confidence: 0.5 }]);
  expect(apiSpans(markup)).toStrictEqual([span(0, 2)]);
});

test("mapping labels drops unmapped spans, and joins those that become equal", () => {
  const markup = fromApi([span(0, 2), span(0, 2, 2), span(3, 4, 2), span(5, 6, 3)]);
  const merged = mapLabels(markup, (label) => (label === 3 ? undefined : 1));
  expect(merged.spans).toEqual([span(0, 2), span(3, 4)]);
});
