// The examples that are templates keep their layout, whatever a request fills them with.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EMOJI_FONT, output, run, states } from '../support/cli.mjs';

/** @typedef {{type: string, text: string, x: number, y: number, scaleX: number, originX: number, originY: number, displayWidth: number, displayHeight: number}} Thing */

const LONG = 'Maximiliana Featherstonehaugh-Cholmondeley '.repeat(6);
const NAMES = [LONG, '', 'ليلى عبد الرحمن', '🦊🎈'.repeat(20), 'two\nlines'];

/** @type {(example: string, ...flags: string[]) => Promise<Record<string, Thing>>} */
const objectsOf = async (example, ...flags) =>
  (await states([`examples/${example}.json`, '--font', EMOJI_FONT, ...flags]))[0].objects;

/** @type {(thing: Thing) => {left: number, right: number, top: number, bottom: number}} */
function boxOf({ x, y, originX, originY, displayWidth, displayHeight }) {
  const left = x - originX * displayWidth, top = y - originY * displayHeight;
  return { left, top, right: left + displayWidth, bottom: top + displayHeight };
}

test('no name on the rank card reaches the rank or the level', () => Promise.all(NAMES.map(async (text) => {
  const { name, rank, level } = await objectsOf('rank-card', `--set.name.text=${text}`, '--set.rank.text=#1,234,567');
  assert.ok(boxOf(name).right < boxOf(rank).left && boxOf(name).bottom < boxOf(level).top, text);
})));

test("the rank card's bar ends with its track", async () => {
  const [width, y] = [900, 219];
  const [full, over] = await Promise.all([560, 900].map((length) =>
    output(['render', 'examples/rank-card.json', `--set.bar.width=${length}`, '--format', 'rgba', '-o', '-'])));
  /** @type {(pixels: Buffer, x: number) => string} */
  const at = (pixels, x) => pixels.toString('hex', 4 * (y * width + x), 4 * (y * width + x) + 3);
  assert.notEqual(at(full, 830), '2b2f57');
  assert.deepEqual([at(full, 850), at(over, 850)], ['14162e', '14162e']);
});

test("a preview's summary follows its title, and stops above the author", () => Promise.all(
  [...NAMES, 'A title that is just long enough to fill three whole lines of the card'].map(async (text) => {
    const { title, summary, author } = await objectsOf('open-graph', `--set.title.text=${text}`, `--set.summary.text=${LONG}${LONG}`);
    assert.equal(summary.y, boxOf(title).bottom + 22);
    assert.ok(boxOf(summary).bottom < boxOf(author).top - 20 && boxOf(title).right <= 1120, text);
  })));

test('a leaderboard shows each row in order, inside the picture and clear of the others', () => Promise.all(
  [0, 1, 8, 9, 17, 200].map(async (count) => {
    const rows = Array.from({ length: count }, (_, i) => ({ name: NAMES[i % 4].slice(0, 40), score: 1000 * i + 5 }));
    const things = Object.values(await objectsOf('leaderboard', `--data.rows=${JSON.stringify(rows)}`));
    const scores = things.filter(({ type, originX }) => type === 'text' && originX === 1);
    assert.deepEqual(scores.map(({ text }) => text), rows.map(({ score }) => score.toLocaleString('en')).reverse());
    const boxes = things.filter(({ type }) => type === 'container')
      .map(({ x, y, scaleX }) => ({ left: x, top: y, right: x + 576 * scaleX, bottom: y + 62 * scaleX }));
    assert.equal(boxes.length, count);
    boxes.forEach((box, i) => {
      assert.ok(box.left > 0 && box.right < 640 && box.bottom < 720, `row ${i} of ${count}`);
      assert.ok(i === 0 || box.top > boxes[i - 1].bottom || box.left > boxes[i - 1].right, `row ${i} of ${count}`);
    });
  })));

test("the menu's buttons lead to the game and back, through a mix of both scenes", async () => {
  const scenes = await states(['examples/menu.json', '--to', 6000, '--fps', 0.4]);
  assert.deepEqual(scenes.map(({ scene }) => scene), ['menu', 'game', 'menu']);
  const [before, half, after] = await Promise.all([1400, 1800, 2200].map(async (t) =>
    (await output(['render', 'examples/menu.json', '--t', t, '--format', 'rgba', '-o', '-']))[1]));
  assert.ok(after - before > 100 && Math.abs(half - (before + after) / 2) <= 2, `green: ${before}, ${half}, ${after}`);
});

test('a mistake in a flag is reported at the flag, with a hint', async () => {
  /** @type {(flag: string) => Promise<string>} */
  const complaint = async (flag) => (await run(['state', 'examples/rank-card.json', flag])).stderr;
  assert.match(await complaint('--set.bar.width=-3'), /^flipbook: --set\.bar\.width: expected a number of at least 0/);
  assert.match(await complaint('--set.nme.text=Ann'), /no object has the id "nme"; the nearest is "name"/);
});
