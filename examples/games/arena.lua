-- A tank arena. data.seats has {kills, player} for each of eight seats. A seat without a player is
-- a bot's if it is among the last data.bots, and else empty. Seat 3 drives the object "tank3".

local COLORS = {"#58a6ff", "#ff7b72", "#7ee787", "#ffd866", "#d2a8ff", "#ffa657", "#56d4dd", "#ff9bce"}
local KEYS = {left = {"KeyA", "ArrowLeft"}, right = {"KeyD", "ArrowRight"},
              up = {"KeyW", "ArrowUp"}, down = {"KeyS", "ArrowDown"}}
local CELL, COLUMNS, ROWS = 48, 17, 13
local SPEED, BOT_SPEED, SHELL_SPEED = 150, 100, 420
local RELOAD_MS, BOT_RELOAD_MS, RESPAWN_MS, BREAK_MS = 400, 1100, 2000, 5000

-- The map's cells are numbered from 0, row by row.

local function cellOf(object)
  return math.floor(object.y / CELL) * COLUMNS + math.floor(object.x / CELL)
end

local function centreOf(cell)
  return (cell % COLUMNS + 0.5) * CELL, (cell // COLUMNS + 0.5) * CELL
end

local function isFree(walls, cell)
  return tileAt(walls, centreOf(cell)) == -1
end

-- The cell next to `from` on a shortest way to `goal`, by a breadth-first search from the goal.
local NEIGHBOURS = {1, -1, COLUMNS, -COLUMNS}
local function stepTowards(from, goal)
  local walls, queue, seen = objects.walls, {goal}, {[goal] = true}
  for _, cell in ipairs(queue) do
    for i = 1, #NEIGHBOURS do
      local beside = cell + NEIGHBOURS[i]
      if beside == from then return cell end
      if not seen[beside] then
        seen[beside] = true
        if isFree(walls, beside) then table.insert(queue, beside) end
      end
    end
  end
  return from
end

-- Seats

local function nameOf(seat)
  return data.seats[seat].player or seat > #COLORS - data.bots and "Bot " .. seat or nil
end

local function seatOf(player)
  for seat, taken in ipairs(data.seats) do
    if taken.player == player then return seat end
  end
end

local function showScore(seat)
  local name = nameOf(seat)
  objects["score" .. seat].text = name and name .. "\n" .. data.seats[seat].kills or ""
end

function respawn(seat)
  if objects["tank" .. seat] or not nameOf(seat) or data.winner ~= "" then return end
  local player = data.seats[seat].player
  local cell
  repeat cell = math.random(0, COLUMNS * ROWS - 1) until isFree(objects.walls, cell)
  local x, y = centreOf(cell)
  local tank = spawn{
    prefab = "tank", id = "tank" .. seat, x = x, y = y,
    controller = player and {type = "topDown", player = player, speed = SPEED, keys = KEYS},
    children = {{prefab = "hull", id = "hull" .. seat, fillColor = COLORS[seat]},
                {prefab = "turret", id = "turret" .. seat},
                {prefab = "health", id = "health" .. seat}},
  }
  tank.data.seat, tank.data.player = seat, player
end

-- Gives the seat to a player, or with nil to its bot, with a new tank and no kills.
local function reseat(seat, player)
  data.seats[seat] = {kills = 0, player = player}
  destroy("tank" .. seat)
  respawn(seat)
  showScore(seat)
end

function join(player)
  local vacant = seatOf(nil)
  if vacant and not seatOf(player) then reseat(vacant, player) end
end

function leave(player)
  local seat = seatOf(player)
  if seat then reseat(seat, nil) end
end

-- Rounds

function openArena()
  for seat, color in ipairs(COLORS) do
    data.seats[seat] = {kills = 0}
    spawn{prefab = "score", id = "score" .. seat, x = seat * 102 - 51, color = color}
  end
  startRound()
end

function startRound()
  data.winner, data.endsAt = "", time + 1000 * data.roundSeconds
  objects.banner.visible = false
  for seat, taken in ipairs(data.seats) do reseat(seat, taken.player) end
  after(1000 * data.roundSeconds, "endRound")
  showClock()
end

function endRound()
  local most, winner = 0, "Nobody"
  for seat, taken in ipairs(data.seats) do
    if taken.kills >= most then most, winner = taken.kills, taken.kills > most and nameOf(seat) or "Nobody" end
  end
  data.winner = winner
  objects.banner.text, objects.banner.visible = winner .. " wins", true
  destroy{"tanks", "shells"}
  emit("roundover", {winner = winner})
  after(BREAK_MS, "startRound")
end

function showClock()
  local seconds = math.max(0, math.ceil((data.endsAt - time) / 1000))
  objects.clock.text = string.format("%d:%02d", seconds // 60, seconds % 60)
end

-- Fighting

-- Turns the turret to a point, and with `reloadMs` also fires if the gun is loaded.
local function aim(tank, x, y, reloadMs)
  local own, angle = tank.data, math.atan(y - tank.y, x - tank.x)
  objects["turret" .. own.seat].rotation = angle
  if not reloadMs or time < own.loadedAt then return end
  own.loadedAt = time + reloadMs
  local cos, sin = math.cos(angle), math.sin(angle)
  spawn{prefab = "shell", x = tank.x + 10 * cos, y = tank.y + 10 * sin, fillColor = COLORS[own.seat],
        data = {seat = own.seat}, body = {velocityX = SHELL_SPEED * cos, velocityY = SHELL_SPEED * sin}}
end

-- A bot shoots at the nearest tank if it sees it, and else drives round the walls to it.
local function chase(bot)
  local prey, distance = nearest(bot, "tanks")
  local body = bot.body
  body.velocityX, body.velocityY = 0, 0
  if not prey then return end
  if not raycast(bot.x, bot.y, prey.x, prey.y, "walls") then
    aim(bot, prey.x + math.random(-24, 24), prey.y + math.random(-24, 24), BOT_RELOAD_MS)
    if distance < 3 * CELL then return end
  end
  local x, y = centreOf(stepTowards(cellOf(bot), cellOf(prey)))
  local angle = math.atan(y - bot.y, x - bot.x)
  body.velocityX, body.velocityY = BOT_SPEED * math.cos(angle), BOT_SPEED * math.sin(angle)
end

function drive(tank)
  local own, body = tank.data, tank.body
  if own.player then
    local pointer = players[own.player] and players[own.player].pointer
    if pointer then
      aim(tank, pointer.worldX or pointer.x, pointer.worldY or pointer.y, pointer.down and RELOAD_MS)
    end
  elseif (tick + 2 * own.seat) % 16 == 0 then -- Bots think four times a second, in turn.
    chase(tank)
  end
  if body.velocityX ~= 0 or body.velocityY ~= 0 then
    objects["hull" .. own.seat].rotation = math.atan(body.velocityY, body.velocityX)
  end
end

function burst(object, size)
  local blast = spawn{prefab = "blast", x = object.x, y = object.y}
  tween{targets = blast, scale = size, alpha = 0, duration = 300, ease = "Quad.easeOut"}
  after(300, "destroy", blast)
  destroy(object)
end

function hit(shell, tank)
  local shooter, own = shell.data.seat, tank.data
  if shooter == own.seat then return end
  burst(shell, 3)
  own.hp = own.hp - 1
  objects["health" .. own.seat].width = 10 * own.hp
  if own.hp > 0 then return end
  if nameOf(shooter) then -- The shooter may have left while the shell flew.
    data.seats[shooter].kills = data.seats[shooter].kills + 1
    showScore(shooter)
  end
  emit("kill", {by = nameOf(shooter), of = nameOf(own.seat)})
  after(RESPAWN_MS, "respawn", own.seat)
  burst(tank, 9)
end
