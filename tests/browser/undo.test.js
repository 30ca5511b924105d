// Undo and redo in the playground.
import assert from "node:assert/strict";
import test from "node:test";

import { becomes, bodyOf, choose, keepNotices, openMain, openWithPast, shows, type } from "./playground.js";
import { flick } from "./support.js";

const ABOUT_A_STEP = /^(Undid|Redid|There is nothing)|can no longer be/;

/** Presses the keys, and waits for the page to say this. */
async function takeBack(page, keys, said) {
  const noticed = await keepNotices(page);
  await page.focus("#canvas");
  await page.keyboard.press(keys);
  assert.match(await noticed(ABOUT_A_STEP), new RegExp(said));
}
const undo = (page, said) => takeBack(page, "Control+z", said);
const redo = (page, said) => takeBack(page, "Control+Shift+z", said);
const did = (page, label) => page.locator(`#undo[title*='${label}']`).waitFor();

/** A world's bodies and links, with places in their lists for ids, which a restored one does not keep. */
async function contentsOf(world) {
  const { bodies, links } = await world.snapshot();
  const placeIn = (list, id) => list.findIndex((each) => each.id === id);
  const STRIPPED = { id: 0, asleep: false };
  return {
    bodies: bodies.map((body) => ({ ...body, ...STRIPPED })),
    links: links.map(({ a, b, link_a, link_b, ...link }) => ({
      ...link,
      ...STRIPPED,
      ends: [placeIn(bodies, a), placeIn(bodies, b), placeIn(links, link_a), placeIn(links, link_b)],
    })),
  };
}

test("a drop, a link, a move and an erase are undone and redone in order, by keys and buttons", async (t) => {
  const { world, page, at } = await openMain(t);
  assert.ok(await page.isDisabled("#undo"));
  const states = [await contentsOf(world)];
  async function step(key, from, to, label) {
    await page.keyboard.press(key);
    await flick(page, at(...from), at(...to), 100);
    await did(page, label);
    await becomes(world, ({ grabs }) => grabs.length === 0);
    states.push(await contentsOf(world));
  }
  await step("1", [-3, 4], [-3, 4], "adding 1 body");
  await shows(page, "#summary", "1 body");
  await step("2", [-3, 4], [-3, 8], "adding 1 link");
  await step("5", [-3, 4], [-3, 4], "erasing 1 body and 1 link");

  for (let round = 0; round < 2; round++) {
    for (const state of states.slice(0, -1).reverse()) {
      await undo(page, "Undid");
      assert.deepEqual(await contentsOf(world), state);
    }
    await undo(page, "nothing to undo");
    for (const state of states.slice(1)) {
      await redo(page, "Redid");
      assert.deepEqual(await contentsOf(world), state);
    }
  }
  await page.click("#undo");
  await shows(page, "#summary", "1 body");
  await page.click("#redo");
  await shows(page, "#summary", "0 bodies");
  await page.click("#undo");
  await shows(page, "#summary", "1 body");

  await page.keyboard.press("1");
  await step("1", [-3, 4], [1, 8], "changing 1 body");
  await becomes(world, ({ bodies }) => bodies[0].pos[1] > 7.9);
  assert.ok(await page.isDisabled("#redo"));
  await undo(page, "Undid changing 1 body");
  assert.deepEqual((await contentsOf(world)).bodies[0].pos, states[2].bodies[0].pos);
});

test("whatever a scene is made of comes back as it was after it is erased", async (t) => {
  const { world, page } = await openMain(t);
  for (const scene of ["gears", "crane", "lander", "jelly", "car", "bridge", "platformer"]) {
    await world.load({ scene });
    const before = await contentsOf(world);
    const commands = (await world.snapshot()).bodies.map(({ id }) => ({ cmd: "remove", body: id }));
    await type(page, JSON.stringify({ cmd: "batch", commands }));
    await shows(page, "#summary", /^0 bodies/);
    await undo(page, "Undid erasing");
    assert.deepEqual(await contentsOf(world), before, scene);
  }
});

test("a slide and typed changes are undone, and fields that were not set are cleared", async (t) => {
  const { world, page } = await openMain(t, [{ pos: [0, 4], restitution: 0.2 }, { pos: [2, 4] }]);
  const before = [await contentsOf(world), world.settings];
  for (const value of ["1", "2", "3"]) await page.fill("#gravity", value);
  await shows(page, "#log", '"gravity":[0,-3]');
  await page.fill("#restitution", "0.9");
  await type(page, 'set {"body":1,"name":"ann","radius":1,"max_speed":3,"data":{"team":"red"}}');
  await type(page, 'configure {"bounds":false,"bounce_threshold":2}');
  for (const label of ["the settings", "1 body", "2 bodies", "the settings"])
    await undo(page, `Undid changing ${label}`);
  await undo(page, "nothing to undo");
  assert.deepEqual([await contentsOf(world), world.settings], before);
  await shows(page, "output[for=gravity]", "9.81");
});

