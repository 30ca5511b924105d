// The ways to another world: the picker, the buttons beside it, and the gallery.
import { edits } from "./commands.js";
import { choose, find, make, onClick } from "./dom.js";
import { HOME, HOME_SCENE, IS_LOCAL, newRoom, sceneOfWorld, worldInUrl, worldOfScene } from "./places.js";
/** @import { Session } from "./session.js" */

const REFRESH_MS = 3000;
const WORLDS_MAX = 200;

/** @type {Record<string, string | undefined>} */
const BLURBS = {
  toybox: "A bit of everything",
  demo: "Four balls",
  rope: "A wrecking ball",
  cradle: "One in, one out",
  galton: "A bell curve",
  billiards: "A game of turns",
  bridge: "Links that snap",
  platformer: "A game of coins",
  orrery: "Planets in orbit",
  pile: "1,000 in a heap",
  swarm: "A gas of 1,000",
  mixed: "Large and small",
  cloth: "A net of rods",
  pyramid: "A stack of boxes",
  dominoes: "One tips the next",
  ragdoll: "Hinges with limits",
  car: "A race over hills",
  jelly: "Soft bodies",
  lander: "Feet that feel",
  demolition: "An explosion",
  crane: "A pulley",
  gears: "A gear train",
  walker: "A walking linkage",
  tracks: "A tracked vehicle",
};

/** @param {Session} session */
export function setUpPicker(session) {
  const picker = find("#worlds", HTMLSelectElement);

  /** @param {string[]} others */
  function list(others) {
    const names = [...new Set([HOME, "main", worldInUrl(), ...others.slice(0, WORLDS_MAX)])].sort();
    // Replacing the options would close the list under the user's hand, so it is done only when they differ.
    if (names.join() === [...picker.options].map(({ value }) => value).join()) return;
    picker.replaceChildren(...names.map((name) => new Option(name, name)));
    picker.value = worldInUrl();
  }

  async function refresh() {
    const reply = document.hidden ? undefined : await session.poll("worlds");
    if (reply) list(reply.worlds.map(({ world }) => world));
  }

  list([]);
  setInterval(refresh, REFRESH_MS);
  session.onJoin((world) => {
    picker.value = world.name;
    refresh();
  });
  picker.addEventListener("change", () => session.visit(picker.value));
  find("#go-main", HTMLElement).hidden = IS_LOCAL;
  onClick("#go-main", () => session.visit("main"));
  onClick("#go-new", () => session.visit(newRoom()));
}

/**
 * @param {Session} session
 * @param {import("./notices.js").Notices} notices
 */
export function setUpGallery(session, notices) {
  const gallery = find("#gallery", HTMLElement);

  /** @param {string} scene */
  function cardOf(scene) {
    const card = make("button", "");
    card.value = worldOfScene(scene);
    card.append(make("b", scene), make("small", BLURBS[scene] ?? ""));
    card.addEventListener("click", () => {
      const isHere = session.world?.name === card.value && session.world.status === "open";
      if (isHere) notices.tell("This is that scene. Reset starts it again.");
      else session.visit(card.value);
      scrollTo({ top: 0 }); // On a phone, the world is above the gallery.
    });
    return card;
  }

  let hasWarned = false;
  session.onJoin((world) =>
    world.on("reply", ({ command, reply }) => {
      if (hasWarned || !sceneOfWorld(world.name) || !reply.ok || !edits(command) || session.shownAs(command)) return;
      hasWarned = true;
      notices.tell("A scene starts afresh once everyone has left it. Save keeps what you build here.");
    }),
  );

  session.onJoin(async () => {
    const hello = gallery.hasChildNodes() ? undefined : await session.poll("hello");
    const cards = hello?.scenes.sort((a, b) => Number(b === HOME_SCENE) - Number(a === HOME_SCENE)).map(cardOf);
    if (cards) gallery.replaceChildren(...cards);
    choose(gallery, worldInUrl());
  });
}
