// Every scene without rules gives its pinned hash on arm64. The engine is cross-compiled, and runs under qemu-user.
import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { isForEngine, labelOf, output, readPins, runStepper } from "./scenes.js";

const BUILD = process.env.ORRERY_ARM64_BUILD;
const STEPPER = ["qemu-aarch64", join(BUILD, "orrery_stepper")];

output("cmake", [
  ...["-S", fileURLToPath(new URL("stepper", import.meta.url)), "-B", BUILD],
  ...["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"],
  ...["-DCMAKE_EXE_LINKER_FLAGS=-static", "-DORRERY_WERROR=ON"],
]);
output("cmake", ["--build", BUILD]);

for (const pin of readPins().pins.filter(isForEngine)) {
  test(`${labelOf(pin)} gives its hash`, () => {
    // The scalar kernel differs only in its width, so the scenes that are written out are enough for it.
    for (const kernel of pin.kind === "path" ? ["neon", "scalar"] : ["neon"]) {
      assert.deepEqual(runStepper(STEPPER, pin, { kernel, workers: 2 }), { kernel, hash: pin.hash });
    }
  });
}
