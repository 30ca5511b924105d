// The shell commands, scripts, transcripts and scenes in the README and in docs/. A page's run in order.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";

import { orrery, playRules, rules, serve, step, temporaryFile, toLines } from "../e2e/support/index.js";
import { confine, makeSandbox, runShell } from "./sandbox.js";
import { byPage, examplesFor, ROOT } from "./pages.js";

/** The admin's in docs/access.md. */
const TOKEN = "5f0c1d7e9a3b48c2a6e1f4d80b7c2e95";

/** What the examples of single commands refer to. */
const REFERENCE_STAGE = [
  { cmd: "configure", history: 10 },
  { cmd: "add", name: "ball", pos: [0, 5] },
  { cmd: "step", ticks: 150 },
  { cmd: "grab", body: "ball" },
  { cmd: "join", player: "ann" },
  { cmd: "add", name: "ann", shape: "capsule", character: true, pos: [4, 2] },
];

function assertSucceeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stdout, /"ok":false/);
}

async function sendAsAdmin(t, input) {
  const { port } = await serve(t, ["--paused"], { ORRERY_TOKENS: `admin ${TOKEN}` });
  return orrery(["send", "--port", port], { input, env: { ORRERY_TOKEN: TOKEN } });
}

function stageFor({ path, text }) {
  if (path !== "docs/commands.md") return [];
  const { cmd, world } = JSON.parse(text);
  return world && cmd !== "create" ? [{ cmd: "create", world, if_exists: "use" }] : REFERENCE_STAGE;
}

const checks = {
  async shell(t, { text }, sandbox) {
    if (/\bview\b/.test(text) && !process.env.ORRERY_VIEWER) return t.skip("the viewer is not built");
    assertSucceeded(await runShell(t, text, sandbox));
  },

  /** One whose first line is a comment with a file's name is kept under that name, for the commands after it. It
   * runs under the rules of the same name, if there are any. */
  async script(t, example, sandbox) {
    const [, name] = example.text.match(/^# (\w+\.jsonl)\n/) ?? [];
    if (name) await writeFile(join(sandbox.directory, name), example.text);
    const input = toLines(stageFor(example)) + example.text;
    const game = name && join(sandbox.directory, name.replace("jsonl", "lua"));
    if (existsSync(game)) return assertSucceeded(await orrery(["run", "--rules", game, "-"], { input }));
    assertSucceeded(await (input.includes('"issue"') ? sendAsAdmin(t, input) : orrery(["run", "-"], { input })));
  },

  /** Rules are kept in the same way. They must take a player, and run without an error. */
  async lua(t, { text }, sandbox) {
    const [, name] = text.match(/^-- (\w+\.lua)\n/) ?? [];
    if (name) await writeFile(join(sandbox.directory, name), text);
    const player = "ann";
    await playRules([rules(text), { cmd: "join", player }, step(60), { cmd: "leave", player }, step(60)]);
  },

  /** The messages that it shows must come, in that order. Three dots stand for any text. */
  async transcript(t, { text }) {
    const linesAfter = (arrow) => [...text.matchAll(new RegExp(`^${arrow} (.*)`, "gm"))].map(([, line]) => line);
    const { stdout } = await sendAsAdmin(t, linesAfter("->").join("\n"));
    const escape = (part) => part.replace(/[^\w ]/g, "\\$&");
    const shown = linesAfter("<-").map((line) => `^${line.split("...").map(escape).join(".*")}$`);
    assert.match(stdout, new RegExp(shown.join("[^]*"), "m"));
  },

  async scene(t, { text }) {
    assertSucceeded(await orrery(["run", "--scene", await temporaryFile(t, text), "--steps", 10]));
  },
};

for (const [path, examples] of byPage(examplesFor("docs/examples"))) {
  test(path, async (page) => {
    const sandbox = await makeSandbox(page);
    for (const example of examples) {
      assert.ok(checks[example.kind], `no suite runs an example in ${example.kind}`);
      await page.test(example.text.split("\n")[0], (t) => checks[example.kind](t, example, sandbox));
    }
  });
}

test("CI runs the scripts that test and fuzz, and the fuzz targets that are named exist", () => {
  const ci = readFileSync(join(ROOT, ".ci/run"), "utf8");
  for (const { text } of examplesFor("ci")) {
    const [script, , ...targets] = text.split(" ");
    assert.match(ci, new RegExp(`^${script}\\b`, "m"));
    for (const target of targets) assert.ok(existsSync(join(ROOT, `tests/fuzz/targets/${target}.c`)), text);
  }
});

test("a command that this test does not know fails it", () => {
  for (const command of ["make install", "orrery run a.jsonl | less", "echo > /tmp/a", "curl localhost:8080"]) {
    assert.throws(() => confine(command, 1), /teach it/);
  }
});
