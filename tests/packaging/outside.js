// For building things outside the checkout, as a user of Orrery would.
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { assertNear, execute } from "../e2e/support/index.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXAMPLES = join(ROOT, "examples/native");

/** A directory that lasts as long as the test. */
export async function scratch(t) {
  const directory = await mkdtemp(join(tmpdir(), "orrery-"));
  t.after(() => rm(directory, { recursive: true }));
  return directory;
}

/** Runs a program that must succeed. @returns {Promise<string>} Its stdout. */
export async function succeed(file, args = [], env = {}) {
  const { status, stdout, stderr } = await execute(file, args, { env });
  assert.equal(status, 0, `${file} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** Runs a build of drop.c, whose ball must rest at its radius. */
export async function assertDrops(program) {
  assertNear(Number((await succeed(program)).match(/height of (\S+) m/)[1]), 0.25, 0.0015);
}
