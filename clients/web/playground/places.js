// Which world a URL names, and what that world is made from if it is missing.
/** @import { Commands } from "../orrery.js" */

export const HOME = "playground";
export const HOME_SCENE = "toybox";
const SCENE_PREFIX = "scene-";
/** How far back the timeline goes. */
export const HISTORY_SECONDS = 10;
/** @type {Commands["create"]["fields"]} */
export const EMPTY_BOX = { history: HISTORY_SECONDS, bounds: { min: [-8, 0], max: [8, 9] } };

const inUrl = (/** @type {string} */ name) => new URLSearchParams(location.search).get(name);
const URL_ASKS_FOR_LOCAL = inUrl("local") !== null;

/** Whether the worlds run in this page, with no server. */
export const IS_LOCAL = URL_ASKS_FOR_LOCAL || "local" in document.documentElement.dataset;

export const urlNamesWorld = () => Boolean(inUrl("world"));
export const worldInUrl = () => inUrl("world") || HOME;

/** @param {string} world */
export const urlOfWorld = (world) => `?${URL_ASKS_FOR_LOCAL ? "local&" : ""}${new URLSearchParams({ world })}`;

/** @param {string} scene */
export const worldOfScene = (scene) => SCENE_PREFIX + scene;

/** @param {string} world */
export const sceneOfWorld = (world) =>
  (world.startsWith(SCENE_PREFIX) && world.slice(SCENE_PREFIX.length)) || undefined;

export const newRoom = () => `room-${Math.random().toString(36).slice(2, 8)}`;

/**
 * A scene's world goes with its last visitor, because the large ones never sleep.
 * @param {string} world
 * @returns {Commands["create"]["fields"]}
 */
export function recipeFor(world) {
  const [history, scene] = [HISTORY_SECONDS, sceneOfWorld(world)];
  if (world === HOME) return { history, scene: HOME_SCENE };
  return scene ? { history, scene, temporary: true } : EMPTY_BOX;
}
