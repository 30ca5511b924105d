import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";

import * as vite from "vite";

import { openTab } from "../browser/support.js";
import { Checklist, examplesFor, ROOT } from "../docs/pages.js";
import { ORRERY, serve, temporaryDirectory, temporaryFile } from "../e2e/support/index.js";
import { succeed, succeedIn } from "../packaging/outside.js";
import { readPins } from "../pins/scenes.js";

const OFFLINE = { npm_config_offline: "true", npm_config_update_notifier: "false" };

const GAME = `
import { connect, OrreryError, type Shape, type Vec2 } from "orrery";
import { startLocal, startServer } from "orrery/testing";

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
const local = await startLocal({ scene: "rope" });
(await local.connect({ create: {} })).close();
await stop();
`;

const LOCAL = `
import { connect } from "orrery";

connect({ local: true, create: { scene: "demo", paused: true } }).then(async (world) => {
  const { hash } = await world.step({ ticks: 300 });
  await world.send({ cmd: "rules", source: "function on_tick() end" });
  console.log(hash);
  world.close();
});
`;
const DEMO_HASH = readPins().pins.find(({ name }) => name === "demo").hash;

const newProject = async (t) => dirname(await temporaryFile(t, '{"type":"module"}', "package.json"));
const runIn = (project, text, env) =>
  succeed("env", ["--chdir", project, process.execPath, "--input-type=module", "--eval", text], env);

/** A copy of the checkout, as git would give it. */
async function copyCheckout(t) {
  const copy = await temporaryDirectory(t);
  const listed = await succeed("git", ["-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const path of listed.split("\0").filter((each) => each && existsSync(join(ROOT, each)))) {
    await cp(join(ROOT, path), join(copy, path));
  }
  return copy;
}

/** @returns {Promise<string>} A PATH that is enough for npm, and has no compiler. */
async function pathWithoutTools(t) {
  const directory = await temporaryDirectory(t);
  for (const name of ["basename", "bash", "env", "git", "node", "npm", "sed", "sh", "uname"]) {
    await symlink((await succeed("sh", ["-c", `command -v ${name}`])).trim(), join(directory, name));
  }
  return directory;
}

/** @returns {Promise<string>} A project in which the package has been installed from a git URL. */
async function installFromGit(t, env) {
  const [repository, project] = [await copyCheckout(t), await newProject(t)];
  await succeedIn(repository, "git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm all");
  const flags = ["--prefer-offline", "--no-audit", "--no-update-notifier", "--prefix", project];
  // A build may take longer than `succeed` would wait.
  await promisify(execFile)("npm", ["install", ...flags, `git+file://${repository}`], {
    env: { ...process.env, ...env },
  });
  return project;
}

test("a git install builds the module where the tools are", async (t) => {
  const project = await installFromGit(t, { ORRERY_SOURCES: join(ROOT, "build-sources") });
  assert.equal(await runIn(project, LOCAL), `${DEMO_HASH}\n`);
});

test("a git install without the tools has served worlds, and a local one names what is missing", async (t) => {
  const project = await installFromGit(t, { PATH: await pathWithoutTools(t) });
  const { url } = await serve(t);
  assert.equal(await runIn(project, LOCAL.replace("local: true", `url: "${url}"`)), `${DEMO_HASH}\n`);
  await assert.rejects(runIn(project, LOCAL), /orrery\.wasm is missing.*clang.*wasi-libc/);
});

/** @returns {Promise<string>} A project in which what `npm pack` makes has been installed. */
async function installTarball(t) {
  // Packing writes beside the source, so it is done in a copy. That is given the module, to save building it again.
  const [copy, project] = [await copyCheckout(t), await newProject(t)];
  await cp(join(ROOT, "clients/js/src"), join(copy, "clients/js/src"), { recursive: true });
  await symlink(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const env = { ...OFFLINE, PATH: await pathWithoutTools(t) };
  const docs = new Checklist("js/package");
  await succeedIn(copy, docs.take(/npm pack/).replace("npm ci && ", ""), env);
  docs.assertAllTaken();
  // Its one dependency is packed too, so that installing needs no network.
  await succeedIn(copy, "npm pack ./node_modules/ws", env);
  const tarballs = (await readdir(copy)).filter((name) => name.endsWith(".tgz")).map((name) => join(copy, name));
  await succeed("npm", ["install", "--offline", "--no-audit", "--prefix", project, ...tarballs]);
  return project;
}

async function checkTypesAndRun(project) {
  assert.match(await readFile(join(project, "node_modules/orrery/LICENSE"), "utf8"), /MIT/);

  await writeFile(join(project, "game.ts"), GAME);
  // The docs' examples are modules of their own, but for the one on grabs, which goes on from the first.
  const examples = examplesFor("docs/programs").filter(({ path }) =>
    ["docs/javascript.md", "docs/stage.md"].includes(path),
  );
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
  assert.equal(await runIn(project, LOCAL), `${DEMO_HASH}\n`);
}

/** The page and its worker each log the hash of a local world. */
async function runUnderVite(t, project) {
  await writeFile(join(project, "index.html"), '<script type="module" src="main.js"></script>');
  await writeFile(join(project, "worker.js"), LOCAL.replace("console.log", "postMessage"));
  await writeFile(
    join(project, "main.js"),
    `${LOCAL}
    new Worker(new URL("worker.js", import.meta.url), { type: "module" }).onmessage = ({ data }) => console.log(data);`,
  );
  const config = { root: project, configFile: false, logLevel: "error" };
  const address = { host: "127.0.0.1", port: 0 };
  await vite.build(config);
  const servers = [
    await (await vite.createServer({ ...config, server: address })).listen(),
    await vite.preview({ ...config, preview: address }),
  ];
  t.after(() => Promise.all(servers.map((server) => server.close())));
  for (const server of servers) {
    const page = await openTab(t);
    let logged = 0;
    const both = page.waitForEvent("console", (message) => message.text() === DEMO_HASH && ++logged === 2);
    await Promise.all([both, page.goto(server.resolvedUrls.local[0])]);
    await page.close();
  }
}

test("the tarball installs outside the checkout", async (t) => {
  const project = await installTarball(t);
  await t.test("it type-checks, and drives a served world and a local one", () => checkTypesAndRun(project));
  await t.test("a page and a worker have local worlds under Vite, served and built", (sub) =>
    runUnderVite(sub, project),
  );
});
