"""Documents and states. scripts/generate-types writes this file from the schema."""

# ruff: noqa: E501, UP013
# fmt: off
from typing import Any, Literal, TypeAlias, TypedDict

Body = TypedDict("Body", {
    "width": "float | None",
    "height": "float | None",
    "radius": "float | None",
    "offsetX": "float | None",
    "offsetY": "float | None",
    "velocityX": "float | None",
    "velocityY": "float | None",
    "accelerationX": "float | None",
    "accelerationY": "float | None",
    "gravityX": "float | None",
    "gravityY": "float | None",
    "dragX": "float | None",
    "dragY": "float | None",
    "bounceX": "float | None",
    "bounceY": "float | None",
    "angularVelocity": "float | None",
    "maxVelocityX": "float | None",
    "maxVelocityY": "float | None",
    "maxSpeed": "float | None",
    "mass": "float | None",
    "frictionX": "float | None",
    "enable": "bool | None",
    "allowGravity": "bool | None",
    "pushable": "bool | None",
    "collideTiles": "bool | None",
    "static": "bool | None",
    "immovable": "bool | None",
    "useDamping": "bool | None",
    "collideWorldBounds": "bool | None",
    "directControl": "bool | None",
    "oneWay": "bool | None",
    "$comment": "Any",
}, total=False)

ControllerKeys = TypedDict("ControllerKeys", {
    "left": "str | list[str] | None",
    "right": "str | list[str] | None",
    "jump": "str | list[str] | None",
    "up": "str | list[str] | None",
    "down": "str | list[str] | None",
    "$comment": "Any",
}, total=False)

ControllerAnimations = TypedDict("ControllerAnimations", {
    "idle": "str | None",
    "run": "str | None",
    "jump": "str | None",
    "fall": "str | None",
    "left": "str | None",
    "right": "str | None",
    "up": "str | None",
    "down": "str | None",
    "$comment": "Any",
}, total=False)

Controller = TypedDict("Controller", {
    "type": "str | None",
    "player": "str | None",
    "keys": "ControllerKeys | None",
    "animations": "ControllerAnimations | None",
    "acceleration": "float | None",
    "friction": "float | None",
    "maxSpeed": "float | None",
    "jumpSpeed": "float | None",
    "airJumps": "int | None",
    "coyoteTime": "float | None",
    "jumpBuffer": "float | None",
    "speed": "float | None",
    "enable": "bool | None",
    "$comment": "Any",
}, total=False)

Shadow = TypedDict("Shadow", {
    "offsetX": "float | None",
    "offsetY": "float | None",
    "blur": "float | None",
    "color": "str | int | None",
    "$comment": "Any",
}, total=False)

CommonProperties = TypedDict("CommonProperties", {
    "x": "float | None",
    "y": "float | None",
    "rotation": "float | None",
    "depth": "float | None",
    "scaleX": "float | None",
    "scaleY": "float | None",
    "alpha": "float | None",
    "scrollFactorX": "float | None",
    "scrollFactorY": "float | None",
    "originX": "float | None",
    "originY": "float | None",
    "visible": "bool | None",
    "flipX": "bool | None",
    "flipY": "bool | None",
    "interactive": "bool | None",
    "tint": "str | int | None",
    "blendMode": "str | None",
    "angle": "float | None",
    "scale": "float | None",
    "origin": "float | None",
    "scrollFactor": "float | None",
    "displayWidth": "float | None",
    "displayHeight": "float | None",
    "data": "Any",
    "owner": "str | None",
    "body": "Body | None",
    "controller": "Controller | None",
    "mask": "str | None",
    "invertMask": "bool | None",
    "shadow": "Shadow | None",
    "blur": "float | None",
    "flatten": "bool | None",
    "ignoreCamera": "bool | None",
}, total=False)

_DrivesBindRequired = TypedDict("_DrivesBindRequired", {
    "from": "Literal['pointer.x', 'pointer.y']",
    "range": "list[float]",
})
_DrivesBindOptional = TypedDict("_DrivesBindOptional", {
    "player": "str | None",
    "$comment": "Any",
}, total=False)
class DrivesBind(_DrivesBindRequired, _DrivesBindOptional): ...

Drives = TypedDict("Drives", {
    "rates": "dict[str, float | None] | None",
    "bind": "dict[str, DrivesBind | str | list[str] | None] | None",
}, total=False)

Timing = TypedDict("Timing", {
    "duration": "float | None",
    "delay": "float | None",
    "hold": "float | None",
    "repeatDelay": "float | None",
    "ease": "str | None",
    "easeParams": "list[float] | None",
    "repeat": "int | None",
    "yoyo": "bool | None",
    "flipX": "bool | None",
    "flipY": "bool | None",
    "interpolation": "Literal['linear', 'bezier', 'catmull'] | None",
}, total=False)

_TweenValueOptionsOptional = TypedDict("_TweenValueOptionsOptional", {
    "from": "float | str | None",
    "to": "float | str | list[float | str] | None",
    "value": "float | str | list[float | str] | None",
    "$comment": "Any",
}, total=False)
class TweenValueOptions(Timing, _TweenValueOptionsOptional): ...

TweenValue: TypeAlias = "float | str | list[float | str] | TweenValueOptions"

