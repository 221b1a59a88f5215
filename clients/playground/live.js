// A realtime session of the open document, played with the keyboard and the pointer.
import {frames, Problem, request, token} from './api.js';
import {byId} from './dom.js';

/**
 * @typedef {object} Screen
 * @property {(frame: import('./api.js').Frame) => void} frame
 * @property {(state: {tick: number}) => void} state
 * @property {(error: unknown) => void} ended With the reason, if there is one.
 *
 * @typedef {(path: string, screen: Screen, signal: AbortSignal) => (step: string) => void} Link
 */

/** @type {Link} */
function linkBySocket(path, screen, signal) {
  const socket = new WebSocket(new URL(`${path}/socket?frames=true`, location.href).href.replace(/^http/, 'ws'));
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
  signal.addEventListener('abort', () => socket.close());
  socket.addEventListener('close', () => screen.ended(new Error('The session has ended.')), {signal});
  socket.addEventListener('message', ({data}) => {
    if (data instanceof Blob) return screen.frame({blob: data});
    const {type, ...message} = JSON.parse(data);
    if (type === 'state') screen.state(message);
    if (type === 'error') screen.ended(new Problem(message.error));
  }, {signal});
  return (step) => opened.then(() => socket.send(step));
}

/** @type {Link} A browser cannot put a token on a WebSocket, so with one this takes its place. */
function linkByRequests(path, screen, signal) {
  (async () => {
    for await (const frame of frames(await request(`${path}/frames`, {signal}))) screen.frame(frame);
  })().catch((error) => error).then(screen.ended);
  (async () => {
    while (!signal.aborted) {
      screen.state(await (await request(`${path}/state`, {signal})).json());
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  })().catch(screen.ended);
  /** @type {Promise<unknown>} One at a time, or a key's release could overtake its press. */
  let sent = Promise.resolve();
  return (body) => (sent = sent.then(() => request(`${path}/step`, {body, signal})).catch(screen.ended));
}

/**
 * @param {(input: object) => void} send
 * @param {AbortSignal} signal
 */
function listen(send, signal) {
  const canvas = byId('canvas', HTMLCanvasElement);
  for (const type of /** @type {const} */ (['keydown', 'keyup'])) {
    canvas.addEventListener(type, (event) => {
      const isBrowsers = event.ctrlKey || event.metaKey || /^(Tab|F\d+)$/.test(event.code);
      if (!event.code || (isBrowsers && type === 'keydown')) return;
      event.preventDefault();
      if (!event.repeat) send({keys: {[event.code]: type === 'keydown'}});
    }, {signal});
  }
  canvas.addEventListener('blur', () => send({release: true}), {signal});

  for (const type of /** @type {const} */ (['pointerdown', 'pointermove', 'pointerup', 'pointercancel'])) {
    canvas.addEventListener(type, (event) => {
      if (type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
      // The picture is centred in the element, as large as fits.
      const box = canvas.getBoundingClientRect();
      const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
      const x = (event.clientX - box.left - box.width / 2) / scale + canvas.width / 2;
      const y = (event.clientY - box.top - box.height / 2) / scale + canvas.height / 2;
      send({pointer: {x, y, down: event.buttons > 0}});
    }, {signal});
    byId('pad', HTMLElement).addEventListener(type, (event) => {
      const key = event.target instanceof HTMLElement && event.target.dataset.key;
      event.preventDefault(); // The picture keeps the focus.
      if (key && type !== 'pointermove') send({keys: {[key]: type === 'pointerdown'}});
    }, {signal});
  }
  canvas.focus({preventScroll: true});
}

/**
 * Plays until `signal` is aborted, which ends the session.
 * @param {import('./project.js').Project} project
 * @param {Screen} screen
 * @param {AbortSignal} signal
 */
export async function playLive(project, screen, signal) {
  if (!project.value || project.value.tilesets) {
    throw new Error('Live play needs a scene document that can be read. A Tiled map alone takes no input.');
  }
  const document = await project.standalone();
  // Recorded keys would fight the player's.
  document.timeline = document.timeline?.filter((/** @type {{do: string}} */ command) => command.do !== 'input');
  const body = JSON.stringify({document, clock: 'realtime', durable: false, ttl: 60_000});
  const path = `v1/sessions/${(await (await request('v1/sessions', {body})).json()).id}`;
  // If this fails, the session's ttl ends it.
  const end = () => request(path, {method: 'DELETE', keepalive: true}).catch(() => undefined);
  if (signal.aborted) return void end();
  const send = (token() ? linkByRequests : linkBySocket)(path, screen, signal);
  signal.addEventListener('abort', end);
  window.addEventListener('pagehide', end, {signal});
  listen((input) => send(JSON.stringify({commands: [{do: 'input', ...input}]})), signal);
}
