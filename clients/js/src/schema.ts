// Documents and states. scripts/generate-types writes this file from the schema.

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as JSON.parse gives it
export type Json = any;

export interface Body {
  width?: number | null;
  height?: number | null;
  /** Default: 0. */
  radius?: number | null;
  /** Default: 0. */
  offsetX?: number | null;
  /** Default: 0. */
  offsetY?: number | null;
  /** Default: 0. */
  velocityX?: number | null;
  /** Default: 0. */
  velocityY?: number | null;
  /** Default: 0. */
  accelerationX?: number | null;
  /** Default: 0. */
  accelerationY?: number | null;
  /** Default: 0. */
  gravityX?: number | null;
  /** Default: 0. */
  gravityY?: number | null;
  /** Default: 0. */
  dragX?: number | null;
  /** Default: 0. */
  dragY?: number | null;
  /** Default: 0. */
  bounceX?: number | null;
  /** Default: 0. */
  bounceY?: number | null;
  /** Default: 0. */
  angularVelocity?: number | null;
  /** Default: 10000. */
  maxVelocityX?: number | null;
  /** Default: 10000. */
  maxVelocityY?: number | null;
  maxSpeed?: number | null;
  /** Default: 1. */
  mass?: number | null;
  /** Default: 1. */
  frictionX?: number | null;
  /** Default: true. */
  enable?: boolean | null;
  /** Default: true. */
  allowGravity?: boolean | null;
  /** Default: true. */
  pushable?: boolean | null;
  /** Default: true. */
  collideTiles?: boolean | null;
  /** Default: false. */
  static?: boolean | null;
  /** Default: false. */
  immovable?: boolean | null;
  /** Default: false. */
  useDamping?: boolean | null;
  /** Default: false. */
  collideWorldBounds?: boolean | null;
  /** Default: false. */
  directControl?: boolean | null;
  /** Default: false. */
  oneWay?: boolean | null;
  $comment?: Json;
}

export interface ControllerKeys {
  /** A key, or a list of keys of which any will do. */
  left?: string | string[] | null;
  /** A key, or a list of keys of which any will do. */
  right?: string | string[] | null;
  /** A key, or a list of keys of which any will do. */
  jump?: string | string[] | null;
  /** A key, or a list of keys of which any will do. */
  up?: string | string[] | null;
  /** A key, or a list of keys of which any will do. */
  down?: string | string[] | null;
  $comment?: Json;
}

export interface ControllerAnimations {
  idle?: string | null;
  run?: string | null;
  jump?: string | null;
  fall?: string | null;
  left?: string | null;
  right?: string | null;
  up?: string | null;
  down?: string | null;
  $comment?: Json;
}

export interface Controller {
  type?: string | null;
  player?: string | null;
  keys?: ControllerKeys | null;
  animations?: ControllerAnimations | null;
  /** Default: 7200. */
  acceleration?: number | null;
  /** Default: 3600. */
  friction?: number | null;
  /** Default: 300. */
  maxSpeed?: number | null;
  /** Default: 660. */
  jumpSpeed?: number | null;
  /** Default: 0. */
  airJumps?: number | null;
  /** Default: 0. */
  coyoteTime?: number | null;
  /** Default: 0. */
  jumpBuffer?: number | null;
  /** Default: 200. */
  speed?: number | null;
  /** Default: true. */
  enable?: boolean | null;
  $comment?: Json;
}

export interface Shadow {
  /** Default: 0. */
  offsetX?: number | null;
  /** Default: 0. */
  offsetY?: number | null;
  /** Default: 0. */
  blur?: number | null;
  /** "#rgb", "#rrggbb", "#rrggbbaa", "rgb(…)", "hsl(…)", a CSS name, or a number. Default: "#000000". */
  color?: string | number | null;
  $comment?: Json;
}

export interface CommonProperties {
  /** Default: 0. */
  x?: number | null;
  /** Default: 0. */
  y?: number | null;
  /** Default: 0. */
  rotation?: number | null;
  /** Default: 0. */
  depth?: number | null;
  /** Default: 1. */
  scaleX?: number | null;
  /** Default: 1. */
  scaleY?: number | null;
  /** Default: 1. */
  alpha?: number | null;
  /** Default: 1. */
  scrollFactorX?: number | null;
  /** Default: 1. */
  scrollFactorY?: number | null;
  originX?: number | null;
  originY?: number | null;
  /** Default: true. */
  visible?: boolean | null;
  /** Default: false. */
  flipX?: boolean | null;
  /** Default: false. */
  flipY?: boolean | null;
  /** Default: false. */
  interactive?: boolean | null;
  /** "#rgb", "#rrggbb", "#rrggbbaa", "rgb(…)", "hsl(…)", a CSS name, or a number. Default: "#ffffff". */
  tint?: string | number | null;
  blendMode?: string | null;
  angle?: number | null;
  scale?: number | null;
  origin?: number | null;
  scrollFactor?: number | null;
  displayWidth?: number | null;
  displayHeight?: number | null;
  /** Any JSON of your own. */
  data?: Json;
  owner?: string | null;
  body?: Body | null;
  controller?: Controller | null;
  /** Letters, digits, - and _. */
  mask?: string | null;
  /** Default: false. */
  invertMask?: boolean | null;
  shadow?: Shadow | null;
  /** Default: 0. */
  blur?: number | null;
  /** Default: false. */
  flatten?: boolean | null;
  /** Default: false. */
  ignoreCamera?: boolean | null;
}

