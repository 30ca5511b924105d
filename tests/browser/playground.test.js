import assert from "node:assert/strict";
import test from "node:test";

import { assertNear, eventually, serve } from "../e2e/support/index.js";
import { join } from "../js/support.js";
import { bodyOf, keepNotices, openMain, PHONE, RED, shows, showsColor, showsRed, type } from "./playground.js";
import { drawn, flick, openTab } from "./support.js";

test("it opens on a living world, asks no other host, and its URL names the world", async (t) => {
  const server = await serve(t);
  const page = await openTab(t);
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(server.url);
  await shows(page, "#summary", /^[1-9]\d+ bodies · running · tick [1-9]/);
  await shows(page, "#energy", /\d \w?J/);
  await shows(page, "#bandwidth", /[1-9].*B\/s/);

  await page.click("#go-main");
  await shows(page, "#summary", /^0 bodies/);
  assert.equal(page.url(), `${server.url}/?world=main`);
  await page.click("#gallery >> text=cradle");
  await shows(page, "#summary", /^5 bodies/);
  await page.goBack();
  await shows(page, "#summary", /^0 bodies/);
  await page.selectOption("#worlds", "playground");
  await shows(page, "#summary", /^[1-9]\d+ bodies/);
  assert.deepEqual([...origins], [server.url]);
});

