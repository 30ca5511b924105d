// Light and dark.
import { onClick } from "./dom.js";

/** @typedef {Record<"field" | "line" | "ink" | "faint" | "accent", string>} Theme */

/**
 * Follows the system's light or dark, until the user presses the button.
 * @param {(theme: Theme) => void} use Called now and at each change, with the style sheet's colours for the canvas.
 */
export function watchTheme(use) {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const { style } = document.documentElement;
  const update = () => {
    const [field, line, ink, faint, accent] = ["field", "line", "ink", "faint", "accent"].map(resolve);
    use({ field, line, ink, faint, accent });
  };
  onClick("#theme", () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : systemIsDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
    update();
  });
  systemIsDark.addEventListener("change", update);
  update();
}

/** @param {string} name Of a custom property. Its light-dark() is resolved only where an element uses it. */
function resolve(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
