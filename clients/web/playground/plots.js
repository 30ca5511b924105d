import { find } from "./dom.js";
import { tidy } from "./geometry.js";

const SAMPLE_MS = 500;
const SAMPLES = 40;
const PREFIXES = ["n", "µ", "m", "", "k", "M", "G", "T"];

/** The recent values of one quantity, as a line and a number. */
class Plot {
  #line;
  #label;
  #unit;
  /** @type {number[]} */
  #values = [];

  /**
   * @param {string} id
   * @param {string} unit
   */
  constructor(id, unit) {
    this.#line = find(`#${id} polyline`, SVGElement);
    this.#label = find(`#${id} b`, HTMLElement);
    this.#unit = unit;
    const svg = find(`#${id} svg`, SVGElement);
    svg.setAttribute("viewBox", `0 -1.1 ${SAMPLES - 1} 1.2`);
    svg.setAttribute("preserveAspectRatio", "none");
    this.clear();
  }

  clear() {
    this.#values = [];
    this.add(undefined);
  }

  /** @param {number | undefined} value */
  add(value) {
    this.#label.textContent = value === undefined ? "–" : withPrefix(value) + this.#unit;
    if (value !== undefined) this.#values = [...this.#values, value].slice(-SAMPLES);
    const low = Math.min(0, ...this.#values);
    const range = Math.max(0, ...this.#values) - low || 1;
    const start = SAMPLES - this.#values.length;
    this.#line.setAttribute("points", this.#values.map((each, i) => `${start + i},${(low - each) / range}`).join(" "));
  }
}

/** @param {number} value */
function withPrefix(value) {
  const rounded = tidy(value);
  const power = Math.floor(Math.log10(Math.abs(rounded) || 1) / 3);
  const prefix = PREFIXES[power + PREFIXES.indexOf("")];
  return prefix === undefined ? `${rounded} ` : `${tidy(rounded / 1000 ** power)} ${prefix}`;
}

/** @param {import("./session.js").Session} session */
export function setUpPlots(session) {
  const energy = new Plot("energy", "J");
  const tickCost = new Plot("tick-cost", "s");
  const bandwidth = new Plot("bandwidth", "B/s");

  session.onJoin(async (world) => {
    for (const plot of [energy, tickCost, bandwidth]) plot.clear();
    while (world.status !== "closed") {
      const [bytes, since] = [world.bytesReceived, performance.now()];
      await new Promise((resolve) => setTimeout(resolve, SAMPLE_MS));
      if (document.hidden || world !== session.world) continue;
      const stats = await session.poll("stats");
      energy.add(stats && stats.kinetic + stats.potential);
      tickCost.add(stats?.tick_cost);
      bandwidth.add((1000 * (world.bytesReceived - bytes)) / (performance.now() - since));
    }
  });
}
