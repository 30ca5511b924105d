// Follows docs/install.md. Nothing here needs root, or changes the machine.
import assert from "node:assert/strict";
import { appendFile, cp, readdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { Checklist, ROOT } from "../docs/pages.js";
import { assertNear, execute, Program, request, temporaryDirectory } from "../e2e/support/index.js";
import { assertDrops, BUILD, EXAMPLES, succeed, succeedIn } from "./outside.js";

const docs = new Checklist("packaging/install");

/** Installs the build that is under test. @returns {Promise<string>} The prefix. */
async function install(t) {
  const home = await temporaryDirectory(t);
  await succeedIn(home, docs.take(/^cmake --install/).replace(" build ", ' "$BUILD" '), { BUILD });
  return join(home, ".local");
}

/** Serves from `prefix`, with that as the working directory. @returns {Promise<number>} The port. */
async function assertServesPlayground(t, prefix) {
  const server = new Program("env", ["--chdir", prefix, "bin/orrery", "serve", "--port", 0]);
  t.after(() => server.stop());
  const [url, port] = await server.shows(/http:\/\/\S+:(\d+)(?=\n)/);
  assert.match((await request({ url }, "/")).body, /<canvas/);
  assert.match((await request({ url }, "/orrery.js")).body, /export/);
  return Number(port);
}

test("it configures without the tests, and begins to build", async (t) => {
  const directory = await temporaryDirectory(t);
  await succeedIn(directory, docs.take(/^cmake -S/).replace(" . ", ' "$ROOT" '), { ROOT });
  await succeedIn(directory, `${docs.take(/^cmake --build/)} --target orrery_client`);
  assert.ok((await readdir(join(directory, "build/clients/c"))).includes("liborrery_client.a"));
  assert.ok(!(await readdir(join(directory, "build"))).includes("tests"));
});

test("without a tool for WebAssembly it says what it leaves out", async (t) => {
  const [programs, directory] = [await temporaryDirectory(t), await temporaryDirectory(t)];
  await succeedIn(programs, "ln -s /usr/bin/* . && rm wasm-ld");
  const { status, stderr } = await execute("cmake", ["-S", ROOT, "-B", directory, "-DBUILD_TESTING=OFF"], {
    env: { PATH: programs },
  });
  assert.equal(status, 0, stderr);
  assert.match(stderr, /WebAssembly module is left out.*local worlds.*packages: lld/);
});

test("a library that is too old is named when it configures", async (t) => {
  const directory = await temporaryDirectory(t);
  await writeFile(join(directory, "libuv.pc"), "Name: libuv\nDescription: An old one\nVersion: 1.43.0\nLibs: -luv\n");
  const { status, stdout, stderr } = await execute("cmake", ["-S", ROOT, "-B", directory], {
    env: { PKG_CONFIG_PATH: directory },
  });
  assert.equal(status, 1);
  assert.match(stdout + stderr, /libuv.*1\.44/);
});

test("find_package builds the C and C++ examples against an installation", async (t) => {
  const [prefix, project] = [await install(t), await temporaryDirectory(t)];
  const port = await assertServesPlayground(t, prefix);
  const built = join(project, "build");
  await cp(EXAMPLES, project, { recursive: true });
  await appendFile(join(project, "CMakeLists.txt"), `add_executable(game drop.c)\n${docs.take(/^find_package/)}`);
  const strict = "-Wall -Wextra -Wpedantic -Werror";
  await succeed("cmake", ["-S", project, "-B", built, `-DCMAKE_PREFIX_PATH=${prefix}`], {
    CFLAGS: strict,
    CXXFLAGS: strict,
  });
  await succeed("cmake", ["--build", built]);

  for (const name of ["drop", "game"]) await assertDrops(join(built, name));
  const [, period] = (await succeed(join(built, "pendulum"))).match(/period of (\S+) s/);
  assertNear(Number(period), 2 * Math.PI * Math.sqrt(1 / 9.81), 0.01);
  assert.match(await succeed(join(built, "game_loop"), [port]), /ball at/);
  assert.match(await succeed(join(built, "predicted"), [port]), /ann at/);
});

test("pkg-config finds each library", async (t) => {
  const prefix = await install(t);
  const found = (await readdir(prefix, { recursive: true })).find((path) => path.endsWith("pkgconfig"));
  async function compile(example, library) {
    await cp(join(EXAMPLES, `${example}.c`), join(prefix, "game.c"));
    const command = docs.take(/^cc /).replace("orrery", library);
    await succeedIn(prefix, command, { PKG_CONFIG_LIBDIR: join(prefix, found) });
    return join(prefix, "a.out");
  }
  await assertDrops(await compile("drop", "orrery"));
  const port = await assertServesPlayground(t, prefix);
  assert.match(await succeed(await compile("game_loop", "orrery-client"), [port]), /ball at/);
  assert.match(await succeed(await compile("predicted", "orrery-prediction"), [port]), /ann at/);
});

test("prediction links into a shared library, and keeps its Lua to itself", async (t) => {
  const prefix = await install(t);
  const flags = "$(PKG_CONFIG_LIBDIR=$(find . -name pkgconfig) pkg-config --cflags --libs orrery-prediction)";
  await succeedIn(prefix, `cc -shared -fPIC -Wl,-z,defs -o game.so "$EXAMPLES/predicted.c" ${flags}`, { EXAMPLES });
  const archive = "$(find . -name liborrery_prediction.a)";
  const defined = await succeedIn(prefix, `nm --extern-only --defined-only ${archive}`);
  assert.deepEqual(defined.match(/(?<= \w )\S+/g), ["orr_client_poses", "orr_client_predict", "orr_client_prediction"]);
});

test("the Debian package serves the playground, and needs no graphics library", async (t) => {
  const directory = await temporaryDirectory(t);
  await succeedIn(directory, docs.take(/^cpack/).replace(" build/", ' "$BUILD"/'), { BUILD });
  const packageIn = (pattern) => docs.take(pattern).replace("sudo apt-get install ", "");
  const [server, viewer] = [packageIn(/orrery_\*/), packageIn(/orrery-viewer_\*/)];

  const depends = await succeedIn(directory, `dpkg-deb --field ${server} Depends`);
  assert.match(depends, /libuv1/);
  assert.doesNotMatch(depends, /sdl|cairo/i);
  await succeedIn(directory, `dpkg-deb --extract ${server} .`);
  await assertServesPlayground(t, join(directory, "usr"));
  assert.deepEqual(await readdir(join(directory, "usr/share/orrery/deploy")), await readdir(join(ROOT, "deploy")));

  // On Debian /bin and /lib are links into /usr, and CMake looks beside each directory on the PATH.
  for (const name of ["bin", "lib"]) await symlink(join("usr", name), join(directory, name));
  const built = join(directory, "examples");
  const env = { PATH: `${join(directory, "bin")}:${process.env.PATH}` };
  await succeed("cmake", ["-S", EXAMPLES, "-B", built], env);
  await succeed("cmake", ["--build", built, "--target", "drop"]);
  await assertDrops(join(built, "drop"));

  if ((await readdir(BUILD)).includes("orrery-viewer")) {
    assert.match(await succeedIn(directory, `dpkg-deb --field ${viewer} Depends`), /libsdl2/);
  }
});

test("every example on the page has been run", () => docs.assertAllTaken());
