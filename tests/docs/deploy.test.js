// The commands of docs/deploy.md, on two servers of the test's own, with a directory of its own in place of /etc.
import assert from "node:assert/strict";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";

import { execute, request, serve, temporaryDirectory } from "../e2e/support/index.js";
import { examplesFor, ROOT } from "./pages.js";

const TOKEN = "a-token-for-both-daemons";

/** These change the machine. tests/deploy runs HAProxy, and checks the unit. */
const AS_ROOT = /^(apt-get|systemctl) /;

function confine(command, daemons) {
  const confined = command
    .replaceAll(" /etc/", " etc/")
    .replace(/localhost:707(\$n|[12])\b/g, "localhost:${PORTS[$1]}")
    .replace(/\bcurl /g, "curl --disable --fail --noproxy '*' ");
  const advice = `${command}\ncannot be run by this test; teach it to`;
  assert.match(confined, /^(cp|cat|echo|chmod|for|curl|sed) /, advice);
  const bare = confined.replace(/'[^']*'/g, "''");
  assert.doesNotMatch(bare, /[\s<>][/~]|\.\.|curl (?!.*localhost:\${PORTS)/, advice);
  return `cd "$SANDBOX" && PORTS=(none ${daemons.map(({ port }) => port).join(" ")}) && ${confined}`;
}

test("its commands set up the files, hold worlds in place, and move one", async (t) => {
  const sandbox = await temporaryDirectory(t);
  for (const name of ["systemd/system", "haproxy", "default"])
    await mkdir(join(sandbox, "etc", name), { recursive: true });
  for (const name of ["fullchain.pem", "privkey.pem"]) await writeFile(join(sandbox, name), `${name}\n`);
  await symlink(join(ROOT, "deploy"), join(sandbox, "deploy"));

  const daemons = await Promise.all([1, 2].map(() => serve(t, ["--pin-world"], { ORRERY_TOKENS: `admin ${TOKEN}` })));
  async function ask(daemon, world, command) {
    const options = { method: "POST", headers: { Authorization: `Bearer ${TOKEN}` }, body: JSON.stringify(command) };
    return JSON.parse((await request(daemon, `/cmd/${world}`, options)).body);
  }
  await ask(daemons[0], "lobby", { cmd: "create", scene: "demo" });
  await ask(daemons[1], "arena", { cmd: "create" });

  for (const { text } of examplesFor("docs/deploy").filter((example) => !AS_ROOT.test(example.text))) {
    const env = { SANDBOX: sandbox, TOKEN };
    const { status, stdout, stderr } = await execute("bash", ["-o", "pipefail", "-c", confine(text, daemons)], { env });
    assert.equal(status, 0, `${text}\n${stderr}`);
    assert.doesNotMatch(stdout, /"ok":false/, text);
  }
  assert.match(await readFile(join(sandbox, "etc/default/orrery"), "utf8"), /^ORRERY_TOKENS=admin [0-9a-f]{32}$/m);
  assert.equal(await readFile(join(sandbox, "etc/haproxy/worlds.map"), "utf8"), "arena d2\nlobby d2\n");
  assert.equal((await ask(daemons[0], "lobby", { cmd: "stats" })).error.code, "not_found");
  assert.equal((await ask(daemons[1], "lobby", { cmd: "stats" })).body_count, 4);
});
