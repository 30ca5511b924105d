-- The rules of car.jsonl: a time trial. Each player has a car, and the cars pass through each other.
INPUT = { x = { -1, 1 }, brake = "boolean", reset = "boolean" }

local START_X, START_Y = -39.5, 1.9
local WHEEL_SPEED = 28 -- rad/s
local ENGINE, BRAKES, COASTING = 10, 30, 0.5 -- The most torque on a wheel, in N m.
local TICKS_A_SECOND = 60
local LAP_OF_HONOUR_TICKS = 2 * TICKS_A_SECOND
local CARS = -1 -- Shapes of one negative group never meet.
local COLORS = { "#3e8fe0", "#f08c3a", "#9a6fe0", "#2bb3b1", "#e06cb0" }
local OUTLINE = {
  { -1.5, -0.3 }, { 1.5, -0.3 }, { 1.5, 0.1 }, { 0.8, 0.25 },
  { 0.3, 0.75 }, { -0.8, 0.75 }, { -1.15, 0.25 }, { -1.5, 0.2 },
}

local function build_car(player, color)
  local body = world.add{
    shape = "polygon", points = OUTLINE, pos = { START_X, START_Y }, mass = 6, center_of_mass = { 0, -0.2 },
    group = CARS, data = { player = player, color = color },
  }.body
  local car = { body = body, color = color, wheels = {}, axles = {} }
  for i, x in ipairs{ -1, 1 } do
    car.wheels[i] = world.add{
      pos = { START_X + x, START_Y - 0.48 }, radius = 0.42, mass = 1, friction = 1.5, rolling_resistance = 0.01,
      group = CARS, data = { color = "#59616e" },
    }.body
    car.axles[i] = world.link{
      kind = "wheel", a = body, b = car.wheels[i], frequency = 4, damping = 0.7, limits = { lower = -0.2, upper = 0.2 },
    }.link
  end
  state.cars[player] = car
end

-- Somebody who edits the world may have erased a part.
local function exists(part) return (pcall(world.get, part)) end

local function scrap_car(player)
  local car = state.cars[player]
  for _, body in ipairs{ car.body, car.wheels[1], car.wheels[2] } do
    if exists{ body = body } then world.remove{ body = body } end
  end
  state.cars[player], state.clock[player] = nil, nil
end

local function restart(player)
  local color = state.cars[player].color
  scrap_car(player)
  build_car(player, color)
end

-- Setting a motor wakes the car, so it is done only when the pedals have moved.
local function press_pedals(car, input)
  local speed = input.brake and 0 or -WHEEL_SPEED * input.x
  local torque = input.brake and BRAKES or input.x ~= 0 and ENGINE or COASTING
  if speed == car.speed and torque == car.torque then return end
  car.speed, car.torque = speed, torque
  for _, axle in ipairs(car.axles) do
    if exists{ link = axle } then world.set{ link = axle, motor_speed = speed, max_motor_force = torque } end
  end
end

function on_start()
  state.score = {} -- Each player's best time, in seconds.
  state.clock = {} -- The tick at which each run began.
  state.cars = {}
  state.arrivals = 0
  state.message = "Race to the flag"
end

function on_join(player)
  build_car(player, COLORS[state.arrivals % #COLORS + 1])
  state.arrivals = state.arrivals + 1
end

function on_leave(player)
  scrap_car(player)
  state.score[player] = nil
end

function on_tick()
  for player, input in pairs(inputs) do
    local car, is_timed = state.cars[player], state.clock[player]
    if input.reset then
      if is_timed then restart(player) end
    else
      if input.x ~= 0 and not is_timed and not car.has_finished then state.clock[player] = tick end
      press_pedals(car, input)
    end
  end
end

-- The finish is the only sensor.
function on_sensor(e)
  for player, car in pairs(state.cars) do
    if e.state == "enter" and e.body == car.body and state.clock[player] then
      local seconds = (tick - state.clock[player]) * 100 // TICKS_A_SECOND / 100
      state.score[player] = math.min(seconds, state.score[player] or seconds)
      state.message = string.format("%s finished in %.2f s", player, seconds)
      state.clock[player], car.has_finished = nil, true
      after(LAP_OF_HONOUR_TICKS, "restart", { player = player, body = car.body })
    end
  end
end

-- The player may have left since, and come back to another car.
function on_timer(_, finisher)
  local car = state.cars[finisher.player]
  if car and car.body == finisher.body then restart(finisher.player) end
end
