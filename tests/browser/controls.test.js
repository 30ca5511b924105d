// The playground's keys, gallery, console and sign-in never change a world by surprise, nor leave one stuck.
import assert from "node:assert/strict";
import test from "node:test";

import { eventually, serve } from "../e2e/support/index.js";
import { join } from "../js/support.js";
import { becomes, bodyOf, choose, keepNotices, openMain, openScene, PHONE, shows, type } from "./playground.js";
import { centreOf, openTab } from "./support.js";

const [ADMIN, PLAYER, GUEST] = ["admin", "player", "guest"].map((name) => `the-token-of-the-${name}`);

test("what is typed after a click in the console goes to its prompt, and presses no shortcut", async (t) => {
  const { world, page } = await openMain(t, [{ pos: [0, 4] }]);
  for (const place of ["#log", "#prompt button"]) {
    await page.click(place);
    await page.keyboard.type("rewind 2");
    assert.equal(await page.inputValue("#command"), "rewind 2");
    await page.fill("#command", "");
  }
  await type(page, "ping");
  await shows(page, "#log", '"cmd":"ping"');
  assert.equal(await page.locator("#log li").count(), 1);
  assert.deepEqual([(await world.stats()).tick, world.epoch], [0, 1]);
});

test("shortcuts work after a choice in a list, but letters that leaf through it are not shortcuts", async (t) => {
  const { world, page } = await openMain(t);
  await page.keyboard.press("2");
  await page.focus("#tool-option");
  await page.keyboard.press("r");
  assert.equal(await page.inputValue("#tool-option"), "rope");
  await page.selectOption("#tool-option", "weld");
  await page.keyboard.press("n");
  await shows(page, "#summary", "tick 1");
  assert.equal((await world.stats()) && world.epoch, 1);
});

test("the highlighted card resets nothing, and a card gives its scene whatever was loaded", async (t) => {
  const { server, world, page } = await openScene(t, "cradle");
  const script = '{"cmd":"add","type":"static"}';
  await world.add({ pos: [0, 1] });
  const noticed = await keepNotices(page);
  await page.click("#gallery [aria-pressed=true]");
  await noticed("This is that scene");
  await choose(page, "one.jsonl", script);
  await shows(page, "#summary", "1 body");
  assert.match(page.url(), /\?world=room-/);
  assert.deepEqual([(await world.stats()).body_count, world.epoch], [6, 1]);

  await page.goto(server.url);
  await shows(page, "#summary", /^\d\d+ bodies/);
  await choose(page, "one.jsonl", script);
  await shows(page, "#summary", "1 body");
  await page.click("#gallery >> text=toybox");
  await shows(page, "#summary", /^\d\d+ bodies/);
  assert.equal((await world.stats({ world: "playground" })).body_count, 1);
});

test("a token that is too long or for another world is asked for again, and one can sign out", async (t) => {
  const server = await serve(t, [], { ORRERY_TOKENS: `admin ${ADMIN};play ${PLAYER};play ${GUEST} lobby` });
  await join(t, server, { token: ADMIN, world: "lobby", create: {} });
  const page = await openTab(t, `${server.url}/?world=main`);
  async function enter(token) {
    await page.fill("#token", token);
    await page.press("#token", "Enter");
  }
  await enter("x".repeat(300));
  await shows(page, "#sign-in-reason", "at most 256 characters");
  await enter("é".repeat(200));
  await shows(page, "#sign-in-reason", "in bytes from 1 to 256");
  await enter(GUEST);
  await shows(page, "#sign-in-reason", 'not for the world "main"');
  await page.reload();
  await page.click("text=Go to lobby");
  await shows(page, "#status", "Live");

  await page.click("text=Sign out");
  await page.press("#token", "Escape");
  await page.click("#account >> text=Sign in");
  await enter(PLAYER);
  await shows(page, "#status", "Live");
  await page.goto(server.url);
  await shows(page, "#status", "Live");
  assert.equal(page.url(), `${server.url}/?world=lobby`);
});

