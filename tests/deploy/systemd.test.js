import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { ORRERY, execute, post, serve, temporaryFile } from "../e2e/support/index.js";

const unit = await readFile(new URL("../../deploy/orrery@.service", import.meta.url), "utf8");

test("systemd finds nothing wrong with the unit", async (t) => {
  const file = await temporaryFile(t, unit.replace("ExecStart=orrery", `ExecStart=${ORRERY}`), "orrery@7071.service");
  const { status, stderr } = await execute("systemd-analyze", ["verify", file]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
});

test("the unit waits for the network's addresses, and is restarted however often it fails", () => {
  const settings = unit.match(/^\[Unit\]$([^]*?)^\[/m)[1].split("\n");
  for (const line of ["Wants=network-online.target", "After=network-online.target", "StartLimitIntervalSec=0"]) {
    assert.ok(settings.includes(line), line);
  }
});

test("a daemon with the unit's flags has its worlds again after a restart", async (t) => {
  const state = join(dirname(await temporaryFile(t, "")), "state");
  const [, flags] = unit.match(/^ExecStart=orrery serve --port %i (.*) \$ORRERY_FLAGS$/m);
  const start = () => serve(t, flags.replace("${STATE_DIRECTORY}", state).split(" "));

  const first = await start();
  await post(first, [{ cmd: "create", scene: "cradle" }], "/cmd/kept");
  await first.stop();
  const second = await start();
  const [reply] = await post(second, [{ cmd: "stats" }], "/cmd/kept");
  await second.stop();
  assert.equal(reply.ok, true);
});
