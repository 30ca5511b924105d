// Gives the rules their level. Rules read no files, so it goes into their source, as the constant LEVEL.

/** @type {(value: unknown) => string} */
function toLua(value) {
  if (typeof value === "string") {
    return `"${value.replace(/[^\w ]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}"`;
  }
  if (typeof value !== "object" || value === null) return String(value ?? "nil");
  const entries = Array.isArray(value)
    ? value.map(toLua)
    : Object.entries(value).map(([key, member]) => `[${toLua(key)}]=${toLua(member)}`);
  return `{${entries.join(",")}}`;
}

/**
 * The level comes last, so that the lines of the rules keep their numbers.
 * @param {string} source
 * @param {{ bodies: object[] }} scene What `orrery import` makes of level.tmx.
 */
export const withLevel = (source, scene) => `${source}\nLEVEL = ${toLua(scene.bodies)}\n`;
