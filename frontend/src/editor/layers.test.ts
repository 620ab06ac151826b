import { describe, expect, test } from "vitest";
import type { LayerLabel } from "../app/project";
import { withUnseenLayers } from "../labelling/correcting";
import { fromApi, type Markup, type Span, toApi } from "../markup";
import { type Draft, openDraft, replaceMarkup, undo } from "./draft";
import { applyKey } from "./keys";
import { addCodes, removeCode } from "./layerEdits";
import { openTargets } from "./relationEdits";
import { Rules } from "./rules";
import { Text } from "./text";

const [SYMPTOM, DRUG, PART] = [1, 2, 3];
const [PRESENT, ABSENT, SEVERE, TREATS, CAUSES, SITE, PLAN, HISTORY] = [
  11, 12, 13, 21, 22, 23, 31, 32,
];
const labels = [
  { id: SYMPTOM, key: "s" },
  { id: DRUG, key: "d" },
  { id: PART, key: "b" },
];
const layer = (id: number, kind: string, name: string, more: Partial<LayerLabel> = {}) =>
  ({ id, kind, name, key: "", applies_to: null, pairs: null, ...more }) as LayerLabel;
const applies_to = [SYMPTOM];
const LAYERS = [
  layer(8, "nesting", "layer:nesting"),
  layer(9, "codes", "layer:codes", { applies_to }),
  layer(PRESENT, "attribute", "status=present", { key: "p", applies_to, is_default: true }),
  layer(ABSENT, "attribute", "status=absent", { key: "a", applies_to }),
  layer(SEVERE, "attribute", "severe", { key: "S" }),
  layer(TREATS, "relation", "treats", { pairs: [[DRUG, SYMPTOM]] }),
  layer(CAUSES, "relation", "causes", { pairs: [[DRUG, SYMPTOM]] }),
  layer(SITE, "relation", "site", { pairs: [[PART, SYMPTOM]] }),
  layer(PLAN, "category", "plan", { key: "l" }),
  layer(HISTORY, "category", "history", { key: "h" }),
];
const SCHEMA = { layer_labels: LAYERS, merged_labels: {}, several_categories: false };
const ALL = new Rules(SCHEMA);
const without = (...ids: number[]) => LAYERS.filter(({ id }) => !ids.includes(id));
const FLAT = new Rules({ ...SCHEMA, layer_labels: without(8) });

const text = new Text("头痛，服布洛芬，偏头痛，头痛");
const head: Span = { start: 0, end: 1, label: PART };
const ache: Span = { start: 0, end: 2, label: SYMPTOM, attributes: [PRESENT] };
const drug: Span = { start: 4, end: 7, label: DRUG };
const marked = { ...ache, attributes: [ABSENT, SEVERE], codes: ["R51"] };
const treats = { head: 2, tail: 1, label: TREATS };
const site = { head: 0, tail: 1, label: SITE };
const FULL = { spans: [head, marked, drug], relations: [site, treats], categories: [PLAN] };
const NO_MODIFIER = { shiftKey: false, ctrlKey: false, metaKey: false, altKey: false };

const open = (given: Markup | Span[] = [], rules = ALL) => openDraft(fromApi(given), rules);
const value = ({ markup }: Draft) => toApi(markup);

/** Presses keys written as "Tab Shift+s". `>` is Shift with the right arrow. */
const type = (draft: Draft, keys: string) =>
  keys.split(" ").reduce((draft, chord) => {
    const key = chord === ">" ? "ArrowRight" : chord.replace(/(Ctrl|Shift)\+/g, "");
    const shiftKey = chord === ">" || chord.includes("Shift+");
    const event = { ...NO_MODIFIER, key, code: "", shiftKey, ctrlKey: chord.includes("Ctrl+") };
    return applyKey(draft, event, { text, labels, lineFrom: () => 0 }) ?? draft;
  }, draft);

