// What the page's modules share: the forms of what arena.lua takes and gives, and the palette.

/** @typedef {{ x?: number, jump?: boolean, drop?: boolean, fire?: boolean, bomb?: boolean }} Input */

/**
 * A fighter has one while it is in play. Its times are ticks.
 * @typedef {object} Life
 * @property {string} body
 * @property {number} damage
 * @property {number} face It is 1 for right, and -1 for left.
 * @property {number} safe_until
 * @property {number} bomb_at
 * @property {number} [reels_until]
 */

/** @typedef {{ seat: number, score: number, wins: number, life?: Life }} Fighter */

/**
 * The rules' `state`.
 * @typedef {object} Game
 * @property {Record<string, Fighter>} fighters By player.
 * @property {number} round
 * @property {number} began The tick at which the round did.
 * @property {number} goal
 * @property {string} [winner]
 * @property {boolean} [bridge_is_cut]
 */

/**
 * What the rules tell of. It happened to the body of that name.
 * @typedef {object} Message
 * @property {"spawn" | "jump" | "leap" | "shot" | "hit" | "block" | "blast" | "out"} kind
 * @property {string} body
 * @property {number} [side] The way that a hit throws.
 * @property {string} [player] Who is out.
 * @property {string} [by] Who scores for that.
 */

export const INK = "#1b1636";
export const CREAM = "#fff4e0";
export const GOLD = "#ffd23f";
export const FLAME = "#ff8a3d";
const SEATS = ["#ff5d73", "#4cc9ff", GOLD, "#a5ee5b"];

/** @param {number} [seat] */
export const colorOf = (seat = 0) => SEATS[seat - 1] ?? CREAM;