/** A pointer to follow, or a Lua expression with the object as `a`. */
export interface DrivesBind {
  from: 'pointer.x' | 'pointer.y';
  range: number[];
  player?: string | null;
  $comment?: Json;
}

export interface Drives {
  /** From a property to its change per second. */
  rates?: {[key: string]: number | null} | null;
  bind?: {[key: string]: DrivesBind | string | string[] | null} | null;
}

export interface Timing {
  /** In milliseconds. Default: 1000. */
  duration?: number | null;
  /** In milliseconds. */
  delay?: number | null;
  /** In milliseconds. */
  hold?: number | null;
  /** In milliseconds. */
  repeatDelay?: number | null;
  ease?: string | null;
  easeParams?: number[] | null;
  /** How many more times; -1 for ever. */
  repeat?: number | null;
  yoyo?: boolean | null;
  flipX?: boolean | null;
  flipY?: boolean | null;
  interpolation?: 'linear' | 'bezier' | 'catmull' | null;
}

export interface TweenValueOptions extends Timing {
  from?: number | string | null;
  to?: number | string | (number | string)[] | null;
  value?: number | string | (number | string)[] | null;
  $comment?: Json;
}

/** An end value, "+=n" and its like, a path, or {from, to}. */
export type TweenValue = number | string | (number | string)[] | TweenValueOptions;

export interface Tweenable {
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  frame?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  cornerRadius?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'crop.x'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'crop.y'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'crop.width'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'crop.height'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  x?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  y?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  rotation?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  depth?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scaleX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scaleY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  alpha?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scrollFactorX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scrollFactorY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  originX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  originY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  tint?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  angle?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scale?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  origin?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scrollFactor?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  displayWidth?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  displayHeight?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.width'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.height'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.radius'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.offsetX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.offsetY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.velocityX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.velocityY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.accelerationX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.accelerationY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.gravityX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.gravityY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.dragX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.dragY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.bounceX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.bounceY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.angularVelocity'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.maxVelocityX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.maxVelocityY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.maxSpeed'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.mass'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'body.frictionX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.acceleration'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.friction'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.maxSpeed'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.jumpSpeed'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.airJumps'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.coyoteTime'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.jumpBuffer'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'controller.speed'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'shadow.offsetX'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'shadow.offsetY'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'shadow.blur'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'shadow.color'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  blur?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  width?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  height?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  tilePositionX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  tilePositionY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  radius?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  fillColor?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  strokeColor?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  lineWidth?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  fontSize?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  color?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  wordWrapWidth?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  maxWidth?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  lineSpacing?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  stroke?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  strokeThickness?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  fontWeight?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  letterSpacing?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  maxLines?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  minFontSize?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  backgroundColor?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  padding?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'padding.x'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'padding.y'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'emitZone.x'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'emitZone.y'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'emitZone.width'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'emitZone.height'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  frequency?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  quantity?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  lifespan?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  speed?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  speedX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  speedY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  emitAngle?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  gravityX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  gravityY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  particleScale?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  particleAlpha?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  particleTint?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  particleRotate?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  startAngle?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  endAngle?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  leftWidth?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  rightWidth?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  topHeight?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  bottomHeight?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  left?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  v1?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  spanX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  v2?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  top?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  v3?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  spanY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  v4?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  cRe?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  x0?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  cIm?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  y0?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  red?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  c1?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  green?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  c2?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  blue?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  c3?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  maxIterations?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  paletteOffset?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  insideColor?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  centerRe?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  centerIm?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  zoomLog10?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  samples?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  palettePeriod?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  octaves?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  offsetX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  offsetY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  offsetZ?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scrollX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  scrollY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  zoom?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  lerp?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  followOffsetX?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  followOffsetY?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'bounds.x'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'bounds.y'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'bounds.width'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'bounds.height'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'deadzone.width'?: TweenValue | null;
  /** An end value, "+=n" and its like, a path, or {from, to}. */
  'deadzone.height'?: TweenValue | null;
}

export interface TweenProps extends Tweenable {
  $comment?: Json;
}

export interface Tween extends Timing, Tweenable {
  id?: string | null;
  /** An id, a group, "camera", or a list of them. */
  targets?: string | string[] | null;
  /** In milliseconds. */
  stagger?: number | null;
  /** The id of a path, which the targets move along. */
  path?: Json;
  rotateToPath?: boolean | null;
  props?: TweenProps | null;
  /** The links of a chain. */
  tweens?: Tween[] | null;
  /** How many more times; -1 for ever. */
  loop?: number | null;
  $comment?: Json;
}

