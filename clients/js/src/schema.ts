// Documents and states. scripts/generate-types writes this file from the schema.

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as JSON.parse gives it
export type Json = any;

/** Puts it under physics. */
export interface Body {
  /** Of its box, before scaling; by default the object's. */
  width?: number | null;
  /** Of its box, before scaling; by default the object's. */
  height?: number | null;
  /** Makes it a circle; 0 for a box. Default: 0. */
  radius?: number | null;
  /** Of its box, from the frame's left edge. Default: 0. */
  offsetX?: number | null;
  /** Of its box, from the frame's top edge. Default: 0. */
  offsetY?: number | null;
  /** To the right, in px/s. Default: 0. */
  velocityX?: number | null;
  /** Downwards, in px/s. Default: 0. */
  velocityY?: number | null;
  /** To the right, in px/s². Default: 0. */
  accelerationX?: number | null;
  /** Downwards, in px/s². Default: 0. */
  accelerationY?: number | null;
  /** Added to the scene's gravity. Default: 0. */
  gravityX?: number | null;
  /** Added to the scene's gravity. Default: 0. */
  gravityY?: number | null;
  /** The sideways speed that it loses each second. Default: 0. */
  dragX?: number | null;
  /** The vertical speed that it loses each second. Default: 0. */
  dragY?: number | null;
  /** The share of its speed that a sideways hit gives back. Default: 0. */
  bounceX?: number | null;
  /** The share of its speed that a vertical hit gives back. Default: 0. */
  bounceY?: number | null;
  /** Degrees a second. It turns the picture, never the box. Default: 0. */
  angularVelocity?: number | null;
  /** The limit of its sideways speed. Default: 10000. */
  maxVelocityX?: number | null;
  /** The limit of its vertical speed. Default: 10000. */
  maxVelocityY?: number | null;
  /** The limit of its speed in any direction. */
  maxSpeed?: number | null;
  /** How it shares momentum in a collision. Default: 1. */
  mass?: number | null;
  /** The share of its sideways move that an immovable body gives its riders. Default: 1. */
  frictionX?: number | null;
  /** Whether physics acts on it. Default: true. */
  enable?: boolean | null;
  /** Whether gravity acts on it. Default: true. */
  allowGravity?: boolean | null;
  /** If false, only an immovable body can shove it. Default: true. */
  pushable?: boolean | null;
  /** Whether solid tiles stop it. Default: true. */
  collideTiles?: boolean | null;
  /** A solid that physics never moves. Default: false. */
  static?: boolean | null;
  /** It moves and carries riders, but no body can push it. Default: false. */
  immovable?: boolean | null;
  /** Drag is then the share of its speed that a second leaves. Default: false. */
  useDamping?: boolean | null;
  /** Whether the world's edge stops it. Default: false. */
  collideWorldBounds?: boolean | null;
  /** Immovable, and wherever tweens or commands put it. Default: false. */
  directControl?: boolean | null;
  /** It stops only what comes down on its top. Default: false. */
  oneWay?: boolean | null;
  $comment?: Json;
}

/** The key, or the keys, of each action; by default the arrows. */
export interface ControllerKeys {
  /** Moves left. */
  left?: string | string[] | null;
  /** Moves right. */
  right?: string | string[] | null;
  /** Jumps. */
  jump?: string | string[] | null;
  /** Moves up. */
  up?: string | string[] | null;
  /** Moves down. */
  down?: string | string[] | null;
  $comment?: Json;
}

/** The animation of each movement. */
export interface ControllerAnimations {
  /** While it stands. */
  idle?: string | null;
  /** While it runs. */
  run?: string | null;
  /** While it rises. */
  jump?: string | null;
  /** While it falls. */
  fall?: string | null;
  /** While it moves left. */
  left?: string | null;
  /** While it moves right. */
  right?: string | null;
  /** While it moves up. */
  up?: string | null;
  /** While it moves down. */
  down?: string | null;
  $comment?: Json;
}

/** Drives its body from a player's keys. */
export interface Controller {
  /** platformer runs and jumps; topDown moves in eight directions. */
  type?: string | null;
  /** The player whose keys it reads. */
  player?: string | null;
  /** The key, or the keys, of each action; by default the arrows. */
  keys?: ControllerKeys | null;
  /** The animation of each movement. */
  animations?: ControllerAnimations | null;
  /** How quickly a platformer gains speed, in px/s². Default: 7200. */
  acceleration?: number | null;
  /** How quickly a platformer loses speed, in px/s². Default: 3600. */
  friction?: number | null;
  /** A platformer's fastest run, in px/s. Default: 300. */
  maxSpeed?: number | null;
  /** The upward speed of a jump, in px/s. Default: 660. */
  jumpSpeed?: number | null;
  /** Further jumps before it lands; with -1 a held key keeps lifting. Default: 0. */
  airJumps?: number | null;
  /** Milliseconds after leaving a ledge in which it can still jump. Default: 0. */
  coyoteTime?: number | null;
  /** Milliseconds for which an early press of jump is remembered. Default: 0. */
  jumpBuffer?: number | null;
  /** A topDown controller's speed, in px/s. Default: 200. */
  speed?: number | null;
  /** If false it leaves the body alone, as for a knockback. Default: true. */
  enable?: boolean | null;
  $comment?: Json;
}

/** A drop shadow; with no offset, a glow. */
export interface Shadow {
  /** Moves it to the right. Default: 0. */
  offsetX?: number | null;
  /** Moves it down. Default: 0. */
  offsetY?: number | null;
  /** Twice the blur's standard deviation, as on a canvas. Default: 0. */
  blur?: number | null;
  /** A colour. Default: "#000000". */
  color?: string | number | null;
  $comment?: Json;
}

export interface CommonProperties {
  /** The position to the right, in pixels. Default: 0. */
  x?: number | null;
  /** The position downwards, in pixels. Default: 0. */
  y?: number | null;
  /** Clockwise, in radians. Default: 0. */
  rotation?: number | null;
  /** A greater depth is drawn on top. Default: 0. */
  depth?: number | null;
  /** Multiplies the width. Default: 1. */
  scaleX?: number | null;
  /** Multiplies the height. Default: 1. */
  scaleY?: number | null;
  /** Opacity, from 0 to 1. Default: 1. */
  alpha?: number | null;
  /** How much of the camera's sideways scroll moves it. Default: 1. */
  scrollFactorX?: number | null;
  /** How much of the camera's vertical scroll moves it. Default: 1. */
  scrollFactorY?: number | null;
  /** The point that x places: 0 is the left edge, 1 the right. */
  originX?: number | null;
  /** The point that y places: 0 is the top edge, 1 the bottom. */
  originY?: number | null;
  /** Whether it is drawn. Default: true. */
  visible?: boolean | null;
  /** Mirrors it from left to right. Default: false. */
  flipX?: boolean | null;
  /** Mirrors it from top to bottom. Default: false. */
  flipY?: boolean | null;
  /** Whether pointer events can name it. Default: false. */
  interactive?: boolean | null;
  /** A colour that multiplies its own. Default: "#ffffff". */
  tint?: string | number | null;
  /** How it mixes with what is under it. */
  blendMode?: string | null;
  /** The rotation, in degrees. */
  angle?: number | null;
  /** Both scaleX and scaleY. */
  scale?: number | null;
  /** The point that x and y place, and that it turns about: 0 is the top left, 1 the bottom right. */
  origin?: number | null;
  /** How much of the camera's scroll moves it; 0 pins it to the view. */
  scrollFactor?: number | null;
  /** The width after scaling, in place of scaleX. */
  displayWidth?: number | null;
  /** The height after scaling, in place of scaleY. */
  displayHeight?: number | null;
  /** Any JSON of your own, which state repeats and rules can test. */
  data?: Json;
  /** The name of the player whose it is; by default its controller's. */
  owner?: string | null;
  /** Puts it under physics. */
  body?: Body | null;
  /** Drives its body from a player's keys. */
  controller?: Controller | null;
  /** The id of an object whose alpha multiplies this one's. */
  mask?: string | null;
  /** Shows it only where the mask is clear. Default: false. */
  invertMask?: boolean | null;
  /** A drop shadow; with no offset, a glow. */
  shadow?: Shadow | null;
  /** A Gaussian blur's standard deviation, in pixels. Default: 0. */
  blur?: number | null;
  /** Draws its children together, and then applies alpha and blendMode once. Default: false. */
  flatten?: boolean | null;
  /** For a HUD: it takes no scroll, zoom, rotation or shake. Default: false. */
  ignoreCamera?: boolean | null;
}

/** A pointer to follow, or a Lua expression with the object as `a`. */
export interface DrivesBind {
  /** What it follows. */
  from: 'pointer.x' | 'pointer.y';
  /** Its values at the two edges of the view. */
  range: number[];
  /** A player's name. */
  player?: string | null;
  $comment?: Json;
}

export interface Drives {
  /** From a property to its change per second. */
  rates?: {[key: string]: number | null} | null;
  /** From a property to a Lua expression, or to the pointer. */
  bind?: {[key: string]: DrivesBind | string | string[] | null} | null;
}

export interface Timing {
  /** How long it takes, in milliseconds. Default: 1000. */
  duration?: number | null;
  /** Milliseconds before it starts. */
  delay?: number | null;
  /** Milliseconds at the end value. */
  hold?: number | null;
  /** Milliseconds between cycles. */
  repeatDelay?: number | null;
  /** The curve of its progress. */
  ease?: string | null;
  /** The steps of Stepped, the overshoot of Back, or Elastic's amplitude and period. */
  easeParams?: number[] | null;
  /** How many more cycles; -1 for ever. */
  repeat?: number | null;
  /** Goes back again in each cycle. */
  yoyo?: boolean | null;
  /** Toggles the target's flipX where a cycle turns or repeats. */
  flipX?: boolean | null;
  /** Toggles the target's flipY where a cycle turns or repeats. */
  flipY?: boolean | null;
  /** How it passes through a list of values. */
  interpolation?: 'linear' | 'bezier' | 'catmull' | null;
}

export interface TweenValueOptions extends Timing {
  /** The start value. */
  from?: number | string | null;
  /** The end value. */
  to?: number | string | (number | string)[] | null;
  /** The end value. */
  value?: number | string | (number | string)[] | null;
  $comment?: Json;
}

/** An end value, "+=n" and its like, a path, or {from, to}. */
export type TweenValue = number | string | (number | string)[] | TweenValueOptions;

