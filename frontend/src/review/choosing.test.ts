import { expect, test } from "vitest";
import type { Project } from "../app/project";
import { type Draft, openDraft, replaceMarkup } from "../editor/draft";
import { type Markup, type Span, toApi } from "../markup";
import { Choices } from "./choosing";
import { type Fact, factsToMarkup } from "./facts";
import type { Difference } from "./queries";

const [SYMPTOM, PART, DRUG, ABSENT, POSSIBLE, SEVERE, TREATS] = [1, 2, 3, 11, 12, 13, 21];
const schema = {
  layers: ["nesting"],
  several_categories: false,
  layer_labels: [
    { id: ABSENT, name: "status=absent", kind: "attribute" },
    { id: POSSIBLE, name: "status=possible", kind: "attribute" },
    { id: SEVERE, name: "severe", kind: "attribute" },
    { id: TREATS, name: "treats", kind: "relation", pairs: [[DRUG, SYMPTOM]] },
  ],
} as Project;

const span = (start: number, end: number, label: number) => ({ start, end, label });
const [head, ache, longer] = [span(1, 2, PART), span(1, 3, SYMPTOM), span(0, 3, SYMPTOM)];
const [drug, longerDrug, misread] = [span(5, 8, DRUG), span(4, 8, DRUG), span(1, 3, PART)];
const treats = (from: Span, to: Span) => ({ span: from, label: TREATS, tail: to });
const markup = (spans: Span[], ...said: Fact[]) =>
  factsToMarkup([...spans.map((each) => ({ span: each })), ...said]);
const about = (layer: Difference["layer"], ...facts: Fact[]) =>
  ({ layer, kind: "label", start: 0, end: 0, facts, no_say: [] }) as Difference;
const between = (...spans: Span[]) => ({
  ...about("span", ...spans.map((each) => ({ span: each }))),
  start: Math.min(...spans.map(({ start }) => start)),
  end: Math.max(...spans.map(({ end }) => end)),
});

/** Settles the first of the differences. */
function follow(draft: Draft, all: Difference[], theirs: Markup, unknown?: number[]) {
  return toApi(new Choices(draft, all, schema).follow(all[0] as Difference, theirs, unknown));
}

test("choosing a value leaves the span's other attributes and its codes", () => {
  const others = [
    { span: ache, label: SEVERE },
    { span: ache, code: "R51" },
  ];
  const [absent, possible] = [
    { span: ache, label: ABSENT },
    { span: ache, label: POSSIBLE },
  ];
  const draft = openDraft(markup([ache], possible, ...others));
  const chosen = follow(draft, [about("attribute", absent)], markup([ache], absent));
  expect(chosen).toEqual(toApi(markup([ache], absent, ...others)));
});

test("a span comes with what was said of it, and the span inside it stays", () => {
  const draft = openDraft(markup([head, ache, drug], { span: ache, label: ABSENT }));
  const said = [{ span: longer, label: POSSIBLE }, treats(drug, longer)];
  const all = [between(ache, longer), between(head)];
  expect(follow(draft, all, markup([longer, drug], ...said))).toEqual(
    toApi(markup([head, longer, drug], ...said)),
  );
});

test("choosing a span that is kept already resets nothing", () => {
  const draft = openDraft(markup([ache], { span: ache, label: ABSENT }));
  const theirs = markup([ache], { span: ache, label: POSSIBLE });
  expect(follow(draft, [between(ache)], theirs)).toEqual(toApi(draft.markup));
});

test("a relation survives when its two ends are taken from different people", () => {
  const draft = openDraft(markup([ache, drug], treats(drug, ache)));
  const theirs = markup([longer, longerDrug], treats(longerDrug, longer));
  expect(follow(draft, [between(ache, longer), between(drug, longerDrug)], theirs)).toEqual(
    toApi(markup([longer, drug], treats(drug, longer))),
  );
});

test("a span inherits what its author could not say, if the schema allows it there", () => {
  const draft = openDraft(markup([ache, drug], treats(drug, ache), { span: ache, label: ABSENT }));
  expect(follow(draft, [between(ache, longer)], markup([longer]), [ABSENT])).toEqual(
    toApi(markup([longer, drug], treats(drug, longer), { span: longer, label: ABSENT })),
  );
  expect(follow(draft, [between(ache, misread)], markup([misread]))).toEqual(
    toApi(markup([misread, drug])),
  );
});

test("a difference about a span that is not kept needs no answer", () => {
  const difference = about("attribute", { span: ache, label: ABSENT });
  const draft = openDraft(markup([ache]));
  const isOpen = (now: Draft) => new Choices(now, [difference], schema).isOpen(difference);
  expect([draft, replaceMarkup(draft, markup([longer]))].map(isOpen)).toEqual([true, false]);
});
