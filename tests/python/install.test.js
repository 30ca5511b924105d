// pip installs the Python package, and the examples in the README and in docs/python.md run on it outside the checkout.
import assert from "node:assert/strict";
import { cp, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { byPage, examplesFor, ROOT } from "../docs/pages.js";
import { execute, ORRERY, serve, temporaryDirectory } from "../e2e/support/index.js";
import { BUILD, succeed, succeedIn } from "../packaging/outside.js";

const PYTHON = process.env.ORRERY_PYTHON ?? "/usr/bin/python3";
const LIBRARY = process.env.ORRERY_LIBRARY_BUILT ?? join(BUILD, "clients/python/orrery/liborrery_python.so");

const examples = examplesFor("python/install");
const [fromGit, makeWheel, fromWheel, ...otherCommands] = examples
  .filter(({ kind }) => kind === "shell")
  .map(({ text }) => text);

/** A copy of the files as they are now, committed or not. It has only what the package may depend on. */
async function sources(t) {
  const directory = await temporaryDirectory(t);
  const names = ["pyproject.toml", "setup.py", "LICENSE", "docs/python.md", "CMakeLists.txt", "clients/python"];
  for (const name of [...names, "cmake", "engine", "protocol", "rules", "scenes", "svg"]) {
    await cp(join(ROOT, name), join(directory, name), { recursive: true });
  }
  return directory;
}

/** A virtual environment with the system's NumPy, pip and pytest, in which pip uses no package index. */
async function environment(t) {
  const home = await temporaryDirectory(t);
  await succeed(PYTHON, ["-m", "venv", "--system-site-packages", "--without-pip", home]);
  const env = { PATH: `${home}/bin:${process.env.PATH}`, PYTHONPATH: "", PYTHONWARNINGS: "error::RuntimeWarning" };
  const run = (command, more = {}, directory = home) => succeedIn(directory, command, { ...env, ...more });
  const offline = (command) =>
    command.replace(/^pip \w+/, "python -m $& --no-index --no-build-isolation --no-cache-dir");
  return { home, run, pip: (command, ...rest) => run(offline(command), ...rest) };
}

async function assertHasHashOfProgram({ run }) {
  const step = '{"cmd":"step","ticks":60}';
  const { stdout } = await execute(ORRERY, ["run", "-", "--scene", "platformer"], { input: step });
  const hash = await run(`python -c 'import orrery; print(orrery.World("platformer").send(${step})["hash"])'`);
  assert.equal(hash.trim(), JSON.parse(stdout).hash);
}

test("a wheel installs, and the examples of the docs run on it", async (t) => {
  const [checkout, installed] = [await sources(t), await environment(t)];
  await installed.pip(makeWheel, { ORRERY_LIBRARY: LIBRARY }, checkout);
  assert.match((await readdir(join(checkout, "dist"))).join(), /^orrery-[\d.]+-py3-none-linux_\w+\.whl$/);
  await installed.pip(fromWheel, {}, checkout);
  await rm(join(checkout, "clients"), { recursive: true });
  await assertHasHashOfProgram(installed);
  assert.deepEqual(otherCommands, []);

  // A page's examples are one program, apart from those that begin with the name of a file of tests.
  const { port } = await serve(t);
  for (const [path, blocks] of byPage(examples.filter(({ kind }) => kind !== "shell"))) {
    await t.test(path, async () => {
      const texts = blocks.map(({ text }) => text.replaceAll("localhost:7070", `127.0.0.1:${port}`));
      const tests = texts.filter((text) => text.startsWith("# test_"));
      await writeFile(join(installed.home, "page.py"), texts.filter((text) => !tests.includes(text)).join("\n"));
      await installed.run("python page.py");
      for (const text of tests) {
        await writeFile(join(installed.home, "test_page.py"), text);
        assert.match(await installed.run("python -m pytest --strict-markers test_page.py"), /\b1 passed/);
      }
    });
  }

  await t.test("it says which libraries it needs if one cannot be loaded", async () => {
    const folder = dirname((await installed.run("python -c 'import orrery; print(orrery.__file__)'")).trim());
    assert.ok((await readdir(folder)).includes("py.typed"));
    await writeFile(join(installed.home, "libcjson.so.1"), "");
    const broken = installed.run("python -c 'import orrery'", { LD_LIBRARY_PATH: installed.home });
    await assert.rejects(broken, /ImportError: .*libcjson\.so\.1.*on Debian, libcjson1/);
  });
});

test("pip builds and installs it from a git URL", async (t) => {
  const [repository, installed] = [await sources(t), await environment(t)];
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "--message=The package"]]) {
    await succeed("git", ["-C", repository, ...identity, ...args]);
  }
  // The library is not optimised, which takes a fraction of the time and changes no result.
  await installed.pip(fromGit.replace("file:///path/to/orrery", pathToFileURL(repository)), {
    ORRERY_SOURCES: await realpath(join(ROOT, "build-sources")),
    CMAKE_ARGS: "-DCMAKE_BUILD_TYPE=None -DORRERY_X86_KERNELS= -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_C_FLAGS=-pipe",
  });
  await assertHasHashOfProgram(installed);
});
