-- Every Lua file here is a script of rules, or part of one.
stds.rules = {
  globals = {
    "state", "INPUT", "on_start", "on_join", "on_leave", "on_message", "on_tick", "on_collide", "on_separate",
    "on_sensor", "on_break", "on_timer",
  },
  read_globals = { "world", "inputs", "tick", "after" },
}
std = "lua54+rules"
not_globals = {
  "collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "os", "package", "require", "warn",
}
max_line_length = 120

-- level.js defines this.
files["examples/arena"] = { read_globals = { "LEVEL" } }

-- These follow prelude.lua.
files["tests/rules/scripts"] = { globals = { "draw", "pick", "show", "try" } }

-- These annotations define the globals, as functions that do nothing.
files["clients/lua"] = { globals = { "world", "inputs", "tick", "after" }, unused_args = false, max_line_length = false }
