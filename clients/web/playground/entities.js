// Bodies, links and the settings, as the server gives them exactly, and how two readings of one differ.

/** @typedef {"body" | "link" | "settings"} Kind */
/** @typedef {Record<string, any>} Fields */

/**
 * What a command did to one entity.
 * @typedef {object} Change
 * @property {Kind} kind
 * @property {number} id
 * @property {Fields} [before] Missing if the command made it.
 * @property {Fields} [after] Missing if the command removed it.
 */

/** @typedef {Map<string, { kind: Kind, id: number, fields: Fields }>} Entities By `keyOf`. */

/** @type {Record<Kind, string[]>} These tell how an entity fares, and no edit is made of them. */
const REPORTED = {
  body: ["id", "asleep", "grounded", "ground", "ground_normal"],
  link: ["id", "asleep", "force", "travel", "travel_speed"],
  settings: ["paused", "capacity"],
};
/** @type {Record<Kind, string[]>} These are set as one plays with a world, by driving a car for example. */
const CONTROLS = { body: ["force", "torque"], link: ["motor_speed"], settings: [] };
const MOTION = ["pos", "vel", "angle", "spin"];

/** @type {(kind: Kind, id: number) => string} It also names the entity to the user. */
export const keyOf = (kind, id) => (kind === "settings" ? "a setting" : `${kind} ${id}`);

/** @type {(a: unknown, b: unknown) => boolean} */
export const areSame = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/**
 * @param {Kind} kind
 * @param {Fields} a
 * @param {Fields} b
 * @returns {string[]} The fields that differ.
 */
export function differences(kind, a, b) {
  return Object.keys({ ...a, ...b }).filter((name) => !REPORTED[kind].includes(name) && !areSame(a[name], b[name]));
}

/**
 * @param {Kind} kind
 * @param {Fields} fields
 * @returns {string[]} Those that change by themselves as the world runs.
 */
export const motionOf = (kind, fields) => (kind === "body" && fields.type !== "static" ? MOTION : []);

/**
 * Whether two readings differ by no more than running the world and playing with it explains.
 * @param {Kind} kind
 * @param {Fields} a
 * @param {Fields} b
 */
export function areBuiltAlike(kind, a, b) {
  return differences(kind, a, b).every((name) => motionOf(kind, a).includes(name) || CONTROLS[kind].includes(name));
}

/**
 * @param {Entities} all
 * @param {{ has: (key: string) => boolean }} going The keys of what is removed.
 * @returns {string[]} The keys of the other links that would go with those.
 */
export function linksThatGoWith(all, going) {
  /** @type {Set<string>} */
  const found = new Set();
  const goes = (/** @type {string} */ key) => going.has(key) || found.has(key);
  // A gear comes after its links.
  for (const [key, { kind, fields }] of all) {
    if (kind === "link" && !going.has(key) && endsOf(fields).some((end) => goes(keyOf(end.kind, end.id))))
      found.add(key);
  }
  return [...found];
}

/**
 * @param {Fields} link
 * @returns {{ field: string, kind: Kind, id: number }[]} The bodies that it joins and, of a gear, the links.
 */
export function endsOf(link) {
  return ["a", "b", "link_a", "link_b"]
    .filter((field) => link[field])
    .map((field) => ({ field, kind: field.startsWith("link") ? "link" : "body", id: link[field] }));
}
