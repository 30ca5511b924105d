// Sets the table, keeps the score, and serves the players' page.
//     node examples/air-hockey/referee.js [SERVER_URL [PAGE_PORT]]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

import { connect } from "orrery";

import { bodiesAt, SETTINGS } from "./table.js";

const WINNING_SCORE = 7;
const [url = "http://127.0.0.1:7070", port = "7071"] = process.argv.slice(2);

const world = await connect({ url, world: "hockey", create: { ...SETTINGS, if_exists: "replace" } });
/** @type {{ left: number, right: number, winner?: string }} */
let score = { left: 0, right: 0 };

function setTable() {
  return world.add({ bodies: bodiesAt(score) });
}

/** @param {"left" | "right"} scorer */
function award(scorer) {
  if (score.winner) score = { left: 0, right: 0 };
  if (++score[scorer] === WINNING_SCORE) score.winner = scorer;
  console.log(`${score.left} : ${score.right}`);
  return world.batch({
    commands: [
      { cmd: "set", body: "centre-line", data: score },
      { cmd: "set", body: "puck", pos: [scorer === "left" ? 0.3 : -0.3, 0], vel: [0, 0] },
    ],
  });
}

world.on("sensor", ({ sensor, state }) => {
  if (state === "enter") award(world.body(sensor)?.name === "left-goal" ? "right" : "left").catch(console.error);
});
world.on("status", (status) => status === "open" && setTable().catch(console.error));
await setTable();

const pages = createServer(async (request, response) => {
  const path = request.url?.split("?")[0];
  if (path === "/orrery.js") return response.writeHead(302, { Location: new URL(path, url).href }).end();
  if (path !== "/" && path !== "/player.js") return response.writeHead(404).end();
  const [file, type] = path === "/" ? ["index.html", "text/html"] : ["player.js", "text/javascript"];
  response.writeHead(200, { "Content-Type": type }).end(await readFile(new URL(file, import.meta.url)));
});
pages.listen(Number(port), "127.0.0.1", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (pages.address());
  console.log(`play at http://127.0.0.1:${address.port}/?left and http://127.0.0.1:${address.port}/?right`);
});
