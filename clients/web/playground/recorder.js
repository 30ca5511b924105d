import { ignoring } from "../orrery/errors.js";
import { makes, partsOf } from "./commands.js";
import { differences, keyOf, linksThatGoWith, motionOf } from "./entities.js";
import { follow } from "./follow.js";
/** @import { Command, World } from "../orrery.js" */
/** @import { Loose } from "./commands.js" */
/** @import { Change, Entities, Fields, Kind } from "./entities.js" */

/** @typedef {{ kind: Kind, ref: number | string }} Subject An entity, by its id or its name. */

/** For more entities than this, one `snapshot` is asked for in place of a `get` of each. */
const GETS_MAX = 32;
/** @type {Subject} */
const SETTINGS = { kind: "settings", ref: 0 };

/** Finds out what a command changes. It asks the server, because the mirror is rounded and a tick behind. */
export class Recorder {
  #world;
  #ask;
  /** @type {Fields} No command reads them without waking the world, so they are kept from replies and events. */
  #settings = {};

  /**
   * @param {World} world
   * @param {(command: Loose) => Promise<any>} ask Sends a command that the console leaves out.
   */
  constructor(world, ask) {
    this.#world = world;
    this.#ask = ask;
    follow(world, () => (this.#settings = world.settings));
    world.on("reply", ({ command, reply }) => {
      if ((command.world ?? world.name) !== world.name) return;
      for (const { settings } of resultsOf(reply)) this.#settings = settings ?? this.#settings;
    });
  }

  /** @returns {Promise<Entities>} */
  async readAll() {
    const { bodies, links } = await this.#ask({ cmd: "snapshot" });
    return new Map([
      entryOf("settings", this.#settings),
      ...bodies.map((/** @type {Fields} */ body) => entryOf("body", body)),
      ...links.map((/** @type {Fields} */ link) => entryOf("link", link)),
    ]);
  }

  /**
   * Sends a command. Rejects if it is refused.
   * @param {Loose} command
   * @returns {Promise<{ reply: any, changes: Map<string, Change> }>}
   */
  async send(command) {
    const parts = partsOf(command);
    const before = await this.#readTouched(parts);
    const reply = await this.#world.send(/** @type {Command} */ (command));
    const made = resultsOf(reply).flatMap((result, i) => (parts[i] && makes(parts[i]) ? madeIn(result) : []));
    const after = await this.#read([...made, ...[...before.values()].map(({ kind, id }) => ({ kind, ref: id }))]);

    const changes = new Map();
    for (const [key, { kind, id }] of new Map([...before, ...after])) {
      const change = this.#changeOf({ kind, id, before: before.get(key)?.fields, after: after.get(key)?.fields });
      if (change) changes.set(key, change);
    }
    return { reply, changes };
  }

  /**
   * Where a body went in a running world is not the doing of one command.
   * @param {Change} change
   * @returns {Change | undefined} With only the fields that differ, if the entity was there before and after.
   */
  #changeOf(change) {
    const { kind, before, after } = change;
    if (!before || !after) return change;
    const moving = this.#settings.paused ? [] : [...motionOf(kind, before), ...motionOf(kind, after)];
    const names = differences(kind, before, after).filter((name) => !moving.includes(name));
    const only = (/** @type {Fields} */ fields) => Object.fromEntries(names.map((name) => [name, fields[name]]));
    return names.length > 0 ? { ...change, before: only(before), after: only(after) } : undefined;
  }

  /** @param {Loose[]} parts */
  async #readTouched(parts) {
    const subjectsOf = (/** @type {string} */ name) => parts.filter(({ cmd }) => cmd === name).map(subjectOf);
    const [edited, removed] = [[...subjectsOf("set"), ...subjectsOf("configure")], subjectsOf("remove")];
    if (removed.length === 0) return this.#read(edited);
    const all = await this.readAll();
    const going = new Set(linksThatGoWith(all, pick(all, removed)));
    return new Map([...pick(all, [...edited, ...removed]), ...[...all].filter(([key]) => going.has(key))]);
  }

  /**
   * @param {Subject[]} subjects
   * @returns {Promise<Entities>} Those of them that exist.
   */
  async #read(subjects) {
    if (subjects.length > GETS_MAX) return pick(await this.readAll(), subjects);
    const entries = subjects.map(async ({ kind, ref }) => {
      if (kind === "settings") return [entryOf(kind, this.#settings)];
      const asked = this.#ask({ cmd: "get", [kind]: ref });
      const reply = await asked.catch(ignoring("not_found", "bad_value", "missing_field"));
      return reply ? [entryOf(kind, reply[kind])] : [];
    });
    return new Map((await Promise.all(entries)).flat());
  }
}

/** @type {(reply: Fields) => Fields[]} */
export const resultsOf = (reply) => reply.results ?? [reply];

/** @type {(kind: Kind, fields: Fields) => [string, { kind: Kind, id: number, fields: Fields }]} */
const entryOf = (kind, fields) => [keyOf(kind, fields.id), { kind, id: fields.id ?? 0, fields }];

/** @type {(command: Loose) => Subject} */
const subjectOf = ({ cmd, body, link }) =>
  cmd === "configure" ? SETTINGS : body ? { kind: "body", ref: body } : { kind: "link", ref: link };

/** @type {(result: Fields) => Subject[]} */
const madeIn = ({ body = [], bodies = body, link = [], links = link }) => [
  ...[bodies].flat().map((ref) => /** @type {Subject} */ ({ kind: "body", ref })),
  ...[links].flat().map((ref) => /** @type {Subject} */ ({ kind: "link", ref })),
];

/**
 * @param {Entities} all
 * @param {Subject[]} subjects
 * @returns {Entities}
 */
function pick(all, subjects) {
  const refs = { body: new Set(), link: new Set(), settings: new Set() };
  for (const { kind, ref } of subjects) refs[kind].add(ref);
  const isWanted = (/** @type {Kind} */ kind, /** @type {unknown} */ ref) => ref !== undefined && refs[kind].has(ref);
  return new Map([...all].filter(([, { kind, id, fields }]) => isWanted(kind, id) || isWanted(kind, fields.name)));
}
