// The command line of the load benchmark.
import { parseArgs } from "node:util";

import { bytes } from "./figures/bytes.js";
import { lateness } from "./figures/lateness.js";
import { many } from "./figures/many.js";
import { neighbours } from "./figures/neighbours.js";
import { prediction } from "./figures/prediction.js";
import { rollback } from "./figures/rollback.js";
import { rooms } from "./figures/rooms.js";
import { sleeping } from "./figures/sleeping.js";
import { soak } from "./figures/soak.js";
import { stream } from "./figures/stream.js";
import { subscribers } from "./figures/subscribers.js";

/** @typedef {{ seconds?: number, count?: number, rate?: number, format?: string, serve: string[] }} Options */

const USAGE = `Usage: scripts/load FIGURE... [flags] [-- FLAGS FOR orrery serve]

Starts servers of its own on loopback, and measures them. The status is 1 if a goal is missed.

  figure       measures                                             --seconds  --count
  rooms        CPU and bytes of a game, against the baseline        10         40% of a core
  prediction   lag and corrections in Chromium, over 120 ms         40
  stream       bytes for a client that predicts                     20 a run   1000 crates
  rollback     CPU for a rollback as WebAssembly, against a tick
  many         CPU for a small world, against the baseline          10         500 worlds
  subscribers  CPU to feed one world's crowd, against bare writes   10         1000 subscribers
  lateness     how late ticks are, against a bare timer             5 a run    half the worlds it holds
  bytes        bytes a body in each format                                     1000 bodies
  sleeping     CPU and memory of worlds at rest                     10         10000 worlds
  neighbours   ping beside four bad clients, and heavy commands     20
  soak         memory and descriptors as clients come and go        40         20 worlds at a time

  --format json|binary   of snapshots, for many (json) and subscribers (binary)
  --rate N               snapshots a second, for rooms (20); it must divide 60`;

/** @type {Record<string, (options: Options) => Promise<void>>} */
const figures = { rooms, prediction, stream, rollback, many, subscribers, lateness, bytes, sleeping, neighbours, soak };

/** @param {string} flag @param {string | undefined} text @param {number} max */
function wholeNumber(flag, text, max) {
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
  throw new Error(`--${flag} takes a whole number from 1 to ${max}, not "${text}"`);
}

/** @param {string[]} words */
function readCommandLine(words) {
  const own = words.includes("--") ? words.indexOf("--") : words.length;
  const text = /** @type {const} */ ({ type: "string" });
  const { values, positionals: names } = parseArgs({
    args: words.slice(0, own),
    allowPositionals: true,
    options: { seconds: text, count: text, rate: text, format: text, help: { type: "boolean" } },
  });
  const unknown = names.find((name) => !Object.hasOwn(figures, name));
  if (unknown) throw new Error(`there is no figure "${unknown}"`);
  if (![undefined, "json", "binary"].includes(values.format)) throw new Error("--format takes json or binary");
  const seconds = wholeNumber("seconds", values.seconds, 3600);
  const count = wholeNumber("count", values.count, 10_000);
  const rate = wholeNumber("rate", values.rate, 60);
  if (rate && 60 % rate !== 0) throw new Error(`--rate must divide 60, which ${rate} does not`);
  return { names: values.help ? [] : names, options: { ...values, seconds, count, rate, serve: words.slice(own + 1) } };
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(2));
try {
  const { names, options } = readCommandLine(process.argv.slice(2));
  if (names.length === 0) console.log(USAGE);
  for (const name of names) {
    console.log(name);
    await figures[name](options);
  }
} catch (error) {
  console.error(`load: ${Object(error).message}; see --help`);
  process.exit(2);
}