export interface ObjectKeys extends CommonProperties, Drives {
  /** Letters, digits, - and _. */
  id?: string | null;
  group?: string | string[] | null;
  /** An entry of `prefabs` that supplies defaults. */
  prefab?: string | null;
  tweens?: Tween[] | null;
  children?: GameObject[] | null;
}

export interface SpriteObjectCrop {
  /** Default: 0. */
  x?: number | null;
  /** Default: 0. */
  y?: number | null;
  /** Default: 1000000000000000000. */
  width?: number | null;
  /** Default: 1000000000000000000. */
  height?: number | null;
  $comment?: Json;
}

export interface SpriteObject extends ObjectKeys {
  type: 'sprite' | 'image';
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  frame?: number | string | null;
  play?: string | null;
  fit?: string | null;
  /** Default: 0. */
  cornerRadius?: number | null;
  crop?: SpriteObjectCrop | null;
  $comment?: Json;
}

export interface TileSpriteObject extends ObjectKeys {
  type: 'tileSprite';
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  frame?: number | string | null;
  width?: number | null;
  height?: number | null;
  /** Default: 0. */
  tilePositionX?: number | null;
  /** Default: 0. */
  tilePositionY?: number | null;
  $comment?: Json;
}

export interface ContainerObject extends ObjectKeys {
  type: 'container';
  $comment?: Json;
}

export interface RectangleObject extends ObjectKeys {
  type: 'rectangle';
  /** Default: 128. */
  width?: number | null;
  /** Default: 128. */
  height?: number | null;
  /** Default: 0. */
  radius?: number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  fillColor?: string | number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  strokeColor?: string | number | null;
  /** Default: 1. */
  lineWidth?: number | null;
  lineCap?: string | null;
  lineJoin?: string | null;
  $comment?: Json;
}

export interface EllipseObject extends ObjectKeys {
  type: 'ellipse';
  /** Default: 128. */
  width?: number | null;
  /** Default: 128. */
  height?: number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  fillColor?: string | number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  strokeColor?: string | number | null;
  /** Default: 1. */
  lineWidth?: number | null;
  lineCap?: string | null;
  lineJoin?: string | null;
  $comment?: Json;
}

export interface CircleObject extends ObjectKeys {
  type: 'circle';
  /** Default: 128. */
  radius?: number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  fillColor?: string | number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  strokeColor?: string | number | null;
  /** Default: 1. */
  lineWidth?: number | null;
  lineCap?: string | null;
  lineJoin?: string | null;
  $comment?: Json;
}

export interface PolygonObject extends ObjectKeys {
  type: 'polygon';
  points?: number[][] | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  fillColor?: string | number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  strokeColor?: string | number | null;
  /** Default: 1. */
  lineWidth?: number | null;
  lineCap?: string | null;
  lineJoin?: string | null;
  $comment?: Json;
}

export interface LineObject extends ObjectKeys {
  type: 'line';
  points?: number[][] | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  fillColor?: string | number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  strokeColor?: string | number | null;
  /** Default: 1. */
  lineWidth?: number | null;
  lineCap?: string | null;
  lineJoin?: string | null;
  $comment?: Json;
}

/** A Tiled asset's name, or an inline map. */
export interface TileMapOptions {
  width?: number | null;
  height?: number | null;
  tiles?: (number | number[])[] | null;
  collision?: (number | number[])[] | null;
  $comment?: Json;
}

/** A Tiled asset's name, or an inline map. */
export type TileMap = string | TileMapOptions;

export interface TilePick {
  tiles?: number[] | null;
  layer?: string | null;
  property?: string | null;
  $comment?: Json;
}

export interface TilemapObject extends ObjectKeys {
  type: 'tilemap';
  /** A Tiled asset's name, or an inline map. */
  map?: TileMap | null;
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  layers?: string[] | null;
  /** From a Tiled object's class or name to a prefab. */
  spawn?: {[key: string]: string | null} | null;
  solid?: TilePick | null;
  oneWay?: TilePick | null;
  /** Default: true. */
  parallax?: boolean | null;
  /** Default: false. */
  shapes?: boolean | null;
  $comment?: Json;
}

export interface PaddingOptions {
  x?: number | null;
  y?: number | null;
  $comment?: Json;
}

export type Padding = number | PaddingOptions;

export interface TextObject extends ObjectKeys {
  type: 'text';
  text?: string | null;
  fontFamily?: string | string[] | null;
  /** Default: 16. */
  fontSize?: number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  color?: string | number | null;
  align?: string | null;
  /** Default: 0. */
  wordWrapWidth?: number | null;
  /** Default: 0. */
  maxWidth?: number | null;
  /** Default: 0. */
  lineSpacing?: number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  stroke?: string | number | null;
  /** Default: 0. */
  strokeThickness?: number | null;
  fontWeight?: number | string | null;
  fontStyle?: string | null;
  /** Default: 0. */
  letterSpacing?: number | null;
  /** Default: 0. */
  maxLines?: number | null;
  /** Default: 0. */
  minFontSize?: number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#00000000". */
  backgroundColor?: string | number | null;
  padding?: Padding | null;
  /** Default: 0. */
  cornerRadius?: number | null;
  $comment?: Json;
}

