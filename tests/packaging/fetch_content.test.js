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

const docs = new Checklist("packaging/fetch_content");

/** Builds a project that has `game` and takes the engine in. @returns {Promise<string>} Its build directory. */
async function buildGame(t, language, source, more = "") {
  const project = await temporaryDirectory(t);
  const built = join(project, "build");
  await cp(join(EXAMPLES, source), join(project, source));
  await writeFile(
    join(project, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.21)
    project(game LANGUAGES ${language})
    add_executable(game ${source})
    ${docs.take(/FetchContent/).replace("file:///path/to/orrery", await engineRepository(t))}
    ${more}`,
  );
  await succeed("cmake", ["-S", project, "-B", built]);
  await succeed("cmake", ["--build", built]);
  return built;
}

test("FetchContent from a git URL builds the engine alone", async (t) => {
  const built = await buildGame(t, "C", "drop.c");
  docs.assertAllTaken();
  await assertDrops(join(built, "game"));
  const libraries = (await readdir(built, { recursive: true })).filter((path) => path.endsWith(".a"));
  assert.deepEqual(
    libraries.map((path) => basename(path)),
    ["liborrery.a"],
  );
});

test("a project in C++ alone takes the engine in, and exports a library that links it", async (t) => {
  const built = await buildGame(
    t,
    "CXX",
    "pendulum.cpp",
    `target_compile_features(game PRIVATE cxx_std_20)
    add_library(physics INTERFACE)
    target_link_libraries(physics INTERFACE orrery::orrery)
    install(TARGETS physics EXPORT game)
    install(EXPORT game NAMESPACE game:: DESTINATION share)
    export(EXPORT game)`,
  );
  assert.match(await succeed(join(built, "game")), /period of 2\.0/);

  const [prefix, user] = [await temporaryDirectory(t), await temporaryDirectory(t)];
  await succeed("cmake", ["--install", built, "--prefix", prefix]);
  await writeFile(
    join(user, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.21)
    project(user LANGUAGES C)
    find_package(orrery 0.1 REQUIRED)
    include("${prefix}/share/game.cmake")
    add_executable(drop "${EXAMPLES}/drop.c")
    target_link_libraries(drop PRIVATE game::physics)`,
  );
  await succeed("cmake", ["-S", user, "-B", user, `-DCMAKE_PREFIX_PATH=${prefix}`]);
  await succeed("cmake", ["--build", user]);
  await assertDrops(join(user, "drop"));
});
