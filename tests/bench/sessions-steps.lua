-- For wrk, from sessions.mjs: steps a session with a key and four players' input, pausing for as
-- many ms as its argument says. Prints the median and the 99th percentile, in microseconds.
local INPUT = '{"do": "input", "player": "p%d", "seq": %d,' ..
              ' "keys": {"ArrowRight": %s, "ArrowLeft": %s, "ArrowUp": %s}}'
local seq = 0

function init(args)
  local pause = tonumber(args[1])
  delay = pause > 0 and function() return pause end or nil
end

function request()
  seq = seq + 1
  local commands, right = {}, seq % 90 < 45
  for player = 1, 4 do
    commands[player] = INPUT:format(player, seq, right, not right, seq % 40 < 5)
  end
  local body = ('{"key": %d, "commands": [%s]}'):format(seq, table.concat(commands, ', '))
  return wrk.format('POST', nil, nil, body)
end

function done(_, latency)
  print(('percentiles %d %d'):format(latency:percentile(50), latency:percentile(99)))
end
