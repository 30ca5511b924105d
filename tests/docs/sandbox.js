// Runs a page's shell commands in a directory of their own, against a server of their own.
import assert from "node:assert/strict";
import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

import { openScreen } from "../clients/screen.js";
import { connectTcp, listening, ORRERY, Program, serve, temporaryDirectory, toLines } from "../e2e/support/index.js";
import { ROOT } from "./pages.js";

/** The scripts install and build before they run a program. Here the program under test is in its place already. */
const NOTHING_NEEDED = `cd "$(dirname "\${BASH_SOURCE[0]}")/.."
for name in need need_build_tools need_viewer_libraries need_node_packages build_targets; do eval "$name() { :; }"; done`;

const KNOWN_PROGRAM = /^\s*((build\/)?orrery|scripts\/\w+|node examples\/|printf|echo|(nc|curl) .*localhost[: ]7070)\b/;

const shorten = (command) =>
  command
    .replace(/^npm ci (--ignore-scripts )?&& /, "")
    .replace(/orrery bench\b.*/, "$& --ticks 2 --runs 1")
    // These measure other engines, which the tests do not install. With --help they check their arguments, and stop.
    .replace(/^scripts\/(compare|load)\b/, "$& --help")
    .replace(" /var/lib/orrery", " data");

/** Keeps a command to the test's own server and directory, and refuses one that could reach past them. */
export function confine(command, port) {
  const bare = shorten(command).replace(/'[^']*'|"[^"]*"/g, "''");
  const advice = `${command}\ncannot be run by this test; teach it to`;
  for (const part of bare.split(/[|;&]+/)) assert.match(part, KNOWN_PROGRAM, advice);
  assert.doesNotMatch(bare, /[\s<>=][/~]|\.\.|\$|`|--host (?!127\.0\.0\.1)|--port (?!7070)/, advice);
  return shorten(command)
    .replace(/main\.[\d.-]+\.log/, "main.*.log")
    .replace(/\bnc /g, "nc.openbsd ")
    .replace(/\bcurl /g, "curl --disable --fail --noproxy '*' ")
    .replace(/(orrery send|(orrery |scripts\/)(serve|view(?= .*--(world|host))))(?!.*--port)/g, "$& --port 7070")
    .replace(/7070/g, /\bserve\b/.test(command) ? 0 : port);
}

export async function makeSandbox(t) {
  const directory = await temporaryDirectory(t);
  await mkdir(join(directory, "build"));
  await symlink(resolve(ORRERY), join(directory, "build/orrery"));
  for (const name of ["scenes", "bench", "examples"]) await symlink(join(ROOT, name), join(directory, name));
  await cp(join(ROOT, "scripts"), join(directory, "scripts"), { recursive: true });
  await writeFile(join(directory, "scripts/needs.sh"), NOTHING_NEEDED);
  await writeFile(join(directory, "script.jsonl"), toLines([{ cmd: "add" }, { cmd: "step" }]));
  return { directory, server: await serve(t) };
}

function start(t, command, { directory, server }, env = {}) {
  const script = `cd "$SANDBOX" && ${/[|;&]/.test(shorten(command)) ? "" : "exec "}${confine(command, server.port)}`;
  const PATH = `${join(directory, "build")}:${process.env.PATH}`;
  const shell = new Program("bash", ["-o", "pipefail", "-c", script], { ...env, SANDBOX: directory, PATH });
  t.after(() => shell.child.kill("SIGKILL"));
  shell.child.stdin.end();
  return shell;
}

async function runInWindow(t, command, sandbox) {
  const screen = await openScreen(t);
  // Xlib and fontconfig keep memory to the end.
  const viewer = start(t, command, sandbox, { ...screen.env, LSAN_OPTIONS: "detect_leaks=0" });
  await screen.focus(/^Orrery: (rope|galton|main)/);
  await screen.xdotool("key", "q");
  return viewer.exited();
}

/** Runs a command to its end, or brings one that goes on for ever to an end once it has shown that it works. */
export async function runShell(t, command, sandbox) {
  if (/\bview\b/.test(command)) return runInWindow(t, command, sandbox);
  const shell = start(t, command, sandbox);
  if (/\bserve\b/.test(command)) return (await listening(shell)).stop();
  if (command.includes('"subscribe"')) {
    await shell.shows(/"event":"world"/);
    await (await connectTcp(sandbox.server)).ok({ cmd: "pause" });
  }
  return shell.exited();
}
