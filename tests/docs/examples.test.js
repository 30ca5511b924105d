// Every fenced shell command, script and scene in the README and in docs/ runs without an error, or is excused here.
// A page's examples run in order, in a directory of their own, against a server of their own.
import assert from "node:assert/strict";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import test from "node:test";

import {
  connectTcp,
  listening,
  ORRERY,
  orrery,
  Program,
  serve,
  temporaryDirectory,
  temporaryFile,
  toLines,
} from "../e2e/support/index.js";
import { readPages, ROOT } from "./pages.js";

const EXCUSES = [
  [/"cmd":"issue"/, "it needs a server with tokens, as tests/e2e/access.test.js has"],
  [/\b(apt-get|systemctl)\b|\/etc\//, "it changes the machine"],
  [/localhost:707[12]\b/, "it needs the two daemons that its page installs"],
  [/^scripts\/(serve|test|fuzz)\b|^(cmake|cpack|cc|npm) /, "it builds or installs, as CI and tests/packaging do"],
  [/^scripts\/(compare|load)\b|orrery bench\b/, "it is a long benchmark"],
  [/^scripts\/view\b|orrery view\b/, "it opens a window, as tests/clients does"],
];

/** What the examples of single commands refer to. */
const REFERENCE_STAGE = [
  { cmd: "configure", history: 10 },
  { cmd: "add", name: "ball", pos: [0, 5] },
  { cmd: "step", ticks: 150 },
  { cmd: "grab", body: "ball" },
];

const excuseFor = ({ text }) => EXCUSES.find(([pattern]) => pattern.test(text));

/** Keeps a command to the test's own server and directory, and refuses one that could reach past them. */
function confine(command, port) {
  const bare = command.replace(/'[^']*'|"[^"]*"/g, "''").replace(" /var/lib/orrery", " data");
  const advice = `${command}\ncannot be run by this test; teach it to, or add an excuse`;
  for (const part of bare.split(/[|;&]+/)) {
    assert.match(part, /^\s*((build\/)?orrery|printf|echo|(nc|curl) .*localhost[: ]7070)\b/, advice);
  }
  assert.doesNotMatch(bare, /[\s<>=][/~]|\.\.|\$|`|--host (?!127\.0\.0\.1)|--port (?!7070)/, advice);
  return command
    .replace(" /var/lib/orrery", " data")
    .replace(/main\.[\d.-]+\.log/, "main.*.log")
    .replace(/\bnc /g, "nc.openbsd ")
    .replace(/\bcurl /g, "curl --disable --fail --noproxy '*' ")
    .replace(/orrery (send|serve)(?!.*--port)/g, "$& --port 7070")
    .replace(/7070/g, command.includes("orrery serve") ? 0 : port);
}

async function makeDesk(t) {
  const directory = await temporaryDirectory(t);
  await mkdir(join(directory, "build"));
  await symlink(resolve(ORRERY), join(directory, "build/orrery"));
  await symlink(join(ROOT, "scenes"), join(directory, "scenes"));
  await writeFile(join(directory, "script.jsonl"), toLines([{ cmd: "add" }, { cmd: "step" }]));
  return { directory, server: await serve(t) };
}

function assertSucceeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stdout, /"ok":false/);
}

async function runShell(command, { directory, server }) {
  const serves = command.includes("orrery serve");
  const script = `cd "$DESK" && ${serves ? "exec " : ""}${confine(command, server.port)}`;
  const env = { DESK: directory, PATH: `${join(directory, "build")}:${process.env.PATH}` };
  const shell = new Program("bash", ["-o", "pipefail", "-c", script], env);
  shell.child.stdin.end();
  if (serves) return (await listening(shell)).stop();
  if (command.includes('"subscribe"')) {
    // It goes on for as long as the world runs.
    await shell.shows(/"event":"world"/);
    await (await connectTcp(server)).ok({ cmd: "pause" });
  }
  return shell.exited();
}

/** A script whose first line is a comment with a file's name is kept under that name, for the commands after it. */
async function runScript(text, { directory }, stage) {
  const [, name] = text.match(/^# (\w+\.jsonl)\n/) ?? [];
  if (name) await writeFile(join(directory, name), text);
  return orrery(["run", "-"], { input: toLines(stage) + text });
}

function stageFor(path, text) {
  if (path !== "docs/commands.md") return [];
  const { cmd, world } = JSON.parse(text);
  return world && cmd !== "create" ? [{ cmd: "create", world, if_exists: "use" }] : REFERENCE_STAGE;
}

const pages = readPages();

for (const { path, examples } of pages) {
  const runnable = examples.filter((example) => !excuseFor(example));
  if (runnable.length === 0) continue;
  test(path, async (t) => {
    const desk = await makeDesk(t);
    const runners = {
      shell: (text) => runShell(text, desk),
      script: (text) => runScript(text, desk, stageFor(path, text)),
      scene: async (text) => orrery(["run", "--scene", await temporaryFile(t, text), "--steps", 10]),
    };
    for (const { kind, text } of runnable) {
      await t.test(text.split("\n")[0], async () => assertSucceeded(await runners[kind](text)));
    }
  });
}

test("every excuse is needed", () => {
  const used = new Set(pages.flatMap(({ examples }) => examples.map(excuseFor)));
  assert.deepEqual(
    EXCUSES.filter((excuse) => !used.has(excuse)),
    [],
  );
});

test("a command that this test does not know fails it", () => {
  for (const command of ["make install", "orrery run a.jsonl | less", "echo > /tmp/a", "curl localhost:8080"]) {
    assert.throws(() => confine(command, 1), /add an excuse/);
  }
});
