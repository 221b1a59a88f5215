---@meta flipbook
-- What a Flipbook script sees, for the Lua language server. Put this file beside your scripts.
-- A server makes it from its property tables, plugins included, at /v1/flipbook.lua.

---@alias Target string|Object|(string|Object)[] An id, a group, an object, or a list of them.
---@alias Color string|integer

---@class Pointer
---@field x number
---@field y number
---@field down boolean
---@field worldX number?
---@field worldY number?

---@class Player
---@field keys table<string, true> The keys that are held, or were tapped since the last tick.
---@field pointer Pointer?
---@field axes table<string, number?>
---@field connected boolean

---@class RayHit
---@field x number
---@field y number
---@field distance number
---@field object Object

---@type table<string, any> The world's own JSON. Only this, and each object's `data`, lasts.
data = {}
---@type table<string, Object?> The living objects of all scenes, by their ids.
objects = {}
---@type table<string, Player?>
players = {}
---@type Camera The current scene's.
camera = nil
---@type integer
tick = 0
---@type number The scene's clock, in ms.
time = 0
---@type number The length of a tick, in ms.
delta = 0
---@type string The current scene's name.
scene = ""

---The living members in the current scene, in order of creation.
---@param target Target
---@return Object[]
function group(target) end

---Makes an object, as the `spawn` command does. Gives nil if its id is taken or its parent is gone.
---@param object table
---@param parent Target?
---@return Object
function spawn(object, parent) end

---@param target Target
function destroy(target) end

---Without an animation, it stops.
---@param target Target
---@param animation string?
function play(target, animation) end

---@param tween table As a document writes a tween. `targets` may be objects.
function tween(tween) end

---@param name string
---@param data any
---@param to (string|string[])? Of signed links, only these players' get the event.
function emit(name, data, to) end

---@param scene string
---@param restart boolean?
function goToScene(scene, restart) end

---Gives any command, such as command("pause") or command("setTile", {target = "map", ...}).
---@param name string
---@param fields table?
function command(name, fields) end

---Calls a global function later, unless an object among the arguments is gone by then.
---@param ms number
---@param name string
---@param ... any JSON values or objects.
function after(ms, name, ...) end

---The other member whose position is closest.
---@param object Object
---@param target Target
---@return Object? member
---@return number? distance
function nearest(object, target) end

---The other members whose bodies overlap the object's now.
---@param object Object
---@param target Target
---@return Object[]
function overlapping(object, target) end

---Where the segment first enters a member's body, or a solid tile.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param target Target
---@return RayHit?
function raycast(x1, y1, x2, y2, target) end

---What a tilemap has at a point of the world.
---@param tilemap Object|string
---@param x number
---@param y number
---@param layer string?
---@return integer tile -1 for none.
---@return integer collision 0 is free, 1 solid and 2 one-way.
---@return table<string, any> properties
function tileAt(tilemap, x, y, layer) end