Tweenable = TypedDict("Tweenable", {
    "frame": "TweenValue | None",
    "cornerRadius": "TweenValue | None",
    "crop.x": "TweenValue | None",
    "crop.y": "TweenValue | None",
    "crop.width": "TweenValue | None",
    "crop.height": "TweenValue | None",
    "x": "TweenValue | None",
    "y": "TweenValue | None",
    "rotation": "TweenValue | None",
    "depth": "TweenValue | None",
    "scaleX": "TweenValue | None",
    "scaleY": "TweenValue | None",
    "alpha": "TweenValue | None",
    "scrollFactorX": "TweenValue | None",
    "scrollFactorY": "TweenValue | None",
    "originX": "TweenValue | None",
    "originY": "TweenValue | None",
    "tint": "TweenValue | None",
    "angle": "TweenValue | None",
    "scale": "TweenValue | None",
    "origin": "TweenValue | None",
    "scrollFactor": "TweenValue | None",
    "displayWidth": "TweenValue | None",
    "displayHeight": "TweenValue | None",
    "body.width": "TweenValue | None",
    "body.height": "TweenValue | None",
    "body.radius": "TweenValue | None",
    "body.offsetX": "TweenValue | None",
    "body.offsetY": "TweenValue | None",
    "body.velocityX": "TweenValue | None",
    "body.velocityY": "TweenValue | None",
    "body.accelerationX": "TweenValue | None",
    "body.accelerationY": "TweenValue | None",
    "body.gravityX": "TweenValue | None",
    "body.gravityY": "TweenValue | None",
    "body.dragX": "TweenValue | None",
    "body.dragY": "TweenValue | None",
    "body.bounceX": "TweenValue | None",
    "body.bounceY": "TweenValue | None",
    "body.angularVelocity": "TweenValue | None",
    "body.maxVelocityX": "TweenValue | None",
    "body.maxVelocityY": "TweenValue | None",
    "body.maxSpeed": "TweenValue | None",
    "body.mass": "TweenValue | None",
    "body.frictionX": "TweenValue | None",
    "controller.acceleration": "TweenValue | None",
    "controller.friction": "TweenValue | None",
    "controller.maxSpeed": "TweenValue | None",
    "controller.jumpSpeed": "TweenValue | None",
    "controller.airJumps": "TweenValue | None",
    "controller.coyoteTime": "TweenValue | None",
    "controller.jumpBuffer": "TweenValue | None",
    "controller.speed": "TweenValue | None",
    "shadow.offsetX": "TweenValue | None",
    "shadow.offsetY": "TweenValue | None",
    "shadow.blur": "TweenValue | None",
    "shadow.color": "TweenValue | None",
    "blur": "TweenValue | None",
    "width": "TweenValue | None",
    "height": "TweenValue | None",
    "tilePositionX": "TweenValue | None",
    "tilePositionY": "TweenValue | None",
    "radius": "TweenValue | None",
    "fillColor": "TweenValue | None",
    "strokeColor": "TweenValue | None",
    "lineWidth": "TweenValue | None",
    "fontSize": "TweenValue | None",
    "color": "TweenValue | None",
    "wordWrapWidth": "TweenValue | None",
    "maxWidth": "TweenValue | None",
    "lineSpacing": "TweenValue | None",
    "stroke": "TweenValue | None",
    "strokeThickness": "TweenValue | None",
    "fontWeight": "TweenValue | None",
    "letterSpacing": "TweenValue | None",
    "maxLines": "TweenValue | None",
    "minFontSize": "TweenValue | None",
    "backgroundColor": "TweenValue | None",
    "padding": "TweenValue | None",
    "padding.x": "TweenValue | None",
    "padding.y": "TweenValue | None",
    "emitZone.x": "TweenValue | None",
    "emitZone.y": "TweenValue | None",
    "emitZone.width": "TweenValue | None",
    "emitZone.height": "TweenValue | None",
    "frequency": "TweenValue | None",
    "quantity": "TweenValue | None",
    "lifespan": "TweenValue | None",
    "speed": "TweenValue | None",
    "speedX": "TweenValue | None",
    "speedY": "TweenValue | None",
    "emitAngle": "TweenValue | None",
    "gravityX": "TweenValue | None",
    "gravityY": "TweenValue | None",
    "particleScale": "TweenValue | None",
    "particleAlpha": "TweenValue | None",
    "particleTint": "TweenValue | None",
    "particleRotate": "TweenValue | None",
    "startAngle": "TweenValue | None",
    "endAngle": "TweenValue | None",
    "leftWidth": "TweenValue | None",
    "rightWidth": "TweenValue | None",
    "topHeight": "TweenValue | None",
    "bottomHeight": "TweenValue | None",
    "left": "TweenValue | None",
    "v1": "TweenValue | None",
    "spanX": "TweenValue | None",
    "v2": "TweenValue | None",
    "top": "TweenValue | None",
    "v3": "TweenValue | None",
    "spanY": "TweenValue | None",
    "v4": "TweenValue | None",
    "cRe": "TweenValue | None",
    "x0": "TweenValue | None",
    "cIm": "TweenValue | None",
    "y0": "TweenValue | None",
    "red": "TweenValue | None",
    "c1": "TweenValue | None",
    "green": "TweenValue | None",
    "c2": "TweenValue | None",
    "blue": "TweenValue | None",
    "c3": "TweenValue | None",
    "maxIterations": "TweenValue | None",
    "paletteOffset": "TweenValue | None",
    "insideColor": "TweenValue | None",
    "centerRe": "TweenValue | None",
    "centerIm": "TweenValue | None",
    "zoomLog10": "TweenValue | None",
    "samples": "TweenValue | None",
    "palettePeriod": "TweenValue | None",
    "octaves": "TweenValue | None",
    "offsetX": "TweenValue | None",
    "offsetY": "TweenValue | None",
    "offsetZ": "TweenValue | None",
    "scrollX": "TweenValue | None",
    "scrollY": "TweenValue | None",
    "zoom": "TweenValue | None",
    "lerp": "TweenValue | None",
    "followOffsetX": "TweenValue | None",
    "followOffsetY": "TweenValue | None",
    "bounds.x": "TweenValue | None",
    "bounds.y": "TweenValue | None",
    "bounds.width": "TweenValue | None",
    "bounds.height": "TweenValue | None",
    "deadzone.width": "TweenValue | None",
    "deadzone.height": "TweenValue | None",
}, total=False)

