// One player's page: it draws the table, and holds that player's mallet under the pointer.
import { connect } from "./orrery.js";

const side = location.search === "?right" ? "right" : "left";
const table = /** @type {SVGSVGElement} */ (document.querySelector("svg"));
const board = /** @type {HTMLElement} */ (document.querySelector("h1"));
document.querySelector(`a[href="?${side}"]`)?.setAttribute("aria-current", "page");

const world = await connect({ world: "hockey" });

world.onFrame(({ poses }) => {
  for (const circle of table.querySelectorAll("circle[id]")) {
    const pose = poses.get(world.body(circle.id)?.id ?? 0);
    if (pose) circle.setAttribute("transform", `translate(${pose.pos[0]} ${-pose.pos[1]})`);
  }
  const { left = 0, right = 0, winner } = Object(world.body("centre-line")?.data);
  const text = `${left} : ${right}${winner ? `, ${winner} wins` : ""}`;
  if (board.textContent !== text) board.textContent = text; // A screen reader speaks each change.
});

/** @type {Promise<import("./orrery.js").Grab | undefined> | undefined} */
let mallet;
world.on("world", () => (mallet = undefined)); // A new table, or a new connection: either ends a grab.

table.addEventListener("pointermove", async ({ clientX, clientY }) => {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(table.getScreenCTM()?.inverse());
  mallet ??= world.grab(side, undefined, { frequency: 12 }).catch(() => (mallet = undefined));
  (await mallet)?.move([x, -y]);
});
