// The playground's editor of rules.
import assert from "node:assert/strict";
import test from "node:test";

import { eventually } from "../e2e/support/index.js";
import { choose, keepNotices, openMain, shows } from "./playground.js";

const MARKUP = "<img src=x onerror=alert(1)>";

async function openEditor(t, source) {
  const { world, page } = await openMain(t);
  if (source) await world.rules({ source });
  await page.click("#show-rules");
  await shows(page, "#rules-status", source ? "Running" : "no rules");
  const runs = (text) => eventually(`the rules ${text}`, async () => (await world.rules()).source === text);
  const holds = (text) => page.waitForFunction((wanted) => document.querySelector("#source").value === wanted, text);
  return { world, page, runs, holds };
}

/** The number that is printed beside the error's mark. */
async function markedLine(page) {
  await page.locator("#error-line").waitFor();
  const [mark, numbers] = [
    await page.locator("#error-line").boundingBox(),
    await page.locator("#line-numbers").boundingBox(),
  ];
  return 1 + Math.floor((mark.y - numbers.y) / mark.height);
}

test("rules apply as they are typed, and their errors, prints and state show as text", async (t) => {
  const { world, page, runs, holds } = await openEditor(t);
  await page.locator("#source").focus();
  await page.keyboard.type("function on_tick()\nif n then\nr()\nend\nend\n");
  const indented = "function on_tick()\n  if n then\n    r()\n  end\nend\n";
  await runs(indented);
  assert.deepEqual([(await world.stats()).tick, world.settings.paused, world.epoch], [0, true, 1]); // No shortcut ran.
  await page.keyboard.press("Control+A");
  await page.keyboard.press("Tab");
  await holds(indented.replace(/^(?=.)/gm, "  "));
  await page.keyboard.press("Shift+Tab");
  await runs(indented);

  await page.fill("#source", "\n".repeat(60));
  await page.keyboard.type("\n\n\n\n");
  const hidden = await page.$eval("#code", (code) => code.scrollHeight - code.scrollTop - code.clientHeight);
  assert.ok(hidden < 40, `${hidden} pixels are below the view`); // That is just the margin under the caret's line.

  await page.fill("#source", "local a = 1\n\nlocal b = = 2");
  await shows(page, "#rules-error", "rules:3:");
  assert.equal(await markedLine(page), 3);
  await runs(indented);

  const source = `function on_tick()\n  print("${MARKUP}")\n  state.text = "${MARKUP}"\n  if tick > 1 then error("late") end\nend`;
  await page.fill("#source", source);
  await page.keyboard.press("Control+Enter");
  await runs(source);
  await page.locator("#rules-error").waitFor({ state: "hidden" });
  await world.step({ ticks: 3 });
  await shows(page, "#rules-error", "rules:4: late");
  assert.equal(await markedLine(page), 4);
  await shows(page, "#state", `{"text":"${MARKUP}"}`);
  await shows(page, '#printed [data-times="3"]', MARKUP);
  assert.equal(await page.locator("#rules img").count(), 0);
});

test("it follows the world's rules until one types, and then loses neither side's", async (t) => {
  const { world, page, runs, holds } = await openEditor(t, "-- first\r\n");
  await holds("-- first\n");
  await world.rules({ source: "-- second" });
  await holds("-- second");

  await page.fill("#source", "half done (");
  await world.rules({ source: "-- theirs" });
  await page.locator("#rules-conflict").waitFor();
  page.once("dialog", (dialog) => dialog.accept());
  await page.reload();
  await page.click("#show-rules");
  await holds("half done (");
  await page.fill("#source", "-- mine");
  await page.keyboard.press("Control+Enter");
  await page.click("#take-theirs");
  await holds("-- theirs");
  assert.equal((await world.rules()).source, "-- theirs");
  await page.keyboard.press("Control+Z");
  await runs("-- mine");

  await choose(page, "other.jsonl", '{"cmd":"add"}\n{"cmd":"rules","source":"-- loaded"}');
  await runs("-- loaded");
  await page.click("#keep-mine");
  await runs("-- mine");
});

test("a reset keeps the rules that were typed, and undoing it spares newer ones", async (t) => {
  const { world, page, runs } = await openEditor(t);
  const noticed = await keepNotices(page);
  const source = "function on_start() state.began = tick end";
  await world.step({ ticks: 5 });
  await page.fill("#source", source);
  await shows(page, "#state", '"began":5');
  await page.click("#reset");
  await shows(page, "#state", '"began":0');
  await runs(source);

  await world.rules({ source: "-- newer" });
  await page.click("#undo");
  await noticed("the rules have been changed since");
  await runs("-- newer");
});
