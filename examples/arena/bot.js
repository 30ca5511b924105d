// A rival for one who plays alone. It sees what a page sees, and gives input as a player does.
/** @import { Body } from "./orrery.js" */
/** @import { Game, Input } from "./game.js" */

/** In metres: the ground ends at this distance from the middle, and the bridge at that. */
const [EDGE, BRIDGE_END] = [10.5, 3.8];

/**
 * Call it a few times a second: that is its reaction time.
 * @param {string} player
 * @param {Game} game
 * @param {Readonly<Body>[]} bodies
 * @param {Input} before What it last chose.
 * @param {() => number} [random]
 * @returns {Input}
 */
export function chooseInput(player, game, bodies, before, random = Math.random) {
  const life = game.fighters[player]?.life;
  const self = life && bodies.find(({ name }) => name === life.body);
  if (!life || !self) return {};
  const [x, y] = self.pos;
  const isFalling = self.vel[1] < -3;
  const press = (/** @type {boolean} */ wanted) => wanted && !before.jump;

  if (Math.abs(x) > EDGE) return { x: -Math.sign(x), jump: press(isFalling && y < 2.5) };
  const isOverGap = game.bridge_is_cut && Math.abs(x) < BRIDGE_END + 1 && y < 5;
  if (isOverGap) return { x: life.face, jump: press(Math.abs(self.vel[1]) < 0.5 || (isFalling && y < 2.6)) };

  const distanceTo = (/** @type {Body} */ { pos }) => Math.hypot(pos[0] - x, 2 * (pos[1] - y));
  const [rival] = bodies
    .filter((body) => body !== self && body.name?.startsWith("fighter-"))
    .sort((a, b) => distanceTo(a) - distanceTo(b));
  if (!rival || game.winner) return { jump: press(game.winner === player) };

  const [ahead, up] = [rival.pos[0] - x, rival.pos[1] - y];
  const [side, range] = [Math.sign(ahead) || 1, Math.abs(ahead)];
  const isInLine = Math.abs(up) < 0.6 + 0.3 * range;
  const hasRoom = side * x < EDGE - 1.5;
  const wanted = isInLine ? (life.face !== side || (range > 5 && hasRoom) ? side : 0) : before.x || side;
  const way = !isInLine && (range > 4 || wanted * x > EDGE - 1.5) ? (hasRoom ? side : -Math.sign(x)) : wanted;
  const isBlocked = Boolean(before.x) && way === before.x && Math.abs(self.vel[0]) < 3;
  return {
    x: way,
    jump: press(isBlocked || (up > 1.5 && range < 6 && self.vel[1] < 2) || random() < 0.06),
    drop: up < -1.5 && Math.abs(x) < EDGE - 0.5,
    fire: isInLine && range < 10 && random() < 0.6,
    bomb: range > 3.5 && range < 8 && up < 1 && random() < 0.1,
  };
}