export interface ParticlesObjectEmitZone {
  /** Default: 0. */
  x?: number | null;
  /** Default: 0. */
  y?: number | null;
  /** Default: 0. */
  width?: number | null;
  /** Default: 0. */
  height?: number | null;
  $comment?: Json;
}

export interface Spread {
  min?: number | string | null;
  max?: number | string | null;
  start?: number | string | null;
  end?: number | string | null;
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
  frame?: number | string | null;
  /** Default: true. */
  emitting?: boolean | null;
  emitZone?: ParticlesObjectEmitZone | null;
  frequency?: VaryingNumber | null;
  quantity?: VaryingNumber | null;
  lifespan?: VaryingNumber | null;
  speed?: VaryingNumber | null;
  speedX?: VaryingNumber | null;
  speedY?: VaryingNumber | null;
  emitAngle?: VaryingNumber | null;
  gravityX?: VaryingNumber | null;
  gravityY?: VaryingNumber | null;
  particleScale?: VaryingNumber | null;
  particleAlpha?: VaryingNumber | null;
  particleTint?: VaryingColor | null;
  particleRotate?: VaryingNumber | null;
  /** Letters, digits, - and _. */
  follow?: string | null;
  $comment?: Json;
}

export interface ArcObject extends ObjectKeys {
  type: 'arc';
  /** Default: 128. */
  radius?: number | null;
  /** Default: 0. */
  startAngle?: number | null;
  /** Default: 360. */
  endAngle?: number | null;
  /** Default: false. */
  pie?: boolean | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  fillColor?: string | number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  strokeColor?: string | number | null;
  /** Default: 1. */
  lineWidth?: number | null;
  lineCap?: string | null;
  lineJoin?: string | null;
  $comment?: Json;
}

export interface PathObject extends ObjectKeys {
  type: 'path';
  /** SVG path data, such as "M0 0 L10 10". */
  d?: string | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". Default: "#ffffff". */
  fillColor?: string | number | null;
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  strokeColor?: string | number | null;
  /** Default: 1. */
  lineWidth?: number | null;
  lineCap?: string | null;
  lineJoin?: string | null;
  $comment?: Json;
}

export interface NinesliceObject extends ObjectKeys {
  type: 'nineslice';
  /** An asset, or the id of a generated texture. */
  texture?: string | null;
  frame?: number | string | null;
  width?: number | null;
  height?: number | null;
  /** Default: 10. */
  leftWidth?: number | null;
  /** Default: 10. */
  rightWidth?: number | null;
  /** Default: 0. */
  topHeight?: number | null;
  /** Default: 0. */
  bottomHeight?: number | null;
  $comment?: Json;
}

export interface FractalObject extends ObjectKeys {
  type: 'fractal';
  /** Default: 256. */
  width?: number | null;
  /** Default: 256. */
  height?: number | null;
  /** Default: -1.5. */
  left?: number | null;
  /** Default: -1.5. */
  v1?: number | null;
  /** Default: 3. */
  spanX?: number | null;
  /** Default: 3. */
  v2?: number | null;
  /** Default: -1. */
  top?: number | null;
  /** Default: -1. */
  v3?: number | null;
  /** Default: 2. */
  spanY?: number | null;
  /** Default: 2. */
  v4?: number | null;
  /** Default: -0.4. */
  cRe?: number | null;
  /** Default: -0.4. */
  x0?: number | null;
  /** Default: -0.6. */
  cIm?: number | null;
  /** Default: -0.6. */
  y0?: number | null;
  /** Default: 8. */
  red?: number | null;
  /** Default: 8. */
  c1?: number | null;
  /** Default: 5. */
  green?: number | null;
  /** Default: 5. */
  c2?: number | null;
  /** Default: 25. */
  blue?: number | null;
  /** Default: 25. */
  c3?: number | null;
  /** Default: 64. */
  maxIterations?: number | null;
  kind?: string | null;
  palette?: (string | number)[] | null;
  /** Default: 0. */
  paletteOffset?: number | null;
  /** "#rgb", "#rrggbb", "#rrggbbaa", "rgb(…)", "hsl(…)", a CSS name, or a number. */
  insideColor?: string | number | null;
  /** Default: false. */
  smooth?: boolean | null;
  /** A number, or a string of up to 400 digits. */
  centerRe?: number | string | null;
  /** A number, or a string of up to 400 digits. */
  centerIm?: number | string | null;
  zoomLog10?: number | null;
  /** Default: 1. */
  samples?: number | null;
  /** Default: 0. */
  palettePeriod?: number | null;
  resolution?: string | null;
  $comment?: Json;
}

export interface NoiseObject extends ObjectKeys {
  type: 'noise';
  /** Default: 256. */
  width?: number | null;
  /** Default: 256. */
  height?: number | null;
  /** Default: 4. */
  frequency?: number | null;
  /** Default: 4. */
  octaves?: number | null;
  /** Default: 0. */
  offsetX?: number | null;
  /** Default: 0. */
  offsetY?: number | null;
  /** Default: 0. */
  offsetZ?: number | null;
  palette?: (string | number)[] | null;
  $comment?: Json;
}

