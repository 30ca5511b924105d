// Playing a world's game in the playground, by keys and by touch.
import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, eventually, serve } from "../e2e/support/index.js";
import { join, next } from "../js/support.js";
import { bodyOf, openMain, openScene, PHONE, shows } from "./playground.js";
import { centreOf, flick, openTab } from "./support.js";

/** Waits until a player's latest input is this, and lets it take effect. */
async function sends(world, player, input) {
  await eventually(`the input ${JSON.stringify(input)}`, async () => {
    const each = (await world.save()).scene.players?.find(({ name }) => name === player);
    return each && JSON.stringify(each.queued?.at(-1)?.data ?? each.input ?? {}) === JSON.stringify(input);
  });
  await world.step({ ticks: 8 });
}

test("the first arrow key joins, keys are held until released, and looking back shows the score then", async (t) => {
  const { world, page } = await openScene(t, "platformer");
  await world.configure({ history: 10 });
  await world.join("<b>bob</b>");
  await shows(page, "#scores", "<b>bob</b>0");
  await page.fill("#player-name", "");
  await page.keyboard.type("ward 1"); // These keys play, reset and choose a tool elsewhere.
  assert.deepEqual((await world.snapshot()).players, ["<b>bob</b>"]);

  await page.locator("#canvas").focus();
  await page.keyboard.down("ArrowRight");
  await sends(world, "ward 1", { x: 1 });
  await page.keyboard.down("Space");
  await sends(world, "ward 1", { jump: true, x: 1 });
  const { body } = world.state.runners["ward 1"];
  assert.ok((await bodyOf(world, body)).vel.every((speed) => speed > 4));
  assert.equal(world.settings.paused, true);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await sends(world, "ward 1", {});

  await world.set({ body, pos: world.body("coin-4").pos });
  await world.step({ ticks: 8 });
  await shows(page, "#scores .me", "ward 11");
  for (let tick = 0; tick < 8; tick++) await page.press("#scrubber", "ArrowLeft");
  await shows(page, "#scores .me", "ward 10");
  await page.press("#scrubber", "End");

  await page.locator("#canvas").focus();
  await page.keyboard.down("a");
  await sends(world, "ward 1", { x: -1 });
  await world.reset();
  await sends(world, "ward 1", { x: -1 });

  await Promise.all([next(world, "player_leave"), page.click("#go-new")]);
  assert.deepEqual((await world.snapshot()).players, ["<b>bob</b>"]);
});

test("a token of the role input plays a user's own game with two fingers, and cannot see its source", async (t) => {
  const admin = "the-token-of-the-admin";
  const server = await serve(t, ["--paused"], { ORRERY_TOKENS: `admin ${admin}` });
  const world = await join(t, server, { token: admin });
  await world.rules({ source: 'INPUT = { y = { -2, 3 }, fire = "boolean" } function on_start() state.lives = 3 end' });
  const { token } = await world.send({ cmd: "issue", player: "ann", role: "input" });
  const page = await openTab(t, `${server.url}/?world=main`, PHONE);
  await page.fill("#token", token);
  await page.press("#token", "Enter");
  await page.tap("#play");

  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  const [up, fire] = [
    await centreOf(page.locator("#pad [value=up]")),
    await centreOf(page.locator("#pad [value=fire]")),
  ];
  await touch("touchStart", up);
  await touch("touchStart", up, fire);
  await sends(world, "ann", { fire: true, y: 3 });
  await touch("touchEnd");
  await sends(world, "ann", {});

  await world.rules({
    source: "INPUT = { pointer_x = { -99, 99 } } function on_tick() state.x = inputs.ann.pointer_x end",
  });
  await shows(page, "#game-hint", "pointer");
  const [x, y] = await centreOf(page.locator("#canvas"));
  await page.touchscreen.tap(x + 100, y);
  await eventually("the pointer", () => world.step().then(() => world.state.x > 1));

  await page.tap("#show-rules");
  await shows(page, "#state", '"lives":3');
  assert.deepEqual([await page.isVisible("#source"), await page.inputValue("#source")], [false, ""]);
});

test("a finger that pulls back shoots the cue ball the other way", async (t) => {
  const { world, page } = await openScene(t, "billiards", PHONE);
  await page.fill("#player-name", "ann");
  await page.tap("#play");
  await shows(page, "#board", /ann to shoot.*Pull back/);
  const [x, y] = await centreOf(page.locator("#canvas"));
  await flick(page, [x, y], [x - 60, y + 30], 200, "touch");
  await shows(page, "#game-message", "ann has shot");
  const { vel } = await bodyOf(world, "cue");
  assertNear(Math.atan2(vel[1], vel[0]), Math.atan2(30, 60), 0.01);
  assert.ok(vel[0] > 2 && vel[0] < 4, String(vel));
});

test("the editor's example is a game, whose character has eyes", async (t) => {
  const { world, page } = await openMain(t);
  await page.click("#show-rules");
  await page.click("#example-rules");
  await page.fill("#player-name", "ann");
  await page.click("#play");
  await page.locator("#pad").waitFor();
  await world.step({ ticks: 60 });
  await page.keyboard.down("Space");
  await sends(world, "ann", { jump: true });
  await shows(page, "#scores .me", "ann1");
  await page.waitForFunction(() => {
    const canvas = document.querySelector("#canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).includes(0xffffffff); // Nothing else here is pure white.
  });
});
