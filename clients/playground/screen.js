// The canvas and the line under it. Frames that come while one is being decoded give way to the newest.
import {byId, coalesced} from './dom.js';

/**
 * @typedef {object} Origin What a frame is a picture of.
 * @property {import('./scene.js').Scene} scene
 * @property {string} view The parameters that choose a view, each after an `&`.
 * @property {() => Promise<import('./scene.js').Scene>} [replay] In Live: the scene with the input so far.
 *
 * @typedef {import('./streams.js').Frame & Origin & {note?: string}} Picture
 */

const SLOW_MS = 300;

const canvas = byId('canvas', HTMLCanvasElement);
const view = byId('view', HTMLElement);
/** @type {Picture} */
let newest;
/** @type {Picture | undefined} What is on the screen. */
export let picture;
let slowTimer = 0;

const draw = coalesced(async () => {
  const next = newest;
  const bitmap = await createImageBitmap(next.blob);
  const {width, height} = bitmap;
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, {width, height});
    view.style.setProperty('--shape', `${width} / ${height}`);
  }
  canvas.getContext('2d')?.clearRect(0, 0, width, height);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  bitmap.close();
  picture = next;
  canvas.classList.toggle('crisp', next.scene.value?.pixelArt === true && canvas.clientWidth * devicePixelRatio > width);
  byId('status', HTMLElement).textContent =
    [`${width} × ${height}`, `tick ${next.tick}`, `${(next.blob.size / 1000).toFixed(1)} kB`, next.note].filter(Boolean).join(' · ');
});

/** @param {boolean} isWaiting For a picture. A wait that lasts is shown as loading. */
export function setWaiting(isWaiting) {
  if (isWaiting) {
    slowTimer ||= setTimeout(() => (view.ariaBusy = 'true'), SLOW_MS);
  } else if (slowTimer) {
    clearTimeout(slowTimer);
    [slowTimer, view.ariaBusy] = [0, 'false'];
  }
}

/** @param {Picture} next */
export function showPicture(next) {
  newest = next;
  setWaiting(false);
  view.classList.remove('stale');
  draw();
}

/** @param {boolean} isForeign Dims the picture, which is no longer that of the text; or clears another project's. */
export function showStale(isForeign) {
  setWaiting(false);
  if (isForeign) {
    canvas.getContext('2d')?.clearRect(0, 0, canvas.width, canvas.height);
    byId('status', HTMLElement).textContent = '';
    picture = undefined;
  }
  view.classList.add('stale');
}
