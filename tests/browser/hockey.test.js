import assert from "node:assert/strict";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { assertNear, execute, Program, serve } from "../e2e/support/index.js";
import { join, next } from "../js/support.js";
import { centreOf, openTab } from "./support.js";

const REFEREE = fileURLToPath(new URL("../../examples/air-hockey/referee.js", import.meta.url));

async function startReferee(t, server) {
  const referee = new Program(process.execPath, [REFEREE, server.url, 0]);
  t.after(() => referee.stop());
  const [, ...urls] = await referee.shows(/play at (\S+) and (\S+)\n/);
  return { referee, urls };
}

test("two players move their own mallets in their own halves, and the referee keeps the score", async (t) => {
  const server = await serve(t);
  const { urls } = await startReferee(t, server);
  const [left, right] = [await openTab(t, urls[0]), await openTab(t, urls[1])];
  const bothShow = (text) => Promise.all([left, right].map((page) => page.getByText(text, { exact: true }).waitFor()));
  await bothShow("0 : 0");
  const world = await join(t, server, { world: "hockey" });
  await world.pause();

  async function play(page, x, y) {
    const [middleX, middleY] = await centreOf(page.locator("svg"));
    const scale = (await page.locator("svg > rect").boundingBox()).width / 2.36;
    const moved = next(world, "change", ({ grabs }) => grabs.some(({ to }) => Math.hypot(to[0] - x, to[1] - y) < 0.01));
    await Promise.all([moved, page.mouse.move(middleX + x * scale, middleY - y * scale)]);
    await world.step({ ticks: 90 });
  }
  await play(right, 0.6, 0.4);
  assertNear(world.body("right").pos[1], 0.4, 0.01);
  await play(left, 0.5, 0);
  assertNear(world.body("left").pos[0], -0.07, 0.02);
  await bothShow("1 : 0");

  for (let goal = 1; goal <= 7; goal++) {
    await world.set({ body: "puck", pos: [-0.9, 0], vel: [-3, 0] });
    await world.step({ ticks: 10 });
    await bothShow(goal < 7 ? `1 : ${goal}` : "1 : 7, right wins");
  }
  assert.deepEqual((await world.get({ body: "puck" })).body.pos, [-0.3, 0]);
});

test("the page and the referee say when the server is away, and go on with the score when it is back", async (t) => {
  const server = await serve(t);
  const { referee, urls } = await startReferee(t, server);
  const page = await openTab(t, urls[0]);
  const says = (text) => page.getByRole("heading", { name: text }).waitFor();
  const world = await join(t, server, { world: "hockey" });
  await world.set({ body: "puck", pos: [-0.9, 0.1], vel: [-3, 0] });
  await says("0 : 1");

  await server.stop();
  await says("The server is away");
  await referee.shows(/the server is away/, "stderr");
  const second = await serve(t, ["--port", server.port]);
  await says("0 : 1");

  await second.stop();
  await page.reload();
  await says("There is no game");
  const late = await execute(process.execPath, [REFEREE, server.url, 0]);
  assert.equal(late.status, 1);
  assert.match(late.stderr, /^referee: cannot connect to .*is the server running\?\n$/);
  await serve(t, ["--port", server.port]);
  await says("0 : 1");
});
