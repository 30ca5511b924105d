// The files that scripts/generate makes are fresh, and true to the server.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import ts from "typescript";

import { generatedFiles } from "../../tools/generated.js";
import { readTable } from "../../tools/table.js";
import { orrery, parseLines, request, serve, temporaryFile, toLines } from "../e2e/support/index.js";
import { assertFitsSchema, fitsSchema } from "./schema.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const table = readTable(process.env.ORRERY_TABLE ?? join(ROOT, "build/tools/orrery_command_table"));
const examples = table.commands.map(({ example }) => JSON.parse(example));

async function run(commands) {
  return parseLines((await orrery(["run", "-"], { input: toLines(commands) })).stdout);
}

/** In these scripts each command, and nothing else, begins a line with a brace. */
function commandsIn(path) {
  const script = readFileSync(path, "utf8").replace(/^\s*(#|\/\/).*$/gm, "");
  return script
    .trim()
    .split(/^(?=\{)/m)
    .map((text) => JSON.parse(text));
}

test("the generated files are fresh", async () => {
  for (const { path, text } of await generatedFiles(table)) {
    assert.ok(readFileSync(path, "utf8") === text, `${path} is stale; run scripts/generate`);
  }
});

test("the server serves the schema", async (t) => {
  const { body } = await request(await serve(t), "/schema.json");
  assert.ok(body === readFileSync(join(ROOT, "docs/schema.json"), "utf8"));
});

test("the schema allows every example in the table, and every script", () => {
  const scripts = ["scenes", "examples"]
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name)))
    .filter((path) => path.endsWith(".jsonl"));
  assert.ok(scripts.length > 0 && examples.length > 0);
  for (const command of [...examples, ...scripts.flatMap(commandsIn)]) assertFitsSchema(command);
});

test("the schema and the server agree on what is well formed", async () => {
  const cases = [
    [true, { cmd: "add", id: "a", pos: { x: 1, y: 2 }, mass: 0, friction: false, spin: null, mask: -2 }],
    [true, { cmd: "set", body: 1, vel: [3, null] }],
    [true, { cmd: "step", observe: true }],
    [false, { cmd: "ad" }],
    [false, { pos: [0, 0] }],
    [false, { cmd: "add", raduis: 1 }],
    [false, { cmd: "add", restitution: 1.5 }],
    [false, { cmd: "add", mass: 1e-9 }],
    [false, { cmd: "add", vel: [3, null] }],
    [false, { cmd: "add", pos: [1, 2, 3] }],
    [false, { cmd: "add", pos: [1e6, 0] }],
    [false, { cmd: "add", bodies: [{ shape: "blob" }] }],
    [false, { cmd: "push", impulse: [1, 0] }],
    [false, { cmd: "configure", bounds: { min: [0, 0] } }],
    [false, { cmd: "use", world: "no spaces" }],
    [false, { cmd: "batch", commands: [{ cmd: "step" }] }],
  ];
  const replies = await run(cases.map(([, command]) => command));
  for (const [i, [wellFormed, command]] of cases.entries()) {
    assert.deepEqual([fitsSchema(command), replies[i].ok], [wellFormed, wellFormed], JSON.stringify(command));
  }
});

test("the schema gives a string's limit in the server's bytes, and allows every string within it", async () => {
  const schema = JSON.parse(readFileSync(join(ROOT, "docs/schema.json"), "utf8"));
  const limit = Number(schema.definitions.add.properties.name.description.match(/(\d+) bytes of UTF-8/)[1]);
  const longest = ["x", "é", "😀"].map((letter) => letter.repeat(limit / Buffer.byteLength(letter)));
  for (const name of longest) {
    assertFitsSchema({ cmd: "add", name });
    const replies = await run([name, `${name}x`].map((each) => ({ cmd: "add", name: each })));
    assert.deepEqual([replies[0].ok, replies[1].ok], [true, false]);
  }
  assert.ok(!fitsSchema({ cmd: "add", name: `${longest[0]}x` }));
});

/** What the examples refer to, and something for each kind of event to tell of. */
const STAGE = [
  { cmd: "create", world: "moon" },
  { cmd: "use", world: "main" },
  { cmd: "subscribe", events: ["collide", "separate", "sensor", "break", "sleep", "player_join", "player_leave"] },
  { cmd: "join", player: "ann" },
  { cmd: "add", name: "ball", pos: [0, 5] },
  {
    cmd: "add",
    bodies: [
      { pos: [4, 1], restitution: 0.9 },
      { shape: "box", type: "static", sensor: true, pos: [4, 0] },
    ],
  },
  { cmd: "link", a: 2, anchor: [4, 3], break_force: 0.001 },
  { cmd: "step", ticks: 30 },
  { cmd: "grab", body: "ball" },
];

/** TypeScript that gives each message of an example's run the type that it is declared to have. */
async function typedRun(example) {
  const commands = [...(example.cmd === "create" ? [] : STAGE), example];
  const typed = (type, value) => `(${JSON.stringify(value)}) satisfies ${type};`;
  const messages = await run(commands);
  const events = messages.filter((message) => "event" in message);
  const reply = messages.findLast((message) => "ok" in message);
  return [
    typed("Command", example),
    reply.ok ? typed(`Commands["${example.cmd}"]["reply"]`, reply) : typed("ServerError", reply.error),
    ...events.map((event) => typed("ServerEvent", event)),
  ];
}

test("the TypeScript declarations fit the examples, their replies and the events", async (t) => {
  const lines = new Set();
  for (const example of examples) for (const line of await typedRun(example)) lines.add(line);
  const declarations = JSON.stringify(join(ROOT, "clients/js/src/protocol.js"));
  const source = [`import type { Command, Commands, ServerError, ServerEvent } from ${declarations};`, ...lines];
  const file = await temporaryFile(t, source.join("\n"), "messages.mts");
  const program = ts.createProgram([file], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const complaints = ts
    .getPreEmitDiagnostics(program)
    .map((each) => ts.flattenDiagnosticMessageText(each.messageText, " "));
  assert.deepEqual([...new Set(complaints)], []);
});
