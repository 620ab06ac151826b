import { expect, test } from "vitest";
import { percent, score } from "./format";

// tests/nermodels/test_agreement.py holds Python to the same figures.
test.each([
  [13 / 16, "81.3"],
  [23 / 80, "28.8"],
  [1001 / 2000, "50.1"],
  [0.81249, "81.2"],
  [1, "100.0"],
])("%f is shown as %s", (share, shown) => {
  expect([score(share), percent(share)]).toEqual([shown, `${shown}%`]);
});