test("the console lays help out, explains what it cannot send, and keeps the picture live", async (t) => {
  const { server, world, page } = await openMain(t);
  await type(page, "help");
  await shows(page, "#log dt:text-is('rewind') + dd", "Takes a world back");
  await type(page, "help add");
  await shows(page, "#log dt:text-is('restitution') + dd", "Bounce.");
  const lines = (await page.innerText("#log")).split("\n");
  assert.ok(lines.length > 80 && lines.every(({ length }) => length < 250));

  for (const [typed, answer] of [
    ["add ball", "Type help add"],
    ["{cmd:add}", "double quotes"],
    ["unsubscribe", "draws the world from its subscription"],
    ['{"Cmd":"SUBSCRIBE","rate":0}', "draws the world from its subscription"],
  ]) {
    await type(page, typed);
    await shows(page, `#log li:last-child:has-text('${typed}') .error`, answer);
  }
  assert.doesNotMatch(await page.textContent("#log"), /SyntaxError/);
  await type(page, 'add {"pos":[0,5]}');
  await shows(page, "#summary", "1 body");
  await world.step();
  await shows(page, "#summary", "tick 1");

  await page.goto(`${server.url}/?world=scene-1`);
  await shows(page, "#status", "Live");
  await shows(page, "#summary", "0 bodies");
});

test("the arrow keys drive a car that has no rules both ways, and it brakes when they are let go", async (t) => {
  const { world, page } = await openScene(t, "car");
  await world.rules({ source: false });
  await page.locator("#pad").waitFor();
  const turnsAt = (speed) => becomes(world, ({ links }) => links.every((link) => link.motor_speed === speed));
  await page.click("#fit");
  for (const [key, sign] of [
    ["ArrowLeft", -1],
    ["d", 1],
  ]) {
    await page.keyboard.down(key);
    await turnsAt(-10 * sign);
    assert.ok(sign * (await world.step({ ticks: 30, observe: ["car"] })).bodies[0].vel[0] > 0.5);
    await page.keyboard.up(key);
    await turnsAt(0);
    await world.step({ ticks: 30 });
  }
});

test("with no rules, the platformer's ball runs, and jumps only from the ground, by keys and by buttons", async (t) => {
  const { world, page } = await openScene(t, "platformer", PHONE);
  await world.rules({ source: false });
  await page.locator("#pad").waitFor();
  const moves = (what, holds) => eventually(what, async () => holds((await bodyOf(world, "player")).vel));
  await world.step({ ticks: 10 });
  await page.keyboard.down("ArrowRight");
  await moves("a run", ([x]) => x === 4);
  await world.step({ ticks: 20 });
  await moves("the run to be kept up", ([x]) => x === 4);
  await page.keyboard.press("ArrowUp");
  await moves("a jump", ([, y]) => y === 8);
  const [{ vel }] = (await world.step({ ticks: 10, observe: ["player"] })).bodies;
  await page.keyboard.press("ArrowUp");
  await page.keyboard.up("ArrowRight");
  await moves("a stop", ([x]) => x === 0);
  await page.mouse.move(...(await centreOf(page.locator("#pad [value=left]"))));
  await page.mouse.down();
  await moves("a run to the left", ([x]) => x === -4);
  assert.equal((await bodyOf(world, "player")).vel[1], vel[1]);
});

test("the billiards break leaves the cue ball on the table, and an edit tells that a scene is not kept", async (t) => {
  const { world, page } = await openScene(t, "billiards");
  const noticed = await keepNotices(page);
  await type(page, 'step {"until":"asleep","ticks":1800}');
  await shows(page, "#log", '"asleep":true');
  const [x, y] = (await bodyOf(world, "cue")).pos;
  assert.ok(Math.abs(x) < 1.27 && Math.abs(y) < 0.635, String([x, y]));
  await type(page, "add");
  await noticed("Save keeps what you build here");
});
