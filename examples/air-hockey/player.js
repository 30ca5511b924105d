// One player's page: it draws the table, and sends where the pointer is. All else is up to rules.lua.
// With <html data-local> there is no server: the world and its rules are in the page, and two play on one screen.

const RETRY_MS = 2000;
/** Each input holds for a tick, so more than one a tick would only queue. */
const INPUT_MS = 25;

const local = document.documentElement.hasAttribute("data-local");
const side = location.search === "?right" ? "right" : "left";
const table = /** @type {SVGSVGElement} */ (document.querySelector("svg"));
const board = /** @type {HTMLElement} */ (document.querySelector("h1"));
document.querySelector(`a[href="?${side}"]`)?.setAttribute("aria-current", "page");

/** @param {string} text */
function show(text) {
  if (board.textContent !== text) board.textContent = text; // A screen reader speaks each change.
}

/** The SDK itself comes from the server, and a browser does not try a failed import twice, so this loads the page anew. */
function tryAgain() {
  table.classList.add("away");
  show("There is no game. Waiting for the server");
  setTimeout(() => location.reload(), RETRY_MS);
}

async function enter() {
  const { connect } = await import("orrery");
  if (!local) return connect();
  const source = await (await fetch("rules.lua")).text();
  return connect({ local, create: { scene: [{ cmd: "rules", file: "rules.lua", source }] } });
}

async function play() {
  const world = await enter();
  if (!world.body("puck")) throw new Error("this world is not air hockey");
  const players = local ? ["left", "right"] : [side];
  for (const player of players) await world.join(player);
  addEventListener("pagehide", () => local || world.leave()); // Without tokens, a player would never expire.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  function showScore() {
    show(world.status === "open" ? (world.state.message ?? "") : "The server is away. Reconnecting");
    table.classList.toggle("away", world.status !== "open");
  }
  world.on("status", (status) => (status === "closed" ? tryAgain() : showScore()));
  world.on("state", showScore);

  world.onFrame(({ bodies, poses }) => {
    for (const [id, { pos }] of poses) {
      const circle = table.getElementById(bodies.get(id)?.name ?? "");
      circle?.setAttribute("transform", `translate(${pos[0]} ${-pos[1]})`);
    }
  });

  /** @type {Map<string, object>} The input that each player has yet to send. */
  const unsent = new Map();
  table.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(table.getScreenCTM()?.inverse());
    unsent.set(local ? players[Number(x >= 0)] : side, { pointer_x: x, pointer_y: -y });
  });
  setInterval(() => {
    for (const [player, input] of unsent) world.input(input, { player });
    unsent.clear();
  }, INPUT_MS);
  showScore();
}

play().catch((error) => (local ? show(error.message) : tryAgain()));
