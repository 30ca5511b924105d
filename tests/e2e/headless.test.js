// Scripts as tests, and the files that people give to `orrery run` and get from it.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";

import { assertNear, orrery, parseLines, temporaryDirectory, temporaryFile, toLines } from "./support/index.js";

const commands = [
  { cmd: "add", name: "a], [b", pos: [0, 5], radius: 1 },
  { cmd: "push", body: 1, impulse: [3, 0] },
  { cmd: "step", ticks: 90 },
];

async function finalHash(input, args = []) {
  const { status, stdout, stderr } = await orrery(["run", "-", ...args], { input });
  assert.equal(status, 0, stderr);
  return parseLines(stdout).at(-1).hash;
}

test("a failed expect gives status 1, and its file, line, expected and actual", async (t) => {
  const expect = (field, more) => ({ cmd: "expect", body: "ball", field, ...more });
  const add = { cmd: "add", name: "ball", pos: [2, 5] };
  const path = await temporaryFile(t, `# A test.\n${toLines([add, expect("pos.x", { equals: 3, within: 0.5 })])}`);
  const { status, stderr } = await orrery(["run", path]);
  assert.equal(status, 1);
  assert.equal(stderr, `orrery: ${path}:3: expected pos.x of body "ball" to be 3 within 0.5, but it is 2 at tick 0\n`);
  assert.equal((await orrery(["run", "-"], { input: toLines([add, expect("pos.x", { above: 1 })]) })).status, 0);
});

test("under run, main is paused from the start", async () => {
  const { stdout } = await orrery(["run", "-"], { input: '{"cmd":"worlds"}' });
  assert.equal(JSON.parse(stdout).worlds[0].paused, true);
});

test("a script gives the same hash however it is written", async () => {
  const expected = await finalHash(toLines(commands));
  const pretty = JSON.stringify(commands, null, 2);
  const forms = [
    `\uFEFF${toLines(commands).replaceAll("\n", "\r\n")}`,
    commands.map((command) => JSON.stringify(command, null, "\t")).join("\n\n"),
    JSON.stringify(commands),
    `\uFEFF// A list.\r\n${pretty.replaceAll("\n", "\r\n")}\r\n# The end.`,
    pretty.replaceAll("},\n", "},\n  // Next.\n").replace(/^ +/gm, ""),
    `[ ${commands.map((command) => JSON.stringify(command)).join("\n, ")}\n]\n`,
    toLines(commands).replace('"body":1', '"BODY":1.0').replace('"radius":1', '"Radius":1e0').replace("add", "ADD"),
  ];
  for (const form of forms) assert.equal(await finalHash(form), expected, form);
});

test("a broken list of commands gets its line and column", async () => {
  const cases = [
    ['[{"cmd":"add"}, {"cmd":add}]', /line 1, column 24/],
    ['[\n  {"cmd":"add"}\n  {"cmd":"add"}\n]', /line 3, column 3: .*commas/],
    ['[{"cmd":"add"},\n {"cmd":"add"}', /line 2, column 15: .*expected \]/],
    ['[{"cmd":"add"}] oops', /line 1, column 17/],
  ];
  for (const [input, message] of cases) {
    const { status, stderr } = await orrery(["run", "-"], { input });
    assert.equal(status, 1, input);
    assert.match(stderr, message);
  }
});

test("--scene takes a saved scene of any length however it is written, or the reply to save", async (t) => {
  const { stdout } = await orrery(["run", "-"], { input: toLines([...commands, { cmd: "save" }, commands.at(-1)]) });
  const [saved, { hash }] = parseLines(stdout).slice(-2);
  const pretty = JSON.stringify(saved.scene, null, 2);
  const forms = [
    JSON.stringify(saved),
    JSON.stringify(saved.scene),
    `\uFEFF# Saved.\r\n${pretty.replaceAll("\n", "\r\n")}`,
    pretty.replace(/^ +/gm, "").replace('"id": 1', '"ID": 1.0'),
  ];
  for (const form of forms) {
    const args = ["--scene", await temporaryFile(t, form), "--max-message-bytes", 100];
    assert.equal(await finalHash(toLines([commands.at(-1)]), args), hash, form);
  }
  assert.match((await orrery(["run", "--scene", await temporaryFile(t, "")])).stderr, /no commands and no saved scene/);
});

