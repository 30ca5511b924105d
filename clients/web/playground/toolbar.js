import { choose, find, onClick } from "./dom.js";
import { follow } from "./follow.js";
import { TOOLS } from "./tools.js";
/** @import { Bench, Gesture, Touch } from "./tools.js" */

/**
 * The buttons over the world, and their keys.
 * @param {Omit<Bench, "option">} bench
 * @returns {(start: Touch) => Gesture} Begins a gesture with the chosen tool.
 */
export function setUpToolbar({ session, view, material }) {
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

  onClick("#pause", () => session.run({ cmd: session.world?.settings.paused ? "resume" : "pause" }));
  onClick("#step", () => session.run({ cmd: "step" }));
  onClick("#reset", () => session.run({ cmd: "reset" }));
  onClick("#fit", () => view.fit());
  const pause = find("#pause", HTMLElement);
  session.onJoin((world) => follow(world, () => (pause.ariaPressed = String(world.settings.paused))));

  addEventListener("keydown", pressShortcut);
  // After a click with a pointer, Space should pause, and not press that button again.
  addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof Element && target.closest("button")) view.canvas.focus({ preventScroll: true });
  });
  return (start) => chosen.begin({ session, view, material, option: () => options.value }, start);
}

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const key = event.key === " " ? "Space" : event.key.toUpperCase();
  const wantsKey = key === "Space" ? "#command, dialog *, select, button" : "#command, dialog *, select";
  if (event.ctrlKey || event.metaKey || event.altKey || document.activeElement?.matches(wantsKey)) return;
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (!(button instanceof HTMLElement)) return;
  event.preventDefault();
  if (!event.repeat || key === "N") button.click();
}
