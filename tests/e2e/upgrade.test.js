// Recovery after a crash, by a release whose physics moves the bodies elsewhere. Ticks of another length stand in for it.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";

import {
  connectTcp,
  editRecords,
  listening,
  ORRERY,
  Program,
  Random,
  serve,
  temporaryDirectory,
} from "./support/index.js";

/** Turns records into what the first release wrote, which has no notes, numbers or outcomes. */
function asVersion1(records) {
  records[0].version = 1;
  for (const record of records) {
    if (record.ran || record.failed) record.due = true;
    for (const name of ["seq", "resolved", "ran", "failed", "last_ticket"]) delete record[name];
  }
}

/** Has `play` use a server, which is killed. @returns The world as it was acknowledged, and as it came back. */
async function upgrade(t, version, play) {
  const directory = await temporaryDirectory(t);
  const first = await listening(new Program(ORRERY, ["serve", "--port", 0, "--paused", "--data", directory]));
  t.after(() => first.stop("SIGKILL"));
  const client = await connectTcp(first);
  await client.ok({ cmd: "configure", bounds: false });
  await play(client);
  const before = await client.ok({ cmd: "snapshot" });
  await first.stop("SIGKILL");

  await editRecords(join(directory, "main.world"), (records) => {
    records[0].physics = records[0].scene.solver.physics = 0;
    for (const record of records) if (record.dt) record.dt /= 2;
    if (version === 1) asVersion1(records);
  });
  const server = await serve(t, ["--data", directory]);
  const recovered = await connectTcp(server);
  return { before, after: await recovered.ok({ cmd: "snapshot" }), recovered, server };
}

const place = async (client, body) => (await client.ok({ cmd: "get", body })).body.pos;
const names = (things) => things.map(({ id, name }) => `${id}:${name}`);
const named = ({ bodies }, name) => bodies.find((body) => body.name === name);
const floating = (name, pos, more) => ({ cmd: "add", name, pos, gravity_scale: 0, mask: 0, ...more });

for (const version of [1, 2]) {
  test(`version ${version}: a grab that would miss shifts no id, and takes nothing of its batch with it`, async (t) => {
    const { before, after, recovered } = await upgrade(t, version, async (client) => {
      await client.ok({ cmd: "add", name: "ball" }, { cmd: "step", ticks: 60 });
      const at = await place(client, "ball");
      await client.ok({ cmd: "batch", commands: [{ cmd: "grab", at }, floating("marker", [9, 0])] });
      await client.ok(floating("scrap", [12, 0]), floating("castle", [15, 0]), { cmd: "remove", body: 3 });
    });
    assert.deepEqual(names(before.bodies), ["1:ball", "2:marker", "4:castle"]);
    assert.deepEqual(names(after.bodies), names(before.bodies));
    assert.equal((await recovered.ok({ cmd: "grab", body: "ball" })).grab, 2);
  });

  test(`version ${version}: a throw never lands on a body that is now under the point, or on an earlier grab`, async (t) => {
    const { after } = await upgrade(t, version, async (client) => {
      // After a second the first is at x = 10. After half of one, the second is.
      await client.ok(floating("meant", [0, 0], { vel: [10, 0] }), floating("other", [0, 0], { vel: [20, 0] }));
      await client.ok(floating("held", [0, 9]), { cmd: "grab", body: "held" }, { cmd: "step", ticks: 60 });
      await client.ok({ cmd: "grab", at: [10, 0] }, { cmd: "release", vel: [0, 77] });
    });
    const rises = ["meant", "other", "held"].map((name) => named(after, name).vel[1]);
    assert.deepEqual(rises, [version === 1 ? 0 : 77, 0, 0]);
  });

  test(`version ${version}: a name goes to its new body, though the old one has not left the world`, async (t) => {
    const { after } = await upgrade(t, version, async (client) => {
      await client.ok(floating("shot", [99_993, 0], { vel: [10, 0] }), { cmd: "step", ticks: 60 });
      await client.ok(floating("shot", [0, 0]), { cmd: "set", body: "shot", data: "new" });
      await client.ok({ cmd: "set", body: "shot", mass: 7, at_tick: 61 }, { cmd: "step", ticks: 2 });
    });
    const [old, renewed] = after.bodies;
    assert.deepEqual([old.id, old.name, old.data, old.mass === 7], [1, undefined, undefined, false]);
    assert.deepEqual([renewed.id, renewed.name, renewed.data, renewed.mass], [2, "shot", "new", 7]);
  });

  test(`version ${version}: what is made on a body that has now left the world still uses up its ids`, async (t) => {
    const { before, after, server } = await upgrade(t, version, async (client) => {
      // It turns back in time, but not if the force that turns it lasts half as long.
      const flyer = floating("flyer", [99_990, 0], { vel: [10, 0], mass: 1, force: [-10, 0] });
      await client.ok(flyer, { cmd: "step", ticks: 60 }, { cmd: "force", body: "flyer", force: [0, 0] });
      await client.ok({ cmd: "step", ticks: 600 });
      await client.ok({ cmd: "rope", from: [99_990, 0], to: [99_980, 0], a: "flyer", segments: 4 });
      await client.ok(floating("a", [0, 0]), floating("b", [2, 0]), { cmd: "link", name: "rod", a: "a", b: "b" });
    });
    assert.deepEqual(names(after.bodies), names(before.bodies.slice(-2)));
    assert.deepEqual(names(after.links), ["5:rod"]);
    await server.shows(/and 1 failed; a copy is in/, "stderr");
  });

  test(`version ${version}: after random edits, every id stands for the body and the link that it did`, async (t) => {
    const random = new Random(version);
    const { before, after } = await upgrade(t, version, async (client) => {
      for (let i = 0; i < 150; i++) {
        const { bodies } = await client.ok({ cmd: "step", ticks: 2 }, { cmd: "snapshot" });
        const [a, b] = [0, 1].map(() => random.pick(bodies) ?? { pos: [0, 0] });
        const add = { cmd: "add", name: `n${i % 20}`, data: i, pos: [random.real(-9, 9), 0], vel: [0, 9] };
        const choices = [
          add,
          { cmd: "batch", commands: [{ cmd: "grab", at: a.pos }, add, { cmd: "release" }] },
          { cmd: "batch", commands: [{ cmd: "expect", body: a.id, field: "pos", equals: a.pos }, add] },
          { cmd: "blob", pos: [3 * i, 0], segments: 6, data: i },
          { cmd: "link", kind: "hinge", a: a.name ?? a.id, b: b.id, at: a.pos },
          { cmd: "set", body: a.name ?? a.id, data: -i },
          { cmd: "remove", body: b.name ?? b.id },
        ];
        await client.send(random.pick(choices));
      }
    });
    const identities = ({ bodies, links }) => [
      bodies.map(({ id, name, data }) => [id, name, data]),
      links.map(({ id, a, b }) => [id, a, b]),
    ];
    assert.ok(before.bodies.length > 50 && before.links.length > 50);
    assert.notDeepEqual(after.bodies[0].pos, before.bodies[0].pos);
    assert.deepEqual(identities(after), identities(before));
  });
}