export interface Tweenable {
  /** The number or name of a frame of the texture. */
  frame?: TweenValue | null;
  /** Rounds the corners of its box, in pixels. */
  cornerRadius?: TweenValue | null;
  /** The position to the right, in pixels. */
  'crop.x'?: TweenValue | null;
  /** The position downwards, in pixels. */
  'crop.y'?: TweenValue | null;
  /** In pixels, before scaling. */
  'crop.width'?: TweenValue | null;
  /** In pixels, before scaling. */
  'crop.height'?: TweenValue | null;
  /** The position to the right, in pixels. */
  x?: TweenValue | null;
  /** The position downwards, in pixels. */
  y?: TweenValue | null;
  /** Clockwise, in radians. */
  rotation?: TweenValue | null;
  /** A greater depth is drawn on top. */
  depth?: TweenValue | null;
  /** Multiplies the width. */
  scaleX?: TweenValue | null;
  /** Multiplies the height. */
  scaleY?: TweenValue | null;
  /** Opacity, from 0 to 1. */
  alpha?: TweenValue | null;
  /** How much of the camera's sideways scroll moves it. */
  scrollFactorX?: TweenValue | null;
  /** How much of the camera's vertical scroll moves it. */
  scrollFactorY?: TweenValue | null;
  /** The point that x places: 0 is the left edge, 1 the right. */
  originX?: TweenValue | null;
  /** The point that y places: 0 is the top edge, 1 the bottom. */
  originY?: TweenValue | null;
  /** A colour that multiplies its own. */
  tint?: TweenValue | null;
  /** The rotation, in degrees. */
  angle?: TweenValue | null;
  /** Both scaleX and scaleY. */
  scale?: TweenValue | null;
  /** The point that x and y place, and that it turns about: 0 is the top left, 1 the bottom right. */
  origin?: TweenValue | null;
  /** How much of the camera's scroll moves it; 0 pins it to the view. */
  scrollFactor?: TweenValue | null;
  /** The width after scaling, in place of scaleX. */
  displayWidth?: TweenValue | null;
  /** The height after scaling, in place of scaleY. */
  displayHeight?: TweenValue | null;
  /** Of its box, before scaling; by default the object's. */
  'body.width'?: TweenValue | null;
  /** Of its box, before scaling; by default the object's. */
  'body.height'?: TweenValue | null;
  /** Makes it a circle; 0 for a box. */
  'body.radius'?: TweenValue | null;
  /** Of its box, from the frame's left edge. */
  'body.offsetX'?: TweenValue | null;
  /** Of its box, from the frame's top edge. */
  'body.offsetY'?: TweenValue | null;
  /** To the right, in px/s. */
  'body.velocityX'?: TweenValue | null;
  /** Downwards, in px/s. */
  'body.velocityY'?: TweenValue | null;
  /** To the right, in px/s². */
  'body.accelerationX'?: TweenValue | null;
  /** Downwards, in px/s². */
  'body.accelerationY'?: TweenValue | null;
  /** Added to the scene's gravity. */
  'body.gravityX'?: TweenValue | null;
  /** Added to the scene's gravity. */
  'body.gravityY'?: TweenValue | null;
  /** The sideways speed that it loses each second. */
  'body.dragX'?: TweenValue | null;
  /** The vertical speed that it loses each second. */
  'body.dragY'?: TweenValue | null;
  /** The share of its speed that a sideways hit gives back. */
  'body.bounceX'?: TweenValue | null;
  /** The share of its speed that a vertical hit gives back. */
  'body.bounceY'?: TweenValue | null;
  /** Degrees a second. It turns the picture, never the box. */
  'body.angularVelocity'?: TweenValue | null;
  /** The limit of its sideways speed. */
  'body.maxVelocityX'?: TweenValue | null;
  /** The limit of its vertical speed. */
  'body.maxVelocityY'?: TweenValue | null;
  /** The limit of its speed in any direction. */
  'body.maxSpeed'?: TweenValue | null;
  /** How it shares momentum in a collision. */
  'body.mass'?: TweenValue | null;
  /** The share of its sideways move that an immovable body gives its riders. */
  'body.frictionX'?: TweenValue | null;
  /** How quickly a platformer gains speed, in px/s². */
  'controller.acceleration'?: TweenValue | null;
  /** How quickly a platformer loses speed, in px/s². */
  'controller.friction'?: TweenValue | null;
  /** A platformer's fastest run, in px/s. */
  'controller.maxSpeed'?: TweenValue | null;
  /** The upward speed of a jump, in px/s. */
  'controller.jumpSpeed'?: TweenValue | null;
  /** Further jumps before it lands; with -1 a held key keeps lifting. */
  'controller.airJumps'?: TweenValue | null;
  /** Milliseconds after leaving a ledge in which it can still jump. */
  'controller.coyoteTime'?: TweenValue | null;
  /** Milliseconds for which an early press of jump is remembered. */
  'controller.jumpBuffer'?: TweenValue | null;
  /** A topDown controller's speed, in px/s. */
  'controller.speed'?: TweenValue | null;
  /** Moves it to the right. */
  'shadow.offsetX'?: TweenValue | null;
  /** Moves it down. */
  'shadow.offsetY'?: TweenValue | null;
  /** Twice the blur's standard deviation, as on a canvas. */
  'shadow.blur'?: TweenValue | null;
  /** A colour. */
  'shadow.color'?: TweenValue | null;
  /** A Gaussian blur's standard deviation, in pixels. */
  blur?: TweenValue | null;
  /** In pixels, before scaling. */
  width?: TweenValue | null;
  /** In pixels, before scaling. */
  height?: TweenValue | null;
  /** Scrolls the repeated texture sideways. */
  tilePositionX?: TweenValue | null;
  /** Scrolls the repeated texture vertically. */
  tilePositionY?: TweenValue | null;
  /** In pixels, before scaling. */
  radius?: TweenValue | null;
  /** The colour or gradient that fills it. */
  fillColor?: TweenValue | null;
  /** The colour or gradient of its outline. */
  strokeColor?: TweenValue | null;
  /** The width of its outline. */
  lineWidth?: TweenValue | null;
  /** The em, in pixels. */
  fontSize?: TweenValue | null;
  /** A colour. */
  color?: TweenValue | null;
  /** Lines break at this width; 0 for never. */
  wordWrapWidth?: TweenValue | null;
  /** A longer line is cut, and ends in an ellipsis; 0 for never. */
  maxWidth?: TweenValue | null;
  /** Pixels added between lines. */
  lineSpacing?: TweenValue | null;
  /** The colour of the letters' outline. */
  stroke?: TweenValue | null;
  /** The width of the letters' outline, of which half shows. */
  strokeThickness?: TweenValue | null;
  /** From 1 to 1000, normal or bold. */
  fontWeight?: TweenValue | null;
  /** Pixels added after each character. */
  letterSpacing?: TweenValue | null;
  /** Further lines are dropped; 0 for none. */
  maxLines?: TweenValue | null;
  /** How far the text may shrink before it is cut. */
  minFontSize?: TweenValue | null;
  /** Fills the text's box. */
  backgroundColor?: TweenValue | null;
  /** Pixels around the lines: a number, or {x, y}. */
  padding?: TweenValue | null;
  /** At the left and the right. */
  'padding.x'?: TweenValue | null;
  /** Above and below. */
  'padding.y'?: TweenValue | null;
  /** The position to the right, in pixels. */
  'emitZone.x'?: TweenValue | null;
  /** The position downwards, in pixels. */
  'emitZone.y'?: TweenValue | null;
  /** In pixels, before scaling. */
  'emitZone.width'?: TweenValue | null;
  /** In pixels, before scaling. */
  'emitZone.height'?: TweenValue | null;
  /** Milliseconds between bursts; 0 is one burst a tick. */
  frequency?: TweenValue | null;
  /** Particles in a burst. */
  quantity?: TweenValue | null;
  /** How long a particle lives, in milliseconds. */
  lifespan?: TweenValue | null;
  /** In pixels a second. */
  speed?: TweenValue | null;
  /** Added to a particle's sideways speed. */
  speedX?: TweenValue | null;
  /** Added to a particle's vertical speed. */
  speedY?: TweenValue | null;
  /** A particle's direction, in degrees clockwise from the right. */
  emitAngle?: TweenValue | null;
  /** Acceleration to the right, in px/s². */
  gravityX?: TweenValue | null;
  /** Acceleration downwards, in px/s². */
  gravityY?: TweenValue | null;
  /** Each particle's scale. */
  particleScale?: TweenValue | null;
  /** Each particle's opacity. */
  particleAlpha?: TweenValue | null;
  /** Each particle's tint. */
  particleTint?: TweenValue | null;
  /** Each particle's rotation, in degrees. */
  particleRotate?: TweenValue | null;
  /** Where the arc begins, in degrees clockwise from the right. */
  startAngle?: TweenValue | null;
  /** Where the arc ends, in degrees clockwise from the right. */
  endAngle?: TweenValue | null;
  /** The left edge that does not stretch. */
  leftWidth?: TweenValue | null;
  /** The right edge that does not stretch. */
  rightWidth?: TweenValue | null;
  /** The top edge that does not stretch. */
  topHeight?: TweenValue | null;
  /** The bottom edge that does not stretch. */
  bottomHeight?: TweenValue | null;
  /** The left edge of the window on the plane. */
  left?: TweenValue | null;
  /** The same as left. */
  v1?: TweenValue | null;
  /** The width of the window on the plane. */
  spanX?: TweenValue | null;
  /** The same as spanX. */
  v2?: TweenValue | null;
  /** The top edge of the window on the plane. */
  top?: TweenValue | null;
  /** The same as top. */
  v3?: TweenValue | null;
  /** The height of the window on the plane. */
  spanY?: TweenValue | null;
  /** The same as spanY. */
  v4?: TweenValue | null;
  /** The real part of a Julia set's constant. */
  cRe?: TweenValue | null;
  /** The same as cRe. */
  x0?: TweenValue | null;
  /** The imaginary part of a Julia set's constant. */
  cIm?: TweenValue | null;
  /** The same as cIm. */
  y0?: TweenValue | null;
  /** What each iteration adds to red. */
  red?: TweenValue | null;
  /** The same as red. */
  c1?: TweenValue | null;
  /** What each iteration adds to green. */
  green?: TweenValue | null;
  /** The same as green. */
  c2?: TweenValue | null;
  /** What each iteration adds to blue. */
  blue?: TweenValue | null;
  /** The same as blue. */
  c3?: TweenValue | null;
  /** A point that lasts this many iterations is inside. */
  maxIterations?: TweenValue | null;
  /** Shifts the palette round; 1 is a whole turn. */
  paletteOffset?: TweenValue | null;
  /** The colour of points that reach maxIterations. */
  insideColor?: TweenValue | null;
  /** The real part of the centre, in place of the window. */
  centerRe?: TweenValue | null;
  /** The imaginary part of the centre, in place of the window. */
  centerIm?: TweenValue | null;
  /** The picture is 4 × 10^−zoomLog10 wide. */
  zoomLog10?: TweenValue | null;
  /** Averages n × n samples for each pixel. */
  samples?: TweenValue | null;
  /** The colours repeat after this many iterations; 0 for never. */
  palettePeriod?: TweenValue | null;
  /** Layers of noise, each twice as fine and half as strong as the last. */
  octaves?: TweenValue | null;
  /** Moves it to the right. */
  offsetX?: TweenValue | null;
  /** Moves it down. */
  offsetY?: TweenValue | null;
  /** Changes the noise without moving it. */
  offsetZ?: TweenValue | null;
  /** How far the view has moved to the right. */
  scrollX?: TweenValue | null;
  /** How far the view has moved down. */
  scrollY?: TweenValue | null;
  /** Magnifies about the centre of the view. */
  zoom?: TweenValue | null;
  /** The share of the gap to what it follows that it closes each tick. */
  lerp?: TweenValue | null;
  /** Subtracted from the x of what it follows. */
  followOffsetX?: TweenValue | null;
  /** Subtracted from the y of what it follows. */
  followOffsetY?: TweenValue | null;
  /** The position to the right, in pixels. */
  'bounds.x'?: TweenValue | null;
  /** The position downwards, in pixels. */
  'bounds.y'?: TweenValue | null;
  /** In pixels, before scaling. */
  'bounds.width'?: TweenValue | null;
  /** In pixels, before scaling. */
  'bounds.height'?: TweenValue | null;
  /** In pixels, before scaling. */
  'deadzone.width'?: TweenValue | null;
  /** In pixels, before scaling. */
  'deadzone.height'?: TweenValue | null;
}

