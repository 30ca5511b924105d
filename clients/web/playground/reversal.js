// The commands that take a step back, and the checks that they would take nobody else's work with it.
import { areBuiltAlike, areSame, endsOf, keyOf, linksThatGoWith } from "./entities.js";
/** @import { Loose } from "./commands.js" */
/** @import { Change, Entities, Fields, Kind } from "./entities.js" */

/** Its message says why a step cannot be taken back. */
export class Conflict extends Error {}

/** An entity that is restored gets a new id, and the steps that know it by an old one look that up here. */
export class Aliases {
  /** @type {Map<string, number>} */
  #next = new Map();

  /** @type {(kind: Kind, old: number, id: number) => void} */
  add(kind, old, id) {
    this.#next.set(keyOf(kind, old), id);
  }

  /**
   * @param {Change} change
   * @returns {Change} With the ids of the present.
   */
  update({ kind, id, before, after }) {
    const relinked = (/** @type {Fields | undefined} */ fields) =>
      fields && kind === "link" ? withEnds(fields, (end, old) => this.#latest(end, old)) : fields;
    return { kind, id: this.#latest(kind, id), before: relinked(before), after: relinked(after) };
  }

  /** @type {(kind: Kind, id: number) => number} */
  #latest(kind, id) {
    const next = this.#next.get(keyOf(kind, id));
    return next ? this.#latest(kind, next) : id;
  }
}

/**
 * Throws a Conflict unless the world is still built as it was.
 * @param {Change[]} made All that it had then.
 * @param {Entities} now
 */
export function checkUntouched(made, now) {
  const added = new Set(now.keys());
  for (const change of made) {
    const key = keyOf(change.kind, change.id);
    if (added.delete(key)) checkAsMade(change, now);
    else if (!change.after?.break_force) throw new Conflict(`${key} has been removed since`);
  }
  for (const key of added) throw new Conflict(`${key} has been added since`);
}

/**
 * Leaves out the entities that are gone, and the links to them. Throws a Conflict if nothing else is left, or if
 * what the step made or changed has been edited or linked to since.
 * @param {Change[]} changes
 * @param {Entities} now
 * @returns {{ commands: Loose[], restored: (Change | undefined)[] }} What each command adds again, if anything.
 */
export function reverse(changes, now) {
  const present = changes.filter(({ kind, id, after }) => after && now.has(keyOf(kind, id)));
  const made = present.filter(({ before }) => !before);
  const removals = removalsOf(made, now);
  const settings = present.filter(({ before }) => before).map((change) => settingBack(change, now));
  const restored = restorable(changes, now);
  const { additions, renamings } = additionsOf(restored);
  const commands = [...removals, ...additions, ...renamings, ...settings];
  if (commands.length === 0) throw new Conflict("what it was done to is gone");
  return { commands, restored: [...removals.map(() => undefined), ...restored] };
}

/** @type {(change: Change, now: Entities) => void} */
function checkAsMade({ kind, id, after = {} }, now) {
  const key = keyOf(kind, id);
  if (!areBuiltAlike(kind, after, now.get(key)?.fields ?? {})) throw new Conflict(`${key} has been changed since`);
}

/**
 * Links go before bodies, and gears before their links.
 * @param {Change[]} made
 * @param {Entities} now
 */
function removalsOf(made, now) {
  for (const change of made) checkAsMade(change, now);
  for (const key of linksThatGoWith(now, new Set(made.map(({ kind, id }) => keyOf(kind, id))))) {
    throw new Conflict(`${key} has been joined to it since`);
  }
  return inOrder(made)
    .reverse()
    .map(({ kind, id }) => ({ cmd: "remove", [kind]: id }));
}

/** @type {(change: Change, now: Entities) => Loose} */
function settingBack({ kind, id, before = {}, after = {} }, now) {
  const key = keyOf(kind, id);
  const names = Object.keys(after);
  const other = names.find((name) => !areSame(after[name], now.get(key)?.fields[name]));
  if (other) throw new Conflict(`${kind === "settings" ? other : `the ${other} of ${key}`} has changed since`);
  const fields = Object.fromEntries(names.map((name) => [name, before[name] ?? false]));
  return kind === "settings" ? { cmd: "configure", ...fields } : { cmd: "set", [kind]: id, ...fields };
}

/**
 * @param {Change[]} changes
 * @param {Entities} now
 */
function restorable(changes, now) {
  const back = new Set();
  return inOrder(changes.filter(({ before, after }) => before && !after)).filter(({ kind, id, before = {} }) => {
    const ends = kind === "link" ? endsOf(before).map((end) => keyOf(end.kind, end.id)) : [];
    return ends.every((key) => now.has(key) || back.has(key)) && back.add(keyOf(kind, id));
  });
}

/**
 * The new ids are not known until the batch is over, so within it an entity that a link needs goes by a name.
 * @param {Change[]} restored
 */
function additionsOf(restored) {
  const links = restored.flatMap(({ kind, before = {} }) => (kind === "link" ? [before] : []));
  const needed = new Set(links.flatMap(endsOf).map(({ kind, id }) => keyOf(kind, id)));
  const prefix = Math.random().toString(36).slice(2, 8);
  /** @type {Map<string, string | undefined>} */
  const names = new Map();
  /** @type {Loose[]} */
  const renamings = [];
  const additions = restored.map(({ kind, id, before = {} }) => {
    const key = keyOf(kind, id);
    const name = before.name ?? (needed.has(key) ? `${prefix} ${key}` : undefined);
    names.set(key, name);
    if (name !== before.name) renamings.push({ cmd: "set", [kind]: name, name: false });
    const fields = kind === "link" ? withEnds(before, (end, old) => names.get(keyOf(end, old)) ?? old) : before;
    // Only an entry of a list may have the fields that `get` merely reports.
    return kind === "link"
      ? { cmd: "link", links: [{ ...fields, name }] }
      : { cmd: "add", bodies: [{ ...fields, name }] };
  });
  return { additions, renamings };
}

/** @type {(changes: Change[]) => Change[]} Bodies before links, and each by id. */
const inOrder = (changes) => [...changes].sort((a, b) => a.kind.localeCompare(b.kind) || a.id - b.id);

/** @type {(link: Fields, refOf: (kind: Kind, id: number) => number | string) => Fields} */
const withEnds = (link, refOf) => ({
  ...link,
  ...Object.fromEntries(endsOf(link).map(({ field, kind, id }) => [field, refOf(kind, id)])),
});
