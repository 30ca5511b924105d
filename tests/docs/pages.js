// Finds the examples in the README and in docs/, and says which suite runs each.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** @typedef {{ path: string, kind: string, text: string }} Example */

/** The first that fits. */
const SUITES = {
  ci: ({ text }) => /^scripts\/(test|fuzz)\b/.test(text),
  "js/package": ({ text }) => text.includes("npm pack"),
  "packaging/fetch_content": ({ text }) => text.includes("FetchContent"),
  "packaging/install": ({ path }) => path === "docs/install.md",
  "python/install": ({ path, kind }) => path === "docs/python.md" || kind === "python",
  "docs/deploy": ({ path }) => path === "docs/deploy.md",
  "browser/arena": ({ path, text }) => path === "docs/first-game.md" && !text.includes("scripts/build"),
  "docs/programs": ({ kind }) => kind === "c" || kind === "js",
  "docs/examples": () => true,
};

/** A command goes on over indented lines, and to the end of its loop. Comments are dropped. */
function shellCommands(text) {
  const lines = text.split("\n").map((line) => line.replace(/(^|\s+)# .*/, ""));
  return lines
    .filter((line) => line.trim() !== "")
    .join("\n")
    .split(/\n(?!\s|done\b)/);
}

/** There are none in a block that shows output, a formula or a diagram. */
function examplesIn(language, text) {
  if (language === "sh") return shellCommands(text).map((command) => ({ kind: "shell", text: command }));
  if (!["", "json", "text"].includes(language)) return [{ kind: language, text }];
  if (text.startsWith("-> ")) return [{ kind: "transcript", text }];
  if (/^{"cmd"/m.test(text)) return [{ kind: "script", text }];
  return text.includes('"orrery-scene"') ? [{ kind: "scene", text }] : [];
}

function readPage(path) {
  const blocks = readFileSync(join(ROOT, path), "utf8").matchAll(/^```(\w*)\n(.*?)^```$|\n\n((?: {4}[^\n]*\n)+)/gms);
  return [...blocks]
    .flatMap(([, language = "", fenced, indented]) => examplesIn(language, fenced ?? indented.replace(/^ {4}/gm, "")))
    .map((example) => ({ path, ...example }));
}

/**
 * @param {keyof typeof SUITES} suite
 * @returns {Example[]}
 */
export function examplesFor(suite) {
  const docs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  return ["README.md", ...docs.map((name) => `docs/${name}`)]
    .flatMap(readPage)
    .filter((example) => Object.keys(SUITES).find((name) => SUITES[name](example)) === suite);
}

/** @returns {[path: string, examples: Example[]][]} */
export function byPage(examples) {
  const paths = new Set(examples.map(({ path }) => path));
  return [...paths].map((page) => [page, examples.filter(({ path }) => path === page)]);
}

/** For a suite that works its examples into tests of its own. */
export class Checklist {
  #examples;
  #taken = new Set();

  /** @param {keyof typeof SUITES} suite */
  constructor(suite) {
    this.#examples = examplesFor(suite);
  }

  /** @returns {string} The one example that matches. */
  take(pattern) {
    const found = this.#examples.filter(({ text }) => pattern.test(text));
    assert.equal(found.length, 1, `one example should match ${pattern}`);
    this.#taken.add(found[0]);
    return found[0].text;
  }

  assertAllTaken() {
    assert.deepEqual(
      this.#examples.filter((example) => !this.#taken.has(example)),
      [],
    );
  }
}
