// What a rollback of 8 ticks of the arena costs as WebAssembly. bench/rollback.c does the measuring.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { execute } from "../../../tests/e2e/support/program.js";
import { RULES } from "../arena.js";
import { goal, row } from "../report.js";
import { BUILD } from "../servers.js";

export async function rollback() {
  const args = [fileURLToPath(new URL("../../wasi.js", import.meta.url)), join(BUILD, "orrery_bench_rollback.wasm")];
  const { status, stdout, stderr } = await execute(process.execPath, args, { input: RULES });
  if (status !== 0) throw new Error(stderr);
  const costs = JSON.parse(stdout);
  row("a plain tick", `${costs.tick} µs`);
  row("a copy and 8 ticks", `${costs.rollback} µs`);
  goal(`a rollback costs at most 10 ticks: ${costs.ratio}`, costs.ratio <= 10);
}