export interface PrefabObject extends ObjectKeys {
  texture?: Json;
  frame?: Json;
  play?: Json;
  fit?: Json;
  cornerRadius?: Json;
  crop?: Json;
  width?: Json;
  height?: Json;
  tilePositionX?: Json;
  tilePositionY?: Json;
  radius?: Json;
  fillColor?: Json;
  strokeColor?: Json;
  lineWidth?: Json;
  lineCap?: Json;
  lineJoin?: Json;
  points?: Json;
  map?: Json;
  layers?: Json;
  spawn?: Json;
  solid?: Json;
  oneWay?: Json;
  parallax?: Json;
  shapes?: Json;
  text?: Json;
  fontFamily?: Json;
  fontSize?: Json;
  color?: Json;
  align?: Json;
  wordWrapWidth?: Json;
  maxWidth?: Json;
  lineSpacing?: Json;
  stroke?: Json;
  strokeThickness?: Json;
  fontWeight?: Json;
  fontStyle?: Json;
  letterSpacing?: Json;
  maxLines?: Json;
  minFontSize?: Json;
  backgroundColor?: Json;
  padding?: Json;
  emitting?: Json;
  emitZone?: Json;
  frequency?: Json;
  quantity?: Json;
  lifespan?: Json;
  speed?: Json;
  speedX?: Json;
  speedY?: Json;
  emitAngle?: Json;
  gravityX?: Json;
  gravityY?: Json;
  particleScale?: Json;
  particleAlpha?: Json;
  particleTint?: Json;
  particleRotate?: Json;
  follow?: Json;
  startAngle?: Json;
  endAngle?: Json;
  pie?: Json;
  d?: Json;
  leftWidth?: Json;
  rightWidth?: Json;
  topHeight?: Json;
  bottomHeight?: Json;
  left?: Json;
  v1?: Json;
  spanX?: Json;
  v2?: Json;
  top?: Json;
  v3?: Json;
  spanY?: Json;
  v4?: Json;
  cRe?: Json;
  x0?: Json;
  cIm?: Json;
  y0?: Json;
  red?: Json;
  c1?: Json;
  green?: Json;
  c2?: Json;
  blue?: Json;
  c3?: Json;
  maxIterations?: Json;
  kind?: Json;
  palette?: Json;
  paletteOffset?: Json;
  insideColor?: Json;
  smooth?: Json;
  centerRe?: Json;
  centerIm?: Json;
  zoomLog10?: Json;
  samples?: Json;
  palettePeriod?: Json;
  resolution?: Json;
  octaves?: Json;
  offsetX?: Json;
  offsetY?: Json;
  offsetZ?: Json;
  $comment?: Json;
  type?: never;
}

export type GameObject = SpriteObject | TileSpriteObject | ContainerObject | RectangleObject | EllipseObject | CircleObject | PolygonObject | LineObject | TilemapObject | TextObject | ParticlesObject | ArcObject | PathObject | NinesliceObject | FractalObject | NoiseObject | PrefabObject;

export interface CameraBounds {
  /** Default: 0. */
  x?: number | null;
  /** Default: 0. */
  y?: number | null;
  width?: number | null;
  height?: number | null;
  $comment?: Json;
}

export interface CameraDeadzone {
  width?: number | null;
  height?: number | null;
  $comment?: Json;
}

export interface Camera extends Drives {
  /** Default: 0. */
  scrollX?: number | null;
  /** Default: 0. */
  scrollY?: number | null;
  /** Default: 1. */
  zoom?: number | null;
  /** Default: 0. */
  rotation?: number | null;
  /** Letters, digits, - and _. */
  follow?: string | null;
  /** Default: 1. */
  lerp?: number | null;
  /** Default: 0. */
  followOffsetX?: number | null;
  /** Default: 0. */
  followOffsetY?: number | null;
  bounds?: CameraBounds | null;
  deadzone?: CameraDeadzone | null;
  $comment?: Json;
}

export interface PhysicsGravity {
  x?: number | null;
  y?: number | null;
  $comment?: Json;
}

export interface PhysicsBounds {
  x?: number | null;
  y?: number | null;
  width?: number | null;
  height?: number | null;
  $comment?: Json;
}

export interface Physics {
  gravity?: PhysicsGravity | null;
  bounds?: PhysicsBounds | null;
  colliders?: (string | string[])[][] | null;
  overlaps?: (string | string[])[][] | null;
  $comment?: Json;
}

export type EventName = 'collide' | 'overlap' | 'worldbounds' | 'tweencomplete' | 'animationcomplete' | 'keydown' | 'keyup' | 'pointerdown' | 'pointerup' | 'spawn' | 'destroy' | 'sceneenter' | 'emit' | 'overlapend' | 'join' | 'leave' | 'message' | 'timer' | 'tick';

export interface InputCommandPointer {
  x?: number | null;
  y?: number | null;
  worldX?: number | null;
  worldY?: number | null;
  down?: boolean | null;
  $comment?: Json;
}

