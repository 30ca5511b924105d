// Prints the CPU time that a saturated server takes for the same work with no log, with --record and with --data.
// The three run side by side and take turns, so that whatever else the machine does falls on all alike. Linux only.
//
//     node bench/recording.js    # $ORRERY names the program, if it is not build/orrery
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { listening, ORRERY, post, Program, toLines } from "../tests/e2e/support/index.js";

const ROUNDS = 31;
const WORLDS = 8;

const balls = Array.from({ length: 200 }, (_, i) => ({ pos: [(i % 20) * 0.7 - 7, 1 + i / 28], radius: 0.3 }));
const push = (i) => ({ cmd: "push", body: 1 + (i % 200), impulse: [i % 2 ? 0.1 : -0.1, 0.1] });
const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i)).flat();
const workloads = {
  "games: 200 balls, 4 pushes a tick": repeat(120, (tick) => [
    ...repeat(4, (i) => push(4 * tick + i)),
    { cmd: "step" },
  ]),
  "nothing but pushes": repeat(2000, push),
};

function cpuSeconds(server) {
  const tasks = `/proc/${server.child.pid}/task`;
  const nanoseconds = (task) => Number(readFileSync(join(tasks, task, "schedstat"), "utf8").split(" ")[0]);
  return readdirSync(tasks).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e9;
}

function inEveryWorld(server, commands) {
  const script = toLines(commands);
  return Promise.all(
    repeat(WORLDS, async (world) => {
      const failed = (await post(server, script, `/cmd/w${world}`)).find((reply) => !reply.ok);
      if (failed) throw new Error(failed.error.message);
    }),
  );
}

const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

async function measure(servers, commands) {
  const costs = servers.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, server] of servers.entries()) {
      const before = cpuSeconds(server);
      await inEveryWorld(server, commands);
      costs[index].push(cpuSeconds(server) - before);
    }
  }
  const added = (index) => 100 * (median(costs[index].map((cost, round) => cost / costs[0][round])) - 1);
  return {
    "no log, ms": (1e3 * median(costs[0])).toFixed(1),
    "--record": `${added(1).toFixed(1)}% more`,
    "--data": `${added(2).toFixed(1)}% more`,
  };
}

const directory = mkdtempSync(join(tmpdir(), "orrery-"));
const servers = [[], ["--record", join(directory, "record")], ["--data", join(directory, "data")]].map(
  (flags) => new Program(ORRERY, ["serve", "--port", 0, ...flags]),
);
try {
  const create = { cmd: "create", paused: true, sleep: false, bounds: { min: [-8, 0], max: [8, 9] } };
  for (const server of servers) await inEveryWorld(await listening(server), [create, { cmd: "add", bodies: balls }]);
  const results = {};
  for (const [title, commands] of Object.entries(workloads)) results[title] = await measure(servers, commands);
  console.table(results);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(directory, { recursive: true });
}
