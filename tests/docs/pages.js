// Finds the fenced examples in the README and in docs/.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A command goes on over indented lines, and to the end of its loop. Comments are dropped. */
function shellCommands(text) {
  const lines = text.split("\n").map((line) => line.replace(/(^|\s+)# .*/, ""));
  return lines
    .filter((line) => line.trim() !== "")
    .join("\n")
    .split(/\n(?!\s|done\b)/);
}

/** @returns {{kind: "shell" | "script" | "scene", text: string}[]} None for a listing in another language. */
function examplesIn(language, text) {
  if (["sh", "bash", "shell", "console"].includes(language)) {
    return shellCommands(text).map((command) => ({ kind: "shell", text: command }));
  }
  if (!["", "json", "jsonl"].includes(language)) return [];
  if (text.includes('"cmd"')) return [{ kind: "script", text }];
  return text.includes('"orrery-scene"') ? [{ kind: "scene", text }] : [];
}

export function readPages() {
  const docs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  return ["README.md", ...docs.map((name) => `docs/${name}`)].map((path) => {
    const blocks = readFileSync(join(ROOT, path), "utf8").matchAll(/^```(\w*)\n(.*?)^```$/gms);
    return { path, examples: [...blocks].flatMap(([, language, text]) => examplesIn(language, text)) };
  });
}