export interface InputCommand {
  do: 'input';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  keys?: {[key: string]: boolean | null} | null;
  pointer?: InputCommandPointer | null;
  axes?: {[key: string]: number | null} | null;
  /** Any JSON up to 1 KiB, for a `message` event. */
  message?: Json;
  player?: string | null;
  seq?: number | null;
  release?: boolean | null;
  $comment?: Json;
}

export interface Settable {
  texture?: Json;
  frame?: Json;
  play?: Json;
  fit?: Json;
  cornerRadius?: Json;
  crop?: Json;
  'crop.x'?: Json;
  'crop.y'?: Json;
  'crop.width'?: Json;
  'crop.height'?: Json;
  x?: Json;
  y?: Json;
  rotation?: Json;
  depth?: Json;
  scaleX?: Json;
  scaleY?: Json;
  alpha?: Json;
  scrollFactorX?: Json;
  scrollFactorY?: Json;
  originX?: Json;
  originY?: Json;
  visible?: Json;
  flipX?: Json;
  flipY?: Json;
  interactive?: Json;
  tint?: Json;
  blendMode?: Json;
  angle?: Json;
  scale?: Json;
  origin?: Json;
  scrollFactor?: Json;
  displayWidth?: Json;
  displayHeight?: Json;
  data?: Json;
  owner?: Json;
  body?: Json;
  'body.width'?: Json;
  'body.height'?: Json;
  'body.radius'?: Json;
  'body.offsetX'?: Json;
  'body.offsetY'?: Json;
  'body.velocityX'?: Json;
  'body.velocityY'?: Json;
  'body.accelerationX'?: Json;
  'body.accelerationY'?: Json;
  'body.gravityX'?: Json;
  'body.gravityY'?: Json;
  'body.dragX'?: Json;
  'body.dragY'?: Json;
  'body.bounceX'?: Json;
  'body.bounceY'?: Json;
  'body.angularVelocity'?: Json;
  'body.maxVelocityX'?: Json;
  'body.maxVelocityY'?: Json;
  'body.maxSpeed'?: Json;
  'body.mass'?: Json;
  'body.frictionX'?: Json;
  'body.enable'?: Json;
  'body.allowGravity'?: Json;
  'body.pushable'?: Json;
  'body.collideTiles'?: Json;
  'body.static'?: Json;
  'body.immovable'?: Json;
  'body.useDamping'?: Json;
  'body.collideWorldBounds'?: Json;
  'body.directControl'?: Json;
  'body.oneWay'?: Json;
  controller?: Json;
  'controller.player'?: Json;
  'controller.keys.left'?: Json;
  'controller.keys.right'?: Json;
  'controller.animations.idle'?: Json;
  'controller.keys.jump'?: Json;
  'controller.animations.run'?: Json;
  'controller.animations.jump'?: Json;
  'controller.animations.fall'?: Json;
  'controller.acceleration'?: Json;
  'controller.friction'?: Json;
  'controller.maxSpeed'?: Json;
  'controller.jumpSpeed'?: Json;
  'controller.airJumps'?: Json;
  'controller.coyoteTime'?: Json;
  'controller.jumpBuffer'?: Json;
  'controller.keys.up'?: Json;
  'controller.keys.down'?: Json;
  'controller.animations.left'?: Json;
  'controller.animations.right'?: Json;
  'controller.animations.up'?: Json;
  'controller.animations.down'?: Json;
  'controller.speed'?: Json;
  'controller.enable'?: Json;
  mask?: Json;
  invertMask?: Json;
  shadow?: Json;
  'shadow.offsetX'?: Json;
  'shadow.offsetY'?: Json;
  'shadow.blur'?: Json;
  'shadow.color'?: Json;
  blur?: Json;
  flatten?: Json;
  ignoreCamera?: Json;
  width?: Json;
  height?: Json;
  tilePositionX?: Json;
  tilePositionY?: Json;
  radius?: Json;
  fillColor?: Json;
  strokeColor?: Json;
  lineWidth?: Json;
  lineCap?: Json;
  lineJoin?: Json;
  points?: Json;
  parallax?: Json;
  text?: Json;
  fontFamily?: Json;
  fontSize?: Json;
  color?: Json;
  align?: Json;
  wordWrapWidth?: Json;
  maxWidth?: Json;
  lineSpacing?: Json;
  stroke?: Json;
  strokeThickness?: Json;
  fontWeight?: Json;
  fontStyle?: Json;
  letterSpacing?: Json;
  maxLines?: Json;
  minFontSize?: Json;
  backgroundColor?: Json;
  padding?: Json;
  'padding.x'?: Json;
  'padding.y'?: Json;
  emitting?: Json;
  emitZone?: Json;
  'emitZone.x'?: Json;
  'emitZone.y'?: Json;
  'emitZone.width'?: Json;
  'emitZone.height'?: Json;
  frequency?: Json;
  quantity?: Json;
  lifespan?: Json;
  speed?: Json;
  speedX?: Json;
  speedY?: Json;
  emitAngle?: Json;
  gravityX?: Json;
  gravityY?: Json;
  particleScale?: Json;
  particleAlpha?: Json;
  particleTint?: Json;
  particleRotate?: Json;
  follow?: Json;
  startAngle?: Json;
  endAngle?: Json;
  pie?: Json;
  d?: Json;
  leftWidth?: Json;
  rightWidth?: Json;
  topHeight?: Json;
  bottomHeight?: Json;
  left?: Json;
  v1?: Json;
  spanX?: Json;
  v2?: Json;
  top?: Json;
  v3?: Json;
  spanY?: Json;
  v4?: Json;
  cRe?: Json;
  x0?: Json;
  cIm?: Json;
  y0?: Json;
  red?: Json;
  c1?: Json;
  green?: Json;
  c2?: Json;
  blue?: Json;
  c3?: Json;
  maxIterations?: Json;
  kind?: Json;
  palette?: Json;
  paletteOffset?: Json;
  insideColor?: Json;
  smooth?: Json;
  centerRe?: Json;
  centerIm?: Json;
  zoomLog10?: Json;
  samples?: Json;
  palettePeriod?: Json;
  resolution?: Json;
  octaves?: Json;
  offsetX?: Json;
  offsetY?: Json;
  offsetZ?: Json;
  scrollX?: Json;
  scrollY?: Json;
  zoom?: Json;
  lerp?: Json;
  followOffsetX?: Json;
  followOffsetY?: Json;
  bounds?: Json;
  'bounds.x'?: Json;
  'bounds.y'?: Json;
  'bounds.width'?: Json;
  'bounds.height'?: Json;
  deadzone?: Json;
  'deadzone.width'?: Json;
  'deadzone.height'?: Json;
}

