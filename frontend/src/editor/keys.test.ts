import { describe, expect, test } from "vitest";
import { fromApi, type Span, toApi } from "../markup";
import { parseCommand } from "./commandLine";
import { openDraft, pickSpan, remove, selection } from "./draft";
import { dragSelection } from "./geometry";
import { applyKey, intendedKey, isSubmitKey } from "./keys";
import { SeenText } from "./seenText";
import { Text } from "./text";

const apiSpans = (markup: Parameters<typeof toApi>[0]) => toApi(markup).spans;
const labels = [
  { id: 1, key: "a" },
  { id: 2, key: "b" },
];
const NO_MODIFIER = { shiftKey: false, ctrlKey: false, metaKey: false, altKey: false };
const span = (start: number, end: number, label = 1): Span => ({ start, end, label });
const suggestion = (start: number, end: number, label = 1) => ({
  ...span(start, end, label),
  source: "crf",
});

/** Presses keys written as "Shift+Right Shift+Right a". `spans` are the draft's, without ids. */
function type(value: string, keys: string, spans: Span[] = []) {
  const context = { text: new Text(value), labels, lineFrom: () => 0 };
  const draft = keys.split(" ").reduce(
    (draft, chord) => {
      const key = chord.replace(/(Ctrl|Shift)\+/g, "").replace(/Left|Right/, "Arrow$&");
      const event = {
        ...NO_MODIFIER,
        key,
        code: "",
        shiftKey: chord.includes("Shift+"),
        ctrlKey: chord.includes("Ctrl+"),
      };
      return applyKey(draft, event, context) ?? draft;
    },
    openDraft(fromApi(spans)),
  );
  return { ...draft, spans: draft.markup.spans.map(({ id: _, ...span }) => span) };
}

const TEXT = "头痛三天伴有发热";

describe("labelling", () => {
  test("a key labels the selection, and the cursor lands after it", () => {
    const draft = type(TEXT, "Shift+Right Shift+Right a");
    expect([draft.spans, draft.cursor]).toEqual([[span(0, 2)], 2]);
  });

  test("a key with nothing selected waits, and spares a span that the cursor only landed on", () => {
    const draft = type(TEXT, "b", [suggestion(0, 2)]);
    expect([draft.spans, draft.pendingLabel]).toEqual([[suggestion(0, 2)], 2]);
    expect(type(TEXT, "Shift+Right Shift+Right a b", [span(2, 4)]).spans).toEqual([
      span(0, 2),
      span(2, 4),
    ]);
  });

  test("a new span replaces all that is under it", () => {
    const spans = [suggestion(0, 2), suggestion(2, 4), suggestion(6, 8)];
    expect(type(TEXT, "Right Shift+Right Shift+Right b", spans).spans).toEqual([
      span(1, 3, 2),
      suggestion(6, 8),
    ]);
  });

  test("in a span, a key relabels, q removes and y confirms", () => {
    const spans = [suggestion(0, 2), suggestion(6, 8)];
    expect(type(TEXT, "Right b", spans).spans).toEqual([span(0, 2, 2), suggestion(6, 8)]);
    expect(type(TEXT, "Tab Tab q", spans).spans).toEqual([suggestion(0, 2)]);
    expect(type(TEXT, "Tab y", spans).spans).toEqual([span(0, 2), suggestion(6, 8)]);
    expect(type(TEXT, "y y", spans).spans).toEqual([span(0, 2), span(6, 8)]);
  });

  test("a second q does not take the neighbour, and Tab goes on to the next span", () => {
    const spans = [span(0, 2), span(2, 4), span(4, 6)];
    expect(type(TEXT, "Tab Tab q q", spans).spans).toEqual([span(0, 2), span(4, 6)]);
    expect(type(TEXT, "Tab Tab q Tab", spans).cursor).toBe(4);
  });

  test("Tab goes round the spans both ways", () => {
    const spans = [span(0, 2), span(2, 4), span(6, 8)];
    const stops = ["Tab Tab", "Tab Tab Tab Tab", "Shift+Tab", "Shift+Tab Shift+Tab"];
    expect(stops.map((keys) => type(TEXT, keys, spans).cursor)).toEqual([2, 0, 6, 2]);
  });

  test("an edge moves over a suggestion, but not over a span, the other edge or the text's end", () => {
    expect(type(TEXT, "Tab [ . .", [suggestion(1, 2)]).spans).toEqual([span(0, 4)]);
    expect(type(TEXT, "Tab [ , , ]", [span(0, 2)]).spans).toEqual([span(0, 1)]);
    expect(type(TEXT, "Tab .", [span(0, 2), suggestion(2, 4)]).spans).toEqual([span(0, 3)]);
    expect(type(TEXT, "Tab .", [span(0, 2), span(2, 4)]).spans).toEqual([span(0, 2), span(2, 4)]);
  });

  test("= labels every occurrence that is not part of something longer", () => {
    const draft = type("头痛，偏头痛，头痛，头痛", "Tab =", [
      span(0, 2),
      suggestion(3, 6, 2),
      suggestion(8, 9, 2),
    ]);
    expect(draft.spans).toEqual([span(0, 2), suggestion(3, 6, 2), span(7, 9), span(10, 12)]);
    expect(type("cat category cat", "Tab =", [span(0, 3)]).spans).toEqual([
      span(0, 3),
      span(13, 16),
    ]);
  });

  test("undo brings back a replaced suggestion, and new work ends redo", () => {
    const spans = [suggestion(0, 2)];
    expect(type(TEXT, "Tab b Ctrl+z", spans).spans).toEqual(spans);
    expect(type(TEXT, "Tab b Ctrl+z Ctrl+y", spans).spans).toEqual([span(0, 2, 2)]);
    expect(type(TEXT, "Tab b Ctrl+z Tab q Ctrl+Shift+z", spans).spans).toEqual([]);
  });

  test("a save holds what is painted, once", () => {
    expect(
      apiSpans(openDraft(fromApi([suggestion(6, 8), suggestion(0, 2), suggestion(0, 2)])).markup),
    ).toEqual([span(0, 2), span(6, 8)]);
  });
});

