// Not under sanitizers: it runs only the command line, whose builds determinism.test.mjs compares.
// Hashes and pixels stay as they were first released. pins/first.json is only ever added to, and
// an entry of pins/corrections.json needs its line in the changelog.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SCENES, measure } from './scenes.mjs';
import { PROJECT } from '../support/daemon.mjs';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');
const first = JSON.parse(read('tests/e2e/pins/first.json'));
const corrections = JSON.parse(read('tests/e2e/pins/corrections.json'));
const changelog = read('docs/changelog.md').replace(/\s+/g, ' ');

for (const name of new Set([...Object.keys(SCENES), ...Object.keys(first)])) {
  test(`${name} keeps its hashes and pixels`, async () => {
    assert.ok(first[name], 'it has no pin: run tests/e2e/pins/record.mjs');
    const { correction, ...corrected } = corrections[name] ?? {};
    assert.ok(!corrections[name] || (correction && changelog.includes(correction)), `the changelog lacks "${correction}"`);
    assert.deepEqual(await measure(SCENES[name]), { ...first[name], ...corrected });
  });
}