/** The properties to change, with their end values. */
export interface TweenProps extends Tweenable {
  $comment?: Json;
}

export interface Tween extends Timing, Tweenable {
  /** A name for stopTween and tweencomplete. */
  id?: string | null;
  /** The ids and groups that it moves. */
  targets?: string | string[] | null;
  /** Milliseconds of further delay for each target. */
  stagger?: number | null;
  /** The id of a path, which the targets move along. */
  path?: Json;
  /** Whether the targets turn along the path. */
  rotateToPath?: boolean | null;
  /** The properties to change, with their end values. */
  props?: TweenProps | null;
  /** The links of a chain. */
  tweens?: Tween[] | null;
  /** How many more passes a chain makes; -1 for ever. */
  loop?: number | null;
  $comment?: Json;
}

export interface ObjectKeys extends CommonProperties, Drives {
  /** Its name, which is unique in the document. */
  id?: string | null;
  /** A name, or a list of names, that it shares with others. */
  group?: string | string[] | null;
  /** An entry of `prefabs` that supplies defaults. */
  prefab?: string | null;
  /** Tweens whose targets default to this object. */
  tweens?: Tween[] | null;
  /** The objects within a container. */
  children?: GameObject[] | null;
}

/** The part of the frame that is drawn. */
export interface SpriteObjectCrop {
  /** The position to the right, in pixels. Default: 0. */
  x?: number | null;
  /** The position downwards, in pixels. Default: 0. */
  y?: number | null;
  /** In pixels, before scaling. Default: 1000000000000000000. */
  width?: number | null;
  /** In pixels, before scaling. Default: 1000000000000000000. */
  height?: number | null;
  $comment?: Json;
}

export interface SpriteObject extends ObjectKeys {
  type: 'sprite' | 'image';
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  /** The number or name of a frame of the texture. */
  frame?: number | string | null;
  /** The animation that it plays. */
  play?: string | null;
  /** How the frame lies in the box of displayWidth and displayHeight. */
  fit?: string | null;
  /** Rounds the corners of its box, in pixels. Default: 0. */
  cornerRadius?: number | null;
  /** The part of the frame that is drawn. */
  crop?: SpriteObjectCrop | null;
  $comment?: Json;
}

export interface TileSpriteObject extends ObjectKeys {
  type: 'tileSprite';
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  /** The number or name of a frame of the texture. */
  frame?: number | string | null;
  /** In pixels, before scaling. */
  width?: number | null;
  /** In pixels, before scaling. */
  height?: number | null;
  /** Scrolls the repeated texture sideways. Default: 0. */
  tilePositionX?: number | null;
  /** Scrolls the repeated texture vertically. Default: 0. */
  tilePositionY?: number | null;
  $comment?: Json;
}

export interface ContainerObject extends ObjectKeys {
  type: 'container';
  $comment?: Json;
}

export interface RectangleObject extends ObjectKeys {
  type: 'rectangle';
  /** In pixels, before scaling. Default: 128. */
  width?: number | null;
  /** In pixels, before scaling. Default: 128. */
  height?: number | null;
  /** Rounds its corners, in pixels. Default: 0. */
  radius?: number | null;
  /** The colour or gradient that fills it. Default: "#ffffff". */
  fillColor?: string | number | null;
  /** The colour or gradient of its outline. */
  strokeColor?: string | number | null;
  /** The width of its outline. Default: 1. */
  lineWidth?: number | null;
  /** The shape of the outline's ends. */
  lineCap?: string | null;
  /** The shape of the outline's corners. */
  lineJoin?: string | null;
  $comment?: Json;
}

export interface EllipseObject extends ObjectKeys {
  type: 'ellipse';
  /** In pixels, before scaling. Default: 128. */
  width?: number | null;
  /** In pixels, before scaling. Default: 128. */
  height?: number | null;
  /** The colour or gradient that fills it. Default: "#ffffff". */
  fillColor?: string | number | null;
  /** The colour or gradient of its outline. */
  strokeColor?: string | number | null;
  /** The width of its outline. Default: 1. */
  lineWidth?: number | null;
  /** The shape of the outline's ends. */
  lineCap?: string | null;
  /** The shape of the outline's corners. */
  lineJoin?: string | null;
  $comment?: Json;
}

export interface CircleObject extends ObjectKeys {
  type: 'circle';
  /** In pixels, before scaling. Default: 128. */
  radius?: number | null;
  /** The colour or gradient that fills it. Default: "#ffffff". */
  fillColor?: string | number | null;
  /** The colour or gradient of its outline. */
  strokeColor?: string | number | null;
  /** The width of its outline. Default: 1. */
  lineWidth?: number | null;
  /** The shape of the outline's ends. */
  lineCap?: string | null;
  /** The shape of the outline's corners. */
  lineJoin?: string | null;
  $comment?: Json;
}

export interface PolygonObject extends ObjectKeys {
  type: 'polygon';
  /** [[x, y], …], from the object's position. */
  points?: number[][] | null;
  /** The colour or gradient that fills it. Default: "#ffffff". */
  fillColor?: string | number | null;
  /** The colour or gradient of its outline. */
  strokeColor?: string | number | null;
  /** The width of its outline. Default: 1. */
  lineWidth?: number | null;
  /** The shape of the outline's ends. */
  lineCap?: string | null;
  /** The shape of the outline's corners. */
  lineJoin?: string | null;
  $comment?: Json;
}

export interface LineObject extends ObjectKeys {
  type: 'line';
  /** [[x, y], …], from the object's position. */
  points?: number[][] | null;
  /** The colour or gradient that fills it. Default: "#ffffff". */
  fillColor?: string | number | null;
  /** The colour or gradient of its outline. */
  strokeColor?: string | number | null;
  /** The width of its outline. Default: 1. */
  lineWidth?: number | null;
  /** The shape of the outline's ends. */
  lineCap?: string | null;
  /** The shape of the outline's corners. */
  lineJoin?: string | null;
  $comment?: Json;
}

/** A Tiled asset's name, or an inline map. */
export interface TileMapOptions {
  /** In tiles. */
  width?: number | null;
  /** In tiles. */
  height?: number | null;
  /** Each cell's frame, by rows; -1 for none. */
  tiles?: (number | number[])[] | null;
  /** For each cell: 0 free, 1 solid, 2 one-way. */
  collision?: (number | number[])[] | null;
  $comment?: Json;
}

/** A Tiled asset's name, or an inline map. */
export type TileMap = string | TileMapOptions;

export interface TilePick {
  /** The tiles of these numbers. */
  tiles?: number[] | null;
  /** The tiles of this layer or group. */
  layer?: string | null;
  /** The tiles whose property of this name is true. */
  property?: string | null;
  $comment?: Json;
}

export interface TilemapObject extends ObjectKeys {
  type: 'tilemap';
  /** An inline map, or the name of a Tiled asset. */
  map?: TileMap | null;
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  /** The layers or groups of a Tiled map to use; by default all. */
  layers?: string[] | null;
  /** A prefab for each class or name of a Tiled map's objects. */
  spawn?: {[key: string]: string | null} | null;
  /** Which tiles stop bodies. */
  solid?: TilePick | null;
  /** Which tiles stop only what comes down on them. */
  oneWay?: TilePick | null;
  /** Whether the parallax factors of a Tiled map's layers apply. Default: true. */
  parallax?: boolean | null;
  /** Solid tiles collide by their shapes from Tiled's collision editor. Default: false. */
  shapes?: boolean | null;
  $comment?: Json;
}

export interface PaddingOptions {
  /** At the left and the right. */
  x?: number | null;
  /** Above and below. */
  y?: number | null;
  $comment?: Json;
}

export type Padding = number | PaddingOptions;

export interface TextObject extends ObjectKeys {
  type: 'text';
  /** What it says. There is no markup. */
  text?: string | null;
  /** The name of a font asset, or a list of them. */
  fontFamily?: string | string[] | null;
  /** The em, in pixels. Default: 16. */
  fontSize?: number | null;
  /** The colour or gradient of the letters. Default: "#ffffff". */
  color?: string | number | null;
  /** Where shorter lines stand within the longest. */
  align?: string | null;
  /** Lines break at this width; 0 for never. Default: 0. */
  wordWrapWidth?: number | null;
  /** A longer line is cut, and ends in an ellipsis; 0 for never. Default: 0. */
  maxWidth?: number | null;
  /** Pixels added between lines. Default: 0. */
  lineSpacing?: number | null;
  /** The colour of the letters' outline. Default: "#ffffff". */
  stroke?: string | number | null;
  /** The width of the letters' outline, of which half shows. Default: 0. */
  strokeThickness?: number | null;
  /** From 1 to 1000, normal or bold. */
  fontWeight?: number | string | null;
  /** normal or italic. */
  fontStyle?: string | null;
  /** Pixels added after each character. Default: 0. */
  letterSpacing?: number | null;
  /** Further lines are dropped; 0 for none. Default: 0. */
  maxLines?: number | null;
  /** How far the text may shrink before it is cut. Default: 0. */
  minFontSize?: number | null;
  /** Fills the text's box. Default: "#00000000". */
  backgroundColor?: string | number | null;
  /** Pixels around the lines: a number, or {x, y}. */
  padding?: Padding | null;
  /** Rounds the corners of its box, in pixels. Default: 0. */
  cornerRadius?: number | null;
  $comment?: Json;
}

/** The box in which particles start. */
export interface ParticlesObjectEmitZone {
  /** The position to the right, in pixels. Default: 0. */
  x?: number | null;
  /** The position downwards, in pixels. Default: 0. */
  y?: number | null;
  /** In pixels, before scaling. Default: 0. */
  width?: number | null;
  /** In pixels, before scaling. Default: 0. */
  height?: number | null;
  $comment?: Json;
}

