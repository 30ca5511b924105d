import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { Arrivals, PATIENCE_MS, patiently } from "./wait.js";

export const ORRERY = process.env.ORRERY ?? fileURLToPath(new URL("../../../build/orrery", import.meta.url));

/** A running program whose output is kept. */
export class Program {
  stdout = "";
  stderr = "";
  #arrivals = new Arrivals();
  #closed;

  constructor(file, args, env = {}) {
    this.child = spawn(file, args.map(String), { env: { ...process.env, ...env } });
    this.child.stdin.on("error", () => {}); // It may rightly exit without reading its input.
    for (const name of ["stdout", "stderr"]) {
      this.child[name].setEncoding("utf8").on("data", (text) => {
        this[name] += text;
        this.#arrivals.notify();
      });
    }
    this.#closed = once(this.child, "close").finally(() => this.#arrivals.end());
  }

  /** @returns {Promise<RegExpMatchArray>} Once `stream` has shown `pattern`. */
  shows(pattern, stream = "stdout") {
    return this.#arrivals.until(`${pattern} on ${stream}`, () => this[stream].match(pattern) ?? undefined);
  }

  /** @returns {Promise<{status: number | string, stdout: string, stderr: string}>} */
  async exited() {
    try {
      const [code, signal] = await patiently(`${this.child.spawnfile} to exit`, this.#closed);
      return { status: code ?? signal, stdout: this.stdout, stderr: this.stderr };
    } finally {
      this.child.kill("SIGKILL");
    }
  }

  stop(signal = "SIGTERM") {
    this.child.kill(signal);
    return this.exited();
  }
}

/** Runs a program to its end. */
export function execute(file, args, { input = "", env } = {}) {
  const program = new Program(file, args, env);
  program.child.stdin.end(input);
  return program.exited();
}

export function orrery(args, options) {
  return execute(ORRERY, args, options);
}

/** @type {WeakMap<object, (() => unknown)[]>} */
const cleanUps = new WeakMap();

/**
 * As `t.after`, but the latest goes first, so that a server stops before its directory is removed.
 * @param {import("node:test").TestContext} t
 * @param {() => unknown} cleanUp
 */
function whenDone(t, cleanUp) {
  const stack = cleanUps.get(t) ?? [];
  if (stack.length === 0) {
    cleanUps.set(t, stack);
    t.after(async () => {
      const failures = [];
      for (const each of stack.reverse())
        await Promise.resolve()
          .then(each)
          .catch((error) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    });
  }
  stack.push(cleanUp);
}

/**
 * Starts a server on a free port. When the test ends it is stopped, and must exit with 0: that is where a sanitizer
 * reports a leak.
 * @param {import("node:test").TestContext} t
 * @returns {Promise<Program & {port: number, url: string}>}
 */
export async function serve(t, flags = [], env = {}) {
  // On a busy machine, and under a sanitizer, an honest stop can take longer than a server waits by default.
  const patience = flags.includes("--stop-timeout") ? [] : ["--stop-timeout", PATIENCE_MS / 2000];
  const server = new Program(ORRERY, ["serve", "--port", 0, ...patience, ...flags], env);
  whenDone(t, async () => {
    const { status, stderr } = await server.stop();
    assert.equal(status, 0, stderr);
  });
  return listening(server);
}

/** @returns {Promise<Program & {port: number, url: string}>} A program that serves, once it does. */
export async function listening(server) {
  const [, port] = await server.shows(/listening on http:\/\/\S+:(\d+)\n/);
  return Object.assign(server, { port: Number(port), url: `http://127.0.0.1:${port}` });
}

/** `nc -N`, which half-closes at the end of its input and exits when the server closes. */
export function netcat(server, input) {
  return execute("nc.openbsd", ["-N", "localhost", server.port], { input });
}

export function curl(args, options) {
  return execute("curl", ["--disable", "--silent", "--show-error", "--noproxy", "*", ...args], options);
}

/** @returns {Promise<string>} The path of a directory that lasts as long as the test. */
export async function temporaryDirectory(t) {
  const directory = await mkdtemp(join(tmpdir(), "orrery-"));
  whenDone(t, () => rm(directory, { recursive: true, maxRetries: 3 }));
  return directory;
}

/** @returns {Promise<string>} The path of a file that lasts as long as the test. */
export async function temporaryFile(t, contents, name = "script.jsonl") {
  const directory = await temporaryDirectory(t);
  await writeFile(join(directory, name), contents);
  return join(directory, name);
}
