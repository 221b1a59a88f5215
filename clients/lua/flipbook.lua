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

---@class Object
---@field id string
---@field type string
---@field alive boolean
---@field group? string|string[]
---@field parent? Object
---@field align "left"|"center"|"right"|"start"|"end" Of text.
---@field alpha number
---@field angle number
---@field animation string Of sprite. Read-only.
---@field backgroundColor Color Of text.
---@field blendMode "normal"|"add"|"multiply"|"screen"
---@field blue number Of fractal.
---@field blur number
---@field body Object.body
---@field bottomHeight number Of nineslice.
---@field cIm number Of fractal.
---@field cRe number Of fractal.
---@field centerIm any Of fractal.
---@field centerRe any Of fractal.
---@field changes any Of tilemap. Read-only.
---@field color Color Of text.
---@field controller Object.controller
---@field cornerRadius number Of sprite, text.
---@field crop Object.crop
---@field d any Of path.
---@field data any
---@field depth number
---@field displayHeight number
---@field displayWidth number
---@field emitAngle any Of particles.
---@field emitZone Object.emitZone
---@field emitting boolean Of particles.
---@field endAngle number Of arc.
---@field fillColor Color Of rectangle, ellipse, circle, polygon, line, arc, path.
---@field fit "fill"|"cover"|"contain" Of sprite.
---@field flatten boolean
---@field flipX boolean
---@field flipY boolean
---@field follow string Of particles.
---@field fontFamily any Of text.
---@field fontSize number Of text.
---@field fontStyle any Of text.
---@field fontWeight any Of text.
---@field frame any Of sprite, tileSprite, particles, nineslice.
---@field frequency any Of particles, noise.
---@field gravityX any Of particles.
---@field gravityY any Of particles.
---@field green number Of fractal.
---@field height number Of tileSprite, rectangle, ellipse, nineslice, fractal, noise.
---@field ignoreCamera boolean
---@field insideColor Color Of fractal.
---@field interactive boolean
---@field invertMask boolean
---@field kind "julia"|"mandelbrot"|"burningShip" Of fractal.
---@field layers any Of tilemap. Read-only.
---@field left number Of fractal.
---@field leftWidth number Of nineslice.
---@field letterSpacing number Of text.
---@field lifespan any Of particles.
---@field lineCap "butt"|"round"|"square" Of rectangle, ellipse, circle, polygon, line, arc, path.
---@field lineJoin "miter"|"round"|"bevel" Of rectangle, ellipse, circle, polygon, line, arc, path.
---@field lineSpacing number Of text.
---@field lineWidth number Of rectangle, ellipse, circle, polygon, line, arc, path.
---@field map any Of tilemap. Read-only.
---@field mask string
---@field maxIterations number Of fractal.
---@field maxLines number Of text.
---@field maxWidth number Of text.
---@field minFontSize number Of text.
---@field octaves number Of noise.
---@field offsetX number Of noise.
---@field offsetY number Of noise.
---@field offsetZ number Of noise.
---@field oneWay any Of tilemap. Read-only.
---@field origin number
---@field originX number
---@field originY number
---@field owner string
---@field padding Object.padding
---@field palette any Of fractal, noise.
---@field paletteOffset number Of fractal.
---@field palettePeriod number Of fractal.
---@field parallax boolean Of tilemap.
---@field particleAlpha any Of particles.
---@field particleRotate any Of particles.
---@field particleScale any Of particles.
---@field particleTint Color Of particles.
---@field pie boolean Of arc.
---@field play string Of sprite.
---@field points any Of polygon, line.
---@field quantity any Of particles.
---@field radius number Of rectangle, circle, arc.
---@field red number Of fractal.
---@field resolution "texture"|"output" Of fractal.
---@field rightWidth number Of nineslice.
---@field rotation number
---@field samples number Of fractal.
---@field scale number
---@field scaleX number
---@field scaleY number
---@field scrollFactor number
---@field scrollFactorX number
---@field scrollFactorY number
---@field shadow Object.shadow
---@field shapes boolean Of tilemap. Read-only.
---@field smooth boolean Of fractal.
---@field solid any Of tilemap. Read-only.
---@field spanX number Of fractal.
---@field spanY number Of fractal.
---@field spawn any Of tilemap. Read-only.
---@field speed any Of particles.
---@field speedX any Of particles.
---@field speedY any Of particles.
---@field startAngle number Of arc.
---@field stroke Color Of text.
---@field strokeColor Color Of rectangle, ellipse, circle, polygon, line, arc, path.
---@field strokeThickness number Of text.
---@field text string Of text.
---@field texture string Of sprite, tileSprite, tilemap, particles, nineslice.
---@field tilePositionX number Of tileSprite.
---@field tilePositionY number Of tileSprite.
---@field tint Color
---@field top number Of fractal.
---@field topHeight number Of nineslice.
---@field visible boolean
---@field width number Of tileSprite, rectangle, ellipse, nineslice, fractal, noise.
---@field wordWrapWidth number Of text.
---@field x number
---@field y number
---@field zoomLog10 any Of fractal.

