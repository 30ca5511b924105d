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
  const outline = random.pick([...OUTLINES, { shape: "particle" }, { shapes: randomShapes(random) }]);
  return { ...someOf(random, BODY_FIELDS, 2), ...outline, pos: random.pick([[0, 0], place(random), place(random)]) };
}

function randomEdit(random, world) {
  const [body, other, link, grab] = [world.bodies, world.bodies, world.links, world.grabs].map(
    (all) => random.pick([...all.keys()]) ?? 1,
  );
  const set = () => ({ cmd: "set", body, ...someOf(random, BODY_FIELDS, 2) });
  const setLink = () => ({ cmd: "set", link, ...someOf(random, LINK_FIELDS, 1) });
  const add = () => ({ cmd: "add", ...randomBody(random) });
  const kind = random.pick(["rod", "rope", "spring", "hinge", "weld", "slider", "wheel", "motor"]);
  const edits = [
    ...[add, add, set, set, set, set, setLink, setLink],
    () => ({ ...set(), pos: place(random) }),
    () => ({ cmd: "set", body, pos: place(random) }),
    () => ({ cmd: "set", body, shapes: randomShapes(random) }),
    () => ({ cmd: "push", body, impulse: [random.real(-9, 9), 5] }),
    () => ({ cmd: "link", kind, a: body, ...random.pick([{ b: other }, { anchor: place(random) }]) }),
    () => ({ cmd: "remove", ...random.pick([{ body }, { body }, { link }]) }),
    () => ({ cmd: "configure", ...someOf(random, SETTINGS, 2) }),
    () => random.pick([{ cmd: "grab", body }, ...Array(2).fill({ cmd: "move", grab, to: place(random) })]),
  ];
  return (world.bodies.size < 4 ? add : random.pick(edits))();
}

/** @param world A client whose mirror has the ids to choose from. */
export function randomCommand(random, world) {
  const roll = random.whole(0, 49);
  if (roll < 3) return [{ cmd: "mark" }, { cmd: "reset" }, { cmd: "rewind", tick: random.whole(0, world.tick) }][roll];
  if (roll < 13) return { cmd: "step", ticks: random.pick([1, 20, 90]) };
  if (roll < 18) return { cmd: "batch", commands: [randomEdit(random, world), randomEdit(random, world)] };
  return randomEdit(random, world);
}

export function randomRegion(random) {
  const [x, y] = [random.pick([-9, -2, 0]), random.pick([-1, 2])];
  return { min: [x, y], max: [x + 8, y + 6] };
}
