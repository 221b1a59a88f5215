// Not under sanitizers: its subject is the libraries' types.
// The types that scripts/generate-types writes are current, take what is right, and refuse what is wrong.
import assert from 'node:assert/strict';
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {generate} from '../../../clients/types/generate.mjs';
import {PROJECT, scratchFolder, withDaemon} from '../support/daemon.mjs';
import {run, TOOLS} from '../support/packages.mjs';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');
const EXAMPLES = readdirSync(join(PROJECT, 'examples')).filter((name) => name.endsWith('.json'));
const WRONG = [
  {width: '800'},
  {objects: [{type: 'circle', raduis: 2}]},
  {rules: [{on: 'colide', commands: []}]},
  {timeline: [{target: 'with no verb'}]},
];
const WRONG_FOR_THEIR_KIND = [{objects: [{type: 'circle', text: 'hello'}]}, {timeline: [{do: 'spawn'}]}];

const [schema, ...states] = await withDaemon(['--assets', join(PROJECT, 'examples')], (daemon) => Promise.all([
  daemon.json('/v1/schema.json'),
  ...['platformer.json', 'scorecard.json'].map((name) => daemon.json('/v1/state?tick=30', read(`examples/${name}`))),
]));

test('the types are those of the schema', () => {
  for (const [path, text] of Object.entries(generate(schema))) {
    assert.ok(read(path) === text, `${path} is out of date: run scripts/generate-types`);
  }
});

test('tsc takes the examples and their states, and refuses mistakes', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'schema.ts'), read('clients/js/src/schema.ts'));
  writeFileSync(join(cwd, 'use.ts'), [
    "import type {Document, State} from './schema';",
    ...EXAMPLES.map((name) => `(${read(`examples/${name}`)}) satisfies Document;`),
    ...states.map((state) => `(${JSON.stringify(state)}) satisfies State;`),
    ...[...WRONG, ...WRONG_FOR_THEIR_KIND].map((document) => `// @ts-expect-error\n(${JSON.stringify(document)}) satisfies Document;`),
  ].join('\n'));
  await run(join(TOOLS, 'tsc'), ['--strict', '--noEmit', '--lib', 'es5', '--skipDefaultLibCheck', 'use.ts'], {cwd});
});

test('mypy takes a document and its state, and refuses mistakes', async () => {
  const cwd = scratchFolder();
  const literal = (value) => JSON.stringify(value).replace(/\b(true|false|null)\b/g, (word) => ({true: 'True', false: 'False', null: 'None'})[word]);
  writeFileSync(join(cwd, 'schema.py'), read('clients/python/flipbook/types.py'));
  writeFileSync(join(cwd, 'use.py'), [
    'from schema import Document, State',
    `right: Document = ${literal(JSON.parse(read('examples/platformer.json')))}`,
    `state: State = ${literal(states[0])}`,
    ...WRONG.map((document, i) => `wrong${i}: Document = ${literal(document)}  # type: ignore`),
  ].join('\n'));
  await run('mypy', ['--strict', '--cache-dir', '/dev/null', 'use.py'], {cwd, timeout: 120_000}); // An ignore that is not needed fails.
});
