// Tokens, roles and ownership.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import {
  connectTcp,
  connectWebSocket,
  orrery,
  parseLines,
  post,
  request,
  serve,
  temporaryDirectory,
  temporaryFile,
  toLines,
  transports,
} from "./support/index.js";

const tokenOf = (name) => `${name}-0123456789abcdef`;
const bearer = (name) => ({ headers: { Authorization: `Bearer ${tokenOf(name)}` } });
const TOKENS = `# Who may do what; one a line.
admin ${tokenOf("root")}
admin ${tokenOf("host")} red blue\r
play ${tokenOf("ann")}; play ${tokenOf("bob")}
watch ${tokenOf("eye")}
`;

const guarded = (t, flags = []) => serve(t, ["--paused", ...flags], { ORRERY_TOKENS: TOKENS });

async function enter(server, name, token = tokenOf(name)) {
  const client = await connectTcp(server);
  return Object.assign(client, { hello: await client.ok({ cmd: "hello", token }) });
}

async function assertRefused(client, commands, code = "forbidden") {
  for (const command of commands) assert.equal((await client.send(command)).error?.code, code, JSON.stringify(command));
}

for (const [name, connect] of Object.entries(transports)) {
  test(`${name}: nothing runs until hello has shown a good token`, async (t) => {
    const client = await connect(await serve(t, ["--tokens", await temporaryFile(t, TOKENS, "tokens")]));
    const near = [tokenOf("root").slice(0, -1), `${tokenOf("root")}0`].map((token) => ({ cmd: "hello", token }));
    const probes = [{ cmd: "hello" }, { cmd: "ping" }, { cmd: "worlds" }, { cmd: "add" }, { cmd: "stats", world: "x" }];
    await assertRefused(client, [...near, ...probes], "unauthorized");
    assert.equal((await client.ok({ cmd: "hello", token: tokenOf("root") })).role, "admin");
    assert.equal((await client.ok({ cmd: "add" })).body, 1);
  });
}

test("over HTTP a token goes in Authorization, or in hello", async (t) => {
  const server = await guarded(t);
  const add = (options) => request(server, "/cmd", { method: "POST", body: toLines([{ cmd: "add" }]), ...options });
  assert.equal(parseLines((await add(bearer("ann"))).body)[0].body, 1);
  assert.equal(parseLines((await add()).body)[0].error.code, "unauthorized");
  assert.equal((await add(bearer("nobody"))).status, 401);
  assert.equal((await post(server, [{ cmd: "hello", token: tokenOf("ann") }, { cmd: "add" }]))[1].body, 2);
  await (await connectWebSocket(server, "/ws", bearer("eye"))).ok({ cmd: "stats" });
  await assert.rejects(connectWebSocket(server, "/ws", bearer("nobody")), /401/);

  const metrics = [{}, bearer("host"), bearer("eye")].map(
    async (shown) => (await request(server, "/metrics", shown)).status,
  );
  assert.deepEqual(await Promise.all(metrics), [401, 403, 200]);
  assert.equal((await request(server, "/healthz")).status, 200);
});

test("a player's blast is refused whole if it would push a body that the player may not push", async (t) => {
  const server = await guarded(t);
  const [root, ann, bob] = [await enter(server, "root"), await enter(server, "ann"), await enter(server, "bob")];
  const fixed = [
    { pos: [0, 7], type: "static", locked: true },
    { pos: [0, 3], sensor: true, locked: true },
    { pos: [0, 20], locked: true },
  ];
  await root.ok({ cmd: "configure", gravity: [0, 0], bounds: false }, { cmd: "add", bodies: fixed });
  await ann.ok({ cmd: "add", name: "mine", pos: [-2, 5] });
  await bob.ok({ cmd: "add", name: "his", pos: [2, 5], category: 2 });
  const blast = { cmd: "explode", pos: [0, 5], radius: 4, impulse: 1 };
  const moving = async () =>
    (await root.ok({ cmd: "snapshot" })).bodies.flatMap(({ name, vel }) => (vel[0] ? name : []));

  await assertRefused(ann, [blast, { cmd: "batch", commands: [blast] }, { ...blast, radius: 30, mask: 1 }]);
  await ann.ok({ ...blast, at_tick: 1 });
  await root.ok({ cmd: "step", ticks: 2 });
  assert.equal((await ann.event("failed")).error.code, "forbidden");
  assert.deepEqual(await moving(), []);
  await ann.ok({ ...blast, mask: 1 });
  assert.deepEqual(await moving(), ["mine"]);
  await root.ok(blast);
  assert.deepEqual(await moving(), ["mine", "his"]);
});

