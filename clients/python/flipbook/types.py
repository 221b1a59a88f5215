"""Documents and states. scripts/generate-types writes this file from the schema."""

# ruff: noqa: E501, UP013
# fmt: off
from typing import Any, Literal, TypeAlias, TypedDict

Body = TypedDict("Body", {
    "width": "float",
    "height": "float",
    "radius": "float",
    "offsetX": "float",
    "offsetY": "float",
    "velocityX": "float",
    "velocityY": "float",
    "accelerationX": "float",
    "accelerationY": "float",
    "gravityX": "float",
    "gravityY": "float",
    "dragX": "float",
    "dragY": "float",
    "bounceX": "float",
    "bounceY": "float",
    "angularVelocity": "float",
    "maxVelocityX": "float",
    "maxVelocityY": "float",
    "maxSpeed": "float",
    "mass": "float",
    "frictionX": "float",
    "enable": "bool",
    "allowGravity": "bool",
    "pushable": "bool",
    "collideTiles": "bool",
    "static": "bool",
    "immovable": "bool",
    "useDamping": "bool",
    "collideWorldBounds": "bool",
    "directControl": "bool",
    "oneWay": "bool",
    "$comment": "Any",
}, total=False)

ControllerKeys = TypedDict("ControllerKeys", {
    "left": "str | list[str]",
    "right": "str | list[str]",
    "jump": "str | list[str]",
    "up": "str | list[str]",
    "down": "str | list[str]",
    "$comment": "Any",
}, total=False)

ControllerAnimations = TypedDict("ControllerAnimations", {
    "idle": "str",
    "run": "str",
    "jump": "str",
    "fall": "str",
    "left": "str",
    "right": "str",
    "up": "str",
    "down": "str",
    "$comment": "Any",
}, total=False)

Controller = TypedDict("Controller", {
    "type": "str",
    "player": "str",
    "keys": "ControllerKeys",
    "animations": "ControllerAnimations",
    "acceleration": "float",
    "friction": "float",
    "maxSpeed": "float",
    "jumpSpeed": "float",
    "airJumps": "int",
    "coyoteTime": "float",
    "jumpBuffer": "float",
    "speed": "float",
    "enable": "bool",
    "$comment": "Any",
}, total=False)

Shadow = TypedDict("Shadow", {
    "offsetX": "float",
    "offsetY": "float",
    "blur": "float",
    "color": "str | int",
    "$comment": "Any",
}, total=False)

CommonProperties = TypedDict("CommonProperties", {
    "x": "float",
    "y": "float",
    "rotation": "float",
    "depth": "float",
    "scaleX": "float",
    "scaleY": "float",
    "alpha": "float",
    "scrollFactorX": "float",
    "scrollFactorY": "float",
    "originX": "float",
    "originY": "float",
    "visible": "bool",
    "flipX": "bool",
    "flipY": "bool",
    "interactive": "bool",
    "tint": "str | int",
    "blendMode": "str",
    "angle": "float",
    "scale": "float",
    "origin": "float",
    "scrollFactor": "float",
    "displayWidth": "float",
    "displayHeight": "float",
    "data": "Any",
    "owner": "str",
    "body": "Body",
    "controller": "Controller",
    "mask": "str",
    "invertMask": "bool",
    "shadow": "Shadow",
    "blur": "float",
    "flatten": "bool",
    "ignoreCamera": "bool",
}, total=False)

_DrivesBindRequired = TypedDict("_DrivesBindRequired", {
    "from": "Literal['pointer.x', 'pointer.y']",
    "range": "list[float]",
})
_DrivesBindOptional = TypedDict("_DrivesBindOptional", {
    "player": "str",
    "$comment": "Any",
}, total=False)
class DrivesBind(_DrivesBindRequired, _DrivesBindOptional): ...

Drives = TypedDict("Drives", {
    "rates": "dict[str, float]",
    "bind": "dict[str, DrivesBind | str | list[str]]",
}, total=False)

