import assert from "node:assert/strict";

import { request } from "./client.js";
import { eventually } from "./wait.js";

/** @returns {Promise<Record<string, number>>} What /metrics gives, by name without `orrery_`. */
export async function metricsOf(server) {
  const { status, body } = await request(server, "/metrics");
  assert.equal(status, 200);
  const samples = body.split("\n").filter((line) => line && !line.startsWith("# "));
  for (const line of samples) assert.match(line, /^orrery_[a-z_]+(\{\w+="[^"]+"\})? [\d.e+-]+$/);
  return Object.fromEntries(samples.map((line) => line.slice("orrery_".length).split(" ")).map(([k, v]) => [k, +v]));
}

export const metricReaches = (server, name, least) =>
  eventually(name, async () => (await metricsOf(server))[name] >= least);
