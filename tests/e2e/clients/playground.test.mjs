// Not under sanitizers: its subject is the page.
// The playground in Chromium, used as a visitor would use it.
import assert from 'node:assert/strict';
import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {after, before, describe, it} from 'node:test';
import {launchBrowser, openPage} from '../support/browser.mjs';
import {eventually, PROJECT, scratchFolder, startDaemon, withDaemon} from '../support/daemon.mjs';
import {run} from '../support/packages.mjs';

const GAME = `{
  // Comments and trailing commas are fine, and so is EOF or $(this).
  "width": 64, "height": 32, "background": "#0000ff",
  "objects": [
    {"id": "clock", "type": "circle", "radius": 1, "rates": {"x": 60}},
    {"id": "hero", "type": "sprite", "texture": "balloon", "x": 40, "y": 16, "scale": 0.5,
     "body": {}, "controller": {"type": "topDown"}},
    {"id": "cursor", "type": "circle", "radius": 1, "bind": {"x": {"from": "pointer.x", "range": [0, 64]}}},
  ],
  "assets": {"balloon": "art/balloon.png"},
  "timeline": [{"tick": 0, "do": "input", "keys": {"ArrowRight": true}}],
}`;

const shows = (page, size) => page.locator('#view:not(.stale) #status', {hasText: size}).waitFor();
const pixel = (page, x, y) =>
  page.locator('canvas').evaluate((canvas, at) => [...canvas.getContext('2d').getImageData(...at, 1, 1).data], [x, y]);

async function xOf(page, id) {
  const text = await page.locator('#rows details', {has: page.getByText(id, {exact: true})}).locator('pre').textContent();
  return Number(/^x (.*)$/m.exec(text)[1]);
}

async function openGame(page) {
  await page.fill('#text', GAME);
  await shows(page, '64 × 32');
}

async function playLive(page) {
  await openGame(page);
  await page.click('#live');
  await eventually(async () => await xOf(page, 'clock') > 0);
  await page.keyboard.down('ArrowLeft');
  await eventually(async () => await xOf(page, 'hero') < -20);
  await eventually(async () => String(await pixel(page, 40, 12)) === '0,0,255,255');
  await page.hover('canvas');
  await eventually(async () => Math.abs(await xOf(page, 'cursor') - 32) < 1);
  await page.click('#live');
}

describe('the playground', () => {
  let browser, daemon;
  before(async () => ([browser, daemon] = await Promise.all([launchBrowser(), startDaemon(['--quiet'])])));
  after(() => Promise.all([browser.close(), daemon.stop()]));

  const visit = (use, options = {viewport: {width: 840, height: 480}}) => async () => {
    const page = await openPage(browser, daemon.url, options);
    await shows(page, '800 × 600');
    await use(page);
    assert.deepEqual(page.errors, []);
    await page.close();
  };

  it('shows every example, and fetches nothing from elsewhere', visit(async (page) => {
    const names = await page.locator('#examples option').allTextContents();
    assert.ok(names.includes('platformer.json'));
    for (const name of names) {
      const answer = page.waitForResponse(/v1\/frame/);
      await page.selectOption('#examples', name);
      assert.equal((await answer).status(), 200, name);
    }
    const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map(({name}) => name));
    assert.deepEqual(fetched.filter((url) => !url.startsWith(daemon.url)), []);
  }));

  it('shows errors at their place, as text, and keeps the edit over a reload', visit(async (page) => {
    const wrong = GAME.replace('"x": 40', '"x": "<img src=x>"');
    await page.fill('#text', wrong);
    await page.locator('#errors button', {hasText: '<img src=x>'}).click();
    assert.equal(await page.textContent('#errors b'), '6:60');
    assert.equal(await page.locator('#text').evaluate((t) => t.value.slice(t.selectionStart, t.selectionEnd)),
      '"x": "<img src=x>"');
    await page.reload();
    await page.locator('#errors b').waitFor();
    assert.equal(await page.inputValue('#text'), wrong);

    await page.fill('#text', '{\n  "width": ?\n}');
    await page.locator('#errors b', {hasText: '2:12'}).waitFor();
    assert.equal(await page.textContent('#colors .wrong .marked'), '?');
    await page.click('#reset');
    await page.locator('#errors').waitFor({state: 'hidden'});
  }));

  it('scrubs, plays, and gives the same frame as a download and by its curl command', visit(async (page) => {
    await openGame(page);
    await page.click('#play');
    await eventually(async () => await xOf(page, 'clock') > 0);
    await page.fill('#timeline', '30');
    await shows(page, 'tick 30');
    await eventually(async () => await xOf(page, 'clock') === 30);

    const download = async (button) => {
      const [file] = await Promise.all([page.waitForEvent('download'), page.click(button)]);
      return readFileSync(await file.path());
    };
    assert.equal(String((await download('#gif')).subarray(0, 6)), 'GIF89a');
    const png = await download('#png');
    await page.click('#curl');
    const output = join(scratchFolder(), 'frame.png');
    await run('sh', ['-c', (await page.inputValue('#shell')).replace('frame.png', output)], {cwd: PROJECT});
    assert.deepEqual(readFileSync(output), png);
  }));

  it('opens a map that is dropped with its tileset and image', visit(async (page) => {
    const files = {
      'my tiles.tsx': '<tileset tilewidth="16" tileheight="16" columns="7"><image source="art/é.png"/></tileset>',
      'my.tmx': `<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="my tiles.tsx"/>
        <layer name="a" width="3" height="1"><data encoding="csv">8,0,8</data></layer></map>`,
      'é.png': readFileSync(join(PROJECT, 'examples/art/tileset.png')),
    };
    const dataTransfer = await page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]));
    await page.dispatchEvent('body', 'drop', {dataTransfer});
    await shows(page, '48 × 16');
    assert.deepEqual([(await pixel(page, 8, 8))[3], (await pixel(page, 24, 8))[3]], [255, 0]);

    const saved = join(scratchFolder(), 'wide.json');
    writeFileSync(saved, '\ufeff{"width": 9,\r\n"height": 7}', 'utf16le');
    await page.setInputFiles('#picker', saved);
    await shows(page, '9 × 7');
    assert.equal(await page.inputValue('#text'), '{"width": 9,\n"height": 7}');
  }));

  it('plays live over the WebSocket, and leaves no session behind', visit(async (page) => {
    const before = await daemon.json('/v1/sessions');
    await Promise.all([page.waitForEvent('websocket'), playLive(page)]);
    await eventually(async () => JSON.stringify(await daemon.json('/v1/sessions')) === JSON.stringify(before));
  }));

  it('fits a phone, and has keys to touch there', visit(async (page) => {
    await openGame(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.tap('#live');
    await eventually(async () => await xOf(page, 'clock') > 0);
    await page.tap('#pad [data-key=ArrowLeft]');
    await eventually(async () => await xOf(page, 'hero') < 40);
  }, {viewport: {width: 360, height: 740}, isMobile: true, hasTouch: true}));

  it('asks for the token until it is right, and then plays live', () => withDaemon(['--token', 'right'], async ({url}) => {
    const page = await openPage(browser, url);
    for (const token of ['wrong', 'right']) {
      await page.fill('#login[open] #token', token);
      await Promise.all([page.waitForResponse(/v1\/frame/), page.keyboard.press('Enter')]);
    }
    await playLive(page);
    await page.click('#curl');
    assert.match(await page.inputValue('#shell'), /Bearer \$FLIPBOOK_TOKEN/);
    await page.close();
  }));
});
