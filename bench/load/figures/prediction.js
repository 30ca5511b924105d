// How the arena feels in Chromium over a slow network: how soon a key shows, and how far the player is corrected.
import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";

import { enter, INPUT_PERIOD_MS, play, startArena } from "../arena.js";
import { goal, median, percent, row } from "../report.js";
/** @import { Options } from "../load.js" */

const PLAYER = "di";
const SETTLING_MS = 3000;
/** A late input is known of within the first of these times after its correction, which is gone within the second. */
const LATE_MS = { before: 500, after: 1500 };

/** Runs in the page. It gives input for two keys, and notes each frame and how long each key takes to show. */
function watch(player) {
  const { world } = globalThis;
  const seen = (globalThis.seen = { keys: [], frames: [], others: 0 });
  let [x, press] = [0, undefined];
  globalThis.addEventListener("keydown", ({ key }) => {
    press = { x, frames: 0, at: performance.now() };
    world.input({ x: key === "a" ? -1 : 1 });
  });
  globalThis.addEventListener("keyup", () => world.input({}));
  world.onFrame(({ poses }) => {
    const pose = poses.get(world.body(world.state.fighters[player].life?.body ?? 0)?.id);
    if (!pose) return;
    x = pose.pos[0];
    for (const each of poses.values()) if (each !== pose) seen.others = Math.max(seen.others, each.correction ?? 0);
    seen.frames.push({ at: performance.now(), correction: pose.correction, late: world.prediction.lateInputs });
    if (!press) return;
    press.frames++;
    if (Math.abs(x - press.x) < 1e-4) return;
    seen.keys.push({ frames: press.frames, ms: performance.now() - press.at });
    press = undefined;
  });
}

/** Taps left and right by turns, each time from rest. @returns {Promise<{ frames: number, ms: number }[]>} */
async function tap(page, count, restMs) {
  for (let i = 0; i < count; i++) {
    await page.keyboard.press(i % 2 ? "a" : "d", { delay: 50 });
    await delay(restMs + 17 * Math.random());
  }
  return page.evaluate(() => globalThis.seen.keys.splice(0));
}

function greatestCorrection(frames) {
  const lates = frames.filter(({ late }, i) => i > 0 && late > frames[i - 1].late);
  const isClear = ({ at }) => lates.every((late) => at < late.at - LATE_MS.before || at > late.at + LATE_MS.after);
  const greatest = (some) => some.reduce((most, { correction }) => Math.max(most, correction), 0);
  const clear = frames.filter(isClear);
  return { inTime: greatest(clear), clear: clear.length, ever: greatest(frames) };
}

async function measure(page, url, seconds) {
  await page.goto(`${url}/healthz`);
  await page.evaluate(async () => (globalThis.world = await (await import("/orrery.js")).connect({ predict: true })));
  await page.evaluate(`(${enter})(world, "${PLAYER}")`);
  await delay(SETTLING_MS);
  await page.evaluate(watch, PLAYER);
  const predicted = await tap(page, seconds, 250);
  await page.evaluate(`void (stop = (${play})(world, "${PLAYER}", ${INPUT_PERIOD_MS}))`);
  await delay(1000 * seconds);
  await page.evaluate("void stop()");
  await delay(LATE_MS.after);
  const { frames, others } = await page.evaluate(() => globalThis.seen);
  const status = await page.evaluate(() => globalThis.world.prediction);
  if (!status.active) throw new Error(`the page did not go on predicting: ${status.reason}`);
  await page.evaluate(() => globalThis.world.predict(false));
  await delay(LATE_MS.before);
  return { predicted, plain: await tap(page, 6, 600), frames, others, status };
}

/** @param {Options} options */
export async function prediction(options) {
  const { seconds = 40 } = options;
  const { chromium } = await import("playwright-core");
  const executablePath = process.env.CHROMIUM ?? `${execFileSync("which", ["chromium-headless-shell"])}`.trim();
  const arena = await startArena(options);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const measuring = browser.newPage().then((page) => measure(page, arena.proxy.url, seconds));
  const { predicted, plain, frames, others, status } = await measuring.finally(() => browser.close().then(arena.stop));

  for (const [name, keys] of Object.entries({ "a key, predicted": predicted, "a key, by snapshots": plain })) {
    const [counts, ms] = [keys.map((key) => key.frames), median(keys.map((key) => key.ms)).toFixed(0)];
    row(name, `${Math.min(...counts)} to ${Math.max(...counts)} frames, median ${ms} ms, over ${keys.length} presses`);
  }
  const { inputs, lateInputs, rtt, lead, rollbacks, desyncs } = status;
  const rate = (1000 * frames.length) / (frames.at(-1).at - frames[0].at);
  row("the page", `${rate.toFixed(1)} frames a second, ${rollbacks} rollbacks, ${desyncs} desyncs`);
  row("its network", `a round trip of ${(1000 * rtt).toFixed(0)} ms, and a lead of ${lead.toFixed(1)} ticks`);
  const { inTime, clear, ever } = greatestCorrection(frames);
  row("its greatest correction", `${(1000 * ever).toFixed(3)} mm, with those for late inputs`);
  row("that of other bodies", `${(1000 * others).toFixed(0)} mm`);

  const slowest = Math.max(...predicted.map((key) => key.frames));
  goal(`each key shows within two frames: ${slowest}`, slowest <= 2 && predicted.length === seconds);
  const corrected = `${(1000 * inTime).toFixed(3)} mm in ${clear} of ${frames.length} frames`;
  goal(`corrected by under 1 mm while inputs are in time: ${corrected}`, clear > 0 && inTime < 0.001);
  goal(`99% of inputs are in time: ${percent(1 - lateInputs / inputs)} of ${inputs}`, lateInputs <= 0.01 * inputs);
}
