// Interpolation, on a clock that the tests turn.
import assert from "node:assert/strict";
import test from "node:test";

import { noteCentreOfMass } from "../../clients/js/src/orrery/centres.js";
import { Playback } from "../../clients/js/src/orrery/playback.js";
import { assertNear } from "../e2e/support/index.js";

const FRAME = 1 / 120;
const BALL = { id: 1, type: "dynamic", pos: [0, 0], vel: [0, 0], angle: 0, spin: 0 };
const steady = (time) => ({ pos: [time, 0], vel: [1, 0] });

/** A world that sends `motionAt(time)` at a rate, and a display that plays it. */
class Show {
  now = 100;
  time = 0;
  #frames = 0;
  #inFlight = [];

  constructor(rate, motionAt, body = { ...BALL }) {
    Object.assign(this, { rate, motionAt });
    this.playback = new Playback({ time: 0, bodies: new Map([[1, Object.assign(body, motionAt(0))]]), links: [] });
  }

  #snapshot() {
    return { time: this.time, bodies: [{ ...BALL, ...this.motionAt(this.time) }] };
  }

  /** @returns Each frame's pose and time, and how far that is behind the world. */
  run(seconds, { ticking = true, sending = true, drawing = true, lateness = () => 0 } = {}) {
    const frames = [];
    for (let i = 0; i < seconds / FRAME; i++) {
      this.now += FRAME;
      if (ticking) this.time += FRAME;
      if (sending && ++this.#frames % Math.round(1 / FRAME / this.rate) === 0) {
        this.#inFlight.push({ snapshot: this.#snapshot(), due: this.now + lateness(this.#frames) });
      }
      while (this.#inFlight[0]?.due <= this.now)
        this.playback.push(this.#inFlight.shift().snapshot, this.now, 1 / this.rate);
      if (!drawing) continue;
      const { time, poses } = this.playback.play(this.now);
      frames.push({ ...poses.get(1), time, behind: this.time - time });
    }
    return frames;
  }
}

function assertSmooth(frames, within) {
  for (let i = 1; i < frames.length; i++) assertNear((frames[i].pos[0] - frames[i - 1].pos[0]) / FRAME, 1, within);
}

test("steady motion is smooth at any rate, less than two snapshots late", () => {
  for (const rate of [2, 10, 60]) {
    const show = new Show(rate, steady);
    show.run(2);
    const frames = show.run(3);
    assertSmooth(frames, 0.02);
    assert.ok(frames.every(({ behind }) => behind < 2 / rate));
  }
});

test("it stays smooth when snapshots come unevenly", () => {
  const show = new Show(30, steady);
  const lateness = (frame) => ((frame * 7) % 5) * 0.01;
  show.run(1, { lateness });
  assertSmooth(show.run(3, { lateness }), 0.2);
});

test("a throw follows its parabola between snapshots", () => {
  const height = (time) => 20 * time - 5 * time ** 2;
  const show = new Show(4, (time) => ({ pos: [0, height(time)], vel: [0, 20 - 10 * time] }));
  show.run(1);
  for (const { time, pos } of show.run(2)) assertNear(pos[1], height(time), 1e-6);
});

test("a landing does not dip into the floor", () => {
  const show = new Show(4, (time) => (time < 1.02 ? { pos: [0, 10.2 - 10 * time], vel: [0, -10] } : {}));
  assert.equal(Math.min(...show.run(2).map(({ pos }) => pos[1])), 0);
});

test("a body that jumps is never drawn in between", () => {
  const show = new Show(10, (time) => (time < 0.95 ? {} : { pos: [5, 0], jump: time < 1.05 }));
  assert.deepEqual([...new Set(show.run(2).map(({ pos }) => pos[0]))], [0, 5]);
});

test("a body that jumps as it is edited is in its new place with the edit, though the change has its old motion", () => {
  const bodies = new Map([[1, BALL]]);
  const playback = new Playback({ time: 0, bodies, links: [] });
  const edit = { tick: 63, bodies: [{ ...BALL, name: "new" }], links: [], removed: { bodies: [], links: [] } };
  const shown = new Set();
  for (let tick = 1; tick <= 90; tick++) {
    if (tick === edit.tick) playback.change(edit, { bodies: new Map() });
    const ball = tick < edit.tick ? BALL : { ...BALL, pos: [5, 0], jump: tick === 66 };
    if (tick % 6 === 0) playback.push({ tick, time: tick / 60, bodies: [ball] }, tick / 60, 0.1, 60);
    const frame = playback.play(tick / 60 + 0.001);
    shown.add(`${frame.bodies.get(1).name ?? "old"} at ${frame.poses.get(1).pos[0]}`);
  }
  assert.deepEqual([...shown], ["old at 0", "new at 5"]);
});

test("a body that turns more than half a turn between snapshots turns the right way", () => {
  for (const spin of [40, -40, 100]) {
    const wrapped = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));
    const show = new Show(10, (time) => ({ angle: wrapped(spin * time), spin }));
    show.run(1);
    for (const { time, angle } of show.run(1)) assertNear(wrapped(angle - spin * time), 0, 1e-6);
  }
});