_TweenPropsOptional = TypedDict("_TweenPropsOptional", {
    "$comment": "Any",
}, total=False)
class TweenProps(Tweenable, _TweenPropsOptional): ...

_TweenOptional = TypedDict("_TweenOptional", {
    "id": "str | None",
    "targets": "str | list[str] | None",
    "stagger": "float | None",
    "path": "Any",
    "rotateToPath": "bool | None",
    "props": "TweenProps | None",
    "tweens": "list[Tween] | None",
    "loop": "int | None",
    "$comment": "Any",
}, total=False)
class Tween(Timing, Tweenable, _TweenOptional): ...

_ObjectKeysOptional = TypedDict("_ObjectKeysOptional", {
    "id": "str | None",
    "group": "str | list[str] | None",
    "prefab": "str | None",
    "tweens": "list[Tween] | None",
    "children": "list[GameObject] | None",
}, total=False)
class ObjectKeys(CommonProperties, Drives, _ObjectKeysOptional): ...

SpriteObjectCrop = TypedDict("SpriteObjectCrop", {
    "x": "float | None",
    "y": "float | None",
    "width": "float | None",
    "height": "float | None",
    "$comment": "Any",
}, total=False)

_SpriteObjectRequired = TypedDict("_SpriteObjectRequired", {
    "type": "Literal['sprite', 'image']",
})
_SpriteObjectOptional = TypedDict("_SpriteObjectOptional", {
    "texture": "str | None",
    "frame": "int | str | None",
    "play": "str | None",
    "fit": "str | None",
    "cornerRadius": "float | None",
    "crop": "SpriteObjectCrop | None",
    "$comment": "Any",
}, total=False)
class SpriteObject(ObjectKeys, _SpriteObjectRequired, _SpriteObjectOptional): ...

_TileSpriteObjectRequired = TypedDict("_TileSpriteObjectRequired", {
    "type": "Literal['tileSprite']",
})
_TileSpriteObjectOptional = TypedDict("_TileSpriteObjectOptional", {
    "texture": "str | None",
    "frame": "int | str | None",
    "width": "float | None",
    "height": "float | None",
    "tilePositionX": "float | None",
    "tilePositionY": "float | None",
    "$comment": "Any",
}, total=False)
class TileSpriteObject(ObjectKeys, _TileSpriteObjectRequired, _TileSpriteObjectOptional): ...

_ContainerObjectRequired = TypedDict("_ContainerObjectRequired", {
    "type": "Literal['container']",
})
_ContainerObjectOptional = TypedDict("_ContainerObjectOptional", {
    "$comment": "Any",
}, total=False)
class ContainerObject(ObjectKeys, _ContainerObjectRequired, _ContainerObjectOptional): ...

_RectangleObjectRequired = TypedDict("_RectangleObjectRequired", {
    "type": "Literal['rectangle']",
})
_RectangleObjectOptional = TypedDict("_RectangleObjectOptional", {
    "width": "float | None",
    "height": "float | None",
    "radius": "float | None",
    "fillColor": "str | int | None",
    "strokeColor": "str | int | None",
    "lineWidth": "float | None",
    "lineCap": "str | None",
    "lineJoin": "str | None",
    "$comment": "Any",
}, total=False)
class RectangleObject(ObjectKeys, _RectangleObjectRequired, _RectangleObjectOptional): ...

_EllipseObjectRequired = TypedDict("_EllipseObjectRequired", {
    "type": "Literal['ellipse']",
})
_EllipseObjectOptional = TypedDict("_EllipseObjectOptional", {
    "width": "float | None",
    "height": "float | None",
    "fillColor": "str | int | None",
    "strokeColor": "str | int | None",
    "lineWidth": "float | None",
    "lineCap": "str | None",
    "lineJoin": "str | None",
    "$comment": "Any",
}, total=False)
class EllipseObject(ObjectKeys, _EllipseObjectRequired, _EllipseObjectOptional): ...

_CircleObjectRequired = TypedDict("_CircleObjectRequired", {
    "type": "Literal['circle']",
})
_CircleObjectOptional = TypedDict("_CircleObjectOptional", {
    "radius": "float | None",
    "fillColor": "str | int | None",
    "strokeColor": "str | int | None",
    "lineWidth": "float | None",
    "lineCap": "str | None",
    "lineJoin": "str | None",
    "$comment": "Any",
}, total=False)
class CircleObject(ObjectKeys, _CircleObjectRequired, _CircleObjectOptional): ...

