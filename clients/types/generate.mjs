// The libraries' files of types, from the schema that a daemon serves.
import {readFileSync} from 'node:fs';
import {python, typeScript} from './languages.mjs';
import {mergeUnions, modelOf} from './model.mjs';

/**
 * @param {object} schema
 * @returns {Record<string, string>} From each file's path in the project to its text.
 */
export function generate(schema) {
  const model = modelOf(schema, JSON.parse(readFileSync(new URL('state.json', import.meta.url), 'utf8')));
  return {
    'clients/js/src/schema.ts': typeScript(model),
    // mypy takes minutes over a union of TypedDicts that hold one another.
    'clients/python/flipbook/types.py': python(mergeUnions(model)),
  };
}
