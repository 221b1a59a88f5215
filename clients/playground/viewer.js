// Shows a scene: one tick of it, its timeline playing, or a live session.
// Only the user changes the mode. A mistake leaves the last good scene running, or waits for the next edit.
import {Problem, request, requestJson, requestWhole} from './api.js';
import {wantsOf} from './controls.js';
import {ask, notify} from './dialogs.js';
import {byId, coalesced, sleep} from './dom.js';
import {freeName} from './files.js';
import {forgetPrintsFrom, showState} from './inspector.js';
import {Session} from './live.js';
import {picture, setWaiting, showPicture, showStale} from './screen.js';
import {followFrames, followStates, statesOf} from './streams.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {'still' | 'play' | 'live'} Mode
 */

const ADD_PLAYER = ''; // No player has an empty name.

const timeline = byId('timeline', HTMLInputElement);
const length = byId('length', HTMLSelectElement);
const players = byId('players', HTMLSelectElement);
const views = byId('views', HTMLSelectElement);
const panel = byId('view', HTMLElement);
const buttons = {play: byId('play', HTMLButtonElement), live: byId('live', HTMLButtonElement)};

/** @type {Mode} */
let mode = 'still';
/** @type {Scene} What is shown. */
let scene;
/** @type {Scene} The newest text, which in Play and Live is shown only if it has no mistake. */
let edited;
/** @type {Promise<Session> | undefined} */
let session;
let sessionLife = new AbortController();
let activity = new AbortController();
/** @type {string[]} The players that the user has added. */
let guests = [];
let player = '';
/** @type {typeof picture} What was on the screen when this project was opened. */
let inherited;
/** @type {(mistakes: import('./api.js').Mistake[]) => void} */
let report;

export const lengthInTicks = () => Number(timeline.max);
const viewQuery = () => views.value ? `&${new URLSearchParams({view: views.value, player})}` : '';

/** @param {unknown} error */
const reportError = (error) => report(error instanceof Problem ? error.mistakes : [{detail: Object(error).message}]);

/** @param {number} tick */
function showPosition(tick) {
  byId('position', HTMLOutputElement).value = `${(tick / scene.tickRate).toFixed(2)} s`;
}