export interface Spread {
  /** The least of a random value. */
  min?: number | string | null;
  /** The greatest of a random value. */
  max?: number | string | null;
  /** The value when a particle is born. */
  start?: number | string | null;
  /** The value when a particle dies. */
  end?: number | string | null;
  /** The curve of its progress. */
  ease?: string | null;
  $comment?: Json;
}

export type VaryingNumberOptions = Spread;

export type VaryingNumber = number | VaryingNumberOptions;

export type VaryingColorOptions = Spread;

export type VaryingColor = string | number | VaryingColorOptions;

export interface ParticlesObject extends ObjectKeys {
  type: 'particles';
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  /** The number or name of a frame of the texture. */
  frame?: number | string | null;
  /** Whether new particles start. Default: true. */
  emitting?: boolean | null;
  /** The box in which particles start. */
  emitZone?: ParticlesObjectEmitZone | null;
  /** Milliseconds between bursts; 0 is one burst a tick. */
  frequency?: VaryingNumber | null;
  /** Particles in a burst. */
  quantity?: VaryingNumber | null;
  /** How long a particle lives, in milliseconds. */
  lifespan?: VaryingNumber | null;
  /** In pixels a second. */
  speed?: VaryingNumber | null;
  /** Added to a particle's sideways speed. */
  speedX?: VaryingNumber | null;
  /** Added to a particle's vertical speed. */
  speedY?: VaryingNumber | null;
  /** A particle's direction, in degrees clockwise from the right. */
  emitAngle?: VaryingNumber | null;
  /** Acceleration to the right, in px/s². */
  gravityX?: VaryingNumber | null;
  /** Acceleration downwards, in px/s². */
  gravityY?: VaryingNumber | null;
  /** Each particle's scale. */
  particleScale?: VaryingNumber | null;
  /** Each particle's opacity. */
  particleAlpha?: VaryingNumber | null;
  /** Each particle's tint. */
  particleTint?: VaryingColor | null;
  /** Each particle's rotation, in degrees. */
  particleRotate?: VaryingNumber | null;
  /** The id of an object at which new particles start. */
  follow?: string | null;
  $comment?: Json;
}

export interface ArcObject extends ObjectKeys {
  type: 'arc';
  /** In pixels, before scaling. Default: 128. */
  radius?: number | null;
  /** Where the arc begins, in degrees clockwise from the right. Default: 0. */
  startAngle?: number | null;
  /** Where the arc ends, in degrees clockwise from the right. Default: 360. */
  endAngle?: number | null;
  /** Closes the arc through its centre. Default: false. */
  pie?: boolean | null;
  /** The colour or gradient that fills it. Default: "#ffffff". */
  fillColor?: string | number | null;
  /** The colour or gradient of its outline. */
  strokeColor?: string | number | null;
  /** The width of its outline. Default: 1. */
  lineWidth?: number | null;
  /** The shape of the outline's ends. */
  lineCap?: string | null;
  /** The shape of the outline's corners. */
  lineJoin?: string | null;
  $comment?: Json;
}

export interface PathObject extends ObjectKeys {
  type: 'path';
  /** SVG path data, from the object's position. */
  d?: string | null;
  /** The colour or gradient that fills it. Default: "#ffffff". */
  fillColor?: string | number | null;
  /** The colour or gradient of its outline. */
  strokeColor?: string | number | null;
  /** The width of its outline. Default: 1. */
  lineWidth?: number | null;
  /** The shape of the outline's ends. */
  lineCap?: string | null;
  /** The shape of the outline's corners. */
  lineJoin?: string | null;
  $comment?: Json;
}

export interface NinesliceObject extends ObjectKeys {
  type: 'nineslice';
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  /** The number or name of a frame of the texture. */
  frame?: number | string | null;
  /** In pixels, before scaling. */
  width?: number | null;
  /** In pixels, before scaling. */
  height?: number | null;
  /** The left edge that does not stretch. Default: 10. */
  leftWidth?: number | null;
  /** The right edge that does not stretch. Default: 10. */
  rightWidth?: number | null;
  /** The top edge that does not stretch. Default: 0. */
  topHeight?: number | null;
  /** The bottom edge that does not stretch. Default: 0. */
  bottomHeight?: number | null;
  $comment?: Json;
}

export interface FractalObject extends ObjectKeys {
  type: 'fractal';
  /** In pixels, before scaling. Default: 256. */
  width?: number | null;
  /** In pixels, before scaling. Default: 256. */
  height?: number | null;
  /** The left edge of the window on the plane. Default: -1.5. */
  left?: number | null;
  /** The same as left. Default: -1.5. */
  v1?: number | null;
  /** The width of the window on the plane. Default: 3. */
  spanX?: number | null;
  /** The same as spanX. Default: 3. */
  v2?: number | null;
  /** The top edge of the window on the plane. Default: -1. */
  top?: number | null;
  /** The same as top. Default: -1. */
  v3?: number | null;
  /** The height of the window on the plane. Default: 2. */
  spanY?: number | null;
  /** The same as spanY. Default: 2. */
  v4?: number | null;
  /** The real part of a Julia set's constant. Default: -0.4. */
  cRe?: number | null;
  /** The same as cRe. Default: -0.4. */
  x0?: number | null;
  /** The imaginary part of a Julia set's constant. Default: -0.6. */
  cIm?: number | null;
  /** The same as cIm. Default: -0.6. */
  y0?: number | null;
  /** What each iteration adds to red. Default: 8. */
  red?: number | null;
  /** The same as red. Default: 8. */
  c1?: number | null;
  /** What each iteration adds to green. Default: 5. */
  green?: number | null;
  /** The same as green. Default: 5. */
  c2?: number | null;
  /** What each iteration adds to blue. Default: 25. */
  blue?: number | null;
  /** The same as blue. Default: 25. */
  c3?: number | null;
  /** A point that lasts this many iterations is inside. Default: 64. */
  maxIterations?: number | null;
  /** Which fractal it is. */
  kind?: string | null;
  /** Colours, from low values to high. */
  palette?: (string | number)[] | null;
  /** Shifts the palette round; 1 is a whole turn. Default: 0. */
  paletteOffset?: number | null;
  /** The colour of points that reach maxIterations. */
  insideColor?: string | number | null;
  /** Removes the bands between counts. Default: false. */
  smooth?: boolean | null;
  /** The real part of the centre, in place of the window. */
  centerRe?: number | string | null;
  /** The imaginary part of the centre, in place of the window. */
  centerIm?: number | string | null;
  /** The picture is 4 × 10^−zoomLog10 wide. */
  zoomLog10?: number | null;
  /** Averages n × n samples for each pixel. Default: 1. */
  samples?: number | null;
  /** The colours repeat after this many iterations; 0 for never. Default: 0. */
  palettePeriod?: number | null;
  /** Computes it at the texture's size, or at the size at which it is shown. */
  resolution?: string | null;
  $comment?: Json;
}

export interface NoiseObject extends ObjectKeys {
  type: 'noise';
  /** In pixels, before scaling. Default: 256. */
  width?: number | null;
  /** In pixels, before scaling. Default: 256. */
  height?: number | null;
  /** Cells across the width. Default: 4. */
  frequency?: number | null;
  /** Layers of noise, each twice as fine and half as strong as the last. Default: 4. */
  octaves?: number | null;
  /** Moves it to the right. Default: 0. */
  offsetX?: number | null;
  /** Moves it down. Default: 0. */
  offsetY?: number | null;
  /** Changes the noise without moving it. Default: 0. */
  offsetZ?: number | null;
  /** Colours, from low values to high. */
  palette?: (string | number)[] | null;
  $comment?: Json;
}

