// A state as rows that fold open. Rows are kept between states, so that they stay open.
import {byId, make} from './dom.js';

const MOST_OBJECTS = 200;

const container = byId('rows', HTMLElement);
const filter = byId('filter', HTMLInputElement);
/** @type {Map<string, HTMLDetailsElement>} */
let rows = new Map();
/** @type {{objects?: Record<string, object>, [key: string]: unknown}} */
let shown = {};

/**
 * @param {unknown} value
 * @param {string} path
 * @returns {string[]} Such as "body.velocityX 300".
 */
function flatten(value, path = '') {
  if (value && typeof value === 'object' && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, member]) => flatten(member, path ? `${path}.${key}` : key));
  }
  return [`${path} ${typeof value === 'number' ? Number(value.toPrecision(6)) : JSON.stringify(value)}`];
}

/** @param {typeof shown} state */
export function showState(state) {
  const {objects = {}, ...world} = (shown = state);
  const matches = Object.entries(objects).filter(([id]) => id.includes(filter.value));
  /** @type {[string, object][]} Brackets keep these names apart from any id. */
  const entries = [['(world)', world], ...matches.slice(0, MOST_OBJECTS)];
  if (matches.length > MOST_OBJECTS) entries.push(['(more)', {objects: matches.length - MOST_OBJECTS}]);

  rows = new Map(entries.map(([id, value], i) => {
    const row = rows.get(id) ??
      make('details', {}, make('summary', {}, make('b', {}, id), make('span', {})), make('pre', {}));
    const lines = flatten(value);
    const [brief, whole] = row.querySelectorAll('span, pre');
    brief.textContent = lines.slice(0, 5).join(', ');
    whole.textContent = lines.join('\n');
    if (container.children[i] !== row) container.insertBefore(row, container.children[i]);
    return [id, row];
  }));
  while (container.childElementCount > rows.size) container.lastElementChild?.remove();
}

filter.oninput = () => showState(shown);
