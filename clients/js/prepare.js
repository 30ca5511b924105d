// Makes what the package has and the repository lacks: the types and the WebAssembly module. npm runs this before it
// packs, and when it installs from a git URL. It installs nothing, and a package without the module is still of use.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";

/** What it prints goes to stderr, since `npm pack` prints the tarball's name on stdout. */
function run(program, ...args) {
  execFileSync(program, args, { stdio: ["ignore", process.stderr, process.stderr] });
}

function writeTypes() {
  rmSync("clients/js/types", { recursive: true, force: true });
  run(process.execPath, createRequire(import.meta.url).resolve("typescript/bin/tsc"), "--project", "clients/js");
  cpSync("clients/js/src/protocol.d.ts", "clients/js/types/protocol.d.ts");
}

function buildModule() {
  const missing = execFileSync("wasm/missing_tools.sh", { encoding: "utf8" }).trim();
  if (missing) throw new Error(`it needs the Debian packages: ${missing}`);
  run("cmake/fetch_sources.sh");
  run("cmake", "-S", ".", "-B", "build-wasm", "--toolchain", "wasm/toolchain.cmake", "--log-level=WARNING");
  run("cmake", "--build", "build-wasm", "--parallel", `${availableParallelism()}`);
  for (const name of readdirSync("build-wasm/orrery"))
    cpSync(`build-wasm/orrery/${name}`, `clients/js/src/orrery/${name}`);
}

writeTypes();
try {
  buildModule();
} catch (error) {
  console.warn(`orrery: the WebAssembly module, which local worlds need, is not built: ${error.message}`);
}