test("a click drops a ball, which the console and another tab show", async (t) => {
  const { server, world, page, at } = await openMain(t);
  const other = await openTab(t, `${server.url}/?world=main`);
  await shows(other, "#summary", "0 bodies");
  await page.mouse.click(...at(-3, 6));
  await shows(page, "#log", /{"cmd":"add","pos":.*{"ok":true/);
  await shows(other, "#summary", "1 body");
  const { pos } = await bodyOf(world, 1);
  assertNear(pos[0], -3, 0.05);
  assertNear(pos[1], 6, 0.05);

  await world.set({ body: 1, data: RED });
  await showsRed(other, at(-3, 6));
});

test("a drag carries a ball by the point that was pressed", async (t) => {
  const { world, page, at } = await openMain(t, [{ pos: [0, 4], fixed_rotation: true, data: RED }]);
  await page.mouse.move(...at(0.3, 4));
  await page.mouse.down();
  await page.mouse.move(...at(4.3, 7));
  await shows(page, "#log", '"cmd":"move"');
  await world.step({ ticks: 60 });
  assertNear(world.body(1).pos[0], 4, 0.06);
  await showsRed(page, at(4, 7));
  await page.mouse.up();
  await shows(page, "#log", '"cmd":"release"');
  assert.deepEqual((await world.snapshot()).grabs, []);
});

for (const [device, options] of [
  ["mouse", {}],
  ["touch", PHONE],
]) {
  test(`a flick by ${device} throws at the pointer's velocity`, async (t) => {
    const { world, page, at } = await openMain(t, [{ pos: [-4, 2] }], options);
    await flick(page, at(-4, 2), at(2, 5), 150, device);
    await shows(page, "#log", '"cmd":"release"');
    const { vel } = await bodyOf(world, 1);
    assertNear(vel[0], 6 / 0.15, 2);
    assertNear(vel[1], 3 / 0.15, 2);
  });
}

test("the tools link, push, draw a wall and erase", async (t) => {
  const { world, page, at } = await openMain(t, [{ pos: [-3, 4] }, { pos: [3, 4] }]);
  async function use(tool, from, to, replies) {
    await page.click(`#tools [value=${tool}]`);
    if (tool === "link") await page.selectOption("#tool-option", "spring");
    await flick(page, at(...from), at(...to), 100);
    await shows(page, "#log", replies);
    await drawn(page);
    return world.snapshot();
  }
  await use("link", [-3, 4], [3, 4], '"link":1');
  const { links } = await use("link", [3, 4], [3, 8], '"link":2');
  assert.deepEqual([links[0].a, links[0].b, links[0].kind], [1, 2, "spring"]);
  assertNear(links[1].anchor[1], 8, 0.05);

  const pushed = (await use("push", [-3, 4], [-3, 6], '"cmd":"push"')).bodies[0];
  assertNear(pushed.vel[1], 8, 0.2);
  const wall = (await use("wall", [-6, 1], [-1, 2], '"shape":"segment"')).bodies[2];
  assertNear(wall.points[1][0], -1, 0.05);

  assert.deepEqual(
    (await use("erase", [0, 4], [0, 4], '"remove","link"')).links.map(({ id }) => id),
    [2],
  );
  assert.deepEqual(
    (await use("erase", [3, 4], [3, 4], '"remove","body"')).bodies.map(({ id }) => id),
    [1, 3],
  );
});

test("each slider changes the world, and follows it", async (t) => {
  const { world, page } = await openMain(t, [{ pos: [0, 4] }, { pos: [2, 4] }]);
  for (const [slider, value] of [
    ["gravity", "1.62"],
    ["restitution", "0.9"],
    ["friction", "0.1"],
  ]) {
    await page.fill(`#${slider}`, value);
    await shows(page, "#log", slider);
  }
  const { restitution, friction } = await bodyOf(world, 2);
  const { settings } = await world.configure({ air_drag: 0 });
  assert.deepEqual([settings.gravity, restitution, friction], [[0, -1.62], 0.9, 0.1]);
  await world.configure({ gravity: [0, -20] });
  await shows(page, "output[for=gravity]", "20.00");
});

test("the keyboard drops a ball, steps, resumes, pauses and resets, but not while typing", async (t) => {
  const { world, page } = await openMain(t);
  await page.focus("canvas");
  for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#summary", "1 body");
  const { pos } = await bodyOf(world, 1);
  assert.ok(pos[0] > 0.1 && pos[1] > 4.6, String(pos));

  await page.locator("#command").pressSequentially("r n");
  await page.click("#fit");
  for (const [key, summary] of [
    ["n", /1 body · paused · tick 1$/],
    [" ", /running|asleep/],
    [" ", /paused/],
    ["r", /^0 bodies.*tick 0$/],
  ]) {
    await page.keyboard.press(key);
    await shows(page, "#summary", summary);
  }
  await world.add();
  await shows(page, "#summary", "1 body");
  await page.click("#reset");
  await shows(page, "#summary", "0 bodies");
});

test("the view pans and zooms, at the screen's density", async (t) => {
  const { page, at } = await openMain(t, [{ pos: [0, 4.5], data: RED, fixed_rotation: true }], {
    deviceScaleFactor: 2,
  });
  assert.equal(await page.$eval("canvas", (canvas) => canvas.width / canvas.clientWidth), 2);
  await flick(page, at(3, 7), at(6, 7), 100);
  await showsRed(page, at(3, 4.5));
  await showsRed(page, at(3.8, 4.5), false);
  await page.mouse.move(...at(3, 4.5));
  await page.mouse.wheel(0, -1200);
  await showsRed(page, at(3.8, 4.5));
  await page.keyboard.press("f");
  await showsRed(page, at(0, 4.5));
});

test("two fingers zoom about the point between them, and drop no ball", async (t) => {
  const { world, page, at } = await openMain(t, [{ pos: [2, 4.5], data: RED, fixed_rotation: true }], PHONE);
  const devtools = await page.context().newCDPSession(page);
  const touch = (phase, ...xs) => {
    const touchPoints = xs.map((x, id) => ({ id, x: at(x, 4.5)[0], y: at(x, 4.5)[1] }));
    return devtools.send("Input.dispatchTouchEvent", { type: phase, touchPoints });
  };
  await showsRed(page, at(2, 4.5));
  await touch("touchStart", -3.5, -0.5);
  await touch("touchMove", -5, 1);
  await touch("touchEnd");
  await showsRed(page, at(6.7, 4.5));
  await showsRed(page, at(2, 4.5), false);
  assert.equal((await world.stats()).body_count, 1);
});

test("the theme follows the system until its button is pressed, on the canvas too", async (t) => {
  const { page, at } = await openMain(t, [], { colorScheme: "dark" });
  const [DARK, LIGHT] = ["31,37,48", "248,249,251"];
  await showsColor(page, at(0, 4), DARK);
  await page.emulateMedia({ colorScheme: "light" });
  await showsColor(page, at(0, 4), LIGHT);
  await page.click("#theme");
  await showsColor(page, at(0, 4), DARK);
  assert.equal(await page.$eval("header", (header) => getComputedStyle(header).backgroundColor), "rgb(23, 27, 34)");
  await page.click("#theme");
  await showsColor(page, at(0, 4), LIGHT);
});

test("markup in names, data, errors and the URL stays text", async (t) => {
  const markup = "<img src=x id=injected>";
  const { server, page, at } = await openMain(t);
  await type(page, JSON.stringify({ cmd: "add", pos: [0, 4], name: markup, data: { color: markup } }));
  await shows(page, "#summary", "1 body");
  await page.mouse.move(...at(0, 4));
  await shows(page, "#inspector", `body 1: ${markup}`);
  await shows(page, "#inspector", `{"color":"${markup}"}`);
  const noticed = await keepNotices(page);
  await type(page, JSON.stringify({ cmd: "get", body: `${markup}?` }));
  await shows(page, "#log .error", markup);
  await noticed(markup);
  await type(page, markup);
  await shows(page, "#log .error", "Not sent");
  assert.equal(await page.locator("#injected").count(), 0);

  await page.goto(`${server.url}/?world=${encodeURIComponent(markup)}`);
  await shows(page, "#notice", markup);
  assert.equal(await page.locator("#injected").count(), 0);
});

test("the console explains commands, and follows a create", async (t) => {
  const { page } = await openMain(t);
  await type(page, "help push");
  await shows(page, "#log .reply dt", "impulse");
  await type(page, '{"cmd":"create","world":"moon","scene":"demo"}');
  await shows(page, "#summary", "4 bodies");
  assert.match(page.url(), /\?world=moon$/);
});

test("it says when the server is away, and comes back by itself", async (t) => {
  const { server, page, at } = await openMain(t, [{ pos: [0, 4] }]);
  await server.stop();
  await shows(page, "#notice", "The server is away");
  const world = await join(t, await serve(t, ["--paused", "--port", server.port]));
  await shows(page, "#status", "Live");
  await shows(page, "#summary", "0 bodies");
  await page.mouse.click(...at(2, 2));
  await eventually("the ball", async () => (await world.stats()).body_count === 1);
  assert.equal(await page.isVisible("#notice"), false);
});

test("it asks for a token until one is accepted, keeps it out of the URL, and remembers it in that tab", async (t) => {
  const token = "r-n-f-1-2-3-are-shortcuts";
  const server = await serve(t, [], { ORRERY_TOKENS: `admin ${token}` });
  const page = await openTab(t, `${server.url}/?world=main`);
  async function enter(text) {
    await page.locator("#token").waitFor();
    await page.keyboard.type(`${text}\n`);
  }
  await enter("a-wrong-token-of-fair-length");
  await shows(page, "#sign-in-reason", "did not accept");
  await enter(token);
  await shows(page, "#status", "Live");
  assert.equal(page.url(), `${server.url}/?world=main`);
  await page.reload();
  await shows(page, "#status", "Live");

  await server.stop();
  await serve(t, ["--port", server.port], { ORRERY_TOKENS: `watch new-${token}` });
  await enter(`new-${token}`);
  await shows(page, "#status", "Live");
  assert.ok(!(await page.content()).includes(token));
});
