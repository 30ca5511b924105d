import assert from "node:assert/strict";
import { cp, readdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Checklist, ROOT } from "../docs/pages.js";
import { temporaryDirectory } from "../e2e/support/index.js";
import { assertDrops, EXAMPLES, succeed } from "./outside.js";

/** A repository of the files as they are now, committed or not. It has only what the engine may depend on. */
async function engineRepository(t) {
  const repository = await temporaryDirectory(t);
  for (const name of ["CMakeLists.txt", "cmake", "engine"]) {
    await cp(join(ROOT, name), join(repository, name), { recursive: true });
  }
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  const git = (...args) => succeed("git", ["-C", repository, ...identity, ...args]);
  await git("init", "--initial-branch=main");
  await git("add", ".");
  await git("commit", "--message=The engine");
  return pathToFileURL(repository);
}

test("FetchContent from a git URL builds the engine alone", async (t) => {
  const docs = new Checklist("packaging/fetch_content");
  const project = await temporaryDirectory(t);
  const built = join(project, "build");
  await cp(join(EXAMPLES, "drop.c"), join(project, "drop.c"));
  await writeFile(
    join(project, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.21)
    project(game LANGUAGES C)
    add_executable(game drop.c)
    ${docs.take(/FetchContent/).replace("file:///path/to/orrery", await engineRepository(t))}`,
  );
  docs.assertAllTaken();
  await succeed("cmake", ["-S", project, "-B", built]);
  await succeed("cmake", ["--build", built]);

  await assertDrops(join(built, "game"));
  const libraries = (await readdir(built, { recursive: true })).filter((path) => path.endsWith(".a"));
  assert.deepEqual(
    libraries.map((path) => basename(path)),
    ["liborrery.a"],
  );
});
