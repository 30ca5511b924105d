// Runs the benchmark's scenarios on Orrery and its peers. scripts/compare installs and builds what this needs.
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { dirname } from "node:path";
import { parseArgs } from "node:util";

import { chart } from "./chart.js";
import { orrery, peers, run } from "./engines.js";
import { markdown, notes, terminalHeading, terminalRows } from "./report.js";

/**
 * @import { Engine } from "./engines.js"
 * @import { Result } from "./report.js"
 */

const SCENARIOS = ["pile:1000", "pile", "swarm", "mixed", "cloth", "pyramid", "rope:1", "rope:100", "rope:1000"];

const USAGE = `usage: scripts/compare [SCENE[:SIZE]...] [--peers LIST] [--runs N] [--ticks N] [--svg FILE] [--markdown FILE]

Times Orrery and its peers on one thread, and judges each result with the same code.
  SCENE       as for orrery bench (${SCENARIOS.join(" ")})
  --peers     some of ${Object.keys(peers)} (all)
  --runs      runs to take the best of (3)
  --ticks     ticks in a run (600)
  --svg       also write a chart, such as docs/images/performance.svg
  --markdown  also write the table as Markdown
Set ORRERY_BUILD to build in a directory other than build.`;

/** @param {string} flag @param {string} text */
function count(flag, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag} needs a whole number above 0, not "${text}"`);
  return Number(text);
}

/** @param {string} name */
function peerNamed(name) {
  if (!Object.hasOwn(peers, name)) throw new Error(`there is no peer "${name}"; choose from ${Object.keys(peers)}`);
  return peers[name];
}

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      peers: { type: "string", default: Object.keys(peers).join() },
      runs: { type: "string", default: "3" },
      ticks: { type: "string", default: "600" },
      svg: { type: "string" },
      markdown: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  return {
    ...values,
    build: process.env.ORRERY_BUILD ?? "build",
    scenarios: positionals.length > 0 ? positionals : SCENARIOS,
    engines: [orrery, ...values.peers.split(",").map(peerNamed)],
    runs: count("runs", values.runs),
    ticks: count("ticks", values.ticks),
  };
}

/**
 * The engines take turns, so that a slow spell of the machine does not fall on one alone.
 * @param {string} scenario
 * @param {{ engines: Engine[], build: string, runs: number, ticks: number }} options
 * @returns {Result}
 */
function measure(scenario, { engines, build, runs, ticks }) {
  const rounds = Array.from({ length: runs }, () => engines.map((engine) => run(engine, build, scenario, ticks)));
  const best = engines.map((_, i) => rounds.map((round) => round[i]).reduce((a, b) => (b.ms < a.ms ? b : a)));
  const [own] = best;
  return {
    title: `${own.scene} ${own.size?.toLocaleString("en")}`,
    entries: best.map((outcome, i) => ({ ...outcome, engine: engines[i], ratio: outcome.ms / own.ms })),
  };
}

/** @param {string} file @param {string} text */
function save(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function main() {
  const options = readOptions();
  if (options.help) return console.log(USAGE);

  const method = `CPU time on one thread of ${cpus()[0].model.trim()}; best of ${options.runs} × ${options.ticks} ticks.`;
  console.log(`${method}\n\n${terminalHeading}`);
  const results = options.scenarios.map((scenario) => {
    const result = measure(scenario, options);
    console.log(terminalRows(result));
    return result;
  });
  console.log(`\n${notes(options.engines)}`);

  if (options.svg) save(options.svg, chart(method, results));
  if (options.markdown) save(options.markdown, markdown(method, options.engines, results));
}

try {
  main();
} catch (error) {
  console.error(`compare: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