/** Fills the menus of players and views. */
function showSeats() {
  const {value} = scene;
  if (!value) return;
  const recorded = [value.timeline].flat().map((command) => command?.player).filter((name) => typeof name === 'string');
  const {players: controlled, takesJoins} = wantsOf(scene);
  const isOpen = takesJoins && !scene.source.includes('players.default') && controlled.length === 0; // Anyone may join, under any name.
  const known = isOpen ? [...mode === 'live' ? [] : recorded, 'you'] : [...controlled, ...recorded];
  const names = [...new Set([...known.length > 0 ? known : ['default'], ...guests])];
  if (!names.includes(player)) [player] = names;
  players.replaceChildren(...names.map((name) => new Option(`Player: ${name}`, name, false, name === player)));
  if (mode === 'live') players.add(new Option('Add a player…', ADD_PLAYER));

  const viewNames = Object.keys(value.views ?? {});
  const chosen = views.value;
  views.replaceChildren(new Option('View: everything', ''), ...viewNames.map((name) => new Option(`View: ${name}`, name, false, name === chosen)));
  views.hidden = viewNames.length === 0;
  players.hidden = mode === 'live' ? names.length === 1 && !takesJoins && views.hidden : !views.value;
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function showStill(signal) {
  const [tick, view, shown] = [timeline.valueAsNumber, viewQuery(), scene];
  const options = {body: shown.body, signal};
  const {blob, headers} = await requestWhole(`v1/frame?tick=${tick}${view}`, options);
  const spent = [...(headers.get('Server-Timing') ?? '').matchAll(/dur=([\d.]+)/g)].reduce((sum, [, ms]) => sum + Number(ms), 0);
  const missing = headers.get('Flipbook-Warning');
  showPicture({blob, tick, scene: shown, view, note: `${spent.toFixed(1)} ms${missing ? ` · ${missing}` : ''}`});
  report([]);
  if (tick !== timeline.valueAsNumber) return; // The timeline is being dragged.

  // A lone state has only its own tick's events. The second of two has all since the first.
  const states = [];
  if (tick > 0 && shown.prints) {
    const response = await request(`v1/states?toTick=${tick + 1}&every=${tick}${view}`, options);
    for await (const state of statesOf(response)) states.push(state);
  } else {
    states.push(await requestJson(`v1/state?tick=${tick}${view}`, options));
  }
  forgetPrintsFrom(0);
  states.forEach(showState);
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function play(signal) {
  const [view, end, shown] = [viewQuery(), lengthInTicks(), scene];
  const {body, tickRate} = shown;
  for (let from = timeline.valueAsNumber % end; ; from = 0) {
    let [nextFrame, nextState] = [from, from];
    /** @type {(output: string, tick: number, fps: number) => string | undefined} */
    const path = (output, tick, fps) => tick < end ? `v1/${output}?fromTick=${tick}&toTick=${end}&fps=${fps}&pace=realtime${view}` : undefined;
    forgetPrintsFrom(from);
    await Promise.all([
      followFrames((fps, lateTicks) => path('frames', nextFrame += lateTicks, fps), {body, tickRate, signal}, (frame) => {
        nextFrame = frame.tick + 1;
        timeline.value = String(frame.tick);
        showPosition(frame.tick);
        showPicture({...frame, scene: shown, view});
      }),
      followStates(() => path('states', Math.max(nextState, nextFrame - Math.ceil(tickRate)), shown.stateRate), {body, signal}, (state) => {
        nextState = state.tick + 1;
        showState(state);
      }),
    ]);
  }
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function playLive(signal) {
  if (!session) forgetPrintsFrom(0);
  const running = await (session ??= Session.create(scene, sessionLife.signal));
  signal.throwIfAborted();
  await running.play({player, view: viewQuery()}, {
    frame(frame) {
      showPosition(frame.tick);
      showPicture(frame);
    },
    state: showState,
    refused: reportError,
  }, signal).catch((error) => {
    if (error.status !== 404 && error.status !== 410) throw error;
  });
  await sleep(200);
  signal.throwIfAborted();
  notify('The server has lost the session, so the game starts again.');
  restart();
}

/** @type {(work: (signal: AbortSignal) => Promise<void>) => Promise<void>} Shows a failure, unless the viewer has moved on. */
async function attempt(work) {
  const {signal} = activity;
  setWaiting(true);
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    activity.abort();
    activity = new AbortController();
    const isForeign = picture === inherited;
    if (isForeign) showState({tick: 0, events: []});
    showStale(isForeign);
    reportError(error);
  }
}

const fetchStill = coalesced(async () => {
  if (mode === 'still') await attempt(showStill);
});

/** Shows the scene as the controls now stand. A session goes on. */
function resume() {
  activity.abort();
  activity = new AbortController();
  showSeats();
  timeline.max = String(Math.round(Number(length.value) * scene.tickRate));
  showPosition(timeline.valueAsNumber);
  if (mode === 'still') fetchStill();
  else attempt(mode === 'play' ? play : playLive);
}

function restart() {
  sessionLife.abort();
  [session, sessionLife] = [undefined, new AbortController()];
  resume();
}

/** @param {Mode} next */
function enter(next) {
  [mode, scene] = [next, edited];
  for (const [name, button] of Object.entries(buttons)) button.ariaPressed = String(mode === name);
  buttons.play.textContent = mode === 'play' ? 'Pause' : 'Play';
  buttons.live.textContent = mode === 'live' ? 'Stop' : 'Live';
  panel.classList.toggle('live', mode === 'live');
  report([]);
  restart();
}

/** @param {Scene} next Another project's. */
export function showAnother(next) {
  [edited, guests, player, timeline.value, views.value] = [next, [], '', '0', ''];
  inherited = picture;
  forgetPrintsFrom(0);
  enter(mode === 'play' ? 'play' : 'still');
}

/** @param {Scene} next An edit of the scene that is shown. */
export async function showEdit(next) {
  edited = next;
  try {
    if (mode !== 'still') await request('v1/check', {body: next.body});
  } catch (error) {
    if (next === edited) reportError(error);
    return;
  }
  if (next !== edited) return;
  scene = next;
  if (mode !== 'still') report([]);
  restart();
}

/** @param {typeof report} listener */
export function onMistakes(listener) {
  report = listener;
}

function focusPicture() {
  if (mode === 'live') byId('canvas', HTMLElement).focus({preventScroll: true});
}

buttons.play.onclick = () => enter(mode === 'play' ? 'still' : 'play');
// Turning a phone during a game brings the picture back into view.
matchMedia('(orientation: landscape)').onchange = () => mode === 'live' && window.scrollTo(0, 0);
buttons.live.onclick = () => {
  // A game with views is meant to be played through one.
  if (mode !== 'live' && !views.value && views.length > 1) views.selectedIndex = 1;
  enter(mode === 'live' ? 'still' : 'live');
  window.scrollTo(0, 0);
  focusPicture();
};
byId('again', HTMLElement).onclick = () => {
  enter('live');
  focusPicture();
};
length.onchange = resume;
views.onchange = () => {
  resume();
  focusPicture();
};
players.onchange = async () => {
  const isTaken = (/** @type {string} */ name) => [...players.options].some(({value}) => value === name);
  const name = players.value === ADD_PLAYER ? await ask('The name of the player', freeName('guest', isTaken)) : players.value;
  if (name && !isTaken(name)) guests.push(name);
  player = name || player;
  resume();
  focusPicture();
};
timeline.oninput = () => {
  if (mode !== 'still') return enter('still');
  showPosition(timeline.valueAsNumber);
  fetchStill();
};
byId('rows', HTMLElement).onclick = (event) => event.detail > 0 && getSelection()?.isCollapsed && focusPicture();
