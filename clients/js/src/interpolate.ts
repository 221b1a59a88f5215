// The world between two of its states, for drawing.
import type {CameraState, ObjectState, State} from './schema.js';

// Whatever else an object has, such as its `frame`, `depth` and `data`, changes in steps.
const GLIDING = [
  'x', 'y', 'scaleX', 'scaleY', 'alpha', 'width', 'height', 'radius', 'displayWidth', 'displayHeight',
  'tilePositionX', 'tilePositionY', 'scrollX', 'scrollY', 'zoom',
];

const TURN = 2 * Math.PI;

function mix<T extends ObjectState | CameraState>(before: T, after: T, share: number): T {
  const mixed = {...before} as Record<string, unknown>;
  for (const key of [...GLIDING, 'rotation']) {
    const from = mixed[key], to = (after as Record<string, unknown>)[key];
    if (typeof from !== 'number' || typeof to !== 'number') continue;
    const turns = key === 'rotation' ? Math.round((to - from) / TURN) : 0;
    mixed[key] = from + (to - from - turns * TURN) * share;
  }
  return mixed as T;
}

const speedOf = ({body}: ObjectState) => Math.hypot(body?.velocityX ?? 0, body?.velocityY ?? 0);

/**
 * The world at `time`, between the times of two states. It is `before`, with places, sizes, angles and alphas moved
 * towards `after`. An object stays put if it was spawned anew, hidden or given another parent, or would have to move
 * faster than both `maxSpeed` (in pixels a second) and its body: it has been put somewhere else, and did not travel.
 */
export function interpolate(before: State, after: State, time: number, maxSpeed = 2000): State {
  if (time >= after.time) return after;
  const between = after.events.filter(({tick}) => tick > before.tick);
  if (time <= before.time || before.scene !== after.scene || between.some(({type}) => type === 'sceneenter')) return before;

  const share = (time - before.time) / (after.time - before.time), seconds = (after.time - before.time) / 1000;
  const reborn = new Set(between.filter(({type}) => type === 'spawn' || type === 'destroy').map(({a}) => a));
  const objects = Object.entries(before.objects).map(([id, from]) => {
    const to = Object.hasOwn(after.objects, id) ? after.objects[id] : undefined;
    if (!to || to === from || reborn.has(id) || from.parent !== to.parent || from.visible !== to.visible) return [id, from];
    const distance = Math.hypot((to.x ?? 0) - (from.x ?? 0), (to.y ?? 0) - (from.y ?? 0));
    return [id, distance > seconds * Math.max(maxSpeed, 2 * speedOf(from), 2 * speedOf(to)) ? from : mix(from, to, share)];
  });
  const {camera} = before;
  const isCut = Math.hypot(after.camera.scrollX - camera.scrollX, after.camera.scrollY - camera.scrollY) > seconds * maxSpeed;
  return {...before, time, camera: isCut ? camera : mix(camera, after.camera, share), objects: Object.fromEntries(objects)};
}