describe("nesting", () => {
  test("drawing inside, across or on a span keeps it, and a key on a picked span relabels", () => {
    expect(value(type(open([ache]), "> b")).spans).toEqual([head, ache]);
    expect(value(type(open([ache]), "ArrowRight > > d")).spans).toHaveLength(2);
    expect(value(type(open([ache]), "> > d")).spans).toEqual([ache, { ...drug, start: 0, end: 2 }]);
    expect(value(type(open([ache]), "Tab d")).spans).toEqual([{ ...drug, start: 0, end: 2 }]);
    expect(value(type(open([ache], FLAT), "> b")).spans).toEqual([head]);
  });

  test("drawing a span again leaves all that it has", () => {
    expect(value(type(open(FULL), "> > s"))).toEqual(FULL);
  });

  test.each([
    ["of its label", "> s", 1],
    ["on the same words", "> > d", 1],
    ["that it crosses", "ArrowRight > > d", 1],
    ["around it, with another label", "> b", 2],
  ])("a new span and a suggestion %s", (_, keys, count) => {
    const suggestion = { ...ache, source: "crf" };
    expect(value(type(open([suggestion]), keys)).spans).toHaveLength(count);
  });

  test("= reaches inside other labels but not its own, and copies codes but not values", () => {
    const migraine = { ...ache, start: 8, end: 11 };
    const parts = value(type(open([head, migraine]), "Tab =")).spans;
    expect(parts.map(({ start }) => start)).toEqual([0, 8, 9, 12]);
    const last = { ...ache, start: 12, end: 14, codes: ["R51"] };
    expect(value(type(open([marked, migraine]), "Tab =")).spans).toEqual([marked, migraine, last]);
  });
});

describe("attributes", () => {
  test.each([
    ["> > s", [PRESENT]],
    ["2 s Enter", [PRESENT]],
    ["> > s a", [ABSENT]],
    ["> > s a a", [PRESENT]],
    ["> > s p", [PRESENT]],
    ["> > s Shift+S", [PRESENT, SEVERE]],
    ["> > s Shift+S a Shift+S", [ABSENT]],
    ["> > Shift+S", [PRESENT]],
    ["> > S A", [ABSENT]],
  ])("%s gives the span %j", (keys, attributes) => {
    expect(value(type(open(), keys)).spans).toEqual([{ ...ache, attributes }]);
  });

  test("a capital is understood under an IME, and under Caps Lock", () => {
    for (const key of ["Process", "s"]) {
      const event = { ...NO_MODIFIER, key, code: "KeyS", shiftKey: true };
      const draft = applyKey(type(open([ache]), "Tab"), event, { text, labels, lineFrom: () => 0 });
      expect(draft?.markup.spans[0]?.attributes).toEqual([PRESENT, SEVERE]);
    }
  });

  test("a key that is held down sets its value once", () => {
    const event = { ...NO_MODIFIER, key: "a", code: "KeyA", repeat: true };
    const draft = type(open([ache]), "Tab a");
    expect(applyKey(draft, event, { text, labels, lineFrom: () => 0 })).toBe(draft);
  });

  test("a flag that is on by default stays off once it is turned off", () => {
    const flag = layer(SEVERE, "attribute", "severe", { key: "x", is_default: true });
    const rules = new Rules({ ...SCHEMA, layer_labels: [flag] });
    expect(value(type(open([], rules), "> > s")).spans[0]?.attributes).toEqual([SEVERE]);
    const { markup } = type(open([], rules), "> > s x");
    expect(toApi(rules.fillDefaults(markup)).spans[0]?.attributes).toBeUndefined();
  });

  test("a value that does not apply is refused, but can be taken off", () => {
    const refused = type(open([drug]), "Tab a");
    expect([value(refused).spans, refused.notice?.kind]).toEqual([[drug], "doesNotApply"]);
    expect(value(type(open([{ ...drug, attributes: [ABSENT] }]), "Tab a")).spans).toEqual([drug]);
  });

  test("resizing keeps every layer, and relabelling says what no longer fits", () => {
    const resized = type(open(FULL), "Tab Tab .");
    expect(value(resized)).toEqual({ ...FULL, spans: [head, { ...marked, end: 3 }, drug] });
    expect(resized.notice).toBeUndefined();
    const relabelled = type(open(FULL), "Tab Tab d");
    expect(value(relabelled).spans[1]).toEqual({ ...ache, label: DRUG, attributes: [SEVERE] });
    const lost = { kind: "lost", labels: [ABSENT, SITE, TREATS], codes: ["R51"] };
    expect(relabelled.notice).toEqual(lost);
  });

  test("a flat span that is drawn again with other edges keeps its layers", () => {
    expect(value(type(open([marked], FLAT), "> > > s")).spans).toEqual([{ ...marked, end: 3 }]);
  });

  test("a value that was merged or deleted under the draft is replaced, and never defaulted", () => {
    const layer_labels = without(ABSENT);
    const merged = new Rules({ ...SCHEMA, layer_labels, merged_labels: { [ABSENT]: PRESENT } });
    const deleted = new Rules({ ...SCHEMA, layer_labels });
    const absent = { ...ache, attributes: [ABSENT] };
    for (const rules of [merged, deleted]) expect(rules.withDefaults(absent)).toBe(absent);
    expect(value(type(open([absent], deleted), "Tab p")).spans).toEqual([ache]);
  });
});

