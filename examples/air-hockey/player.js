// One player's page: it draws the table, and holds that player's mallet under the pointer.
// With <html data-local> there is no server: the world and its rules are in the page, and two play on one screen.
import { keepScore } from "./rules.js";
import { SETTINGS } from "./table.js";

const RETRY_MS = 2000;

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
  show("There is no game. Waiting for the server and the referee");
  setTimeout(() => location.reload(), RETRY_MS);
}

async function play() {
  const { connect } = await import("./orrery.js");
  const world = await connect(local ? { local, create: SETTINGS } : { world: "hockey" });
  if (local) await keepScore(world);

  function showScore() {
    const { left = 0, right = 0, winner } = Object(world.body("centre-line")?.data);
    const score = `${left} : ${right}${winner ? `, ${winner} wins` : ""}`;
    show(world.status === "open" ? score : "The server is away. Reconnecting");
    table.classList.toggle("away", world.status !== "open");
  }
  world.on("status", (status) => (status === "closed" ? tryAgain() : showScore()));

  world.onFrame(({ bodies, poses }) => {
    for (const [id, { pos }] of poses) {
      const circle = table.getElementById(bodies.get(id)?.name ?? "");
      circle?.setAttribute("transform", `translate(${pos[0]} ${-pos[1]})`);
    }
    if (world.status === "open") showScore();
  });

  /** @type {Map<string, Promise<import("./orrery.js").Grab | void>>} By side. */
  const mallets = new Map();
  world.on("world", () => mallets.clear()); // A new table, or a new connection: either ends a grab.

  table.addEventListener("pointermove", async ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(table.getScreenCTM()?.inverse());
    const name = local ? (x < 0 ? "left" : "right") : side;
    const held =
      mallets.get(name) ?? world.grab(name, undefined, { frequency: 12 }).catch(() => void mallets.delete(name));
    mallets.set(name, held);
    (await held)?.move([x, -y]);
  });
}

play().catch((error) => (local ? show(error.message) : tryAgain()));
