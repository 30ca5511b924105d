// Bodies of many shapes, through the limits, logs and quotas of a real server.
import assert from "node:assert/strict";
import test from "node:test";

import {
  connectNetcat,
  connectTcp,
  listening,
  ORRERY,
  orrery,
  Program,
  recordingOf,
  serve,
  temporaryDirectory,
} from "./support/index.js";

const tile = (i) => ({ shape: "box", pos: [i % 200, -Math.floor(i / 200)], friction: 0.5, data: { tile: i } });
const tiles = (count) => Array.from({ length: count }, (_, i) => tile(i));
const level = (count) => ({ cmd: "add", name: "level", type: "static", shapes: tiles(count) });
const bodyOf = async (client, body) => (await client.ok({ cmd: "get", body })).body;

const ORRERY_TOKENS = "admin root-0123456789abcdef; play ann-0123456789abcdef; play bob-0123456789abcdef";

async function enter(server, name) {
  const client = await connectTcp(server);
  await client.ok({ cmd: "hello", token: `${name}-0123456789abcdef` });
  return client;
}

test("a level of 10,000 shapes is told, saved, recovered after a crash and replayed", async (t) => {
  const [data, record] = [await temporaryDirectory(t), await temporaryDirectory(t)];
  const first = new Program(ORRERY, ["serve", "--port", 0, "--paused", "--data", data]);
  t.after(() => first.stop("SIGKILL"));
  const builder = connectNetcat(t, await listening(first));
  await builder.ok({ cmd: "configure", bounds: false }, { cmd: "subscribe", rate: 0 }, level(10_000));
  const { shapes } = (await builder.event("change", ({ bodies }) => bodies.length > 0)).bodies[0];
  assert.deepEqual(
    shapes,
    tiles(10_000).map((each) => ({
      ...each,
      pos: each.pos.map((axis) => axis + 0),
      angle: 0,
      radius: 0,
      size: [1, 1],
    })),
  );
  await builder.ok({ cmd: "set", body: "level", pos: [0, -1] }, { cmd: "add", name: "ball", pos: [77, 1] });
  const { hash } = await builder.ok({ cmd: "step", ticks: 90 });
  assert.ok(Math.abs((await bodyOf(builder, "ball")).pos[1]) < 0.01);
  const [{ body, other_shape }] = (await builder.ok({ cmd: "contacts", body: "ball" })).contacts;
  assert.deepEqual([body, other_shape], [1, 77]);
  await first.stop("SIGKILL");

  const second = await connectTcp(await serve(t, ["--paused", "--data", data]));
  assert.equal((await second.ok({ cmd: "stats" })).hash, hash);
  assert.deepEqual((await bodyOf(second, "level")).shapes, shapes);

  const recorder = await serve(t, ["--paused", "--record", record]);
  const third = await connectTcp(recorder);
  assert.equal((await third.ok({ cmd: "load", scene: (await second.ok({ cmd: "save" })).scene })).inexact, undefined);
  await third.ok({ cmd: "set", body: "level", shapes: shapes.slice(200) }, { cmd: "step", ticks: 60 });
  await recorder.stop();
  assert.match((await orrery(["replay", await recordingOf(record, "main")])).stdout, /^the same in 60 ticks/);
});

test("a body takes as many shapes as its type allows, and no more", async (t) => {
  const client = await connectTcp(await serve(t, ["--paused"]));
  await client.ok({ cmd: "configure", bounds: false }, level(65_535), { cmd: "add", shapes: tiles(1024) });
  for (const command of [
    { cmd: "add", type: "static", shapes: Array(65_536).fill({}) },
    { cmd: "add", shapes: tiles(1025) },
    { cmd: "set", body: "level", type: "kinematic" },
  ]) {
    const { error } = await client.send(command);
    assert.deepEqual([error.code, error.field], ["bad_value", "shapes"]);
  }
});

test("an outline of 4,096 points that ends on its first is added, given back and loaded", async (t) => {
  const client = connectNetcat(t, await serve(t, ["--paused"]));
  const turn = (i) => (2 * Math.PI * (i % 4095)) / 4095;
  const reach = (i) => 10 + Math.sin(9 * turn(i));
  const points = Array.from({ length: 4096 }, (_, i) =>
    [Math.cos(turn(i)), Math.sin(turn(i))].map((x) => x * reach(i)),
  );
  await client.ok({ cmd: "configure", bounds: false }, { cmd: "add", shape: "polygon", points });
  const body = await bodyOf(client, 1);
  assert.ok(Math.abs(body.mass - 100.5 * Math.PI) < 0.1, `${body.mass} kg`);
  await client.ok({ cmd: "add", bodies: [body] });
  assert.deepEqual(await bodyOf(client, 2), { ...body, id: 2 });
  assert.equal((await client.ok({ cmd: "load", scene: (await client.ok({ cmd: "save" })).scene })).inexact, undefined);
  const { error } = await client.send({ cmd: "add", shape: "polygon", points: [...points, ...points] });
  assert.deepEqual([error.code, error.field], ["bad_value", "points"]);
});

test("moving a kinematic compound sends no shapes", async (t) => {
  const client = await connectTcp(await serve(t, ["--paused"]));
  await client.ok({ ...level(1000), type: "kinematic" }, { cmd: "subscribe" }, { cmd: "ping" });
  const before = client.messages.length;
  await client.ok({ cmd: "set", body: "level", pos: [1, 2] }, { cmd: "ping" });
  const events = client.messages.slice(before).flatMap(({ event }) => event ?? []);
  assert.deepEqual(events, ["snapshot"]);
});

test("shapes, their points and their data fill a player's share, and removing them frees it", async (t) => {
  const server = await serve(t, ["--paused", "--max-token-bytes", 2 ** 20], { ORRERY_TOKENS });
  const [root, ann] = [await enter(server, "root"), await enter(server, "ann")];
  const { body } = await root.ok({ cmd: "add", type: "static", shapes: [{}] });
  const points = Array.from({ length: 3000 }, (_, i) => [i, 0]);
  for (const shapes of [
    Array(3000).fill({}),
    Array(2).fill({ shape: "chain", points }),
    Array(1000).fill({ data: "x".repeat(1000) }),
  ]) {
    for (const command of [
      { cmd: "add", type: "static", shapes },
      { cmd: "set", body, shapes },
    ]) {
      assert.match((await ann.send(command)).error.message, /token_bytes/);
    }
  }
  assert.equal((await bodyOf(root, body)).shapes.length, 1);

  await ann.ok(level(1000), { cmd: "set", body: "level", name: "first", pos: [0, 1] });
  assert.equal((await ann.send(level(1000))).error.code, "limit");
  await ann.ok({ cmd: "set", body: "first", shapes: [{}] }, level(1000));
});
