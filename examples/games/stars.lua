-- A collecting game. Stars fall in waves, and each wave after the first brings a bomb.

local WIDTH, STARS = 640, 10

local function nextWave()
  data.wave = data.wave + 1
  for i = 1, STARS do
    spawn{prefab = "star", x = (i - 0.5) * WIDTH / STARS, y = 60, body = {bounceY = 0.3 + 0.3 * math.random()}}
  end
end

-- A bomb comes in on the half that the hero is not in.
local function dropBomb(hero)
  local x = math.random(20, WIDTH // 2 - 20) + (hero.x < WIDTH / 2 and WIDTH / 2 or 0)
  local way = math.random(2) == 1 and -1 or 1
  spawn{prefab = "bomb", x = x, y = 20, body = {velocityX = way * math.random(60, 160)}}
end

function start()
  data.score, data.wave = 0, 0
  nextWave()
end

function collect(hero, star)
  destroy(star)
  data.score = data.score + 10
  data.best = math.max(data.best, data.score)
  if #group("stars") == 0 then
    nextWave()
    dropBomb(hero)
  end
end

function gameOver(hero)
  play(hero, "hurt")
  hero.tint = "#ff8080"
  objects.banner.visible = true
  command("pause")
end
