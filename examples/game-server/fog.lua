-- The fog of war. What this hides from a player is in none of the bytes that they are sent.

local SIGHT = 280 -- draw.js draws the light this far.

function canSee(own, object)
  -- The walls and the texts are for everyone, and a tank's parts go with the tank.
  if object.type ~= "container" and object.type ~= "circle" then return true end
  return own and (object.x - own.x) ^ 2 + (object.y - own.y) ^ 2 < SIGHT ^ 2
    and not raycast(own.x, own.y, object.x, object.y, "walls")
end
