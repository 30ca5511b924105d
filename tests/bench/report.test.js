// The arithmetic of scripts/compare, on made-up ratios.
import assert from "node:assert/strict";
import test from "node:test";

import { summary } from "../../bench/peers/report.js";
import { BOX2D_SCENES, CONTACT_SCENES } from "../../bench/peers/scenes.js";

const ratios = { washer: 512, smash: 0.5, rain: 0.125, joint_grid: 32768 };
const resultsOf = (scenes) =>
  scenes.map((title) => ({ title, entries: [{ ratio: 1 }, { ratio: ratios[title] ?? 1 }] }));

test("each geometric mean is of its own scenes", () => {
  const [eight, ten] = summary(resultsOf([...BOX2D_SCENES, "pile 1,000"]));
  assert.match(eight, /eight .* is 2; the least is 0.5, on smash/);
  assert.match(ten, /ten .* is 4; the least is 0.125, on rain/);
});

test("a set that was not run whole has no mean", () => {
  assert.equal(summary(resultsOf(CONTACT_SCENES)).length, 1);
  assert.deepEqual(summary(resultsOf(BOX2D_SCENES.slice(1))), []);
});