describe("spans that were given overlapping", () => {
  const [inner, twin, outer] = [span(0, 2), span(0, 2, 2), span(0, 4)];
  const given = [inner, twin, outer];

  test("all stay while another is drawn, and come back with undo", () => {
    expect(type(TEXT, "End Shift+Left a", given).spans).toEqual([...given, span(7, 8)]);
    expect(type(TEXT, "Ctrl+a b", given).spans).toEqual([span(0, 8, 2)]);
    expect(type(TEXT, "Ctrl+a b Ctrl+z", given).spans).toEqual(given);
  });

  test.each([
    ["Tab q", [twin, outer]],
    ["Tab Tab q", [inner, outer]],
    ["Tab Tab Tab q", [inner, twin]],
    ["Tab Shift+Tab q", [inner, twin]],
    ["Right q", [twin, outer]],
    ["Tab Tab Tab b", [inner, twin, span(0, 4, 2)]],
    ["Tab Tab b q", [inner, outer]],
    ["Tab b", [twin, outer]],
    ["Tab Tab . .", [inner, outer, span(0, 4, 2)]],
    ["Tab Tab =", given],
  ])("%s acts on one of them alone", (keys, after) => {
    expect(type(TEXT, keys, given).spans).toEqual(after);
  });

  test("y confirms them one at a time", () => {
    const suggested = [suggestion(0, 2), suggestion(0, 2, 2), suggestion(0, 4)];
    expect(type(TEXT, "y y", suggested).spans).toEqual([inner, twin, suggestion(0, 4)]);
  });

  test("a click picks the one whose name was clicked", () => {
    const draft = openDraft(fromApi(given));
    const left = draft.markup.spans.map((span) => apiSpans(remove(pickSpan(draft, span)).markup));
    expect(left).toEqual([
      [twin, outer],
      [inner, outer],
      [inner, twin],
    ]);
  });
});

test("a span keeps its id through edits, and no id is used twice", () => {
  const ids = (keys: string) =>
    type(TEXT, keys, [suggestion(1, 3)]).markup.spans.map(({ id }) => id);
  expect(ids("y Tab b [ . =")).toEqual([0]);
  expect(ids("End Shift+Left a")).toEqual([0, 1]);
  expect(ids("End Shift+Left a Ctrl+z Home Shift+Right a")).toEqual([2, 0]);
});

describe("the command line", () => {
  test.each([
    ["2 a 3 b Enter", [span(0, 2), span(2, 5, 2)], 5],
    ["3 z 2 a Enter", [span(3, 5)], 5],
    ["5 Enter - 2 Enter 1 A Enter", [span(3, 4)], 4],
    ["2 a 3 Enter", [span(0, 2)], 5],
    ["2 a Backspace b Enter", [span(0, 2, 2)], 2],
    ["2 a Escape", [], 0],
    ["2 a 3 b Enter Ctrl+z", [], 5],
  ])("%s", (keys, spans, cursor) => {
    expect(type(TEXT, keys)).toMatchObject({ spans, cursor, command: "" });
  });

  test.each(["2 a 9 b", "2 a b", "- 1", "-"])(
    "%s changes nothing and stays to be corrected",
    (keys) => {
      expect(type(TEXT, `${keys} Enter`)).toMatchObject({
        spans: [],
        command: keys.replaceAll(" ", ""),
      });
    },
  );

  test("the preview shows each part and the open count", () => {
    expect(parseCommand(type(TEXT, "2 a 3"), new Text(TEXT), labels)).toEqual({
      spans: [span(0, 2)],
      counted: { start: 2, end: 5 },
      cursor: 5,
    });
  });
});

