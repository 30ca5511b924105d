// Which controls a game gets from its rules' INPUT, and the input that they make.
import { WAYS } from "./pad.js";
/** @import { Vec2 } from "../orrery.js" */
/** @import { Control } from "./pad.js" */

/** @typedef {Record<string, "boolean" | [number, number]>} InputForm */

/** @type {Record<string, (keyof typeof WAYS)[] | undefined>} The controls that give a number its least and its most. */
const AXES = { x: ["left", "right"], y: ["down", "up"] };
/** @type {Record<string, string[] | undefined>} The keys that a boolean gets, unless another field has them. */
const FAVOURITES = { ...WAYS, jump: ["Space", ...WAYS.up], drop: WAYS.down, brake: ["Space", ...WAYS.down] };
const SPARE_KEYS = ["Space", "KeyZ", "KeyX", "KeyC", "KeyV", "KeyB"];
const POINTER = ["pointer_x", "pointer_y", "pointer_down"];

/** @type {<T>(table: Record<string, T>, name: string) => T | undefined} */
const lookUp = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);

/** @param {InputForm} form */
export const usesPointer = (form) => POINTER.some((name) => name in form);

/**
 * @param {InputForm} form
 * @returns {Control[]}
 */
export function controlsOf(form) {
  const fields = Object.keys(form).filter((name) => !POINTER.includes(name));
  const names = fields.flatMap((name) => (form[name] === "boolean" ? name : (lookUp(AXES, name) ?? [])));
  const known = Object.keys(FAVOURITES).filter((name) => names.includes(name));
  const taken = new Set();
  return [...new Set([...known, ...names])].map((name) => {
    const free = (/** @type {string[]} */ codes) => codes.filter((code) => !taken.has(code));
    const favourites = free(lookUp(FAVOURITES, name) ?? []);
    const codes = favourites.length > 0 ? favourites : free(SPARE_KEYS).slice(0, 1);
    for (const code of codes) taken.add(code);
    return { name, codes };
  });
}

/**
 * @param {InputForm} form
 * @param {(control: string) => boolean} holds
 * @param {{ point?: Vec2, isDown: boolean }} pointer
 * @returns {Record<string, number | boolean>} Without the fields that are at rest, which the world fills in.
 */
export function inputOf(form, holds, { point, isDown }) {
  /** @type {(name: string, kind: InputForm[string]) => number | boolean | undefined} */
  function valueOf(name, kind) {
    if (kind === "boolean") return name === "pointer_down" ? isDown : holds(name);
    if (POINTER.includes(name)) return point?.[POINTER.indexOf(name)];
    const [less, more] = lookUp(AXES, name)?.map(holds) ?? [];
    return less === more ? 0 : kind[Number(more)];
  }
  const fields = Object.entries(form).map(([name, kind]) => [name, valueOf(name, kind)]);
  return Object.fromEntries(fields.filter(([, value]) => value));
}
