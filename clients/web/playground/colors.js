// What colour a body has.

const PALETTE = ["#e5484d", "#f08c3a", "#f2c744", "#46a758", "#2bb3b1", "#3e8fe0", "#9a6fe0", "#e06cb0"];
const SCENERY = "#8b93a1";
const CROWD = 500;

/** @type {WeakMap<object, string | undefined>} */
const chosenColors = new WeakMap();

/**
 * Its `data.color`, or else one by its id. A crowd is coloured in bands, which show how it mixes.
 * @param {import("../orrery.js").Body} body
 * @param {number} bodyCount
 */
export function colorOf(body, bodyCount) {
  // A power of two, so that the colours hold still as bodies come and go.
  const band = bodyCount > CROWD ? 2 ** (32 - Math.clz32(bodyCount / PALETTE.length)) : 1;
  const byId = body.type === "dynamic" ? PALETTE[Math.floor((body.id - 1) / band) % PALETTE.length] : SCENERY;
  return chosenColor(body) ?? byId;
}

/**
 * @param {{ data?: unknown }} owner A body, or one of its shapes.
 * @returns {string | undefined} Its `data.color`, if that is a colour.
 */
export function chosenColor(owner) {
  if (!owner.data) return undefined;
  if (!chosenColors.has(owner)) {
    const { color } = Object(owner.data);
    chosenColors.set(owner, typeof color === "string" && CSS.supports("color", color) ? color : undefined);
  }
  return chosenColors.get(owner);
}

const RESOLVED_MAX = 50_000;
/** @type {Map<string, number[]>} */
const resolved = new Map();
const swatch = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);

/**
 * @param {string} color Any that CSS has.
 * @returns {number[]} Red, green, blue and alpha from 0 to 1, with the alpha premultiplied.
 */
export function rgbaOf(color) {
  let rgba = resolved.get(color);
  if (!rgba) {
    swatch.clearRect(0, 0, 1, 1);
    swatch.fillStyle = SCENERY; // This stays for a colour that only an element can have, such as a var().
    swatch.fillStyle = color;
    swatch.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = Array.from(swatch.getImageData(0, 0, 1, 1).data, (byte) => byte / 255);
    if (resolved.size === RESOLVED_MAX) resolved.clear();
    resolved.set(color, (rgba = [red * alpha, green * alpha, blue * alpha, alpha]));
  }
  return rgba;
}
