// Runs the server out of memory at each site in turn (see support/failing.c), from its start to its stop. A client may
// be refused or closed, but the server stays up, and its worlds stay whole, in memory and on disk.
import assert from "node:assert/strict";
import { cp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import {
  connectTcp,
  connectWebSocket,
  listening,
  ORRERY,
  post,
  Program,
  request,
  temporaryDirectory,
} from "./support/index.js";

const TOKEN = "0123456789abcdef";
const hello = { cmd: "hello", token: TOKEN };
const headers = { Authorization: `Bearer ${TOKEN}` };

/** An edit that can be seen to have been made whole, or not at all. */
const addPair = (name, more = {}) => ({
  cmd: "add",
  bodies: [1, 2].map((x) => ({ name: `${name}${x}`, pos: [x, name.length], radius: 0.2 })),
  ...more,
});

/** A closed connection is a fair answer here. A hang or a garbled message is not. */
function allowClosing(error) {
  if (!/stream ended|socket hang up|aborted|ECONNRESET|EPIPE/.test(`${error.code} ${error.message}`)) throw error;
}

/** Uses each transport. @returns {Promise<Map<string, boolean>>} For each pair that was answered, whether it was added. */
async function visit(server) {
  const added = new Map();
  const note = (name, { ok, error }) => {
    if (!ok) assert.match(error.code, /^(limit|io|unauthorized)$/, error.message);
    added.set(name, ok);
  };
  const overTcp = async () => {
    const client = await connectTcp(server);
    await client.send(hello);
    note("tcp", await client.send(addPair("tcp")));
    note("large", await client.send(addPair("large", { id: "x".repeat(1_000_000) }))); // Parsed and written in the background.
    await client.send({ cmd: "create", world: "brief" });
    await client.send({ cmd: "destroy", world: "brief" });
    client.socket.end();
  };
  const overWebSocket = async () => {
    const client = await connectWebSocket(server, "/ws", { headers });
    client.socket.ping();
    await client.send({ cmd: "subscribe", delta: true });
    note("socket", await client.send(addPair("socket")));
    await client.send({ cmd: "step" });
    client.socket.send(Buffer.from([0xff]), { binary: false }); // Text that is not UTF-8 is answered with a close.
    await client.closed();
  };
  const overHttp = async () => {
    const more = { ...headers, Origin: server.url, Expect: "100-continue" };
    const { body } = await request(server, "/cmd", {
      method: "POST",
      headers: more,
      body: JSON.stringify(addPair("post")),
    });
    const reply = JSON.parse(body.split("\n")[0] || "{}");
    if ("ok" in reply) note("post", reply);
    await request(server, "/metrics", { headers });
  };
  for (const use of [overTcp, overWebSocket, overHttp]) await use().catch(allowClosing);
  return added;
}

/** @returns {Promise<string[]>} The names of the bodies in `main`. */
async function namesIn(server) {
  const [, { bodies }] = await post(server, [hello, { cmd: "snapshot" }]);
  return bodies.map(({ name }) => name);
}

function assertWhole(names, added) {
  for (const name of ["old", "tcp", "large", "socket", "post"]) {
    const found = [1, 2].map((x) => names.includes(`${name}${x}`));
    assert.deepEqual(found, Array(2).fill(added.get(name) ?? found[0]), name);
  }
}

/** Has `use` done with an ordinary server on that directory, which is then killed. */
async function withStored(data, use) {
  const server = new Program(ORRERY, ["serve", "--port", 0, "--threads", 1, "--data", data]);
  try {
    return await use(await listening(server));
  } finally {
    await server.stop("SIGKILL");
  }
}

/** @returns {Promise<string | undefined>} The site, unless the server reached none but those `tried`. */
async function runOutAtAnother(tried, count, directory) {
  const [data, record, tokens] = ["data", "record", "tokens"].map((name) => join(directory, name));
  await rm(data, { recursive: true, force: true });
  await cp(join(directory, "stored"), data, { recursive: true });
  const flags = ["--port", 0, "--threads", 2, "--data", data, "--record", record, "--tokens", tokens];
  const env = { ORRERY_SITES_TRIED: tried.join(" "), ORRERY_FAILURES: count };
  const server = new Program(`${ORRERY}_failing`, ["serve", ...flags], env);
  try {
    const started = await listening(server).catch(allowClosing);
    const added = new Map([["old", true], ...(started ? await visit(server) : [])]);
    const site = () => server.stderr.match(/memory runs out at (\w+)\n/)?.[1];
    if (started && site()) {
      server.child.kill("SIGUSR1");
      await server.shows(/memory is back/, "stderr");
      const loaded = !server.stderr.includes("its world is not loaded");
      assertWhole(await namesIn(server), new Map([...added, ["old", loaded]]));
    }
    const { status } = await (started ? server.stop() : server.exited());
    assert.doesNotMatch(server.stderr, /Sanitizer|runtime error/);
    if (status !== 0 || !started) assert.match(`${status} ${server.stderr}`, /^[12] .*orrery: /s);
    assertWhole(await withStored(data, namesIn), added);
    return site();
  } catch (error) {
    error.message += `\nThe server said:\n${server.stderr}`;
    throw error;
  } finally {
    server.child.kill("SIGKILL");
  }
}

for (const [name, count] of [
  ["one allocation fails", 1],
  ["every allocation fails from there on", 1e9],
]) {
  test(`at each site, ${name}`, async (t) => {
    const directory = await temporaryDirectory(t);
    await writeFile(join(directory, "tokens"), `admin ${TOKEN}\n`);
    await withStored(join(directory, "stored"), (server) => post(server, [addPair("old"), { cmd: "step" }]));
    const tried = [];
    for (let site; (site = await runOutAtAnother(tried, count, directory));) tried.push(site);
    assert.ok(tried.length > 50, `only ${tried.length} sites were reached`);
  });
}