test("--csv has every tick, --svg draws it, and names stay text in both", async (t) => {
  const directory = await temporaryDirectory(t);
  const [csv, svg] = ["out.csv", "out.svg"].map((name) => join(directory, name));
  const input = toLines([
    { cmd: "add", name: '=1+1,"<b>&\u0000', pos: [0, 8] },
    { cmd: "add", name: "ledge", shape: "box", type: "static", pos: [4, 2] },
    { cmd: "step", ticks: 60 },
    { cmd: "expect", field: "body_count", equals: 0 },
  ]);
  assert.equal((await orrery(["run", "-", "--csv", csv, "--svg", svg], { input })).status, 1);

  const [heading, ...rows] = (await readFile(csv, "utf8")).trimEnd().split("\n");
  assert.equal(heading, "world,epoch,tick,time,body,name,x,y,vx,vy,angle,spin");
  assert.equal(rows.length, 61);
  assert.equal(rows[0], `"main",1,0,0,1,"'=1+1,""<b>&\uFFFD",0,8,0,0,0,0`);
  assertNear(Number(rows[60].split(",").at(-3)), -9.81, 1e-3);

  const picture = await readFile(svg, "utf8");
  assert.equal(picture.match(/class="trail".*points="(.*) "/)[1].split(" ").length, 61);
  assert.deepEqual([picture.match(/class="body"/g).length, picture.match(/class="wall"/g).length], [2, 4]);
  assert.ok(picture.includes('>=1+1,"&#60;b&#62;&#38;?</text>'));
});

test("--svg draws each of a compound's shapes in its place, with its holes, and a sensor faintly", async (t) => {
  const svg = join(await temporaryDirectory(t), "out.svg");
  const square = (half) => [[-half, -half], [half, -half], [half, half], [-half, half]]; // prettier-ignore
  const shapes = [
    { shape: "polygon", pos: [2, 0], points: square(2), holes: [square(1)] },
    { shape: "box", pos: [0, 4], angle: Math.PI / 2, size: [2, 1], data: "<script>" },
    { pos: [-4, 0], radius: 1, sensor: true },
  ];
  const input = toLines([
    { cmd: "configure", bounds: false },
    { cmd: "add", name: "<a>", type: "static", pos: [5, 5], angle: Math.PI / 2, shapes },
    { cmd: "step" },
  ]);
  assert.equal((await orrery(["run", "-", "--svg", svg], { input })).status, 0);

  // The shapes reach from [0, 0] to [7, 9], which makes a metre 100 pixels, inside a margin of 20.
  const picture = await readFile(svg, "utf8");
  const inMetres = (line) =>
    [...line.matchAll(/([\d.]+),([\d.]+)/g)].map(([, x, y]) => [(x - 20) / 100, (920 - y) / 100].join()).join(" ");
  const paths = [...picture.matchAll(/stroke-width="(.*?)" opacity="(.*?)" d="M (.*?)"><title>(.*?)</g)];
  assert.deepEqual(
    paths.map(([, width, opacity, lines, title]) => [title, +width, +opacity, ...lines.split("M").map(inMetres)]),
    [
      ["body 1, shape 0", 2, 0.6, "7,5 7,9 3,9 3,5", "6,6 6,8 4,8 4,6"],
      ["body 1, shape 1", 2, 0.6, "2,5.5 0,5.5 0,4.5 2,4.5"],
      ["body 1, shape 2", 200, 0.2, "5,1 5,1 5,1 5,1"],
    ],
  );
  assert.match(picture, /<svg [^>]*fill-rule="evenodd"/);
  assert.doesNotMatch(picture, /<script>|<a>/);
});

test("--svg draws a pulley over its points, a gear as dashes, and a motor on the body that it moves", async (t) => {
  const svg = join(await temporaryDirectory(t), "out.svg");
  const input = toLines([
    { cmd: "configure", bounds: false, gravity: [0, 0] },
    { cmd: "add", bodies: [{ pos: [0.5, 0.5] }, { pos: [4.5, 0.5] }, { type: "static", pos: [2.5, 4] }] },
    { cmd: "link", kind: "hinge", a: 1, anchor: [0.5, 0.5] },
    { cmd: "link", kind: "hinge", a: 2, anchor: [4.5, 0.5] },
    { cmd: "link", kind: "gear", link_a: 1, link_b: 2 },
    { cmd: "link", kind: "pulley", a: 1, b: 2, over_a: [1, 9], over_b: [4, 9] },
    { cmd: "link", kind: "motor", a: 2, b: 3, at_b: [0, 0] },
    { cmd: "step" },
  ]);
  assert.equal((await orrery(["run", "-", "--svg", svg], { input })).status, 0);

  // The pulley's points make the picture 9 m high, and so a metre is 100 pixels.
  const picture = (await readFile(svg, "utf8")).replaceAll(".00", "");
  for (const line of ["70,870 120,20", "120,20 420,20", "420,20 470,870"]) assert.ok(picture.includes(line), line);
  assert.match(picture, /stroke-dasharray.*\n.*class="gear".*"70,870 470,870 "/);
  assert.match(picture, /class="motor".*cx="470" cy="870"/);
});

test("--csv does not write over the script, and a file that cannot be written is a failure", async (t) => {
  const script = await temporaryFile(t, toLines(commands));
  assert.equal((await orrery(["run", script, "--csv", script])).status, 2);
  assert.equal(await readFile(script, "utf8"), toLines(commands));
  assert.equal((await orrery(["run", script, "--svg", "/dev/full"])).status, 1);
});