Timing = TypedDict("Timing", {
    "duration": "float",
    "delay": "float",
    "hold": "float",
    "repeatDelay": "float",
    "ease": "str",
    "easeParams": "list[float]",
    "repeat": "int",
    "yoyo": "bool",
    "flipX": "bool",
    "flipY": "bool",
    "interpolation": "Literal['linear', 'bezier', 'catmull']",
}, total=False)

Tweenable = TypedDict("Tweenable", {
    "frame": "Any",
    "cornerRadius": "Any",
    "crop.x": "Any",
    "crop.y": "Any",
    "crop.width": "Any",
    "crop.height": "Any",
    "x": "Any",
    "y": "Any",
    "rotation": "Any",
    "depth": "Any",
    "scaleX": "Any",
    "scaleY": "Any",
    "alpha": "Any",
    "scrollFactorX": "Any",
    "scrollFactorY": "Any",
    "originX": "Any",
    "originY": "Any",
    "tint": "Any",
    "angle": "Any",
    "scale": "Any",
    "origin": "Any",
    "scrollFactor": "Any",
    "displayWidth": "Any",
    "displayHeight": "Any",
    "body.width": "Any",
    "body.height": "Any",
    "body.radius": "Any",
    "body.offsetX": "Any",
    "body.offsetY": "Any",
    "body.velocityX": "Any",
    "body.velocityY": "Any",
    "body.accelerationX": "Any",
    "body.accelerationY": "Any",
    "body.gravityX": "Any",
    "body.gravityY": "Any",
    "body.dragX": "Any",
    "body.dragY": "Any",
    "body.bounceX": "Any",
    "body.bounceY": "Any",
    "body.angularVelocity": "Any",
    "body.maxVelocityX": "Any",
    "body.maxVelocityY": "Any",
    "body.maxSpeed": "Any",
    "body.mass": "Any",
    "body.frictionX": "Any",
    "controller.acceleration": "Any",
    "controller.friction": "Any",
    "controller.maxSpeed": "Any",
    "controller.jumpSpeed": "Any",
    "controller.airJumps": "Any",
    "controller.coyoteTime": "Any",
    "controller.jumpBuffer": "Any",
    "controller.speed": "Any",
    "shadow.offsetX": "Any",
    "shadow.offsetY": "Any",
    "shadow.blur": "Any",
    "shadow.color": "Any",
    "blur": "Any",
    "width": "Any",
    "height": "Any",
    "tilePositionX": "Any",
    "tilePositionY": "Any",
    "radius": "Any",
    "fillColor": "Any",
    "strokeColor": "Any",
    "lineWidth": "Any",
    "fontSize": "Any",
    "color": "Any",
    "wordWrapWidth": "Any",
    "maxWidth": "Any",
    "lineSpacing": "Any",
    "stroke": "Any",
    "strokeThickness": "Any",
    "fontWeight": "Any",
    "letterSpacing": "Any",
    "maxLines": "Any",
    "minFontSize": "Any",
    "backgroundColor": "Any",
    "padding": "Any",
    "padding.x": "Any",
    "padding.y": "Any",
    "emitZone.x": "Any",
    "emitZone.y": "Any",
    "emitZone.width": "Any",
    "emitZone.height": "Any",
    "frequency": "Any",
    "quantity": "Any",
    "lifespan": "Any",
    "speed": "Any",
    "speedX": "Any",
    "speedY": "Any",
    "emitAngle": "Any",
    "gravityX": "Any",
    "gravityY": "Any",
    "particleScale": "Any",
    "particleAlpha": "Any",
    "particleTint": "Any",
    "particleRotate": "Any",
    "startAngle": "Any",
    "endAngle": "Any",
    "leftWidth": "Any",
    "rightWidth": "Any",
    "topHeight": "Any",
    "bottomHeight": "Any",
    "left": "Any",
    "v1": "Any",
    "spanX": "Any",
    "v2": "Any",
    "top": "Any",
    "v3": "Any",
    "spanY": "Any",
    "v4": "Any",
    "cRe": "Any",
    "x0": "Any",
    "cIm": "Any",
    "y0": "Any",
    "red": "Any",
    "c1": "Any",
    "green": "Any",
    "c2": "Any",
    "blue": "Any",
    "c3": "Any",
    "maxIterations": "Any",
    "paletteOffset": "Any",
    "insideColor": "Any",
    "centerRe": "Any",
    "centerIm": "Any",
    "zoomLog10": "Any",
    "samples": "Any",
    "palettePeriod": "Any",
    "octaves": "Any",
    "offsetX": "Any",
    "offsetY": "Any",
    "offsetZ": "Any",
    "scrollX": "Any",
    "scrollY": "Any",
    "zoom": "Any",
    "lerp": "Any",
    "followOffsetX": "Any",
    "followOffsetY": "Any",
    "bounds.x": "Any",
    "bounds.y": "Any",
    "bounds.width": "Any",
    "bounds.height": "Any",
    "deadzone.width": "Any",
    "deadzone.height": "Any",
}, total=False)

