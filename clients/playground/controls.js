// A player's input in Live: the keyboard, the pointer, and controls to touch for what the game listens for.
import {notify} from './dialogs.js';
import {byId, make} from './dom.js';
import {isLua} from './files.js';
import {parse} from './syntax.js';

/**
 * @typedef {{keys: string[], axes: string[], takesMessages: boolean, takesJoins: boolean, players: string[]}} Wants
 * @typedef {(input: object) => void} Send
 */

const ARROWS = {left: 'ArrowLeft', right: 'ArrowRight', up: 'ArrowUp', down: 'ArrowDown'};
/** @type {Map<unknown, object>} */
const CONTROLLER_KEYS = new Map([
  ['platformer', {left: ARROWS.left, right: ARROWS.right, jump: ARROWS.up}],
  ['topDown', /** @type {object} */ (ARROWS)],
]);
const KEY_CODE = 'Arrow(?:Left|Right|Up|Down)|Key[A-Z]|(?:Digit|Numpad)\\d|Space|Enter|Escape|Backspace|(?:Shift|Control|Alt)(?:Left|Right)';
/** @type {Map<string, string>} */
const SYMBOLS = new Map([['ArrowLeft', '←'], ['ArrowRight', '→'], ['ArrowUp', '↑'], ['ArrowDown', '↓'], ['Escape', 'Esc']]);

const canvas = byId('canvas', HTMLCanvasElement);

/** @type {(scene: import('./scene.js').Scene) => Wants} What a scene listens for, as far as its text tells. */
export function wantsOf(scene) {
  /** @type {unknown[]} */
  const keys = [];
  const players = [];
  const code = scene.files.filter(({path}) => isLua(path)).map(({text = ''}) => text);
  const prefabs = Object.values(scene.value?.prefabs ?? {});
  const events = new Set();
  let takesAnyKey = false;
  for (const values = [{...scene.value, timeline: null, files: null}]; values.length > 0; ) {
    const value = values.shift();
    const {controller, on, key} = value;
    if (controller) {
      // Of an action with several keys, one is enough to touch.
      keys.push(...Object.values({...CONTROLLER_KEYS.get(controller.type), ...controller.keys}).map((names) => [names].flat()[0]));
      // A prefab's player is given when it is spawned, if players join.
      if (controller.player || !prefabs.includes(value)) players.push(controller.player ?? 'default');
    }
    if (on === 'keydown' || on === 'keyup') keys.push(key);
    takesAnyKey ||= on === 'keydown' && !key;
    events.add(on);
    for (const [name, member] of Object.entries(value)) {
      const texts = name === 'bind' ? Object.values(member ?? {}) : ['run', 'if', 'code'].includes(name) ? [member] : [];
      code.push(...texts.flat().filter((text) => typeof text === 'string'));
      if (member && typeof member === 'object' && name !== 'controller') values.push(member);
    }
  }
  const lua = code.join('\n').replace(/--\[\[[^]*?\]\]|--.*/g, '')
    .replace(/\{\s*["'](?:Key[WASD]["'],\s*["'](Arrow\w+)|(Arrow\w+)["'],\s*["']Key[WASD])["']\s*\}/g, '"$1$2"'); // Two keys of one action.
  /** @type {(pattern: string) => string[]} */
  const found = (pattern) => Array.from(lua.matchAll(new RegExp(pattern, 'g')), (match) => match[1]);
  /** @type {(table: string) => string[]} */
  const fieldsOf = (table) => found(`\\b${table}(?:\\.|\\[["'])(\\w+)(?!\\w|["']\\s*\\.\\.)`);
  keys.push(...found(`\\b(${KEY_CODE})\\b`), ...fieldsOf('keys'), ...found('\\bevent\\.key\\s*[=~]=\\s*["\'](\\w+)'));
  for (const type of found('["\'](platformer|topDown)["\']')) keys.push(...Object.values(CONTROLLER_KEYS.get(type) ?? {}));
  const names = keys.filter((key) => typeof key === 'string');
  if (takesAnyKey && names.length === 0) names.push('Space');
  return {
    keys: [...new Set(names)],
    axes: [...new Set(fieldsOf('axes'))],
    players: [...new Set(players)],
    takesMessages: events.has('message'),
    takesJoins: events.has('join') || Boolean(scene.value?.presence),
  };
}

