-- Five tricks for two. Follow suit if you can. The higher card of the suit that was led takes the
-- trick, and leads to the next. A player sends {"play": ID} or {"say": TEXT}.

local SUITS, RANKS, HAND = {"♠", "♥", "♦", "♣"}, {"9", "10", "J", "Q", "K", "A"}, 5

-- The seat of this player, and the other one.
local function seatsOf(player)
  local first, second = data.seats[1], data.seats[2]
  if first and first.player == player then return first, second end
  if second and second.player == player then return second, first end
end

local function deal()
  local deck = {}
  for _, suit in ipairs(SUITS) do
    for value, rank in ipairs(RANKS) do table.insert(deck, {suit = suit, rank = rank, value = value}) end
  end
  for _, seat in ipairs(data.seats) do
    for _ = 1, HAND do
      spawn{prefab = "card", owner = seat.player, data = table.remove(deck, math.random(#deck))}
    end
    seat.cards = HAND
  end
  data.turn = data.seats[1].player
end

function forfeit(player)
  local _, other = seatsOf(player)
  if other and data.turn then data.turn, data.winner = nil, other.player end
end

function sit(player)
  if #data.seats == 2 or seatsOf(player) then return end
  table.insert(data.seats, {player = player, cards = 0, tricks = 0})
  if #data.seats < 2 then return end
  deal()
  if not players[data.turn] then forfeit(data.turn) end -- The first did not wait.
end

local function holds(player, suit)
  for _, card in ipairs(group("cards")) do
    if card.owner == player and card.data.suit == suit then return true end
  end
end

-- Returns why the card cannot be played, if it cannot. The reason tells nothing of the other hand.
local function play(player, id)
  if data.turn ~= player then return "It is not your turn." end
  local card, led = objects[id], data.led and objects[data.led]
  if not card or card.owner ~= player then return "That is not a card in your hand." end
  if led and card.data.suit ~= led.data.suit and holds(player, led.data.suit) then
    return "You must follow suit."
  end

  for _, old in ipairs(group("cards")) do
    if not led and not old.owner then destroy(old) end -- The last trick leaves the table.
  end
  local seat, other = seatsOf(player)
  card.owner, card.data.by, seat.cards = nil, player, seat.cards - 1
  if not led then
    data.led, data.turn = id, other.player
    return
  end
  local taker = card.data.suit == led.data.suit and card.data.value > led.data.value and seat or other
  data.led, data.turn, taker.tricks = nil, taker.player, taker.tricks + 1
  if seat.cards == 0 then
    data.turn, data.winner = nil, (seat.tricks > other.tricks and seat or other).player
  end
end

-- A message is whatever a player cares to send, and an error here would refuse their step.
function hear(player, message)
  if type(message) ~= "table" then return end
  if type(message.say) == "string" then emit("said", {by = player, text = message.say}) end
  local refusal = type(message.play) == "string" and play(player, message.play)
  if refusal then emit("refused", {why = refusal}, player) end
end