describe("white space", () => {
  test.each([
    ["a selection", " aspirin\u3000", "Ctrl+a a", [], [span(1, 8)]],
    ["a line break", "咳\r\n头痛\u200b", "Right Shift+End a", [], [span(3, 5)]],
    ["white space alone", "头 痛", "Right Shift+Right a", [], []],
    [
      "a command",
      "头 痛  咳",
      "2 a 2 b 1 a 1 b Enter",
      [],
      [span(0, 1), span(2, 3, 2), span(5, 6, 2)],
    ],
    ["a growing edge", "a  b  c", "Tab [ .", [span(3, 4)], [span(0, 7)]],
    ["a shrinking edge", "a  b  c", "Tab ] ,", [span(0, 7)], [span(3, 4)]],
    ["an edge with nowhere to go", " b ", "Tab [ .", [span(1, 2)], [span(1, 2)]],
    ["a relabelled suggestion", " 头痛", "Tab b", [suggestion(0, 3)], [span(1, 3, 2)]],
    ["label all", " 头痛，头痛", "Tab =", [suggestion(0, 3)], [span(1, 3), span(4, 6)]],
  ])("is left off the ends of %s", (_, value, keys, before, after) => {
    expect(type(value, keys, before).spans).toEqual(after);
  });
});

test.each([
  ["5mg", "25mg 2.5mg ２5mg", 0],
  ["维生素B", "维生素B12", 0],
  ["IFN", "IFNγ", 0],
  ["2", "2.5", 0],
  ["CT", "①CT 1.CT 查CT了", 3],
])("%s stands whole in %s %i times", (term, value, count) => {
  expect(new Text(value).occurrences(term)).toHaveLength(count);
});

test("the first unseen character is found, whatever order the text is read in", () => {
  const [text, seen] = [new Text("头痛三天\n\n伴有发热 "), new SeenText()];
  const parts = [span(8, 10), span(0, 2), span(1, 4), span(6, 8)];
  const unseen = parts.map((part) => {
    seen.add(part);
    return seen.firstUnseen(text);
  });
  expect(unseen).toEqual([0, 2, 6, undefined]);
});

test.each([
  [{}, true],
  [{ repeat: true }, false],
  [{ key: "Process", keyCode: 229 }, false],
  [{ isComposing: true }, false],
  [{ keyCode: 229 }, false],
])("Enter with %j submits: %s", (differences, submits) => {
  const enter = { key: "Enter", keyCode: 13, repeat: false, isComposing: false };
  expect(isSubmitKey({ ...enter, ...differences })).toBe(submits);
});

describe("offsets", () => {
  test.each([
    ["😀𬌗面头痛", "3 z 2 a Enter", span(3, 5)],
    ["👨‍👩‍👧头痛", "Right Shift+Right Shift+Right a", span(5, 7)],
    ["👨‍👩‍👧头痛", "Shift+Right a", span(0, 5)],
    ["痛\r\n\u3000\t头痛", "4 z 2 a Enter", span(5, 7)],
    ["e\u0301头痛", "Right Shift+End a", span(2, 4)],
  ])("count code points and keep %j whole", (value, keys, expected) => {
    expect(type(value, keys).spans).toEqual([expected]);
  });

  test("the cursor moves by word", () => {
    expect(selection(type("take aspirin now", "Ctrl+Right Right Ctrl+Shift+Right"))).toEqual({
      start: 5,
      end: 12,
    });
    expect(type("😀 aspirin", "End Ctrl+Left").cursor).toBe(2);
  });

  test("a drag takes the characters that it mostly covers, in either direction", () => {
    const at = (start: number, across: number) => ({ start, end: start + 1, across });
    expect(dragSelection(at(1, 0.5), at(2, 0.5))).toEqual([1, 3]);
    expect(dragSelection(at(0, 0.9), at(3, 0.1))).toEqual([1, 3]);
    expect(dragSelection(at(2, 0.5), at(1, 0.5))).toEqual([3, 1]);
  });
});

test.each([
  ["Process", "KeyA", false, "a"],
  ["Process", "Digit2", false, "2"],
  ["A", "KeyA", false, "a"],
  ["。", "Period", false, "."],
  ["【", "BracketLeft", false, "["],
  ["？", "Slash", true, "?"],
  ["a", "KeyQ", false, "a"],
])("the key %s at %s is understood", (key, code, shiftKey, meant) => {
  expect(intendedKey({ ...NO_MODIFIER, key, code, shiftKey })).toBe(meant);
});
