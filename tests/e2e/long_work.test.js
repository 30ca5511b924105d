// However long one command or tick takes, the server goes on for everyone else. This suite also runs under
// ThreadSanitizer. It compares the order of events, and never their times.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";

import {
  connectTcp,
  connectWebSocket,
  drifters,
  editRecords,
  eventually,
  heapedStars,
  listening,
  ORRERY,
  patiently,
  Program,
  readRecords,
  request,
  serve,
  temporaryDirectory,
} from "./support/index.js";

const cloth = (side, more) => ({ cmd: "cloth", columns: side, rows: side, size: [side, side], ...more });
const elsewhere = (settings) => ({ cmd: "create", world: "busy", paused: true, ...settings });

/** So many take some tenths of a second for a tick when optimised, and a few seconds at most under a sanitizer. */
const STARS = process.env.ORRERY_SANITIZE ? 3 : 5;

/** Each kind has commands that prepare, and one that takes long. */
const longWork = {
  "an edit": [[elsewhere()], cloth(170)],
  "a batch that fails": [[elsewhere()], { cmd: "batch", commands: [cloth(170), { cmd: "remove", body: "nobody" }] }],
  "a small world's first tick": [[elsewhere({ substeps: 256 }), heapedStars(STARS, 256)], { cmd: "step" }],
  "a save": [[elsewhere(), cloth(100)], { cmd: "save" }],
  "a rewind": [[elsewhere({ history: 9 }), cloth(80), { cmd: "step", ticks: 59 }], { cmd: "rewind", tick: 58 }],
  "a parse": [[], { cmd: "ping", junk: Array(2_000_000).fill(0) }],
};

for (const [kind, [preparation, command]] of Object.entries(longWork)) {
  for (const threads of command.cmd === "step" ? [1, 2] : [2]) {
    test(`another world takes commands during ${kind}, with --threads ${threads}`, async (t) => {
      const server = await serve(t, ["--threads", threads, "--data", await temporaryDirectory(t)]);
      const [busy, other] = [await connectTcp(server), await connectTcp(server)];
      await busy.ok({ cmd: "ping" }, ...preparation);
      const sent = busy.messages.length;
      const answered = busy.send(command);
      let served = 0;
      // The server has the whole command once it has counted its bytes, and counts the command itself only at its end.
      const received = async () =>
        Number((await request(server, "/metrics")).body.match(/^orrery_input_bytes (\d+)/m)[1]);
      while (busy.messages.length === sent) {
        const isUnderWay = (await received()) >= JSON.stringify(command).length;
        await other.ok({ cmd: "add", pos: [0, 5] }, { cmd: "worlds" });
        served += isUnderWay && busy.messages.length === sent;
      }
      await answered;
      assert.ok(served > 0);
    });
  }
}

test("clients of one world who come, act and leave during each other's long commands leave it whole", async (t) => {
  const directory = await temporaryDirectory(t);
  const server = await serve(t, ["--data", directory, "--threads", 2]);
  const owner = await connectTcp(server);
  await owner.ok({ cmd: "configure", bounds: false, history: 1 }, drifters(500));
  const visit = async (_, i) => {
    for (let round = 0; round < 3; round++) {
      const client = await connectTcp(server);
      const commands = [
        { cmd: "subscribe", format: "json", delta: true, rate: 2, events: ["leave"] },
        cloth(40, { pos: [-100 * (i + 1), 0], temporary: true }),
        { cmd: "fork", as: `copy-${i}` },
        { cmd: "destroy", world: `copy-${i}` },
      ];
      await client.ok(...commands);
      client.send({ cmd: "save" }).catch(() => {});
      client.socket.destroy();
    }
  };
  await Promise.all(Array.from({ length: 3 }, visit));
  await eventually("the cloths to go", async () => (await owner.ok({ cmd: "stats" })).body_count === 500);
  const { hash } = await owner.ok({ cmd: "step" });
  await server.stop();
  assert.equal((await (await connectTcp(await serve(t, ["--data", directory]))).ok({ cmd: "stats" })).hash, hash);
});

