// What the code editor knows of Lua: its words, and which lines open and close a block.
import { make } from "./dom.js";

const KEYWORDS =
  "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";

const TOKEN = new RegExp(
  [
    /(?<comment>--(?:\[(?<a>=*)\[[^]*?(?:\]\k<a>\]|$)|.*))/,
    /(?<string>"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|\[(?<b>=*)\[[^]*?(?:\]\k<b>\]|$))/,
    /\b(?<number>\d[\w.]*)/,
    new RegExp(`\\b(?<keyword>${KEYWORDS.replaceAll(" ", "|")})\\b`),
    /\b(?<given>world|state|inputs|tick|after|INPUT|on_[a-z]+)\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const KINDS = ["comment", "string", "number", "keyword", "given"];

/**
 * @param {string} source
 * @returns {(string | HTMLElement)[]} All of its text, with each token in an element whose class is its kind.
 */
export function coloured(source) {
  const parts = [];
  let end = 0;
  for (const { 0: text, index, groups } of source.matchAll(TOKEN)) {
    const kind = KINDS.find((each) => groups?.[each]);
    parts.push(source.slice(end, index), make("span", text, kind));
    end = index + text.length;
  }
  return [...parts, source.slice(end)];
}

/** @param {string} line */
export function opensBlock(line) {
  const code = line.replace(TOKEN, (token) => (token.startsWith("--") ? "" : token));
  return /(\b(then|do|else|repeat)|\bfunction\b[^()]*\([^()]*\)|[{(])\s*$/.test(code);
}

/** @param {string} line */
export const closesBlock = (line) => /^\s*((end|else|elseif|until)\b|[})])/.test(line);
