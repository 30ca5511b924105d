// Gives a server's world `arena` its rules and its level, and again whenever either is saved. Serves the page, and
// issues its tokens. $ORRERY names the program that imports the level, if that is not build/orrery.
//     node examples/arena/host.js TOKENS_FILE [SERVER_URL [PAGE_PORT]]
import { execFile } from "node:child_process";
import { watchFile } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { connect } from "orrery";

import { withLevel } from "./level.js";

const [tokensFile, url = "http://127.0.0.1:7070", port = "7071"] = process.argv.slice(2);
const RULES = new URL("arena.lua", import.meta.url);
const MAP = fileURLToPath(new URL("level.tmx", import.meta.url));
const ORRERY = process.env.ORRERY ?? fileURLToPath(new URL("../../build/orrery", import.meta.url));
/** @type {Record<string, string>} */
const TYPES = { html: "text/html", css: "text/css", js: "text/javascript" };

/**
 * @param {unknown} cause
 * @returns {never}
 */
function quit(cause) {
  console.error(`host: ${cause instanceof Error ? cause.message : cause}`);
  process.exit(1);
}

if (!tokensFile) quit("usage: node host.js TOKENS_FILE [SERVER_URL [PAGE_PORT]]");
const tokens = await readFile(tokensFile, "utf8").catch(quit);
const token = tokens.match(/^admin\s+([^\s;]+)/m)?.[1] ?? quit(`${tokensFile} has no line with an admin's token`);
const world = await connect({ url, token, world: "arena", create: {}, subscribe: { rate: 0 } }).catch(quit);

async function loadRules() {
  try {
    const level = JSON.parse((await promisify(execFile)(ORRERY, ["import", MAP])).stdout);
    await world.rules({ source: withLevel(await readFile(RULES, "utf8"), level), file: "arena.lua" });
    console.log("loaded arena.lua and level.tmx");
  } catch (error) {
    console.error(/** @type {Error} */ (error).message); // The game goes on under the rules that it had.
  }
}

let lastError = "";
world.on("rules", ({ print, error }) => {
  if (print !== undefined) console.log(print);
  if (error && error.message !== lastError) console.error((lastError = error.message)); // It may come in every tick.
});
world.on("status", (status) => {
  if (status === "closed") quit(world.refusal ?? "the world has been destroyed");
  if (status === "open") loadRules(); // A server that has restarted has lost them.
});
for (const file of [RULES, MAP]) watchFile(file, { interval: 200 }, loadRules);
await loadRules();

/** Anybody may have any name that is not in the game. A game with accounts would check the request's login here. */
async function issueToken(/** @type {string} */ player) {
  if ((await world.snapshot()).players?.includes(player)) throw new Error(`${player} is playing already`);
  return (await world.send({ cmd: "issue", player, world: "arena", role: "input", expires: 86400 })).token;
}

const pages = createServer(async (request, response) => {
  const [path, query] = (request.url ?? "").split("?");
  if (path === "/token" && request.method === "POST") {
    response.setHeader("Content-Type", "text/plain; charset=utf-8");
    return issueToken(new URLSearchParams(query).get("player") ?? "").then(
      (issued) => response.end(issued),
      (error) => response.writeHead(400).end(error.message),
    );
  }
  if (path === "/orrery.js") return response.writeHead(302, { Location: new URL(path, url).href }).end();
  const [, file, type] = (path === "/" ? "/index.html" : path).match(/^\/(\w+\.(html|css|js))$/) ?? [];
  const bytes = file && (await readFile(new URL(file, import.meta.url)).catch(() => {}));
  return bytes ? response.writeHead(200, { "Content-Type": TYPES[type] }).end(bytes) : response.writeHead(404).end();
});
const { hostname } = new URL(url);
pages.on("error", quit).listen(Number(port), hostname.replace(/[[\]]/g, ""), () => {
  const address = /** @type {import("node:net").AddressInfo} */ (pages.address());
  console.log(`play at http://${hostname}:${address.port}/`);
});
