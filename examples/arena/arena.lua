-- The rules of the arena, a brawl for two to four. Each hit adds damage, and damage makes the next hit throw harder.
-- Whoever knocks a rival off the islands scores.
--
-- Every page runs these rules ahead of the server, and may run a tick again. So a message names bodies and holds no
-- positions, which would differ the second time; and `state` holds the ticks at which things end, not countdowns.
INPUT = { x = { -1, 1 }, jump = "boolean", drop = "boolean", fire = "boolean", bomb = "boolean" }

-- Lengths are in metres, speeds in m/s, and times in ticks, of which there are 60 in a second.
local GOAL = 5
local GRAVITY = 28
local RUN_SPEED, JUMP_SPEED = 7.5, 12
local SHOT = { speed = 20, reload = 20, life = 36, damage = 10, power = 1, aim_slope = 0.35 }
local BOMB = { vel = { 9, 8 }, reload = 240, fuse = 75 }
local BLAST = { radius = 2.5, damage = 25, power = 1.4, impulse = 45 }
local RESPAWN_TICKS, SHIELD_TICKS, CREDIT_TICKS = 90, 120, 360
local LIFT_TICKS, LIFT_WAIT_TICKS = 150, 60
local REBUILD_TICKS, VICTORY_TICKS = 480, 300

local CATEGORY = { ground = 1, ledge = 2, plank = 4, prop = 8, fighter = 16, missile = 32, void = 64 }
local STEADY, REELING = { accel = 70, air_accel = 38 }, { accel = 14, air_accel = 5 }

-- Returns nil if the body is gone.
local function find(body)
  local found, reply = pcall(world.get, { body = body })
  return found and reply.body or nil
end

local function tell(message) world.emit{ data = message } end

-- Calls the function of this name in `timers`, unless a new round has begun by then.
local function later(ticks, name, data) after(ticks, name, { round = state.round, data = data }) end

-- The level

