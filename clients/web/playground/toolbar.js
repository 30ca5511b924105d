import { choose, find, onClick } from "./dom.js";
import { follow } from "./follow.js";
import { HISTORY_SECONDS } from "./places.js";
import { TOOLS } from "./tools.js";
/** @import { Bench, Gesture, Touch } from "./tools.js" */

/**
 * The buttons over the world.
 * @param {Omit<Bench, "option">} bench
 * @param {import("./playing.js").Playing} playing A game that uses the pointer gets it in place of Grab.
 * @returns {(start: Touch) => Gesture} Begins a gesture with the chosen tool.
 */
export function setUpToolbar(bench, playing) {
  const { session, editor, view, notices } = bench;
  const tools = find("#tools", HTMLElement);
  const options = find("#tool-option", HTMLSelectElement);
  /** @type {Map<unknown, string>} What each tool was last set to. */
  const remembered = new Map();
  let chosen = TOOLS.grab;
  options.addEventListener("change", () => remembered.set(chosen, options.value));

  /** @param {string} name */
  function chooseTool(name) {
    chosen = TOOLS[name];
    choose(tools, name);
    find("#hint", HTMLElement).textContent = chosen.hint;
    const offered = chosen.options ?? [];
    options.replaceChildren(...offered.map((word) => new Option(word, word, false, word === remembered.get(chosen))));
    options.hidden = offered.length === 0;
  }
  for (const name of Object.keys(TOOLS)) onClick(`#tools [value=${name}]`, () => chooseTool(name));
  chooseTool("grab");

  onClick("#pause", () => editor.run({ cmd: session.world?.settings.paused ? "resume" : "pause" }));
  onClick("#step", () => editor.run({ cmd: "step" }));
  onClick("#reset", async () => {
    if (await editor.run({ cmd: "reset" })) notices.tell("The world is reset. Undo takes that back.");
  });
  onClick("#keep-history", () => editor.run({ cmd: "configure", history: HISTORY_SECONDS }));
  onClick("#fit", () => view.fit());
  const pause = find("#pause", HTMLElement);
  session.onJoin((world) => follow(world, () => (pause.ariaPressed = String(world.settings.paused))));

  return (start) =>
    (chosen === TOOLS.grab && playing.begin(start)) || chosen.begin({ ...bench, option: () => options.value }, start);
}
