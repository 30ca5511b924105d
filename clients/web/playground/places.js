// Which world a URL names, and what that world is made from if it is missing.

export const HOME = "playground";
const HOME_SCENE = "toybox";
const SCENE_PREFIX = "scene-";
/** How far back the timeline goes. */
export const HISTORY_SECONDS = 10;

export function worldInUrl() {
  return new URLSearchParams(location.search).get("world") || HOME;
}

/** @param {string} world */
export function urlOfWorld(world) {
  return `?${new URLSearchParams({ world })}`;
}

/** @param {string} scene */
export function worldOfScene(scene) {
  return scene === HOME_SCENE ? HOME : SCENE_PREFIX + scene;
}

/**
 * A scene's world goes with its last visitor, because the large ones never sleep.
 * @param {string} world
 * @returns {import("../orrery.js").Commands["create"]["fields"]}
 */
export function recipeFor(world) {
  const history = HISTORY_SECONDS;
  if (world === HOME) return { history, scene: HOME_SCENE };
  if (world.startsWith(SCENE_PREFIX)) return { history, scene: world.slice(SCENE_PREFIX.length), temporary: true };
  return { history, bounds: { min: [-8, 0], max: [8, 9] } };
}
