-- luacheck's settings, for scripts/lint.
std = "lua54"
max_line_length = 130
exclude_files = {"tests/fuzz/corpus/**"} -- Wrong on purpose.

-- A document's scripts define the functions that its rules call.
files["examples/**"] = {
  allow_defined_top = true,
  ignore = {"131"},
  globals = {"data", "objects", "camera"},
  read_globals = {
    "players", "tick", "time", "delta", "scene", "group", "spawn", "destroy", "play", "tween", "emit",
    "goToScene", "command", "after", "nearest", "overlapping", "raycast", "tileAt",
  },
}

-- Definitions for the language server have no bodies, and a line for each description.
local definitions = {allow_defined_top = true, unused_args = false, ignore = {"131"}, max_line_length = false}
files["api/schema/globals.lua"] = definitions
files["clients/lua/flipbook.lua"] = definitions

files["server/store/redis.lua"] = {std = "lua51", read_globals = {"ARGV", "redis"}}
files["tests/bench/*.lua"] = {std = "luajit", allow_defined_top = true, ignore = {"131"}, globals = {"wrk", "delay"}}
