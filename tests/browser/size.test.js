// What a page fetches from the server, and when.
import assert from "node:assert/strict";
import test from "node:test";

import { ballReaches, CORNER, openBox } from "./stage.js";
import { flick } from "./support.js";

/** Opens a stage, and lists in `files` each response that has come, as a promise of its name and its size as sent. */
async function openRecorded(t, stageOptions) {
  const { server, page } = await openBox(t);
  const files = [];
  page.on("requestfinished", (request) => {
    const [name, type] = [request.url().split("/").at(-1), request.resourceType()];
    files.push(request.sizes().then(({ responseBodySize }) => ({ name, type, bytes: responseBodySize })));
  });
  await page.reload();
  await page.evaluate(
    async ([url, options]) => {
      const { createStage } = await import(`${url}/orrery.js`);
      window.stage = await createStage({ bounds: document.querySelector("#box"), grab: true, ...options });
      window.item = await window.stage.add({ x: 100, y: 100, element: document.querySelector("#ball") });
      await window.stage.start();
    },
    [server.url, stageOptions],
  );
  await ballReaches(page, 100, 370);
  return { page, files };
}

async function modulesIn(files) {
  return (await Promise.all(files))
    .filter(({ name }) => name.endsWith(".wasm"))
    .map(({ name, type }) => `${type} ${name}`);
}

test("a page with a local stage is sent at most 250 KB, until it needs the rest of the module", async (t) => {
  const { page, files } = await openRecorded(t, { local: true, airDrag: 0.1 });
  await flick(page, [CORNER + 100, CORNER + 370], [CORNER + 300, CORNER + 200], 100);
  await page.evaluate(async () => {
    const { stage, item } = window;
    stage.onCollide(() => {});
    window.box = await stage.add({ x: 300, y: 50, shape: "box", width: 80, height: 30, restitution: 0.5, vx: 900 });
    await stage.push(item, { x: 100, y: -300 });
    item.element.style.width = item.element.style.height = "80px";
    document.querySelector("#box").style.width = "500px";
    await stage.remove(await stage.add({ x: 200, y: 50, radius: 10 }));
  });
  await page.waitForFunction(() => window.stage.world.asleep);
  assert.deepEqual(await modulesIn(files), ["fetch orrery.wasm"]);
  const bytes = (await Promise.all(files)).reduce((sum, file) => sum + file.bytes, 0);
  t.diagnostic(`${bytes} bytes in ${files.length} files`);
  assert.ok(bytes > 100_000 && bytes <= 250_000, `${bytes} bytes`);

  const fetched = page.waitForEvent("requestfinished");
  await Promise.all([fetched, page.evaluate(() => window.stage.link(window.item, window.box))]);
  assert.deepEqual(await modulesIn(files), ["fetch orrery.wasm", "fetch orrery-rest.wasm"]);
});

test("a page that runs into the rest unforeseen waits for it, and goes on", async (t) => {
  const { page, files } = await openRecorded(t, { local: true });
  const fetched = page.waitForEvent("requestfinished");
  const [, { body }] = await Promise.all([fetched, page.evaluate(() => window.stage.world.add({ name: "\u0001" }))]);
  assert.deepEqual([body, await modulesIn(files)], [2, ["fetch orrery.wasm", "xhr orrery-rest.wasm"]]);
});

test("a page fetches the module of the rules when a world first gets some", async (t) => {
  const { page, files } = await openRecorded(t, { local: true });
  await page.evaluate(() => window.stage.world.send({ cmd: "rules" }));
  const [{ state }] = await Promise.all([
    page.evaluate(async () => {
      const source = "function on_start() state.caught = select(2, pcall(error, 'it')) end";
      await window.stage.world.send({ cmd: "rules", source });
      return window.stage.world.send({ cmd: "state" });
    }),
    page.waitForEvent("requestfinished", (request) => request.url().endsWith("orrery-rules.wasm")),
  ]);
  assert.deepEqual(state, { caught: "it" });
  assert.deepEqual(await modulesIn(files), ["fetch orrery.wasm", "fetch orrery-rest.wasm", "fetch orrery-rules.wasm"]);
});

test("a page with a served stage fetches no WebAssembly", async (t) => {
  assert.deepEqual(await modulesIn((await openRecorded(t, {})).files), []);
});
