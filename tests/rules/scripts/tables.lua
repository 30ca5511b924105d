-- Sorts lists, and moves their values about.
local function greater(left, right) return left > right end

function on_start()
  for length = 0, 120 do
    local numbers, words = {}, {}
    for i = 1, length do
      table.insert(numbers, draw(i), draw(50))
      words[i] = ("ab\0"):sub(draw(3)):rep(draw(4)) .. draw(9)
    end
    print(table.remove(numbers, length > 0 and draw(length) or nil), table.unpack(numbers, 1, 3))
    table.move(words, 1, length // 3, length // 4 + 1)
    table.sort(numbers, length % 2 == 0 and greater or nil)
    table.sort(words)
    print(table.concat(numbers, " "), show(table.concat(words, " ")))
  end
  print(try(table.sort, { 1, 2 }, 3), try(table.sort), try(table.concat, { {} }), try(table.unpack, {}, 1, 1 << 40))
end
