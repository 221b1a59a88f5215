// A document's state and pixels depend on the document alone. $FLIPBOOK_OTHER_BIN may name the
// programs of a second build: another compiler's, or another CPU's.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CJK_FONT, EMOJI_FONT, output, states } from '../support/cli.mjs';
import { PROJECT } from '../support/daemon.mjs';

const TICKS = [0, 67, 134];
const RANGE = ['--every', 67, '--toTick', 135];
// An emulator or a sanitizer is far slower than the default limit allows for.
const PIXELS = ['--format', 'rgba', '-o', '-', '--max-work-ms', 600000];

// The examples use no other fonts, and turn no text.
const LETTERS = {
  width: 400,
  height: 200,
  objects: [{
    type: 'text', x: 200, y: 100, origin: 0.5, fontSize: 27.5, wordWrapWidth: 300, align: 'center',
    text: 'Waffle Ωμέγα e\u0301 שלום مرحبا 日本語の文章。한국어 👩\u200d🚀🎈 ก',
    stroke: 'teal', strokeThickness: 3, rates: { rotation: 0.2, fontSize: 1 },
  }],
};

const subjects = readdirSync(join(PROJECT, 'examples'))
  .filter((name) => name.endsWith('.json'))
  .concat('tiled/game.json', 'tiled/level.tmx', 'games/arena.json')
  .map((name) => ({ name, source: [`examples/${name}`] }))
  .concat({ name: 'text in many scripts', source: ['-', '--font', CJK_FONT, '--font', EMOJI_FONT], input: LETTERS });

const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

for (const { name, source, input } of subjects) {
  const pixels = (flags, options) => output(['render', ...source, ...PIXELS, ...flags], { input, ...options });
  const hashes = async (flags, options) =>
    (await states([...source, ...flags], { input, ...options })).map(({ tick, hash }) => `${tick} ${hash}`);
  const both = (options) => Promise.all([hashes(RANGE, options), pixels(RANGE, options).then(digest)]);

  test(`${name} is the same`, async (t) => {
    const expected = await both();

    await t.test('on 1 and 8 threads', async () => {
      const results = await Promise.all([1, 8].map((threads) => pixels([...RANGE, '--threads', threads])));
      assert.deepEqual(results.map(digest), [expected[1], expected[1]]);
    });

    await t.test('with each instruction set', async () => {
      for (const isa of ['scalar', 'avx2']) {
        assert.deepEqual(await both({ env: { FLIPBOOK_ISA: isa } }), expected, isa);
      }
    });

    await t.test('at ticks that are reached directly', async () => {
      const each = (make) => Promise.all(TICKS.map((tick) => make(['--tick', tick])));
      assert.deepEqual([(await each(hashes)).flat(), digest(Buffer.concat(await each(pixels)))], expected);
    });

    const other = process.env.FLIPBOOK_OTHER_BIN;
    await t.test('in another build', { skip: !other && 'FLIPBOOK_OTHER_BIN is not set' }, async () => {
      assert.deepEqual(await both({ program: join(other, 'flipbook') }), expected);
    });
  });
}
