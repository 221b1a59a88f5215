-- The rows of leaderboard.json.
local MIDDLE, TOP = 320, 124
local WIDTH, HEIGHT, GAP = 576, 62, 10 -- Of a row at full size.
local ROWS = 8 -- So many fit at full size.
local MEDALS = {"#ffd166", "#d5dcf0", "#f0a070"}

local function with_commas(number)
  local grouped = string.format("%.0f", number):reverse():gsub("%d%d%d", "%0,"):reverse()
  return (grouped:gsub("^(-?),", "%1"))
end

local function parts_of(row, place, best)
  local medal = MEDALS[place]
  return {
    {prefab = "plate", fillColor = "#ffffff12"},
    {prefab = "plate", width = WIDTH * math.max(row.score, 0) / best,
     fillColor = "linear-gradient(to right, #ff5fa200, #ff5fa250)"},
    {type = "circle", x = 36, y = 31, radius = 20, fillColor = medal or "#ffffff18"},
    {prefab = "label", x = 36, originX = 0.5, text = tostring(place), maxWidth = 36, fontSize = 20,
     fontWeight = "bold", color = medal and "#14162e" or "#b9bde6"},
    {prefab = "label", x = 72, text = row.name, maxWidth = 340},
    {prefab = "label", x = 556, originX = 1, text = with_commas(row.score), maxWidth = 130,
     fontWeight = "bold", color = medal or "white"},
  }
end

function lay_out(rows)
  table.sort(rows, function(a, b) return a.score > b.score end)
  -- Another column is added when that lets the rows be larger.
  local columns = 1
  while #rows > ROWS * columns * (columns + 1) do columns = columns + 1 end
  local per_column = math.ceil(#rows / columns)
  local scale = math.min(1 / columns, ROWS / per_column)
  for place, row in ipairs(rows) do
    local column, line = (place - 1) // per_column, (place - 1) % per_column
    spawn({
      type = "container", scale = scale,
      x = MIDDLE + scale * ((column - columns / 2) * (WIDTH + GAP) + GAP / 2),
      y = TOP + scale * line * (HEIGHT + GAP),
      children = parts_of(row, place, math.max(rows[1].score, 1)),
    })
  end
end
