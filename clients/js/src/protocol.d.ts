// Made by scripts/generate from the server's command table and tools/messages.d.ts. Do not edit.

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

/** A body, as the server gives it. */
export interface Body {
  /** As get gives it. A new body has a new id. */
  id: number;
  /** A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given. */
  shape: "circle" | "particle" | "box" | "polygon" | "capsule" | "segment" | "chain" | "compound";
  /** A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default: dynamic; static for a segment or chain. */
  type: "dynamic" | "static" | "kinematic";
  /** Where it is. In m. Default: [0,0]. */
  pos: Vec2;
  /** The velocity of its centre of mass. In m/s. Default: [0,0]. */
  vel: Vec2;
  /** Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0. */
  angle: number;
  /** Counter-clockwise. In rad/s. Default: 0. */
  spin: number;
  /** Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default: 0.5 for a circle or capsule, else 0. */
  radius: number;
  /** A box's width and height, at least 1 mm. In m. Default: [1,1]. */
  size?: Vec2;
  /** Between a capsule's end centres, along x. In m. Default: 1. */
  length?: number;
  /** Of a polygon, segment or chain, relative to pos. In m. */
  points?: Vec2[];
  /** The outlines that are cut out of a polygon. In m. Default: none. */
  holes?: Vec2[][];
  /** Whether a chain's last point joins its first. Default: false. */
  loop?: boolean;
  /** In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024. */
  shapes?: Shape[];
  /** 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle. */
  mass: number;
  /** In place of mass, which is what get gives. A compound may have both: this is for its shapes with none. In kg/m2. Default: 1. */
  density?: number;
  /** About the centre of mass. In kg m2. Default: from the shape and mass. */
  inertia?: number;
  /** In the body's frame. In m. Default: from the shape. */
  center_of_mass?: Vec2;
  /** Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone. Default: 0. */
  restitution?: number;
  /** Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone. Default: 0.4. */
  friction?: number;
  /** The largest braking torque over (radius * normal force). It combines as restitution does. Default: 0.05. */
  rolling_resistance?: number;
  /** Held at its centre, as by the command force. In N. Default: [0,0]. */
  force?: Vec2;
  /** Held, as by the command force. In N m. Default: 0. */
  torque: number;
  /** How much gravity it feels. Default: 1. */
  gravity_scale: number;
  /** Keeps it from turning. Default: false. */
  fixed_rotation: boolean;
  /** Each tick holds its speed to this. In m/s. Default: none. */
  max_speed?: number;
  /** Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag. */
  drag?: number;
  /** The same for its spin. In 1/s. Default: the world's air_drag. */
  spin_drag?: number;
  /** A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2. Default: 0. */
  ground_friction: number;
  /** It reports what overlaps it, and meets no body. Default: false. */
  sensor: boolean;
  /** Two bodies meet if each one's category is in the other's mask. Default: 1. */
  category: number;
  /** The categories that it meets. Default: all. */
  mask: number;
  /** Shapes of one negative group never meet, and of one positive group always do, whatever their masks. Default: 0: none. */
  group?: number;
  /** It is solid only on the side that this points to. Default: none. */
  one_way?: Vec2;
  /** A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0. */
  surface_speed: number;
  /** G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0. */
  attraction: number;
  /** Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle. Default: none. */
  character?:
    | {
        /** It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8. */
        max_slope: number;
        /** It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3. */
        step: number;
        /** How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In m/s2. Default: 60. */
        accel: number;
        /** The same in the air. In m/s2. Default: 20. */
        air_accel: number;
      }
    | false;
  /** Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none. */
  name?: string;
  /** Up to 1 KiB that is given back as it came: a colour, a team. Default: none. */
  data?: unknown;
  /** It goes when this connection closes. Default: false. */
  temporary: boolean;
  /** It cannot be grabbed. Default: false. */
  locked: boolean;
  /** As get gives it. A new body is awake. */
  asleep: boolean;
  /** As get gives it: whether a character stands. */
  grounded?: boolean;
  /** As get gives it while a character stands: on which body, or 0 for a wall. */
  ground?: number;
  /** As get gives it while a character stands: the direction out of the ground. */
  ground_normal?: Vec2;
}

/** One of a compound body's shapes, as the server gives it. */
export interface Shape {
  /** A body with a segment or chain cannot be dynamic. Default: circle. */
  shape: "circle" | "box" | "polygon" | "capsule" | "segment" | "chain";
  /** In the body's frame. In m. Default: [0,0]. */
  pos: Vec2;
  /** In the body's frame. In rad. Default: 0. */
  angle: number;
  /** Of a circle or capsule, at least 1 mm. For other shapes, a rounding. In m. Default: 0.5 for a circle or capsule, else 0. */
  radius: number;
  /** A box's width and height, at least 1 mm. In m. Default: [1,1]. */
  size?: Vec2;
  /** Between a capsule's end centres, along x. In m. Default: 1. */
  length?: number;
  /** Of a polygon, segment or chain, relative to this shape's pos and angle. In m. */
  points?: Vec2[];
  /** The outlines that are cut out of a polygon. In m. Default: none. */
  holes?: Vec2[][];
  /** Whether a chain's last point joins its first. Default: false. */
  loop?: boolean;
  /** The body's mass, if given, scales the masses of all its shapes. In kg/m2. Default: the body's. */
  density?: number;
  /** Bounce. Default: the body's. */
  restitution?: number;
  /** Against sliding. Default: the body's. */
  friction?: number;
  /** Against rolling. Default: the body's. */
  rolling_resistance?: number;
  /** A sensor adds no mass, unless all the shapes are sensors. Default: the body's. */
  sensor?: boolean;
  /** Two shapes meet if each one's category is in the other's mask. Default: the body's. */
  category?: number;
  /** The categories that it meets. Default: the body's. */
  mask?: number;
  /** 0 or false takes it out of the body's group. Default: the body's. */
  group?: number;
  /** In the body's frame. [0,0] or false makes it solid on all sides. Default: the body's. */
  one_way?: Vec2;
  /** A conveyor's speed, clockwise. In m/s. Default: the body's. */
  surface_speed?: number;
  /** Up to 1 KiB that is given back as it came. Default: none. */
  data?: unknown;
}

