-- Each call does a few random things to `state`, some of which fail.
local CONSTANT = { 1, { 2, 3 }, name = "constant" }
local CLASSY = setmetatable({}, {})
local KEYS = { 1, 2, 3, 4, 7, 0, -1, "a", "b", "c", "x", ("long"):rep(20) }
local random = math.random

local function any_key() return KEYS[random(#KEYS)] end

local function any_table()
  local at = state
  for _ = 1, random(0, 5) do
    local inner = at[any_key()]
    if type(inner) == "table" then at = inner end
  end
  return at
end

local VALUES = {
  function() return random(100) end,
  function() return random() end,
  function() return ("text"):rep(random(0, 90)) end,
  function() return {} end,
  function() return { { a = {} }, { 1, 2 }, b = { c = false } } end,
  function() return world.locate().pos end,
  function() return CONSTANT end,
  function() return inputs.ann end,
  function() return world.echo(any_table())[1] or true end,
}

local function any_value() return VALUES[random(#VALUES)]() end

local function describe(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = { #value }
  for key, inner in pairs(value) do parts[#parts + 1] = key .. "=" .. describe(inner) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local CHANGES = {
  function(t) t[any_key()] = any_value() end,
  function(t) t[any_key()] = any_value() end,
  function(t) rawset(t, any_key(), any_value()) end,
  function(t) t[any_key()] = nil end,
  function(t) table.insert(t, random(#t + 1), any_value()) end,
  function(t) table.remove(t, #t > 0 and random(#t) or nil) end,
  function(t) table.sort(t, function(left, right) return type(left) < type(right) end) end,
  function(t) for i = #t + 1, random(40) do t[i] = i end end,
  function(t) for key in next, t do t[key] = random(4) > 1 and t[key] or nil end end,
  function(t)
    local from, key = any_table(), any_key()
    local moved = from[key]
    from[key] = nil
    t[any_key()] = moved
  end,
  function(t)
    local other, key = any_table(), any_key()
    t[key], other[key] = other[key], t[key]
  end,
  function(t)
    t.twin = any_table()
    t.twin = nil
  end,
  function(t) print(describe(t):sub(1, 200), next(t)) end,
}

local RARE_CHANGES = {
  function() state = { a = state } end,
  function(t) state = t end,
  function(t) t.twin = any_table() end,
  function(t) t[any_key()] = { any_table() } end,
  function(t) t.odd = random(2) == 1 and print or 0 / 0 end,
  function(t) t[0.5] = 1 end,
  function(t) t.odd = CLASSY end,
  function(t) t.odd = { CLASSY } end,
  function(t) setmetatable(t, random(2) == 1 and {} or nil) end,
  function(t) print(pcall(table.concat, t)) end,
  function() error("on purpose") end,
  function() print(pcall(table.unpack, {}, 1, 99900 + random(100)) and "fits" or "does not fit") end,
}

function on_tick()
  for _ = 1, random(4) do
    local changes = random(12) == 1 and RARE_CHANGES or CHANGES
    changes[random(#changes)](any_table())
  end
  print(describe(state))
end

function on_start() print(describe(state)) end
