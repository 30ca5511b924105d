// Every scene gives its pinned hash on every kernel of this machine. A change that alters one must raise ORR_PHYSICS,
// and then run write.js.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";

import { ORRERY } from "../e2e/support/index.js";
import {
  benchmarks,
  gamePins,
  hashByProgram,
  isForEngine,
  labelOf,
  lastReply,
  output,
  PATHS,
  readPins,
  runStepper,
} from "./scenes.js";

const STEPPER = process.env.ORRERY_STEPPER;
const { physics, pins } = readPins();

const runsHere = (kernel) =>
  spawnSync(ORRERY, ["--version"], { env: { ...process.env, ORRERY_KERNEL: kernel } }).status === 0;
const kernels = ["scalar", "sse2", "neon", "avx2", "avx512"].filter(runsHere);

test("the pins are of this physics, and every scene has one", () => {
  const hello = lastReply([{ cmd: "hello" }]);
  assert.equal(physics, hello.physics);
  const measured = benchmarks();
  assert.deepEqual(
    new Set(measured.map((name) => name.split(":")[0])),
    new Set(output(STEPPER, []).trim().split("\n")),
  );
  const scenes = [
    ...hello.scenes.map((name) => ({ kind: "built-in", name })),
    ...gamePins(),
    ...measured.map((name) => ({ kind: "benchmark", name })),
    ...Object.keys(PATHS).map((name) => ({ kind: "path", name })),
  ];
  assert.deepEqual(pins.map(labelOf).sort(), scenes.map(labelOf).sort());
});

test("the kernel that the program prefers is among those tried", () => {
  assert.match(output(ORRERY, ["--version"]), new RegExp(`kernel (${kernels.join("|")})\\)`));
});

for (const pin of pins) {
  test(`${labelOf(pin)} gives its hash`, () => {
    for (const kernel of kernels) assert.equal(hashByProgram(pin, { kernel }), pin.hash, kernel);
    if (pin.kind === "benchmark") assert.equal(hashByProgram(pin, { threads: 2 }), pin.hash, "two threads");
    if (!isForEngine(pin)) return;
    const kernel = kernels.at(-1);
    assert.deepEqual(runStepper([STEPPER], pin, { kernel, workers: 3 }), { kernel, hash: pin.hash });
  });
}
