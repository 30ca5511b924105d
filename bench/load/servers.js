// The servers that are measured. Each is started here, listens on loopback, and is read through /proc.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Program } from "../../tests/e2e/support/program.js";

export const BUILD = process.env.ORRERY_BUILD ?? "build";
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

  /** Seconds of CPU, over all threads. */
  get times() {
    const fields = readFileSync(this.#path("stat"), "utf8").split(") ")[1].split(" ");
    return { user: Number(fields[11]) / CLOCK_TICKS_A_SECOND, system: Number(fields[12]) / CLOCK_TICKS_A_SECOND };
  }

  get cpuSeconds() {
    const { user, system } = this.times;
    return user + system;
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

/** @param {string} script @param {(string | number)[]} args */
const startNode = (script, args) =>
  Server.start(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args]);

/** @param {"pile" | "swarm"} scene @param {number} bodies @param {number} rate */
export const startBaseline = (scene, bodies, rate) => startNode("baseline.js", [scene, bodies, rate]);

/** @param {object} level Its settings and bodies. @param {number} rate */
export const startPlatformer = (level, rate) => startNode("platformer/server.js", [JSON.stringify(level), rate]);

/** @param {number} clients @param {number} bytes */
export const startBare = (clients, bytes) => Server.start(join(BUILD, "bench/load/orrery_bare"), [clients, bytes]);
