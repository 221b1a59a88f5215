Card = {}
Card.__index = Card
Card.__lt = function(a, b) return a.rank < b.rank end
local dealt = 0
function deal() dealt = dealt + 1 end
--run
local hand, ranks = {}, {}
for i = 1, 9 do table.insert(hand, 1, setmetatable({rank = math.random(13) ^ 0.5}, Card)) end
table.sort(hand)
for place, card in next, table.move(hand, 2, 5, 1) do ranks['at' .. place] = card.rank end
return {ranks, xpcall(deal, tostring)}