export interface PrefabObject extends ObjectKeys {
  /** An asset, or the id of a generated texture. */
  texture?: Json;
  /** The number or name of a frame of the texture. */
  frame?: Json;
  /** The animation that it plays. */
  play?: Json;
  /** How the frame lies in the box of displayWidth and displayHeight. */
  fit?: Json;
  /** Rounds the corners of its box, in pixels. */
  cornerRadius?: Json;
  /** The part of the frame that is drawn. */
  crop?: Json;
  /** In pixels, before scaling. */
  width?: Json;
  /** In pixels, before scaling. */
  height?: Json;
  /** Scrolls the repeated texture sideways. */
  tilePositionX?: Json;
  /** Scrolls the repeated texture vertically. */
  tilePositionY?: Json;
  /** In pixels, before scaling. */
  radius?: Json;
  /** The colour or gradient that fills it. */
  fillColor?: Json;
  /** The colour or gradient of its outline. */
  strokeColor?: Json;
  /** The width of its outline. */
  lineWidth?: Json;
  /** The shape of the outline's ends. */
  lineCap?: Json;
  /** The shape of the outline's corners. */
  lineJoin?: Json;
  /** [[x, y], …], from the object's position. */
  points?: Json;
  /** An inline map, or the name of a Tiled asset. */
  map?: Json;
  /** The layers or groups of a Tiled map to use; by default all. */
  layers?: Json;
  /** A prefab for each class or name of a Tiled map's objects. */
  spawn?: Json;
  /** Which tiles stop bodies. */
  solid?: Json;
  /** Which tiles stop only what comes down on them. */
  oneWay?: Json;
  /** Whether the parallax factors of a Tiled map's layers apply. */
  parallax?: Json;
  /** Solid tiles collide by their shapes from Tiled's collision editor. */
  shapes?: Json;
  /** What it says. There is no markup. */
  text?: Json;
  /** The name of a font asset, or a list of them. */
  fontFamily?: Json;
  /** The em, in pixels. */
  fontSize?: Json;
  /** A colour. */
  color?: Json;
  /** Where shorter lines stand within the longest. */
  align?: Json;
  /** Lines break at this width; 0 for never. */
  wordWrapWidth?: Json;
  /** A longer line is cut, and ends in an ellipsis; 0 for never. */
  maxWidth?: Json;
  /** Pixels added between lines. */
  lineSpacing?: Json;
  /** The colour of the letters' outline. */
  stroke?: Json;
  /** The width of the letters' outline, of which half shows. */
  strokeThickness?: Json;
  /** From 1 to 1000, normal or bold. */
  fontWeight?: Json;
  /** normal or italic. */
  fontStyle?: Json;
  /** Pixels added after each character. */
  letterSpacing?: Json;
  /** Further lines are dropped; 0 for none. */
  maxLines?: Json;
  /** How far the text may shrink before it is cut. */
  minFontSize?: Json;
  /** Fills the text's box. */
  backgroundColor?: Json;
  /** Pixels around the lines: a number, or {x, y}. */
  padding?: Json;
  /** Whether new particles start. */
  emitting?: Json;
  /** The box in which particles start. */
  emitZone?: Json;
  /** Milliseconds between bursts; 0 is one burst a tick. */
  frequency?: Json;
  /** Particles in a burst. */
  quantity?: Json;
  /** How long a particle lives, in milliseconds. */
  lifespan?: Json;
  /** In pixels a second. */
  speed?: Json;
  /** Added to a particle's sideways speed. */
  speedX?: Json;
  /** Added to a particle's vertical speed. */
  speedY?: Json;
  /** A particle's direction, in degrees clockwise from the right. */
  emitAngle?: Json;
  /** Acceleration to the right, in px/s². */
  gravityX?: Json;
  /** Acceleration downwards, in px/s². */
  gravityY?: Json;
  /** Each particle's scale. */
  particleScale?: Json;
  /** Each particle's opacity. */
  particleAlpha?: Json;
  /** Each particle's tint. */
  particleTint?: Json;
  /** Each particle's rotation, in degrees. */
  particleRotate?: Json;
  /** The id of an object to follow. */
  follow?: Json;
  /** Where the arc begins, in degrees clockwise from the right. */
  startAngle?: Json;
  /** Where the arc ends, in degrees clockwise from the right. */
  endAngle?: Json;
  /** Closes the arc through its centre. */
  pie?: Json;
  /** SVG path data, from the object's position. */
  d?: Json;
  /** The left edge that does not stretch. */
  leftWidth?: Json;
  /** The right edge that does not stretch. */
  rightWidth?: Json;
  /** The top edge that does not stretch. */
  topHeight?: Json;
  /** The bottom edge that does not stretch. */
  bottomHeight?: Json;
  /** The left edge of the window on the plane. */
  left?: Json;
  /** The same as left. */
  v1?: Json;
  /** The width of the window on the plane. */
  spanX?: Json;
  /** The same as spanX. */
  v2?: Json;
  /** The top edge of the window on the plane. */
  top?: Json;
  /** The same as top. */
  v3?: Json;
  /** The height of the window on the plane. */
  spanY?: Json;
  /** The same as spanY. */
  v4?: Json;
  /** The real part of a Julia set's constant. */
  cRe?: Json;
  /** The same as cRe. */
  x0?: Json;
  /** The imaginary part of a Julia set's constant. */
  cIm?: Json;
  /** The same as cIm. */
  y0?: Json;
  /** What each iteration adds to red. */
  red?: Json;
  /** The same as red. */
  c1?: Json;
  /** What each iteration adds to green. */
  green?: Json;
  /** The same as green. */
  c2?: Json;
  /** What each iteration adds to blue. */
  blue?: Json;
  /** The same as blue. */
  c3?: Json;
  /** A point that lasts this many iterations is inside. */
  maxIterations?: Json;
  /** Which fractal it is. */
  kind?: Json;
  /** Colours, from low values to high. */
  palette?: Json;
  /** Shifts the palette round; 1 is a whole turn. */
  paletteOffset?: Json;
  /** The colour of points that reach maxIterations. */
  insideColor?: Json;
  /** Removes the bands between counts. */
  smooth?: Json;
  /** The real part of the centre, in place of the window. */
  centerRe?: Json;
  /** The imaginary part of the centre, in place of the window. */
  centerIm?: Json;
  /** The picture is 4 × 10^−zoomLog10 wide. */
  zoomLog10?: Json;
  /** Averages n × n samples for each pixel. */
  samples?: Json;
  /** The colours repeat after this many iterations; 0 for never. */
  palettePeriod?: Json;
  /** Computes it at the texture's size, or at the size at which it is shown. */
  resolution?: Json;
  /** Layers of noise, each twice as fine and half as strong as the last. */
  octaves?: Json;
  /** Moves it to the right. */
  offsetX?: Json;
  /** Moves it down. */
  offsetY?: Json;
  /** Changes the noise without moving it. */
  offsetZ?: Json;
  $comment?: Json;
  type?: never;
}

export type GameObject = SpriteObject | TileSpriteObject | ContainerObject | RectangleObject | EllipseObject | CircleObject | PolygonObject | LineObject | TilemapObject | TextObject | ParticlesObject | ArcObject | PathObject | NinesliceObject | FractalObject | NoiseObject | PrefabObject;

/** The box that the view stays in. */
export interface CameraBounds {
  /** The position to the right, in pixels. Default: 0. */
  x?: number | null;
  /** The position downwards, in pixels. Default: 0. */
  y?: number | null;
  /** In pixels, before scaling. */
  width?: number | null;
  /** In pixels, before scaling. */
  height?: number | null;
  $comment?: Json;
}

/** What it follows may move within this box without moving the view. */
export interface CameraDeadzone {
  /** In pixels, before scaling. */
  width?: number | null;
  /** In pixels, before scaling. */
  height?: number | null;
  $comment?: Json;
}

export interface Camera extends Drives {
  /** How far the view has moved to the right. Default: 0. */
  scrollX?: number | null;
  /** How far the view has moved down. Default: 0. */
  scrollY?: number | null;
  /** Magnifies about the centre of the view. Default: 1. */
  zoom?: number | null;
  /** Clockwise, in radians. Default: 0. */
  rotation?: number | null;
  /** The id of an object to follow. */
  follow?: string | null;
  /** The share of the gap to what it follows that it closes each tick. Default: 1. */
  lerp?: number | null;
  /** Subtracted from the x of what it follows. Default: 0. */
  followOffsetX?: number | null;
  /** Subtracted from the y of what it follows. Default: 0. */
  followOffsetY?: number | null;
  /** The box that the view stays in. */
  bounds?: CameraBounds | null;
  /** What it follows may move within this box without moving the view. */
  deadzone?: CameraDeadzone | null;
  $comment?: Json;
}

/** The acceleration of all bodies, in px/s². */
export interface PhysicsGravity {
  /** To the right, in px/s². */
  x?: number | null;
  /** Downwards, in px/s². */
  y?: number | null;
  $comment?: Json;
}

/** The world's edge; by default the view. */
export interface PhysicsBounds {
  /** The position to the right, in pixels. */
  x?: number | null;
  /** The position downwards, in pixels. */
  y?: number | null;
  /** In pixels, before scaling. */
  width?: number | null;
  /** In pixels, before scaling. */
  height?: number | null;
  $comment?: Json;
}

export interface Physics {
  /** The acceleration of all bodies, in px/s². */
  gravity?: PhysicsGravity | null;
  /** The world's edge; by default the view. */
  bounds?: PhysicsBounds | null;
  /** Pairs of targets whose bodies stop and push each other. */
  colliders?: (string | string[])[][] | null;
  /** Pairs of targets whose bodies only raise events. */
  overlaps?: (string | string[])[][] | null;
  $comment?: Json;
}

export type EventName = 'collide' | 'overlap' | 'worldbounds' | 'tweencomplete' | 'animationcomplete' | 'keydown' | 'keyup' | 'pointerdown' | 'pointerup' | 'spawn' | 'destroy' | 'sceneenter' | 'emit' | 'overlapend' | 'join' | 'leave' | 'message' | 'tilechange' | 'timer' | 'tick';

/** Where the pointer is, and whether it is pressed. */
export interface InputCommandPointer {
  /** In the view. */
  x?: number | null;
  /** In the view. */
  y?: number | null;
  /** In the world. */
  worldX?: number | null;
  /** In the world. */
  worldY?: number | null;
  /** Whether it is pressed. */
  down?: boolean | null;
  $comment?: Json;
}

export interface InputCommand {
  do: 'input';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** From a key's name to whether it is held. */
  keys?: {[key: string]: boolean | null} | null;
  /** Where the pointer is, and whether it is pressed. */
  pointer?: InputCommandPointer | null;
  /** From a name to a number within ±1, kept until changed. */
  axes?: {[key: string]: number | null} | null;
  /** Any JSON up to 1 KiB, for a `message` event. */
  message?: Json;
  /** A player's name. */
  player?: string | null;
  /** A number that state repeats, to tell which input it has seen. */
  seq?: number | null;
  /** Lets go of all keys first. */
  release?: boolean | null;
  $comment?: Json;
}

