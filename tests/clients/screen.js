// A virtual X screen, with a keyboard, a mouse and pixels to read.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { eventually, execute, ORRERY, Program } from "../e2e/support/index.js";

/** The viewer's window is this large, so it fills the screen. */
export const WIDTH = 1120;
export const HEIGHT = 680;

class Screen {
  #context;
  #pixels;

  constructor(context, display, pixels) {
    this.#context = context;
    this.env = { DISPLAY: `:${display}`, SDL_VIDEODRIVER: "x11" };
    this.#pixels = pixels;
  }

  /** Starts the viewer, and gives it the keyboard once its title matches. */
  async view(flags, title, env = {}) {
    const viewer = new Program(ORRERY, ["view", ...flags], { ...this.env, ...env });
    this.#context.after(() => viewer.child.kill("SIGKILL"));
    await this.focus(title);
    return viewer;
  }

  async focus(title) {
    await this.xdotool("windowfocus", "--sync", await this.titled(title));
  }

  async xdotool(...args) {
    const { status, stderr } = await execute("xdotool", args, { env: this.env });
    assert.equal(status, 0, stderr);
  }

  /** @param {RegExp} title @returns {Promise<string>} The id of a window, once one has such a title. */
  titled(title) {
    return eventually(`a window titled ${title}`, async () => {
      const { stdout } = await execute("xdotool", ["search", "--onlyvisible", "--name", title.source], {
        env: this.env,
      });
      return stdout.trim();
    });
  }

  /** @returns {Promise<(pixel: number[]) => string>} The colour, such as "#ff0000", of each pixel as it is now. */
  async shot() {
    const dump = await readFile(this.#pixels); // It ends with the pixels, four bytes each.
    const pixels = dump.subarray(-4 * WIDTH * HEIGHT);
    return ([x, y]) =>
      `#${pixels
        .readUIntLE(4 * (y * WIDTH + x), 3)
        .toString(16)
        .padStart(6, "0")}`;
  }
}

/** A screen that lasts as long as the test. */
export async function openScreen(t) {
  const directory = await mkdtemp(join(tmpdir(), "orrery-"));
  const size = `${WIDTH}x${HEIGHT}x24`;
  // Without -r, a key would repeat if xdotool were held up between pressing and releasing it.
  const xvfb = new Program("Xvfb", ["-r", "-displayfd", 1, "-screen", 0, size, "-fbdir", directory, "-noreset"]);
  t.after(async () => {
    await xvfb.stop();
    await rm(directory, { recursive: true });
  });
  const [display] = await xvfb.shows(/\d+(?=\n)/);
  return new Screen(t, display, join(directory, "Xvfb_screen0"));
}
