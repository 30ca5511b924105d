// For building things outside the checkout, as a user of Orrery would.
import assert from "node:assert/strict";
import { join } from "node:path";

import { ROOT } from "../docs/pages.js";
import { assertNear, execute } from "../e2e/support/index.js";

export const BUILD = process.env.ORRERY_BUILD ?? join(ROOT, "build");
export const EXAMPLES = join(ROOT, "examples/native");

/** Runs a program that must succeed. @returns {Promise<string>} Its stdout. */
export async function succeed(file, args = [], env = {}) {
  const { status, stdout, stderr } = await execute(file, args, { env });
  assert.equal(status, 0, `${file} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** The same for a shell command, with `directory` as both its working directory and its home. */
export function succeedIn(directory, command, env = {}) {
  return succeed("bash", ["-c", `cd && ${command}`], { ...env, HOME: directory });
}

/** Runs a build of drop.c, whose ball must rest at its radius. */
export async function assertDrops(program) {
  assertNear(Number((await succeed(program)).match(/height of (\S+) m/)[1]), 0.25, 0.0015);
}