-- LEVEL lists the bodies that `orrery import` makes of level.tmx; level.js puts it after this script.
local function parts(class)
  local found = {}
  for _, part in ipairs(assert(LEVEL, "these rules need their level, which host.js gives them")) do
    if part.data and part.data.class == class then found[#found + 1] = part end
  end
  return found
end

-- Adds a part as the map has it, with these fields on top.
local function add_part(part, fields)
  for field, value in pairs(part) do
    if fields[field] == nil then fields[field] = value end
  end
  world.add(fields)
end

local function add_bridge()
  local line = parts("bridge")[1]
  if not line then return end
  local function end_at(point) return { line.pos[1] + point[1], line.pos[2] + point[2] } end
  local from, to = end_at(line.points[1]), end_at(line.points[#line.points])
  local sag, planks = line.data.sag, line.data.planks
  local function knot(i)
    local t = i / planks
    return { from[1] + (to[1] - from[1]) * t, from[2] + (to[2] - from[2]) * t - 4 * sag * t * (1 - t) }
  end
  for i = 1, planks do
    local left, right, name = knot(i - 1), knot(i), "plank-" .. i
    local dx, dy = right[1] - left[1], right[2] - left[2]
    world.add{
      name = name, shape = "box", size = { math.sqrt(dx * dx + dy * dy), 0.2 }, mass = 1.5, drag = 1, spin_drag = 3,
      pos = { left[1] + dx / 2, left[2] + dy / 2 }, angle = math.atan(dy, dx), friction = 0.8,
      category = CATEGORY.plank, mask = CATEGORY.prop | CATEGORY.fighter | CATEGORY.missile | CATEGORY.void,
      data = { kind = "plank" },
    }
    if i == 1 then
      world.link{ kind = "hinge", a = name, anchor = left }
    else
      world.link{ kind = "hinge", a = "plank-" .. i - 1, b = name, at = left }
    end
    if i == planks then world.link{ kind = "hinge", a = name, anchor = right } end
  end
end

-- A prop is a crate or a keg. One that is lost drops back in from above its place.
local function add_prop(kind, index, height)
  local part = parts(kind)[index]
  if not part then return end -- The level has been edited.
  add_part(part, {
    name = kind .. "-" .. index, pos = { part.pos[1], part.pos[2] + height }, category = CATEGORY.prop,
    data = { kind = kind, index = index },
  })
end

local function lose_prop(prop)
  world.remove{ body = prop.id }
  later(REBUILD_TICKS, "prop", prop.data)
end

local function build_level()
  world.configure{ gravity = { 0, -GRAVITY }, bounds = false }
  for _, part in ipairs(parts("island")) do add_part(part, { data = { kind = "island" } }) end
  for _, kind in ipairs{ "ledge", "lift" } do
    for i, part in ipairs(parts(kind)) do
      add_part(part, { name = kind .. "-" .. i, category = CATEGORY.ledge, data = { kind = kind } })
    end
  end
  for _, kind in ipairs{ "crate", "keg" } do
    for i in ipairs(parts(kind)) do add_prop(kind, i, 0) end
  end
  add_bridge()
  for _, part in ipairs(parts("void")) do add_part(part, { category = CATEGORY.void, data = { kind = "void" } }) end
end

local function run_lifts()
  local elapsed, leg = tick - state.began, LIFT_WAIT_TICKS + LIFT_TICKS
  if elapsed % leg ~= LIFT_WAIT_TICKS then return end
  local is_leaving = elapsed // leg % 2 == 0
  for i, lift in ipairs(parts("lift")) do
    local goal = { lift.pos[1], lift.pos[2] + (is_leaving and lift.data.rise or 0) }
    if find("lift-" .. i) then world.move{ body = "lift-" .. i, to = goal, ticks = LIFT_TICKS } end
  end
end

-- Fighters. Each has a seat, from 1 to 4, and while it is in play a `life`, with the name of its body.

local function spawn(player)
  local fighter = state.fighters[player]
  local spawns = parts("spawn") -- An edit of the level may have left fewer than there are seats.
  local pos, body = spawns[(fighter.seat - 1) % #spawns + 1].pos, "fighter-" .. fighter.seat
  world.add{
    name = body, shape = "capsule", radius = 0.42, length = 0.3, mass = 5, character = STEADY, pos = pos,
    category = CATEGORY.fighter, group = -fighter.seat, -- Its own shots have this group too, and so pass through it.
    data = { kind = "fighter", player = player, seat = fighter.seat },
  }
  fighter.life = {
    body = body, damage = 0, face = pos[1] < 0 and 1 or -1, x = 0,
    safe_until = tick + SHIELD_TICKS, shot_at = tick, bomb_at = tick,
  }
  tell{ kind = "spawn", body = body }
end

local function take_seat(player)
  local taken = {}
  for _, fighter in pairs(state.fighters) do taken[fighter.seat] = true end
  local seat = #taken + 1
  if seat > #parts("spawn") then return end -- The player watches until somebody leaves.
  state.fighters[player] = { seat = seat, score = 0, wins = 0 }
  spawn(player)
end

local function start_round()
  for _, body in ipairs(world.snapshot{}.bodies) do world.remove{ body = body.id } end
  state.round, state.began, state.goal = state.round + 1, tick, GOAL
  state.winner, state.bridge_is_cut = nil, nil
  build_level()
  for player, fighter in pairs(state.fighters) do
    fighter.score = 0
    spawn(player)
  end
end

-- Throws a fighter to the right or the left, as `side` is 1 or -1. The weapon is SHOT or BLAST.
local function hit(player, by, side, weapon)
  local life = state.fighters[player].life
  if tick < life.safe_until or state.winner then return tell{ kind = "block", body = life.body } end
  life.damage = math.min(life.damage + weapon.damage, 300)
  if by ~= player then life.hit_by, life.hit_at = by, tick end
  local speed = weapon.power * (3.5 + life.damage / 8)
  life.reels_until = tick + math.floor(4 + 1.2 * speed)
  world.set{ body = life.body, vel = { 0.85 * side * speed, 0.5 * speed }, character = REELING }
  tell{ kind = "hit", body = life.body, side = side }
end

local function knock_out(player)
  local fighter = state.fighters[player]
  local life = fighter.life
  local by = life.hit_by and tick - life.hit_at <= CREDIT_TICKS and state.fighters[life.hit_by] and life.hit_by or nil
  world.remove{ body = life.body }
  fighter.life, fighter.back_at = nil, tick + RESPAWN_TICKS
  tell{ kind = "out", body = life.body, player = player, by = by }
  if state.winner then return end
  if not by then
    fighter.score = math.max(fighter.score - 1, 0)
    return
  end
  local scorer = state.fighters[by]
  scorer.score = scorer.score + 1
  if scorer.score >= state.goal then
    state.winner, scorer.wins = by, scorer.wins + 1
    later(VICTORY_TICKS, "round")
  end
end

-- Weapons

-- A shot leans towards the nearest rival who is roughly ahead, so that it needs no aiming on a slope.
local function aim(life, from)
  local nearest, slope = SHOT.speed * SHOT.life / 60, 0
  for _, rival in pairs(state.fighters) do
    if rival.life and rival.life ~= life then
      local pos = find(rival.life.body).pos
      local ahead, up = (pos.x - from.x) * life.face, pos.y - from.y
      if ahead < nearest and math.abs(up) < SHOT.aim_slope * ahead then nearest, slope = ahead, up / ahead end
    end
  end
  local speed = SHOT.speed / math.sqrt(1 + slope * slope)
  return { life.face * speed, slope * speed }
end

local function shoot(player, seat, life)
  local from = find(life.body).pos
  local shot = world.add{
    radius = 0.14, mass = 0.35, gravity_scale = 0, pos = from, vel = aim(life, from), group = -seat,
    category = CATEGORY.missile, mask = CATEGORY.ground | CATEGORY.prop | CATEGORY.fighter,
    data = { kind = "shot", player = player, seat = seat, side = life.face },
  }
  later(SHOT.life, "fade", shot.body)
  life.shot_at = tick + SHOT.reload
  tell{ kind = "shot", body = life.body }
end

local function throw_bomb(player, seat, life)
  local thrower, name = find(life.body), "bomb-" .. seat
  if find(name) then return end -- The last one has yet to go off.
  local bomb = world.add{
    name = name, radius = 0.26, mass = 1, restitution = 0.45, rolling_resistance = 0.3, group = -seat,
    pos = thrower.pos, vel = { life.face * BOMB.vel[1] + thrower.vel.x / 2, BOMB.vel[2] },
    category = CATEGORY.missile, mask = ~CATEGORY.missile & 0xff,
    data = { kind = "bomb", player = player, seat = seat },
  }
  later(BOMB.fuse, "detonate", { body = bomb.body, by = player })
  life.bomb_at = tick + BOMB.reload
end

local function cut_bridge(pos)
  local plank = world.query{ circle = { pos = pos, radius = 0.6 }, mask = CATEGORY.plank }.bodies[1]
  if not plank or state.bridge_is_cut then return end
  world.remove{ body = plank }
  state.bridge_is_cut = true
  later(REBUILD_TICKS, "bridge")
end

-- Blows up a bomb or a keg, and lights the kegs near it.
local function detonate(charge, by)
  local pos = charge.pos
  if charge.data.kind == "keg" then lose_prop(charge) else world.remove{ body = charge.id } end
  tell{ kind = "blast", body = charge.name }
  cut_bridge(pos)
  local loose = CATEGORY.prop | CATEGORY.plank
  world.explode{ pos = pos, radius = 1.6 * BLAST.radius, impulse = BLAST.impulse, mask = loose }
  local reach = { pos = pos, radius = BLAST.radius }
  for _, id in ipairs(world.query{ circle = reach, mask = CATEGORY.prop | CATEGORY.fighter }.bodies) do
    local body = find(id)
    if body.data.kind == "fighter" then hit(body.data.player, by, body.pos.x < pos.x and -1 or 1, BLAST) end
    if body.data.kind == "keg" then later(10, "detonate", { body = id, by = by }) end
  end
end

local function strike(missile, target)
  local kind, by = target.data.kind, missile.data.player
  if missile.data.kind == "bomb" then
    if kind == "fighter" then detonate(missile, by) end
    return
  end
  world.remove{ body = missile.id }
  if kind == "fighter" then hit(target.data.player, by, missile.data.side, SHOT) end
  if kind == "keg" then detonate(target, by) end
end

-- Input

-- A fighter may jump once more in the air.
local function jump(life)
  if world.drive{ body = life.body, jump = JUMP_SPEED }.jumped then return tell{ kind = "jump", body = life.body } end
  if life.has_leapt then return end
  life.has_leapt = true
  world.set{ body = life.body, vel = { find(life.body).vel.x, 0.92 * JUMP_SPEED } }
  tell{ kind = "leap", body = life.body }
end

-- A drive holds until the next, so most ticks need no command.
local function control(player, seat, life, input)
  if input.x ~= life.x then
    life.x = input.x
    if input.x ~= 0 then life.face = input.x > 0 and 1 or -1 end
    world.drive{ body = life.body, speed = RUN_SPEED * input.x }
  end
  if life.has_leapt and find(life.body).grounded then life.has_leapt = nil end
  if life.jump_is_held and not input.jump then life.jump_is_held = nil end
  if life.reels_until then
    if tick < life.reels_until then return end
    life.reels_until = nil
    world.set{ body = life.body, character = STEADY }
  end
  if input.jump and not life.jump_is_held then
    life.jump_is_held = true
    jump(life)
  end
  if input.drop then world.drive{ body = life.body, drop = true } end
  if input.fire and tick >= life.shot_at then shoot(player, seat, life) end
  if input.bomb and tick >= life.bomb_at then throw_bomb(player, seat, life) end
end

-- Handlers

function on_start()
  state.fighters, state.round = {}, 0
  start_round()
end

function on_join(player) take_seat(player) end

function on_leave(player)
  local fighter = state.fighters[player]
  if not fighter then return end
  if fighter.life then world.remove{ body = fighter.life.body } end
  state.fighters[player] = nil
  for other in pairs(inputs) do
    if other ~= player and not state.fighters[other] then return take_seat(other) end
  end
end

function on_tick()
  run_lifts()
  for player, fighter in pairs(state.fighters) do
    if fighter.life then
      control(player, fighter.seat, fighter.life, inputs[player])
    elseif tick >= fighter.back_at then
      spawn(player)
    end
  end
end

local IS_MISSILE = { shot = true, bomb = true }

function on_collide(e)
  local a, b = find(e.a), find(e.b)
  if IS_MISSILE[a.data.kind] then strike(a, b) elseif IS_MISSILE[b.data.kind] then strike(b, a) end
end

-- The void is the only sensor.
function on_sensor(e)
  if e.state ~= "enter" then return end
  local body = find(e.body)
  if body.data.kind == "fighter" then
    knock_out(body.data.player)
  elseif body.data.index then
    lose_prop(body)
  else
    world.remove{ body = body.id }
  end
end

local timers = { round = start_round }

function timers.prop(prop) add_prop(prop.kind, prop.index, 1.2) end

function timers.fade(shot)
  if find(shot) then world.remove{ body = shot } end
end

function timers.detonate(fuse)
  local charge = find(fuse.body)
  if charge then detonate(charge, fuse.by) end
end

function timers.bridge()
  for _, body in ipairs(world.snapshot{}.bodies) do
    if body.data.kind == "plank" then world.remove{ body = body.id } end
  end
  add_bridge()
  state.bridge_is_cut = nil
end

function on_timer(name, timer)
  if timer.round == state.round then timers[name](timer.data) end
end
