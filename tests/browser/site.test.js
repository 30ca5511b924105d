// The folder that scripts/site writes, from a plain file server under a sub-path, with no Orrery server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import test, { after } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import {
  assertNear,
  execute,
  orrery,
  parseLines,
  patiently,
  Program,
  temporaryDirectory,
  temporaryFile,
  toLines,
} from "../e2e/support/index.js";
import { shows, type } from "./playground.js";
import { centreOf, openTab } from "./support.js";

const SCRIPT = fileURLToPath(new URL("../../scripts/site", import.meta.url));
const SUB_PATH = "/some/where/";
/** A host may know nothing of WebAssembly's type. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const scratch = await mkdtemp(join(tmpdir(), "orrery-site-"));
after(() => rm(scratch, { recursive: true }));
const site = join(scratch, "a site");
const written = await execute(SCRIPT, [site]);
assert.equal(written.status, 0, written.stderr);

/** Serves the site until the test ends. Any request that it cannot answer fails the test. */
async function host(t) {
  const [sent, missed] = [[], []];
  const server = createServer(async (request, response) => {
    if (!request.url.startsWith("/")) return void response.writeHead(403).end(); // It was asked as a proxy.
    if (request.method === "POST") {
      server.emit("report", await text(request));
      return void response.end();
    }
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    const bytes =
      path.startsWith(SUB_PATH) && (await readFile(join(site, path.slice(SUB_PATH.length))).catch(() => {}));
    if (bytes) sent.push(bytes);
    else if (path !== "/favicon.ico") missed.push(request.url);
    response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(bytes || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close().closeAllConnections();
    assert.deepEqual(missed, []);
  });
  return { url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, server, sent };
}

/** Opens a page of the site, which must keep to its host. */
async function visit(t, path, options) {
  const { url, sent } = await host(t);
  const page = await openTab(t, undefined, options);
  const strays = [];
  page.on("websocket", (socket) => strays.push(socket.url()));
  page.on(
    "request",
    (request) => /^http/.test(request.url()) && !request.url().startsWith(url) && strays.push(request.url()),
  );
  t.after(() => assert.deepEqual(strays, []));
  await page.goto(url + path);
  return { page, sent };
}

/** A hash that the native program gives for a scene, so many ticks on. */
async function nativeHash(scene, ticks) {
  const input = JSON.stringify({ cmd: "step", ticks });
  const { stdout } = await orrery(["run", "--scene", scene, "-"], { input });
  return stdout.match(/"hash":"(\w+)"/)[1];
}

test("the script renews an earlier site, and leaves any other folder alone", async (t) => {
  await writeFile(join(site, "CNAME"), "kept");
  await writeFile(join(site, "playground/stale.js"), "");
  assert.equal((await execute(SCRIPT, [site])).stdout, `${site}\n`);
  assert.equal(await readFile(join(site, "CNAME"), "utf8"), "kept");
  assert.ok(!(await readdir(join(site, "playground"))).includes("stale.js"));

  const other = await temporaryDirectory(t);
  await writeFile(join(other, "index.html"), "mine");
  const { status, stderr } = await execute(SCRIPT, [other]);
  assert.equal(status, 1);
  assert.match(stderr, /something other than an earlier site/);
  assert.deepEqual(await readdir(other), ["index.html"]);
});

test("the letters fall, and their page fetches at most 250 KB gzipped", async (t) => {
  const { page, sent } = await visit(t, "examples/web/");
  await page.waitForFunction(() => {
    const floor = document.querySelector("#box").getBoundingClientRect().bottom;
    return [...document.querySelectorAll("b")].every((letter) => floor - letter.getBoundingClientRect().top < 160);
  });
  const bytes = sent.reduce((sum, file) => sum + gzipSync(file).length, 0);
  t.diagnostic(`${bytes} bytes in ${sent.length} files`);
  assert.ok(sent.some((file) => file.subarray(1, 4).toString() === "asm"));
  assert.ok(bytes <= 250_000, `${bytes} bytes`);
});

test("two play air hockey on one screen", async (t) => {
  const { page } = await visit(t, "examples/air-hockey/");
  await shows(page, "h1", "0 : 0");
  const [middleX, middleY] = await centreOf(page.locator("svg"));
  const scale = (await page.locator("svg > rect").boundingBox()).width / 2.36;
  await page.mouse.move(middleX + 0.6 * scale, middleY - 0.4 * scale);
  await page.waitForFunction(() => document.querySelector("#right").transform.baseVal[0].matrix.f < -0.39);
  await page.mouse.move(middleX - 0.01 * scale, middleY);
  await shows(page, "h1", "1 : 0");
  assertNear((await centreOf(page.locator("#right")))[0], middleX + 0.6 * scale, 5);
});

test("the arena runs its rules in the page, with bots for rivals", async (t) => {
  const { page } = await visit(t, "examples/arena/", { viewport: { width: 480, height: 270 } });
  await page.fill("input", "ann");
  await page.getByText("Play against bots").click();
  await shows(page, "#scores", /ann.*Bot Pip.*Bot Mo/);
  await page.keyboard.down("KeyA");
  await shows(page, "#news", /ann fell|knocked out/);
});

test("a game is played in the playground, and its rules are edited as it runs", async (t) => {
  const { page } = await visit(t, "?world=scene-platformer");
  await page.click("#show-rules");
  await page.click("#play");
  await shows(page, "#scores .me", /\d0$/);
  const source = await page.inputValue("#source");
  await page.fill("#source", source.replace("COIN_POINTS, FLAG_POINTS = 1,", "COIN_POINTS, FLAG_POINTS = 70,"));
  await shows(page, "#rules-status", "Running");
  await type(page, 'set {"body":"coin-1","pos":[-8.8,3.2]}'); // That is over the first player's head.
  await shows(page, "#log", '"coin-1"');
  await page.locator("#canvas").focus();
  await page.keyboard.press("Space");
  await shows(page, "#scores .me b", "70");
});

test("the playground runs, and scenes go on bit for bit between it and the native program", async (t) => {
  const { page } = await visit(t, "", { webgl: true });
  await shows(page, "#summary", /bodies.*tick [1-9]/);
  await page.click("#pause");
  await shows(page, "#summary", "paused");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const scene = await temporaryFile(t, await readFile(await download.path()), "scene.json");
  await type(page, '{"cmd":"step","ticks":90}');
  await shows(page, "#log", await nativeHash(scene, 90));

  const input = toLines([{ cmd: "step", ticks: 50 }, { cmd: "save" }]);
  const saved = parseLines((await orrery(["run", "--scene", "ragdoll", "-"], { input })).stdout).at(-1).scene;
  await page.setInputFiles("#file", await temporaryFile(t, JSON.stringify(saved), "native.json"));
  await shows(page, "#summary", /paused.*tick 50$/);
  await type(page, '{"cmd":"step","ticks":70}');
  await shows(page, "#log", await nativeHash("ragdoll", 120));
});

/** Playwright cannot drive Debian's Firefox, so this page tries the site in frames, and reports to the host. */
async function tryTheSite() {
  const until = async (look) => {
    while (!look()) await new Promise((resolve) => setTimeout(resolve, 50));
    return look();
  };
  const report = (result) => fetch(".", { method: "POST", body: JSON.stringify(result) });
  const fail = ({ message, reason }) => report({ error: String(message ?? reason) });
  function open(src) {
    const frame = document.body.appendChild(
      Object.assign(document.createElement("iframe"), { src, width: 1000, height: 600 }),
    );
    for (const name of ["error", "unhandledrejection"]) frame.contentWindow.addEventListener(name, fail);
    return { frame, find: (selector) => frame.contentDocument.querySelector(selector) };
  }
  try {
    const { connect } = await import("./orrery.js");
    const world = await connect({ local: true, create: { scene: "ragdoll", paused: true } });
    const { hash } = await world.step({ ticks: 120 });

    const letters = open("examples/web/");
    await until(() => letters.find("b")?.getBoundingClientRect().top > 300);
    letters.frame.remove();
    const playground = open(".");
    await until(() => /bodies.*tick [1-9]/.test(playground.find("#summary")?.textContent));
    const bottom = playground.find("#view > canvas");
    await until(() => bottom.getContext("2d").getImageData(bottom.width / 2, bottom.height / 2, 1, 1).data[3] > 0);
    await report({ hash });
  } catch (error) {
    await fail(error);
  }
}

test("in Firefox the module gives the native hash, the letters fall and the playground draws", async (t) => {
  await writeFile(join(site, "try.html"), `<!doctype html><body><script type="module">(${tryTheSite})()</script>`);
  const { url, server } = await host(t);
  const profile = await mkdtemp(join(scratch, "firefox-"));
  // Firefox calls home as it starts, so it gets no DNS, and a proxy that refuses: the test's own host.
  const { address, port } = server.address();
  const preferences = Object.entries({
    "dns.disabled": true,
    "proxy.type": 1,
    "proxy.http": address,
    "proxy.http_port": port,
    "proxy.ssl": address,
    "proxy.ssl_port": port,
    "proxy.failover_direct": false,
    "proxy.allow_bypass": false,
  }).map(([name, value]) => `user_pref("network.${name}", ${JSON.stringify(value)});\n`);
  await writeFile(join(profile, "user.js"), preferences.join(""));
  const flags = ["--headless", "--no-remote", "--profile", profile, `${url}try.html`];
  const firefox = new Program(process.env.FIREFOX ?? "firefox-esr", flags, { HOME: profile });
  try {
    const [report] = await patiently("Firefox's report", once(server, "report"));
    assert.deepEqual(JSON.parse(report), { hash: await nativeHash("ragdoll", 120) });
  } finally {
    await firefox.stop();
  }
});
