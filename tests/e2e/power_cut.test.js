// A power cut keeps only what has been synced. These tests watch the server's system calls, and check their order.
import assert from "node:assert/strict";
import { readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";

import {
  connectTcp,
  editRecords,
  eventually,
  listening,
  ORRERY,
  Program,
  temporaryDirectory,
} from "./support/index.js";

/** @returns A server under strace, a client, and a way to read the calls so far as "name path" in their order. */
async function trace(t, data, flags = []) {
  const output = join(await temporaryDirectory(t), "calls");
  const watched = ["-f", "-y", "-s", 0, "-o", output, "-e", "trace=fsync,pwrite64,renameat,renameat2", ...flags];
  const args = [...watched, "sh", "-c", 'echo "pid $$"; exec "$0" "$@"', ORRERY, "serve", "--port", 0, "--data", data];
  const server = await listening(new Program("strace", args, { ASAN_OPTIONS: "detect_leaks=0" }));
  const kill = async () => {
    if (server.child.exitCode === null && server.child.signalCode === null)
      process.kill(Number(server.stdout.match(/pid (\d+)/)[1]), "SIGKILL");
    await server.exited();
  };
  t.after(kill);
  const calls = async () =>
    [...(await readFile(output, "utf8")).matchAll(/^\d+ +(\w+?)2?\(\d+<([^>]*)>(?:, "([^"]+)")?/gm)].map(
      ([, name, path, file]) => `${name} ${file ? join(path, file) : path}`,
    );
  return { client: await connectTcp(server), calls, kill };
}

test("a new data directory's parents are synced", async (t) => {
  const parent = await realpath(await temporaryDirectory(t));
  const { calls } = await trace(t, join(parent, "a", "b"));
  assert.deepEqual((await calls()).slice(0, 2), [`fsync ${parent}`, `fsync ${parent}/a`]);
});

test("a checkpoint takes a file's place only once the records that came meanwhile are synced in it", async (t) => {
  const data = await realpath(await temporaryDirectory(t));
  // Each sync is held up, so that commands come while a checkpoint is being written.
  const { client, calls } = await trace(t, data, ["-e", "inject=fsync:delay_enter=200000"]);
  const draft = `${data}/main.world.tmp`;
  await client.ok({ cmd: "pause" });
  const expected = ["pwrite64", "fsync", "pwrite64", "fsync", "renameat"].map((name) => `${name} ${draft}`);
  const onDraft = await eventually("a checkpoint with records carried over", async () => {
    await client.ok(...Array(20).fill({ cmd: "add", shape: "particle", data: "x".repeat(900) }));
    const seen = (await calls()).filter((call) => call.endsWith(draft));
    const end = seen.lastIndexOf(expected[4]) + 1;
    const latest = seen.slice(seen.lastIndexOf(expected[4], end - 2) + 1, end);
    return latest.length > 3 && latest;
  });
  assert.deepEqual(onDraft, expected);
  await eventually("the directory's sync", async () => {
    const seen = await calls();
    return seen.lastIndexOf(`fsync ${data}`) > seen.lastIndexOf(expected[4]);
  });
});

test("the copy of a log that does not replay exactly is synced before the log goes on", async (t) => {
  const data = await realpath(await temporaryDirectory(t));
  const first = await trace(t, data);
  await first.client.ok({ cmd: "add", pos: [0, 5] }, { cmd: "step", ticks: 61 });
  await first.kill();
  await editRecords(join(data, "main.world"), (records) => (records.find(({ hash }) => hash).hash = "0".repeat(16)));

  const { client, calls } = await trace(t, data);
  await client.ok({ cmd: "stats" });
  const seen = (await calls()).map((call) => call.replace(data, "").replace(/\.\d+\./, "."));
  assert.deepEqual(seen.slice(0, 4), ["pwrite64 /main.log", "fsync /main.log", "fsync ", "pwrite64 /main.world"]);
});