export interface Settable {
  /** An asset, or the id of a generated texture. */
  texture?: Json;
  /** The number or name of a frame of the texture. */
  frame?: Json;
  /** The animation that it plays. */
  play?: Json;
  /** How the frame lies in the box of displayWidth and displayHeight. */
  fit?: Json;
  /** Rounds the corners of its box, in pixels. */
  cornerRadius?: Json;
  /** The part of the frame that is drawn. */
  crop?: Json;
  /** The position to the right, in pixels. */
  'crop.x'?: Json;
  /** The position downwards, in pixels. */
  'crop.y'?: Json;
  /** In pixels, before scaling. */
  'crop.width'?: Json;
  /** In pixels, before scaling. */
  'crop.height'?: Json;
  /** The position to the right, in pixels. */
  x?: Json;
  /** The position downwards, in pixels. */
  y?: Json;
  /** Clockwise, in radians. */
  rotation?: Json;
  /** A greater depth is drawn on top. */
  depth?: Json;
  /** Multiplies the width. */
  scaleX?: Json;
  /** Multiplies the height. */
  scaleY?: Json;
  /** Opacity, from 0 to 1. */
  alpha?: Json;
  /** How much of the camera's sideways scroll moves it. */
  scrollFactorX?: Json;
  /** How much of the camera's vertical scroll moves it. */
  scrollFactorY?: Json;
  /** The point that x places: 0 is the left edge, 1 the right. */
  originX?: Json;
  /** The point that y places: 0 is the top edge, 1 the bottom. */
  originY?: Json;
  /** Whether it is drawn. */
  visible?: Json;
  /** Mirrors it from left to right. */
  flipX?: Json;
  /** Mirrors it from top to bottom. */
  flipY?: Json;
  /** Whether pointer events can name it. */
  interactive?: Json;
  /** A colour that multiplies its own. */
  tint?: Json;
  /** How it mixes with what is under it. */
  blendMode?: Json;
  /** The rotation, in degrees. */
  angle?: Json;
  /** Both scaleX and scaleY. */
  scale?: Json;
  /** The point that x and y place, and that it turns about: 0 is the top left, 1 the bottom right. */
  origin?: Json;
  /** How much of the camera's scroll moves it; 0 pins it to the view. */
  scrollFactor?: Json;
  /** The width after scaling, in place of scaleX. */
  displayWidth?: Json;
  /** The height after scaling, in place of scaleY. */
  displayHeight?: Json;
  /** Any JSON of your own, which state repeats and rules can test. */
  data?: Json;
  /** The name of the player whose it is; by default its controller's. */
  owner?: Json;
  /** Puts it under physics. */
  body?: Json;
  /** Of its box, before scaling; by default the object's. */
  'body.width'?: Json;
  /** Of its box, before scaling; by default the object's. */
  'body.height'?: Json;
  /** Makes it a circle; 0 for a box. */
  'body.radius'?: Json;
  /** Of its box, from the frame's left edge. */
  'body.offsetX'?: Json;
  /** Of its box, from the frame's top edge. */
  'body.offsetY'?: Json;
  /** To the right, in px/s. */
  'body.velocityX'?: Json;
  /** Downwards, in px/s. */
  'body.velocityY'?: Json;
  /** To the right, in px/s². */
  'body.accelerationX'?: Json;
  /** Downwards, in px/s². */
  'body.accelerationY'?: Json;
  /** Added to the scene's gravity. */
  'body.gravityX'?: Json;
  /** Added to the scene's gravity. */
  'body.gravityY'?: Json;
  /** The sideways speed that it loses each second. */
  'body.dragX'?: Json;
  /** The vertical speed that it loses each second. */
  'body.dragY'?: Json;
  /** The share of its speed that a sideways hit gives back. */
  'body.bounceX'?: Json;
  /** The share of its speed that a vertical hit gives back. */
  'body.bounceY'?: Json;
  /** Degrees a second. It turns the picture, never the box. */
  'body.angularVelocity'?: Json;
  /** The limit of its sideways speed. */
  'body.maxVelocityX'?: Json;
  /** The limit of its vertical speed. */
  'body.maxVelocityY'?: Json;
  /** The limit of its speed in any direction. */
  'body.maxSpeed'?: Json;
  /** How it shares momentum in a collision. */
  'body.mass'?: Json;
  /** The share of its sideways move that an immovable body gives its riders. */
  'body.frictionX'?: Json;
  /** Whether physics acts on it. */
  'body.enable'?: Json;
  /** Whether gravity acts on it. */
  'body.allowGravity'?: Json;
  /** If false, only an immovable body can shove it. */
  'body.pushable'?: Json;
  /** Whether solid tiles stop it. */
  'body.collideTiles'?: Json;
  /** A solid that physics never moves. */
  'body.static'?: Json;
  /** It moves and carries riders, but no body can push it. */
  'body.immovable'?: Json;
  /** Drag is then the share of its speed that a second leaves. */
  'body.useDamping'?: Json;
  /** Whether the world's edge stops it. */
  'body.collideWorldBounds'?: Json;
  /** Immovable, and wherever tweens or commands put it. */
  'body.directControl'?: Json;
  /** It stops only what comes down on its top. */
  'body.oneWay'?: Json;
  /** Drives its body from a player's keys. */
  controller?: Json;
  /** The player whose keys it reads. */
  'controller.player'?: Json;
  /** Moves left. */
  'controller.keys.left'?: Json;
  /** Moves right. */
  'controller.keys.right'?: Json;
  /** While it stands. */
  'controller.animations.idle'?: Json;
  /** Jumps. */
  'controller.keys.jump'?: Json;
  /** While it runs. */
  'controller.animations.run'?: Json;
  /** While it rises. */
  'controller.animations.jump'?: Json;
  /** While it falls. */
  'controller.animations.fall'?: Json;
  /** How quickly a platformer gains speed, in px/s². */
  'controller.acceleration'?: Json;
  /** How quickly a platformer loses speed, in px/s². */
  'controller.friction'?: Json;
  /** A platformer's fastest run, in px/s. */
  'controller.maxSpeed'?: Json;
  /** The upward speed of a jump, in px/s. */
  'controller.jumpSpeed'?: Json;
  /** Further jumps before it lands; with -1 a held key keeps lifting. */
  'controller.airJumps'?: Json;
  /** Milliseconds after leaving a ledge in which it can still jump. */
  'controller.coyoteTime'?: Json;
  /** Milliseconds for which an early press of jump is remembered. */
  'controller.jumpBuffer'?: Json;
  /** Moves up. */
  'controller.keys.up'?: Json;
  /** Moves down. */
  'controller.keys.down'?: Json;
  /** While it moves left. */
  'controller.animations.left'?: Json;
  /** While it moves right. */
  'controller.animations.right'?: Json;
  /** While it moves up. */
  'controller.animations.up'?: Json;
  /** While it moves down. */
  'controller.animations.down'?: Json;
  /** A topDown controller's speed, in px/s. */
  'controller.speed'?: Json;
  /** If false it leaves the body alone, as for a knockback. */
  'controller.enable'?: Json;
  /** The id of an object whose alpha multiplies this one's. */
  mask?: Json;
  /** Shows it only where the mask is clear. */
  invertMask?: Json;
  /** A drop shadow; with no offset, a glow. */
  shadow?: Json;
  /** Moves it to the right. */
  'shadow.offsetX'?: Json;
  /** Moves it down. */
  'shadow.offsetY'?: Json;
  /** Twice the blur's standard deviation, as on a canvas. */
  'shadow.blur'?: Json;
  /** A colour. */
  'shadow.color'?: Json;
  /** A Gaussian blur's standard deviation, in pixels. */
  blur?: Json;
  /** Draws its children together, and then applies alpha and blendMode once. */
  flatten?: Json;
  /** For a HUD: it takes no scroll, zoom, rotation or shake. */
  ignoreCamera?: Json;
  /** In pixels, before scaling. */
  width?: Json;
  /** In pixels, before scaling. */
  height?: Json;
  /** Scrolls the repeated texture sideways. */
  tilePositionX?: Json;
  /** Scrolls the repeated texture vertically. */
  tilePositionY?: Json;
  /** In pixels, before scaling. */
  radius?: Json;
  /** The colour or gradient that fills it. */
  fillColor?: Json;
  /** The colour or gradient of its outline. */
  strokeColor?: Json;
  /** The width of its outline. */
  lineWidth?: Json;
  /** The shape of the outline's ends. */
  lineCap?: Json;
  /** The shape of the outline's corners. */
  lineJoin?: Json;
  /** [[x, y], …], from the object's position. */
  points?: Json;
  /** Whether the parallax factors of a Tiled map's layers apply. */
  parallax?: Json;
  /** What it says. There is no markup. */
  text?: Json;
  /** The name of a font asset, or a list of them. */
  fontFamily?: Json;
  /** The em, in pixels. */
  fontSize?: Json;
  /** A colour. */
  color?: Json;
  /** Where shorter lines stand within the longest. */
  align?: Json;
  /** Lines break at this width; 0 for never. */
  wordWrapWidth?: Json;
  /** A longer line is cut, and ends in an ellipsis; 0 for never. */
  maxWidth?: Json;
  /** Pixels added between lines. */
  lineSpacing?: Json;
  /** The colour of the letters' outline. */
  stroke?: Json;
  /** The width of the letters' outline, of which half shows. */
  strokeThickness?: Json;
  /** From 1 to 1000, normal or bold. */
  fontWeight?: Json;
  /** normal or italic. */
  fontStyle?: Json;
  /** Pixels added after each character. */
  letterSpacing?: Json;
  /** Further lines are dropped; 0 for none. */
  maxLines?: Json;
  /** How far the text may shrink before it is cut. */
  minFontSize?: Json;
  /** Fills the text's box. */
  backgroundColor?: Json;
  /** Pixels around the lines: a number, or {x, y}. */
  padding?: Json;
  /** At the left and the right. */
  'padding.x'?: Json;
  /** Above and below. */
  'padding.y'?: Json;
  /** Whether new particles start. */
  emitting?: Json;
  /** The box in which particles start. */
  emitZone?: Json;
  /** The position to the right, in pixels. */
  'emitZone.x'?: Json;
  /** The position downwards, in pixels. */
  'emitZone.y'?: Json;
  /** In pixels, before scaling. */
  'emitZone.width'?: Json;
  /** In pixels, before scaling. */
  'emitZone.height'?: Json;
  /** Milliseconds between bursts; 0 is one burst a tick. */
  frequency?: Json;
  /** Particles in a burst. */
  quantity?: Json;
  /** How long a particle lives, in milliseconds. */
  lifespan?: Json;
  /** In pixels a second. */
  speed?: Json;
  /** Added to a particle's sideways speed. */
  speedX?: Json;
  /** Added to a particle's vertical speed. */
  speedY?: Json;
  /** A particle's direction, in degrees clockwise from the right. */
  emitAngle?: Json;
  /** Acceleration to the right, in px/s². */
  gravityX?: Json;
  /** Acceleration downwards, in px/s². */
  gravityY?: Json;
  /** Each particle's scale. */
  particleScale?: Json;
  /** Each particle's opacity. */
  particleAlpha?: Json;
  /** Each particle's tint. */
  particleTint?: Json;
  /** Each particle's rotation, in degrees. */
  particleRotate?: Json;
  /** The id of an object to follow. */
  follow?: Json;
  /** Where the arc begins, in degrees clockwise from the right. */
  startAngle?: Json;
  /** Where the arc ends, in degrees clockwise from the right. */
  endAngle?: Json;
  /** Closes the arc through its centre. */
  pie?: Json;
  /** SVG path data, from the object's position. */
  d?: Json;
  /** The left edge that does not stretch. */
  leftWidth?: Json;
  /** The right edge that does not stretch. */
  rightWidth?: Json;
  /** The top edge that does not stretch. */
  topHeight?: Json;
  /** The bottom edge that does not stretch. */
  bottomHeight?: Json;
  /** The left edge of the window on the plane. */
  left?: Json;
  /** The same as left. */
  v1?: Json;
  /** The width of the window on the plane. */
  spanX?: Json;
  /** The same as spanX. */
  v2?: Json;
  /** The top edge of the window on the plane. */
  top?: Json;
  /** The same as top. */
  v3?: Json;
  /** The height of the window on the plane. */
  spanY?: Json;
  /** The same as spanY. */
  v4?: Json;
  /** The real part of a Julia set's constant. */
  cRe?: Json;
  /** The same as cRe. */
  x0?: Json;
  /** The imaginary part of a Julia set's constant. */
  cIm?: Json;
  /** The same as cIm. */
  y0?: Json;
  /** What each iteration adds to red. */
  red?: Json;
  /** The same as red. */
  c1?: Json;
  /** What each iteration adds to green. */
  green?: Json;
  /** The same as green. */
  c2?: Json;
  /** What each iteration adds to blue. */
  blue?: Json;
  /** The same as blue. */
  c3?: Json;
  /** A point that lasts this many iterations is inside. */
  maxIterations?: Json;
  /** Which fractal it is. */
  kind?: Json;
  /** Colours, from low values to high. */
  palette?: Json;
  /** Shifts the palette round; 1 is a whole turn. */
  paletteOffset?: Json;
  /** The colour of points that reach maxIterations. */
  insideColor?: Json;
  /** Removes the bands between counts. */
  smooth?: Json;
  /** The real part of the centre, in place of the window. */
  centerRe?: Json;
  /** The imaginary part of the centre, in place of the window. */
  centerIm?: Json;
  /** The picture is 4 × 10^−zoomLog10 wide. */
  zoomLog10?: Json;
  /** Averages n × n samples for each pixel. */
  samples?: Json;
  /** The colours repeat after this many iterations; 0 for never. */
  palettePeriod?: Json;
  /** Computes it at the texture's size, or at the size at which it is shown. */
  resolution?: Json;
  /** Layers of noise, each twice as fine and half as strong as the last. */
  octaves?: Json;
  /** Moves it to the right. */
  offsetX?: Json;
  /** Moves it down. */
  offsetY?: Json;
  /** Changes the noise without moving it. */
  offsetZ?: Json;
  /** How far the view has moved to the right. */
  scrollX?: Json;
  /** How far the view has moved down. */
  scrollY?: Json;
  /** Magnifies about the centre of the view. */
  zoom?: Json;
  /** The share of the gap to what it follows that it closes each tick. */
  lerp?: Json;
  /** Subtracted from the x of what it follows. */
  followOffsetX?: Json;
  /** Subtracted from the y of what it follows. */
  followOffsetY?: Json;
  /** The box that the view stays in. */
  bounds?: Json;
  /** The position to the right, in pixels. */
  'bounds.x'?: Json;
  /** The position downwards, in pixels. */
  'bounds.y'?: Json;
  /** In pixels, before scaling. */
  'bounds.width'?: Json;
  /** In pixels, before scaling. */
  'bounds.height'?: Json;
  /** What it follows may move within this box without moving the view. */
  deadzone?: Json;
  /** In pixels, before scaling. */
  'deadzone.width'?: Json;
  /** In pixels, before scaling. */
  'deadzone.height'?: Json;
}

