// The libraries' files of types, from the schema that a daemon serves.
import {readFileSync} from 'node:fs';
import {python, typeScript} from './languages.mjs';
import {mergeUnions, modelOf, simplify} from './model.mjs';

/**
 * @param {object} schema
 * @returns {Record<string, string>} From each file's path in the project to its text.
 */
export function generate(schema) {
  const state = JSON.parse(readFileSync(new URL('state.json', import.meta.url), 'utf8'));
  return {
    'clients/js/src/schema.ts': typeScript(modelOf(schema, state)),
    // mypy's time doubles with each TypedDict or union within another. With the whole model it takes minutes.
    'clients/python/flipbook/types.py': python(mergeUnions(modelOf(simplify(schema), state))),
  };
}
