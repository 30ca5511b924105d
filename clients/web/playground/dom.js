/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new TypeError(`the page has no ${type.name} at ${selector}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text It stays text, whatever it holds.
 * @param {string} [className]
 */
export function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * Marks one of a row of buttons as the chosen one.
 * @param {Element} parent
 * @param {string | undefined} value
 */
export function choose(parent, value) {
  for (const button of parent.querySelectorAll("button")) button.ariaPressed = String(button.value === value);
}

/**
 * @param {string} selector Of a button.
 * @param {() => unknown} act
 */
export function onClick(selector, act) {
  find(selector, HTMLButtonElement).addEventListener("click", act);
}
