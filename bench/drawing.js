// What drawing 10,000 bodies costs the playground's main thread, with the 2D canvas and with WebGL.
// It needs the Debian package chromium, or $CHROMIUM.
//     ORRERY=build/orrery node bench/drawing.js
import { startServer } from "orrery/testing";
import { chromium } from "playwright-core";

const COUNT = 10_000;
const [RUNS, FRAMES] = [6, 6];
const R = 0.03;
const hexagon = Array.from({ length: 6 }, (_, i) => [Math.cos, Math.sin].map((f) => R * f((i * Math.PI) / 3)));
const capsule = { shape: "capsule", length: R, radius: R / 2 };
const box = { shape: "box", size: [2 * R, R] };
const SHAPES = {
  circles: { radius: R },
  boxes: box,
  hexagons: { shape: "polygon", points: hexagon },
  capsules: capsule,
  "rounded boxes": { shape: "box", size: [R, R], radius: R / 2 },
  "compounds of three": { shapes: [box, { radius: R / 2, pos: [R / 2, 0] }, { ...capsule, angle: 1.5 }] },
};

/** Runs in the page. The least turn of the wheel has it draw everything again. */
async function drawFrames(count) {
  const { document, requestAnimationFrame, WheelEvent } = globalThis;
  for (let i = 0; i < count; i++) {
    document.querySelector("#canvas").dispatchEvent(new WheelEvent("wheel", { deltaY: i % 2 ? 1 : -1 }));
    await new Promise(requestAnimationFrame);
  }
}

/** @returns {Promise<number[]>} The main thread's CPU time for a frame, in ms, in the quickest run: in scripts, and in all. */
async function measure(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function spent() {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return ["ScriptDuration", "TaskDuration"].map((wanted) => metrics.find(({ name }) => name === wanted).value);
  }
  await page.goto(`${url}/?world=main`);
  await page.locator("#summary", { hasText: /10.?000 bodies/ }).waitFor({ timeout: 120_000 });
  let least = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    const before = await spent();
    await page.evaluate(drawFrames, FRAMES);
    least = (await spent()).map((seconds, i) => Math.min(least[i], (1000 * (seconds - before[i])) / FRAMES));
  }
  await page.close();
  return least;
}

const launch = (flag) => chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: [flag] });
const browsers = [await launch("--disable-3d-apis"), await launch("--enable-unsafe-swiftshader")];
const { world, url, stop } = await startServer();

console.log("| 10,000 | script, 2D | script, WebGL | main thread, 2D | main thread, WebGL |\n|---|--:|--:|--:|--:|");
for (const [name, shape] of Object.entries(SHAPES)) {
  const place = (i) => [-7.5 + 0.11 * (i % 136), 0.4 + 0.11 * Math.floor(i / 136)];
  await world.reset();
  await world.add({ bodies: Array.from({ length: COUNT }, (_, i) => ({ ...shape, pos: place(i), angle: i % 6 })) });
  const [plain, gl] = [await measure(browsers[0], url), await measure(browsers[1], url)];
  console.log(`| ${name} | ${[plain[0], gl[0], plain[1], gl[1]].map((ms) => ms.toFixed(1)).join(" | ")} |`);
}
await Promise.all([stop(), ...browsers.map((browser) => browser.close())]);