_TweenOptional = TypedDict("_TweenOptional", {
    "id": "str",
    "targets": "str | list[str]",
    "stagger": "float",
    "path": "Any",
    "rotateToPath": "bool",
    "props": "dict[str, Any]",
    "tweens": "list[Tween]",
    "loop": "int",
    "$comment": "Any",
}, total=False)
class Tween(Timing, Tweenable, _TweenOptional): ...

_ObjectKeysOptional = TypedDict("_ObjectKeysOptional", {
    "id": "str",
    "group": "str | list[str]",
    "prefab": "str",
    "tweens": "list[Tween]",
    "children": "list[GameObject]",
}, total=False)
class ObjectKeys(CommonProperties, Drives, _ObjectKeysOptional): ...

SpriteObjectCrop = TypedDict("SpriteObjectCrop", {
    "x": "float",
    "y": "float",
    "width": "float",
    "height": "float",
    "$comment": "Any",
}, total=False)

TileMapOptions = TypedDict("TileMapOptions", {
    "width": "int",
    "height": "int",
    "tiles": "list[int | list[int]]",
    "collision": "list[int | list[int]]",
    "$comment": "Any",
}, total=False)

TileMap: TypeAlias = "str | TileMapOptions"

TilePick = TypedDict("TilePick", {
    "tiles": "list[int]",
    "layer": "str",
    "property": "str",
    "$comment": "Any",
}, total=False)

PaddingOptions = TypedDict("PaddingOptions", {
    "x": "float",
    "y": "float",
    "$comment": "Any",
}, total=False)

Padding: TypeAlias = "float | PaddingOptions"

ParticlesObjectEmitZone = TypedDict("ParticlesObjectEmitZone", {
    "x": "float",
    "y": "float",
    "width": "float",
    "height": "float",
    "$comment": "Any",
}, total=False)

Spread = TypedDict("Spread", {
    "min": "float | str",
    "max": "float | str",
    "start": "float | str",
    "end": "float | str",
    "ease": "str",
    "$comment": "Any",
}, total=False)

class VaryingNumberOptions(Spread): ...

VaryingNumber: TypeAlias = "float | VaryingNumberOptions"

class VaryingColorOptions(Spread): ...

VaryingColor: TypeAlias = "str | int | VaryingColorOptions"

