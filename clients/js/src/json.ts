// JSON on its way out, and deltas on their way in.
import {FlipbookError} from './error.js';
import type {State} from './schema.js';

type Members = Record<string, unknown>;

const isMap = (value: unknown): value is Members => typeof value === 'object' && value !== null && !Array.isArray(value);

/** @internal As JSON.stringify, which would turn NaN into null: to the server, the default. */
export function stringify(root: unknown): string {
  const pointers = new Map<unknown, string>();
  return JSON.stringify(root, function (this: unknown, key: string, value: unknown) {
    const isBad = typeof value === 'number' && !Number.isFinite(value);
    if (isBad || typeof value === 'object') {
      const pointer = pointers.has(this) ? `${pointers.get(this)}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}` : '';
      if (isBad) throw new FlipbookError('bad-value', `${pointer}: expected a finite number, got ${value}`);
      pointers.set(value, pointer);
    }
    return value;
  });
}

// RFC 7386. It goes through a Map, since an object's id may be `__proto__`.
function merge(before: unknown, patch: unknown): unknown {
  if (!isMap(patch)) return patch;
  const members = new Map(isMap(before) ? Object.entries(before) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) members.delete(key);
    else members.set(key, merge(members.get(key), value));
  }
  return Object.fromEntries(members);
}

/**
 * The whole state for one record of a stream with `delta=true`, given the whole state before it. Neither is changed,
 * and the result shares with `before` all that the record leaves alone.
 */
export function applyDelta(before: State | undefined, record: object): State {
  const {delta, events = [], ...patch} = record as Members;
  if (!delta) return record as State;
  if (!before) throw new FlipbookError('bad-answer', 'a delta came before any whole state');
  return {...merge(before, {rewoundTo: null, ...patch}) as State, events: events as State['events']};
}
