// deploy/haproxy.cfg as it is shipped, in the real HAProxy, in front of real daemons.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import https from "node:https";
import { dirname, join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { test } from "node:test";
import tls from "node:tls";
import WebSocket from "ws";

import {
  Client,
  Program,
  eventually,
  execute,
  parseLines,
  patiently,
  post,
  serve,
  temporaryFile,
  toLines,
} from "../e2e/support/index.js";

const HOST = "physics.test";
const shipped = (name) => readFile(new URL(`../../deploy/${name}`, import.meta.url), "utf8");
const names = Array.from({ length: 30 }, (_, i) => `room-${i}`);

const isRoot = process.getuid() === 0;
const CONFINEMENT = /^ +(chroot|user|group) .*\n/gm;

/** Only root can change its user and its root directory, so anyone else runs the file without those lines. */
async function shippedConfig() {
  const config = await shipped("haproxy.cfg");
  return isRoot ? config : config.replace(CONFINEMENT, "");
}

async function makeCertificate(t) {
  const file = await temporaryFile(t, "", "orrery.pem");
  const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${HOST}`;
  const { status, stderr } = await execute("openssl", [...words.split(" "), "-out", file, "-keyout", `${file}.key`]);
  assert.equal(status, 0, stderr);
  return file;
}

/** It listens on a Unix socket, since it cannot be asked for a free port. Every connection checks its certificate. */
async function startProxy(t, daemons, map = "") {
  const addresses = daemons.map(({ port }) => `127.0.0.1:${port}`);
  const more = addresses.slice(2).map((address, i) => `    server d${i + 3} ${address} id ${i + 3}\n`);
  const config = await temporaryFile(t, (await shippedConfig()) + more.join(""), "haproxy.cfg");
  const [path, certificate] = [join(dirname(config), "socket"), await makeCertificate(t)];
  const proxy = new Program("haproxy", ["-db", "-dW", "-f", config], {
    PATH: `${process.env.PATH}:/usr/sbin`,
    ORRERY_LISTEN: `unix@${path}`,
    ORRERY_CERTIFICATE: certificate,
    ORRERY_WORLD_MAP: await temporaryFile(t, (await shipped("worlds.map")) + map, "worlds.map"),
    ORRERY_DAEMON_1: addresses[0],
    ORRERY_DAEMON_2: addresses[1],
  });
  t.after(() => proxy.stop());

  const ca = await readFile(certificate);
  const way = { createConnection: () => tls.connect({ path, servername: HOST, ca }) };
  await eventually("HAProxy to listen", () => {
    assert.equal(proxy.child.exitCode, null, proxy.stderr);
    return request(way, "/healthz").catch((error) => assert.match(error.code, /^(ENOENT|ECONNREFUSED)$/));
  });
  if (isRoot) assert.doesNotMatch(await readFile(`/proc/${proxy.child.pid}/status`, "utf8"), /^[UG]id:\s+0\s/m);
  return way;
}

async function request(way, path, body) {
  const options = { ...way, method: body ? "POST" : "GET", headers: { Host: HOST } };
  const [response] = await patiently(
    path,
    once(https.request(`https://${HOST}${path}`, options).end(body), "response"),
  );
  return { status: response.statusCode, body: await readText(response) };
}

async function send(way, path, command) {
  const { status, body } = await request(way, path, toLines([command]));
  assert.equal(status, 200, body);
  return parseLines(body)[0];
}

async function openWebSocket(t, way, path, origin = `https://${HOST}`) {
  const socket = new WebSocket(`wss://${HOST}${path}`, { ...way, origin });
  const client = new Client(socket, (text) => socket.send(text));
  socket.on("message", (data) => client.receive(data));
  t.after(() => socket.terminate());
  await patiently("the handshake", once(socket, "open"));
  return client;
}

const startDaemon = (t, env) => serve(t, ["--pin-world", "--allow-origin", `https://${HOST}`], env);

async function worldsOn(daemon) {
  const [{ worlds }] = await post(daemon, [{ cmd: "worlds" }]);
  return worlds.map(({ world }) => world).filter((world) => world !== "main");
}

/** Two daemons behind the proxy, with every one of `names` created through it. */
async function startSite(t) {
  const daemons = [await startDaemon(t), await startDaemon(t)];
  const way = await startProxy(t, daemons);
  for (const name of names) assert.equal((await send(way, `/cmd/${name}`, { cmd: "create" })).world, name);
  return { way, daemons, held: await Promise.all(daemons.map(worldsOn)) };
}

