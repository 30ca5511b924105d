// Optimises the linked module, and cuts it in two, so that a page with only a stage fetches about half of it.
//     node split.js LINKED_MODULE LINKER_MAP RULES_MODULE FOLDER [WASM_OPT_FLAG...]
// orrery.wasm gets each function that stage_session.js runs, and orrery-rest.wasm the others, with the built-in scenes
// and the texts of `help`. A call into the rest loads it, so where the cut falls changes no result.
// The rules' module becomes orrery-rules.wasm. clients/js/src/orrery/module.js joins the three.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

import { wordsOf } from "../clients/js/src/orrery/words.js";
import { REFUSED, STAGE_SESSION } from "./stage_session.js";

/** A tick or a command may take a rare turn in these folders and files, and should not then wait for a download. */
const KEPT_WHOLE = {
  "engine/src": ["broad_phase", "bvh", "ccd", "core", "islands", "narrow_phase", "solver", "step", "storage", "world"],
  "engine/src/geometry": ["flat_edges.c", "mass.c"],
  "engine/src/events": ["removals.c"],
  "protocol/simulation": ["base", "state/owners.c"],
  "protocol/src": ["output", "hub/orphans.c", "hub/registry.c", "hub/session.c", "replication"],
};
/** But not in these, which are for bodies and commands that a stage does not have. */
const FILES_CUT = [
  "one_way.c",
  "raycast.c",
  "input_checks.c",
  "snapshot_json.c",
  "character_contacts.c",
  "input_stream.c",
  "places.c",
];

const SECTIONS = { custom: 0, data: 11 };
const TICK_MS = 17;

const [linkedPath, mapPath, rulesPath, folder, ...optimiserFlags] = process.argv.slice(2);
const scratch = (name) => `${linkedPath}.${name}`;
const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });

/** @returns What the linker put in one section, in order: each piece's address, size and source. */
function piecesIn(section) {
  const [, lines] = readFileSync(mapPath, "utf8").split(new RegExp(` ${section}\\n`));
  const rows = lines.split(/^ +- +\w+ +\w+ [A-Z]+\b/m)[0].matchAll(/^ *(\S+) +\w+ +(\w+) {9}(\S+:\(\S+)/gm);
  return [...rows].map(([, address, size, source]) => ({
    address: parseInt(address, 16),
    size: parseInt(size, 16),
    source,
  }));
}

/** @returns The module's exports. It may call only the imports that are given. */
function instantiate(code, given) {
  const imports = new Proxy({}, { get: (_, name) => given[name] ?? (() => assert.fail(`the module called ${name}`)) });
  return new WebAssembly.Instance(code instanceof WebAssembly.Module ? code : new WebAssembly.Module(code), {
    host: imports,
    env: imports,
    wasi_snapshot_preview1: imports,
  }).exports;
}

/** @returns {[number, number]} Where an ASCII text now lies in the module's memory, and its size. */
function copyInto(module, text) {
  const at = module.allocate(text.length);
  Buffer.from(module.memory.buffer, at, text.length).write(text);
  return [at, text.length];
}

/** @returns The names of the built-in scenes that open a script as they are built. */
function scenesWithRules(linked) {
  const compiled = new WebAssembly.Module(linked);
  const names = readdirSync(new URL("../scenes", import.meta.url)).flatMap(
    (file) => file.match(/.*(?=\.jsonl$)/) ?? [],
  );
  return names.filter((name) => {
    const found = new Error("it has rules");
    const module = instantiate(compiled, { now: () => 0, rules_open: () => assert.fail(found) });
    module._initialize();
    try {
      module.start(true, false, ...copyInto(module, name));
      return false;
    } catch (error) {
      if (error !== found) throw error;
      return true;
    }
  });
}

/** Clears the built-in scenes' bytes, which the optimiser then drops. @returns Them, and where they belong. */
function takeScenes(linked) {
  const pieces = piecesIn("DATA").filter(({ source }) => /proto_scene_.*rodata\.file_/.test(source));
  const { memory } = instantiate(linked, {});
  return pieces.map(({ address, size }) => {
    const bytes = Buffer.from(memory.buffer, address, size);
    const offset = linked.indexOf(bytes);
    linked.fill(0, offset, offset + size);
    return { address, bytes };
  });
}

/** @returns Every number that may be an address, in the code or in the data, but for the data at `ignored`. */
function addressesIn(linked, memory, ignored) {
  const found = new Set();
  for (let at = 0; at + 5 <= linked.length; at++) {
    const isPadded = linked[at + 4] === 0 && linked[at + 3] >= 0x80; // The linker writes addresses as `number` does.
    if (isPadded) found.add([0, 1, 2, 3].reduce((sum, i) => sum | ((linked[at + i] & 0x7f) << (7 * i)), 0));
  }
  for (let at = 0; at < memory.length; at += 4) if (!ignored.has(at)) found.add(memory.readUInt32LE(at));
  return found;
}

/**
 * Does the same for the texts that only `help` reads. The linker merges all strings into one piece, where a string that
 * ends another shares its bytes. So a text is taken only as far as the first byte that something else points to.
 */
function takeHelpTexts(linked) {
  const members = new Set();
  const module = instantiate(linked, { foundHelpText: (member) => members.add(member) });
  const memory = Buffer.from(module.memory.buffer.slice(0));
  module.listHelpTexts();
  const inUse = addressesIn(linked, memory, members);

  const { address: first, size } = piecesIn("DATA").find(({ source }) => source === "<internal>:(.rodata)");
  const strings = memory.subarray(first, first + size);
  const offset = linked.indexOf(strings);
  const texts = new Set([...members].map((member) => memory.readUInt32LE(member)));
  let [isHelp, isShared] = [false, false];
  strings.forEach((byte, index) => {
    isHelp ||= texts.has(first + index);
    isShared ||= inUse.has(first + index);
    if (isHelp && !isShared) linked[offset + index] = 0;
    if (byte === 0) [isHelp, isShared] = [false, false];
  });
  return { address: first, bytes: strings };
}

/** Runs the session on a module that wasm-split has instrumented. @returns Its profile. */
function profile(instrumented) {
  let now = 0;
  let refusal;
  const deliver = (session, at, size) => (refusal ??= `${bytesAt(at, size)}`.match(/^{"ok":false.*/)?.[0]);
  const module = instantiate(instrumented, { now: () => (now += 0.01), deliver });
  const bytesAt = (at, size) => Buffer.from(module.memory.buffer, at, size);
  const copyIn = (text) => copyInto(module, text);
  function play(step) {
    if (typeof step === "object") module.submit(session, ...copyIn(JSON.stringify(step)));
    for (let left = step; left > 0; left--, now += TICK_MS) module.work();
    module.collect(session);
    module.timeToWork();
  }

  module._initialize();
  module.start();
  const session = module.open(...copyIn("stage"));
  module.runClock(true);
  STAGE_SESSION.forEach(play);
  assert.equal(refusal, undefined);
  REFUSED.forEach(play);
  module.close(session);
  module.work();

  const size = module.__write_profile(0, 0);
  const at = module.allocate(size);
  return Buffer.from(bytesAt(at, module.__write_profile(at, size)));
}

/** A profile has a hash of eight bytes, and then four bytes for each function, which are 0 if it never ran. */
function keepPhysicsWhole(counts) {
  const functions = piecesIn("CODE");
  assert.equal(counts.length, 8 + 4 * functions.length);
  const kept = Object.entries(KEPT_WHOLE)
    .flatMap(([base, names]) => names.map((name) => new URL(`../${base}/${name}`, import.meta.url)))
    .flatMap((path) => (statSync(path).isDirectory() ? readdirSync(path) : basename(path.pathname)))
    .filter((name) => !FILES_CUT.includes(name))
    .map((name) => `(${name}.obj)`);
  functions.forEach(
    ({ source }, index) => kept.some((file) => source.includes(file)) && counts.writeUInt32LE(1, 8 + 4 * index),
  );
  return counts;
}

/** LEB128, padded to five bytes, which reads the same signed or not. */
const number = (value) =>
  Buffer.from([0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 0x7f) | (shift < 28 ? 0x80 : 0)));
const sized = (...parts) => Buffer.concat([number(Buffer.concat(parts).length), ...parts]);
const section = (id, ...parts) => Buffer.concat([Buffer.of(id), sized(...parts)]);
const note = (name, text) => section(SECTIONS.custom, sized(Buffer.from(name)), Buffer.from(text));

function dataSection(pieces) {
  const [ACTIVE, I32_CONST, END] = [0, 0x41, 0x0b];
  const segments = pieces.flatMap(({ address, bytes }) => [
    Buffer.of(ACTIVE, I32_CONST),
    number(address),
    Buffer.of(END),
    sized(bytes),
  ]);
  return section(SECTIONS.data, number(pieces.length), ...segments);
}

function optimised(path) {
  run("wasm-opt", "--enable-mutable-globals", ...optimiserFlags, path, "-o", path);
  return readFileSync(path);
}

const linked = readFileSync(linkedPath);
const rules = readFileSync(rulesPath);
const build = note("build", createHash("sha256").update(linked).update(rules).digest("base64"));
const games = note("scenes with rules", scenesWithRules(linked).join(" "));
const data = [...takeScenes(linked), takeHelpTexts(linked)];
writeFileSync(scratch("whole"), linked);
run("wasm-split", "--instrument", scratch("whole"), "-o", scratch("instrumented"));
writeFileSync(scratch("profile"), keepPhysicsWhole(profile(readFileSync(scratch("instrumented")))));
run(
  "wasm-split",
  "--enable-mutable-globals",
  "--profile",
  scratch("profile"),
  scratch("whole"),
  "-o1",
  scratch("first"),
  "-o2",
  scratch("rest"),
);

const words = note("words", [...new Set(STAGE_SESSION.flatMap((step) => wordsOf(JSON.stringify(step))))].join(" "));
const licence = note("cJSON", readFileSync(new URL("../build-sources/cjson/LICENSE", import.meta.url)));
mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/orrery.wasm`, Buffer.concat([optimised(scratch("first")), build, words, games, licence]));
writeFileSync(`${folder}/orrery-rest.wasm`, Buffer.concat([optimised(scratch("rest")), dataSection(data), build]));

const luaHeader = readFileSync(new URL("../build-sources/lua5.4/src/lua.h", import.meta.url), "utf8");
const luaLicence = note("Lua", luaHeader.slice(luaHeader.lastIndexOf("* Copyright"), luaHeader.lastIndexOf("\n**")));
writeFileSync(scratch("rules"), rules);
writeFileSync(`${folder}/orrery-rules.wasm`, Buffer.concat([optimised(scratch("rules")), luaLicence, build]));