_PolygonObjectRequired = TypedDict("_PolygonObjectRequired", {
    "type": "Literal['polygon']",
})
_PolygonObjectOptional = TypedDict("_PolygonObjectOptional", {
    "points": "list[list[float]] | None",
    "fillColor": "str | int | None",
    "strokeColor": "str | int | None",
    "lineWidth": "float | None",
    "lineCap": "str | None",
    "lineJoin": "str | None",
    "$comment": "Any",
}, total=False)
class PolygonObject(ObjectKeys, _PolygonObjectRequired, _PolygonObjectOptional): ...

_LineObjectRequired = TypedDict("_LineObjectRequired", {
    "type": "Literal['line']",
})
_LineObjectOptional = TypedDict("_LineObjectOptional", {
    "points": "list[list[float]] | None",
    "fillColor": "str | int | None",
    "strokeColor": "str | int | None",
    "lineWidth": "float | None",
    "lineCap": "str | None",
    "lineJoin": "str | None",
    "$comment": "Any",
}, total=False)
class LineObject(ObjectKeys, _LineObjectRequired, _LineObjectOptional): ...

TileMapOptions = TypedDict("TileMapOptions", {
    "width": "int | None",
    "height": "int | None",
    "tiles": "list[int | list[int]] | None",
    "collision": "list[int | list[int]] | None",
    "$comment": "Any",
}, total=False)

TileMap: TypeAlias = "str | TileMapOptions"

TilePick = TypedDict("TilePick", {
    "tiles": "list[int] | None",
    "layer": "str | None",
    "property": "str | None",
    "$comment": "Any",
}, total=False)

_TilemapObjectRequired = TypedDict("_TilemapObjectRequired", {
    "type": "Literal['tilemap']",
})
_TilemapObjectOptional = TypedDict("_TilemapObjectOptional", {
    "map": "TileMap | None",
    "texture": "str | None",
    "layers": "list[str] | None",
    "spawn": "dict[str, str | None] | None",
    "solid": "TilePick | None",
    "oneWay": "TilePick | None",
    "parallax": "bool | None",
    "shapes": "bool | None",
    "$comment": "Any",
}, total=False)
class TilemapObject(ObjectKeys, _TilemapObjectRequired, _TilemapObjectOptional): ...

PaddingOptions = TypedDict("PaddingOptions", {
    "x": "float | None",
    "y": "float | None",
    "$comment": "Any",
}, total=False)

Padding: TypeAlias = "float | PaddingOptions"

_TextObjectRequired = TypedDict("_TextObjectRequired", {
    "type": "Literal['text']",
})
_TextObjectOptional = TypedDict("_TextObjectOptional", {
    "text": "str | None",
    "fontFamily": "str | list[str] | None",
    "fontSize": "float | None",
    "color": "str | int | None",
    "align": "str | None",
    "wordWrapWidth": "float | None",
    "maxWidth": "float | None",
    "lineSpacing": "float | None",
    "stroke": "str | int | None",
    "strokeThickness": "float | None",
    "fontWeight": "float | str | None",
    "fontStyle": "str | None",
    "letterSpacing": "float | None",
    "maxLines": "int | None",
    "minFontSize": "float | None",
    "backgroundColor": "str | int | None",
    "padding": "Padding | None",
    "cornerRadius": "float | None",
    "$comment": "Any",
}, total=False)
class TextObject(ObjectKeys, _TextObjectRequired, _TextObjectOptional): ...

ParticlesObjectEmitZone = TypedDict("ParticlesObjectEmitZone", {
    "x": "float | None",
    "y": "float | None",
    "width": "float | None",
    "height": "float | None",
    "$comment": "Any",
}, total=False)

Spread = TypedDict("Spread", {
    "min": "float | str | None",
    "max": "float | str | None",
    "start": "float | str | None",
    "end": "float | str | None",
    "ease": "str | None",
    "$comment": "Any",
}, total=False)

class VaryingNumberOptions(Spread): ...

VaryingNumber: TypeAlias = "float | VaryingNumberOptions"

class VaryingColorOptions(Spread): ...

VaryingColor: TypeAlias = "str | int | VaryingColorOptions"

_ParticlesObjectRequired = TypedDict("_ParticlesObjectRequired", {
    "type": "Literal['particles']",
})
_ParticlesObjectOptional = TypedDict("_ParticlesObjectOptional", {
    "texture": "str | None",
    "frame": "int | str | None",
    "emitting": "bool | None",
    "emitZone": "ParticlesObjectEmitZone | None",
    "frequency": "VaryingNumber | None",
    "quantity": "VaryingNumber | None",
    "lifespan": "VaryingNumber | None",
    "speed": "VaryingNumber | None",
    "speedX": "VaryingNumber | None",
    "speedY": "VaryingNumber | None",
    "emitAngle": "VaryingNumber | None",
    "gravityX": "VaryingNumber | None",
    "gravityY": "VaryingNumber | None",
    "particleScale": "VaryingNumber | None",
    "particleAlpha": "VaryingNumber | None",
    "particleTint": "VaryingColor | None",
    "particleRotate": "VaryingNumber | None",
    "follow": "str | None",
    "$comment": "Any",
}, total=False)
class ParticlesObject(ObjectKeys, _ParticlesObjectRequired, _ParticlesObjectOptional): ...

