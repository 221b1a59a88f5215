// A text's box, its styles and bitmap fonts, through the daemon.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { PROJECT, bytesOf, expectProblem, startDaemon } from '../support/daemon.mjs';

/** @type {Awaited<ReturnType<typeof startDaemon>>} */
let daemon;
before(async () => (daemon = await startDaemon(['--assets', join(PROJECT, 'examples')])));
after(() => daemon.stop());

const FNT = readFileSync(join(PROJECT, 'tests/fuzz/corpus/bmfont/two-pages.fnt'), 'utf8');
const XML = readFileSync(join(PROJECT, 'tests/fuzz/corpus/bmfont/one-page.xml'), 'utf8');

/** @param {object} props @param {string | Buffer} [font] */
const withText = (props, font) => ({
  width: 96, height: 48,
  assets: font && { f: `data:;base64,${Buffer.from(font).toString('base64')}` },
  objects: [{ id: 't', type: 'text', text: 'HI', fontFamily: font && 'f', ...props }],
});
/** @param {object} document */
const frame = async (document) => bytesOf(daemon.fetch(`${await daemon.store(document)}/frame`));
/** @param {object} document @param {string} [query] */
const stateOf = async (document, query = '') => (await daemon.json(`${await daemon.store(document)}/state?${query}`)).objects.t;
/** @param {object} document @param {string} [query] */
const sizeOf = (document, query) => stateOf(document, query).then((text) => [text.displayWidth, text.displayHeight]);
/** @param {object} document */
const post = (document) => daemon.fetch('/v1/frame', { method: 'POST', body: JSON.stringify(document) });

test('padding is a number or a pair, and counts in the size', async () => {
  const [width, height] = await sizeOf(withText({}));
  assert.deepEqual(await sizeOf(withText({ padding: 3 })), [width + 6, height + 6]);
  assert.deepEqual(await sizeOf(withText({ padding: { x: 5, y: 1 } })), [width + 10, height + 2]);
  assert.deepEqual((await stateOf(withText({ padding: 3 }), 'set.t.padding.x=7')).padding, { x: 7, y: 3 });
  assert.deepEqual((await stateOf(withText({ padding: { x: 1 } }), 'set.t.padding=2')).padding, { x: 2, y: 2 });
});

test('padding makes lines wrap earlier, and does not get them cut', async () => {
  const text = 'i i i i i i i i i i i i i i', wrapped = await frame(withText({ text, padding: { x: 10 }, wordWrapWidth: 60 }));
  assert.deepEqual(await frame(withText({ text, padding: { x: 10 }, wordWrapWidth: 80, maxWidth: 80 })), wrapped);
});

test('a stroke makes lines wrap earlier, and does not get them cut', async () => {
  const stroked = { text: 'i i i i i i i i i i i i i i', stroke: 'navy', strokeThickness: 10 };
  const wrapped = await frame(withText({ ...stroked, wordWrapWidth: 70 }));
  assert.deepEqual(await frame(withText({ ...stroked, wordWrapWidth: 80, maxWidth: 80 })), wrapped);
});

test('a background is a rectangle of that size behind the text', async () => {
  const boxed = withText({ padding: 4, backgroundColor: 'teal', cornerRadius: 6 }), [width, height] = await sizeOf(boxed);
  const apart = withText({ x: 4, y: 4, depth: 1 });
  const box = { type: 'rectangle', origin: 0, width, height, radius: 6, fillColor: 'teal' };
  assert.deepEqual(await frame(boxed), await frame({ ...apart, objects: [box, ...apart.objects] }));
});

test('a weight is a number or a word, and moves from 400', async () => {
  for (const fontWeight of [700, '700', 'bold']) assert.equal((await stateOf(withText({ fontWeight }))).fontWeight, 700);
  assert.notDeepEqual(await frame(withText({ fontWeight: 'bold' })), await frame(withText({})));
  assert.equal(Math.round((await stateOf(withText({ rates: { fontWeight: 50 } }), 'tick=60')).fontWeight), 450);
  assert.match((await (await post(withText({ fontStyle: 'bold' }))).json()).detail, /fontWeight/);
});

