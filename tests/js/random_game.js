// Makes random games: a script of rules, and what its players and its admin do.

export const PLAYERS = ["ann", "bob", "cy", "dé"];

const PRELUDE = `
INPUT = { x = { -1, 1 }, jump = "boolean", aim = { -4, 4 } }
local SHAPES = { { radius = 0.2 }, { shape = "box", size = { 0.4, 0.3 } }, { shape = "capsule", length = 0.3, radius = 0.1 } }
local function place() return { math.random() * 8 - 4, 1 + math.random() * 3 } end
local function some_body()
  local found = world.query{ circle = { pos = place(), radius = 3 }, mask = 2 }.bodies
  return found[1] and found[math.random(#found)]
end
local function spawn(fields)
  if #world.query{ circle = { pos = { 0, 0 }, radius = 50 }, mask = 2 }.bodies > 12 then return end
  for key, value in pairs(SHAPES[math.random(#SHAPES)]) do fields[key] = value end
  fields.pos, fields.category = place(), 2
  return world.add(fields).body
end
local function note(value)
  table.insert(state.notes, math.random(#state.notes + 1), value)
  if #state.notes > 6 then table.remove(state.notes, 1) end
end
function on_start()
  state.notes, state.players, state.sum = {}, {}, 0.0
  world.add{ shape = "chain", points = { { -6, 1 }, { -3, 0 }, { 3, 0 }, { 6, 2 } } }
  world.add{ shape = "box", type = "static", sensor = true, pos = { 1, 1 }, size = { 2, 1 } }
  for _ = 1, 5 do spawn{ restitution = 0.4 } end
  after(3, "first")
end
function on_join(player)
  state.players[player] = { joined = tick }
  world.add{ name = player, shape = "capsule", length = 0.6, radius = 0.3, character = true, pos = place() }
end
function on_leave(player)
  note(state.players[player])
  state.players[player] = nil
  world.remove{ body = player }
end`;

const DRIVING = `
  for player, input in pairs(inputs) do
    local own = state.players[player]
    if world.drive{ body = player, speed = 5 * input.x, jump = input.jump and 6 or nil }.jumped then own.jumped = tick end
    if own.input and own.input.aim ~= input.aim then
      spawn{ vel = { 9 * math.cos(input.aim), 9 * math.sin(input.aim) }, data = { by = player } }
    end
    own.input = input
  end`;

/** Some fail, or run past a limit, at a place that depends on exactly what has been charged. */
const ACTS = [
  "spawn{ name = 'b' .. math.random(9) }",
  "world.remove{ body = some_body() }",
  "world.push{ body = some_body(), impulse = { math.sin(tick), math.random() ^ 1.7 } }",
  "world.link{ a = some_body(), anchor = place(), kind = 'rope', break_force = 1 + math.random() }",
  "world.explode{ pos = place(), radius = 2, impulse = math.exp(-math.random()) }",
  "world.release{ grab = world.grab{ body = some_body(), to = place() }.grab }",
  "note(world.get{ body = some_body() }.body.pos)",
  "note(world.contacts{ body = some_body() }.contacts)",
  "note(world.raycast{ from = place(), to = { 0, -1 } }.hit or false)",
  "note(world.stats())",
  "note({ pcall(world.add, { bodies = { { pos = place(), category = 2 }, { radius = -1 } } }) })",
  "note(a or tick)",
  "note(SHAPES[2])",
  "note(('%5.2f %s %q'):format(state.sum, 1 / 3, 'a'):gsub('%d+', string.reverse) .. '')",
  "state.sum = math.atan(state.sum, tick + 1) + math.log(tick + 2)",
  "state[math.random(-2, 5)] = math.random() < 0.6 and { #state } or nil",
  "table.sort(state.notes, function(p, q) return type(p) < type(q) end)",
  "state.notes = { table.unpack(state.notes, 2) }",
  "after(math.random(0, 40), 'later', { at = place() })",
  "world.emit{ data = tick } print(tick)",
  "world.configure{ gravity = { math.random() - 0.5, -9 } }",
  "local t = {} for i = 1, math.random(9000) do t[#t + 1] = i end note(#t)",
  "note(#('ab'):rep(math.random(60000)))",
  "local t = {} for i = 1, math.random(1500, 2500) do t[i] = {} end note(#t)",
  "state.alias = state.notes",
  "forgotten = 1",
  "error('a mistake')",
];

export function randomRules(random) {
  const acts = (chance) =>
    Array.from({ length: random.whole(2, 6) }, () => `  if math.random() < ${chance} then ${random.pick(ACTS)} end`);
  const handlers = { on_message: 0.7, on_timer: 0.7, on_collide: 0.2, on_separate: 0.1, on_sensor: 0.4, on_break: 0.5 };
  const defined = Object.entries(handlers).map(([name, chance]) => [`function ${name}(a)`, ...acts(chance), "end"]);
  const ticking = random.whole(0, 3) > 0 ? [`function on_tick(a)${DRIVING}`, ...acts(0.05), "end"] : [];
  return { cmd: "rules", source: [PRELUDE, ...defined.flat(), ...ticking].join("\n") };
}

export function randomStart(random) {
  return [
    { cmd: "configure", bounds: { min: [-6, -1], max: [6, 9] }, seed: random.whole(0, 1e9) },
    { cmd: "configure", rules_budget: 20_000, rules_memory: 200_000 },
    randomRules(random),
  ];
}

/** Some of the commands fail, as by naming a player who has left. It ends with a tick. */
export function randomPlay(random, from, ticks) {
  const commands = [];
  for (let tick = from; tick < from + ticks; tick += commands.at(-1).ticks) {
    for (let count = random.whole(0, 4); count > 0; count--) {
      const player = random.pick(PLAYERS);
      const data = { x: random.real(-1.5, 1.5), jump: random.whole(0, 2) === 0, aim: random.whole(0, 2) };
      const kinds = [
        ...Array(3).fill(() => ({ cmd: "join", player })),
        ...Array(6).fill(() => ({ cmd: "input", player, data })),
        ...Array(3).fill(() => ({ cmd: "emit", to: "rules", player, data })),
        () => ({ cmd: "input", player, data, at_tick: tick + random.whole(0, 30) }),
        () => ({ cmd: "leave", player }),
        () => ({ cmd: "push", body: player, impulse: [1, 1] }),
        () => randomRules(random),
      ];
      commands.push(random.pick(kinds)());
    }
    commands.push({ cmd: "step", ticks: Math.min(from + ticks - tick, random.whole(1, 12)) });
  }
  return commands;
}
