// The keys that stand for buttons, and where the focus must be for them to do so.

/** Whether a key that is pressed now is not for the console, the rules, a name or a dialog. */
export const isFocusOnWorld = () => !document.activeElement?.closest("#console, #rules, #player-name, dialog");

/**
 * @param {import("./editor.js").Editor} editor
 * @param {HTMLCanvasElement} canvas
 */
export function setUpShortcuts(editor, canvas) {
  addEventListener("keydown", (event) => {
    if (!isFocusOnWorld() || event.altKey || event.defaultPrevented) return;
    if (event.ctrlKey || event.metaKey) takeBack(event, editor);
    else pressButton(event);
  });

  // A button would keep Space for itself after a click, and a list every letter after a choice.
  const giveBackFocus = () => isFocusOnWorld() && canvas.focus({ preventScroll: true });
  addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof Element && target.closest("button")) giveBackFocus();
  });
  for (const list of document.querySelectorAll("select")) {
    let isLeafing = false; // Each arrow key changes a closed list, and the next one must reach it too.
    list.addEventListener("keydown", ({ key }) => (isLeafing = !["Enter", " ", "Tab"].includes(key)));
    for (const type of ["keyup", "pointerdown", "blur"]) list.addEventListener(type, () => (isLeafing = false));
    list.addEventListener("change", () => isLeafing || giveBackFocus());
  }
}

/**
 * @param {KeyboardEvent} event
 * @param {import("./editor.js").Editor} editor
 */
function takeBack(event, editor) {
  const key = event.key.toUpperCase();
  if (key !== "Z" && key !== "Y") return;
  event.preventDefault();
  if (!event.repeat) editor.takeBack(key === "Y" || event.shiftKey ? "redo" : "undo");
}

/** @param {KeyboardEvent} event */
function pressButton(event) {
  const key = event.key === " " ? "Space" : event.key.toUpperCase();
  const keepsKey = key === "Space" ? "select, button" : /^\d$/.test(key) ? undefined : "select";
  if (keepsKey && document.activeElement?.matches(keepsKey)) return;
  const button = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
  if (!(button instanceof HTMLElement)) return;
  event.preventDefault();
  if (!event.repeat || key === "N") button.click();
}
