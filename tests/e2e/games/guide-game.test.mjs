// Follows docs/guide-game.md. With FLIPBOOK_RENEW=1, it draws the guide's pictures anew.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { output } from '../support/cli.mjs';
import { PROJECT, scratchFolder } from '../support/daemon.mjs';
import { textOf } from '../support/manual.mjs';

/** Adds a piece to a document as the guide says. @type {(whole: any, piece: any) => any} */
function add(whole, piece) {
  if (whole === undefined) return piece;
  if (Array.isArray(whole)) return [...whole, ...piece];
  return { ...whole, ...Object.fromEntries(Object.entries(piece).map(([key, value]) => [key, add(whole[key], value)])) };
}

test('each step of the guide runs and looks as shown, and the last is the example', async () => {
  const cwd = scratchFolder(), scripts = [];
  let document = {};
  for (const step of textOf('docs/guide-game.md').split(/^## /m).filter((section) => /^\d/.test(section))) {
    for (const [, language, code] of step.matchAll(/^```(json|lua)\n([^]*?)^```/gm)) {
      if (language === 'json') document = add(document, JSON.parse(code));
      else scripts.push(code);
    }
    writeFileSync(join(cwd, 'bricks.lua'), scripts.join('\n'));
    const timeline = [{ tick: 1, do: 'input', pointer: { x: 330, y: 0 }, keys: { ArrowLeft: true } }];
    await output(['state', '-', '--tick', 600], { cwd, input: { ...document, timeline } });
    for (const [, tick, path] of step.matchAll(/at tick (\d+)\]\((.*)\)/g)) {
      const flag = process.env.FLIPBOOK_RENEW ? '-o' : '--compare';
      await output(['render', '-', '--tick', tick, '--width', 480, flag, join(PROJECT, 'docs', path)], { cwd, input: document });
    }
  }
  const example = (/** @type {string} */ name) => readFileSync(join(PROJECT, 'examples/games', name), 'utf8');
  assert.deepEqual({ ...document, $comment: '' }, { ...JSON.parse(example('bricks.json')), $comment: '' });
  assert.equal(scripts.join('\n'), example('bricks.lua'));
});