---@class Object.body
---@field accelerationX number
---@field accelerationY number
---@field allowGravity boolean
---@field angularVelocity number
---@field blocked Object.body.blocked
---@field bounceX number
---@field bounceY number
---@field collideTiles boolean
---@field collideWorldBounds boolean
---@field directControl boolean
---@field dragX number
---@field dragY number
---@field enable boolean
---@field frictionX number
---@field gravityX number
---@field gravityY number
---@field height number
---@field immovable boolean
---@field mass number
---@field maxSpeed number
---@field maxVelocityX number
---@field maxVelocityY number
---@field offsetX number
---@field offsetY number
---@field oneWay boolean
---@field pushable boolean
---@field radius number
---@field static boolean
---@field touching Object.body.touching
---@field useDamping boolean
---@field velocityX number
---@field velocityY number
---@field width number

---@class Object.body.blocked
---@field down boolean Read-only.
---@field left boolean Read-only.
---@field right boolean Read-only.
---@field up boolean Read-only.

---@class Object.body.touching
---@field down boolean Read-only.
---@field left boolean Read-only.
---@field right boolean Read-only.
---@field up boolean Read-only.

---@class Object.controller
---@field acceleration number
---@field airJumps number
---@field airJumpsSpent number Read-only.
---@field animations Object.controller.animations
---@field coyoteTime number
---@field enable boolean
---@field friction number
---@field jumpBuffer number
---@field jumpSpeed number
---@field keys Object.controller.keys
---@field maxSpeed number
---@field player string
---@field sinceGround number Read-only.
---@field sincePress number Read-only.
---@field speed number
---@field type "platformer"|"topDown" Read-only.

---@class Object.controller.animations
---@field down string
---@field fall string
---@field idle string
---@field jump string
---@field left string
---@field right string
---@field run string
---@field up string

---@class Object.controller.keys
---@field down any
---@field jump any
---@field left any
---@field right any
---@field up any

---@class Object.crop
---@field height number Of sprite.
---@field width number Of sprite.
---@field x number Of sprite.
---@field y number Of sprite.

---@class Object.emitZone
---@field height number Of particles.
---@field width number Of particles.
---@field x number Of particles.
---@field y number Of particles.

---@class Object.padding
---@field x number Of text.
---@field y number Of text.

---@class Object.shadow
---@field blur number
---@field color Color
---@field offsetX number
---@field offsetY number

---@class Camera
---@field id string
---@field type string
---@field alive boolean
---@field group? string|string[]
---@field parent? Object
---@field bounds Camera.bounds
---@field deadzone Camera.deadzone
---@field follow string
---@field followOffsetX number
---@field followOffsetY number
---@field lerp number
---@field rotation number
---@field scrollX number
---@field scrollY number
---@field zoom number

---@class Camera.bounds
---@field height number
---@field width number
---@field x number
---@field y number

---@class Camera.deadzone
---@field height number
---@field width number
