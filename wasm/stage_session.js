// What a stage without links asks of its world. The code that this runs is what a page fetches first, and a command
// with any other word waits for the rest. A number stands for so many ticks of the clock.

const MATERIAL = { restitution: 0.6, friction: 0.4, rolling_resistance: 0.1, drag: 0.1, spin_drag: 0.1 };
const FILTER = { category: 1, mask: 3, group: -1 };

const OUTLINES = [
  { shape: "circle", radius: 0.05, mass: 1 },
  { radius: 0.02, density: 50, ...MATERIAL },
  { shape: "box", size: [0.2, 0.06], mass: 1 },
  { shape: "box", size: [0.1, 0.1], radius: 0.01, ...MATERIAL, ...FILTER },
  { shape: "box", size: [0.05, 0.1], fixed_rotation: true, gravity_scale: 2, locked: false },
  {
    shapes: [
      { radius: 0.03, pos: [0.05, 0] },
      { shape: "box", size: [0.1, 0.03], angle: 1, density: 2 },
    ],
    center_of_mass: [0, 0],
  },
];

const walls = (width) => ({ cmd: "configure", bounds: { min: [0, -1.2], max: [width, 0] } });

function item(index) {
  const pos = [0.15 + 0.2 * (index % 7), -0.2];
  return { name: `item-${index}`, pos, angle: index, vel: [(index % 9) - 4, 0], ...OUTLINES[index % OUTLINES.length] };
}

const some = (count, each) => Array.from({ length: count }, (_, index) => each(index)).flat();

const drag = (grab, body) => [
  { cmd: "grab", body, local: [0.01, 0], to: [0.5, -0.5], frequency: 5 },
  ...some(20, (index) => [{ cmd: "move", grab, to: [0.1 * index, -0.07 * index] }, 2]),
  { cmd: "release", grab, vel: [-40, 10] },
  30,
];

export const STAGE_SESSION = [
  {
    cmd: "create",
    world: "stage",
    temporary: true,
    if_exists: "replace",
    paused: true,
    gravity: [0, -9.81],
    air_drag: 0.1,
  },
  { cmd: "subscribe", format: "binary", delta: true, precision: 1e-4, rate: 60, lean: true, events: ["sleep"] },
  { cmd: "ping" },
  walls(1.6),
  { cmd: "add", ...item(0) },
  { cmd: "configure", paused: false, sleep: true },
  600,
  { cmd: "subscribe", format: "binary", delta: true, lean: true, events: ["sleep", "collide"] },
  {
    cmd: "add",
    bodies: [
      { type: "static", pos: [0.4, -0.8], radius: 0.1 },
      { type: "static", shape: "box", size: [0.3, 0.1], pos: [1, -0.9] },
    ],
  },
  ...some(90, (index) => [{ cmd: "add", ...item(index + 1) }, 3]),
  ...some(6, (index) => drag(index + 1, `item-${index}`)),
  { cmd: "push", body: "item-1", impulse: [1, 1] },
  { cmd: "explode", pos: [0.8, -1], radius: 0.5, impulse: 1 },
  ...some(6, (index) => [
    { cmd: "set", body: `item-${index}`, pos: [1, -0.3], vel: [0, 0], ...OUTLINES[index], shape: undefined },
    2,
  ]),
  { cmd: "set", body: "item-0", radius: 0.1 },
  { cmd: "set", body: "item-2", size: [0.3, 0.1] },
  walls(1.2),
  60,
  { cmd: "grab", body: "item-20", at: [0.5, -1] },
  ...some(85, (index) => [{ cmd: "remove", body: `item-${index + 6}` }, 1]),
  { cmd: "configure", paused: true },
  { cmd: "pause" },
  { cmd: "step", ticks: 600, until: "asleep" },
  100,
  { cmd: "resume" },
  600,
];

/** A stage meets these refusals in the ordinary way, or when it is given a bad option. */
export const REFUSED = [
  { cmd: "move", grab: 1, to: [0, 0] },
  { cmd: "remove", body: "item-20" },
  { cmd: "add", radius: -1 },
  { cmd: "add", bodies: [{ mass: "heavy" }] },
  { cmd: "add", name: "item-0" },
];
