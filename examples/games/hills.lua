-- A platformer. The controller runs and jumps, and the map's shapes are the slopes. This is the rest.

local FEET = 11 -- How far below the hero's position they are.
local HEARTS, CLIMB_SPEED, SLIME_SPEED, STUN_MS = 3, 70, 24, 400

function status(hero)
  return ("♥"):rep(hero.data.hearts) .. ("♡"):rep(HEARTS - hero.data.hearts) .. "   ● " .. hero.data.coins
end

-- Checkpoints

function remember(hero, place)
  hero.data.checkpoint = {x = place.x, y = place.y - 4}
end

function comeBack(hero)
  hero.x, hero.y = hero.data.checkpoint.x, hero.data.checkpoint.y
  hero.body.velocityX, hero.body.velocityY = 0, 0
  hero.data.hearts = HEARTS
  command("flash")
end

function win(hero)
  hero.controller.enable, hero.body.velocityX = false, 0
  play(hero, "wave")
  objects.banner.visible = true
end

-- Ladders are tiles with the property `ladder`. A ladder's top is also a one-way ledge.

local function isLadder(x, y)
  local _, _, properties = tileAt("level", x, y, "ground")
  return properties.ladder
end

function climb(hero)
  local keys = players.default and players.default.keys or {}
  local body, way = hero.body, (keys.ArrowDown and 1 or 0) - (keys.ArrowUp and 1 or 0)
  if way > 0 and body.blocked.down and isLadder(hero.x, hero.y + FEET + 1) then
    hero.y = hero.y + 1 -- Below its top, a ledge lets the hero through.
  end
  local holdsOn = way ~= 0 or not body.allowGravity
  local climbs = holdsOn and hero.controller.enable and isLadder(hero.x, hero.y + FEET - 0.5)
  body.allowGravity = not climbs
  if climbs then body.velocityY = way * CLIMB_SPEED end
end

-- Slimes

function patrol(slime)
  local way, blocked = slime.flipX and -1 or 1, slime.body.blocked
  local _, collision, properties = tileAt("level", slime.x + 8 * way, slime.y + 12, "ground")
  local isAtLedge = blocked.down and (collision == 0 or properties.ladder)
  if isAtLedge or blocked.left or blocked.right then way = -way end
  slime.flipX, slime.body.velocityX = way < 0, way * SLIME_SPEED
end

local function stomp(hero, slime)
  hero.body.velocityY = -260
  slime.body.enable = false
  tween{targets = slime, scaleY = 0.2, y = "+=6", alpha = 0, duration = 300}
  after(300, "destroy", slime)
end

local function knockBack(hero, slime)
  hero.data.hearts = hero.data.hearts - 1
  hero.controller.enable = false
  hero.body.velocityX, hero.body.velocityY = hero.x < slime.x and -110 or 110, -220
  play(hero, "hurt")
  command("shake", {duration = 150, intensity = 0.01})
  after(STUN_MS, "recover", hero)
end

function recover(hero)
  hero.controller.enable = true
  if hero.data.hearts == 0 then comeBack(hero) end
end

function meet(hero, slime)
  if not hero.controller.enable then return end
  local fall = hero.body.velocityY * delta / 1000
  if fall > 0 and hero.y + FEET - fall < slime.y + 2 then -- The feet were above it a tick ago.
    stomp(hero, slime)
  else
    knockBack(hero, slime)
  end
end
