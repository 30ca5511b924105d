// Loads the WebAssembly module. It comes in the two parts that wasm/split.js cuts, and the second only if it is needed.
import { moduleUrl, restUrl } from "../orrery-wasm.js";
import node from "./node.js";
import { wordsOf } from "./words.js";

/** The module also imports hashes for tokens, of which it has none, and stderr, for a message on its way to abort. */
const NEVER_CALLED = new Proxy(
  {},
  {
    get: (_, name) => () => {
      throw new Error(`the module called ${String(name)}`);
    },
  },
);

/** @type {{ readFileSync(url: URL): any } | undefined} */
let files;

/** @param {URL} url */
async function read(url) {
  if (url.protocol === "file:") return (files = await node.files()).readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} has the status ${response.status}`);
  return response.arrayBuffer();
}

/** @param {URL} url */
function readAtOnce(url) {
  if (files) return files.readFileSync(url);
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.overrideMimeType("text/plain; charset=x-user-defined"); // A page can wait for text, but not for bytes.
  request.send();
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

/** @param {any} part @param {string} name */
const noteIn = (part, name) => new TextDecoder().decode(WebAssembly.Module.customSections(part, name)[0]);

export class Module {
  /** @type {any} */
  exports;
  isWhole = false;
  #build = "";
  /** Those of the commands that the first part can run alone. */
  #words = new Set();
  /** @type {Promise<void> | undefined} */
  #loading;

  /** @param {Record<string, (...args: any[]) => unknown>} host What it imports. */
  async load(host) {
    const bytes = await read(moduleUrl()).catch((error) => {
      throw new Error(
        `orrery.wasm is missing (${error.message}). It is built only where the Debian packages ` +
          "cmake, make, clang, lld, llvm, binaryen, dpkg-dev, wasi-libc and libclang-rt-dev-wasm32 are installed",
      );
    });
    const placeholder = new Proxy({}, { get: (_, index) => this.#callRest.bind(this, Number(index)) });
    const first = await WebAssembly.compile(bytes);
    this.exports = (
      await WebAssembly.instantiate(first, {
        host,
        placeholder,
        env: NEVER_CALLED,
        wasi_snapshot_preview1: NEVER_CALLED,
      })
    ).exports;
    this.#build = noteIn(first, "build");
    this.#words = new Set(noteIn(first, "words").split(" "));
  }

  /** @param {string} command */
  canRun(command) {
    return this.isWhole || wordsOf(command).every((word) => this.#words.has(word));
  }

  /** After a failure, the next call tries again. */
  loadRest() {
    return (this.#loading ??= this.#fetchRest().finally(() => (this.#loading = undefined)));
  }

  async #fetchRest() {
    if (this.isWhole) return;
    await WebAssembly.instantiate(this.#checked(await WebAssembly.compile(await read(restUrl()))), {
      primary: this.exports,
    });
    this.isWhole = true;
  }

  /** @param {any} rest */
  #checked(rest) {
    if (noteIn(rest, "build") === this.#build) return rest;
    throw new Error("orrery-rest.wasm is not of the same build as orrery.wasm");
  }

  /**
   * Stands for a function of the rest until that takes its place in the table. Only an unforeseen turn of a command or
   * of a tick comes here. The module cannot be suspended, so the thread has to wait.
   * @param {number} index
   * @param {unknown[]} args
   */
  #callRest(index, ...args) {
    new WebAssembly.Instance(this.#checked(new WebAssembly.Module(readAtOnce(restUrl()))), { primary: this.exports });
    this.isWhole = true;
    return this.exports.__indirect_function_table.get(index)(...args);
  }
}
