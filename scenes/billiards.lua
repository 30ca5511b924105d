-- The rules of billiards.jsonl. A ball is a point, and whoever pots one shoots again, unless the cue ball went too.
-- A shot is a message: {"cmd":"emit","to":"rules","data":{"aim":0,"power":1}}, in radians and from 0 to 1.
-- There is no on_tick, so the table sleeps between shots.

local TOP_SPEED = 7 -- m/s
local CLOTH = 0.35 -- m/s2. It is slower than the scene's, so that nobody waits long for a turn.
local RADIUS = 0.0286
local HEAD_X, FOOT_X = -0.635, 0.635
local RACK = { { 1 }, { 9, 2 }, { 10, 8, 3 }, { 11, 7, 14, 4 }, { 5, 13, 15, 6, 12 } }
local BALLS = 15
local EVERYTHING, NOTHING = 0xffffffff, 0 -- These are masks.
local BALL_CATEGORY = 2
local AT_REST = 1e-5 -- J
local LOOK_TICKS = 15

local function place(ball, x, y, mask)
  world.set{ body = ball, pos = { x, y }, vel = { 0, 0 }, spin = 0, mask = mask, ground_friction = CLOTH }
end

local function rack()
  for row, numbers in ipairs(RACK) do
    for i, number in ipairs(numbers) do
      place("ball-" .. number, FOOT_X + 0.0501 * (row - 1), 0.0578 * (i - (row + 1) / 2), EVERYTHING)
    end
  end
  place("cue", HEAD_X, 0, EVERYTHING)
  state.potted = 0
end

-- It goes on the head spot, or on the first free place towards the foot.
local function put_cue_back()
  local x = HEAD_X
  while #world.query{ circle = { pos = { x, 0 }, radius = RADIUS }, mask = BALL_CATEGORY }.bodies > 0 do
    x = x + RADIUS
  end
  place("cue", x, 0, EVERYTHING)
end

-- Players take turns in order of name, which is the order of `pairs`.
local function player_after(player)
  for other in pairs(inputs) do
    if other > player then return other end
  end
  return (next(inputs))
end

local function give_turn(player, news)
  state.turn = player
  state.message = player and (news or "") .. player .. " to shoot"
end

local function result()
  local best, winners = -1, {}
  for player, points in pairs(state.score) do
    if points > best then best, winners = points, {} end
    if points == best then winners[#winners + 1] = player end
  end
  return table.concat(winners, " and ") .. " won with " .. best .. ". "
end

-- Gives the shot that is under way. A ball that is pushed into a pocket by other means begins one too.
local function current_shot()
  if not state.shot then
    state.shot = { player = state.turn }
    after(LOOK_TICKS, "look")
  end
  return state.shot
end

local function end_shot(shot)
  if state.potted == BALLS then
    give_turn(player_after(shot.player), result())
    state.is_over = true
    rack()
  elseif shot.scratched then
    put_cue_back()
    give_turn(player_after(shot.player), "The cue ball went down. ")
  else
    give_turn(shot.potted and inputs[shot.player] and shot.player or player_after(shot.player))
  end
end

function on_start() state.score = {} end

-- The table is left alone until somebody comes to play.
function on_join(player)
  state.score[player] = 0
  if state.turn then return end
  rack()
  give_turn(player)
end

function on_leave(player)
  state.score[player] = nil
  if player == state.turn then give_turn(player_after(player)) end
  if not state.turn then state.shot = nil end
end

function on_message(player, shot)
  if not player or player ~= state.turn or state.shot then return end
  if type(shot) ~= "table" or type(shot.aim) ~= "number" or type(shot.power) ~= "number" then return end
  if state.is_over then -- The last game's scores stay up until the break.
    for each in pairs(state.score) do state.score[each] = 0 end
    state.is_over = nil
  end
  local speed = TOP_SPEED * math.max(0, math.min(shot.power, 1))
  world.set{ body = "cue", vel = { speed * math.cos(shot.aim), speed * math.sin(shot.aim) } }
  state.message = player .. " has shot"
  current_shot()
end

-- The sensors are the pockets. A ball that drops is laid on the rail, where it meets nothing.
function on_sensor(e)
  if e.state ~= "enter" or not state.turn then return end
  local ball = world.get{ body = e.body }.body
  if ball.mask == NOTHING then return end
  if ball.name == "cue" then
    current_shot().scratched = true
    place("cue", 0.2, -0.74, NOTHING)
  elseif ball.name and ball.name:match("^ball%-%d+$") then
    local shot = current_shot()
    shot.potted = true
    if state.score[shot.player] then state.score[shot.player] = state.score[shot.player] + 1 end
    place(ball.id, -1.15 + 0.065 * state.potted, -0.74, NOTHING)
    state.potted = state.potted + 1
  end
end

function on_timer()
  local shot = state.shot
  if not shot then return end
  if world.stats{}.kinetic > AT_REST then return after(LOOK_TICKS, "look") end
  state.shot = nil
  end_shot(shot)
end
