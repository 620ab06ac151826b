import { expect, test } from "vitest";
import { describeSuggestion } from "./suggestions";

test.each([
  ["lexicon", "lexicon", "Lexicon · 80%"],
  ["term_list", "lexicon", "Lexicon · 80%"],
  ["import", "import", "Import · 80%"],
  ["own", "own", "Your earlier answers"],
  ["recent", "recent", "Your last sentence"],
  ["model", "crf v3", "crf v3 · 80%"],
  ["other", "own", "own · 80%"],
] as const)(
  "a suggester of the kind %s, whose source is %s, reads as %s",
  (kind, source, shown) => {
    const suggester = { kind, name: source, version: 0 };
    const span = { start: 0, end: 2, label: 1, confidence: 0.8, source, suggester };
    expect(describeSuggestion(span)).toBe(shown);
  },
);