test("a player drives its own character and no other player's", async (t) => {
  const server = await guarded(t);
  const [ann, bob] = [await enter(server, "ann"), await enter(server, "bob")];
  await ann.ok({ cmd: "add", name: "hers", shape: "capsule", character: true, pos: [0, 1] });
  const drive = { cmd: "drive", body: "hers", speed: 3 };
  await ann.ok(drive);
  await assertRefused(bob, [drive, { ...drive, speed: 0 }, { cmd: "batch", commands: [drive] }]);
});

test("each role may run just its own commands, in a batch or out of one", async (t) => {
  const server = await guarded(t);
  const root = await enter(server, "root");
  const names = (await root.ok({ cmd: "help" })).commands.map(({ name }) => name);
  const allowedTo = async (client) => {
    const replies = await Promise.all(names.map((cmd) => client.send({ cmd, world: "main", no_such_field: 1 })));
    return names.filter((_, i) => replies[i].error.code !== "forbidden").sort();
  };
  const [eye, ann] = [await enter(server, "eye"), await enter(server, "ann")];
  const watching =
    "batch contacts expect get hello help ping query raycast snapshot state stats subscribe unsubscribe use worlds";
  const playing =
    "add blob cancel cloth drive emit explode force grab input join leave link move push release remove rope set waiting";
  assert.deepEqual(await allowedTo(eye), watching.split(" "));
  assert.deepEqual(await allowedTo(ann), `${watching} ${playing}`.split(" ").sort());
  assert.deepEqual(await allowedTo(root), names.toSorted());

  const batch = (command, more) => ({ cmd: "batch", commands: [command], ...more });
  await assertRefused(eye, [batch({ cmd: "add" }), { cmd: "batch", commands: [], at_tick: 5 }]);
  await assertRefused(ann, [
    batch({ cmd: "configure", rate: 1 }),
    batch({ cmd: "configure", rate: 1 }, { at_tick: 5 }),
  ]);
  await assertRefused(ann, [{ cmd: "create", world: "new", if_exists: "use" }]);
  await eye.ok({ cmd: "create", world: "main", if_exists: "use" }, batch({ cmd: "stats" }));
});

