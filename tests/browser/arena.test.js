// Follows docs/first-game.md, on a copy of examples/arena and on free ports.
import assert from "node:assert/strict";
import { cp, mkdir, readFile, rename, symlink, writeFile } from "node:fs/promises";
import { join as joinPath, resolve } from "node:path";
import test from "node:test";

import { Checklist, ROOT } from "../docs/pages.js";
import { assertNear, listening, ORRERY, Program, temporaryDirectory } from "../e2e/support/index.js";
import { join, next } from "../js/support.js";
import { centreOf, openTab } from "./support.js";

const guide = new Checklist("browser/arena");
const MAKE_TOKEN = guide.take(/^echo/);
const ALONE = [guide.take(/serve --tokens \S+$/), guide.take(/host\.js \S+$/)];
const WITH_A_FRIEND = [guide.take(/--allow-origin/), guide.take(/host\.js .*http/)];
const [HIGHER_JUMP, KICK] = [guide.take(/JUMP_SPEED/), guide.take(/world\.push/)];
guide.assertAllTaken();

/** Runs the guide's commands. Another loopback address stands in for the machine's own. */
async function startGame(t, [serveCommand, hostCommand]) {
  const programs = [];
  t.after(() => Promise.all(programs.map((program) => program.stop())));
  const directory = await temporaryDirectory(t);
  await mkdir(joinPath(directory, "build"));
  await symlink(resolve(ORRERY), joinPath(directory, "build/orrery"));
  await symlink(joinPath(ROOT, "clients"), joinPath(directory, "clients"));
  for (const path of ["package.json", "examples/arena"]) {
    await cp(joinPath(ROOT, path), joinPath(directory, path), { recursive: true });
  }
  function run(command) {
    const script = `cd "$CHECKOUT" && exec ${command.replaceAll("192.168.1.20", "127.0.0.2")}`;
    programs.push(new Program("bash", ["-c", script], { CHECKOUT: directory }));
    return programs.at(-1);
  }

  assert.equal((await run(MAKE_TOKEN).exited()).status, 0);
  const server = await listening(run(`${serveCommand} --port 0`));
  server.url = server.stdout.match(/http:\S+/)[0];
  const withUrl = hostCommand.includes("http") ? hostCommand : `${hostCommand} http://127.0.0.1:7070`;
  const host = run(`${withUrl.replace("7070", server.port)} 0`);
  const [, url] = await host.shows(/play at (\S+)\n/);
  const [, token] = (await readFile(joinPath(directory, "build/tokens"), "utf8")).split(/\s/);
  return { server, host, url, token, folder: joinPath(directory, "examples/arena") };
}

/** Lists how far to the right of Ann's name the canvas has drawn Bob's, whatever the camera does. */
function watchNames() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  const places = {};
  window.gaps = [];
  window.requestAnimationFrame = (draw) => setTimeout(draw, 120); // Drawing in software is slow.
  CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    const { a, e } = this.getTransform();
    places[text] = e / a;
    if (text === "bob" && places.ann) window.gaps.push(places.bob - places.ann);
    fillText.call(this, text, ...rest);
  };
}

test("two pages join with issued tokens, one sees the other run, and a touch is input too", async (t) => {
  const { server, url, token } = await startGame(t, WITH_A_FRIEND);
  async function enter(name, options) {
    const page = await openTab(t, url, { before: watchNames, viewport: { width: 760, height: 340 }, ...options });
    await page.fill("input", name);
    await page.keyboard.press("Enter");
    return page;
  }
  const ann = await enter("ann");
  await ann.getByText("Waiting for a rival").waitFor();
  const bob = await enter("ann", { hasTouch: true, isMobile: true });
  await bob.getByText("ann is playing already").waitFor();
  await bob.fill("input", "bob");
  await bob.getByRole("button", { name: "Play", exact: true }).tap();

  await bob.waitForFunction(() => window.gaps.length > 0);
  await ann.keyboard.down("KeyD");
  await bob.waitForFunction(() => window.gaps.some((gap) => gap < 0.8 * window.gaps[0]));

  const admin = await join(t, server, { world: "arena", token, subscribe: { rate: 0 } });
  const [x, y] = await centreOf(bob.locator("#stick"));
  const devtools = await bob.context().newCDPSession(bob);
  await Promise.all([
    next(admin, "state", ({ state }) => state.fighters.bob.life?.x === -1),
    devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x - 45, y }] }),
  ]);
});

test("a page's token only gives input, and a saved rule or level holds at once", async (t) => {
  const { server, host, url, token, folder } = await startGame(t, ALONE);
  const admin = await join(t, server, { world: "arena", token });
  await admin.pause();
  const issued = await (await fetch(`${url}token?player=ann`, { method: "POST" })).text();
  const ann = await join(t, server, { world: "arena", token: issued });
  await ann.join();
  await assert.rejects(ann.set({ body: "fighter-1", pos: [0, 9] }), { code: "forbidden" });

  /** Returns Ann's velocity after one tick of this input, from rest. */
  async function velocityAfter(input) {
    await admin.step({ ticks: 120 });
    await ann.input(input);
    await ann.input({});
    await admin.step({ ticks: 1 });
    return (await admin.get({ body: "fighter-1" })).body.vel;
  }
  async function apply(diff, name = "arena.lua") {
    const file = joinPath(folder, name);
    const without = (sign) => diff.replace(new RegExp(`^\\${sign}.*\n`, "gm"), "").replace(/^./gm, "");
    const source = await readFile(file, "utf8");
    assert.ok(source.includes(without("+")), diff);
    await writeFile(`${file}~`, source.replace(without("+"), without("-")));
    await rename(`${file}~`, file);
  }

  assertNear((await velocityAfter({ jump: true }))[1], 12, 1);
  await apply(HIGHER_JUMP);
  await host.shows(/(loaded arena.lua[^]*){2}/);
  assertNear((await velocityAfter({ jump: true }))[1], 18, 1);

  await apply(KICK);
  await host.shows(/(loaded arena.lua[^]*){3}/);
  await apply('-"rise" type="float" value="5.7"/>\n+"rise" type="float" value="9"/>\n', "level.tmx");
  await host.shows(/(loaded arena.lua[^]*){4}/);
  assert.match((await admin.send({ cmd: "rules" })).source, /\["rise"\]=9\b/);
  await apply("-local GOAL = 5\n+local GOAL = = 5\n");
  await host.shows(/arena\.lua:\d+: unexpected symbol/, "stderr");
  assert.ok((await velocityAfter({ fire: true }))[0] < -5);
});
