-- The rules of platformer.jsonl. Players run for coins, and ride the lift to the flag.
INPUT = { x = { -1, 1 }, jump = "boolean", drop = "boolean" }

local SPEED, JUMP = 5, 8.2 -- m/s
local COIN_POINTS, FLAG_POINTS = 1, 5
local COIN_TICKS = 600 -- A coin comes back after this long.
local LIFT_LOW, LIFT_HIGH = { 10.5, 0.8 }, { 10.5, 7.8 }
local LIFT_TICKS, LIFT_WAIT_TICKS = 180, 90
local COLORS = { "#3e8fe0", "#f08c3a", "#9a6fe0", "#2bb3b1", "#e06cb0" }

-- Each arrival in turn gets one of five places, and its colour.
local function start_of(seat) return { -9.6 + 0.8 * seat, 1.6 } end

local function add_body(player, seat)
  return world.add{
    shape = "capsule", radius = 0.28, length = 0.44, mass = 1, character = { air_accel = 30 },
    pos = start_of(seat), data = { player = player, color = COLORS[seat] },
  }.body
end

-- Somebody who edits the world may have erased a player's body.
local function exists(body) return (pcall(world.get, { body = body })) end

local function player_of(body)
  for player, runner in pairs(state.runners) do
    if runner.body == body then return player end
  end
end

local function send_to_start(player)
  local runner = state.runners[player]
  world.set{ body = runner.body, pos = start_of(runner.seat), vel = { 0, 0 } }
end

-- Every change of `state` goes to all who watch, so it changes only when somebody scores, comes or goes.
function on_start()
  state.score = {}
  state.runners = {}
  state.arrivals = 0
end

function on_join(player)
  local seat = state.arrivals % #COLORS + 1
  state.runners[player] = { body = add_body(player, seat), seat = seat }
  state.score[player] = 0
  state.arrivals = state.arrivals + 1
  if not state.lift_runs then
    state.lift_runs = true
    after(LIFT_WAIT_TICKS, "lift", { up = true })
  end
end

function on_leave(player)
  local body = state.runners[player].body
  if exists(body) then world.remove{ body = body } end
  state.runners[player], state.score[player] = nil, nil
end

function on_tick()
  for player, input in pairs(inputs) do
    local runner = state.runners[player]
    local drive = {
      body = runner.body, speed = SPEED * input.x, jump = input.jump and JUMP or nil, drop = input.drop or nil,
    }
    if not pcall(world.drive, drive) then -- A command costs less if its reply is not taken.
      if exists(runner.body) then world.drive(drive) end -- This raises the refusal again.
      runner.body = add_body(player, runner.seat)
    end
  end
end

-- The sensors are the pit, the flag and the coins.
function on_sensor(e)
  if e.state ~= "enter" then return end
  local sensor, player = world.get{ body = e.sensor }.body, player_of(e.body)
  if sensor.name == "pit" then
    if player then
      send_to_start(player)
    else
      world.set{ body = e.body, pos = { -3, 8.5 }, vel = { 0, 0 }, spin = 0 } -- It drops on the conveyor.
    end
  elseif player and sensor.name == "flag" then
    state.score[player] = state.score[player] + FLAG_POINTS
    send_to_start(player)
  elseif player then
    state.score[player] = state.score[player] + COIN_POINTS
    world.remove{ body = e.sensor }
    after(COIN_TICKS, "coin", { name = sensor.name, pos = sensor.pos, radius = sensor.radius, data = sensor.data })
  end
end

local timers = {}

function timers.coin(coin)
  coin.type, coin.sensor = "static", true
  world.add(coin)
end

-- The lift stops at the bottom once everybody has left.
function timers.lift(trip)
  if trip.up and next(inputs) == nil then
    state.lift_runs = nil
    return
  end
  world.move{ body = "lift", to = trip.up and LIFT_HIGH or LIFT_LOW, ticks = LIFT_TICKS }
  after(LIFT_TICKS + LIFT_WAIT_TICKS, "lift", { up = not trip.up })
end

function on_timer(name, data) timers[name](data) end