test("a polygon turns about its centre of mass, wherever its origin is", () => {
  const polygon = { ...BALL, shape: "polygon" };
  noteCentreOfMass(polygon, [4, 0]);
  const spinning = (time) => ({ pos: [-4 * Math.cos(9 * time), -4 * Math.sin(9 * time)], angle: 9 * time, spin: 9 });
  const show = new Show(10, spinning, polygon);
  show.run(1);
  for (const { time, pos } of show.run(1)) spinning(time).pos.forEach((at, axis) => assertNear(pos[axis], at, 1e-6));
});

for (const [name, silence] of [
  ["a pause", { ticking: false, sending: false }],
  ["a sleep", { sending: false }],
  ["a hidden tab", { drawing: false }],
]) {
  test(`it finds its delay again after ${name}`, () => {
    const show = new Show(20, steady);
    const usual = show.run(2).at(-1).behind;
    show.run(30, silence);
    assert.equal(show.playback.settled, name !== "a hidden tab");
    show.run(0.2);
    const frames = show.run(1);
    for (const { behind } of frames) assertNear(behind, usual, 0.01);
    assertSmooth(frames, 0.05);
  });
}

for (const ticksApart of [1, 3, 6]) {
  test(`with a snapshot every ${ticksApart} ticks, a bullet and its link show from the tick of their making to their last`, () => {
    const [fired, spent] = [61, 83];
    const bulletAt = (tick) => ({ ...BALL, id: 2, pos: [(tick - fired) / 2, 0], vel: [30, 0] });
    const nothing = { bodies: [], links: [], removed: { bodies: [], links: [] } };
    const playback = new Playback({ time: 0, bodies: new Map(), links: [] });
    const change = (event) => playback.change({ ...nothing, ...event }, { bodies: new Map() });
    let shown = 0;
    for (let tick = 1; tick <= 120; tick++) {
      // An edit is published with the tick after it.
      if (tick === fired + 1) change({ tick, bodies: [bulletAt(tick)], links: [{ id: 1 }] });
      if (tick === spent + 1) change({ tick, removed: { bodies: [2], links: [1] } });
      const snapshot = { tick, time: tick / 60, bodies: tick > fired && tick <= spent ? [bulletAt(tick)] : [] };
      if (tick % ticksApart === 0) playback.push(snapshot, tick / 60, ticksApart / 60, 60);

      const { time, bodies, links, poses } = playback.play(tick / 60 + 0.001);
      const exists = 60 * time > fired && 60 * time <= spent;
      assert.deepEqual([bodies.has(2), links.has(1), poses.has(2)], [exists, exists, exists], `at tick ${60 * time}`);
      if (exists) assertNear(poses.get(2).pos[0], bulletAt(60 * time).pos[0], 1e-9);
      if (exists) shown++;
    }
    assertNear(shown, spent - fired, 1);
  });
}
