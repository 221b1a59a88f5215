// Deep zooms, samples and resolution, through the daemon.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { output } from '../support/cli.mjs';
import { expectProblem, withDaemon } from '../support/daemon.mjs';

const [WIDTH, HEIGHT] = [48, 32];
const DEEP = { centerRe: '3e-61', centerIm: `1.${'0'.repeat(60)}2`, zoomLog10: 60 };

/** @param {object} properties @param {number} [times] @returns {object} */
function scene(properties, times = 1) {
  const size = { width: WIDTH * times, height: HEIGHT * times };
  const look = { maxIterations: 400, palette: ['red', 'lime', 'blue', 'red'], palettePeriod: 7, insideColor: 'black' };
  return { ...size, objects: [{ id: 'set', type: 'fractal', kind: 'mandelbrot', origin: 0, ...size, ...look, ...properties }] };
}

/** Drawn by a new process, which has nothing cached. @param {object} input @param {unknown[]} flags @returns {Promise<Buffer>} */
const fresh = (input, ...flags) => output(['render', '-', '--format', 'rgba', '-o', '-', ...flags], { input });

test('a frame is the same whatever earlier frames have left', () => withDaemon([], async (daemon) => {
  for (const changes of [{ paletteOffset: 0.5 }, { zoomLog10: -1, maxIterations: 700 }]) {
    for (const smooth of [false, true]) {
      const document = scene({ ...DEEP, smooth, rates: changes }), path = await daemon.store(document), frames = [];
      for (const tick of [0, 20, 40, 60]) {
        frames.push(Buffer.from(await (await daemon.fetch(`${path}/frame.rgba?tick=${tick}`)).arrayBuffer()));
      }
      assert.ok(!frames[3].equals(frames[2]));
      assert.ok(frames[3].equals(await fresh(document, '--tick', 60)));
    }
  }
}));

test('a centre and a zoom show the window that the manual gives', async () => {
  const window = await fresh(scene({ left: -2.5, spanX: 4, top: 0.25 - 1.5, spanY: 3, width: 64, height: 48 }));
  assert.ok(window.equals(await fresh(scene({ centerRe: -0.5, centerIm: '0.25', width: 64, height: 48 }))));
});

test('resolution "output" gives what a larger texture would, also to a sprite', async () => {
  const large = await fresh(scene(DEEP, 3)), small = scene({ ...DEEP, resolution: 'output' });
  assert.ok(large.equals(await fresh(small, '--scale', 3)));
  const objects = [{ ...small.objects[0], visible: false }, { type: 'sprite', texture: 'set', origin: 0, scale: 3 }];
  assert.ok(large.equals(await fresh({ ...scene({}, 3), objects })));
});

test('resolution "output" counts what a sprite\'s fit enlarges', async () => {
  const source = { ...scene({ ...DEEP, resolution: 'output' }).objects[0], visible: false };
  const large = { ...scene(DEEP, 3).objects[0], visible: false };
  for (const [fit, displayHeight] of [['cover', HEIGHT], ['contain', 5 * HEIGHT]]) {
    const sprite = { type: 'sprite', texture: 'set', origin: 0, displayWidth: 3 * WIDTH, displayHeight, fit };
    const [actual, expected] = await Promise.all([source, large].map((set) => fresh({ ...scene({}, 3), objects: [set, sprite] })));
    assert.ok(actual.equals(expected), String(fit));
  }
});

test('samples are the mean of a larger texture\'s pixels', async () => {
  const [large, small] = await Promise.all([fresh(scene(DEEP, 3)), fresh(scene({ ...DEEP, samples: 3 }))]);
  const means = small.map((_, at) => {
    const x = (at >> 2) % WIDTH, y = Math.floor(at / 4 / WIDTH);
    let sum = 0;
    for (let i = 0; i < 9; i++) sum += large[4 * ((3 * y + Math.floor(i / 3)) * 3 * WIDTH + 3 * x + (i % 3)) + (at & 3)];
    return Math.round(sum / 9);
  });
  assert.ok(small.equals(means));
});

test('a centre keeps its digits in state and overrides, and what is out of reach is refused', () => withDaemon([], async (daemon) => {
  const path = await daemon.store(scene(DEEP)), digits = `-0.${'7'.repeat(400)}`;
  const { centerRe, centerIm } = (await daemon.json(`${path}/state?set.set.centerRe=${digits}`)).objects.set;
  assert.deepEqual([centerRe, centerIm], [digits, DEEP.centerIm]);
  for (const wrong of [{ centerRe: `${digits}7` }, { centerRe: '1,5' }, { centerIm: '1e999' }, { zoomLog10: 301 }, { samples: 5 },
    { kind: 'burningShip', zoomLog10: 13 }]) {
    await expectProblem(await daemon.fetch('/v1/check', { body: scene(wrong) }), 422, 'bad-value');
  }
}));

test('a long reference orbit stops at the deadline', () => withDaemon(['--max-work-ms', '100', '--max-iterations', '1000000000'], async (daemon) => {
  const reply = await daemon.fetch('/v1/frame', { body: scene({ centerRe: '-0.1', zoomLog10: 100, maxIterations: 1e9 }) });
  assert.match(await reply.text(), /max-work-ms/);
}));
