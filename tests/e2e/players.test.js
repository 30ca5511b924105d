// Players and their inputs in the real program. tests/protocol/test_players.c has the details, under a clock of its own.
import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { join } from "node:path";
import test from "node:test";

import {
  connectTcp,
  eventually,
  listening,
  ORRERY,
  orrery,
  parseLines,
  Program,
  request,
  serve,
  temporaryDirectory,
  temporaryFile,
  toLines,
} from "./support/index.js";

const ADMIN = "admin-0123456789abcdef";
const ENVIRONMENT = { ORRERY_TOKENS: `admin ${ADMIN}` };
const bearer = (token) => ({ headers: { Authorization: `Bearer ${token}` } });

async function enter(server, token) {
  const client = await connectTcp(server);
  await client.ok({ cmd: "hello", token });
  return client;
}

const issue = async (admin, player, more) => (await admin.ok({ cmd: "issue", player, role: "input", ...more })).token;

test("after kill -9 a game has the same hash, and only those who come back or are an admin's stay", async (t) => {
  const directory = await temporaryDirectory(t);
  async function start() {
    const command = [`ORRERY_TOKENS=admin ${ADMIN}`, ORRERY, "serve", "--port", 0, "--data", directory];
    const program = new Program("env", command);
    t.after(() => program.stop("SIGKILL"));
    const server = await listening(program);
    return { server, admin: await enter(server, ADMIN) };
  }
  const first = await start();
  const tokens = { ann: await issue(first.admin, "ann"), bob: await issue(first.admin, "bob") };
  const [ann, bob] = [await enter(first.server, tokens.ann), await enter(first.server, tokens.bob)];
  await first.admin.ok({ cmd: "create", world: "main", if_exists: "replace", scene: "demo", paused: true, grace: 1e5 });
  for (const player of [ann, bob]) await player.ok({ cmd: "join" });
  await first.admin.ok({ cmd: "reset" }, { cmd: "join", player: 'a "bot"\n' }, { cmd: "input", data: [0.1] });
  for (let round = 0; round < 5; round++) {
    await ann.ok(
      { cmd: "input", data: { round } },
      { cmd: "input", data: false },
      { cmd: "emit", to: "rules", data: 1 },
    );
    await first.admin.ok({ cmd: "step", ticks: 17 });
    await bob.ok({ cmd: "input", data: round, at_tick: 17 * round + 50 });
  }
  const { hash } = await first.admin.ok({ cmd: "stats" });
  const { scene } = await first.admin.ok({ cmd: "save" });
  await first.server.stop("SIGKILL");

  const replayed = await orrery(["replay", join(directory, "main.world")]);
  assert.match(replayed.stdout, new RegExp(`^the same .* ${hash}`));
  const [, loaded] = parseLines(
    (await orrery(["run", "-"], { input: toLines([{ cmd: "load", scene }, { cmd: "stats" }]) })).stdout,
  );
  assert.equal(loaded.hash, hash);

  const { server, admin } = await start();
  assert.equal((await admin.ok({ cmd: "stats" })).hash, hash);
  await (await enter(server, tokens.ann)).ok({ cmd: "join" });
  await admin.ok({ cmd: "subscribe", events: ["player_leave"] }, { cmd: "configure", grace: 0.05 });
  assert.equal((await admin.event("player_leave")).player_name, "bob");
  assert.deepEqual((await admin.ok({ cmd: "snapshot" })).players, ['a "bot"\n', "ann"]);
});

test("a client plays by HTTP requests, and leaves when they stop", async (t) => {
  const server = await serve(t, ["--paused"], ENVIRONMENT);
  const admin = await enter(server, ADMIN);
  const shown = bearer(await issue(admin, "ann"));
  await admin.ok({ cmd: "configure", grace: 1e5 }, { cmd: "subscribe", events: ["player_leave"] });
  for (const command of [{ cmd: "join" }, { cmd: "input", data: { x: 1 } }]) {
    const { body } = await request(server, "/cmd", { method: "POST", body: toLines([command]), ...shown });
    assert.equal(parseLines(body)[0].ok, true, body);
  }
  await admin.ok({ cmd: "step" });
  assert.deepEqual((await admin.ok({ cmd: "save" })).scene.players[0].input, { x: 1 });

  // The server has nothing else to do, so only its timer can end this grace.
  await admin.ok({ cmd: "configure", grace: 0.2 });
  assert.equal((await admin.event("player_leave")).player_name, "ann");
});

test("a token expires by the system's clock, in a header too", async (t) => {
  const server = await serve(t, ["--paused"], ENVIRONMENT);
  const admin = await enter(server, ADMIN);
  const [brief, lasting] = [await issue(admin, "ann", { expires: 0.001 }), await issue(admin, "ann", { expires: 1e4 })];
  const statusWith = async (token) => (await request(server, "/metrics", bearer(token))).status;
  await eventually("the token to expire", async () => (await statusWith(brief)) === 401);
  assert.equal(await statusWith(lasting), 200);
  assert.ok(Math.abs(Number(lasting.split(".")[3]) - (Date.now() + 1e7)) < 1e6);
});

test("only an unrestricted token is signed as a release with no roles or expiry would check it", async (t) => {
  const admin = await enter(await serve(t, ["--paused"], ENVIRONMENT), ADMIN);
  const key = createHash("sha256").update(ADMIN).digest();
  const passes = (token) =>
    createHmac("sha256", key).update(token.slice(0, -32)).digest("hex").startsWith(token.slice(-32));
  const kinds = [{ role: "play" }, { role: "play", expires: 9 }, { role: "input" }, { role: "watch" }];
  const tokens = await Promise.all(kinds.map((kind) => issue(admin, "ann", kind)));
  assert.deepEqual(tokens.map(passes), [true, false, false, false]);
});

test("a player's name cannot add a line to what the program prints", async (t) => {
  const scene = await temporaryFile(t, toLines([{ cmd: "leave", player: "a\nb\u001b[2J" }]));
  const { stderr } = await orrery(["run", "--scene", scene]);
  assert.match(stderr, /^[ -~]*has no player[ -~]*join first\n$/);
});