_ArcObjectRequired = TypedDict("_ArcObjectRequired", {
    "type": "Literal['arc']",
})
_ArcObjectOptional = TypedDict("_ArcObjectOptional", {
    "radius": "float | None",
    "startAngle": "float | None",
    "endAngle": "float | None",
    "pie": "bool | None",
    "fillColor": "str | int | None",
    "strokeColor": "str | int | None",
    "lineWidth": "float | None",
    "lineCap": "str | None",
    "lineJoin": "str | None",
    "$comment": "Any",
}, total=False)
class ArcObject(ObjectKeys, _ArcObjectRequired, _ArcObjectOptional): ...

_PathObjectRequired = TypedDict("_PathObjectRequired", {
    "type": "Literal['path']",
})
_PathObjectOptional = TypedDict("_PathObjectOptional", {
    "d": "str | None",
    "fillColor": "str | int | None",
    "strokeColor": "str | int | None",
    "lineWidth": "float | None",
    "lineCap": "str | None",
    "lineJoin": "str | None",
    "$comment": "Any",
}, total=False)
class PathObject(ObjectKeys, _PathObjectRequired, _PathObjectOptional): ...

_NinesliceObjectRequired = TypedDict("_NinesliceObjectRequired", {
    "type": "Literal['nineslice']",
})
_NinesliceObjectOptional = TypedDict("_NinesliceObjectOptional", {
    "texture": "str | None",
    "frame": "int | str | None",
    "width": "float | None",
    "height": "float | None",
    "leftWidth": "float | None",
    "rightWidth": "float | None",
    "topHeight": "float | None",
    "bottomHeight": "float | None",
    "$comment": "Any",
}, total=False)
class NinesliceObject(ObjectKeys, _NinesliceObjectRequired, _NinesliceObjectOptional): ...

_FractalObjectRequired = TypedDict("_FractalObjectRequired", {
    "type": "Literal['fractal']",
})
_FractalObjectOptional = TypedDict("_FractalObjectOptional", {
    "width": "int | None",
    "height": "int | None",
    "left": "float | None",
    "v1": "float | None",
    "spanX": "float | None",
    "v2": "float | None",
    "top": "float | None",
    "v3": "float | None",
    "spanY": "float | None",
    "v4": "float | None",
    "cRe": "float | None",
    "x0": "float | None",
    "cIm": "float | None",
    "y0": "float | None",
    "red": "float | None",
    "c1": "float | None",
    "green": "float | None",
    "c2": "float | None",
    "blue": "float | None",
    "c3": "float | None",
    "maxIterations": "int | None",
    "kind": "str | None",
    "palette": "list[str | int] | None",
    "paletteOffset": "float | None",
    "insideColor": "str | int | None",
    "smooth": "bool | None",
    "centerRe": "float | str | None",
    "centerIm": "float | str | None",
    "zoomLog10": "float | None",
    "samples": "int | None",
    "palettePeriod": "float | None",
    "resolution": "str | None",
    "$comment": "Any",
}, total=False)
class FractalObject(ObjectKeys, _FractalObjectRequired, _FractalObjectOptional): ...

_NoiseObjectRequired = TypedDict("_NoiseObjectRequired", {
    "type": "Literal['noise']",
})
_NoiseObjectOptional = TypedDict("_NoiseObjectOptional", {
    "width": "int | None",
    "height": "int | None",
    "frequency": "float | None",
    "octaves": "int | None",
    "offsetX": "float | None",
    "offsetY": "float | None",
    "offsetZ": "float | None",
    "palette": "list[str | int] | None",
    "$comment": "Any",
}, total=False)
class NoiseObject(ObjectKeys, _NoiseObjectRequired, _NoiseObjectOptional): ...

_PrefabObjectOptional = TypedDict("_PrefabObjectOptional", {
    "texture": "Any",
    "frame": "Any",
    "play": "Any",
    "fit": "Any",
    "cornerRadius": "Any",
    "crop": "Any",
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
    "$comment": "Any",
}, total=False)
class PrefabObject(ObjectKeys, _PrefabObjectOptional): ...

GameObject: TypeAlias = "SpriteObject | TileSpriteObject | ContainerObject | RectangleObject | EllipseObject | CircleObject | PolygonObject | LineObject | TilemapObject | TextObject | ParticlesObject | ArcObject | PathObject | NinesliceObject | FractalObject | NoiseObject | PrefabObject"

CameraBounds = TypedDict("CameraBounds", {
    "x": "float | None",
    "y": "float | None",
    "width": "float | None",
    "height": "float | None",
    "$comment": "Any",
}, total=False)

CameraDeadzone = TypedDict("CameraDeadzone", {
    "width": "float | None",
    "height": "float | None",
    "$comment": "Any",
}, total=False)

_CameraOptional = TypedDict("_CameraOptional", {
    "scrollX": "float | None",
    "scrollY": "float | None",
    "zoom": "float | None",
    "rotation": "float | None",
    "follow": "str | None",
    "lerp": "float | None",
    "followOffsetX": "float | None",
    "followOffsetY": "float | None",
    "bounds": "CameraBounds | None",
    "deadzone": "CameraDeadzone | None",
    "$comment": "Any",
}, total=False)
class Camera(Drives, _CameraOptional): ...

PhysicsGravity = TypedDict("PhysicsGravity", {
    "x": "float | None",
    "y": "float | None",
    "$comment": "Any",
}, total=False)

PhysicsBounds = TypedDict("PhysicsBounds", {
    "x": "float | None",
    "y": "float | None",
    "width": "float | None",
    "height": "float | None",
    "$comment": "Any",
}, total=False)

