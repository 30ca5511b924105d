import { find } from "./dom.js";
import { closesBlock, coloured, opensBlock } from "./lua.js";

const INDENT = "  ";
/** A longer text is not coloured, since all of it is at each key. */
const COLOURED_MAX = 50_000;

/** @param {string} line */
const indentOf = (line) => line.slice(0, line.length - line.trimStart().length);

/** A text area for Lua. Its own text is clear, and a coloured copy with line numbers lies beneath it. */
export class Code {
  area = find("#source", HTMLTextAreaElement);
  #mark = find("#error-line", HTMLElement);
  /** Escape lets the next Tab move the focus, as it does elsewhere. */
  #letsTabGo = false;

  constructor() {
    this.area.addEventListener("input", () => {
      this.#paint();
      this.#revealCaret();
    });
    this.area.addEventListener("keydown", (event) => {
      const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
      const letsTabGo = this.#letsTabGo;
      if (key !== "Shift") this.#letsTabGo = key === "Escape";
      if (ctrlKey || metaKey || altKey || isComposing || !(key === "Enter" || (key === "Tab" && !letsTabGo))) return;
      event.preventDefault();
      if (key === "Enter") this.#breakLine();
      else this.#indent(shiftKey);
    });
    this.#paint();
  }

  get text() {
    return this.area.value;
  }

  /** This also empties the text area's own undo. */
  set text(text) {
    if (text === this.area.value) return;
    this.area.value = text;
    find("#caret", HTMLElement).style.translate = ""; // It would keep room for a longer text.
    this.#paint();
  }

  /** @param {string} text It replaces the whole, in a way that Ctrl+Z takes back. */
  retype(text) {
    this.area.focus({ preventScroll: true });
    this.#type(0, this.text.length, text);
    this.goTo(1);
  }

  /** @param {number | undefined} line From 1. */
  mark(line) {
    this.#mark.hidden = !line;
    this.#mark.style.setProperty("--line-number", String(line));
  }

  /** @param {number} line From 1. */
  goTo(line) {
    const start = this.text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, start);
    this.#revealCaret("center");
  }

  #paint() {
    const { text } = this;
    const numbers = text.split("\n").map((_, i) => i + 1);
    find("#line-numbers", HTMLElement).textContent = numbers.join("\n");
    find("#coloured", HTMLElement).replaceChildren(...(text.length > COLOURED_MAX ? [text] : coloured(text)), "\n");
  }

  /**
   * The text area grows only after an edit, so the browser has scrolled its inside and not the editor.
   * @param {ScrollLogicalPosition} [block]
   */
  #revealCaret(block = "nearest") {
    const lines = this.text.slice(0, this.area.selectionEnd).split("\n");
    const column = lines[lines.length - 1].replaceAll("\t", INDENT).length;
    const caret = find("#caret", HTMLElement);
    caret.style.translate = `${column}ch ${lines.length - 1}lh`;
    this.area.scrollTo(0, 0);
    caret.scrollIntoView({ block, inline: "nearest" });
  }

  /** Only execCommand edits a text area and keeps its undo. @type {(start: number, end: number, text: string) => void} */
  #type(start, end, text) {
    this.area.setSelectionRange(start, end);
    if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** @param {number} offset */
  #lineStart(offset) {
    return this.text.slice(0, offset).lastIndexOf("\n") + 1;
  }

  /** The new line is indented as its block is. A line that closes a block is moved out as it is left. */
  #breakLine() {
    const { selectionStart, selectionEnd } = this.area;
    const start = this.#lineStart(selectionStart);
    let line = this.text.slice(start, selectionStart);
    const above = start > 0 ? this.text.slice(this.#lineStart(start - 1), start - 1) : "";
    const inner = indentOf(above) + (opensBlock(above) ? INDENT : "");
    if (closesBlock(line) && indentOf(line) === inner) line = line.replace(/^ {1,2}/, "");
    this.#type(start, selectionEnd, `${line}\n${indentOf(line)}${opensBlock(line) ? INDENT : ""}`);
  }

  /** @param {boolean} outwards */
  #indent(outwards) {
    const { selectionStart, selectionEnd } = this.area;
    const isCaret = selectionStart === selectionEnd;
    if (isCaret && !outwards) return this.#type(selectionStart, selectionEnd, INDENT);
    const start = this.#lineStart(selectionStart);
    const end = Math.max(selectionEnd, start + indentOf(this.text.slice(start).split("\n", 1)[0]).length);
    const lines = this.text.slice(start, end);
    const moved = outwards ? lines.replace(/^( {1,2}|\t)/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (moved === lines) return;
    this.#type(start, end, moved);
    if (!isCaret) this.area.setSelectionRange(start, start + moved.length);
  }
}
