-- This goes before each of the other scripts here, which print the same wherever they run.

-- It is not math.random, so that Lua itself draws the same. It gives an integer from 1 to `most`.
function draw(most)
  state.seed = (state.seed or 1) * 6364136223846793005 + 1442695040888963407
  return (state.seed >> 11) % most + 1
end

function pick(list) return list[draw(#list)] end

function show(...)
  local shown = table.pack(...)
  for i = 1, shown.n do shown[i] = ("%q"):format(shown[i]) end
  return table.concat(shown, " ")
end

-- Of an error it shows the cause, and not the place or the function's name.
function try(...)
  local results = table.pack(pcall(...))
  if results[1] then return show(table.unpack(results, 2, results.n)) end
  return "error: " .. results[2]:gsub("^[^ ]*:%d+: ", ""):gsub(" to '.-' %(", " (")
end
