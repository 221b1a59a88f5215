// Shows a project: one tick of it, its timeline playing, or a live session.
import {frames, Problem, request} from './api.js';
import {byId, coalesced} from './dom.js';
import {showMistakes} from './editor.js';
import {showState} from './inspector.js';
import {playLive} from './live.js';

const canvas = byId('canvas', HTMLCanvasElement);
const timeline = byId('timeline', HTMLInputElement);
const length = byId('length', HTMLSelectElement);
const status = byId('status', HTMLElement);
const view = byId('view', HTMLElement);
const buttons = {play: byId('play', HTMLButtonElement), live: byId('live', HTMLButtonElement)};

/** @typedef {'still' | 'play' | 'live'} Mode */
/** @type {Mode} */
let mode = 'still';
/** @type {import('./project.js').Project} */
let project;
let activity = new AbortController();
/** @type {import('./api.js').Frame} */
let newestFrame;
let stateShownAt = 0;

export const currentTick = () => timeline.valueAsNumber;
export const endTick = () => Number(timeline.max);

/** @param {unknown} error */
export function showError(error) {
  const detail = error instanceof TypeError ? 'The server cannot be reached.' : Object(error).message;
  showMistakes(error instanceof Problem ? error.mistakes : [{detail}]);
}

/** @param {number} tick */
function showPosition(tick) {
  byId('position', HTMLOutputElement).value = `${(tick / project.tickRate).toFixed(2)} s`;
}

/** Whether the inspector, which nobody reads at 60 states a second, is due another. */
function isStateDue() {
  if (performance.now() - stateShownAt < 200) return false;
  stateShownAt = performance.now();
  return true;
}

const draw = coalesced(async () => {
  const {blob} = newestFrame;
  const bitmap = await createImageBitmap(blob);
  const {width, height} = bitmap;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  canvas.getContext('2d')?.clearRect(0, 0, width, height);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  bitmap.close();
  canvas.classList.toggle('crisp', project.value?.pixelArt === true && canvas.clientWidth * devicePixelRatio > width);
  view.style.setProperty('--shape', `${width} / ${height}`);
  view.classList.remove('stale');
  status.textContent = `${width} × ${height}, ${(blob.size / 1000).toFixed(1)} kB${newestFrame.note ?? ''}`;
});

/** @param {import('./api.js').Frame} frame */
function showFrame(frame) {
  newestFrame = frame;
  draw();
}

/** Runs `work`, and shows its failure unless the viewer has moved on. */
const guarded = (/** @type {(signal: AbortSignal) => Promise<void>} */ work) => async () => {
  const {signal} = activity;
  await work(signal).catch((error) => fail(error, signal));
};

const fetchState = coalesced(guarded(async (signal) => {
  showState(await (await request(`v1/state?tick=${currentTick()}`, {body: project.body, signal})).json());
}));

const fetchStill = coalesced(guarded(async (signal) => {
  if (mode !== 'still') return;
  const tick = currentTick();
  const response = await request(`v1/frame?tick=${tick}`, {body: project.body, signal});
  const timing = (response.headers.get('Server-Timing') ?? '')
    .replace(/;dur=([\d.]+)/g, (_, ms) => ` ${Number(ms).toFixed(1)}`);
  const notes = [`tick ${tick}`, timing && `${timing} ms`, response.headers.get('Flipbook-Warning')].filter(Boolean);
  showFrame({blob: await response.blob(), note: notes.map((note) => ` · ${note}`).join('')});
  showMistakes([]);
  fetchState();
}));

const play = guarded(async (signal) => {
  for (let from = currentTick() % endTick(); ; from = 0) {
    const query = `fromTick=${from}&toTick=${endTick()}&fps=${Math.min(60, project.tickRate)}&pace=realtime`;
    const response = await request(`v1/frames?${query}`, {body: project.body, signal});
    showMistakes([]);
    for await (const frame of frames(response)) {
      signal.throwIfAborted();
      timeline.value = String(frame.tick);
      showPosition(currentTick());
      showFrame(frame);
      if (isStateDue()) fetchState();
    }
  }
});

const live = guarded(async (signal) => {
  // The session's own complaints would point into the copy that it is sent, and not at the text.
  await request('v1/check', {body: project.body, signal});
  showMistakes([]);
  await playLive(project, {
    frame: showFrame,
    state(state) {
      showPosition(state.tick);
      if (isStateDue()) showState(state);
    },
    ended: (error) => fail(error ?? new Error('The session has ended.'), signal),
  }, signal);
});

/** @param {Mode} next */
function enter(next) {
  activity.abort();
  activity = new AbortController();
  mode = next;
  for (const [name, button] of Object.entries(buttons)) button.ariaPressed = String(mode === name);
  buttons.play.textContent = mode === 'play' ? 'Pause' : 'Play';
  buttons.live.textContent = mode === 'live' ? 'Stop' : 'Live';
  view.classList.toggle('live', mode === 'live');
}

/** @type {(error: unknown, signal: AbortSignal) => void} */
function fail(error, signal) {
  if (signal.aborted) return;
  enter('still');
  view.classList.add('stale');
  showError(error);
}

/** @param {Mode} next */
function start(next) {
  enter(next);
  timeline.max = String(Math.round(Number(length.value) * project.tickRate));
  showPosition(currentTick());
  ({still: fetchStill, play, live})[mode]();
}

/**
 * @param {import('./project.js').Project} next
 * @param {boolean} isAnother It is not an edit of the one that is shown.
 */
export function show(next, isAnother) {
  project = next;
  if (isAnother) timeline.value = '0';
  start(mode === 'play' ? 'play' : 'still');
}

buttons.play.onclick = () => start(mode === 'play' ? 'still' : 'play');
buttons.live.onclick = () => start(mode === 'live' ? 'still' : 'live');
length.onchange = () => start(mode);
timeline.oninput = () => {
  if (mode !== 'still') enter('still');
  showPosition(currentTick());
  fetchStill();
};
