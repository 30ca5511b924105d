import assert from "node:assert/strict";
import { cp, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { execute, ORRERY, temporaryFile } from "../e2e/support/index.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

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

async function succeed(file, args) {
  const { status, stdout, stderr } = await execute(file, args, { env: { ORRERY } });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

test("the tarball installs outside the checkout, type-checks and drives a world", async (t) => {
  const project = dirname(await temporaryFile(t, '{"type":"module"}', "package.json"));

  // Packing writes beside the source, so it is done in a copy.
  const copy = join(project, "copy");
  for (const path of ["clients/js", "tsconfig.json", "LICENSE"]) {
    await cp(join(ROOT, path), join(copy, path), { recursive: true });
  }
  await symlink(join(ROOT, "node_modules"), join(copy, "node_modules"));
  // Its one dependency is packed too, so that installing needs no network.
  const packages = [join(copy, "clients/js"), join(ROOT, "node_modules/ws")];
  const packed = await succeed("npm", ["pack", "--silent", "--pack-destination", project, ...packages]);
  const tarballs = packed
    .trim()
    .split("\n")
    .map((name) => join(project, name));
  await succeed("npm", ["install", "--offline", "--no-audit", "--prefix", project, ...tarballs]);
  assert.match(await readFile(join(project, "node_modules/orrery/LICENSE"), "utf8"), /MIT/);

  await writeFile(join(project, "game.ts"), GAME);
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: [] };
  await writeFile(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["game.ts"] }));
  await succeed(join(ROOT, "node_modules/.bin/tsc"), ["--project", project]);
  assert.equal(await succeed(process.execPath, [join(project, "game.js")]), "300 0.50 unknown_field\n");
});
