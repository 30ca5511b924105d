// Ways to open and read a page with a stage.
import { once } from "node:events";
import { createServer } from "node:http";

import { serve } from "../e2e/support/index.js";
import { openTab } from "./support.js";

export const BOX = `<!doctype html>
<body style="margin: 0">
<div id="box" style="margin: 50px; border: 10px solid; width: 600px; height: 400px">
  <p id="ball" style="width: 60px; height: 60px"></p>
</div>`;
/** Of the box's inside, on the page. */
export const CORNER = 60;

/** Opens a page of another origin than the server's. */
export async function openPage(t, html, options) {
  const site = createServer((_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(html));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  return openTab(t, `http://127.0.0.1:${site.address().port}`, options);
}

/** A page with the globals `stage` and `item`, which is the ball, at [100, 100]. */
export async function openBox(t, stageOptions = {}, tabOptions = {}) {
  const server = await serve(t);
  const page = await openPage(t, BOX, tabOptions);
  await page.evaluate(
    async ([url, options]) => {
      window.createStage = (await import(`${url}/orrery.js`)).createStage;
      window.stage = await window.createStage({ bounds: document.querySelector("#box"), grab: true, ...options });
      window.item = await window.stage.add({ x: 100, y: 100, element: document.querySelector("#ball") });
    },
    [server.url, stageOptions],
  );
  return { server, page };
}

/** Waits until the ball's element is at that point of the box. */
export function ballReaches(page, x, y) {
  const isThere = ([wantedX, wantedY]) => {
    const { left, top, width, height } = document.querySelector("#ball").getBoundingClientRect();
    return Math.hypot(left + width / 2 - wantedX, top + height / 2 - wantedY) < 1.5;
  };
  return page.waitForFunction(isThere, [CORNER + x, CORNER + y]);
}