_GameObjectOptional = TypedDict("_GameObjectOptional", {
    "type": "Literal['sprite', 'image', 'tileSprite', 'container', 'rectangle', 'ellipse', 'circle', 'polygon', 'line', 'tilemap', 'text', 'particles', 'arc', 'path', 'nineslice', 'fractal', 'noise']",
    "texture": "Any",
    "frame": "Any",
    "play": "Any",
    "fit": "Any",
    "cornerRadius": "Any",
    "crop": "Any",
    "$comment": "Any",
    "width": "Any",
    "height": "Any",
    "tilePositionX": "Any",
    "tilePositionY": "Any",
    "radius": "Any",
    "fillColor": "Any",
    "strokeColor": "Any",
    "lineWidth": "Any",
    "lineCap": "Any",
    "lineJoin": "Any",
    "points": "Any",
    "map": "Any",
    "layers": "Any",
    "spawn": "Any",
    "solid": "Any",
    "oneWay": "Any",
    "parallax": "Any",
    "shapes": "Any",
    "text": "Any",
    "fontFamily": "Any",
    "fontSize": "Any",
    "color": "Any",
    "align": "Any",
    "wordWrapWidth": "Any",
    "maxWidth": "Any",
    "lineSpacing": "Any",
    "stroke": "Any",
    "strokeThickness": "Any",
    "fontWeight": "Any",
    "fontStyle": "Any",
    "letterSpacing": "Any",
    "maxLines": "Any",
    "minFontSize": "Any",
    "backgroundColor": "Any",
    "padding": "Any",
    "emitting": "Any",
    "emitZone": "Any",
    "frequency": "Any",
    "quantity": "Any",
    "lifespan": "Any",
    "speed": "Any",
    "speedX": "Any",
    "speedY": "Any",
    "emitAngle": "Any",
    "gravityX": "Any",
    "gravityY": "Any",
    "particleScale": "Any",
    "particleAlpha": "Any",
    "particleTint": "Any",
    "particleRotate": "Any",
    "follow": "Any",
    "startAngle": "Any",
    "endAngle": "Any",
    "pie": "Any",
    "d": "Any",
    "leftWidth": "Any",
    "rightWidth": "Any",
    "topHeight": "Any",
    "bottomHeight": "Any",
    "left": "Any",
    "v1": "Any",
    "spanX": "Any",
    "v2": "Any",
    "top": "Any",
    "v3": "Any",
    "spanY": "Any",
    "v4": "Any",
    "cRe": "Any",
    "x0": "Any",
    "cIm": "Any",
    "y0": "Any",
    "red": "Any",
    "c1": "Any",
    "green": "Any",
    "c2": "Any",
    "blue": "Any",
    "c3": "Any",
    "maxIterations": "Any",
    "kind": "Any",
    "palette": "Any",
    "paletteOffset": "Any",
    "insideColor": "Any",
    "smooth": "Any",
    "centerRe": "Any",
    "centerIm": "Any",
    "zoomLog10": "Any",
    "samples": "Any",
    "palettePeriod": "Any",
    "resolution": "Any",
    "octaves": "Any",
    "offsetX": "Any",
    "offsetY": "Any",
    "offsetZ": "Any",
}, total=False)
class GameObject(ObjectKeys, _GameObjectOptional): ...

CameraBounds = TypedDict("CameraBounds", {
    "x": "float",
    "y": "float",
    "width": "float",
    "height": "float",
    "$comment": "Any",
}, total=False)

CameraDeadzone = TypedDict("CameraDeadzone", {
    "width": "float",
    "height": "float",
    "$comment": "Any",
}, total=False)

_CameraOptional = TypedDict("_CameraOptional", {
    "scrollX": "float",
    "scrollY": "float",
    "zoom": "float",
    "rotation": "float",
    "follow": "str",
    "lerp": "float",
    "followOffsetX": "float",
    "followOffsetY": "float",
    "bounds": "CameraBounds",
    "deadzone": "CameraDeadzone",
    "$comment": "Any",
}, total=False)
class Camera(Drives, _CameraOptional): ...

PhysicsGravity = TypedDict("PhysicsGravity", {
    "x": "float",
    "y": "float",
    "$comment": "Any",
}, total=False)

PhysicsBounds = TypedDict("PhysicsBounds", {
    "x": "float",
    "y": "float",
    "width": "float",
    "height": "float",
    "$comment": "Any",
}, total=False)

Physics = TypedDict("Physics", {
    "gravity": "PhysicsGravity",
    "bounds": "PhysicsBounds",
    "colliders": "list[list[str | list[str]]]",
    "overlaps": "list[list[str | list[str]]]",
    "$comment": "Any",
}, total=False)

EventName: TypeAlias = "Literal['collide', 'overlap', 'worldbounds', 'tweencomplete', 'animationcomplete', 'keydown', 'keyup', 'pointerdown', 'pointerup', 'spawn', 'destroy', 'sceneenter', 'emit', 'overlapend', 'join', 'leave', 'message', 'tilechange', 'timer', 'tick']"

