// The part of protocol.d.ts that the command table does not describe. This first paragraph is left out of it.
import type { Body, Commands, Link, Settings } from "../clients/js/src/protocol.js";

export type Vec2 = [x: number, y: number];

/** A vector in either of the forms that the server takes. */
export type Vec2Input = readonly number[] | { x: number; y: number };

/** A vector that may leave one axis as it is. */
export type PartialVec2 = readonly (number | null)[] | { x?: number | null; y?: number | null };

/** An id, or a name. */
export type Ref = number | string;

/** Any command, whole. */
export type Command = { [Name in keyof Commands]: { cmd: Name } & Commands[Name]["fields"] }[keyof Commands];

export interface Success {
  ok: true;
  id?: string | number;
}

export interface ServerError {
  /** Such as "bad_value" or "not_found". */
  code: string;
  /** Names the cause and the way out. */
  message: string;
  field?: string;
  index?: number;
  /** In a script of rules. */
  line?: number;
}

/** A call of a world's rules that failed, and was undone. */
export interface RulesError {
  /** "limit" for `rules_budget` and `rules_memory`, and otherwise "failed". */
  code: string;
  /** As FILE:LINE: CAUSE. */
  message: string;
  line: number;
  /** Such as "on_tick". */
  handler: string;
  tick: number;
}

/** What a world's rules keep. Only they know its shape. */
export type State = Record<string, any>;

export interface Grab {
  id: number;
  body: number;
  local: Vec2;
  to: Vec2;
  frequency: number;
  max_force?: number;
  client?: number;
}

/** A body in a snapshot. */
export interface Motion {
  id: number;
  pos: Vec2;
  vel: Vec2;
  angle: number;
  spin: number;
  /** Its position was set, so it did not travel there. */
  jump?: true;
}

/** The point that a dynamic body turns about, in its own frame. It is listed only if it is not the body's `pos`. */
export interface CenterOfMass {
  body: number;
  local: Vec2;
}

/** Where a ray met a body, or a wall (body 0). */
export interface Hit {
  body: number;
  /** The index in the body's `shapes`, if it has them. */
  shape?: number;
  point: Vec2;
  normal: Vec2;
  fraction: number;
}

/** A point at which the body that was asked about touches another, or a wall (body 0). */
export interface Contact {
  body: number;
  /** The index in the `shapes` of the body that was asked about, if it has them. */
  shape?: number;
  /** The same for `body`. */
  other_shape?: number;
  point: Vec2;
  /** Toward the body that was asked about. */
  normal: Vec2;
  /** Along the normal, over the last tick in which the bodies were awake. In N s. */
  impulse: number;
}

/** Two bodies that touch. `b` is 0 for a wall. A body that has `shapes` comes with the index of the one that touches. */
export interface Pair {
  a: number;
  b: number;
  shape_a?: number;
  shape_b?: number;
}

/** The connection that an event tells of. */
export interface Sender {
  /** It is 0 for the world's own rules. */
  client: number;
  player?: number;
  player_name?: string;
}

/** What each event holds besides `event`, `world` and `tick`. */
export interface Events {
  world: {
    epoch: number;
    time: number;
    asleep: boolean;
    settings: Settings;
    /** The names of those who have joined, if any have. */
    players?: string[];
    bodies: Body[];
    links: Link[];
    grabs: Grab[];
    centers_of_mass?: CenterOfMass[];
  };
  change: {
    settings?: Settings;
    bodies: Body[];
    links: Link[];
    grabs: Grab[];
    centers_of_mass?: CenterOfMass[];
    removed: { bodies: number[]; links: number[]; grabs: number[] };
  };
  snapshot: { time: number; bodies: Motion[]; full?: true; entered?: number[]; left?: number[] };
  collide: Pair & { speed: number; impulse: number; point: Vec2; normal: Vec2 };
  separate: Pair;
  sensor: { sensor: number; shape?: number; body: number; state: "enter" | "leave" };
  break: { link: number; a: number; b: number; force: number };
  sleep: { asleep: boolean };
  join: Sender;
  leave: Sender;
  player_join: { player?: number; player_name: string };
  player_leave: { player?: number; player_name: string };
  message: Sender & { to?: string[]; data: unknown };
  state: { state: State; new_rules?: true };
  rules: { print?: string; error?: RulesError };
  /** These two are for a subscription whose format is "inputs". */
  sync: { paused?: true; physics: number; epoch: number; dt: number; hash: string; scene: Record<string, unknown> };
  inputs: { paused?: true; edits?: unknown[]; error?: ServerError };
  /** A predictor takes back an event that has turned out not to happen. */
  withdrawn: { of: { [Name in Predictable]: WorldEvent<Name> }[Predictable] };
  failed: { id?: string | number; error: ServerError };
  destroyed: unknown;
}

/** A client that predicts is given each of these once, and `predicted` says whether that is before the server's word. */
export type Predictable = "collide" | "separate" | "sensor" | "break" | "message";

export type WorldEvent<Name extends keyof Events> = { event: Name; world: string; tick: number } & Events[Name] &
  (Name extends Predictable ? { predicted?: boolean } : unknown);

export type ServerEvent =
  | { [Name in keyof Events]: WorldEvent<Name> }[keyof Events]
  | { event: "prediction"; active: boolean; reason?: string }
  | { event: "closing"; error: ServerError };
