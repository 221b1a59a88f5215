local WIDTH, PADDLE_SPEED = 640, 520

function steer(paddle)
  local player = players.default
  if not player then return end
  local way = (player.keys.ArrowRight and 1 or 0) - (player.keys.ArrowLeft and 1 or 0)
  local x = paddle.x + way * PADDLE_SPEED * delta / 1000
  if player.pointer and player.pointer.x ~= paddle.data.pointerX then -- The pointer has moved.
    x, paddle.data.pointerX = player.pointer.x, player.pointer.x
  end
  paddle.x = math.max(paddle.width / 2, math.min(x, WIDTH - paddle.width / 2))
end

local BALL_SPEED = 380

-- Sends the ball up, at an angle in degrees from the vertical.
local function launch(ball, degrees)
  ball.body.velocityX = BALL_SPEED * math.sin(math.rad(degrees))
  ball.body.velocityY = -BALL_SPEED * math.cos(math.rad(degrees))
end

function bounce(ball, paddle)
  local offCentre = (ball.x - paddle.x) / (paddle.width / 2)
  launch(ball, 60 * offCentre)
end

local ROWS = {"#ff6b81", "#ffa45c", "#ffe066", "#69db7c", "#5cc8ff"}

function buildWall()
  for row, color in ipairs(ROWS) do
    for column = 1, 10 do
      spawn{prefab = "brick", x = 60 * column - 10, y = 50 + 24 * row, fillColor = color,
            data = {worth = 10 * (#ROWS + 1 - row)}}
    end
  end
end

function smash(brick)
  data.score = data.score + brick.data.worth
  destroy(brick)
end

function finish(message)
  destroy("ball")
  objects.banner.text = message .. "\nPress Enter to play again"
end

function miss(ball)
  data.lives = data.lives - 1
  if data.lives == 0 then return finish("Game over") end
  command("shake", {duration = 200, intensity = 0.01})
  ball.x, ball.y, ball.body.velocityX, ball.body.velocityY = WIDTH / 2, 400, 0, 0
  after(1000, "serve", ball)
end

function serve(ball)
  launch(ball, math.random(-40, 40))
end

function playAgain()
  data.score, data.lives = 0, 3
  goToScene(scene, true)
end