const endlessStep = { cmd: "step", ticks: 10_000_000 };
const restless = [elsewhere({ sleep: false, gravity: [0, 0] }), drifters(300)];

test("a WebSocket's pings are answered while its commands wait behind a step", async (t) => {
  const server = await serve(t);
  const [client, other] = [await connectWebSocket(server), await connectTcp(server)];
  await client.ok(...restless);
  const replies = [endlessStep, ...Array(50).fill({ cmd: "stats" })].map((command) => client.send(command));
  client.socket.ping();
  await patiently("a pong", once(client.socket, "pong"));
  await other.ok({ cmd: "pause", world: "busy" });
  const [step, ...rest] = await Promise.all(replies);
  assert.deepEqual([step.error.code, rest.every(({ ok }) => ok)], ["conflict", true]);
});

test("a long command that waits behind a step is counted, and runs afterwards", async (t) => {
  const server = await serve(t);
  const [stepper, waiter, other] = [await connectTcp(server), await connectTcp(server), await connectTcp(server)];
  const step = stepper.ok(...restless).then(() => stepper.send(endlessStep));
  await eventually("the step", async () => (await other.send({ cmd: "ping", world: "busy" })).tick > 0);
  const reply = waiter.send({ cmd: "expect", world: "busy", field: "time", equals: Array(300_000).fill(0) });
  await eventually("the command to be counted", async () => {
    const { body } = await request(server, "/metrics");
    return Number(body.match(/^orrery_input_bytes (\d+)/m)[1]) > 600_000;
  });
  await other.ok({ cmd: "pause", world: "busy" });
  assert.deepEqual([(await step).error.code, (await reply).error.code], ["conflict", "failed"]);
});

/** A data directory in which the world "busy" takes for ever to replay, and "small" does not. */
async function directoryWithEndlessLog(t) {
  const directory = await temporaryDirectory(t);
  const first = await listening(new Program(ORRERY, ["serve", "--port", 0, "--data", directory]));
  const client = await connectTcp(first);
  await client.ok(...restless, { cmd: "step" }, { cmd: "create", world: "small" }, { cmd: "add", name: "kept" });
  await first.stop("SIGKILL");
  await editRecords(join(directory, "busy.world"), (records) =>
    Object.assign(records.at(-1), { tick: 1e12, dt: 1e-6 }),
  );
  return directory;
}

test("while one log is replayed the other worlds are served, and a stop waits only for its timeout", async (t) => {
  const directory = await directoryWithEndlessLog(t);
  const log = await readFile(join(directory, "busy.world"));
  const server = await serve(t, ["--data", directory, "--stop-timeout", 1]);
  const client = await connectTcp(server);
  assert.equal((await request(server, "/healthz")).status, 200);
  await client.ok({ cmd: "get", world: "small", body: "kept" }, { cmd: "add", world: "small", name: "later" });
  client.socket.destroy();
  assert.match((await server.stop()).stderr, /stopping with work unfinished/);

  assert.deepEqual(await readFile(join(directory, "busy.world")), log);
  assert.match(JSON.stringify(await readRecords(join(directory, "small.world"))), /"later"/);
});

test("a stop during a tick that would take minutes loses nothing that was acknowledged", async (t) => {
  const directory = await temporaryDirectory(t);
  const scene = join(await temporaryDirectory(t), "slow.jsonl");
  await writeFile(scene, JSON.stringify({ cmd: "configure", substeps: 256 }));
  const server = await serve(t, ["--data", directory, "--scene", scene, "--paused", "--stop-timeout", 1]);
  const client = await connectTcp(server);
  const { bodies } = await client.ok(heapedStars(150, 256));
  client.send({ cmd: "step" }).catch(() => {});
  await eventually("the step to be logged", async () =>
    (await readFile(join(directory, "main.world"), "utf8")).endsWith('"paused":true}\n'),
  );
  assert.match((await server.stop()).stderr, /stopping with work unfinished/);

  const restarted = await connectTcp(await serve(t, ["--data", directory]));
  assert.equal((await restarted.ok({ cmd: "stats" })).body_count, bodies.length);
});