test('a bitmap font has its own size, advances and kerning, however its file was saved', async () => {
  for (const font of [FNT, XML, FNT.replaceAll('\n', '\r\n'), Buffer.from(`\uFEFF${FNT}`, 'utf16le')]) {
    assert.deepEqual(await sizeOf(withText({ text: 'HI\nI' }, font)), [13 - 3 + 8, 40]);
  }
  assert.deepEqual(await sizeOf(withText({ fontSize: 36 }, FNT)), [36, 40]);
  assert.deepEqual(await sizeOf(withText({ fontSize: 16 }, FNT)), [16, 18]);
  assert.deepEqual(await frame(withText({ text: 'H\nH', maxLines: 1 }, FNT)), await frame(withText({ text: 'H...' }, FNT)));
});

test('a size that is set to null goes back to the font\'s own', async () => {
  const timeline = [{ tick: 0, do: 'set', target: 't', props: { fontSize: null } }];
  for (const [font, size] of /** @type {[string | undefined, number][]} */ ([[FNT, 18], [undefined, 16]])) {
    const text = withText({ fontSize: 36 }, font);
    assert.equal((await stateOf({ ...text, timeline }, 'tick=1')).fontSize, size);
    assert.equal((await stateOf(text, 'set.t.fontSize=null')).fontSize, size);
  }
});

test('a bitmap font draws each character from its own page', async () => {
  /** @param {string} texture @param {number} at @param {number} x @param {number} width */
  const part = (texture, at, x, width) => ({ type: 'sprite', texture, origin: 0, x: x - at, y: -at, tint: 'gold', crop: { x: at, y: at, width, height: 16 } });
  const sprites = { width: 96, height: 48, assets: { a: 'art/tileset.png', b: 'art/balloon.png' }, objects: [part('a', 0, 0, 12), part('b', 8, 11, 6)] };
  assert.deepEqual(await frame(withText({ color: 'gold' }, FNT)), await frame(sprites));
});

test('a gradient multiplies bitmap letters as a colour does', async () => {
  /** @param {string} color @param {number} half of the text's 40 rows */
  const rows = async (color, half) => {
    const pixels = await bytesOf(daemon.fetch(`${await daemon.store(withText({ text: 'HI\nI', color }, FNT))}/frame.rgba`));
    return pixels.subarray(half * 20 * 96 * 4, (half + 1) * 20 * 96 * 4);
  };
  for (const lower of ['blue', '#ffff0080', 'transparent']) {
    const gradient = `linear-gradient(red 50%, ${lower} 50%)`;
    assert.deepEqual(await rows(gradient, 0), await rows('red', 0));
    assert.deepEqual(await rows(gradient, 1), await rows(lower, 1));
    assert.notDeepEqual(await rows(gradient, 1), await rows('red', 1));
  }
});

test('a bitmap font that cannot be drawn is refused with the cause', async () => {
  for (const [font, cause] of /** @type {[string, RegExp][]} */ ([
    ['BMF\x03\x01', /binary BMFont/],
    [FNT.replace('packed=0', 'packed=1'), /line 2: .*colour channels/],
    [`${FNT}distanceField fieldType=msdf`, /distance fields/],
    [FNT.replace('page=1', 'page=7'), /line 10: .*page 7/],
    [FNT.replace('x=8 ', 'x=8000 '), /line 10: .*outside/],
    [FNT.slice(0, FNT.indexOf('xadvance=13')), /line 9, xadvance/],
    [XML.replace('tileset', 'absent'), /absent\.png/],
  ])) assert.match((await expectProblem(await post(withText({}, font)), 422, 'bad-file')).detail, cause);
});
