import assert from "node:assert/strict";
import test from "node:test";

import { orrery, temporaryFile } from "./support/index.js";

test("--help and --version go to stdout, with status 0", async () => {
  for (const [args, pattern] of [
    [["--help"], /serve.*run.*bench/s],
    [["--version"], /^orrery \d+\.\d+\.\d+ /],
    [["serve", "--help"], /--port N .*\(7070\).*--max-bodies/s],
    [["run", "-h"], /--steps N .*\(300\)/],
  ]) {
    const { status, stdout, stderr } = await orrery(args);
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, pattern);
  }
});

test("bad usage gets status 2 and a message that names the cause", async (t) => {
  const broken = await temporaryFile(t, '{"cmd":"add"}\n\n{"cmd":"add","raduis":1}\n');
  for (const [args, pattern, env] of [
    [[], /Usage/],
    [["sevre"], /sevre/],
    [["serve", "--prot", 1], /--prot/],
    [["serve", "--port"], /--port needs a value/],
    [["serve", "--port", 65_536], /--port .*65535/],
    [["serve", "--port", "80x"], /--port .*"80x"/],
    [["serve", "--host", "nowhere"], /--host .*"nowhere"/],
    [["serve", "--allow-origin", "https://a.example/page"], /--allow-origin .*no path/],
    [["serve", "extra"], /"extra"/],
    [["serve", "--threads", 0], /--threads takes a whole number from 1 to 256/],
    [["run", "--steps", -1], /--steps/],
    [["run", "--steps", 1.5], /--steps .*whole/],
    [["run", "--dt", 0], /--dt/],
    [["run", "--dt", "nan"], /--dt/],
    [["run", "--scene", "dmeo"], /"dmeo".*demo/],
    [["run", "--scene", broken], /script\.jsonl:3: .*raduis/],
    [["run", broken, "--steps", 5], /--scene FILE/],
    [["run", broken, broken], /unexpected/],
    [["run", `${broken}.missing`], /\.missing.*No such file/],
    [["run", "."], /directory/],
    [["run", "two\nlines\x1b[2J"], /^[^\n]*two\?lines\?\[2J[^\n]*\n$/],
    [["run"], /ORRERY_KERNEL=abacus/, { ORRERY_KERNEL: "abacus" }],
  ]) {
    const { status, stdout, stderr } = await orrery(args, { env });
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, pattern);
  }
});