/** A link, as the server gives it. */
export interface Link {
  /** As get gives it. A new link has a new id. */
  id: number;
  /** A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency, stiffness or damping is given, else rod. */
  kind: "rod" | "rope" | "spring" | "hinge" | "weld" | "slider" | "wheel" | "gear" | "pulley" | "motor";
  /** The body at one end. A gear takes its bodies from its links. */
  a: number;
  /** The body at the other end. */
  b?: number;
  /** The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of b. */
  at?: Vec2;
  /** A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does. */
  link_a?: number;
  /** The other hinge or slider. */
  link_b?: number;
  /** Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In m. Default: the present distance. */
  length?: number;
  /** The angle of b against a that a weld or slider holds, and that a hinge's limits count from. In rad. Default: as the bodies stand. */
  angle?: number;
  /** The velocity that a motor drives towards: of b against a, or of a alone. In m/s. Default: [0,0]. */
  vel?: Vec2;
  /** The same for its spin. In rad/s. Default: 0. */
  spin?: number;
  /** A fixed world point, in place of the body b. In m. */
  anchor?: Vec2;
  /** Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at. */
  at_a?: Vec2;
  /** The same for the body b. In m. Default: [0,0]; for a joint, from at. */
  at_b?: Vec2;
  /** How far a rod or rope gives under load. In m/N. Default: 0. */
  compliance?: number;
  /** At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge, slider or weld has no spring. */
  frequency?: number;
  /** Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none. */
  stiffness?: number;
  /** Its spring's damping ratio; 1 is critical. Default: 0.5. */
  damping?: number;
  /** The turn or travel at which a joint's spring rests. Default: 0. */
  target?: number;
  /** Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In m2. Default: 0. */
  area?: number;
  /** The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor. */
  axis?: Vec2;
  /** Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default: none. */
  limits?:
    | {
        /** The least. */
        lower: number;
        /** The most. */
        upper: number;
      }
    | false;
  /** Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default: 0. */
  motor_speed?: number;
  /** The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no motor. */
  max_motor_force?: number;
  /** What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its size is at least 1e-6. Default: 1. */
  ratio?: number;
  /** The world point from which a pulley's body a hangs. In m. */
  over_a?: Vec2;
  /** The same for the body b. In m. */
  over_b?: Vec2;
  /** With which a link of the kind motor drives towards its vel. In N. Default: 0. */
  max_force?: number;
  /** With which it drives towards its spin. In N m. Default: 0. */
  max_torque?: number;
  /** The link breaks in a tick in which it bears more. In N. Default: none. */
  break_force?: number;
  /** Whether the two linked bodies still meet. Default: false. */
  collide: boolean;
  /** Unique among the world's links. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none. */
  name?: string;
  /** As get gives it: a hinge's turn in rad, or a slider's or wheel's travel in m. A new hinge takes its whole turns from it. Default: 0. */
  travel?: number;
  /** As get gives it: the rate of travel. */
  travel_speed?: number;
  /** As get gives it: what it last bore, up to 1e15. In N. */
  force: number;
  /** As get gives it. A new link is awake. */
  asleep: boolean;
}

/** A world's settings, as the server gives them. */
export interface Settings {
  /** y is up. In m/s2. Default: [0,-9.81]. */
  gravity: Vec2;
  /** Four solid walls. Default: none. */
  bounds?:
    | {
        /** The lower left corner. In m. */
        min: Vec2;
        /** The upper right corner. In m. */
        max: Vec2;
        /** The walls that are left out. Default: none. */
        open?: ("left" | "right" | "bottom" | "top")[];
      }
    | false;
  /** Speeds fall as exp(-air_drag * t). In 1/s. Default: 0. */
  air_drag: number;
  /** Ticks a second. In 1/s. Default: 60. */
  rate: number;
  /** In a tick. Default: 4. */
  substeps: number;
  /** The most passes over the links in a substep. Default: 16. */
  iterations: number;
  /** Slower contacts do not bounce. In m/s. Default: the speed that gravity adds in 0.02 s. */
  bounce_threshold?: number;
  /** Whether bodies that are still for 1 s sleep. Default: true. */
  sleep: boolean;
  /** Only step moves a paused world. Default: false. */
  paused: boolean;
  /** How far back rewind can go. In s. Default: 0. */
  history: number;
  /** How long a player whose connections have all closed stays in the game. In s. Default: 10. */
  grace: number;
  /** Whether clients may predict. One that does knows the whole world, and the source of its rules. Default: true. */
  prediction: boolean;
  /** Where the rules' math.random starts. Giving it starts that again. Default: 0. */
  seed: number;
  /** The Lua instructions that the rules may run in a tick, with what they call charged too. Default: 1000000. */
  rules_budget: number;
  /** What the rules' state, and all that one call of them makes, may take. In bytes. Default: 33554432. */
  rules_memory: number;
  /** Takes memory for this much now, and refuses more. Default: it grows as needed. */
  capacity?:
    | {
        /** The most bodies. Default: the server's limit. */
        bodies: number;
        /** The most links. Default: the server's limit. */
        links: number;
      }
    | false;
}

/** A body to add. */
export interface BodyFields {
  /** As get gives it. A new body has a new id. */
  id?: number;
  /** A particle is a point mass that meets no dynamic body. Default: circle; compound if shapes is given. */
  shape?: "circle" | "particle" | "box" | "polygon" | "capsule" | "segment" | "chain" | "compound";
  /** A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default: dynamic; static for a segment or chain. */
  type?: "dynamic" | "static" | "kinematic";
  /** Where it is. In m. Default: [0,0]. */
  pos?: Vec2Input;
  /** The velocity of its centre of mass. In m/s. Default: [0,0]. */
  vel?: Vec2Input;
  /** Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0. */
  angle?: number;
  /** Counter-clockwise. In rad/s. Default: 0. */
  spin?: number;
  /** Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default: 0.5 for a circle or capsule, else 0. */
  radius?: number;
  /** A box's width and height, at least 1 mm. In m. Default: [1,1]. */
  size?: Vec2Input;
  /** Between a capsule's end centres, along x. In m. Default: 1. */
  length?: number;
  /** Of a polygon, segment or chain, relative to pos. In m. */
  points?: readonly Vec2Input[];
  /** The outlines that are cut out of a polygon. In m. Default: none. */
  holes?: readonly (readonly Vec2Input[])[] | false;
  /** Whether a chain's last point joins its first. Default: false. */
  loop?: boolean;
  /** In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024. */
  shapes?: readonly ShapeFields[];
  /** 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle. */
  mass?: number;
  /** In place of mass, which is what get gives. A compound may have both: this is for its shapes with none. In kg/m2. Default: 1. */
  density?: number;
  /** About the centre of mass. In kg m2. Default: from the shape and mass. */
  inertia?: number | false;
  /** In the body's frame. In m. Default: from the shape. */
  center_of_mass?: Vec2Input | false;
  /** Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone. Default: 0. */
  restitution?: number | false;
  /** Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone. Default: 0.4. */
  friction?: number | false;
  /** The largest braking torque over (radius * normal force). It combines as restitution does. Default: 0.05. */
  rolling_resistance?: number | false;
  /** Held at its centre, as by the command force. In N. Default: [0,0]. */
  force?: Vec2Input | false;
  /** Held, as by the command force. In N m. Default: 0. */
  torque?: number;
  /** How much gravity it feels. Default: 1. */
  gravity_scale?: number;
  /** Keeps it from turning. Default: false. */
  fixed_rotation?: boolean;
  /** Each tick holds its speed to this. In m/s. Default: none. */
  max_speed?: number | false;
  /** Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag. */
  drag?: number | false;
  /** The same for its spin. In 1/s. Default: the world's air_drag. */
  spin_drag?: number | false;
  /** A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2. Default: 0. */
  ground_friction?: number;
  /** It reports what overlaps it, and meets no body. Default: false. */
  sensor?: boolean;
  /** Two bodies meet if each one's category is in the other's mask. Default: 1. */
  category?: number;
  /** The categories that it meets. Default: all. */
  mask?: number;
  /** Shapes of one negative group never meet, and of one positive group always do, whatever their masks. Default: 0: none. */
  group?: number | false;
  /** It is solid only on the side that this points to. Default: none. */
  one_way?: Vec2Input | false;
  /** A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0. */
  surface_speed?: number;
  /** G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0. */
  attraction?: number;
  /** Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle. Default: none. */
  character?:
    | {
        /** It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8. */
        max_slope?: number;
        /** It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3. */
        step?: number;
        /** How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In m/s2. Default: 60. */
        accel?: number;
        /** The same in the air. In m/s2. Default: 20. */
        air_accel?: number;
      }
    | true
    | false;
  /** Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none. */
  name?: string | false;
  /** Up to 1 KiB that is given back as it came: a colour, a team. Default: none. */
  data?: unknown;
  /** It goes when this connection closes. Default: false. */
  temporary?: boolean;
  /** It cannot be grabbed. Default: false. */
  locked?: boolean;
  /** As get gives it. A new body is awake. */
  asleep?: boolean;
  /** As get gives it: whether a character stands. */
  grounded?: boolean;
  /** As get gives it while a character stands: on which body, or 0 for a wall. */
  ground?: number;
  /** As get gives it while a character stands: the direction out of the ground. */
  ground_normal?: Vec2Input;
}