/** @type {(wants: Wants, send: Send) => void} */
function buildPad({keys, axes}, send) {
  const button = (/** @type {string} */ key) => {
    const press = (/** @type {boolean} */ isDown) => (/** @type {PointerEvent} */ event) => {
      event.preventDefault(); // The picture keeps the focus.
      if (isDown) element.setPointerCapture(event.pointerId);
      if (element.classList.contains('held') !== isDown) send({keys: {[key]: isDown}});
      element.classList.toggle('held', isDown);
    };
    const element = make('button', {}, SYMBOLS.get(key) ?? key.replace(/^(Key|Digit)(?=.$)/, ''));
    element.onpointerdown = press(true);
    element.onpointerup = element.onpointercancel = press(false);
    element.oncontextmenu = (event) => event.preventDefault();
    element.dataset.key = element.ariaLabel = key;
    return element;
  };
  const slider = (/** @type {string} */ axis) => {
    const input = make('input', {type: 'range', min: '-1', max: '1', step: '0.05', value: '0'});
    const move = () => send({axes: {[axis]: input.valueAsNumber}});
    const centre = () => {
      input.value = '0';
      move();
    };
    input.oninput = move;
    input.onpointerup = input.onpointercancel = centre;
    return make('label', {}, axis, input);
  };
  // The arrows, or else W, A, S and D, stand in a cross. An up without a down is a jump, for the other thumb.
  const [up, down, ...sides] = keys.some((key) => key.startsWith('Arrow'))
    ? [ARROWS.up, ARROWS.down, ARROWS.left, ARROWS.right] : ['KeyW', 'KeyS', 'KeyA', 'KeyD'];
  const cross = [...sides, ...keys.includes(down) ? [up, down] : []].filter((key) => keys.includes(key));
  byId('cross', HTMLElement).replaceChildren(...cross.map(button));
  byId('others', HTMLElement).replaceChildren(...keys.filter((key) => !cross.includes(key)).map(button), ...axes.map(slider));
}

/** @type {(keys: string[], send: Send, signal: AbortSignal) => void} */
function listenToKeys(keys, send, signal) {
  const held = new Set();
  const release = () => {
    if (held.size > 0) send({keys: Object.fromEntries([...held].map((code) => [code, false]))});
    held.clear();
  };
  document.addEventListener('keydown', (event) => {
    const {code, target} = event;
    if (!(target instanceof Element) || target.closest('input, textarea, select, dialog, .CodeMirror')) return;
    const isWanted = keys.includes(code);
    const isBrowsers = (event.ctrlKey && !(isWanted && code.startsWith('Control'))) || event.metaKey || /^(Tab|F\d+|)$/.test(code);
    // A button that has the focus still takes those of its keys that the game has no use for.
    if (isBrowsers || (target.closest('button, summary, a') && !isWanted && /^(Space|Enter)$/.test(code))) return;
    event.preventDefault();
    if (!held.has(code)) send({keys: {[code]: true}});
    held.add(code);
  }, {signal});
  document.addEventListener('keyup', (event) => {
    if (!held.delete(event.code)) return;
    event.preventDefault();
    send({keys: {[event.code]: false}});
  }, {signal});
  window.addEventListener('blur', release, {signal});
}

/** @type {(point: (pointer: {x: number, y: number, down: boolean}) => void, signal: AbortSignal) => void} */
function listenToPointer(point, signal) {
  for (const type of /** @type {const} */ (['pointerdown', 'pointermove', 'pointerup', 'pointercancel'])) {
    canvas.addEventListener(type, (event) => {
      if (type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
      // The picture is centred in the element, as large as fits.
      const box = canvas.getBoundingClientRect();
      const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
      const x = (event.clientX - box.left - box.width / 2) / scale + canvas.width / 2;
      const y = (event.clientY - box.top - box.height / 2) / scale + canvas.height / 2;
      point({x, y, down: event.buttons > 0});
    }, {signal});
  }
}

/**
 * Sends the user's input until `signal` is aborted.
 * @type {(wants: Wants, send: Send, point: Parameters<typeof listenToPointer>[0], signal: AbortSignal) => void}
 */
export function listen(wants, send, point, signal) {
  buildPad(wants, send);
  listenToKeys(wants.keys, send, signal);
  listenToPointer(point, signal);
  const form = byId('messenger', HTMLFormElement);
  form.hidden = !wants.takesMessages;
  form.onsubmit = (event) => {
    event.preventDefault();
    const {value} = byId('message', HTMLInputElement);
    const message = parse(value);
    if (message === undefined && /^\s*[[{]/.test(value)) notify('That message is not JSON.');
    else send({message: message ?? value});
  };
}
