// Scripts as people write them by mistake.

const STEPS = 'max-script-steps', MEMORY = 'max-script-mb';

/** Each one's Lua, and the limit that must stop it or the words of its error. @type {Record<string, [string, string | RegExp]>} */
export const CARELESS = {
  'an endless loop': ['while true do end', STEPS],
  'an endless loop in pcall': ['while true do pcall(function() while true do end end) end', STEPS],
  'endless recursion': ['local function f() return 1 + f() end f()', /line 1: stack overflow/],
  'recursion through gsub': ["local function f() ('x'):gsub('.', f) end f()", /stack overflow/],
  'a string that doubles': ["local s = 'x' while true do s = s .. s end", MEMORY],
  'a huge string': ["local s = ('x'):rep(1 << 30)", MEMORY],
  'a string that grows by a letter': ["local s = '' while true do s = s .. 'x' end", STEPS],
  'a dear pattern': ["string.find(('a'):rep(200), ('a*'):rep(20) .. 'b')", STEPS],
  'a list without end': ['local t = {} for i = 1, math.huge do t[i] = i end', MEMORY],
  'endless new string keys': ["local t = {} for i = 1, math.huge do t['k' .. i] = i end", STEPS],
  'endless new strings': ["local t = {} for i = 1, math.huge do t[i % 100000] = 'k' .. i end", STEPS],
  'a queue in a full table': ['local t = {} for i = 1, math.huge do t[-i], t[65536 - i] = true, nil end', STEPS],
  'keys that come and go beside a long list': [
    'local t = {} for i = 1, 500000 do t[i] = i end for i = 1, math.huge do t[-4 - i], t[-i] = true, nil end', STEPS],
  'next on a huge emptied table': [
    'local t = {} for i = 1, 500000 do t[i] = i end for i = 1, 500000 do t[i] = nil end while not next(t) do end', STEPS],
  'pairs on a huge emptied table': [
    'local t = {} for i = 1, 99999 do t[-i] = i end for i = 1, 99999 do t[-i] = nil end while true do pairs(t) end', STEPS],
  'a text that is shrunk the wrong way': [
    "local t = spawn{type = 'text', text = 'Game over'} while t.displayWidth > 9 do t.fontSize = t.fontSize + 1e-6 end", STEPS],
  'a long text that never fits': [
    "local t = spawn{type = 'text', text = ('word '):rep(800), wordWrapWidth = 300, maxLines = 9, minFontSize = 4} " +
    'while t.displayHeight > 0 do t.letterSpacing = t.letterSpacing + 1e-6 end', STEPS],
  'measuring a huge polygon without end': [
    "local points = {} for i = 1, 9000 do points[i] = {i, i % 7} end local p = spawn{type = 'polygon', points = points} " +
    'while p.displayWidth > 0 do end', STEPS],
  'writing data without end': ['while true do data.n = 1 data.n = 2 end', STEPS],
  'a table that holds itself': ['local t = {} t.me = t data.t = t', /itself|deep/],
  'data without end': ['data.t = {} while true do table.insert(data.t, {x = 1}) end', /max-script-/],
  'spawning without end': ["while true do spawn{type = 'circle'} end", /max-/],
  'printing without end': ["while true do print('here') end", STEPS],
  'an error in sort': ['table.sort({3, 2, 1}, function(a, b) return a.x < b.x end)', /index a number/],
  'an error in a metamethod': ["local _ = setmetatable({}, {__index = function() error('oops') end}).x", /oops/],
  'a forgotten local': ['count = 1', /count.*data/],
};

/** A document that runs the Lua in its first tick. @type {(run: string) => object} */
export const documentOf = (run) => ({ rules: [{ on: 'tick', run }] });