/** One of the shapes to give a body. */
export interface ShapeFields {
  /** A body with a segment or chain cannot be dynamic. Default: circle. */
  shape?: "circle" | "box" | "polygon" | "capsule" | "segment" | "chain";
  /** In the body's frame. In m. Default: [0,0]. */
  pos?: Vec2Input;
  /** In the body's frame. In rad. Default: 0. */
  angle?: number;
  /** Of a circle or capsule, at least 1 mm. For other shapes, a rounding. In m. Default: 0.5 for a circle or capsule, else 0. */
  radius?: number;
  /** A box's width and height, at least 1 mm. In m. Default: [1,1]. */
  size?: Vec2Input;
  /** Between a capsule's end centres, along x. In m. Default: 1. */
  length?: number;
  /** Of a polygon, segment or chain, relative to this shape's pos and angle. In m. */
  points?: readonly Vec2Input[];
  /** The outlines that are cut out of a polygon. In m. Default: none. */
  holes?: readonly (readonly Vec2Input[])[] | false;
  /** Whether a chain's last point joins its first. Default: false. */
  loop?: boolean;
  /** The body's mass, if given, scales the masses of all its shapes. In kg/m2. Default: the body's. */
  density?: number;
  /** Bounce. Default: the body's. */
  restitution?: number | false;
  /** Against sliding. Default: the body's. */
  friction?: number | false;
  /** Against rolling. Default: the body's. */
  rolling_resistance?: number | false;
  /** A sensor adds no mass, unless all the shapes are sensors. Default: the body's. */
  sensor?: boolean;
  /** Two shapes meet if each one's category is in the other's mask. Default: the body's. */
  category?: number;
  /** The categories that it meets. Default: the body's. */
  mask?: number;
  /** 0 or false takes it out of the body's group. Default: the body's. */
  group?: number | false;
  /** In the body's frame. [0,0] or false makes it solid on all sides. Default: the body's. */
  one_way?: Vec2Input | false;
  /** A conveyor's speed, clockwise. In m/s. Default: the body's. */
  surface_speed?: number;
  /** Up to 1 KiB that is given back as it came. Default: none. */
  data?: unknown;
}

/** A link to add. */
export interface LinkFields {
  /** As get gives it. A new link has a new id. */
  id?: number;
  /** A rope is a rod that only pulls. From hinge on, they are the joints. Default: spring if frequency, stiffness or damping is given, else rod. */
  kind?: "rod" | "rope" | "spring" | "hinge" | "weld" | "slider" | "wheel" | "gear" | "pulley" | "motor";
  /** The body at one end. A gear takes its bodies from its links. */
  a?: Ref;
  /** The body at the other end. */
  b?: Ref;
  /** The world point at which a joint joins two bodies, in place of at_a and at_b. In m. Default: the pos of b. */
  at?: Vec2Input;
  /** A hinge or slider. A gear keeps travel_a + ratio * travel_b as it is, and goes when either link does. */
  link_a?: Ref;
  /** The other hinge or slider. */
  link_b?: Ref;
  /** Of a rod, rope or spring, at rest. Of a pulley, the most that length_a + ratio * length_b may be. In m. Default: the present distance. */
  length?: number;
  /** The angle of b against a that a weld or slider holds, and that a hinge's limits count from. In rad. Default: as the bodies stand. */
  angle?: number;
  /** The velocity that a motor drives towards: of b against a, or of a alone. In m/s. Default: [0,0]. */
  vel?: Vec2Input;
  /** The same for its spin. In rad/s. Default: 0. */
  spin?: number;
  /** A fixed world point, in place of the body b. In m. */
  anchor?: Vec2Input;
  /** Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at. */
  at_a?: Vec2Input;
  /** The same for the body b. In m. Default: [0,0]; for a joint, from at. */
  at_b?: Vec2Input;
  /** How far a rod or rope gives under load. In m/N. Default: 0. */
  compliance?: number;
  /** At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge, slider or weld has no spring. */
  frequency?: number | false;
  /** Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none. */
  stiffness?: number | false;
  /** Its spring's damping ratio; 1 is critical. Default: 0.5. */
  damping?: number;
  /** The turn or travel at which a joint's spring rests. Default: 0. */
  target?: number;
  /** Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In m2. Default: 0. */
  area?: number;
  /** The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor. */
  axis?: Vec2Input | false;
  /** Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default: none. */
  limits?:
    | {
        /** The least. */
        lower: number;
        /** The most. */
        upper: number;
      }
    | false;
  /** Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default: 0. */
  motor_speed?: number;
  /** The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no motor. */
  max_motor_force?: number;
  /** What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its size is at least 1e-6. Default: 1. */
  ratio?: number;
  /** The world point from which a pulley's body a hangs. In m. */
  over_a?: Vec2Input;
  /** The same for the body b. In m. */
  over_b?: Vec2Input;
  /** With which a link of the kind motor drives towards its vel. In N. Default: 0. */
  max_force?: number;
  /** With which it drives towards its spin. In N m. Default: 0. */
  max_torque?: number;
  /** The link breaks in a tick in which it bears more. In N. Default: none. */
  break_force?: number | false;
  /** Whether the two linked bodies still meet. Default: false. */
  collide?: boolean;
  /** Unique among the world's links. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none. */
  name?: string | false;
  /** As get gives it: a hinge's turn in rad, or a slider's or wheel's travel in m. A new hinge takes its whole turns from it. Default: 0. */
  travel?: number;
  /** As get gives it: the rate of travel. */
  travel_speed?: number;
  /** As get gives it: what it last bore, up to 1e15. In N. */
  force?: number;
  /** As get gives it. A new link is awake. */
  asleep?: boolean;
}

