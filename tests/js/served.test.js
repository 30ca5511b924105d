// The SDK as a server sends it.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import test from "node:test";

import { Linter } from "eslint";

import { serve } from "../e2e/support/index.js";

const SOURCE = new URL("../../clients/js/src/", import.meta.url);

function parse(text) {
  const linter = new Linter();
  assert.deepEqual(linter.verify(text, {}), []);
  const { tokens, comments } = linter.getSourceCode().ast;
  return { code: tokens.map(({ value, loc }) => `${loc.start.line} ${value}`), comments };
}

test("each file has its source's code on the same lines, and no documentation", async (t) => {
  const { url } = await serve(t);
  const inner = (await readdir(new URL("orrery", SOURCE))).filter((name) => name.endsWith(".js"));
  for (const path of ["orrery.js", "orrery-wasm.js", ...inner.map((name) => `orrery/${name}`)]) {
    const served = parse(await (await fetch(`${url}/${path}`)).text());
    assert.deepEqual(served.code, parse(await readFile(new URL(path, SOURCE), "utf8")).code, path);
    assert.deepEqual(
      served.comments.filter(({ type }) => type === "Block"),
      [],
      path,
    );
  }
});
