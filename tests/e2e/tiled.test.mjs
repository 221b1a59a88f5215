import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { output, states } from './support/cli.mjs';
import { expectProblem, PROJECT, withDaemon } from './support/daemon.mjs';

const EXAMPLES = join(PROJECT, 'examples');
const GAME = join(EXAMPLES, 'tiled/game.json');
const LEVEL = join(EXAMPLES, 'tiled/level.tmx');
const LEVEL_FILES = ['tiled/land.tsx', 'tiled/water.png', 'art/tileset.png'];

const pixels = (path, ...flags) => output(['render', path, '--format', 'rgba', '-o', '-', ...flags]);

/** The first path is the document. `rename` gives each part's file name. */
function upload(paths, rename = (path) => path) {
  const form = new FormData();
  paths.forEach((path, i) =>
    form.append(i ? 'file' : 'document', new Blob([readFileSync(join(EXAMPLES, path))]), rename(path)));
  return form;
}

async function expectPixels(reply, expected) {
  const bytes = Buffer.from(await reply.arrayBuffer());
  assert.equal(reply.status, 200, String(bytes.subarray(0, 500)));
  assert.ok(bytes.equals(expected), `${reply.url} shows another picture`);
}

test('the example spawns its coins from the map, and the hero collects them all', async () => {
  const coins = (state) => Object.values(state.objects).filter((object) => object.data?.worth);
  const [first] = await states([GAME]);
  assert.deepEqual(coins(first).map((coin) => coin.data.worth), [1, 1, 5, 1, 1, 1]);
  assert.deepEqual([coins(first)[0].x, coins(first)[0].y], [104, 136]);
  const [last] = await states([GAME, '--t', 5000]);
  assert.deepEqual(coins(last), []);
  assert.equal(last.objects.hero.data.score, 10);
  assert.ok(last.objects.hero.body.blocked.down);
});

test('set reaches an object that the map spawns, and says that it cannot move it', async () => {
  const [{ objects }] = await states([GAME, '--set.hero.body.mass=3', '--objects', 'hero']);
  assert.equal(objects.hero.body.mass, 3);
  await assert.rejects(states([GAME, '--set.hero.x=200']), /cannot set "hero.x": the map that spawns it/);
});

test("the example's water moves, and loops", async () => {
  const [start, next, looped] = await Promise.all([0, 150, 600].map((t) => pixels(LEVEL, '--t', t)));
  assert.equal(start.length, 480 * 176 * 4);
  assert.ok(!start.equals(next));
  assert.ok(start.equals(looped));
});

test('a map shows the same posted with or without folders, stored, and replayed', async () => {
  const expected = await pixels(LEVEL, '--tick', 10);
  const query = 'frame?format=rgba&tick=10';
  const paths = ['tiled/level.tmx', ...LEVEL_FILES];
  await withDaemon([], async (daemon) => {
    for (const rename of [undefined, (path) => path.split('/').pop()]) {
      await expectPixels(await daemon.fetch(`/v1/${query}`, { body: upload(paths, rename) }), expected);
      const { id } = await daemon.json('/v1/documents', upload(paths, rename));
      await expectPixels(await daemon.fetch(`/v1/documents/${id}/${query}`), expected);
      const session = await daemon.json('/v1/sessions', { document: id });
      const replay = await daemon.json(`/v1/sessions/${session.id}/replay`);
      await expectPixels(await daemon.fetch(`/v1/${query}`, { body: replay }), expected);
    }
  });
});

test('--assets serves the files under it, and no others', async () => {
  const expected = await pixels(LEVEL);
  await withDaemon(['--assets', EXAMPLES], async (daemon) => {
    await expectPixels(await daemon.fetch('/v1/frame?format=rgba', { body: upload(['tiled/level.tmx']) }), expected);
    const reply = await daemon.fetch('/v1/check', { body: { assets: { a: '../CMakeLists.txt' } } });
    assert.match((await expectProblem(reply, 422, 'bad-file')).detail, /no such file/);
  });
});

test('a session refuses a bad setTile when it is sent, not when its tick comes', async () => {
  await withDaemon(['--assets', EXAMPLES], async (daemon) => {
    const document = { assets: { m: 'tiled/level.tmx' }, objects: [{ id: 'm', type: 'tilemap', map: 'm' }] };
    const step = `/v1/sessions/${(await daemon.json('/v1/sessions', { document })).id}/step`;
    const change = { tick: 3, do: 'setTile', target: 'm', column: 1, row: 1, tile: 1, layer: 'water' };
    await expectProblem(await daemon.fetch(step, { body: { commands: [{ ...change, column: 30 }] } }), 422, 'bad-value');
    await expectProblem(await daemon.fetch(step, { body: { commands: [{ ...change, layer: 'x' }] } }), 422, 'bad-reference');
    assert.equal((await daemon.json(step, { commands: [change], ticks: 5 })).tick, 5);
  });
});
