import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import test from "node:test";

import { connect } from "orrery";
import { startLocal } from "orrery/testing";

import { patiently, serve } from "../e2e/support/index.js";

/** Joins a world for as long as the test lasts. */
export async function join(t, server, options = {}) {
  const world = await (server.connect?.(options) ?? connect({ url: server.url, ...options }));
  t.after(() => world.close());
  return world;
}

/** A new server, and its `main`, paused. */
export async function pausedWorld(t) {
  const server = await serve(t, ["--paused"]);
  return { server, world: await join(t, server) };
}

/** The same as `pausedWorld`, with local worlds. */
export async function pausedLocalWorld(t) {
  const server = await startLocal();
  t.after(server.stop);
  return { server, world: server.world };
}

/** Runs a test twice, and gives it `t` and what `pausedWorld` or `pausedLocalWorld` does. */
export function testServedAndLocal(name, body) {
  test(`${name}: served`, async (t) => body(t, await pausedWorld(t)));
  test(`${name}: local`, async (t) => body(t, await pausedLocalWorld(t)));
}

/** @returns {Promise} The next such event that `matches`. */
export function next(world, name, matches = () => true) {
  const heard = new Promise((resolve) => {
    const stop = world.on(name, (event) => {
      if (!matches(event)) return;
      stop();
      resolve(event);
    });
  });
  return patiently(`the event ${name}`, heard);
}

/** Puts `read` between the SDK and a file that it reads. It is given a function that reads the real one. */
export function onReading(t, name, read) {
  const { readFileSync } = fs;
  fs.readFileSync = (path, ...more) => {
    const real = () => readFileSync(path, ...more);
    return `${path}`.endsWith(name) ? read(real) : real();
  };
  syncBuiltinESMExports();
  t.after(() => {
    fs.readFileSync = readFileSync;
    syncBuiltinESMExports();
  });
}