test("a player acts on its own bodies and on free ones, and on no others", async (t) => {
  const server = await guarded(t);
  const [root, ann, bob] = await Promise.all(["root", "ann", "bob"].map((name) => enter(server, name)));
  await root.ok({ cmd: "add", name: "free", pos: [-4, 1] }, { cmd: "add", name: "locked", pos: [-2, 1], locked: true });
  await ann.ok({ cmd: "add", name: "hers", pos: [2, 1] }, { cmd: "link", name: "tie", a: "hers", anchor: [2, 5] });
  const { grab } = await ann.ok({ cmd: "grab", body: "hers" });
  const { bodies: beads } = await ann.ok({ cmd: "rope", from: [5, 5], to: [7, 5], segments: 3 });
  const { hash } = await root.ok({ cmd: "stats" });

  for (const body of ["hers", "locked", beads[0]]) {
    await assertRefused(bob, [
      { cmd: "set", body, locked: false },
      { cmd: "push", body, impulse: [1, 0] },
      { cmd: "force", body, torque: 1 },
      { cmd: "remove", body },
      { cmd: "grab", body },
      { cmd: "link", links: [{ a: "free", b: body }] },
      { cmd: "rope", a: body, from: [0, 4], to: [0, 8] },
      { cmd: "batch", commands: [{ cmd: "add" }, { cmd: "remove", body }] },
    ]);
  }
  await assertRefused(bob, [
    { cmd: "grab", at: [2, 1] },
    { cmd: "move", grab, to: [0, 0] },
    { cmd: "release", grab },
    { cmd: "set", link: "tie", length: 1 },
    { cmd: "remove", link: "tie" },
  ]);
  await bob.ok({ cmd: "get", body: "hers" }, { cmd: "remove", body: "hers", at_tick: 0 });
  assert.equal((await bob.event("failed")).error.code, "forbidden");
  assert.equal((await root.ok({ cmd: "stats" })).hash, hash);

  await bob.ok({ cmd: "grab", at: [-4, 1] }, { cmd: "release" }, { cmd: "remove", body: "free" });
  await (await enter(server, "ann")).ok({ cmd: "set", body: "hers", locked: true }, { cmd: "remove", link: "tie" });
  await root.ok({ cmd: "remove", body: "hers" });
});

test("ownership outlasts rewind, save and a crash, and no token is stored or logged", async (t) => {
  const data = await temporaryDirectory(t);
  const flags = ["--data", data, "--log-level", "debug"];
  const assertHers = async (server) => {
    await assertRefused(await enter(server, "bob"), [{ cmd: "remove", body: "hers" }]);
    await (await enter(server, "ann")).ok({ cmd: "set", body: "hers", data: 1 });
  };
  const first = await guarded(t, flags);
  const [root, ann, bob] = await Promise.all(["root", "ann", "bob"].map((name) => enter(first, name)));
  await root.ok({ cmd: "configure", history: 5 }, { cmd: "step" });
  await ann.ok({ cmd: "add", name: "hers" });
  await root.ok({ cmd: "step", ticks: 5 }, { cmd: "rewind", tick: 3 });
  await assertHers(first);
  await root.ok({ cmd: "load", scene: (await root.ok({ cmd: "save" })).scene });
  await assertHers(first);
  await ann.ok({ cmd: "remove", body: "hers" }, { cmd: "add", name: "hers" });
  await bob.ok({ cmd: "remove", body: "hers", at_tick: 4 });
  await root.ok({ cmd: "step", ticks: 3 });

  // A copy taken now is what a crash would leave: the log, with no checkpoint after it.
  const log = await readFile(join(data, "main.world"), "utf8");
  const copy = join(await temporaryFile(t, log, "main.world"), "..");
  const second = await guarded(t, ["--data", copy]);
  await assertHers(second);
  await second.stop();

  const { stdout, stderr } = await first.stop();
  const stored = await Promise.all((await readdir(data)).map((name) => readFile(join(data, name), "utf8")));
  assert.ok(![log, stdout, stderr, ...stored].join().includes(tokenOf("")));
});

test("a token for named worlds reaches no other", async (t) => {
  const host = await enter(await guarded(t), "host");
  assert.equal((await host.ok({ cmd: "ping" })).tick, undefined);
  await assertRefused(host, [{ cmd: "add" }, { cmd: "ping", world: "main" }, { cmd: "use", world: "main" }]);
  await assertRefused(host, [{ cmd: "create" }, { cmd: "create", world: "green" }]);
  await host.ok({ cmd: "create", world: "red" }, { cmd: "fork", as: "blue" });
  await assertRefused(host, [
    { cmd: "fork" },
    { cmd: "fork", as: "green" },
    { cmd: "issue", player: "x", world: "main" },
  ]);
  const { worlds } = await host.ok({ cmd: "worlds" });
  assert.deepEqual(
    worlds.map(({ world }) => world),
    ["blue", "red"],
  );
});

