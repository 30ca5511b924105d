// Runs the benchmark's scenarios on Orrery and its peers. scripts/compare installs and builds what this needs.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { dirname } from "node:path";
import { parseArgs } from "node:util";

import { chart } from "./chart.js";
import { orrery, orreryWasm, peers, run } from "./engines.js";
import { markdown, notes, summary, terminalHeading, terminalRows } from "./report.js";
import { BOX2D_SCENES, SETS } from "./scenes.js";

/**
 * @import { Engine } from "./engines.js"
 * @import { Result } from "./report.js"
 */

/** The line after which a page has its tables. @param {boolean} [wasm] */
const markOf = (wasm) => `<!-- scripts/compare${wasm ? " wasm" : ""} -->`;
const tablesAfter = (/** @type {string} */ mark) => new RegExp(`(?<=${mark}\n)[^]*?(?=<!-- end -->)`);

const USAGE = `usage: scripts/compare [SCENE[:SIZE]...] [--wasm] [--peers LIST] [--runs N] [--ticks N]
                       [--svg FILE] [--markdown FILE] [--fill FILE]

Times Orrery and its peers on one thread, and judges each result with the same code.
  SCENE       as for orrery bench, or a set (box2d basic):
${Object.entries(SETS)
  .map(([name, scenes]) => `                ${name}: ${scenes.join(" ")}`)
  .join("\n")}
  --wasm      run Orrery as WebAssembly, by default beside box2d-wasm and rapier in the same Node
  --peers     some of ${Object.keys(peers)}, or none (box2d if ORRERY_BOX2D is set, or else the others)
  --runs      runs to take the best of (3)
  --ticks     ticks in a run (each scene's own number)
  --svg       also write a chart, such as docs/images/performance.svg
  --markdown  also write the tables as Markdown
  --fill      also put those tables into a page that marks their place, such as docs/performance.md
Set ORRERY_BOX2D to the prefix under which a native Box2D is installed (see docs/performance.md). Only it and
box2d-wasm run Box2D's scenes. Set ORRERY_BUILD to build in a directory other than build.`;

/** @param {string} flag @param {string} text */
function count(flag, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag} needs a whole number above 0, not "${text}"`);
  return Number(text);
}

/** @param {string} name */
function peerNamed(name) {
  if (!Object.hasOwn(peers, name)) throw new Error(`there is no peer "${name}"; choose from ${Object.keys(peers)}`);
  if (name === "box2d" && !process.env.ORRERY_BOX2D) throw new Error("the peer box2d needs ORRERY_BOX2D; see --help");
  return peers[name];
}

/** @param {boolean} [wasm] */
function usualPeers(wasm) {
  if (wasm) return "box2d-wasm,rapier";
  return process.env.ORRERY_BOX2D
    ? "box2d"
    : Object.keys(peers)
        .filter((name) => name !== "box2d")
        .join();
}

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      wasm: { type: "boolean" },
      peers: { type: "string" },
      runs: { type: "string", default: "3" },
      ticks: { type: "string" },
      svg: { type: "string" },
      markdown: { type: "string" },
      fill: { type: "string" },
      targets: { type: "boolean" }, // scripts/compare first asks what to build.
      help: { type: "boolean", short: "h" },
    },
  });
  const wanted = values.peers ?? usualPeers(values.wasm);
  return {
    ...values,
    mark: markOf(values.wasm),
    build: process.env.ORRERY_BUILD ?? "build",
    scenarios: (positionals.length > 0 ? positionals : ["box2d", "basic"]).flatMap((name) =>
      Object.hasOwn(SETS, name) ? SETS[name] : name,
    ),
    engines: [values.wasm ? orreryWasm : orrery, ...(wanted === "none" ? [] : wanted.split(",").map(peerNamed))],
    runs: count("runs", values.runs),
    ticks: values.ticks === undefined ? undefined : count("ticks", values.ticks),
  };
}

/**
 * The engines take turns, so that a slow spell of the machine does not fall on one alone.
 * @param {string} scenario
 * @param {{ engines: Engine[], build: string, runs: number, ticks?: number }} options
 * @returns {Result}
 */
function measure(scenario, { engines, build, runs, ticks }) {
  const ofBox2d = BOX2D_SCENES.includes(scenario);
  const able = engines.filter((engine) => engine.takesEveryScene || !ofBox2d);
  const rounds = Array.from({ length: runs }, () => {
    const first = run(able[0], build, scenario, ticks);
    return [first, ...able.slice(1).map((engine) => run(engine, build, scenario, first.ticks))];
  });
  const best = able.map((_, i) => rounds.map((round) => round[i]).reduce((a, b) => (b.ms < a.ms ? b : a)));
  const [own] = best;
  return {
    title: ofBox2d ? scenario : `${own.scene} ${own.size?.toLocaleString("en")}`,
    entries: best.map((outcome, i) => ({ ...outcome, engine: able[i], ratio: outcome.ms / own.ms })),
  };
}

/** @param {string} file @param {string} text */
function save(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** @param {string} file @param {string} mark */
function readPage(file, mark) {
  const page = readFileSync(file, "utf8");
  if (!tablesAfter(mark).test(page)) throw new Error(`${file} lacks the lines ${mark} and <!-- end -->`);
  return page;
}

function main() {
  const options = readOptions();
  if (options.fill && !options.help) readPage(options.fill, options.mark); // A fault is better found before the runs than after them.
  if (options.targets) return console.log(options.help ? "" : options.engines.map(({ target }) => target).join(" "));
  if (options.help) return console.log(USAGE);

  const length = options.ticks ? ` of ${options.ticks} ticks` : "";
  const runs = options.runs === 1 ? "one run" : `the best of ${options.runs} runs`;
  const method = `CPU time on one thread of ${cpus()[0].model.trim()}; ${runs}${length}.`;
  console.log(`${method}\n\n${terminalHeading}`);
  const results = options.scenarios.map((scenario) => {
    const result = measure(scenario, options);
    console.log(terminalRows(result));
    return result;
  });
  console.log(`\n${[...summary(results), notes(options.engines)].join("\n\n")}`);

  const tables = markdown(method, options.engines, results);
  if (options.svg) save(options.svg, chart(method, results));
  if (options.markdown) save(options.markdown, tables);
  if (options.fill)
    save(
      options.fill,
      readPage(options.fill, options.mark).replace(tablesAfter(options.mark), () => `\n${tables}\n`),
    );
}

try {
  main();
} catch (error) {
  console.error(`compare: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
