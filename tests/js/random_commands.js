// Random commands for a small paused world. Values come from short lists, so that many edits change nothing or bring a
// default back. Some of the commands are refused.

const place = (random) => [random.real(-8, 8), random.real(0.5, 10)];
const TRIANGLE = [
  [0, 0],
  [2, 0],
  [0, 2],
];
const HOLE = TRIANGLE.map(([x, y]) => [0.2 + x / 4, 0.2 + y / 4]);

const OUTLINES = [
  {},
  { radius: 0.3 },
  { shape: "box" },
  { shape: "box", size: [2, 0.5], radius: 0.5 },
  { shape: "capsule" },
  { shape: "capsule", length: 2, radius: 0.2 },
  { shape: "polygon", points: TRIANGLE },
  { shape: "polygon", points: TRIANGLE, holes: [HOLE] },
  { shape: "segment", points: TRIANGLE.slice(1) },
  { shape: "chain", points: TRIANGLE },
  { shape: "chain", points: TRIANGLE, loop: true },
];

const CHARACTERS = [
  { shape: "box", character: true },
  { shape: "capsule", character: { accel: 30 } },
];

/** They edit inside ticks, and some of their calls fail after an edit, which is then undone. */
const RULES = `function on_tick()
  if math.random(8) > 1 then return end
  local body = math.random(12)
  pcall(world.set, { body = body, data = math.random(2), drag = math.random(2) })
  if math.random(4) == 1 then world.remove{ body = world.add{ pos = { 0, 5 } }.body - math.random(0, 1) } end
  world.push{ body = body, impulse = { 0, 1 } }
end`;

const BODY_FIELDS = {
  type: ["dynamic", "dynamic", "static", "kinematic"],
  vel: [
    [0, 0],
    [6, 3],
    [-7, 0],
  ],
  angle: [0, 1],
  spin: [0, 2],
  radius: [0.5, 0.25],
  size: [
    [1, 1],
    [1, 2],
  ],
  loop: [true, false],
  holes: [[HOLE], false],
  mass: [0, 1, 3],
  inertia: [2, false],
  center_of_mass: [[0.1, 0], false],
  friction: [0.4, 1, false],
  restitution: [0, 0.5, false],
  force: [[1, 0], false],
  gravity_scale: [0, 1],
  fixed_rotation: [true, false],
  max_speed: [0, 9, false],
  sensor: [true, false],
  mask: [-1, 3],
  group: [-1, false],
  one_way: [[0, 1], false],
  name: ["ann", "bob", false],
  data: [0, "", { team: false }, false],
  locked: [true, false],
  character: [true, { step: 0.5 }, false],
};

const LINK_FIELDS = {
  length: [1, 3],
  frequency: [2, 5, false],
  stiffness: [50, false],
  damping: [0.5, 1],
  limits: [{ lower: 0, upper: 0 }, { lower: -1, upper: 1 }, false],
  motor_speed: [0, 2],
  max_motor_force: [0, 9],
  axis: [[1, 0], false],
  at_a: [
    [0, 0],
    [0.2, 0],
  ],
  break_force: [5, 1e6, false],
  collide: [true, false],
  name: ["tie", false],
};

const SETTINGS = {
  air_drag: [0, 0.5],
  sleep: [true, false],
  bounce_threshold: [0, 1, false],
  bounds: [false, { min: [-10, 0], max: [10, 20] }, { min: [-10, 0], max: [10, 20], open: ["top"] }],
};

function someOf(random, fields, most) {
  const names = Array.from({ length: random.whole(1, most) }, () => random.pick(Object.keys(fields)));
  return Object.fromEntries(names.map((name) => [name, random.pick(fields[name])]));
}

function randomShapes(random) {
  const own = [{}, {}, { pos: [1, 0], angle: 1 }, { sensor: false }, { friction: 0.4 }, { data: 7 }];
  return Array.from({ length: random.whole(1, 2) }, () => ({ ...random.pick(OUTLINES), ...random.pick(own) }));
}

function randomBody(random) {
  const outline = random.pick([...OUTLINES, ...CHARACTERS, { shape: "particle" }, { shapes: randomShapes(random) }]);
  return { ...someOf(random, BODY_FIELDS, 2), ...outline, pos: random.pick([[0, 0], place(random), place(random)]) };
}

function randomEdit(random, world) {
  const [body, other, link, grab] = [world.bodies, world.bodies, world.links, world.grabs].map(
    (all) => random.pick([...all.keys()]) ?? 1,
  );
  const character = random.pick([...world.bodies.values()].filter((each) => each.character))?.id ?? body;
  const set = () => ({ cmd: "set", body, ...someOf(random, BODY_FIELDS, 2) });
  const setLink = () => ({ cmd: "set", link, ...someOf(random, LINK_FIELDS, 1) });
  const add = () => ({ cmd: "add", ...randomBody(random) });
  const grabOrMove = () => (world.grabs.size > 0 ? { cmd: "move", grab, to: place(random) } : { cmd: "grab", body });
  const kind = random.pick(["rod", "rope", "spring", "hinge", "weld", "slider", "wheel", "motor"]);
  const edits = [
    ...[add, add, set, set, set, set, setLink, setLink],
    () => ({ ...set(), pos: place(random) }),
    () => ({ cmd: "set", body, pos: place(random) }),
    () => ({ cmd: "set", body, shapes: randomShapes(random) }),
    () => ({ cmd: "drive", body: character, speed: random.real(-6, 6), jump: 5 }),
    () => ({ cmd: "set", body: character, ...random.pick([{ character: false }, someOf(random, BODY_FIELDS, 1)]) }),
    () => ({ cmd: "push", body, impulse: [random.real(-9, 9), 5] }),
    () => ({ cmd: "link", kind, a: body, ...random.pick([{ b: other }, { anchor: place(random) }]) }),
    () => ({ cmd: "remove", ...random.pick([{ body }, { body }, { link }]) }),
    () => ({ cmd: "configure", ...someOf(random, SETTINGS, 2) }),
    ...[grabOrMove, grabOrMove],
  ];
  return (world.bodies.size < 4 ? add : random.pick(edits))();
}

/** @param world A client whose mirror has the ids to choose from. */
export function randomCommand(random, world) {
  const roll = random.whole(0, 49);
  if (roll < 3) return [{ cmd: "mark" }, { cmd: "reset" }, { cmd: "rewind", tick: random.whole(0, world.tick) }][roll];
  if (roll < 5) return { cmd: "rules", source: random.pick([RULES, false]) };
  if (roll < 15) return { cmd: "step", ticks: random.pick([1, 20, 90]) };
  if (roll < 20) return { cmd: "batch", commands: [randomEdit(random, world), randomEdit(random, world)] };
  return randomEdit(random, world);
}

export function randomRegion(random) {
  const [x, y] = [random.pick([-9, -2, 0]), random.pick([-1, 2])];
  return { min: [x, y], max: [x + 8, y + 6] };
}
