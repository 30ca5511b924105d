// Saving a world to a file, and loading one.
import { OrreryError } from "../orrery.js";
import { acts, inLowerCase, isObject } from "./commands.js";
import { find, onClick } from "./dom.js";
import { HISTORY_SECONDS, IS_LOCAL, newRoom, sceneOfWorld, worldInUrl } from "./places.js";

/** The browser reads a download some time after the click, and does not say when. */
const DOWNLOAD_KEPT_MS = 60_000;

/**
 * @param {Omit<import("./tools.js").Bench, "material" | "option">} bench
 * @param {import("./timeline.js").Timeline} timeline
 */
export function setUpFiles({ session, editor, view, notices }, timeline) {
  /** @param {File} file */
  async function load(file) {
    let scene;
    try {
      scene = sceneIn(await file.text());
    } catch (error) {
      return notices.warn(`${file.name} is not a saved scene or a script: ${Object(error).message}`);
    }
    if (!(await session.canLoad(scene))) {
      return notices.warn(`${file.name} is too large to send. Start a server with it, by --scene.`);
    }
    try {
      await (sceneOfWorld(worldInUrl()) ? openApart(file, scene) : replaceBy(file, scene));
    } catch (error) {
      if (!(error instanceof OrreryError)) throw error;
      notices.warn(`${file.name} was not loaded: ${error.message}`);
    }
  }

  /** @type {(file: File, scene: unknown) => Promise<void>} */
  async function replaceBy({ name }, scene) {
    const reply = await editor.send({ cmd: "load", scene });
    if (!reply) return;
    view.fit();
    notices.tell(
      `Loaded ${name}${reply.inexact ? `, but not bit for bit: ${reply.inexact}` : ""}. Undo takes that back.`,
    );
  }

  /**
   * A world of the gallery stays the scene that its card names.
   * @type {(file: File, scene: unknown) => Promise<void>}
   */
  async function openApart({ name }, scene) {
    await session.visit(newRoom(), { scene, history: HISTORY_SECONDS, paused: session.world?.settings.paused });
    notices.tell(`Loaded ${name} into a new world.`);
  }

  let isSaved = false;
  session.onJoin((world) => world.on("change", () => (isSaved = false)));
  onClick("#save", () =>
    session.attempt(async (world) => {
      const { tick, scene } = await world.save({ tick: timeline.pastTick });
      download(`${world.name}-${tick}.json`, `${JSON.stringify(scene)}\n`);
      isSaved = true;
    }),
  );
  // A local world ends with the page, so the browser asks first.
  addEventListener("beforeunload", (event) => IS_LOCAL && editor.hasEdits && !isSaved && event.preventDefault());

  const chooser = find("#file", HTMLInputElement);
  onClick("#load", () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    chooser.value = ""; // Or choosing the same file again would be no change.
    if (file) load(file);
  });
}

/**
 * @param {string} name
 * @param {string} json
 */
function download(name, json) {
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

/**
 * Throws for a file that is none of these, or that would only empty the world.
 * @param {string} text A saved scene, the whole reply to `save`, a list of commands, or a script.
 * @returns {unknown} The `scene` of `load`, which the server will check.
 */
function sceneIn(text) {
  const json = text.replace(/^[ \t]*(#|\/\/).*/gm, "").trim();
  // A command may spread over several lines, so the next begins where a brace follows a brace.
  const pieces = json.startsWith("[") ? [json] : json.split(/(?<=})\s*[\r\n]\s*(?={)/);
  const values = pieces.filter(Boolean).flatMap((piece) => JSON.parse(piece));
  const saved = values[0]?.ok ? values[0].scene : values[0];
  if (saved?.format === "orrery-scene") return saved;
  if (values.filter(isObject).map(inLowerCase).some(acts)) return values;
  throw new Error('it has no "format":"orrery-scene", and no command that builds a world');
}
