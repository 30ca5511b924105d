// The table, seen from above, in metres. Its goals are in the left and right ends.

const [HALF_LENGTH, HALF_WIDTH, HALF_GOAL, GOAL_DEPTH] = [1, 0.55, 0.2, 0.15];
const [PUCK, MALLET, FENCE] = [1, 2, 4]; // Categories. A fence stops mallets, and lets the puck through.

/** @type {import("orrery").Commands["create"]["fields"]} */
export const SETTINGS = {
  gravity: [0, 0],
  bounds: { min: [-HALF_LENGTH - GOAL_DEPTH, -HALF_WIDTH], max: [HALF_LENGTH + GOAL_DEPTH, HALF_WIDTH] },
};

/** @typedef {NonNullable<import("orrery").Commands["add"]["fields"]["bodies"]>[number]} BodyFields */

/** @type {(x: number) => BodyFields} */
const fence = (x) => ({
  shape: "segment",
  pos: [x, 0],
  points: [[0, -HALF_WIDTH], [0, HALF_WIDTH]], // prettier-ignore
  category: FENCE,
  mask: MALLET,
});

/**
 * @param {string} side
 * @param {number} sign
 * @returns {BodyFields[]}
 */
function half(side, sign) {
  const x = sign * (HALF_LENGTH + GOAL_DEPTH / 2);
  const postY = (HALF_WIDTH + HALF_GOAL) / 2;
  /** @type {BodyFields} */
  const post = { shape: "box", type: "static", size: [GOAL_DEPTH, HALF_WIDTH - HALF_GOAL] };
  return [
    { name: side, pos: [sign * 0.75, 0], radius: 0.07, mass: 1, drag: 8, friction: 0, category: MALLET },
    { name: `${side}-goal`, ...post, pos: [x + sign * 0.04, 0], size: [0.07, 2 * HALF_GOAL], sensor: true, mask: PUCK },
    { ...post, pos: [x, postY] },
    { ...post, pos: [x, -postY] },
    // The net deadens the puck, which could otherwise bounce out and score again before the referee has heard.
    { ...post, pos: [sign * (HALF_LENGTH + GOAL_DEPTH), 0], size: [0.01, 2 * HALF_GOAL], restitution: 0 },
    fence(sign * HALF_LENGTH),
  ];
}

/** @type {(score: object) => BodyFields[]} */
export const bodiesAt = (score) => [
  { name: "puck", radius: 0.045, mass: 0.05, restitution: 0.9, friction: 0, drag: 0.3, max_speed: 5, locked: true },
  // The score is kept in a body, so that a player who joins late sees it too.
  { name: "centre-line", ...fence(0), data: score },
  ...half("left", -1),
  ...half("right", 1),
];
