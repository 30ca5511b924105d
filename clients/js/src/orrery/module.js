// Loads the WebAssembly that wasm/split.js writes: the first part of the module, and then the rest of it and the
// module of the rules only if they are needed.
import { moduleUrl, restUrl, rulesUrl } from "../orrery-wasm.js";
import node from "./node.js";
import { sandboxImports } from "./sandbox.js";
import { wordsOf } from "./words.js";

/** The module also imports hashes for tokens, of which it has none, and stderr, for a message on its way to abort. */
export const NEVER_CALLED = new Proxy(
  {},
  {
    get: (_, name) => () => {
      throw new Error(`the module called ${String(name)}`);
    },
  },
);

const encoder = new TextEncoder();
const decoder = new TextDecoder();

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
const noteIn = (part, name) => decoder.decode(WebAssembly.Module.customSections(part, name)[0]);

/** A file that is fetched when it is first needed. */
class LaterPart {
  /** @type {any} Those of its instance, once it has one. */
  exports;
  /** @type {Promise<void> | undefined} */
  #loading;

  /**
   * @param {string} name
   * @param {() => URL} url
   * @param {string} build
   * @param {any} imports
   */
  constructor(name, url, build, imports) {
    this.name = name;
    this.url = url;
    this.build = build;
    this.imports = imports;
  }

  /** After a failure, the next call tries again. */
  load() {
    return (this.#loading ??= this.#fetch()
      .catch((error) => this.#fail(error))
      .finally(() => (this.#loading = undefined)));
  }

  /** Only an unforeseen turn of a command or of a tick needs this. The module cannot be suspended, so the thread waits. */
  loadAtOnce() {
    try {
      this.#keep(new WebAssembly.Instance(this.#checked(new WebAssembly.Module(readAtOnce(this.url()))), this.imports));
    } catch (error) {
      this.#fail(error);
    }
    return this.exports;
  }

  async #fetch() {
    this.#keep(
      await WebAssembly.instantiate(this.#checked(await WebAssembly.compile(await read(this.url()))), this.imports),
    );
  }

  /** @param {any} instance */
  #keep({ exports }) {
    exports._initialize?.();
    this.exports ??= exports;
  }

  /** @param {any} compiled */
  #checked(compiled) {
    if (noteIn(compiled, "build") === this.build) return compiled;
    throw new Error("it is not of the same build as orrery.wasm");
  }

  /** @param {any} error */
  #fail(error) {
    throw new Error(`${this.name} cannot be loaded: ${error.message}`);
  }
}

export class Module {
  /** @type {any} */
  exports;
  #rest = /** @type {LaterPart} */ ({});
  #rules = /** @type {LaterPart} */ ({});
  /** Those of the commands that the first part can run alone. */
  #words = new Set();
  /** @type {string[]} The built-in scenes that have rules, as a command names them. */
  #games = [];

  /** @param {Record<string, (...args: any[]) => unknown>} host What it imports. */
  async load(host) {
    const bytes = await read(moduleUrl()).catch((error) => {
      throw new Error(
        `orrery.wasm is missing (${error.message}). It is built only where the Debian packages ` +
          "cmake, make, clang, lld, llvm, binaryen, dpkg-dev, wasi-libc and libclang-rt-dev-wasm32 are installed",
      );
    });
    const placeholder = new Proxy({}, { get: (_, index) => this.#callRest.bind(this, Number(index)) });
    const env = new Proxy(NEVER_CALLED, {
      get: (others, name) =>
        String(name).startsWith("rules_") ? this.#callRules.bind(this, String(name)) : Reflect.get(others, name),
    });
    const first = await WebAssembly.compile(bytes);
    this.exports = (
      await WebAssembly.instantiate(first, { host, placeholder, env, wasi_snapshot_preview1: NEVER_CALLED })
    ).exports;
    const build = noteIn(first, "build");
    this.#rest = new LaterPart("orrery-rest.wasm", restUrl, build, { primary: this.exports });
    this.#rules = new LaterPart("orrery-rules.wasm", rulesUrl, build, {
      host: sandboxImports(this.exports, () => this.#rules.exports),
      wasi_snapshot_preview1: NEVER_CALLED,
    });
    this.#words = new Set(noteIn(first, "words").split(" "));
    this.#games = (noteIn(first, "scenes with rules").match(/\S+/g) ?? []).map((name) => `"scene":"${name}"`);
  }

  loadRest() {
    return this.#rest.load();
  }

  /**
   * @param {string} text
   * @returns {[number, number]} Its place in the module's memory, which is 0 if there is none for it, and its size.
   */
  copyIn(text) {
    const bytes = encoder.encode(text);
    const at = this.exports.allocate(bytes.length);
    if (at) new Uint8Array(this.exports.memory.buffer).set(bytes, at);
    return [at, bytes.length];
  }

  /**
   * @param {number} at
   * @param {number} size
   * @param {boolean} [isBinary]
   * @returns {string | ArrayBuffer} A message, as a WebSocket would give it.
   */
  copyOut(at, size, isBinary) {
    const bytes = new Uint8Array(this.exports.memory.buffer, at, size);
    return isBinary ? bytes.slice().buffer : decoder.decode(bytes);
  }

  /**
   * @param {string} command
   * @returns The parts that it may need, and that are not there yet.
   */
  missingFor(command) {
    const missing = [];
    if (!this.#rest.exports && !wordsOf(command).every((word) => this.#words.has(word))) missing.push(this.#rest);
    if (!this.#rules.exports && this.#bringsRules(command)) missing.push(this.#rules);
    return missing;
  }

  /** A source is in the command `rules`, or under that name in a saved scene. @param {string} command */
  #bringsRules(command) {
    return (
      (command.includes('"rules"') && command.includes('"source":"')) ||
      this.#games.some((game) => command.includes(game))
    );
  }

  /**
   * Stands for a function of the rest until that takes its place in the table.
   * @param {number} index
   * @param {unknown[]} args
   */
  #callRest(index, ...args) {
    this.#rest.loadAtOnce();
    return this.exports.__indirect_function_table.get(index)(...args);
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  #callRules(name, ...args) {
    return (this.#rules.exports ?? this.#rules.loadAtOnce())[name](...args);
  }
}
