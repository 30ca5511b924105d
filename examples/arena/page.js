// A player's page. It joins the game, sends what is pressed, and draws the world. The game itself is in arena.lua.
// With <html data-local> there is no server: the world and the same rules run in the page.
import { Board } from "./board.js";
import { chooseInput } from "./bot.js";
import { LEFT_KEYS, RIGHT_KEYS, watchControls } from "./controls.js";
import { withLevel } from "./level.js";
import { View } from "./view.js";
/** @import { Frame, World } from "./orrery.js" */
/** @import { Game, Input, Message } from "./game.js" */

const BOT_REACTION_MS = 180;
const ALL_KEYS = { ...LEFT_KEYS, ...RIGHT_KEYS, Space: /** @type {const} */ ("jump") };

const lobby = /** @type {HTMLFormElement} */ (document.querySelector("#lobby"));
const view = new View(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));

/** The tab keeps its token, so that after a reload it is the same player, with the same score. */
async function tokenFor(/** @type {string} */ player) {
  const kept = sessionStorage.getItem(`token ${player}`);
  if (kept) return kept;
  const response = await fetch(`token?${new URLSearchParams({ player })}`, { method: "POST" });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  sessionStorage.setItem(`token ${player}`, text);
  return text;
}

/** @param {string} player */
async function joinServed(player) {
  const { connect } = await import("./orrery.js");
  const token = await tokenFor(player);
  const world = await connect({ world: "arena", token, predict: true }).catch((error) => {
    if (error.code === "unauthorized") sessionStorage.removeItem(`token ${player}`);
    throw error;
  });
  show(world, player);
  await world.join();
  watchControls(ALL_KEYS, (input) => world.input(input), { touch: true });
}

/**
 * @param {string} player
 * @param {boolean} isPair Whether a second person shares the keyboard. If not, the rivals are bots.
 */
async function joinLocal(player, isPair) {
  const { connect } = await import("./orrery.js");
  const world = await connect({ local: true, create: {} });
  const [rules, level] = await Promise.all([fetch("arena.lua"), fetch("level.json")]); // scripts/site imports the map.
  await world.rules({ source: withLevel(await rules.text(), await level.json()), file: "arena.lua" });
  show(world, isPair ? undefined : player);
  const rivals = isPair ? ["Player 2"] : ["Bot Pip", "Bot Mo"];
  for (const name of [player, ...rivals]) await world.join(name);
  watchControls(isPair ? LEFT_KEYS : ALL_KEYS, (input) => world.input(input, { player }), { touch: true });
  if (isPair) return watchControls(RIGHT_KEYS, (input) => world.input(input, { player: rivals[0] }));
  for (const bot of rivals) {
    /** @type {Input} */
    let input = {};
    setInterval(() => {
      if (document.hidden) return; // The world stands still, and would take no input.
      input = chooseInput(bot, /** @type {Game} */ (world.state), [...world.bodies.values()], input);
      world.input(input, { player: bot });
    }, BOT_REACTION_MS);
  }
}

/** @type {(() => void) | undefined} */
let drawWorld;
let hasDrawn = false;

/**
 * @param {World} world
 * @param {string} [player] The one whom the camera keeps in sight.
 */
function show(world, player) {
  const board = new Board();
  world.on("message", ({ data }) => {
    view.play(/** @type {Message} */ (data));
    board.announce(/** @type {Message} */ (data), /** @type {Game} */ (world.state));
  });
  // A message comes as soon as it is predicted. This takes back one that the server's world did not have.
  world.on("withdrawn", ({ of }) => {
    if (of.event !== "message") return;
    view.withdraw(/** @type {Message} */ (of.data));
    board.withdraw(/** @type {Message} */ (of.data));
  });

  /**
   * @param {Frame} frame
   * @param {number} age In seconds.
   */
  function draw(frame, age) {
    const game = /** @type {Game} */ (world.state);
    if (!game.fighters) return; // The world has no rules yet.
    const tick = (frame.time + age) * world.settings.rate;
    view.draw({ frame, game, tick, player });
    board.update(world, tick, player);
  }
  world.onFrame((frame) => {
    const at = performance.now();
    drawWorld = () => draw(frame, (performance.now() - at) / 1000);
    drawWorld();
    hasDrawn = true;
  });
}

/** `onFrame` rests while no body moves, but clouds drift and eyes blink. */
function animate() {
  requestAnimationFrame(animate);
  if (!drawWorld) view.draw();
  else if (!hasDrawn) drawWorld();
  hasDrawn = false;
}
animate();

lobby.player.value = sessionStorage.getItem("player") ?? "";
lobby.addEventListener("submit", async (event) => {
  event.preventDefault();
  const player = lobby.player.value;
  const isPair = event.submitter?.getAttribute("value") === "pair";
  sessionStorage.setItem("player", player);
  lobby.inert = true;
  try {
    await (document.documentElement.hasAttribute("data-local") ? joinLocal(player, isPair) : joinServed(player));
    lobby.hidden = true;
  } catch (error) {
    /** @type {Element} */ (lobby.querySelector("[role=alert]")).textContent = /** @type {Error} */ (error).message;
    lobby.inert = false;
  }
});