InputCommandPointer = TypedDict("InputCommandPointer", {
    "x": "float",
    "y": "float",
    "worldX": "float",
    "worldY": "float",
    "down": "bool",
    "$comment": "Any",
}, total=False)

_GoToSceneCommandTransitionRequired = TypedDict("_GoToSceneCommandTransitionRequired", {
    "type": "Literal['crossfade', 'slide']",
})
_GoToSceneCommandTransitionOptional = TypedDict("_GoToSceneCommandTransitionOptional", {
    "duration": "float",
    "side": "Literal['right', 'left', 'up', 'down']",
    "$comment": "Any",
}, total=False)
class GoToSceneCommandTransition(_GoToSceneCommandTransitionRequired, _GoToSceneCommandTransitionOptional): ...

_CommandRequired = TypedDict("_CommandRequired", {
    "do": "Literal['input', 'set', 'spawn', 'destroy', 'play', 'tween', 'stopTween', 'setTile', 'explode', 'goToScene', 'shake', 'flash', 'fade', 'pause', 'resume', 'togglePause', 'join', 'disconnect', 'leave', 'call', 'emit']",
})
_CommandOptional = TypedDict("_CommandOptional", {
    "at": "float",
    "tick": "int",
    "keys": "dict[str, bool]",
    "pointer": "InputCommandPointer",
    "axes": "dict[str, float]",
    "message": "Any",
    "player": "str",
    "seq": "float",
    "release": "bool",
    "$comment": "Any",
    "target": "str | list[str]",
    "props": "dict[str, Any]",
    "object": "GameObject",
    "parent": "str | list[str]",
    "animation": "str",
    "tween": "Tween",
    "id": "str",
    "column": "int",
    "row": "int",
    "tile": "int",
    "collision": "Literal[0, 1, 2]",
    "layer": "str",
    "count": "int",
    "scene": "str",
    "restart": "bool",
    "transition": "GoToSceneCommandTransition",
    "duration": "float",
    "intensity": "float",
    "color": "str | int",
    "out": "bool",
    "name": "str",
    "args": "list[Any]",
    "data": "Any",
    "to": "str | list[str]",
}, total=False)
class Command(_CommandRequired, _CommandOptional): ...

RuleIf = TypedDict("RuleIf", {
    "eq": "Any",
    "ne": "Any",
    "lt": "float",
    "lte": "float",
    "gt": "float",
    "gte": "float",
    "$comment": "Any",
}, total=False)

_RuleRequired = TypedDict("_RuleRequired", {
    "on": "EventName",
})
_RuleOptional = TypedDict("_RuleOptional", {
    "commands": "list[Command]",
    "once": "bool",
    "each": "str | list[str]",
    "run": "str | list[str]",
    "if": "dict[str, RuleIf] | str | list[str]",
    "a": "str | list[str]",
    "b": "str | list[str]",
    "side": "Literal['up', 'down', 'left', 'right']",
    "column": "int",
    "row": "int",
    "id": "str",
    "animation": "str",
    "key": "str",
    "player": "str",
    "scene": "str",
    "name": "str",
    "x": "float",
    "y": "float",
    "data": "Any",
    "after": "float",
    "every": "float",
    "$comment": "Any",
}, total=False)
class Rule(_RuleRequired, _RuleOptional): ...

SceneKeys = TypedDict("SceneKeys", {
    "background": "str | int",
    "objects": "list[GameObject]",
    "tweens": "list[Tween]",
    "camera": "Camera",
    "physics": "Physics",
    "rules": "list[Rule]",
}, total=False)

_DocumentScriptsRequired = TypedDict("_DocumentScriptsRequired", {
    "code": "str | list[str]",
})
_DocumentScriptsOptional = TypedDict("_DocumentScriptsOptional", {
    "$comment": "Any",
}, total=False)
class DocumentScripts(_DocumentScriptsRequired, _DocumentScriptsOptional): ...