test("worlds are spread over the daemons, and each is found again by POST and by WebSocket", async (t) => {
  const { way, held } = await startSite(t);
  assert.deepEqual(held.flat().sort(), [...names].sort());
  for (const share of held) assert.ok(share.length >= names.length / 5, `one daemon has only ${share.length}`);

  for (const name of names) {
    const client = await openWebSocket(t, way, `/ws/${name}`);
    await client.ok({ cmd: "subscribe", rate: 0 });
    await send(way, `/cmd/${name}?query=ignored`, { cmd: "emit", data: name });
    assert.equal((await client.event("message")).data, name);
  }
});

test("every path that names no world leads to the same main", async (t) => {
  const { way } = await startSite(t);
  for (const [i, path] of ["/cmd", "/cmd/", "/cmd/main", "/cmd?x=1"].entries()) {
    assert.equal((await send(way, path, { cmd: "add" })).body, i + 1);
  }
  const client = await openWebSocket(t, way, "/ws");
  assert.equal((await client.ok({ cmd: "stats" })).body_count, 4);
});

test("a client cannot make a world on the wrong daemon, and a token from one daemon holds on all", async (t) => {
  const hello = { cmd: "hello", token: "0123456789abcdef" };
  const env = { ORRERY_TOKENS: `admin ${hello.token}` };
  const way = await startProxy(t, [await startDaemon(t, env), await startDaemon(t, env)]);
  const { token } = await (await openWebSocket(t, way, "/ws")).ok(hello, { cmd: "issue", player: "ann" });
  for (const name of names) {
    const client = await openWebSocket(t, way, `/ws/${name}`);
    await client.ok(hello, { cmd: "create" });
    assert.equal((await client.send({ cmd: "fork", as: "stray" })).error.code, "forbidden");
    await client.ok({ cmd: "hello", token }, { cmd: "add" });
  }
});

test("the playground is served, and neither metrics nor foreign pages are let through", async (t) => {
  const { way } = await startSite(t);
  assert.match((await request(way, "/")).body, /<canvas/);
  assert.equal((await request(way, "/metrics")).status, 403);
  await assert.rejects(openWebSocket(t, way, "/ws", "https://elsewhere.test"), /403/);
});

test("a dead daemon's worlds are refused, not moved, and the rest go on", async (t) => {
  const { way, daemons, held } = await startSite(t);
  const client = await openWebSocket(t, way, `/ws/${held[1][0]}`);
  await daemons[1].stop();
  await client.closed();
  assert.equal((await request(way, `/cmd/${held[1][0]}`, toLines([{ cmd: "create" }]))).status, 503);
  assert.deepEqual(await worldsOn(daemons[0]), held[0]);
  assert.equal((await send(way, `/cmd/${held[0][0]}`, { cmd: "stats" })).ok, true);
});

test("a new daemon takes some names from the others, unless the map holds them in place", async (t) => {
  const { daemons, held } = await startSite(t);
  daemons.push(await startDaemon(t));

  const map = held.flatMap((share, i) => share.map((name) => `${name} d${i + 1}\n`)).join("");
  const mapped = await startProxy(t, daemons, map);
  for (const name of names) assert.equal((await send(mapped, `/cmd/${name}`, { cmd: "stats" })).ok, true);

  const unmapped = await startProxy(t, daemons);
  for (const name of names) await send(unmapped, `/cmd/${name}`, { cmd: "create", if_exists: "use" });
  const [first, second, third] = await Promise.all(daemons.map(worldsOn));
  assert.deepEqual([first, second], held);
  assert.ok(third.length > 0 && third.length < names.length / 2, `it took ${third.length}`);
});

test("a world moves by save, create and a line in the map", async (t) => {
  const { way, daemons, held } = await startSite(t);
  const [name] = held[0];
  const path = `/cmd/${name}`;
  await send(way, path, { cmd: "add", pos: [0, 5], vel: [1, 2] });
  const [, { hash }, { scene }] = await post(daemons[0], [{ cmd: "pause" }, { cmd: "stats" }, { cmd: "save" }], path);
  await post(daemons[1], [{ cmd: "create", scene, paused: true }], path);
  const reloaded = await startProxy(t, daemons, `${name} d2\n`);
  await post(daemons[0], [{ cmd: "destroy" }], path);
  assert.equal((await send(reloaded, path, { cmd: "stats" })).hash, hash);
});

test("the workers give up root, as under Debian's own file", async () => {
  const lines = (await shipped("haproxy.cfg")).match(CONFINEMENT) ?? [];
  assert.deepEqual(
    lines.map((line) => line.trim()),
    ["chroot /var/lib/haproxy", "user haproxy", "group haproxy"],
  );
});
