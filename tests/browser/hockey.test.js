import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join as joinPath } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { assertNear, eventually, serve, temporaryDirectory } from "../e2e/support/index.js";
import { join } from "../js/support.js";
import { centreOf, openTab } from "./support.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/air-hockey", import.meta.url));
const RULES = ["--rules", joinPath(EXAMPLE, "rules.lua")];

/** Serves the page as any file host would, but with the test's server in place of the usual one. */
async function hostPage(t, server) {
  const host = createServer(async ({ url }, response) => {
    const [file, type] = url === "/player.js" ? [url, "text/javascript"] : ["index.html", "text/html"];
    const text = await readFile(joinPath(EXAMPLE, file), "utf8");
    response.writeHead(200, { "Content-Type": type }).end(text.replace("http://localhost:7070", server.url));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  t.after(() => host.close());
  return `http://127.0.0.1:${host.address().port}/`;
}

test("two players move their own mallets in their own halves, and the rules keep the score", async (t) => {
  const server = await serve(t, [...RULES, "--paused"]);
  const url = await hostPage(t, server);
  const [right, left] = [await openTab(t, `${url}?right`), await openTab(t, `${url}?left`)];
  const bothShow = (text) => Promise.all([left, right].map((page) => page.getByText(text, { exact: true }).waitFor()));
  await bothShow("0 : 0");
  const world = await join(t, server);

  async function play(page, player, x, y) {
    const [middleX, middleY] = await centreOf(page.locator("svg"));
    const scale = (await page.locator("svg > rect").boundingBox()).width / 2.36;
    await page.mouse.move(middleX + x * scale, middleY - y * scale);
    const isSent = ({ name, queued }) => name === player && queued?.length;
    await eventually("the input", async () => (await world.save()).scene.players.some(isSent));
    await world.step({ ticks: 90 });
  }
  await play(right, "right", 0.6, 0.4);
  assertNear(world.body("right").pos[1], 0.4, 0.01);
  await play(left, "left", 0.5, 0);
  assertNear(world.body("left").pos[0], -0.07, 0.02);
  await bothShow("1 : 0");

  for (let goal = 1; goal <= 7; goal++) {
    await world.set({ body: "puck", pos: [-0.9, 0], vel: [-3, 0] });
    await world.step({ ticks: 10 });
    await bothShow(goal < 7 ? `1 : ${goal}` : "1 : 7, right wins");
  }
  assert.deepEqual((await world.get({ body: "puck" })).body.pos, [-0.3, 0]);

  await world.join("cy");
  await left.goto("about:blank");
  await eventually("the seat to be passed on", () => world.state.seats.left?.player === "cy");
  assert.equal((await world.rules()).last_error, undefined);
});

test("the page says when the server is away, and goes on with the score when it is back", async (t) => {
  const flags = [...RULES, "--data", await temporaryDirectory(t)];
  const server = await serve(t, flags);
  const page = await openTab(t, await hostPage(t, server));
  const says = (text) => page.getByRole("heading", { name: text }).waitFor();
  const world = await join(t, server);
  await world.set({ body: "puck", pos: [-0.9, 0.1], vel: [-3, 0] });
  await says("0 : 1");

  await server.stop();
  await says("The server is away");
  const second = await serve(t, [...flags, "--port", server.port]);
  await says("0 : 1");

  await second.stop();
  await page.reload();
  await says("There is no game");
  await serve(t, [...flags, "--port", server.port]);
  await says("0 : 1");
});
