// A private server for tests. Node only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { connect } from "./orrery.js";

/**
 * @typedef {object} TestServer
 * @property {string} url
 * @property {import("./orrery.js").World} world Its `main`, paused: only `step` moves it.
 * @property {() => Promise<void>} stop Resolves once the server has exited.
 */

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
    return { url, world, stop };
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
