import assert from "node:assert/strict";
import { cp, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import test from "node:test";

import { Checklist, ROOT } from "../docs/pages.js";
import { ORRERY, temporaryFile } from "../e2e/support/index.js";
import { succeed, succeedIn } from "../packaging/outside.js";

const OFFLINE = { npm_config_offline: "true", npm_config_update_notifier: "false" };

const GAME = `
import { connect, OrreryError, type Vec2 } from "orrery";
import { startServer } from "orrery/testing";

const { url, world, stop } = await startServer();
await world.add({ name: "ball", pos: [0, 5] });
const { tick }: { tick: number } = await world.step({ ticks: 300 });
const watcher = await connect({ url });
const pos: Vec2 | undefined = watcher.body("ball")?.pos;
// @ts-expect-error: there is no such field
const refusal = await world.add({ raduis: 1 }).catch((error) => error instanceof OrreryError && error.code);
// @ts-expect-error: a collision has no such member
world.on("collide", (event) => event.sensor);
console.log(tick, pos?.[1].toFixed(2), refusal);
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
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: [] };
  await writeFile(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["game.ts"] }));
  await succeed(join(ROOT, "node_modules/.bin/tsc"), ["--project", project]);
  assert.equal(await succeed(process.execPath, [join(project, "game.js")], { ORRERY }), "300 0.50 unknown_field\n");
});
