// The C and the JavaScript in the README and in docs/.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import test from "node:test";

import { openTab } from "../browser/support.js";
import { connectTcp, ORRERY, patiently, serve, temporaryFile } from "../e2e/support/index.js";
import { BUILD, succeed } from "../packaging/outside.js";
import { byPage, examplesFor, ROOT } from "./pages.js";

/** For each example in C, by a function that it calls: the program that it is a part of, and what that prints. */
const C_PROGRAMS = {
  orr_world_step: {
    around: (example) => `#include <orrery/orrery.h>
      #include <stdio.h>
      int main(void) {
          const orr_world_def def = orr_world_def_default();
          orr_world *world;
          if (orr_world_create(&def, &world) != ORR_OK) return 1;
          ${example}
          printf("tick %d", (int)orr_world_progress(world).tick);
          return status != ORR_OK;
      }`,
    prints: "tick 1",
  },
  orr_client_view: {
    around: (example) => `#include <orrery/client.h>
      #include <stdio.h>
      static size_t drawn;
      static void draw(const orr_binary_view *view) { drawn = view->count; }
      int main(void) {
          const double x = 0, y = 5;
          ${example.replace("// Once a frame:", "do {")}
          } while (drawn == 0 && !orr_client_error(client)[0]);
          printf("bodies %zu", drawn);
      }`,
    prints: "bodies 1",
  },
  orr_client_predict: {
    around: (example) => `#include <orrery/prediction.h>
      #include <stdio.h>
      static size_t drawn;
      static void draw(orr_poses poses) { drawn = poses.count; }
      int main(void) {
          const double x = 1;
          ${example.replace("// Once a frame:", `orr_client_sendf(client, "{\\"cmd\\":\\"add\\"}"); do {`)}
          } while (drawn == 0 && !orr_client_error(client)[0]);
          printf("bodies %zu, active %d", drawn, orr_client_prediction(client).active);
      }`,
    prints: "bodies 1, active 1",
    links: [`${BUILD}/clients/c/liborrery_prediction.a`, "-lcjson", "-lnettle", "-lz"],
  },
};

const C_FLAGS = [
  ...["-std=c11", "-Wall", "-Wextra", "-Werror"],
  ...[`-I${ROOT}/engine/include`, `-I${ROOT}/clients/c/include`, `-I${BUILD}/clients/c/include`],
  ...[`${BUILD}/engine/liborrery.a`, `${BUILD}/clients/c/liborrery_client.a`, "-lm"],
];

async function runC(t, { text }) {
  const server = await serve(t);
  // It never sleeps, so there is a snapshot however late the client subscribes.
  await (await connectTcp(server)).ok({ cmd: "configure", sleep: false });
  const [, { around, prints, links = [] }] = Object.entries(C_PROGRAMS).find(([name]) => text.includes(`${name}(`));
  const source = await temporaryFile(t, around(text.replace("7070", server.port)), "example.c");
  const program = join(dirname(source), "example");
  await succeed("cc", [source, "-o", program, ...links, ...C_FLAGS]);
  assert.equal(await succeed(program), prints);
}

/** The examples are one module, on a page from the server, and must log something of what they see there. */
async function runInBrowser(t, texts) {
  const server = await serve(t);
  const page = await openTab(t, `${server.url}/healthz`);
  await page.setContent('<div id="box" style="height: 300px"><p id="ball" style="width: 40px">o</p></div>');
  const logged = new Promise((resolve) => page.on("console", (message) => message.type() === "log" && resolve()));
  const module = texts
    .join("")
    .replaceAll('"orrery"', `"${server.url}/orrery.js"`)
    .replaceAll(":7070", `:${server.port}`);
  const run = (text) => import(URL.createObjectURL(new Blob([text], { type: "text/javascript" }))).then(() => {});
  await page.evaluate(run, module);
  await patiently("the example to log", logged);
}

const runInNode = (text) =>
  succeed("env", ["--chdir", ROOT, process.execPath, "--input-type=module", "--eval", text], { ORRERY });

for (const [path, examples] of byPage(examplesFor("docs/programs"))) {
  const scripts = examples.filter(({ kind }) => kind === "js").map(({ text }) => text);
  const forNode = scripts.filter((text) => text.includes("orrery/testing"));
  const forPages = scripts.filter((text) => !forNode.includes(text));
  for (const example of examples.filter(({ kind }) => kind === "c")) test(`${path}: C`, (t) => runC(t, example));
  for (const text of forNode) test(`${path}: Node`, () => runInNode(text));
  if (forPages.length > 0) test(`${path}: a browser`, (t) => runInBrowser(t, forPages));
}
