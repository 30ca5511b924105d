-- Prints every bit of what `math` and `^` give. Lua itself uses the C library, and differs.
local FUNCTIONS = { "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "sqrt", "fmod", "floor", "modf", "deg" }
local SPECIAL = { 0.0, -0.0, 1, -1, 2, 10, 0.5, 1 / 0, -1 / 0, 0 / 0, -(0 / 0), 5e-324 }

local function draw_number()
  if draw(8) == 1 then return pick(SPECIAL) end
  return (draw(1 << 53) - (1 << 52)) * 2.0 ^ (draw(4) == 1 and draw(2040) - 1100 or draw(12) - 55)
end

function on_start()
  for _ = 1, 1000 do
    local x, y, results = draw_number(), draw_number(), {}
    for i, name in ipairs(FUNCTIONS) do results[i] = try(math[name], x, y) end
    print(table.concat(results, " "), show(x ^ y, math.abs(x) ^ y, math.log(x), x % (y + 0.0)))
    print(show(string.pack("fd", x / y, -x)), math.random(), math.random(1 << 40), ("%a %f"):format(x, x - x), x * y)
  end
  print(pcall(math.fmod, {}, {}))
end
