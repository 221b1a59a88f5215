// Generated textures, built in and from plugins, through the programs.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decode, output, run } from '../support/cli.mjs';
import { PROJECT, expectProblem, scratchFolder, withDaemon } from '../support/daemon.mjs';

const example = (name) => JSON.parse(readFileSync(join(PROJECT, 'examples', name), 'utf8'));
const bytes = async (reply) => Buffer.from(await (await reply).arrayBuffer());
const colours = (rgba) => new Set(Array.from({ length: rgba.length / 4 }, (_, i) => rgba.toString('hex', 4 * i, 4 * i + 4)));

// Nothing of the project is in reach but the header, where it would be installed.
const prefix = scratchFolder();
mkdirSync(join(prefix, 'include/flipbook'), { recursive: true });
copyFileSync(join(PROJECT, 'core/draw/plugin.h'), join(prefix, 'include/flipbook/plugin.h'));
const RINGS = readFileSync(join(PROJECT, 'examples/plugin/rings.c'), 'utf8');

async function compile(source) {
  const library = join(scratchFolder(), 'plugin.so');
  await output(['-shared', '-fPIC', `-I${prefix}/include`, '-o', library, '-x', 'c', '-', '-lm'], { program: 'cc', input: source });
  return library;
}

test('the example plugin builds outside the tree, and is set, tweened and bound', async () => {
  const folder = scratchFolder();
  cpSync(join(PROJECT, 'examples/plugin'), folder, { recursive: true });
  await output(['-S', '.', '-B', 'build', `-DCMAKE_PREFIX_PATH=${prefix}`], { program: 'cmake', cwd: folder });
  await output(['--build', 'build'], { program: 'cmake', cwd: folder });
  // A bare name is a file in the current folder.
  await output(['render', '../rings.json', '--plugin', 'rings.so', '--to', 200, '-o', 'rings.gif'], { cwd: join(folder, 'build') });

  await withDaemon(['--plugin', join(folder, 'build/rings.so')], async (daemon) => {
    const timeline = [{ tick: 0, do: 'input', pointer: { x: 160, y: 0 } }];
    const path = await daemon.store({ ...example('plugin/rings.json'), timeline });
    const shown = async (query) => [...colours(await bytes(daemon.fetch(`${path}/frame.rgba?${query}`)))].sort();
    assert.deepEqual(await shown('t=0'), ['14213dff', 'fca311ff']);
    assert.deepEqual(await shown('t=500&set.rings.gapColor=white'), ['e5383bff', 'ffffffff']);
    assert.equal((await daemon.json(`${path}/state?tick=1`)).objects.rings.spacing, 36);
    await expectProblem(await daemon.fetch('/v1/check', { body: { objects: [{ type: 'rings', spacing: 0 }] } }), 422, 'bad-value');
  });
});

test("another build of a plugin changes a stored document's ETag", async () => {
  const etagWith = async (source) => withDaemon(['--plugin', await compile(source)], async (daemon) =>
    (await daemon.fetch(`${await daemon.store(example('plugin/rings.json'))}/frame`, { method: 'HEAD' })).headers.get('etag'));
  assert.notEqual(await etagWith(RINGS), await etagWith(RINGS.replace('< 0.5', '< 0.25')));
});

test('a plugin that cannot be used is refused with its file and the cause', async () => {
  const text = join(scratchFolder(), 'notes.so');
  writeFileSync(text, RINGS);
  for (const [library, cause] of [
    [text, /cannot be loaded/],
    [prefix, /directory/],
    [await compile('int unrelated;'), /flipbook_texture/],
    [await compile(RINGS.replace('= FLIPBOOK_ABI', '= 99')), /interface 99/],
    [await compile(RINGS.replace('.name = "rings"', '.name = "noise"')), /already a type "noise"/],
    [await compile(RINGS.replace('"phase"', '"alpha"')), /"alpha".*taken/],
  ]) {
    const { status, stderr } = await run(['check', 'examples/heightmap.json', '--plugin', library]);
    assert.notEqual(status, 0);
    assert.ok(stderr.includes(library), stderr);
    assert.match(stderr, cause);
  }
});

test('the height map has sea and land, in a PNG with a palette, and moves', () => withDaemon([], async (daemon) => {
  const path = await daemon.store(example('heightmap.json'));
  const png = await bytes(daemon.fetch(`${path}/frame`)), pixels = await decode('-', { input: png });
  assert.equal(png[25], 3, 'colour type');
  const all = [...colours(pixels)].map((hex) => Buffer.from(hex, 'hex'));
  assert.ok(all.some(([red, green, blue]) => blue > 3 * red && blue > green), 'sea');
  assert.ok(all.some(([red, green, blue]) => green > red && green > 2 * blue), 'land');
  assert.ok(pixels.equals(await bytes(daemon.fetch(`${path}/frame.rgba`))));
  assert.ok(!pixels.equals(await bytes(daemon.fetch(`${path}/frame.rgba?t=1000`))));
}));
