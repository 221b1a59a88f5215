import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { output, states } from '../support/cli.mjs';
import { expectProblem, PROJECT, scratchFolder, withDaemon } from '../support/daemon.mjs';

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

/** Writes the files, which are text or bytes by their paths, into a new folder. */
function folderOf(files) {
  const folder = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const TILES = readFileSync(join(EXAMPLES, 'art/tileset.png'));
const tileset = (image) => `<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="${image}"/></tileset>`;
const row = (cells, set = tileset('tiles.png')) =>
  `<map width="${cells.length}" height="1" tilewidth="16" tileheight="16" backgroundcolor="#336699">${set}
   <layer><data encoding="csv">${cells}</data></layer></map>`;

test('a world shows its maps side by side: on disk, posted, stored and through --server', async () => {
  const files = {
    'all.world': JSON.stringify({
      maps: [{ fileName: 'More/First.tmx', x: -16 }],
      patterns: [{ regexp: 'part-(\\d+)-(\\d+)\\.tmx', multiplierX: 16, multiplierY: 16 }],
    }),
    'more/first.tmx': row([1], tileset('../tiles.png')),
    'part-0-0.tmx': row([2]),
    'part-1-0.tmx': row([3]),
    'tiles.png': TILES,
  };
  const folder = folderOf({ ...files, 'whole.tmx': row([1, 2, 3]) });
  const expected = await pixels(join(folder, 'whole.tmx'));
  assert.ok(expected.equals(await pixels(join(folder, 'all.world'))));
  const form = new FormData();
  Object.entries(files).forEach(([path, content], i) => form.append(i ? 'file' : 'document', new Blob([content]), path));
  await withDaemon([], async (daemon) => {
    await expectPixels(await daemon.fetch('/v1/frame?format=rgba', { body: form }), expected);
    const { id } = await daemon.json('/v1/documents', form);
    await expectPixels(await daemon.fetch(`/v1/documents/${id}/frame?format=rgba`), expected);
    assert.ok(expected.equals(await pixels(join(folder, 'all.world'), '--server', daemon.url)));
  });
});

test("the command line finds what a map's or a tileset's stale path names, beside it", async () => {
  const folder = folderOf({
    'plain.tmx': row([2]),
    'moved.tmx': row([2], '<tileset firstgid="1" source="../../old/set.tsx"/>'),
    'nested.tmx': row([2], '<tileset firstgid="1" source="sets/set.tsx"/>'),
    'lost.tmx': row([2], tileset('C:/Users/me/lost.png')),
    'set.tsx': tileset('C:\\Users\\me\\Tiles.png'),
    'sets/set.tsx': tileset('/home/nobody/own.png'),
    'sets/own.png': TILES,
    'tiles.png': TILES,
  });
  const expected = await pixels(join(folder, 'plain.tmx'));
  for (const name of ['moved.tmx', 'nested.tmx']) assert.ok(expected.equals(await pixels(join(folder, name))), name);
  await assert.rejects(pixels(join(folder, 'lost.tmx')), /C:\/Users\/me\/lost.png: no such file/);
});

test('each background has a picture and an ETag of its own', async () => {
  const map = row([0]);
  const colours = { '': [0, 0, 0, 0], map: [0x33, 0x66, 0x99, 255], ff8800: [255, 0x88, 0, 255], teal: [0, 128, 128, 255] };
  await withDaemon([], async (daemon) => {
    const { id } = await daemon.json('/v1/documents', new Blob([row([0], '')]));
    const tags = new Set();
    for (const [name, colour] of Object.entries(colours)) {
      const reply = await daemon.fetch(`/v1/documents/${id}/frame?format=rgba${name && `&background=${name}`}`);
      tags.add(reply.headers.get('etag'));
      await expectPixels(reply, Buffer.alloc(16 * 16 * 4, Buffer.from(colour)));
    }
    assert.equal(tags.size, 4);
    await expectProblem(await daemon.fetch(`/v1/documents/${id}/frame?background=mapp`), 400, 'bad-parameter');
  });
  const path = join(folderOf({ 'm.tmx': map, 'tiles.png': TILES }), 'm.tmx');
  assert.deepEqual([...(await pixels(path, '--background', 'map')).subarray(0, 4)], colours.map);
});

test('a movie with a clear background keeps it, though its document is opaque', async () => {
  for (const format of ['gif', 'apng']) {
    const path = join(scratchFolder(), `clear.${format}`);
    await output(['render', '-', '--to', 80, '--background', 'transparent', '-o', path], { input: { width: 2, height: 2 } });
    const document = { width: 2, height: 2, background: 'red', assets: { a: path }, objects: [{ type: 'sprite', texture: 'a', origin: 0 }] };
    const shown = await output(['render', '-', '--format', 'rgba', '-o', '-'], { input: document });
    assert.deepEqual([...shown.subarray(0, 4)], [255, 0, 0, 255], format);
  }
});

test('an asset\'s filter takes the place of pixelArt, for Tiled maps and inline ones', async () => {
  for (const [asset, map] of [
    [{ type: 'tiled', src: LEVEL }, { map: 'a', y: -300, parallax: false }],
    [{ type: 'spritesheet', src: join(EXAMPLES, 'art/tileset.png'), frameWidth: 16 },
      { texture: 'a', map: { width: 2, height: 1, tiles: [0, 3] } }],
  ]) {
    /** @param {boolean} pixelArt @param {string} [filter] @returns {Promise<Buffer>} */
    const draw = (pixelArt, filter) => output(['render', '-', '--format', 'rgba', '-o', '-'], {
      input: { width: 200, height: 200, pixelArt, assets: { a: { ...asset, filter } }, objects: [{ type: 'tilemap', scale: 3, ...map }] },
    });
    const [sharp, smooth] = await Promise.all([draw(true), draw(false)]);
    assert.ok(!sharp.equals(smooth));
    assert.ok(sharp.equals(await draw(false, 'nearest')));
    assert.ok(smooth.equals(await draw(true, 'linear')));
  }
});