test("links and ropes hold their bodies where they did, at the lengths that they had", async (t) => {
  const { before, after } = await upgrade(t, 2, async (client) => {
    await client.ok(floating("a", [0, 0], { vel: [3, 0], spin: 1 }), floating("b", [0, 4]), { cmd: "step", ticks: 60 });
    const links = [
      { a: "a", b: "b" },
      { kind: "weld", a: "b", b: "a" },
      { kind: "hinge", a: "a", anchor: [3, 1] },
    ];
    await client.ok({ cmd: "batch", commands: [{ cmd: "stats" }, { cmd: "link", links }] });
    await client.ok({ cmd: "rope", from: [3, 0.2], to: [0.2, 4], a: "a", b: "b", segments: 2 });
  });
  assert.notDeepEqual(named(after, "a").pos, named(before, "a").pos);
  const withoutTravel = ({ links }) => links.map((link) => ({ ...link, travel: 0 }));
  assert.deepEqual(withoutTravel(after), withoutTravel(before));
});

test("a waiting command that had failed does not run now", async (t) => {
  const { after } = await upgrade(t, 2, async (client) => {
    await client.ok(floating("shot", [99_993, 0], { vel: [10, 0] }), floating("castle", [0, 0]));
    const commands = ["shot", "castle"].map((body) => ({ cmd: "remove", body }));
    await client.ok({ cmd: "batch", commands, at_tick: 59 }, { cmd: "step", ticks: 60 });
  });
  assert.deepEqual(names(after.bodies), ["1:shot", "2:castle"]);
});

test("a scheduled set that the first release refused gives a hinge no spring and no wider limits", async (t) => {
  const { after } = await upgrade(t, 1, (client) =>
    client.ok(
      { cmd: "add" },
      { cmd: "link", kind: "hinge", name: "pin", a: 1, anchor: [0, 0] },
      { cmd: "set", link: "pin", frequency: 3, at_tick: 2 },
      { cmd: "set", link: 1, limits: { lower: 0, upper: 7 }, at_tick: 3 },
      { cmd: "set", link: 1, max_motor_force: 5, at_tick: 4 },
      { cmd: "step", ticks: 9 },
    ),
  );
  const [{ frequency, limits, max_motor_force }] = after.links;
  assert.deepEqual([frequency, limits, max_motor_force], [undefined, undefined, 5]);
});
