// Compounds, holes and the commands that come with them, through the SDK.
import assert from "node:assert/strict";

import { centreOfMass } from "../../clients/js/src/orrery/centres.js";
import { assertNear } from "../e2e/support/index.js";
import { Random } from "../e2e/support/random.js";
import { next, testServedAndLocal } from "./support.js";

/** An outline that every ray from `centre` crosses once, in either winding. It may end where it starts. */
function star(random, centre, least, most) {
  const count = random.whole(6, 10);
  const points = Array.from({ length: count }, (_, i) => {
    const [angle, reach] = [(2 * Math.PI * i) / count, random.real(least, most)];
    return [centre[0] + reach * Math.cos(angle), centre[1] + reach * Math.sin(angle)];
  });
  return random.pick([points, [...points].reverse(), [...points, points[0]]]);
}

function polygon(random) {
  const [x, y] = [random.real(-2, 2), random.real(-2, 2)];
  const holes = [x - 0.8, x + 0.8].slice(random.whole(0, 2)).map((at) => star(random, [at, y], 0.2, 0.6));
  return { shape: "polygon", points: star(random, [x, y], 2, 4), holes, radius: random.pick([0, 0.1, 0.4]) };
}

function entry(random) {
  const geometry = random.pick([
    { radius: random.real(0.2, 2) },
    { shape: "box", size: [random.real(0.2, 3), random.real(0.2, 3)], radius: random.pick([0, 0.3]) },
    { shape: "capsule", length: random.real(0.2, 3), radius: random.real(0.1, 1) },
    polygon(random),
  ]);
  const place = { pos: [random.real(-3, 3), random.real(-3, 3)], angle: random.real(-3, 3) };
  const own = random.pick([{}, { density: random.real(0.1, 9) }, { sensor: true }, { sensor: false }]);
  return { ...geometry, ...place, ...own };
}

function anyBody(random) {
  const shapes = Array.from({ length: random.whole(1, 5) }, () => entry(random));
  const geometry = random.pick([polygon(random), { shapes }, { shapes }, { shape: "box" }]);
  const set = { center_of_mass: [random.real(-1, 1), random.real(-1, 1)] };
  return { ...geometry, ...random.pick([{}, { density: 4 }, { mass: 7 }, { sensor: true }, set]) };
}

// A body that only spins keeps its centre c where it is: c = pos + R c, if it began at the origin and unturned.
testServedAndLocal("the SDK's centre of mass is the point that the server turns a body about", async (t, { world }) => {
  await world.configure({ gravity: [0, 0], bounds: false });
  const random = new Random(1);
  const given = Array.from({ length: 300 }, () => ({ ...anyBody(random), spin: 3, mask: 0 }));
  const { bodies } = await world.add({ bodies: given });
  const edits = [{ density: 0.3 }, { sensor: true }, { center_of_mass: false }];
  await world.batch({ commands: bodies.slice(0, 90).map((body, i) => ({ cmd: "set", body, ...edits[i % 3] })) });

  const turned = (await world.step({ ticks: 60, observe: true })).bodies;
  assert.equal(turned.length, given.length);
  for (const { id, pos, angle } of turned) {
    assertNear(angle, 3, 0.01);
    const [x, y] = centreOfMass(world.body(id)) ?? [0, 0];
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    assertNear(Math.hypot(pos[0] + x * cos - y * sin - x, pos[1] + x * sin + y * cos - y), 0, 1e-3);
  }
});

testServedAndLocal(
  "the mirror follows a compound's shapes, and a grab holds it by the point given",
  async (t, { world }) => {
    const shapes = [{ pos: [-1, 0] }, { shape: "box", pos: [1, 0], density: 9, data: { head: true } }];
    const added = next(world, "change");
    const { body } = await world.add({ pos: [0, 4], angle: Math.PI / 2, shapes });
    await added;
    assert.deepEqual(world.body(body).shapes, (await world.get({ body })).body.shapes);

    await world.grab(body, [0, 3]);
    const changed = next(world, "change", ({ bodies }) => bodies[0]?.shapes.length === 1);
    await world.set({ body, shapes: shapes.slice(0, 1) });
    await changed;
    assert.deepEqual(centreOfMass(world.body(body)), [-1, 0]);
    [...world.grabs.values()][0].local.forEach((metres, axis) => assertNear(metres, [-1, 0][axis], 1e-3));
  },
);

testServedAndLocal("contacts, explode and raycast's further fields are methods", async (t, { world }) => {
  const { bodies } = await world.add({ bodies: [-2, 2, 5].map((x) => ({ pos: [x, 0.5], mass: 2 })) });
  await world.step({ ticks: 10 });
  const [{ body, normal, impulse }] = (await world.contacts({ body: bodies[0] })).contacts;
  assert.deepEqual([body, normal], [0, [0, 1]]);
  assertNear(impulse, (2 * 9.81) / 60, 0.01);

  const { hits } = await world.raycast({ from: [-4, 1.2], to: [6, 1.2], radius: 0.4, ignore: [bodies[1]], all: true });
  assert.deepEqual(
    hits.map((hit) => hit.body),
    [bodies[0], bodies[2]],
  );

  await world.explode({ pos: [0, 0.5], radius: 4, impulse: 5 });
  const after = (await world.snapshot()).bodies;
  assert.deepEqual(
    after.map(({ vel }) => Math.sign(Math.round(10 * vel[0]))),
    [-1, 1, 0],
  );
});
