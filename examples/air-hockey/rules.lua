-- Air hockey, seen from above, in metres. The goals are in the left and right ends.
--     orrery serve --rules examples/air-hockey/rules.lua
INPUT = { pointer_x = { -1, 1 }, pointer_y = { -0.55, 0.55 } }

local HALF_LENGTH, HALF_WIDTH, HALF_GOAL, GOAL_DEPTH = 1, 0.55, 0.2, 0.15
local PUCK, MALLET, FENCE = 1, 2, 4 -- These are categories. A fence stops mallets, and lets the puck through.
local WINNING_SCORE = 7
local SIDES = {
  left = { sign = -1, color = "#e5484d", other = "right" },
  right = { sign = 1, color = "#3e8fe0", other = "left" },
}

local function add_fence(x)
  world.add{ shape = "segment", points = { { x, -HALF_WIDTH }, { x, HALF_WIDTH } }, category = FENCE, mask = MALLET }
end

local function add_half(side)
  local sign = SIDES[side].sign
  local x = sign * (HALF_LENGTH + GOAL_DEPTH / 2)
  world.add{
    name = side, pos = { sign * 0.75, 0 }, radius = 0.07, mass = 1, drag = 8, friction = 0, category = MALLET,
    data = { color = SIDES[side].color },
  }
  world.add{
    name = side .. "-goal", shape = "box", type = "static", sensor = true, mask = PUCK,
    pos = { x + sign * 0.04, 0 }, size = { 0.07, 2 * HALF_GOAL },
  }
  for _, y in ipairs{ (HALF_WIDTH + HALF_GOAL) / 2, -(HALF_WIDTH + HALF_GOAL) / 2 } do
    world.add{ shape = "box", type = "static", pos = { x, y }, size = { GOAL_DEPTH, HALF_WIDTH - HALF_GOAL } }
  end
  add_fence(sign * HALF_LENGTH)
end

local function announce()
  local goals = state.goals
  state.message = goals.left .. " : " .. goals.right .. (state.winner and ", " .. state.winner .. " wins" or "")
end

local function seat(player, side)
  state.seats[side] = { player = player, grab = world.grab{ body = side, frequency = 12 }.grab }
  world.set{ body = side, data = { color = SIDES[side].color, player = player } }
end

local function side_of(player)
  for side, taken in pairs(state.seats) do
    if taken.player == player then return side end
  end
end

-- A player who is named after a side gets it if it is free. Whoever finds both taken waits for one.
local function fill_seats()
  for side in pairs(SIDES) do
    if inputs[side] and not state.seats[side] and not side_of(side) then seat(side, side) end
  end
  for player in pairs(inputs) do
    for side in pairs(SIDES) do
      if not state.seats[side] and not side_of(player) then seat(player, side) end
    end
  end
end

function on_start()
  local reach = HALF_LENGTH + GOAL_DEPTH
  world.configure{ gravity = { 0, 0 }, bounds = { min = { -reach, -HALF_WIDTH }, max = { reach, HALF_WIDTH } } }
  world.add{
    name = "puck", radius = 0.045, mass = 0.05, restitution = 0.9, friction = 0, drag = 0.3, max_speed = 5,
    locked = true, data = { color = "#f2c744" },
  }
  add_fence(0)
  for side in pairs(SIDES) do add_half(side) end
  state.seats, state.goals = {}, { left = 0, right = 0 }
  announce()
end

function on_join() fill_seats() end

function on_leave(player)
  local side = side_of(player)
  if not side then return end
  world.release{ grab = state.seats[side].grab }
  world.set{ body = side, data = { color = SIDES[side].color } }
  state.seats[side] = nil
  fill_seats()
end

function on_tick()
  for _, taken in pairs(state.seats) do
    local x, y = inputs[taken.player].pointer_x, inputs[taken.player].pointer_y
    if x ~= 0 or y ~= 0 then world.move{ grab = taken.grab, to = { x, y } } end -- Both are 0 until the first input.
  end
end

function on_sensor(e)
  if e.state ~= "enter" or world.get{ body = e.body }.body.name ~= "puck" then return end
  local loser = world.get{ body = e.sensor }.body.pos.x < 0 and "left" or "right"
  local scorer = SIDES[loser].other
  if state.winner then state.goals, state.winner = { left = 0, right = 0 }, nil end
  state.goals[scorer] = state.goals[scorer] + 1
  if state.goals[scorer] == WINNING_SCORE then state.winner = scorer end
  world.set{ body = "puck", pos = { 0.3 * SIDES[loser].sign, 0 }, vel = { 0, 0 } }
  announce()
end