Physics = TypedDict("Physics", {
    "gravity": "PhysicsGravity | None",
    "bounds": "PhysicsBounds | None",
    "colliders": "list[list[str | list[str]]] | None",
    "overlaps": "list[list[str | list[str]]] | None",
    "$comment": "Any",
}, total=False)

EventName: TypeAlias = "Literal['collide', 'overlap', 'worldbounds', 'tweencomplete', 'animationcomplete', 'keydown', 'keyup', 'pointerdown', 'pointerup', 'spawn', 'destroy', 'sceneenter', 'emit', 'overlapend', 'join', 'leave', 'message', 'tilechange', 'timer', 'tick']"

InputCommandPointer = TypedDict("InputCommandPointer", {
    "x": "float | None",
    "y": "float | None",
    "worldX": "float | None",
    "worldY": "float | None",
    "down": "bool | None",
    "$comment": "Any",
}, total=False)

_InputCommandRequired = TypedDict("_InputCommandRequired", {
    "do": "Literal['input']",
})
_InputCommandOptional = TypedDict("_InputCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "keys": "dict[str, bool | None] | None",
    "pointer": "InputCommandPointer | None",
    "axes": "dict[str, float | None] | None",
    "message": "Any",
    "player": "str | None",
    "seq": "float | None",
    "release": "bool | None",
    "$comment": "Any",
}, total=False)
class InputCommand(_InputCommandRequired, _InputCommandOptional): ...

Settable = TypedDict("Settable", {
    "texture": "Any",
    "frame": "Any",
    "play": "Any",
    "fit": "Any",
    "cornerRadius": "Any",
    "crop": "Any",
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
    "visible": "Any",
    "flipX": "Any",
    "flipY": "Any",
    "interactive": "Any",
    "tint": "Any",
    "blendMode": "Any",
    "angle": "Any",
    "scale": "Any",
    "origin": "Any",
    "scrollFactor": "Any",
    "displayWidth": "Any",
    "displayHeight": "Any",
    "data": "Any",
    "owner": "Any",
    "body": "Any",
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
    "body.enable": "Any",
    "body.allowGravity": "Any",
    "body.pushable": "Any",
    "body.collideTiles": "Any",
    "body.static": "Any",
    "body.immovable": "Any",
    "body.useDamping": "Any",
    "body.collideWorldBounds": "Any",
    "body.directControl": "Any",
    "body.oneWay": "Any",
    "controller": "Any",
    "controller.player": "Any",
    "controller.keys.left": "Any",
    "controller.keys.right": "Any",
    "controller.animations.idle": "Any",
    "controller.keys.jump": "Any",
    "controller.animations.run": "Any",
    "controller.animations.jump": "Any",
    "controller.animations.fall": "Any",
    "controller.acceleration": "Any",
    "controller.friction": "Any",
    "controller.maxSpeed": "Any",
    "controller.jumpSpeed": "Any",
    "controller.airJumps": "Any",
    "controller.coyoteTime": "Any",
    "controller.jumpBuffer": "Any",
    "controller.keys.up": "Any",
    "controller.keys.down": "Any",
    "controller.animations.left": "Any",
    "controller.animations.right": "Any",
    "controller.animations.up": "Any",
    "controller.animations.down": "Any",
    "controller.speed": "Any",
    "controller.enable": "Any",
    "mask": "Any",
    "invertMask": "Any",
    "shadow": "Any",
    "shadow.offsetX": "Any",
    "shadow.offsetY": "Any",
    "shadow.blur": "Any",
    "shadow.color": "Any",
    "blur": "Any",
    "flatten": "Any",
    "ignoreCamera": "Any",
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
    "parallax": "Any",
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
    "padding.x": "Any",
    "padding.y": "Any",
    "emitting": "Any",
    "emitZone": "Any",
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
    "scrollX": "Any",
    "scrollY": "Any",
    "zoom": "Any",
    "lerp": "Any",
    "followOffsetX": "Any",
    "followOffsetY": "Any",
    "bounds": "Any",
    "bounds.x": "Any",
    "bounds.y": "Any",
    "bounds.width": "Any",
    "bounds.height": "Any",
    "deadzone": "Any",
    "deadzone.width": "Any",
    "deadzone.height": "Any",
}, total=False)

_SetCommandPropsOptional = TypedDict("_SetCommandPropsOptional", {
    "$comment": "Any",
}, total=False)
class SetCommandProps(Settable, Drives, _SetCommandPropsOptional): ...

_SetCommandRequired = TypedDict("_SetCommandRequired", {
    "do": "Literal['set']",
    "props": "SetCommandProps",
})
_SetCommandOptional = TypedDict("_SetCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "target": "str | list[str] | None",
    "$comment": "Any",
}, total=False)
class SetCommand(_SetCommandRequired, _SetCommandOptional): ...

_SpawnCommandRequired = TypedDict("_SpawnCommandRequired", {
    "do": "Literal['spawn']",
    "object": "GameObject",
})
_SpawnCommandOptional = TypedDict("_SpawnCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "parent": "str | list[str] | None",
    "$comment": "Any",
}, total=False)
class SpawnCommand(_SpawnCommandRequired, _SpawnCommandOptional): ...

_DestroyCommandRequired = TypedDict("_DestroyCommandRequired", {
    "do": "Literal['destroy']",
    "target": "str | list[str]",
})
_DestroyCommandOptional = TypedDict("_DestroyCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "$comment": "Any",
}, total=False)
class DestroyCommand(_DestroyCommandRequired, _DestroyCommandOptional): ...

