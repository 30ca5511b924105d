// How players show in the world: a name over each, and a view that follows one's own.
import { usesPointer } from "./controls.js";
import { extentOf } from "./figures.js";
import { distance } from "./geometry.js";
/** @import { Vec2 } from "../orrery.js" */

/** On joining, the view comes close enough for a player's body to reach this far from its centre. */
const CLOSE_PX = 40;
/** It stays as it is if that would gain less. */
const ZOOM_MIN = 1.6;
const NAME_LENGTH_MAX = 20;

/**
 * @param {import("./view.js").View} view
 * @param {import("./game.js").Game} game
 */
export function showPlayers(view, game) {
  const { camera } = view;
  const bodies = () => (game.hasRules ? [...(view.picture?.bodies.values() ?? [])] : []);

  view.overlays.add((pen) => {
    for (const body of bodies()) {
      const player = game.playerOf(body);
      if (player === undefined) continue;
      const [x, y] = view.poseOf(body).pos;
      /** @type {(right: number, up: number) => Vec2} In pixels from the top of the body. */
      const at = (right, up) => [x + right / camera.scale, y + extentOf(body) + up / camera.scale];
      const name = [...player].slice(0, NAME_LENGTH_MAX).join("");
      const isMine = player === game.me;
      if (isMine) pen.trace([at(0, 4), at(-6, 14), at(6, 14)]).fill(pen.theme.accent);
      pen.label(at(0, isMine ? 19 : 5), name, isMine ? pen.theme.accent : pen.theme.faint);
    }
  });

  /** @type {Vec2 | undefined} Where the view last followed to. */
  let last;
  view.beforeDraw = () => {
    // A view that moved would move the point under the pointer too.
    if (game.me === undefined || usesPointer(game.form)) return void (last = undefined);
    const own = bodies().find((body) => game.playerOf(body) === game.me);
    if (!own) return;
    const { pos } = view.poseOf(own);
    const bounds = view.picture?.settings.bounds || undefined;
    if (!last && bounds && camera.isFitted) {
      const scale = Math.min(CLOSE_PX / extentOf(own), camera.scaleToFill(bounds));
      if (scale > ZOOM_MIN * camera.scale) camera.drag([0, 0], [0, 0], scale / camera.scale);
    }
    // While the player stands still, the user may look elsewhere.
    if (last && distance(last, pos) * camera.scale < 0.1) return;
    if (!camera.isFitted || !camera.sees(pos, 0)) camera.track(pos, bounds);
    last = pos;
  };
}
