// Saving a world to a file, and loading one.
import { find, onClick } from "./dom.js";

/** The browser reads a download some time after the click, and does not say when. */
const DOWNLOAD_KEPT_MS = 60_000;
/** What `load` puts around a scene. */
const ENVELOPE_BYTES = '{"cmd":"load","scene":}'.length;

/**
 * @param {import("./session.js").Session} session
 * @param {import("./view.js").View} view
 * @param {import("./notices.js").Notices} notices
 */
export function setUpFiles(session, view, notices) {
  /** @param {File} file */
  async function load(file) {
    const hello = await session.poll("hello");
    if (!hello) return;
    let scene;
    try {
      scene = sceneIn(await file.text());
    } catch (error) {
      return notices.flash(`${file.name} is not a saved scene or a script: ${Object(error).message}`);
    }
    // The server would close the connection on it.
    if (new Blob([JSON.stringify(scene)]).size + ENVELOPE_BYTES > hello.limits.message_bytes) {
      return notices.flash(`${file.name} is too large to send. Start the server with it, by --scene.`);
    }
    if (!(await session.run({ cmd: "load", scene }))) return;
    await session.poll("ping"); // By its reply, the mirror shows the loaded world.
    view.fit();
  }

  onClick("#save", () =>
    session.attempt(async (world) => {
      const { tick, scene } = await world.save();
      download(`${world.name}-${tick}.json`, `${JSON.stringify(scene)}\n`);
    }),
  );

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
 * @param {string} text A saved scene, the whole reply to `save`, a list of commands, or a script.
 * @returns {unknown} The `scene` of `load`, which the server will check.
 */
function sceneIn(text) {
  const json = text.replace(/^[ \t]*(#|\/\/).*/gm, "").trim();
  if (json.startsWith("[")) return JSON.parse(json);
  // A command may spread over several lines, so the next begins where a brace follows a brace.
  const values = json.split(/(?<=})\s*\n\s*(?={)/).map((value) => JSON.parse(value));
  const [first] = values;
  return first?.ok ? first.scene : first?.format ? first : values;
}