_PlayCommandRequired = TypedDict("_PlayCommandRequired", {
    "do": "Literal['play']",
    "target": "str | list[str]",
})
_PlayCommandOptional = TypedDict("_PlayCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "animation": "str | None",
    "$comment": "Any",
}, total=False)
class PlayCommand(_PlayCommandRequired, _PlayCommandOptional): ...

_TweenCommandRequired = TypedDict("_TweenCommandRequired", {
    "do": "Literal['tween']",
    "tween": "Tween",
})
_TweenCommandOptional = TypedDict("_TweenCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "$comment": "Any",
}, total=False)
class TweenCommand(_TweenCommandRequired, _TweenCommandOptional): ...

_StopTweenCommandRequired = TypedDict("_StopTweenCommandRequired", {
    "do": "Literal['stopTween']",
})
_StopTweenCommandOptional = TypedDict("_StopTweenCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "id": "str | None",
    "target": "str | list[str] | None",
    "$comment": "Any",
}, total=False)
class StopTweenCommand(_StopTweenCommandRequired, _StopTweenCommandOptional): ...

_SetTileCommandRequired = TypedDict("_SetTileCommandRequired", {
    "do": "Literal['setTile']",
    "target": "str | list[str]",
    "column": "int",
    "row": "int",
})
_SetTileCommandOptional = TypedDict("_SetTileCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "tile": "int | None",
    "collision": "Literal[0, 1, 2] | None",
    "layer": "str | None",
    "$comment": "Any",
}, total=False)
class SetTileCommand(_SetTileCommandRequired, _SetTileCommandOptional): ...

_ExplodeCommandRequired = TypedDict("_ExplodeCommandRequired", {
    "do": "Literal['explode']",
    "target": "str | list[str]",
})
_ExplodeCommandOptional = TypedDict("_ExplodeCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "count": "int | None",
    "$comment": "Any",
}, total=False)
class ExplodeCommand(_ExplodeCommandRequired, _ExplodeCommandOptional): ...

_GoToSceneCommandTransitionRequired = TypedDict("_GoToSceneCommandTransitionRequired", {
    "type": "Literal['crossfade', 'slide']",
})
_GoToSceneCommandTransitionOptional = TypedDict("_GoToSceneCommandTransitionOptional", {
    "duration": "float | None",
    "side": "Literal['right', 'left', 'up', 'down'] | None",
    "$comment": "Any",
}, total=False)
class GoToSceneCommandTransition(_GoToSceneCommandTransitionRequired, _GoToSceneCommandTransitionOptional): ...

_GoToSceneCommandRequired = TypedDict("_GoToSceneCommandRequired", {
    "do": "Literal['goToScene']",
    "scene": "str",
})
_GoToSceneCommandOptional = TypedDict("_GoToSceneCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "restart": "bool | None",
    "transition": "GoToSceneCommandTransition | None",
    "$comment": "Any",
}, total=False)
class GoToSceneCommand(_GoToSceneCommandRequired, _GoToSceneCommandOptional): ...

_ShakeCommandRequired = TypedDict("_ShakeCommandRequired", {
    "do": "Literal['shake']",
})
_ShakeCommandOptional = TypedDict("_ShakeCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "duration": "float | None",
    "intensity": "float | None",
    "$comment": "Any",
}, total=False)
class ShakeCommand(_ShakeCommandRequired, _ShakeCommandOptional): ...

_FlashCommandRequired = TypedDict("_FlashCommandRequired", {
    "do": "Literal['flash']",
})
_FlashCommandOptional = TypedDict("_FlashCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "duration": "float | None",
    "color": "str | int | None",
    "$comment": "Any",
}, total=False)
class FlashCommand(_FlashCommandRequired, _FlashCommandOptional): ...

_FadeCommandRequired = TypedDict("_FadeCommandRequired", {
    "do": "Literal['fade']",
})
_FadeCommandOptional = TypedDict("_FadeCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "duration": "float | None",
    "color": "str | int | None",
    "out": "bool | None",
    "$comment": "Any",
}, total=False)
class FadeCommand(_FadeCommandRequired, _FadeCommandOptional): ...

_PauseCommandRequired = TypedDict("_PauseCommandRequired", {
    "do": "Literal['pause', 'resume', 'togglePause']",
})
_PauseCommandOptional = TypedDict("_PauseCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "$comment": "Any",
}, total=False)
class PauseCommand(_PauseCommandRequired, _PauseCommandOptional): ...

_JoinCommandRequired = TypedDict("_JoinCommandRequired", {
    "do": "Literal['join', 'disconnect', 'leave']",
})
_JoinCommandOptional = TypedDict("_JoinCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "player": "str | None",
    "$comment": "Any",
}, total=False)
class JoinCommand(_JoinCommandRequired, _JoinCommandOptional): ...

_CallCommandRequired = TypedDict("_CallCommandRequired", {
    "do": "Literal['call']",
    "name": "str",
})
_CallCommandOptional = TypedDict("_CallCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "args": "list[Any] | None",
    "$comment": "Any",
}, total=False)
class CallCommand(_CallCommandRequired, _CallCommandOptional): ...

_EmitCommandRequired = TypedDict("_EmitCommandRequired", {
    "do": "Literal['emit']",
    "name": "str",
})
_EmitCommandOptional = TypedDict("_EmitCommandOptional", {
    "at": "float | None",
    "tick": "int | None",
    "data": "Any",
    "to": "str | list[str] | None",
    "$comment": "Any",
}, total=False)
class EmitCommand(_EmitCommandRequired, _EmitCommandOptional): ...

