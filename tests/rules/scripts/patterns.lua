-- Matches random patterns, well formed or not, with random subjects.
local ITEMS = {
  "a", "a", "b", ".", ".", "%a", "%A", "%d", "%s", "%S", "%w", "%p", "%l", "%u", "%x", "%c", "%g", "%z", "%.", "%%",
  "\0", "[ab]", "[^a]", "[a-c1]", "[%d%s]", "[]a]", "[^]]", "[a-]", "[%]-]", "[a-%%]", "[\128-\255]", "(a*)",
  "(.-)", "(%w+)", "()", "((a)b?)", "%b()", "%baa", "%f[%w]", "%f[^a]", "%f[%z]", "%1", "%2",
}
local ODD_ITEMS = { "(", ")", "[", "]", "%", "^", "$", "%b", "%f", "%0", "-", "*", "[^", "[%" }
local SUFFIXES = { "", "", "", "", "*", "+", "-", "?" }
local BYTES = { "a", "a", "a", "b", "b", "c", "A", "1", " ", "(", ")", "]", "-", ".", "%", "^", "$", "\0", "\200" }
local REPLACEMENTS = {
  "x", "", "%0%0", "<%1>", "%2", "%%", "%", "%a", 7, { a = "A", b = false, [1] = 1.5, c = {} }, show, function() end,
}

local function draw_pattern()
  local pattern = draw(6) == 1 and "^" or ""
  for _ = 2, draw(5) do pattern = pattern .. pick(draw(12) == 1 and ODD_ITEMS or ITEMS) .. pick(SUFFIXES) end
  return pattern .. (draw(6) == 1 and "$" or "")
end

local function each_match(...)
  local all = ""
  for first, second in string.gmatch(...) do all = all .. show(first, second) .. ";" end
  return all
end

function on_start()
  for _ = 1, 3000 do
    local subject, pattern, from = "", draw_pattern(), draw(3) == 1 and draw(21) - 11 or nil
    for _ = 2, draw(10) do subject = subject .. pick(BYTES) end
    print(show(subject, pattern, from), try(string.find, subject, pattern, from, draw(8) == 1),
      try(string.match, subject, pattern, from), try(each_match, subject, pattern, from),
      try(string.gsub, subject, pattern, pick(REPLACEMENTS), from))
  end
  print(try(string.match, "a", ("()"):rep(33)), try(string.match, ("a"):rep(300), ("a?"):rep(300)))
  print(try(string.gsub, 123, 2, 4), try(string.gsub, "a", "a"), try(string.find, "a"))
end