test("an issued token plays wherever its issuer is listed, and cannot be altered", async (t) => {
  const server = await guarded(t);
  const host = await enter(server, "host");
  await host.ok({ cmd: "create", world: "red" }, { cmd: "create", world: "blue" });
  const narrow = await host.ok({ cmd: "issue", player: "cy", world: "red" });
  const wide = await host.ok({ cmd: "issue", player: "cy" });
  const other = await host.ok({ cmd: "issue", player: "di" });

  const cy = await enter(server, "cy", narrow.token);
  assert.deepEqual([cy.hello.role, cy.hello.player], ["play", narrow.player]);
  await cy.ok({ cmd: "add", world: "red" });
  await assertRefused(cy, [
    { cmd: "add", world: "blue" },
    { cmd: "issue", player: "di", world: "red" },
  ]);
  await assertRefused(await enter(server, "di", other.token), [{ cmd: "remove", world: "red", body: 1 }]);
  const again = await enter(server, "cy", wide.token);
  await again.ok({ cmd: "remove", world: "red", body: 1 }, { cmd: "add", world: "blue" });
  await assertRefused(again, [{ cmd: "add", world: "main" }]);

  const altered = [narrow.token.replace("cy.", "di."), narrow.token.replace(".red.", "..")];
  await assertRefused(
    cy,
    altered.map((token) => ({ cmd: "hello", token })),
    "unauthorized",
  );
  await enter(await guarded(t), "cy", narrow.token);
  const revoked = await serve(t, [], { ORRERY_TOKENS: `admin ${tokenOf("root")}; play ${tokenOf("host")}` });
  await assertRefused(await connectTcp(revoked), [{ cmd: "hello", token: narrow.token }], "unauthorized");
});

test("subscribers hear who joins and leaves", async (t) => {
  const server = await guarded(t);
  const [eye, ann] = [await enter(server, "eye"), await enter(server, "ann")];
  await eye.ok({ cmd: "subscribe", events: ["join", "leave"] });
  await ann.ok({ cmd: "subscribe" }, { cmd: "subscribe", rate: 1 }, { cmd: "unsubscribe" }, { cmd: "subscribe" });
  ann.socket.resetAndDestroy();
  await eye.event("leave");
  await eye.event("leave");
  const { client, player } = ann.hello;
  assert.deepEqual(
    eye.messages.filter(({ event }) => event && event !== "world"),
    ["join", "leave", "join", "leave"].map((event) => ({ event, world: "main", tick: 0, client, player })),
  );
});

test("--pin-world holds a connection to the world in its path", async (t) => {
  const server = await serve(t, ["--pin-world"]);
  const client = await connectWebSocket(server, "/ws/red");
  await client.ok({ cmd: "create" }, { cmd: "add", world: "red" });
  await assertRefused(client, [{ cmd: "add", world: "main" }, { cmd: "fork" }, { cmd: "create", world: "blue" }]);
  await assertRefused(await connectTcp(server), [{ cmd: "stats", world: "red" }, { cmd: "create" }]);
  assert.equal((await post(server, [{ cmd: "stats" }], "/cmd/red"))[0].body_count, 1);
});

test("a bad list of tokens stops the server, and is not quoted", async () => {
  const secret = tokenOf("secret");
  for (const [list, reason] of [
    ["", /no token is listed/],
    [`\n${secret} admin`, /ORRERY_TOKENS:2: an entry is ROLE TOKEN/],
    ["admin secret", /16 to 256/],
    [`admin ${secret};play ${secret}`, /listed already/],
    [`play ${secret} secret!`, /worlds' names/],
  ]) {
    const { status, stderr } = await orrery(["serve", "--port", 0], { env: { ORRERY_TOKENS: list } });
    assert.equal(status, 2);
    assert.match(stderr, reason);
    assert.doesNotMatch(stderr, /secret/);
  }
});
