// A private server for tests, or its like in this process. Node only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createInterface } from "node:readline";

import { startHost } from "./orrery/local.js";
import { connect, World } from "./orrery/world.js";

/**
 * @typedef {object} TestHost
 * @property {World} world Its `main`, paused: only `step` moves it.
 * @property {(options?: Omit<import("./orrery/world.js").ConnectOptions, "url" | "local">) => Promise<World>} connect
 *   Joins one of its worlds as another client.
 * @property {() => Promise<void>} stop Resolves once it has ended.
 */

/** @typedef {TestHost & { url: string }} TestServer */

/**
 * Does what `startServer` does, with local worlds and so with no program. It shares no world with any other.
 * @param {object} [options]
 * @param {string} [options.scene] What `main` starts as: a built-in scene's name, or a file.
 * @returns {Promise<TestHost>}
 */
export async function startLocal({ scene } = {}) {
  const isFile = scene !== undefined && statSync(scene, { throwIfNoEntry: false })?.isFile();
  const host = await startHost({ paused: true, isFile, scene: isFile ? readFileSync(scene, "utf8") : scene });
  /** @type {World[]} */
  const joined = [];
  /** @type {TestHost["connect"]} */
  const join = async (options = {}) => {
    const world = await World.join(options, async (name) => host.open(name));
    joined.push(world);
    return world;
  };
  return { world: await join(), connect: join, stop: async () => joined.forEach((world) => world.close()) };
}

/**
 * Starts a server on a free port of this machine.
 * @param {object} [options]
 * @param {string} [options.program] By default $ORRERY, or else `orrery` on the PATH.
 * @param {string} [options.scene] What `main` starts as: a built-in scene's name, or a file.
 * @param {string[]} [options.flags] More flags for `orrery serve`.
 * @returns {Promise<TestServer>}
 */
export async function startServer({ program = process.env.ORRERY ?? "orrery", scene, flags = [] } = {}) {
  const args = ["serve", "--port", "0", "--paused", ...(scene ? ["--scene", scene] : []), ...flags];
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  await once(child, "spawn").catch((cause) => {
    throw new Error(`cannot run ${program}; put it on the PATH, or set ORRERY to its path`, { cause });
  });
  const kill = () => child.kill();
  process.once("exit", kill);
  const exited = once(child, "close").then(() => void process.off("exit", kill));
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (log += text));

  try {
    const url = await announcedUrl(child.stdout);
    if (!url) throw await exited.then(() => new Error(`${program} did not start: ${log.trim()}`));
    const world = await connect({ url });
    const stop = () => {
      world.close();
      kill();
      return exited;
    };
    return { url, world, connect: (options) => connect({ ...options, url }), stop };
  } catch (error) {
    kill();
    throw error;
  }
}

/** @param {import("node:stream").Readable} input */
async function announcedUrl(input) {
  for await (const line of createInterface({ input })) {
    const [, url] = line.match(/listening on (\S+)$/) ?? [];
    if (url) return url;
  }
  return undefined;
}
