// Sets the table, keeps the score, and serves the players' page.
//     node examples/air-hockey/referee.js [SERVER_URL [PAGE_PORT]]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

import { connect } from "orrery";

import { keepScore } from "./rules.js";
import { SETTINGS } from "./table.js";

const [url = "http://127.0.0.1:7070", port = "7071"] = process.argv.slice(2);

/**
 * @param {unknown} cause
 * @returns {never}
 */
function quit(cause) {
  console.error(`referee: ${cause instanceof Error ? cause.message : cause}`);
  process.exit(1);
}

const world = await connect({ url, world: "hockey", create: { ...SETTINGS, if_exists: "replace" } }).catch(quit);
world.on("status", (status) => {
  if (status === "closed") quit(world.refusal ?? "the world has been destroyed");
  console.error(`referee: the server is ${status === "away" ? "away; reconnecting" : "back"}`);
});
await keepScore(world).catch(quit);

const pages = createServer(async (request, response) => {
  const path = request.url?.split("?")[0] ?? "";
  if (path === "/orrery.js") return response.writeHead(302, { Location: new URL(path, url).href }).end();
  if (!/^\/((player|rules|table)\.js)?$/.test(path)) return response.writeHead(404).end();
  const [file, type] = path === "/" ? ["index.html", "text/html"] : [`.${path}`, "text/javascript"];
  response.writeHead(200, { "Content-Type": type }).end(await readFile(new URL(file, import.meta.url)));
});
pages.on("error", quit);
pages.listen(Number(port), "127.0.0.1", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (pages.address());
  console.log(`play at http://127.0.0.1:${address.port}/?left and http://127.0.0.1:${address.port}/?right`);
});