export interface SetCommandProps extends Settable, Drives {
  $comment?: Json;
  [key: string]: unknown;
}

export interface SetCommand {
  do: 'set';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** An id, a group, "camera", or a list of them. */
  target?: string | string[] | null;
  props: SetCommandProps;
  $comment?: Json;
}

export interface SpawnCommand {
  do: 'spawn';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  object: GameObject;
  /** An id, a group, "camera", or a list of them. */
  parent?: string | string[] | null;
  $comment?: Json;
}

export interface DestroyCommand {
  do: 'destroy';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** An id, a group, "camera", or a list of them. */
  target: string | string[];
  $comment?: Json;
}

export interface PlayCommand {
  do: 'play';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** An id, a group, "camera", or a list of them. */
  target: string | string[];
  animation?: string | null;
  $comment?: Json;
}

export interface TweenCommand {
  do: 'tween';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  tween: Tween;
  $comment?: Json;
}

export interface StopTweenCommand {
  do: 'stopTween';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  id?: string | null;
  /** An id, a group, "camera", or a list of them. */
  target?: string | string[] | null;
  $comment?: Json;
}

export interface SetTileCommand {
  do: 'setTile';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** An id, a group, "camera", or a list of them. */
  target: string | string[];
  column: number;
  row: number;
  tile?: number | null;
  collision?: 0 | 1 | 2 | null;
  layer?: string | null;
  $comment?: Json;
}

export interface ExplodeCommand {
  do: 'explode';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** An id, a group, "camera", or a list of them. */
  target: string | string[];
  count?: number | null;
  $comment?: Json;
}

export interface GoToSceneCommandTransition {
  type: 'crossfade' | 'slide';
  /** In milliseconds. Default: 1000. */
  duration?: number | null;
  side?: 'right' | 'left' | 'up' | 'down' | null;
  $comment?: Json;
}

export interface GoToSceneCommand {
  do: 'goToScene';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  scene: string;
  restart?: boolean | null;
  transition?: GoToSceneCommandTransition | null;
  $comment?: Json;
}

export interface ShakeCommand {
  do: 'shake';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** In milliseconds. Default: 100. */
  duration?: number | null;
  /** Default: 0.05. */
  intensity?: number | null;
  $comment?: Json;
}

export interface FlashCommand {
  do: 'flash';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** In milliseconds. Default: 250. */
  duration?: number | null;
  /** "#rgb", "#rrggbb", "#rrggbbaa", "rgb(…)", "hsl(…)", a CSS name, or a number. Default: "white". */
  color?: string | number | null;
  $comment?: Json;
}

export interface FadeCommand {
  do: 'fade';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  /** In milliseconds. Default: 1000. */
  duration?: number | null;
  /** "#rgb", "#rrggbb", "#rrggbbaa", "rgb(…)", "hsl(…)", a CSS name, or a number. Default: "black". */
  color?: string | number | null;
  /** Default: true. */
  out?: boolean | null;
  $comment?: Json;
}

export interface PauseCommand {
  do: 'pause' | 'resume' | 'togglePause';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  $comment?: Json;
}

export interface JoinCommand {
  do: 'join' | 'disconnect' | 'leave';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  player?: string | null;
  $comment?: Json;
}

export interface CallCommand {
  do: 'call';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  name: string;
  args?: Json[] | null;
  $comment?: Json;
}

export interface EmitCommand {
  do: 'emit';
  /** In milliseconds. */
  at?: number | null;
  tick?: number | null;
  name: string;
  /** Any JSON of your own. */
  data?: Json;
  /** Of signed links, only these players' get the event. */
  to?: string | string[] | null;
  $comment?: Json;
}