test("a step is not undone over another person's work, which is said, and the one before it still is", async (t) => {
  const { world, page } = await openMain(t, [{ name: "theirs", pos: [6, 6] }]);
  for (const name of ["free", "linked", "painted", "gone"]) await type(page, `add {"name":"${name}","pos":[0,4]}`);
  await type(page, 'set {"body":"theirs","friction":0.1}');
  await type(page, 'configure {"air_drag":1}');
  await shows(page, "#log", '"air_drag":1,');
  await undo(page, "Undid");
  await redo(page, "Redid");
  await world.link({ a: "linked", b: "theirs" });
  await world.set({ body: "painted", data: { color: "red" } });
  await world.remove({ body: "gone" });
  await world.set({ body: "theirs", friction: 0.9 });
  await world.configure({ air_drag: 2 });
  const { hash } = await world.step({ ticks: 5 });

  for (const said of [
    "Changing the settings can no longer be undone: air_drag has changed since",
    "the friction of body 1 has changed since",
    "Adding 1 body can no longer be undone: what it was done to is gone",
    "body 4 has been changed since",
    "link 1 has been joined to it since",
  ]) {
    await undo(page, said);
  }
  assert.equal((await world.stats()).hash, hash);
  await undo(page, "Undid adding 1 body");
  const names = (await world.snapshot()).bodies.map(({ name }) => name);
  assert.deepEqual(names, ["theirs", "linked", "painted"]);

  await redo(page, "Redid");
  await world.load({ scene: "pyramid" });
  const { body_count: count } = await world.stats();
  await undo(page, "somebody has reset, loaded or rewound the world since");
  await undo(page, "nothing to undo");
  assert.equal((await world.stats()).body_count, count);
});

test("a rewind, a reset and a load are undone bit for bit, with the mark, unless another built on them", async (t) => {
  const { world, page } = await openWithPast(t);
  const hashes = [];
  const keepHash = async () => hashes.push((await world.stats()).hash);
  await type(page, 'add {"name":"mine","pos":[5,5]}');
  await did(page, "adding");
  await keepHash();
  await page.fill("#scrubber", "60");
  await page.keyboard.press("n");
  await shows(page, "#summary", "tick 61");
  await keepHash();
  await page.keyboard.press("r");
  await did(page, "the reset");
  await keepHash();
  await choose(page, "two.jsonl", '{"cmd":"add"}\n{"cmd":"add","pos":[3,3]}');
  await did(page, "the load");
  await undo(page, "Undid the load");
  await redo(page, "Redid the load");
  assert.equal((await world.stats()).body_count, 2);

  for (const label of ["load", "reset", "rewind"]) {
    await undo(page, `Undid the ${label}`);
    assert.equal((await world.stats()).hash, hashes.pop());
  }
  await undo(page, "Undid adding 1 body");
  await assert.rejects(bodyOf(world, "mine"), { code: "not_found" });

  await page.keyboard.press("r");
  await shows(page, "#summary", /^0 bodies.*tick 0$/);
  await did(page, "the reset");
  await world.add();
  await undo(page, "The reset can no longer be undone: body 1 has been added since");
  assert.equal((await world.stats()).tick, 0);
});

test("in a running world, neither motion nor links that break stand in the way of an undo", async (t) => {
  const { world, page } = await openMain(t, [{ name: "old" }]);
  await world.resume();
  await type(page, 'load {"scene":"bridge"}');
  await type(page, 'blob {"pos":[0,8]}');
  await type(page, 'set {"body":"boulder","friction":0.9}');
  await did(page, "changing 1 body");
  await world.step({ ticks: 900 });
  assert.ok(
    (await world.snapshot()).links.some(({ id }, i) => id !== i + 1),
    "a link has broken",
  );
  await world.resume();
  for (const label of ["changing 1 body", "adding 24 bodies and 24 links", "the load"])
    await undo(page, `Undid ${label}`);
  assert.deepEqual(
    (await world.snapshot()).bodies.map(({ name }) => name),
    ["old"],
  );
});