/** What every command takes. */
export interface SharedFields {
  /** Comes back in the reply. */
  id?: string | number;
  /** The world it is for. Default: the connection's current world. */
  world?: string;
}

/** What each command takes, and its reply if it succeeds. */
export interface Commands {
  /** Adds a body, or a list of bodies. */
  add: {
    fields: SharedFields &
      Omit<BodyFields, "id" | "asleep" | "grounded" | "ground" | "ground_normal"> & {
        /** In place of the other fields: a list of such objects, added all or none. */
        bodies?: readonly BodyFields[];
      };
    reply: Success & { tick: number; body?: number; bodies?: number[] };
  };
  /** Changes a body, or a link (length, angle, vel, spin, name, and the fields from anchor on), as if made that way. */
  set: {
    fields: SharedFields & {
      /** The body's id or name. */
      body?: Ref;
      /** Or the link's. */
      link?: Ref;
      /** A kinematic body follows its vel through everything. A segment or chain cannot be dynamic. Default: dynamic; static for a segment or chain. */
      type?: "dynamic" | "static" | "kinematic";
      /** Where it is. In m. Default: [0,0]. */
      pos?: PartialVec2;
      /** The velocity of its centre of mass. In m/s. Default: [0,0]. */
      vel?: PartialVec2;
      /** Counter-clockwise. It comes back in (-pi, pi]. In rad. Default: 0. */
      angle?: number;
      /** Counter-clockwise. In rad/s. Default: 0. */
      spin?: number;
      /** Of a circle or capsule, at least 1 mm. For other shapes, a rounding; for a compound, 0. In m. Default: 0.5 for a circle or capsule, else 0. */
      radius?: number;
      /** A box's width and height, at least 1 mm. In m. Default: [1,1]. */
      size?: PartialVec2;
      /** Of a rod, rope or spring; or between a capsule's end centres, in the range that add gives. In m. Default: 1. */
      length?: number;
      /** Of a polygon, segment or chain, relative to pos. In m. */
      points?: readonly Vec2Input[];
      /** The outlines that are cut out of a polygon. In m. Default: none. */
      holes?: readonly (readonly Vec2Input[])[] | false;
      /** Whether a chain's last point joins its first. Default: false. */
      loop?: boolean;
      /** In place of one shape, making the body a compound: up to 65,535 if it is static, else 1,024. */
      shapes?: readonly ShapeFields[];
      /** 0 means static. A new size keeps the mass. In kg. Default: from density; 1 for a particle. */
      mass?: number;
      /** In place of mass, which is what get gives. A compound may have both: this is for its shapes with none. In kg/m2. Default: 1. */
      density?: number;
      /** About the centre of mass. In kg m2. Default: from the shape and mass. */
      inertia?: number | false;
      /** In the body's frame. In m. Default: from the shape. */
      center_of_mass?: PartialVec2 | false;
      /** Bounce. Of two bodies the larger counts; given to a static or kinematic body, it decides alone. Default: 0. */
      restitution?: number | false;
      /** Of two bodies the geometric mean counts; given to a static or kinematic body, it decides alone. Default: 0.4. */
      friction?: number | false;
      /** The largest braking torque over (radius * normal force). It combines as restitution does. Default: 0.05. */
      rolling_resistance?: number | false;
      /** Held at its centre, as by the command force. In N. Default: [0,0]. */
      force?: PartialVec2 | false;
      /** Held, as by the command force. In N m. Default: 0. */
      torque?: number;
      /** How much gravity it feels. Default: 1. */
      gravity_scale?: number;
      /** Keeps it from turning. Default: false. */
      fixed_rotation?: boolean;
      /** Each tick holds its speed to this. In m/s. Default: none. */
      max_speed?: number | false;
      /** Its speed falls as exp(-drag * t). In 1/s. Default: the world's air_drag. */
      drag?: number | false;
      /** The same for its spin. In 1/s. Default: the world's air_drag. */
      spin_drag?: number | false;
      /** A steady slowing that stops it and never reverses it, for a table seen from above. In m/s2. Default: 0. */
      ground_friction?: number;
      /** It reports what overlaps it, and meets no body. Default: false. */
      sensor?: boolean;
      /** Two bodies meet if each one's category is in the other's mask. Default: 1. */
      category?: number;
      /** The categories that it meets. Default: all. */
      mask?: number;
      /** Shapes of one negative group never meet, and of one positive group always do, whatever their masks. Default: 0: none. */
      group?: number | false;
      /** It is solid only on the side that this points to. Default: none. */
      one_way?: PartialVec2 | false;
      /** A conveyor's speed, clockwise: its top carries a load to the right. In m/s. Default: 0. */
      surface_speed?: number;
      /** G times M: it pulls every dynamic body by the inverse square of distance. In m3/s2. Default: 0. */
      attraction?: number;
      /** Makes a dynamic box or capsule a character, for drive. It stands upright unless it is given an angle. Default: none. */
      character?:
        | {
            /** It stands still on a slope up to this, and slides off a steeper one. In rad. Default: 0.8. */
            max_slope?: number;
            /** It walks up steps up to this, and keeps to the ground going down them. In m. Default: 0.3. */
            step?: number;
            /** How fast it takes up a drive on the ground, or with no gravity. It pushes with its mass times this. In m/s2. Default: 60. */
            accel?: number;
            /** The same in the air. In m/s2. Default: 20. */
            air_accel?: number;
          }
        | true
        | false;
      /** Unique among the world's bodies. It serves in place of the id. Up to 256 bytes of UTF-8. Default: none. */
      name?: string | false;
      /** Up to 1 KiB that is given back as it came: a colour, a team. Default: none. */
      data?: unknown;
      /** It goes when this connection closes. Default: false. */
      temporary?: boolean;
      /** It cannot be grabbed. Default: false. */
      locked?: boolean;
      /** A fixed world point, in place of the body b. In m. */
      anchor?: PartialVec2;
      /** Where the link holds the body a, in that body's own frame. In m. Default: [0,0]; for a joint, from at. */
      at_a?: PartialVec2;
      /** The same for the body b. In m. Default: [0,0]; for a joint, from at. */
      at_b?: PartialVec2;
      /** How far a rod or rope gives under load. In m/N. Default: 0. */
      compliance?: number;
      /** At which its spring rings, whatever the masses. It makes a weld soft. In Hz. Default: 2; a hinge, slider or weld has no spring. */
      frequency?: number | false;
      /** Of its spring, in place of frequency: N/m, or N m/rad for a turn. Default: none. */
      stiffness?: number | false;
      /** Its spring's damping ratio; 1 is critical. Default: 0.5. */
      damping?: number;
      /** The turn or travel at which a joint's spring rests. Default: 0. */
      target?: number;
      /** Links that run from a to b counter-clockwise round a closed ring keep the sum of their areas inside it. In m2. Default: 0. */
      area?: number;
      /** The direction of travel, in the frame of a; with an anchor, of the world. For a motor, the one direction of its force, always in the frame of a. Default: [1,0] for a slider, [0,1] for a wheel, none for a motor. */
      axis?: PartialVec2 | false;
      /** Of a hinge's turn in rad, which may span many turns, or a slider's or wheel's travel in m. Default: none. */
      limits?:
        | {
            /** The least. */
            lower: number;
            /** The most. */
            upper: number;
          }
        | false;
      /** Of b against a, or of a against an anchor: rad/s counter-clockwise, or m/s for a slider. Default: 0. */
      motor_speed?: number;
      /** The motor's strength: N m, or N for a slider. With no motor_speed it is a brake. Default: 0: no motor. */
      max_motor_force?: number;
      /** What the travel of link_b counts for in a gear, or the length to b in a pulley, where it is positive. Its size is at least 1e-6. Default: 1. */
      ratio?: number;
      /** The world point from which a pulley's body a hangs. In m. */
      over_a?: PartialVec2;
      /** The same for the body b. In m. */
      over_b?: PartialVec2;
      /** With which a link of the kind motor drives towards its vel. In N. Default: 0. */
      max_force?: number;
      /** With which it drives towards its spin. In N m. Default: 0. */
      max_torque?: number;
      /** The link breaks in a tick in which it bears more. In N. Default: none. */
      break_force?: number | false;
      /** Whether the two linked bodies still meet. Default: false. */
      collide?: boolean;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number };
  };
  /** Removes a body, with its links and grabs, or a link, with its gears. */
  remove: {
    fields: SharedFields & {
      /** The body's id or name. */
      body?: Ref;
      /** Or the link's. */
      link?: Ref;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number };
  };
  /** Gives a dynamic body an impulse. */
  push: {
    fields: SharedFields & {
      /** The body's id or name. */
      body: Ref;
      /** Its velocity changes by this over its mass, and must stay within 10 km/s. In N s. Default: [0,0]. */
      impulse?: Vec2Input;
      /** A world point. In m. Default: its centre. */
      at?: Vec2Input;
      /** Counter-clockwise. In N m s. Default: 0. */
      angular?: number;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number };
  };
  /** Pushes each dynamic body in range away from a point. */
  explode: {
    fields: SharedFields & {
      /** The centre of the blast. In m. */
      pos: Vec2Input;
      /** The push fades to 0 at this distance. In m. */
      radius: number;
      /** For each metre of outline that faces the blast. A negative one pulls. In N s/m. */
      impulse: number;
      /** Only shapes with a category in it. Default: all. */
      mask?: number;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number };
  };
  /** Holds a force or a torque on a dynamic body, each until it is replaced. */
  force: {
    fields: SharedFields & {
      /** The body's id or name. */
      body: Ref;
      /** Acts at the centre. In N. Default: as it is. */
      force?: Vec2Input | false;
      /** Counter-clockwise. In N m. Default: as it is. */
      torque?: number;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number };
  };
  /** Makes a character walk, jump or drop. One that changes nothing wakes nothing. */
  drive: {
    fields: SharedFields & {
      /** The character's id or name. */
      body: Ref;
      /** To the right, along the ground and relative to it. It is held until it is replaced. In m/s. Default: as it is. */
      speed?: number;
      /** A speed upwards, given once, and only on the ground or within 0.1 s of walking off it. In m/s. Default: 0: none. */
      jump?: number;
      /** On a one-way ledge it falls through, in place of any jump. Default: false. */
      drop?: boolean;
      /** In place of speed, for a character that feels no gravity. It is held too. In m/s. Default: as it is. */
      vel?: Vec2Input;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number; jumped?: boolean };
  };
  /** Joins two bodies, or a body and a fixed point, by a rod, rope, spring or joint. */
  link: {
    fields: SharedFields &
      Omit<LinkFields, "id" | "force" | "asleep"> & {
        /** In place of the other fields: a list of such objects, added all or none. */
        links?: readonly LinkFields[];
      };
    reply: Success & { tick: number; link?: number; links?: number[] };
  };
  /** Takes hold of a dynamic body, until it is released or this connection closes. */
  grab: {
    fields: SharedFields & {
      /** The body's id or name. Default: the dynamic body under at. */
      body?: Ref;
      /** The world point to take hold at. In m. */
      at?: Vec2Input;
      /** Or that point in the body's own frame. In m. Default: [0,0]. */
      local?: Vec2Input;
      /** Where the point is held. In m. Default: where the point is. */
      to?: Vec2Input;
      /** How stiff the hold is. It is critically damped. In Hz. Default: 8. */
      frequency?: number;
      /** The hardest that it pulls. In N. Default: its mass times 1,000 m/s2. */
      max_force?: number | false;
    };
    reply: Success & { tick: number; grab: number; body: number };
  };
  /** Moves a grab's target, or sends a kinematic body somewhere, where it stops. */
  move: {
    fields: SharedFields & {
      /** The grab's id. Default: this connection's latest. */
      grab?: Ref;
      /** Or a kinematic body, which carries and hits things. */
      body?: Ref;
      /** The world point to go to. In m. */
      to: Vec2Input;
      /** How long the body takes. Default: 1. */
      ticks?: number;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number };
  };
  /** Ends a grab. */
  release: {
    fields: SharedFields & {
      /** The grab's id. Default: this connection's latest. */
      grab?: Ref;
      /** The body leaves with this: a throw. In m/s. Default: the body's own. */
      vel?: Vec2Input;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number };
  };
  /** Adds a row of beads, joined by links that only pull. */
  rope: {
    fields: SharedFields & {
      /** Where it starts. In m. */
      from: Vec2Input;
      /** Where it ends. In m. */
      to: Vec2Input;
      /** A body to tie it to, at the point from. */
      a?: Ref;
      /** A body to tie it to, at the point to. */
      b?: Ref;
      /** The ends that are fixed where they are. Default: neither. */
      pin?: readonly ("from" | "to")[];
      /** How many links. Default: 20. */
      segments?: number;
      /** More leaves it slack. In m. Default: the distance between its ends. */
      length?: number;
      /** Of each bead. In m. Default: a third of the distance between beads. */
      radius?: number;
      /** Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1. */
      mass?: number;
      /** How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble. */
      compliance?: number;
      /** It tears wherever a link bears more. In N. Default: none. */
      break_force?: number | false;
      /** This and the rest are given to each body, as by add. In m/s. Default: [0,0]. */
      vel?: Vec2Input;
      /** Its grip. Default: 0.4. */
      friction?: number | false;
      /** Calms it. In 1/s. Default: the world's air_drag. */
      drag?: number | false;
      /** What it is, for masks. Default: 1. */
      category?: number;
      /** The categories that it meets. Default: all. */
      mask?: number;
      /** Up to 1 KiB that is given back as it came. Default: none. */
      data?: unknown;
      /** It goes when this connection closes. Default: false. */
      temporary?: boolean;
    };
    reply: Success & { tick: number; bodies: number[]; links: number[] };
  };
  /** Adds a grid of knots, row by row from the top left, joined by rods. */
  cloth: {
    fields: SharedFields & {
      /** Its centre. Each of its bodies must lie within 100 km of the origin. In m. Default: [0,0]. */
      pos?: Vec2Input;
      /** Its width and height. In m. Default: [2,2]. */
      size?: Vec2Input;
      /** Knots across. Default: 10. */
      columns?: number;
      /** Knots down. Default: 10. */
      rows?: number;
      /** Which knots are static: the top row, its two ends, or none. Default: top. */
      pin?: "top" | "corners" | "none";
      /** Makes the knots circles, so that they meet dynamic bodies. In m. Default: none: they are particles. */
      radius?: number;
      /** Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1. */
      mass?: number;
      /** How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble. */
      compliance?: number;
      /** It tears wherever a link bears more. In N. Default: none. */
      break_force?: number | false;
      /** This and the rest are given to each body, as by add. In m/s. Default: [0,0]. */
      vel?: Vec2Input;
      /** Its grip. Default: 0.4. */
      friction?: number | false;
      /** Calms it. In 1/s. Default: the world's air_drag. */
      drag?: number | false;
      /** What it is, for masks. Default: 1. */
      category?: number;
      /** The categories that it meets. Default: all. */
      mask?: number;
      /** Up to 1 KiB that is given back as it came. Default: none. */
      data?: unknown;
      /** It goes when this connection closes. Default: false. */
      temporary?: boolean;
    };
    reply: Success & { tick: number; bodies: number[]; links: number[] };
  };
  /** Adds a ring of beads, counter-clockwise, that keeps its area. */
  blob: {
    fields: SharedFields & {
      /** Its centre. Each of its bodies must lie within 100 km of the origin. In m. Default: [0,0]. */
      pos?: Vec2Input;
      /** To the outside of its beads. In m. Default: 1. */
      radius?: number;
      /** How many beads, and links. Default: 24. */
      segments?: number;
      /** Of the whole, shared evenly. Each body needs at least 1e-6 kg. In kg. Default: 1. */
      mass?: number;
      /** How far each link gives under load. In m/N. Default: 0; for a blob, enough to wobble. */
      compliance?: number;
      /** It tears wherever a link bears more. In N. Default: none. */
      break_force?: number | false;
      /** This and the rest are given to each body, as by add. In m/s. Default: [0,0]. */
      vel?: Vec2Input;
      /** Its grip. Default: 0.4. */
      friction?: number | false;
      /** Calms it. In 1/s. Default: the world's air_drag. */
      drag?: number | false;
      /** What it is, for masks. Default: 1. */
      category?: number;
      /** The categories that it meets. Default: all. */
      mask?: number;
      /** Up to 1 KiB that is given back as it came. Default: none. */
      data?: unknown;
      /** It goes when this connection closes. Default: false. */
      temporary?: boolean;
    };
    reply: Success & { tick: number; bodies: number[]; links: number[] };
  };
  /** Gives a body or a link, exactly. */
  get: {
    fields: SharedFields & {
      /** The body's id or name. */
      body?: Ref;
      /** Or the link's. */
      link?: Ref;
    };
    reply: Success & { tick: number; body?: Body; link?: Link };
  };
  /** Gives the whole world, exactly. */
  snapshot: {
    fields: SharedFields;
    reply: Success & { tick: number; time: number; bodies: Body[]; links: Link[]; grabs: Grab[]; players?: string[] };
  };
  /** Gives a world's counts, energy, momentum and hash. */
  stats: {
    fields: SharedFields;
    reply: Success & {
      tick: number;
      time: number;
      body_count: number;
      awake_count: number;
      link_count: number;
      contact_count: number;
      contacts_skipped: number;
      kinetic: number;
      potential: number;
      momentum: Vec2;
      angular_momentum: number;
      asleep: boolean;
      hash: string;
      tick_cost?: number;
    };
  };
  /** Finds the bodies that overlap a point, a box, a circle or another body. */
  query: {
    fields: SharedFields & {
      /** A world point. In m. */
      point?: Vec2Input;
      /** Or an upright box. */
      box?: {
        /** Its lower left corner. In m. */
        min: Vec2Input;
        /** Its upper right one. In m. */
        max: Vec2Input;
      };
      /** Or a circle. */
      circle?: {
        /** Its centre. In m. */
        pos: Vec2Input;
        /** Its radius. In m. */
        radius: number;
      };
      /** Or a body: finds the others within 1 mm of it. */
      touching?: Ref;
      /** Only shapes with a category in it. Default: all. */
      mask?: number;
    };
    reply: Success & { tick: number; bodies: number[] };
  };
  /** Finds the first thing on a line. It passes sensors, and bodies that contain from. */
  raycast: {
    fields: SharedFields & {
      /** Where the line starts. In m. */
      from: Vec2Input;
      /** Where it ends. In m. */
      to: Vec2Input;
      /** Sweeps a circle along the line. A hit's point is on the surface, and its fraction is the centre's. In m. Default: 0. */
      radius?: number;
      /** Only shapes with a category in it. Default: all. */
      mask?: number;
      /** The bodies to pass. Default: none. */
      ignore?: readonly Ref[] | false;
      /** Also gives the first hit on each shape in the way. Default: false. */
      all?: boolean;
    };
    reply: Success & { tick: number; hit: Hit | null; hits?: Hit[] };
  };
  /** Gives the points at which a body touched others in the last tick, also while asleep. */
  contacts: {
    fields: SharedFields & {
      /** The body's id or name. */
      body: Ref;
    };
    reply: Success & { tick: number; contacts: Contact[] };
  };
  /** Makes a world, which becomes current. With no world, it takes the name in the URL, or makes one up. */
  create: {
    fields: SharedFields & {
      /** A built-in scene's name, as hello lists them; a saved scene; or a list of commands. Settings given here overrule the scene's. Default: none. */
      scene?: unknown;
      /** y is up. In m/s2. Default: [0,-9.81]. */
      gravity?: Vec2Input;
      /** Four solid walls. Default: none. */
      bounds?:
        | {
            /** The lower left corner. In m. */
            min: Vec2Input;
            /** The upper right corner. In m. */
            max: Vec2Input;
            /** The walls that are left out. Default: none. */
            open?: readonly ("left" | "right" | "bottom" | "top")[] | false;
          }
        | false;
      /** Speeds fall as exp(-air_drag * t). In 1/s. Default: 0. */
      air_drag?: number;
      /** Ticks a second. In 1/s. Default: 60. */
      rate?: number;
      /** In a tick. Default: 4. */
      substeps?: number;
      /** The most passes over the links in a substep. Default: 16. */
      iterations?: number;
      /** Slower contacts do not bounce. In m/s. Default: the speed that gravity adds in 0.02 s. */
      bounce_threshold?: number | false;
      /** Whether bodies that are still for 1 s sleep. Default: true. */
      sleep?: boolean;
      /** Only step moves a paused world. Default: false. */
      paused?: boolean;
      /** How far back rewind can go. In s. Default: 0. */
      history?: number;
      /** How long a player whose connections have all closed stays in the game. In s. Default: 10. */
      grace?: number;
      /** Whether clients may predict. One that does knows the whole world, and the source of its rules. Default: true. */
      prediction?: boolean;
      /** Where the rules' math.random starts. Giving it starts that again. Default: 0. */
      seed?: number;
      /** The Lua instructions that the rules may run in a tick, with what they call charged too. Default: 1000000. */
      rules_budget?: number;
      /** What the rules' state, and all that one call of them makes, may take. In bytes. Default: 33554432. */
      rules_memory?: number;
      /** Takes memory for this much now, and refuses more. Default: it grows as needed. */
      capacity?:
        | {
            /** The most bodies. Default: the server's limit. */
            bodies?: number;
            /** The most links. Default: the server's limit. */
            links?: number;
          }
        | false;
      /** A world that is replaced keeps its subscribers, and begins a new epoch. Default: error. */
      if_exists?: "error" | "use" | "replace";
      /** It is never stored, and goes when it is no connection's current world and has no subscriber. Default: false. */
      temporary?: boolean;
    };
    reply: Success & { tick: number; world: string; created: boolean; inexact?: string };
  };
  /** Makes a world this connection's current one. */
  use: {
    fields: SharedFields;
    reply: Success & { tick: number; world: string };
  };
  /** Changes a world's settings, and wakes its bodies. */
  configure: {
    fields: SharedFields & {
      /** y is up. In m/s2. Default: [0,-9.81]. */
      gravity?: Vec2Input;
      /** Four solid walls. Default: none. */
      bounds?:
        | {
            /** The lower left corner. In m. */
            min: Vec2Input;
            /** The upper right corner. In m. */
            max: Vec2Input;
            /** The walls that are left out. Default: none. */
            open?: readonly ("left" | "right" | "bottom" | "top")[] | false;
          }
        | false;
      /** Speeds fall as exp(-air_drag * t). In 1/s. Default: 0. */
      air_drag?: number;
      /** Ticks a second. In 1/s. Default: 60. */
      rate?: number;
      /** In a tick. Default: 4. */
      substeps?: number;
      /** The most passes over the links in a substep. Default: 16. */
      iterations?: number;
      /** Slower contacts do not bounce. In m/s. Default: the speed that gravity adds in 0.02 s. */
      bounce_threshold?: number | false;
      /** Whether bodies that are still for 1 s sleep. Default: true. */
      sleep?: boolean;
      /** Only step moves a paused world. Default: false. */
      paused?: boolean;
      /** How far back rewind can go. In s. Default: 0. */
      history?: number;
      /** How long a player whose connections have all closed stays in the game. In s. Default: 10. */
      grace?: number;
      /** Whether clients may predict. One that does knows the whole world, and the source of its rules. Default: true. */
      prediction?: boolean;
      /** Where the rules' math.random starts. Giving it starts that again. Default: 0. */
      seed?: number;
      /** The Lua instructions that the rules may run in a tick, with what they call charged too. Default: 1000000. */
      rules_budget?: number;
      /** What the rules' state, and all that one call of them makes, may take. In bytes. Default: 33554432. */
      rules_memory?: number;
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number; settings?: Settings };
  };
  /** Wakes every body. */
  wake: {
    fields: SharedFields;
    reply: Success & { tick: number };
  };
  /** Destroys a world other than main. */
  destroy: {
    fields: SharedFields;
    reply: Success & { tick: number };
  };
  /** Stops a world's clock, or ends another connection's step. */
  pause: {
    fields: SharedFields;
    reply: Success & { tick: number };
  };
  /** Starts a world's clock. */
  resume: {
    fields: SharedFields;
    reply: Success & { tick: number };
  };
  /** Pauses a world and runs ticks in it, as one act. */
  step: {
    fields: SharedFields & {
      /** How many; with until, the most. Default: 1; with until, the limit. */
      ticks?: number;
      /** The length of each tick. In s. Default: 1 / rate. */
      dt?: number;
      /** Stops early, once the world sleeps. */
      until?: "asleep";
      /** The bodies to give in the reply, or true for all that are not static. Default: none. */
      observe?: readonly Ref[] | true | false;
    };
    reply: Success & { tick: number; time: number; hash: string; asleep: boolean; bodies?: Motion[] };
  };
  /** Runs commands between the same two ticks, all or none. */
  batch: {
    fields: SharedFields & {
      /** Commands on this world's bodies, links, grabs and settings. Each sees those before it. */
      commands: readonly Command[];
      /** Runs it when the world is at this tick, so that the next is the first to show it. Default: now. */
      at_tick?: number;
    };
    reply: Success & { tick: number; applies_at?: number; ticket?: number; results?: Record<string, unknown>[] };
  };
  /** Makes the present state the one that reset returns to. */
  mark: {
    fields: SharedFields;
    reply: Success & { tick: number };
  };
  /** Returns to the last mark or load, or to the world as it was created. */
  reset: {
    fields: SharedFields;
    reply: Success & { tick: number; epoch: number };
  };
  /** Gives the world as a scene, from which it goes on bit for bit. */
  save: {
    fields: SharedFields & {
      /** Gives the state that a rewind to this tick would, and leaves the world as it is. Default: now. */
      tick?: number;
      /** Or gives the state that reset returns to. Default: false. */
      mark?: boolean;
    };
    reply: Success & { tick: number; scene: Record<string, unknown> };
  };
  /** Replaces all that is in a world by a scene, and marks it there. */
  load: {
    fields: SharedFields & {
      /** What save gave, a built-in scene's name, or a list of commands. */
      scene: unknown;
      /** Leaves the state that reset returns to as it is. Default: false. */
      keep_mark?: boolean;
    };
    reply: Success & { tick: number; epoch: number; inexact?: string };
  };
  /** Makes a paused copy of a world, marked where it starts. The current world stays. */
  fork: {
    fields: SharedFields & {
      /** The copy's name. Default: made up. */
      as?: string;
    };
    reply: Success & { tick: number; world: string };
  };
  /** Takes a world back to how it reached an earlier tick, and forgets what came after. */
  rewind: {
    fields: SharedFields & {
      /** A tick within the last history seconds. */
      tick: number;
      /** A command that is tried at that tick, to no effect. If it is refused, so is the rewind. Default: none. */
      if_accepted?: unknown;
    };
    reply: Success & { tick: number; epoch: number };
  };
  /** Fails unless a field of a body, of a link, of the stats or of the rules' state is as given. */
  expect: {
    fields: SharedFields & {
      /** The body's id or name. */
      body?: Ref;
      /** Or the link's. */
      link?: Ref;
      /** As get gives it, or with no body or link as stats does: mass, pos.y, data.team, hash. Or a part of the rules' state: state.score.ann. Up to 120 bytes of UTF-8. */
      field: string;
      /** What it must be: a number, a vector or any other value. */
      equals?: unknown;
      /** How far each number may be from equals. Default: 0. */
      within?: number;
      /** It must be greater. */
      above?: number;
      /** It must be less. */
      below?: number;
    };
    reply: Success & { tick: number; actual: unknown };
  };
  /** Lists the commands that wait for their at_tick. A player sees only its own. */
  waiting: {
    fields: SharedFields & {
      /** Only those of the player with this number. Default: everyone. */
      player?: number;
      /** Or of the one whose token was issued with this name. Up to 64 bytes of UTF-8. */
      player_name?: string;
    };
    reply: Success & {
      tick: number;
      waiting: {
        ticket: number;
        client: number;
        player?: number;
        player_name?: string;
        command: Record<string, unknown>;
      }[];
    };
  };
  /** Fails commands that wait for their at_tick. A player cancels only its own. */
  cancel: {
    fields: SharedFields & {
      /** One command, by the number that its reply gave. */
      ticket?: number;
      /** Or all those of the player with this number. */
      player?: number;
      /** Or of the one whose token was issued with this name. Up to 64 bytes of UTF-8. */
      player_name?: string;
      /** Or all of them. Default: false. */
      all?: boolean;
    };
    reply: Success & { tick: number; cancelled: number };
  };
  /** Sends a world event, then changes, snapshots and the events asked for. */
  subscribe: {
    fields: SharedFields & {
      /** Snapshots a second of world time, one a tick at most; 0 for none. In 1/s. Default: the world's rate. */
      rate?: number;
      /** The events to send as well. Default: none. */
      events?:
        | readonly (
            | "collide"
            | "separate"
            | "sensor"
            | "break"
            | "sleep"
            | "join"
            | "leave"
            | "player_join"
            | "player_leave"
            | "rules"
            | "state"
          )[]
        | false;
      /** No collide is sent for a slower approach. In m/s. Default: 0. */
      min_speed?: number;
      /** Only these bodies' events. Default: all. */
      bodies?: readonly Ref[] | false;
      /** Snapshots show only the bodies whose pos is in this box, and tell which entered and left. Default: everywhere. */
      region?:
        | {
            /** The lower left corner. In m. */
            min: Vec2Input;
            /** The upper right corner. In m. */
            max: Vec2Input;
          }
        | false;
      /** Of snapshots. All other messages are JSON. With inputs, a client that predicts is sent the exact state and then what was done to it, in place of all that follows from that. Default: json. */
      format?: "json" | "binary" | "inputs";
      /** Whether a snapshot lists only the bodies that changed since the last one sent. Default: false. */
      delta?: boolean;
      /** The numbers in a snapshot are multiples of this. In m. Default: 0.0001 for JSON, 0.001 for binary. */
      precision?: number;
      /** Leaves out defaults, and from a change all that is as it was or outside the region. A large world event comes in parts. Default: false. */
      lean?: boolean;
    };
    reply: Success & { tick: number };
  };
  /** Ends this connection's subscription to a world, if it has one. */
  unsubscribe: {
    fields: SharedFields;
    reply: Success & { tick: number };
  };
  /** Enters a world's game as a player. Joining again changes nothing. */
  join: {
    fields: SharedFields & {
      /** A name to play under, of up to 64 bytes. An admin may give several, one by one. Up to 64 bytes of UTF-8. Default: the name in this connection's token. */
      player?: string;
    };
    reply: Success & { tick: number; player_name: string };
  };
  /** Takes a player out of a world's game. */
  leave: {
    fields: SharedFields & {
      /** An admin may name any player. Up to 64 bytes of UTF-8. Default: this connection's player. */
      player?: string;
    };
    reply: Success & { tick: number; player_name: string };
  };
  /** Gives a player's input, which holds for at least one tick, and until it is replaced. */
  input: {
    fields: SharedFields & {
      /** Up to 1 KiB, such as the keys that are held. */
      data: unknown;
      /** It holds from when the world leaves this tick, which is at most 2 s ahead. Default: now. */
      at_tick?: number;
      /** An admin may name any player. Up to 64 bytes of UTF-8. Default: this connection's player. */
      player?: string;
    };
    reply: Success & { tick: number; applies_at: number; replaced?: true };
  };
  /** Sends a message event to a world's subscribers, in order with the rest, or to its rules. */
  emit: {
    fields: SharedFields & {
      /** Up to 64 KiB: scores, chat, a move in a game. */
      data: unknown;
      /** The sender. An admin may name any player. Up to 64 bytes of UTF-8. Default: this connection's player, if it has one. */
      player?: string;
      /** "rules", or a list of players' names. Default: every subscriber. */
      to?: unknown;
    };
    reply: Success & { tick: number };
  };
  /** Gives a world a Lua script that runs inside its ticks, or shows the one that it has. */
  rules: {
    fields: SharedFields & {
      /** A Lua 5.4 script of up to 1 MiB. New rules keep the state and the timers; false takes all away. Up to 1048576 bytes of UTF-8. Default: as it is. */
      source?: string | false;
      /** What errors call the script. No file is opened. Up to 256 bytes of UTF-8. Default: rules. */
      file?: string;
    };
    reply: Success & { tick: number; source?: string | false; file?: string; last_error?: RulesError };
  };
  /** Gives what a world's rules keep in their table state. */
  state: {
    fields: SharedFields;
    reply: Success & {
      tick: number;
      state: State;
      has_rules: boolean;
      input?: Record<string, "boolean" | [number, number]>;
    };
  };
  /** Shows a token, and says what this server is. */
  hello: {
    fields: SharedFields & {
      /** Decides what this connection may do. A server with no tokens takes any. Up to 256 bytes of UTF-8. Default: the one shown before. */
      token?: string;
    };
    reply: Success & {
      version: string;
      protocol: number;
      physics: number;
      kernel: string;
      client: number;
      limits: Record<string, number>;
      scenes: string[];
      role: string;
      player?: number;
      player_name?: string;
    };
  };
  /** Makes a player's token: for world, if given, else for all of this token's worlds. */
  issue: {
    fields: SharedFields & {
      /** A name, written as a world's is. All tokens for one name own the same bodies. */
      player: string;
      /** The role input may watch, join, leave, give input and emit to the rules. Default: play. */
      role?: "play" | "input" | "watch";
      /** For how long from now it lets a connection in. One that is in by then stays. In s. Default: never. */
      expires?: number;
    };
    reply: Success & { player: number; player_name: string; token: string };
  };
  /** Answers at once. */
  ping: {
    fields: SharedFields;
    reply: Success & { tick?: number; time?: number };
  };
  /** Lists the worlds, by name. */
  worlds: {
    fields: SharedFields;
    reply: Success & {
      worlds: {
        world: string;
        tick: number;
        body_count: number;
        subscriber_count: number;
        paused: boolean;
        asleep: boolean;
      }[];
    };
  };
  /** Lists the commands, or explains one. */
  help: {
    fields: SharedFields & {
      /** The command to explain. Up to 64 bytes of UTF-8. Default: all. */
      command?: string;
    };
    reply: Success & {
      commands?: { name: string; summary: string }[];
      command?: string;
      summary?: string;
      fields?: Record<string, unknown>[];
      reply?: string;
      example?: Record<string, unknown>;
    };
  };
}