/** From a property to its value, or to "+=n" and its like. */
export interface SetCommandProps extends Settable, Drives {
  $comment?: Json;
  [key: string]: unknown;
}

export interface SetCommand {
  do: 'set';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** An id, a group, camera, or a list of them. */
  target?: string | string[] | null;
  /** From a property to its value, or to "+=n" and its like. */
  props: SetCommandProps;
  $comment?: Json;
}

export interface SpawnCommand {
  do: 'spawn';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** The object to create. */
  object: GameObject;
  /** The container to put it in. */
  parent?: string | string[] | null;
  $comment?: Json;
}

export interface DestroyCommand {
  do: 'destroy';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** An id, a group, camera, or a list of them. */
  target: string | string[];
  $comment?: Json;
}

export interface PlayCommand {
  do: 'play';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** An id, a group, camera, or a list of them. */
  target: string | string[];
  /** The name of an animation. */
  animation?: string | null;
  $comment?: Json;
}

export interface TweenCommand {
  do: 'tween';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** The tween to start. */
  tween: Tween;
  $comment?: Json;
}

export interface StopTweenCommand {
  do: 'stopTween';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** The tween to stop. */
  id?: string | null;
  /** An id, a group, camera, or a list of them. */
  target?: string | string[] | null;
  $comment?: Json;
}

export interface SetTileCommand {
  do: 'setTile';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** An id, a group, camera, or a list of them. */
  target: string | string[];
  /** A cell's column in the map. */
  column: number;
  /** A cell's row in the map. */
  row: number;
  /** A frame's number or a global id; -1 for none. */
  tile?: number | null;
  /** 0 free, 1 solid, 2 one-way. */
  collision?: 0 | 1 | 2 | null;
  /** The tile layer to change; by default the first. */
  layer?: string | null;
  $comment?: Json;
}

export interface ExplodeCommand {
  do: 'explode';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** An id, a group, camera, or a list of them. */
  target: string | string[];
  /** How many particles. */
  count?: number | null;
  $comment?: Json;
}

/** How the picture changes. */
export interface GoToSceneCommandTransition {
  /** How the new scene appears. */
  type: 'crossfade' | 'slide';
  /** How long it takes, in milliseconds. Default: 1000. */
  duration?: number | null;
  /** Where a slide's new scene comes from. */
  side?: 'right' | 'left' | 'up' | 'down' | null;
  $comment?: Json;
}

export interface GoToSceneCommand {
  do: 'goToScene';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** The name of a scene. */
  scene: string;
  /** Builds the scene anew. */
  restart?: boolean | null;
  /** How the picture changes. */
  transition?: GoToSceneCommandTransition | null;
  $comment?: Json;
}

export interface ShakeCommand {
  do: 'shake';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** How long it takes, in milliseconds. Default: 100. */
  duration?: number | null;
  /** The largest move, as a share of the view's size. Default: 0.05. */
  intensity?: number | null;
  $comment?: Json;
}

export interface FlashCommand {
  do: 'flash';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** How long it takes, in milliseconds. Default: 250. */
  duration?: number | null;
  /** A colour. Default: "white". */
  color?: string | number | null;
  $comment?: Json;
}

export interface FadeCommand {
  do: 'fade';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** How long it takes, in milliseconds. Default: 1000. */
  duration?: number | null;
  /** A colour. Default: "black". */
  color?: string | number | null;
  /** If false, it fades in from the colour. Default: true. */
  out?: boolean | null;
  $comment?: Json;
}

export interface PauseCommand {
  /** Which command it is. */
  do: 'pause' | 'resume' | 'togglePause';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  $comment?: Json;
}

export interface JoinCommand {
  /** Which command it is. */
  do: 'join' | 'disconnect' | 'leave';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** A player's name. */
  player?: string | null;
  $comment?: Json;
}

export interface CallCommand {
  do: 'call';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** The function to call. */
  name: string;
  /** Its arguments, as JSON. */
  args?: Json[] | null;
  $comment?: Json;
}

export interface EmitCommand {
  do: 'emit';
  /** The time at which it runs, in milliseconds. */
  at?: number | null;
  /** The tick at which it runs. */
  tick?: number | null;
  /** The event's name. */
  name: string;
  /** Any JSON that goes with the event. */
  data?: Json;
  /** Of signed links, only these players' get the event. */
  to?: string | string[] | null;
  $comment?: Json;
}

export type Command = InputCommand | SetCommand | SpawnCommand | DestroyCommand | PlayCommand | TweenCommand | StopTweenCommand | SetTileCommand | ExplodeCommand | GoToSceneCommand | ShakeCommand | FlashCommand | FadeCommand | PauseCommand | JoinCommand | CallCommand | EmitCommand;

export interface RuleIf {
  /** Equal to. */
  eq?: Json;
  /** Not equal to. */
  ne?: Json;
  /** Less than. */
  lt?: number | null;
  /** At most. */
  lte?: number | null;
  /** Greater than. */
  gt?: number | null;
  /** At least. */
  gte?: number | null;
  $comment?: Json;
}

export interface Rule {
  /** The event that sets it off. */
  on: EventName;
  /** What it does. They may use $a and $b. */
  commands?: Command[] | null;
  /** It runs only the first time. */
  once?: boolean | null;
  /** With tick or timer: runs for each member, as $a. */
  each?: string | string[] | null;
  /** Lua statements, after the commands. They see a, b and event. */
  run?: string | string[] | null;
  /** A Lua expression, or tests such as {"$a.data.score": {"gte": 10}}. */
  if?: {[key: string]: RuleIf | null} | string | string[] | null;
  /** Only if the event's first object is of this target. */
  a?: string | string[] | null;
  /** Only if the event's second object is of this target. */
  b?: string | string[] | null;
  /** Only on this side. */
  side?: 'up' | 'down' | 'left' | 'right' | null;
  /** A cell's column in the map. */
  column?: number | null;
  /** A cell's row in the map. */
  row?: number | null;
  /** Only for this tween. */
  id?: string | null;
  /** The name of an animation. */
  animation?: string | null;
  /** Only for this key, such as Space or KeyW. */
  key?: string | null;
  /** A player's name. */
  player?: string | null;
  /** The name of a scene. */
  scene?: string | null;
  /** Only for emitted events of this name. */
  name?: string | null;
  /** Only if the pointer is at this x. */
  x?: number | null;
  /** Only if the pointer is at this y. */
  y?: number | null;
  /** Only if the event has this data. */
  data?: Json;
  /** A timer fires once, after this many milliseconds. */
  after?: number | null;
  /** A timer fires each time that this many milliseconds have passed. */
  every?: number | null;
  $comment?: Json;
}

export interface SceneKeys {
  /** The colour or gradient behind everything. */
  background?: string | number | null;
  /** What is in the scene. */
  objects?: GameObject[] | null;
  /** Changes of properties over time. */
  tweens?: Tween[] | null;
  /** What part of the world is seen. */
  camera?: Camera | null;
  /** Gravity, the world's edge, and which bodies meet. */
  physics?: Physics | null;
  /** What happens when an event does. */
  rules?: Rule[] | null;
}

export interface DocumentScripts {
  /** The script's text, in place of a file. */
  code: string | string[];
  $comment?: Json;
}

/** A session logs join, disconnect and leave as its players' sockets open and close. */
export interface DocumentPresence {
  /** Real time without a socket, after which a player leaves. Default: 10000. */
  linger?: number | null;
  $comment?: Json;
}

export interface View {
  /** Whether the object `a` is shown to `player`, who has `own`. */
  if?: string | string[] | null;
  /** Lua's `own` is the oldest of these that the player owns; by default, of objects with a controller. */
  own?: string | string[] | null;
  /** Of others' objects; by default all but data. */
  fields?: string[] | null;
  /** Of the player's objects; by default all. */
  ownFields?: string[] | null;
  /** Members of the world's data; by default none. */
  data?: string[] | null;
  /** Changes to the scene's camera. `follow` may be "own". */
  camera?: Camera | null;
  $comment?: Json;
}

export interface AssetOptions {
  /** What the file is; by default its content tells. */
  type?: 'image' | 'animated' | 'spritesheet' | 'atlas' | 'tiled' | 'font' | null;
  /** A path, a data: URI or a sha256: id. */
  src: string;
  /** In place of the image that an atlas names. */
  image?: string | null;
  /** In place of what pixelArt says. */
  filter?: 'linear' | 'nearest' | null;
  /** The width of a sheet's frames. */
  frameWidth?: number | null;
  /** The height of a sheet's frames; by default their width. */
  frameHeight?: number | null;
  /** Pixels around a sheet's frames. */
  margin?: number | null;
  /** Pixels between a sheet's frames. */
  spacing?: number | null;
  $comment?: Json;
}

export type Asset = string | AssetOptions;

/** A list of frames, a range, or an atlas's tag; by default all. */
export interface AnimationSpecFrames {
  /** The first frame's number. */
  start?: number | null;
  /** The last frame's number. */
  end?: number | null;
  /** What comes before the number in a frame's name. */
  prefix?: string | null;
  /** What comes after the number in a frame's name. */
  suffix?: string | null;
  /** The digits of the number in a frame's name. */
  zeroPad?: number | null;
  $comment?: Json;
}

