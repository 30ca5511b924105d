// Every scene gives its pinned hash as WebAssembly: in the SDK's module, or in the benchmark that shares its engine.
import assert from "node:assert/strict";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { startLocal } from "orrery/testing";

import { labelOf, output, readPins, startOf } from "./scenes.js";

const BENCH = [fileURLToPath(new URL("../../bench/wasi.js", import.meta.url)), process.env.ORRERY_WASM_BENCH];

function runBenchmark({ name, ticks }) {
  const { kernel, hash } = JSON.parse(
    output(process.execPath, [...BENCH, name, "--ticks", ticks, "--runs", 1, "--json"]),
  );
  return { kernel, hash };
}

async function runLocally(pin) {
  const { world, stop } = await startLocal();
  for (const command of startOf(pin)) await world.send(command);
  const [{ kernel }, { hash }] = await Promise.all([world.send({ cmd: "hello" }), world.step({ ticks: pin.ticks })]);
  await stop();
  return { kernel, hash };
}

for (const pin of readPins().pins) {
  test(`${labelOf(pin)} gives its hash`, async () => {
    const outcome = pin.kind === "benchmark" ? runBenchmark(pin) : await runLocally(pin);
    assert.deepEqual(outcome, { kernel: "simd128", hash: pin.hash });
  });
}
