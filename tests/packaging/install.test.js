// What `cmake --install` and `cpack` give. Nothing here needs root, or changes the machine.
import assert from "node:assert/strict";
import { cp, readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { assertNear, Program, request } from "../e2e/support/index.js";
import { assertDrops, EXAMPLES, ROOT, scratch, succeed } from "./outside.js";

const BUILD = process.env.ORRERY_BUILD ?? join(ROOT, "build");

async function install(t) {
  const prefix = await scratch(t);
  await succeed("cmake", ["--install", BUILD, "--prefix", prefix]);
  return prefix;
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

test("find_package builds the C and C++ examples against an installation", async (t) => {
  const [prefix, project] = [await install(t), await scratch(t)];
  const port = await assertServesPlayground(t, prefix);
  const built = join(project, "build");
  await cp(EXAMPLES, project, { recursive: true });
  const strict = "-Wall -Wextra -Wpedantic -Werror";
  await succeed("cmake", ["-S", project, "-B", built, `-DCMAKE_PREFIX_PATH=${prefix}`], {
    CFLAGS: strict,
    CXXFLAGS: strict,
  });
  await succeed("cmake", ["--build", built]);

  await assertDrops(join(built, "drop"));
  const [, period] = (await succeed(join(built, "pendulum"))).match(/period of (\S+) s/);
  assertNear(Number(period), 2 * Math.PI * Math.sqrt(1 / 9.81), 0.01);
  assert.match(await succeed(join(built, "game_loop"), [port]), /ball at/);
});

test("pkg-config finds both libraries", async (t) => {
  const prefix = await install(t);
  const found = (await readdir(prefix, { recursive: true })).find((path) => path.endsWith("pkgconfig"));
  async function compile(example, library) {
    const flags = await succeed("pkg-config", ["--cflags", "--libs", library], {
      PKG_CONFIG_LIBDIR: join(prefix, found),
    });
    await succeed("cc", [join(EXAMPLES, `${example}.c`), "-o", join(prefix, example), ...flags.trim().split(" ")]);
    return join(prefix, example);
  }
  await assertDrops(await compile("drop", "orrery"));
  const port = await assertServesPlayground(t, prefix);
  assert.match(await succeed(await compile("game_loop", "orrery-client"), [port]), /ball at/);
});

test("the Debian package serves the playground, and needs no graphics library", async (t) => {
  const directory = await scratch(t);
  await succeed("cpack", ["--config", join(BUILD, "CPackConfig.cmake"), "-B", directory]);
  const packages = (await readdir(directory)).filter((name) => name.endsWith(".deb"));
  const server = join(
    directory,
    packages.find((name) => name.startsWith("orrery_")),
  );

  const depends = await succeed("dpkg-deb", ["--field", server, "Depends"]);
  assert.match(depends, /libuv1/);
  assert.doesNotMatch(depends, /sdl|cairo/i);
  await succeed("dpkg-deb", ["--extract", server, directory]);
  await assertServesPlayground(t, join(directory, "usr"));
});