export type Command = InputCommand | SetCommand | SpawnCommand | DestroyCommand | PlayCommand | TweenCommand | StopTweenCommand | SetTileCommand | ExplodeCommand | GoToSceneCommand | ShakeCommand | FlashCommand | FadeCommand | PauseCommand | JoinCommand | CallCommand | EmitCommand;

export interface RuleIf {
  eq?: Json;
  ne?: Json;
  lt?: number | null;
  lte?: number | null;
  gt?: number | null;
  gte?: number | null;
  $comment?: Json;
}

export interface Rule {
  on: EventName;
  commands?: Command[] | null;
  once?: boolean | null;
  /** With tick or timer: runs for each member, as $a. */
  each?: string | string[] | null;
  /** Lua statements, after the commands. They see a, b and event. */
  run?: string | string[] | null;
  /** A Lua expression, or tests such as {"$a.data.score": {"gte": 10}}. */
  if?: {[key: string]: RuleIf | null} | string | string[] | null;
  /** An id, a group, "camera", or a list of them. */
  a?: string | string[] | null;
  /** An id, a group, "camera", or a list of them. */
  b?: string | string[] | null;
  side?: 'up' | 'down' | 'left' | 'right' | null;
  column?: number | null;
  row?: number | null;
  id?: string | null;
  animation?: string | null;
  key?: string | null;
  player?: string | null;
  scene?: string | null;
  name?: string | null;
  x?: number | null;
  y?: number | null;
  /** Any JSON of your own. */
  data?: Json;
  /** In milliseconds. */
  after?: number | null;
  /** In milliseconds. */
  every?: number | null;
  $comment?: Json;
}

export interface SceneKeys {
  /** A colour, or CSS's "linear-gradient(…)", "radial-gradient(…)" or "conic-gradient(…)". */
  background?: string | number | null;
  objects?: GameObject[] | null;
  tweens?: Tween[] | null;
  camera?: Camera | null;
  physics?: Physics | null;
  rules?: Rule[] | null;
}

export interface DocumentScripts {
  /** Lua, as a string or a list of lines. */
  code: string | string[];
  $comment?: Json;
}

/** A session logs join, disconnect and leave as its players' sockets open and close. */
export interface DocumentPresence {
  /** Real time without a socket, after which a player leaves. Default: 10000. */
  linger?: number | null;
  $comment?: Json;
}

export interface AssetOptions {
  type?: 'image' | 'animated' | 'spritesheet' | 'atlas' | 'tiled' | 'font' | null;
  /** A path, a data: URI or a sha256: id. */
  src: string;
  /** In place of the image that an atlas names. */
  image?: string | null;
  /** In place of what pixelArt says. */
  filter?: 'linear' | 'nearest' | null;
  frameWidth?: number | null;
  frameHeight?: number | null;
  margin?: number | null;
  spacing?: number | null;
  $comment?: Json;
}

export type Asset = string | AssetOptions;

export interface AnimationSpecFrames {
  start?: number | null;
  end?: number | null;
  prefix?: string | null;
  suffix?: string | null;
  zeroPad?: number | null;
  $comment?: Json;
}

export interface AnimationSpec {
  /** An asset, or the id of a generated texture. */
  texture: string;
  frames?: (number | string)[] | AnimationSpecFrames | string | null;
  /** Default: 24. */
  frameRate?: number | null;
  /** How many more times; -1 for ever. */
  repeat?: number | null;
  yoyo?: boolean | null;
  /** In milliseconds. */
  delay?: number | null;
  /** In milliseconds. */
  repeatDelay?: number | null;
  $comment?: Json;
}

export interface DocumentScenes extends SceneKeys {
  $comment?: Json;
}

export interface Document extends SceneKeys {
  version?: 1 | null;
  /** Of the view, in pixels. Default: 800. */
  width?: number | null;
  /** Of the view, in pixels. Default: 600. */
  height?: number | null;
  /** Default: 60. */
  tickRate?: number | null;
  /** Nearest sampling, and whole pixels. Default: false. */
  pixelArt?: boolean | null;
  /** In a session's replay: the engine that began it. */
  engine?: number | null;
  /** Default: 0. */
  seed?: number | string | null;
  /** The world's own JSON, shared by all scenes. */
  data?: {[key: string]: Json} | null;
  /** Lua that runs once, to define functions and constants: each a path, or {code}. */
  scripts?: (string | DocumentScripts)[] | null;
  /** A session logs join, disconnect and leave as its players' sockets open and close. */
  presence?: DocumentPresence | null;
  /** Ids and groups that only a script or a step spawns. */
  names?: string[] | null;
  assets?: {[key: string]: Asset | null} | null;
  /** From a path to a data: URI or a sha256: id. */
  files?: {[key: string]: string | null} | null;
  animations?: {[key: string]: AnimationSpec | null} | null;
  prefabs?: {[key: string]: GameObject | null} | null;
  scenes?: {[key: string]: DocumentScenes | null} | null;
  /** The first scene to run. */
  start?: string | null;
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
  controller?: ObjectStateController;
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
