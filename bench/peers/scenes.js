// The sets of scenes that scripts/compare knows by name. `orrery bench` has the scenes themselves.

/** Box2D's benchmarks that are about contacts. */
export const CONTACT_SCENES = [
  "tumbler",
  "large_pyramid",
  "many_pyramids",
  "washer",
  "compounds",
  "smash",
  "junkyard",
  "spinner",
];

export const BOX2D_SCENES = [...CONTACT_SCENES, "rain", "joint_grid"];

/** @type {Record<string, string[]>} */
export const SETS = {
  box2d: BOX2D_SCENES,
  contacts: CONTACT_SCENES,
  basic: ["pile:1000", "pile", "swarm", "mixed", "cloth", "pyramid", "rope:1", "rope:100", "rope:1000"],
};
