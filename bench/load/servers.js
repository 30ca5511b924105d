// The servers that are measured. Each is started here, listens on loopback, and is read through /proc.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Program } from "../../tests/e2e/support/program.js";

const BUILD = process.env.ORRERY_BUILD ?? "build";
const CLOCK_TICKS_A_SECOND = 100; // The unit of times in /proc.

/** @type {Set<Server>} */
const running = new Set();
process.on("exit", () => running.forEach((server) => server.child.kill("SIGKILL")));

export class Server extends Program {
  port = 0;

  /** @param {string} file @param {(string | number)[]} args */
  static async start(file, args) {
    const server = new Server(file, args);
    running.add(server);
    const [, port] = await server.shows(/listening on http:\/\/127\.0\.0\.1:(\d+)\n/).catch(() => {
      throw new Error(`${file} did not start on 127.0.0.1: ${server.stderr}`);
    });
    server.port = Number(port);
    return server;
  }

  /** @param {string} name */
  #path(name) {
    return `/proc/${this.child.pid}/${name}`;
  }

  /** User and system time, over all threads. */
  get cpuSeconds() {
    const fields = readFileSync(this.#path("stat"), "utf8").split(") ")[1].split(" ");
    return (Number(fields[11]) + Number(fields[12])) / CLOCK_TICKS_A_SECOND;
  }

  get residentBytes() {
    return 1024 * Number(readFileSync(this.#path("status"), "utf8").match(/VmRSS:\s*(\d+)/)?.[1]);
  }

  get descriptors() {
    return readdirSync(this.#path("fd")).length;
  }

  /** @param {number} seconds @returns {Promise<number>} The share of one core that it used in that time. */
  async load(seconds) {
    const [cpu, began] = [this.cpuSeconds, performance.now()];
    await delay(1000 * seconds);
    return (this.cpuSeconds - cpu) / ((performance.now() - began) / 1000);
  }
}

/** @param {{ serve: string[] }} options */
export const startOrrery = ({ serve }) => Server.start(join(BUILD, "orrery"), ["serve", "--port", 0, ...serve]);

/** @param {"pile" | "swarm"} scene @param {number} bodies @param {number} rate */
export const startBaseline = (scene, bodies, rate) =>
  Server.start(process.execPath, [fileURLToPath(new URL("baseline.js", import.meta.url)), scene, bodies, rate]);

/** @param {number} clients @param {number} bytes */
export const startBare = (clients, bytes) => Server.start(join(BUILD, "bench/load/orrery_bare"), [clients, bytes]);
