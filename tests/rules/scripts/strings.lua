-- Cuts, repeats, packs and formats strings, and reads numbers.
local PLACES = { 0, 1, 2, 5, 6, 7, -1, -2, -5, -6, 1 << 31, (1 << 32) + 2, -(1 << 32) - 2, ~0 >> 1, 1 << 63 }
local FORMATS = { "%g", "%.17g", "%.0f", "%.3f", "%10.2e", "%-+9.1f", "% G", "%#.0f", "%020.10E", "%.40f", "%s" }
local NUMBERS = { 0.0, -0.0, 0.5, 1.5, 2.5, 999.5, 1e15, 1e23, 2 ^ 63, 5e-324, 1.7976931348623157e308, 1 / 0, -1 / 0 }

local function draw_number()
  if draw(8) == 1 then return pick(NUMBERS) end
  return (draw(1 << 53) - (1 << 52)) * 2.0 ^ (draw(4) == 1 and draw(2000) - 1100 or draw(40) - 70)
end

function on_start()
  for _, i in ipairs(PLACES) do
    for _, j in ipairs(PLACES) do
      print(try(string.sub, "hello", i, j), try(string.byte, "hello", i, j), try(utf8.len, "héllo", i, j))
    end
    print(try(string.find, "hello", "l", i), try(string.unpack, "B", "hello", i), try(utf8.offset, "héllo", 1, i))
    print(("%d %5x %-4o| %+i %c"):format(i, i, i, i, i % 26 + 65), show(i), i .. "")
  end
  for count = -1, 9 do
    print(("ab"):rep(count), ("abc"):rep(count, ", "), (""):rep(count, "-"), ("x"):rep(count * 99))
  end
  for _ = 1, 1500 do
    local x = draw_number()
    local digits = draw(1 << 53) .. draw(1000) .. "e" .. draw(600) - 320
    print(x, pick(FORMATS):format(x), ("%.17g"):format(tonumber(digits)), tonumber(("%q"):format(x)) == x)
  end
  local packed = string.pack("!<blLTjfdi2s2z", 1, -2, 3, 1 << 40, 5, 0.1, 0.1, -6, "seven", "eight")
  print(show(packed), string.packsize("!blLT"), string.unpack("!<blLTjfdi2s2z", packed))
  print(("Grüße"):upper(), ("ÀB"):lower(), ("abc"):reverse(), utf8.char(8364))
  print(tonumber("zz", 36), tonumber("0x.8p1"), "10" + 1)
end