DocumentPresence = TypedDict("DocumentPresence", {
    "linger": "float",
    "$comment": "Any",
}, total=False)

View = TypedDict("View", {
    "if": "str | list[str]",
    "own": "str | list[str]",
    "fields": "list[str]",
    "ownFields": "list[str]",
    "data": "list[str]",
    "camera": "Camera",
    "$comment": "Any",
}, total=False)

_AssetOptionsRequired = TypedDict("_AssetOptionsRequired", {
    "src": "str",
})
_AssetOptionsOptional = TypedDict("_AssetOptionsOptional", {
    "type": "Literal['image', 'animated', 'spritesheet', 'atlas', 'tiled', 'font']",
    "image": "str",
    "filter": "Literal['linear', 'nearest']",
    "frameWidth": "int",
    "frameHeight": "int",
    "margin": "int",
    "spacing": "int",
    "$comment": "Any",
}, total=False)
class AssetOptions(_AssetOptionsRequired, _AssetOptionsOptional): ...

Asset: TypeAlias = "str | AssetOptions"

AnimationSpecFrames = TypedDict("AnimationSpecFrames", {
    "start": "int",
    "end": "int",
    "prefix": "str",
    "suffix": "str",
    "zeroPad": "int",
    "$comment": "Any",
}, total=False)

_AnimationSpecRequired = TypedDict("_AnimationSpecRequired", {
    "texture": "str",
})
_AnimationSpecOptional = TypedDict("_AnimationSpecOptional", {
    "frames": "list[int | str] | AnimationSpecFrames | str",
    "frameRate": "float",
    "repeat": "int",
    "yoyo": "bool",
    "delay": "float",
    "repeatDelay": "float",
    "$comment": "Any",
}, total=False)
class AnimationSpec(_AnimationSpecRequired, _AnimationSpecOptional): ...

_DocumentScenesOptional = TypedDict("_DocumentScenesOptional", {
    "$comment": "Any",
}, total=False)
class DocumentScenes(SceneKeys, _DocumentScenesOptional): ...

_DocumentOptional = TypedDict("_DocumentOptional", {
    "version": "Literal[1]",
    "width": "int",
    "height": "int",
    "tickRate": "float",
    "pixelArt": "bool",
    "engine": "int",
    "seed": "int | str",
    "data": "dict[str, Any]",
    "scripts": "list[str | DocumentScripts]",
    "presence": "DocumentPresence",
    "views": "dict[str, View]",
    "names": "list[str]",
    "assets": "dict[str, Asset]",
    "files": "dict[str, str]",
    "animations": "dict[str, AnimationSpec]",
    "prefabs": "dict[str, GameObject]",
    "scenes": "dict[str, DocumentScenes]",
    "start": "str",
    "timeline": "list[Command]",
    "$comment": "Any",
    "$schema": "str",
}, total=False)
class Document(SceneKeys, _DocumentOptional): ...

CameraState = TypedDict("CameraState", {
    "scrollX": "float",
    "scrollY": "float",
    "zoom": "float",
    "rotation": "float",
})

ObjectStateControllerKeys = TypedDict("ObjectStateControllerKeys", {
    "left": "str | list[str]",
    "right": "str | list[str]",
    "jump": "str | list[str]",
    "up": "str | list[str]",
    "down": "str | list[str]",
}, total=False)

ObjectStateControllerAnimations = TypedDict("ObjectStateControllerAnimations", {
    "idle": "str",
    "run": "str",
    "jump": "str",
    "fall": "str",
    "left": "str",
    "right": "str",
    "up": "str",
    "down": "str",
}, total=False)

ObjectStateController = TypedDict("ObjectStateController", {
    "airJumpsSpent": "int",
    "sinceGround": "int | None",
    "sincePress": "int | None",
    "type": "str",
    "player": "str | None",
    "keys": "ObjectStateControllerKeys",
    "animations": "ObjectStateControllerAnimations",
    "acceleration": "float",
    "friction": "float",
    "maxSpeed": "float",
    "jumpSpeed": "float",
    "airJumps": "int",
    "coyoteTime": "float",
    "jumpBuffer": "float",
    "speed": "float",
    "enable": "bool",
}, total=False)

