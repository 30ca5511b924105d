// Holds the direction of dependencies between folders, by the symbols in the object files and by #include lines.
//
// Each JSON file here describes one part of the source: `root`, its `folders` from the lowest to the highest ("." is the
// root itself), and the `prefixes` of which each exported symbol must have one. `never` may list, for a folder and all
// below it, patterns of symbols that it must not use.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { ORRERY } from "../e2e/support/index.js";

const CYCLE_FILES_MAX = 5;
const FOLDER_FILES_MAX = 40;

const here = dirname(fileURLToPath(import.meta.url));
const top = resolve(here, "../..");
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** @returns {Map<string, {defines: Set<string>, uses: Set<string>}>} By the path of each source file under `root`. */
function symbolsUnder(root) {
  const files = new Map();
  for (const { file, directory, command } of readJson(join(dirname(ORRERY), "compile_commands.json"))) {
    const path = relative(join(top, root), file);
    if (path.startsWith("..")) continue;
    const symbols = files.get(path) ?? { defines: new Set(), uses: new Set() };
    files.set(path, symbols);
    const object = resolve(directory, command.match(/ -o (\S+)/)[1]);
    for (const line of execFileSync("nm", ["-gP", object], { encoding: "utf8" }).trim().split("\n")) {
      const [name, type] = line.split(" ");
      if (name && !name.startsWith("_")) (type === "U" ? symbols.uses : symbols.defines).add(name);
    }
  }
  return files;
}

/** @returns {{from: string, to: string, by: string}[]} */
function linksBetween(files) {
  const homes = new Map([...files].flatMap(([path, { defines }]) => [...defines].map((name) => [name, path])));
  return [...files].flatMap(([from, { uses }]) =>
    [...uses].filter((by) => homes.has(by)).map((by) => ({ from, to: homes.get(by), by })),
  );
}

/** Includes of another folder's headers. They are written from the root, or from a folder in it. */
function includesBetween(root, sources) {
  return sources.flatMap((from) =>
    [...readFileSync(join(top, root, from), "utf8").matchAll(/^#include "(.+\/.+)"/gm)].flatMap(([by, name]) => {
      const to = sources.find((path) => path === name || path === `${path.split("/")[0]}/${name}`);
      return to ? [{ from, to, by }] : [];
    }),
  );
}

/** @returns {string[][]} The sets of files that all reach one another. */
function cyclesAmong(paths, links) {
  const reach = new Map(paths.map((path) => [path, new Set([path])]));
  const next = new Map(paths.map((path) => [path, links.filter(({ from }) => from === path).map(({ to }) => to)]));
  for (const reached of reach.values()) for (const path of reached) for (const to of next.get(path)) reached.add(to);
  const cycles = paths.map((path) => paths.filter((other) => reach.get(path).has(other) && reach.get(other).has(path)));
  return cycles.filter((cycle, i) => cycle[0] === paths[i]);
}

for (const name of readdirSync(here).filter((each) => each.endsWith(".json"))) {
  const part = basename(name, ".json");
  const { root, folders, prefixes, never = {} } = readJson(join(here, name));
  const sources = readdirSync(join(top, root), { recursive: true }).filter((path) => /\.[ch]$/.test(path));
  const files = symbolsUnder(root);
  const links = linksBetween(files);
  const rank = (path) => folders.indexOf(dirname(path));

  test(`${part}: each folder is listed, and has at most ${FOLDER_FILES_MAX} files`, () => {
    assert.ok(links.length > 0);
    assert.deepEqual([...new Set(sources.map((path) => dirname(path)))].sort(), folders.toSorted());
    for (const folder of folders) {
      assert.ok(sources.filter((path) => dirname(path) === folder).length <= FOLDER_FILES_MAX, folder);
    }
  });

  test(`${part}: no folder uses one above it`, () => {
    const upward = [...links, ...includesBetween(root, sources)].filter(({ from, to }) => rank(from) < rank(to));
    assert.deepEqual(
      upward.map(({ from, to, by }) => `${from} uses ${to}: ${by}`),
      [],
    );
  });

  test(`${part}: no cycle has more than ${CYCLE_FILES_MAX} files`, () => {
    assert.deepEqual(
      cyclesAmong([...files.keys()], links).filter((cycle) => cycle.length > CYCLE_FILES_MAX),
      [],
    );
  });

  if (prefixes) {
    test(`${part}: every exported symbol has a prefix`, () => {
      const exported = [...files.values()].flatMap(({ defines }) => [...defines]);
      assert.deepEqual(
        exported.filter((symbol) => !prefixes.some((prefix) => symbol.startsWith(prefix))),
        [],
      );
    });
  }

  for (const [folder, patterns] of Object.entries(never)) {
    test(`${part}: ${folder} uses nothing like ${patterns.join(" or ")}`, () => {
      const below = [...files].filter(([path]) => rank(path) <= folders.indexOf(folder));
      const used = below.flatMap(([, { uses }]) => [...uses]);
      assert.ok(used.length > 0);
      assert.deepEqual(
        used.filter((symbol) => patterns.some((pattern) => new RegExp(pattern).test(symbol))),
        [],
      );
    });
  }
}
