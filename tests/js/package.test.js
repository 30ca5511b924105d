import assert from "node:assert/strict";
import { cp, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import test from "node:test";

import { Checklist, examplesFor, ROOT } from "../docs/pages.js";
import { ORRERY, temporaryFile } from "../e2e/support/index.js";
import { succeed, succeedIn } from "../packaging/outside.js";

const OFFLINE = { npm_config_offline: "true", npm_config_update_notifier: "false" };

const GAME = `
import { connect, OrreryError, type Shape, type Vec2 } from "orrery";
import { startServer } from "orrery/testing";

const { url, world, stop } = await startServer();
const ball: number = (await world.add({ name: "ball", pos: [0, 5] })).body;
const { tick }: { tick: number } = await world.step({ ticks: 300 });
const watcher = await connect({ url });
const pos: Vec2 | undefined = watcher.body("ball")?.pos;
// @ts-expect-error: there is no such field
const refusal = await world.add({ raduis: 1 }).catch((error) => error instanceof OrreryError && error.code);
// @ts-expect-error: a collision has no such member
world.on("collide", (event) => event.sensor);
// Each of these members is there, and its type says so.
const { bodies } = await world.add({ bodies: [{ pos: [2, 1] }, { pos: [4, 1] }] });
const { link } = await world.link({ a: bodies[0], b: bodies[1] });
const sure: number[] = [
  (await world.send({ cmd: "add" })).body,
  (await world.send({ cmd: "link", links: [{ a: ball, b: bodies[0] }] })).links[0],
  (await world.get({ body: ball })).body.id,
  (await world.get({ link })).link.id,
  (await world.step({ observe: [ball] })).bodies.length,
  (await world.batch({ commands: [{ cmd: "add" }] })).results.length,
  (await world.configure({ rate: 30 })).settings.rate,
];
const shapes = [{ shape: "box", density: 2 }, { pos: [0, -1], sensor: true }] as const;
const { body: compound } = await world.add({ pos: [-4, 5], shapes, group: -1, center_of_mass: [0, 0] });
const foot: Shape | undefined = (await world.get({ body: compound })).body.shapes?.[1];
const touches: number = (await world.contacts({ body: compound })).contacts.length;
const hits: number = (await world.raycast({ from: [-4, 8], to: [-4, 5], radius: 0.1, all: true })).hits.length;
await world.explode({ pos: [0, 5], radius: 1, impulse: 1 });
// @ts-expect-error: a shape has no velocity
await world.add({ shapes: [{ vel: [1, 0] }] }).catch(() => {});
// @ts-expect-error: a list of bodies gives no one body
const none: number = (await world.add({ bodies: [] })).body;
// @ts-expect-error: send checks its fields too
await world.send({ cmd: "add", raduis: 1 }).catch(() => {});
console.log(tick, pos?.[1].toFixed(2), refusal, sure.join(), none, foot?.sensor, touches, hits);
watcher.close();
await stop();
`;

test("the tarball installs outside the checkout, type-checks and drives a world", async (t) => {
  const project = dirname(await temporaryFile(t, '{"type":"module"}', "package.json"));

  // Packing writes beside the source, so it is done in a copy.
  const copy = join(project, "copy");
  for (const path of ["clients/js", "package.json", "tsconfig.json", "LICENSE"]) {
    await cp(join(ROOT, path), join(copy, path), { recursive: true });
  }
  await symlink(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const docs = new Checklist("js/package");
  await succeedIn(copy, docs.take(/npm pack/).replace("npm ci && ", ""), OFFLINE);
  docs.assertAllTaken();
  // Its one dependency is packed too, so that installing needs no network.
  await succeedIn(copy, "npm pack ./node_modules/ws", OFFLINE);
  const tarballs = (await readdir(copy)).filter((name) => name.endsWith(".tgz")).map((name) => join(copy, name));
  await succeed("npm", ["install", "--offline", "--no-audit", "--prefix", project, ...tarballs]);
  assert.match(await readFile(join(project, "node_modules/orrery/LICENSE"), "utf8"), /MIT/);

  await writeFile(join(project, "game.ts"), GAME);
  // The docs' examples are modules of their own, but for the one on grabs, which goes on from the first.
  const examples = examplesFor("docs/programs").filter(({ path }) => path === "docs/javascript.md");
  const pages = examples
    .map(({ text }) => text)
    .join("")
    .split(/^(?=import )/m);
  assert.match(pages[0], /poses\.get\(body\)/);
  for (const [i, text] of pages.entries()) await writeFile(join(project, `page${i}.ts`), text);

  const node = { lib: ["es2022"], types: ["node"], typeRoots: [join(ROOT, "node_modules/@types")] };
  for (const [options, include] of [
    [{ module: "nodenext", ...node }, ["game.ts", "page0.ts"]],
    [{ module: "es2022", moduleResolution: "bundler", types: [] }, ["*.ts"]],
    [{ module: "es2022", moduleResolution: "node10", types: [] }, ["*.ts"]],
  ]) {
    const compilerOptions = { strict: true, target: "es2022", skipDefaultLibCheck: true, ...options };
    await writeFile(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include }));
    await succeed(join(ROOT, "node_modules/.bin/tsc"), ["--project", project]);
  }
  const printed = await succeed(process.execPath, [join(project, "game.js")], { ORRERY });
  assert.equal(printed, "300 0.50 unknown_field 4,2,1,1,1,1,30 undefined true 0 1\n");
});