test("a category replaces another unless the project allows several", () => {
  expect(value(type(open(), "l h")).categories).toEqual([HISTORY]);
  expect(value(type(open(), "l l")).categories).toBeUndefined();
  const several = new Rules({ ...SCHEMA, several_categories: true });
  expect(value(type(open([], several), "h l")).categories).toEqual([PLAN, HISTORY]);
});

test("a span takes several codes, each once, if its label takes any", () => {
  const coded = addCodes(addCodes(type(open([ache]), "Tab"), ["R51"]), ["G44", "R51"]);
  expect(value(coded).spans[0]?.codes).toEqual(["G44", "R51"]);
  expect(value(removeCode(coded)).spans[0]?.codes).toEqual(["R51"]);
  expect(addCodes(type(open([drug]), "Tab"), ["R51"]).notice?.kind).toBe("takesNoCode");
});

describe("relations", () => {
  const spans = [head, ache, drug];
  test.each([
    ["the only label is implied", "Tab / a", [site]],
    ["the direction is implied", "Tab Tab / a", [site]],
    ["several labels wait for a number", "Shift+Tab / a", undefined],
    ["a number chooses", "Shift+Tab / a 2", [{ ...treats, label: CAUSES }]],
    ["Tab and Enter reach a target too", "Tab Tab / Tab Enter 1", [treats]],
    ["Esc cancels", "Tab / Escape a", undefined],
    ["one is not added twice", "Tab / a / a", [site]],
    ["= changes the label", "Shift+Tab / a 2 = 1", [treats]],
    [
      "its spans are followed when one comes before",
      "Shift+Tab / a 1 Home > d",
      [{ ...treats, head: 3, tail: 2 }],
    ],
  ])("%s", (_, keys, relations) => {
    expect(value(type(open(spans), keys)).relations).toEqual(relations);
  });

  test("only spans that fit are targets, and the nearest has the first key", () => {
    const targets = (keys: string) =>
      openTargets(type(open(spans), keys)).map(({ span, key }) => [span.label, key]);
    expect(targets("Tab /")).toEqual([[SYMPTOM, "a"]]);
    expect(targets("Tab Tab /")).toEqual([
      [PART, "a"],
      [DRUG, "s"],
    ]);
  });

  test("q removes the picked relation, and held down spares the span", () => {
    expect(value(type(open(FULL), "Tab Tab \\ \\ q q q"))).toEqual({ ...FULL, relations: [site] });
  });
});

test("undo and redo take every layer a step at a time", () => {
  const keys = "> > s a Shift+S l Home > b / a";
  const drawn = type(open(), keys);
  expect(drawn.undoStack).toHaveLength(6);
  const undone = type(drawn, "Ctrl+z ".repeat(6).trim());
  expect(value(undone)).toEqual({ spans: [] });
  expect(value(type(undone, "Ctrl+y ".repeat(6).trim()))).toEqual(value(drawn));
  expect(value(type(open([ache]), "Tab a Ctrl+z Shift+S")).spans[0]?.attributes).toEqual([
    PRESENT,
    SEVERE,
  ]);
});

test("replacing the markup is one step, and spans that stay keep their ids", () => {
  const replaced = replaceMarkup(open([drug]), fromApi(FULL));
  expect([value(replaced), replaced.markup.spans.map(({ id }) => id)]).toEqual([FULL, [1, 2, 0]]);
  expect(value(undo(replaced))).toEqual({ spans: [drug] });
});

describe("fixed spans", () => {
  const fixed = open(FULL, new Rules(SCHEMA, true));
  test.each(["> d", "Tab d", "Tab q", "Tab .", "Ctrl+a Delete", "3 d Enter", "d"])(
    "%s is refused",
    (keys) => {
      const draft = type(fixed, keys);
      expect([value(draft), draft.notice?.kind]).toEqual([FULL, "spansFixed"]);
    },
  );

  test("= adds none, and the other layers can be changed", () => {
    expect(value(type(fixed, "Tab Tab ="))).toEqual(FULL);
    expect(value(type(fixed, "Tab \\ q h"))).toEqual({
      ...FULL,
      relations: [treats],
      categories: [HISTORY],
    });
  });
});

test("a save from a page that lacked the layers gets them back from the server's version", () => {
  const added = { start: 12, end: 14, label: SYMPTOM };
  const own = fromApi([{ start: 0, end: 2, label: SYMPTOM }, head, added]);
  const spans = [...FULL.spans, added];
  expect(toApi(withUnseenLayers(own, fromApi(FULL)))).toEqual({ ...FULL, spans });
});
