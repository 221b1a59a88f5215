-- For wrk, from sessions.mjs: asks for a fractal that has not been drawn before.
local count = 0

function request()
  count = count + 1
  return wrk.format(nil, wrk.path .. '?set.julia.cRe=' .. (-0.4 + count * 1e-7))
end