Sides = TypedDict("Sides", {
    "up": "bool",
    "down": "bool",
    "left": "bool",
    "right": "bool",
})

ObjectStateBody = TypedDict("ObjectStateBody", {
    "maxSpeed": "float | None",
    "blocked": "Sides",
    "touching": "Sides",
    "width": "float",
    "height": "float",
    "radius": "float",
    "offsetX": "float",
    "offsetY": "float",
    "velocityX": "float",
    "velocityY": "float",
    "accelerationX": "float",
    "accelerationY": "float",
    "gravityX": "float",
    "gravityY": "float",
    "dragX": "float",
    "dragY": "float",
    "bounceX": "float",
    "bounceY": "float",
    "angularVelocity": "float",
    "maxVelocityX": "float",
    "maxVelocityY": "float",
    "mass": "float",
    "frictionX": "float",
    "enable": "bool",
    "allowGravity": "bool",
    "pushable": "bool",
    "collideTiles": "bool",
    "static": "bool",
    "immovable": "bool",
    "useDamping": "bool",
    "collideWorldBounds": "bool",
    "directControl": "bool",
    "oneWay": "bool",
}, total=False)

ObjectStateShadow = TypedDict("ObjectStateShadow", {
    "offsetX": "float",
    "offsetY": "float",
    "blur": "float",
    "color": "str | None",
}, total=False)

ObjectStateCrop = TypedDict("ObjectStateCrop", {
    "x": "float",
    "y": "float",
    "width": "float",
    "height": "float",
}, total=False)

ObjectStateEmitZone = TypedDict("ObjectStateEmitZone", {
    "x": "float",
    "y": "float",
    "width": "float",
    "height": "float",
}, total=False)

ObjectState = TypedDict("ObjectState", {
    "type": "str",
    "groups": "list[str]",
    "parent": "str | None",
    "animation": "str | None",
    "changes": "list[Any]",
    "controller": "ObjectStateController",
    "body": "ObjectStateBody",
    "x": "float",
    "y": "float",
    "rotation": "float",
    "depth": "float",
    "scaleX": "float",
    "scaleY": "float",
    "alpha": "float",
    "scrollFactorX": "float",
    "scrollFactorY": "float",
    "originX": "float",
    "originY": "float",
    "visible": "bool",
    "flipX": "bool",
    "flipY": "bool",
    "interactive": "bool",
    "tint": "str | None",
    "blendMode": "str",
    "angle": "float",
    "scale": "float",
    "origin": "float",
    "scrollFactor": "float",
    "displayWidth": "float",
    "displayHeight": "float",
    "data": "Any",
    "owner": "str | None",
    "mask": "str",
    "invertMask": "bool",
    "shadow": "ObjectStateShadow",
    "blur": "float",
    "flatten": "bool",
    "ignoreCamera": "bool",
    "texture": "str | None",
    "frame": "int | str",
    "play": "str",
    "fit": "str",
    "cornerRadius": "float",
    "crop": "ObjectStateCrop",
    "width": "int | float",
    "height": "int | float",
    "tilePositionX": "float",
    "tilePositionY": "float",
    "radius": "float",
    "fillColor": "str | None",
    "strokeColor": "str | None",
    "lineWidth": "float",
    "lineCap": "str",
    "lineJoin": "str",
    "points": "list[list[float]]",
    "map": "TileMap",
    "layers": "list[str]",
    "spawn": "dict[str, str]",
    "solid": "TilePick",
    "oneWay": "TilePick",
    "parallax": "bool",
    "shapes": "bool",
    "text": "str",
    "fontFamily": "str | list[str]",
    "fontSize": "float",
    "color": "str | None",
    "align": "str",
    "wordWrapWidth": "float",
    "maxWidth": "float",
    "lineSpacing": "float",
    "stroke": "str | None",
    "strokeThickness": "float",
    "fontWeight": "float | str",
    "fontStyle": "str",
    "letterSpacing": "float",
    "maxLines": "int",
    "minFontSize": "float",
    "backgroundColor": "str | None",
    "padding": "Padding",
    "emitting": "bool",
    "emitZone": "ObjectStateEmitZone",
    "frequency": "float | VaryingNumber",
    "quantity": "VaryingNumber",
    "lifespan": "VaryingNumber",
    "speed": "VaryingNumber",
    "speedX": "VaryingNumber",
    "speedY": "VaryingNumber",
    "emitAngle": "VaryingNumber",
    "gravityX": "VaryingNumber",
    "gravityY": "VaryingNumber",
    "particleScale": "VaryingNumber",
    "particleAlpha": "VaryingNumber",
    "particleTint": "VaryingColor",
    "particleRotate": "VaryingNumber",
    "follow": "str",
    "startAngle": "float",
    "endAngle": "float",
    "pie": "bool",
    "d": "str",
    "leftWidth": "float",
    "rightWidth": "float",
    "topHeight": "float",
    "bottomHeight": "float",
    "left": "float",
    "v1": "float",
    "spanX": "float",
    "v2": "float",
    "top": "float",
    "v3": "float",
    "spanY": "float",
    "v4": "float",
    "cRe": "float",
    "x0": "float",
    "cIm": "float",
    "y0": "float",
    "red": "float",
    "c1": "float",
    "green": "float",
    "c2": "float",
    "blue": "float",
    "c3": "float",
    "maxIterations": "int",
    "kind": "str",
    "palette": "list[str | int]",
    "paletteOffset": "float",
    "insideColor": "str | None",
    "smooth": "bool",
    "centerRe": "float | str",
    "centerIm": "float | str",
    "zoomLog10": "float",
    "samples": "int",
    "palettePeriod": "float",
    "resolution": "str",
    "octaves": "int",
    "offsetX": "float",
    "offsetY": "float",
    "offsetZ": "float",
}, total=False)