Command: TypeAlias = "InputCommand | SetCommand | SpawnCommand | DestroyCommand | PlayCommand | TweenCommand | StopTweenCommand | SetTileCommand | ExplodeCommand | GoToSceneCommand | ShakeCommand | FlashCommand | FadeCommand | PauseCommand | JoinCommand | CallCommand | EmitCommand"

RuleIf = TypedDict("RuleIf", {
    "eq": "Any",
    "ne": "Any",
    "lt": "float | None",
    "lte": "float | None",
    "gt": "float | None",
    "gte": "float | None",
    "$comment": "Any",
}, total=False)

_RuleRequired = TypedDict("_RuleRequired", {
    "on": "EventName",
})
_RuleOptional = TypedDict("_RuleOptional", {
    "commands": "list[Command] | None",
    "once": "bool | None",
    "each": "str | list[str] | None",
    "run": "str | list[str] | None",
    "if": "dict[str, RuleIf | None] | str | list[str] | None",
    "a": "str | list[str] | None",
    "b": "str | list[str] | None",
    "side": "Literal['up', 'down', 'left', 'right'] | None",
    "column": "int | None",
    "row": "int | None",
    "id": "str | None",
    "animation": "str | None",
    "key": "str | None",
    "player": "str | None",
    "scene": "str | None",
    "name": "str | None",
    "x": "float | None",
    "y": "float | None",
    "data": "Any",
    "after": "float | None",
    "every": "float | None",
    "$comment": "Any",
}, total=False)
class Rule(_RuleRequired, _RuleOptional): ...

SceneKeys = TypedDict("SceneKeys", {
    "background": "str | int | None",
    "objects": "list[GameObject] | None",
    "tweens": "list[Tween] | None",
    "camera": "Camera | None",
    "physics": "Physics | None",
    "rules": "list[Rule] | None",
}, total=False)

_DocumentScriptsRequired = TypedDict("_DocumentScriptsRequired", {
    "code": "str | list[str]",
})
_DocumentScriptsOptional = TypedDict("_DocumentScriptsOptional", {
    "$comment": "Any",
}, total=False)
class DocumentScripts(_DocumentScriptsRequired, _DocumentScriptsOptional): ...

DocumentPresence = TypedDict("DocumentPresence", {
    "linger": "float | None",
    "$comment": "Any",
}, total=False)

View = TypedDict("View", {
    "if": "str | list[str] | None",
    "own": "str | list[str] | None",
    "fields": "list[str] | None",
    "ownFields": "list[str] | None",
    "data": "list[str] | None",
    "camera": "Camera | None",
    "$comment": "Any",
}, total=False)

_AssetOptionsRequired = TypedDict("_AssetOptionsRequired", {
    "src": "str",
})
_AssetOptionsOptional = TypedDict("_AssetOptionsOptional", {
    "type": "Literal['image', 'animated', 'spritesheet', 'atlas', 'tiled', 'font'] | None",
    "image": "str | None",
    "filter": "Literal['linear', 'nearest'] | None",
    "frameWidth": "int | None",
    "frameHeight": "int | None",
    "margin": "int | None",
    "spacing": "int | None",
    "$comment": "Any",
}, total=False)
class AssetOptions(_AssetOptionsRequired, _AssetOptionsOptional): ...

Asset: TypeAlias = "str | AssetOptions"

AnimationSpecFrames = TypedDict("AnimationSpecFrames", {
    "start": "int | None",
    "end": "int | None",
    "prefix": "str | None",
    "suffix": "str | None",
    "zeroPad": "int | None",
    "$comment": "Any",
}, total=False)

_AnimationSpecRequired = TypedDict("_AnimationSpecRequired", {
    "texture": "str",
})
_AnimationSpecOptional = TypedDict("_AnimationSpecOptional", {
    "frames": "list[int | str] | AnimationSpecFrames | str | None",
    "frameRate": "float | None",
    "repeat": "int | None",
    "yoyo": "bool | None",
    "delay": "float | None",
    "repeatDelay": "float | None",
    "$comment": "Any",
}, total=False)
class AnimationSpec(_AnimationSpecRequired, _AnimationSpecOptional): ...

_DocumentScenesOptional = TypedDict("_DocumentScenesOptional", {
    "$comment": "Any",
}, total=False)
class DocumentScenes(SceneKeys, _DocumentScenesOptional): ...

_DocumentOptional = TypedDict("_DocumentOptional", {
    "version": "Literal[1] | None",
    "width": "int | None",
    "height": "int | None",
    "tickRate": "float | None",
    "pixelArt": "bool | None",
    "engine": "int | None",
    "seed": "int | str | None",
    "data": "dict[str, Any] | None",
    "scripts": "list[str | DocumentScripts] | None",
    "presence": "DocumentPresence | None",
    "views": "dict[str, View | None] | None",
    "names": "list[str] | None",
    "assets": "dict[str, Asset | None] | None",
    "files": "dict[str, str | None] | None",
    "animations": "dict[str, AnimationSpec | None] | None",
    "prefabs": "dict[str, GameObject | None] | None",
    "scenes": "dict[str, DocumentScenes | None] | None",
    "start": "str | None",
    "timeline": "list[Command] | None",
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
    "controller": "ObjectStateController",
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
    "spawn": "dict[str, str | None]",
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
