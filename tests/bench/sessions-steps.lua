-- For wrk, from sessions.mjs: steps a session with a key and four players' input, pausing for as
-- many ms as its first argument says. The others are the paths to take in turn. Prints the median and
-- the 99th percentile, in microseconds, and the steps a second.
local INPUT = '{"do": "input", "player": "p%d", "seq": %d,' ..
              ' "keys": {"ArrowRight": %s, "ArrowLeft": %s, "ArrowUp": %s}}'
local count, paths = 0, nil

function init(args)
  paths = {unpack(args, 2)}
  local pause = tonumber(args[1])
  delay = pause > 0 and function() return pause end or nil
end

function request()
  local seq, path = math.floor(count / #paths) + 1, paths[count % #paths + 1]
  count = count + 1
  local commands, right = {}, seq % 90 < 45
  for player = 1, 4 do
    commands[player] = INPUT:format(player, seq, right, not right, seq % 40 < 5)
  end
  local body = ('{"key": %d, "commands": [%s]}'):format(seq, table.concat(commands, ', '))
  return wrk.format('POST', path, nil, body)
end

function done(summary, latency)
  print(('figures %d %d %d'):format(latency:percentile(50), latency:percentile(99),
                                    summary.requests / summary.duration * 1e6))
end
