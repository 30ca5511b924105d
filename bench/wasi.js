// Runs a program that was built for WASI, such as orrery_bench_engine.wasm, with this process's standard streams.
//     node wasi.js PROGRAM [ARGUMENT...]
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

import { rulesUrl } from "../clients/js/src/orrery-wasm.js";
import { NEVER_CALLED } from "../clients/js/src/orrery/module.js";
import { sandboxImports } from "../clients/js/src/orrery/sandbox.js";

const PROCESS_CPU_TIME = 2;

setFlagsFromString("--no-turbo-fast-api-calls"); // With them, the WASI of Node 20 can crash once memory has grown.
process.removeAllListeners("warning"); // Node calls its WASI experimental.
const { WASI } = await import("node:wasi");

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const imports = {
  ...wasi.wasiImport,
  // wasi-libc's clock() asks for the time that has passed, where C's gives the CPU time.
  clock_time_get: (_, ...rest) => wasi.wasiImport.clock_time_get(PROCESS_CPU_TIME, ...rest),
};

// A program that has rules runs them as the SDK does, in the module that is built for it.
let rules;
const env = new Proxy(
  {},
  {
    get:
      (_, name) =>
      (...values) =>
        rules[name](...values),
  },
);
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), { wasi_snapshot_preview1: imports, env });
if (instance.exports.serveRules) {
  const given = { host: sandboxImports(instance.exports, () => rules), wasi_snapshot_preview1: NEVER_CALLED };
  rules = (await WebAssembly.instantiate(readFileSync(rulesUrl()), given)).instance.exports;
  rules._initialize();
}
if (!instance.exports._start) wasi.initialize(instance);
process.exitCode = instance.exports._start ? wasi.start(instance) : instance.exports.__main_void();