_PlayerStatePointerRequired = TypedDict("_PlayerStatePointerRequired", {
    "x": "float",
    "y": "float",
    "down": "bool",
})
_PlayerStatePointerOptional = TypedDict("_PlayerStatePointerOptional", {
    "worldX": "float",
    "worldY": "float",
}, total=False)
class PlayerStatePointer(_PlayerStatePointerRequired, _PlayerStatePointerOptional): ...

_PlayerStateRequired = TypedDict("_PlayerStateRequired", {
    "keys": "list[str]",
})
_PlayerStateOptional = TypedDict("_PlayerStateOptional", {
    "connected": "bool",
    "seq": "float",
    "axes": "dict[str, float]",
    "pointer": "PlayerStatePointer",
}, total=False)
class PlayerState(_PlayerStateRequired, _PlayerStateOptional): ...

_GameEventRequired = TypedDict("_GameEventRequired", {
    "type": "str",
    "tick": "int",
})
_GameEventOptional = TypedDict("_GameEventOptional", {
    "a": "str",
    "b": "str",
    "player": "str",
    "name": "str",
    "data": "Any",
    "to": "list[str]",
    "id": "str",
    "key": "str",
    "side": "str",
    "scene": "str",
    "animation": "str",
    "text": "str",
    "x": "float",
    "y": "float",
    "column": "int",
    "row": "int",
}, total=False)
class GameEvent(_GameEventRequired, _GameEventOptional): ...

StatePicture = TypedDict("StatePicture", {
    "format": "str",
    "width": "int",
    "height": "int",
    "base64": "str",
})

_StateRequired = TypedDict("_StateRequired", {
    "tick": "int",
    "time": "float",
    "scene": "str",
    "paused": "bool",
    "camera": "CameraState",
    "objects": "dict[str, ObjectState]",
    "players": "dict[str, PlayerState]",
    "events": "list[GameEvent]",
})
_StateOptional = TypedDict("_StateOptional", {
    "hash": "str",
    "data": "Any",
    "rewoundTo": "int",
    "appliedAt": "int",
    "dropped": "int",
    "picture": "StatePicture",
}, total=False)
class State(_StateRequired, _StateOptional): ...