export interface AnimationSpec {
  /** The sheet or atlas that has the frames. */
  texture: string;
  /** A list of frames, a range, or an atlas's tag; by default all. */
  frames?: (number | string)[] | AnimationSpecFrames | string | null;
  /** Frames a second. Default: 24. */
  frameRate?: number | null;
  /** How many more cycles; -1 for ever. */
  repeat?: number | null;
  /** Goes back again in each cycle. */
  yoyo?: boolean | null;
  /** Milliseconds before it starts. */
  delay?: number | null;
  /** Milliseconds between cycles. */
  repeatDelay?: number | null;
  $comment?: Json;
}

export interface DocumentScenes extends SceneKeys {
  $comment?: Json;
}

export interface Document extends SceneKeys {
  /** Of the document's format. */
  version?: 1 | null;
  /** Of the view, in pixels. Default: 800. */
  width?: number | null;
  /** Of the view, in pixels. Default: 600. */
  height?: number | null;
  /** Ticks a second. Default: 60. */
  tickRate?: number | null;
  /** Nearest sampling, and whole pixels. Default: false. */
  pixelArt?: boolean | null;
  /** In a session's replay: the engine that began it. */
  engine?: number | null;
  /** Of all randomness: a whole number, or any string. Default: 0. */
  seed?: number | string | null;
  /** The world's own JSON, shared by all scenes. */
  data?: {[key: string]: Json} | null;
  /** Lua that runs once, to define functions and constants: each a path, or {code}. */
  scripts?: (string | DocumentScripts)[] | null;
  /** A session logs join, disconnect and leave as its players' sockets open and close. */
  presence?: DocumentPresence | null;
  /** What readers may know, by the name that `view=` gives. */
  views?: {[key: string]: View | null} | null;
  /** Ids and groups that only a script or a step spawns. */
  names?: string[] | null;
  /** Images, sheets, atlases, maps and fonts, by name. */
  assets?: {[key: string]: Asset | null} | null;
  /** From a path to a data: URI or a sha256: id. */
  files?: {[key: string]: string | null} | null;
  /** Sequences of frames, by name. */
  animations?: {[key: string]: AnimationSpec | null} | null;
  /** Defaults for objects, by name. */
  prefabs?: {[key: string]: GameObject | null} | null;
  /** Scenes by name, each with its own objects, rules and clock. */
  scenes?: {[key: string]: DocumentScenes | null} | null;
  /** The first scene to run. */
  start?: string | null;
  /** Commands, each with the tick or time at which it runs. */
  timeline?: Command[] | null;
  $comment?: Json;
  $schema?: string;
}

export interface CameraState {
  scrollX: number;
  scrollY: number;
  zoom: number;
  rotation: number;
}

export interface ObjectStateControllerKeys {
  /** A key, or a list of keys of which any will do. */
  left?: string | string[];
  /** A key, or a list of keys of which any will do. */
  right?: string | string[];
  /** A key, or a list of keys of which any will do. */
  jump?: string | string[];
  /** A key, or a list of keys of which any will do. */
  up?: string | string[];
  /** A key, or a list of keys of which any will do. */
  down?: string | string[];
  [key: string]: unknown;
}

export interface ObjectStateControllerAnimations {
  idle?: string;
  run?: string;
  jump?: string;
  fall?: string;
  left?: string;
  right?: string;
  up?: string;
  down?: string;
  [key: string]: unknown;
}

export interface ObjectStateController {
  airJumpsSpent?: number;
  sinceGround?: number | null;
  sincePress?: number | null;
  type?: string;
  player?: string | null;
  keys?: ObjectStateControllerKeys;
  animations?: ObjectStateControllerAnimations;
  acceleration?: number;
  friction?: number;
  maxSpeed?: number;
  jumpSpeed?: number;
  airJumps?: number;
  coyoteTime?: number;
  jumpBuffer?: number;
  speed?: number;
  enable?: boolean;
  [key: string]: unknown;
}

export interface Sides {
  up: boolean;
  down: boolean;
  left: boolean;
  right: boolean;
}

export interface ObjectStateBody {
  maxSpeed?: number | null;
  blocked?: Sides;
  touching?: Sides;
  width?: number;
  height?: number;
  radius?: number;
  offsetX?: number;
  offsetY?: number;
  velocityX?: number;
  velocityY?: number;
  accelerationX?: number;
  accelerationY?: number;
  gravityX?: number;
  gravityY?: number;
  dragX?: number;
  dragY?: number;
  bounceX?: number;
  bounceY?: number;
  angularVelocity?: number;
  maxVelocityX?: number;
  maxVelocityY?: number;
  mass?: number;
  frictionX?: number;
  enable?: boolean;
  allowGravity?: boolean;
  pushable?: boolean;
  collideTiles?: boolean;
  static?: boolean;
  immovable?: boolean;
  useDamping?: boolean;
  collideWorldBounds?: boolean;
  directControl?: boolean;
  oneWay?: boolean;
  [key: string]: unknown;
}

export interface ObjectStateShadow {
  offsetX?: number;
  offsetY?: number;
  blur?: number;
  color?: string | null;
  [key: string]: unknown;
}

export interface ObjectStateCrop {
  x?: number;
  y?: number;
  width?: number;
  height?: number;
  [key: string]: unknown;
}

export interface ObjectStateEmitZone {
  x?: number;
  y?: number;
  width?: number;
  height?: number;
  [key: string]: unknown;
}

/** Which properties an object has depends on its type, on the parameter `fields` and on the view. */
export interface ObjectState {
  type?: string;
  groups?: string[];
  parent?: string | null;
  animation?: string | null;
  /** A tilemap's changed cells, with `fields=changes`. */
  changes?: Json[];
  controller?: ObjectStateController;
  body?: ObjectStateBody;
  x?: number;
  y?: number;
  rotation?: number;
  depth?: number;
  scaleX?: number;
  scaleY?: number;
  alpha?: number;
  scrollFactorX?: number;
  scrollFactorY?: number;
  originX?: number;
  originY?: number;
  visible?: boolean;
  flipX?: boolean;
  flipY?: boolean;
  interactive?: boolean;
  tint?: string | null;
  blendMode?: string;
  angle?: number;
  scale?: number;
  origin?: number;
  scrollFactor?: number;
  displayWidth?: number;
  displayHeight?: number;
  /** Any JSON of your own. */
  data?: Json;
  owner?: string | null;
  /** Letters, digits, - and _. */
  mask?: string;
  invertMask?: boolean;
  shadow?: ObjectStateShadow;
  blur?: number;
  flatten?: boolean;
  ignoreCamera?: boolean;
  texture?: string | null;
  frame?: number | string;
  play?: string;
  fit?: string;
  cornerRadius?: number;
  crop?: ObjectStateCrop;
  width?: number;
  height?: number;
  tilePositionX?: number;
  tilePositionY?: number;
  radius?: number;
  fillColor?: string | null;
  strokeColor?: string | null;
  lineWidth?: number;
  lineCap?: string;
  lineJoin?: string;
  points?: number[][];
  /** A Tiled asset's name, or an inline map. */
  map?: TileMap;
  layers?: string[];
  /** From a Tiled object's class or name to a prefab. */
  spawn?: {[key: string]: string | null};
  solid?: TilePick;
  oneWay?: TilePick;
  parallax?: boolean;
  shapes?: boolean;
  text?: string;
  fontFamily?: string | string[];
  fontSize?: number;
  color?: string | null;
  align?: string;
  wordWrapWidth?: number;
  maxWidth?: number;
  lineSpacing?: number;
  stroke?: string | null;
  strokeThickness?: number;
  fontWeight?: number | string;
  fontStyle?: string;
  letterSpacing?: number;
  maxLines?: number;
  minFontSize?: number;
  backgroundColor?: string | null;
  padding?: Padding;
  emitting?: boolean;
  emitZone?: ObjectStateEmitZone;
  frequency?: number | VaryingNumber;
  quantity?: VaryingNumber;
  lifespan?: VaryingNumber;
  speed?: VaryingNumber;
  speedX?: VaryingNumber;
  speedY?: VaryingNumber;
  emitAngle?: VaryingNumber;
  gravityX?: VaryingNumber;
  gravityY?: VaryingNumber;
  particleScale?: VaryingNumber;
  particleAlpha?: VaryingNumber;
  particleTint?: VaryingColor;
  particleRotate?: VaryingNumber;
  /** Letters, digits, - and _. */
  follow?: string;
  startAngle?: number;
  endAngle?: number;
  pie?: boolean;
  /** SVG path data, such as "M0 0 L10 10". */
  d?: string;
  leftWidth?: number;
  rightWidth?: number;
  topHeight?: number;
  bottomHeight?: number;
  left?: number;
  v1?: number;
  spanX?: number;
  v2?: number;
  top?: number;
  v3?: number;
  spanY?: number;
  v4?: number;
  cRe?: number;
  x0?: number;
  cIm?: number;
  y0?: number;
  red?: number;
  c1?: number;
  green?: number;
  c2?: number;
  blue?: number;
  c3?: number;
  maxIterations?: number;
  kind?: string;
  palette?: (string | number)[];
  paletteOffset?: number;
  insideColor?: string | null;
  smooth?: boolean;
  /** A number, or a string of up to 400 digits. */
  centerRe?: number | string;
  /** A number, or a string of up to 400 digits. */
  centerIm?: number | string;
  zoomLog10?: number;
  samples?: number;
  palettePeriod?: number;
  resolution?: string;
  octaves?: number;
  offsetX?: number;
  offsetY?: number;
  offsetZ?: number;
  [key: string]: unknown;
}

export interface PlayerStatePointer {
  x: number;
  y: number;
  down: boolean;
  worldX?: number;
  worldY?: number;
}

export interface PlayerState {
  connected?: boolean;
  /** That of the last input that has been applied. */
  seq?: number;
  keys: string[];
  axes?: {[key: string]: number};
  pointer?: PlayerStatePointer;
}

export interface GameEvent {
  type: string;
  tick: number;
  a?: string;
  b?: string;
  player?: string;
  name?: string;
  /** Any JSON of your own. */
  data?: Json;
  to?: string[];
  id?: string;
  key?: string;
  side?: string;
  scene?: string;
  animation?: string;
  text?: string;
  x?: number;
  y?: number;
  column?: number;
  row?: number;
  [key: string]: unknown;
}

export interface StatePicture {
  format: string;
  width: number;
  height: number;
  base64: string;
}

export interface State {
  tick: number;
  /** In milliseconds. */
  time: number;
  scene: string;
  paused: boolean;
  /** Left out of a view, and of what a signed link gets if that narrows the state. */
  hash?: string;
  camera: CameraState;
  /** Any JSON of your own. */
  data?: Json;
  objects: {[key: string]: ObjectState};
  players: {[key: string]: PlayerState};
  events: GameEvent[];
  /** Events after this tick that came before are void. */
  rewoundTo?: number;
  /** Of a step: a command named a past tick, and ran at this one. */
  appliedAt?: number;
  /** Of a step: how many waiting commands were dropped. */
  dropped?: number;
  picture?: StatePicture;
  [key: string]: unknown;
}
