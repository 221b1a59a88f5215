// A state as rows that fold open, and what the scene has printed and emitted.
import {byId, make} from './dom.js';

/** @typedef {import('./streams.js').State} State */

const MOST_OBJECTS = 200;
const MOST_PRINTS = 500;
const REFRESH_MS = 200; // Nobody reads 60 states a second.

const container = byId('rows', HTMLElement);
const filter = byId('filter', HTMLInputElement);
const output = byId('prints', HTMLElement);
/** @type {Map<string, HTMLDetailsElement>} Rows are kept between states, so that they stay open. */
let rows = new Map();
/** @type {Partial<State>} */
let shown = {};
/** @type {import('./streams.js').WorldEvent[]} */
let prints = [];
let arePrintsNew = false;
let timer = 0;

/** @type {(value: unknown, path?: string) => string[]} Such as "body.velocityX 300". */
function flatten(value, path = '') {
  if (value && typeof value === 'object' && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, member]) => flatten(member, path ? `${path}.${key}` : key));
  }
  return [`${path} ${typeof value === 'number' ? Number(value.toPrecision(6)) : JSON.stringify(value)}`];
}

/** @type {(element: Element, text: string) => void} Leaves the same text alone, and so the user's selection. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function drawRows() {
  const {objects = {}, ...world} = shown;
  const matches = Object.entries(objects).filter(([id]) => id.includes(filter.value));
  /** @type {[string, object][]} Brackets keep these names apart from any id. */
  const entries = [['(world)', world], ...matches.slice(0, MOST_OBJECTS)];
  if (matches.length > MOST_OBJECTS) entries.push(['(more)', {objects: matches.length - MOST_OBJECTS}]);

  const ids = new Set(entries.map(([id]) => id));
  for (const [id, row] of rows) if (!ids.has(id)) row.remove();
  rows = new Map(entries.map(([id, value], i) => {
    const row = rows.get(id) ?? make('details', {}, make('summary', {}, make('b', {}, id), make('span', {})), make('pre', {}));
    const lines = flatten(value);
    const [brief, whole] = row.querySelectorAll('span, pre');
    setText(brief, lines.filter((line) => !/ (null|\[\]|\{\})$/.test(line)).slice(0, 6).join(', '));
    setText(whole, lines.join('\n'));
    if (container.children[i] !== row) container.insertBefore(row, container.children[i]);
    return [id, row];
  }));
}

function drawPrints() {
  const isAtEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 30;
  output.replaceChildren(...prints.map(({type, tick, text, name, data}) => make('li', {className: type},
    make('b', {}, String(tick)), make('span', {}, text ?? `${name} ${JSON.stringify(data ?? undefined) ?? ''}`))));
  byId('output', HTMLElement).hidden = prints.length === 0;
  if (isAtEnd) output.scrollTop = output.scrollHeight;
}

/** @param {State} state Its `log` and `emit` events are added to the prints. */
export function showState(state) {
  const logs = state.events.filter(({type}) => type === 'log' || type === 'emit');
  prints = [...prints, ...logs].slice(-MOST_PRINTS);
  arePrintsNew ||= logs.length > 0;
  shown = state;
  timer ||= setTimeout(() => {
    drawRows();
    if (arePrintsNew) drawPrints();
    [timer, arePrintsNew] = [0, false];
  }, REFRESH_MS);
}

/** @param {number} tick What was printed at it or later will be printed again. */
export function forgetPrintsFrom(tick) {
  prints = prints.filter((print) => print.tick < tick);
  arePrintsNew = true;
}

filter.oninput = drawRows;
