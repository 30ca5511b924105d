// The playground's switch for prediction, its added delay and its ghost.
import assert from "node:assert/strict";
import test from "node:test";

import { relayTo } from "../e2e/support/index.js";
import { becomes, bodyOf, openMain, RED, shows, showsRed } from "./playground.js";

/** Waits until the canvas is, or is not, painted at that point of the page otherwise than a little above it. */
function showsGhost(page, point, wanted) {
  const matches = ([[x, y], has]) => {
    const canvas = document.querySelector("canvas");
    const { left, top } = canvas.getBoundingClientRect();
    const colorAt = (row) => `${canvas.getContext("2d").getImageData(x - left, row - top, 1, 1).data}`;
    return (colorAt(y) !== colorAt(y - 50)) === has;
  };
  return page.waitForFunction(matches, [point, wanted]);
}

test("with prediction a body is dragged before the server knows, and its ghost stays behind", async (t) => {
  const ball = { name: "ball", pos: [-3.5, 4.4], gravity_scale: 0, fixed_rotation: true, data: RED };
  const { server, world, page, at } = await openMain(t, [ball]);
  const relay = await relayTo(t, server);
  await world.configure({ paused: false, sleep: false });
  await page.goto(`${relay.url}/?world=main`);
  await shows(page, "#summary", "running");
  await page.fill("#delay", "250");
  await page.check("#predict");
  await shows(page, "#prediction", /Round trip \d{3,} ms/);
  await page.check("#ghost");

  relay.hold();
  const [from, to] = [at(...ball.pos), at(3.5, 4.4)];
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await showsRed(page, at(3.5, 4.7), true);
  await showsGhost(page, from, true);
  assert.deepEqual((await bodyOf(world, "ball")).pos, ball.pos);

  relay.release();
  await becomes(world, ({ bodies }) => bodies[0].pos[0] > 3);
  await showsGhost(page, from, false);
  await page.mouse.up();
  await page.uncheck("#predict");
  await page.locator("#prediction").waitFor({ state: "hidden" });
  await world.set({ body: "ball", pos: ball.pos, vel: [0, 0] });
  await showsRed(page, from, true);
});
