// Not under sanitizers: its subject is the page.
// The playground in Chromium, used as a visitor would use it.
import assert from 'node:assert/strict';
import {randomBytes} from 'node:crypto';
import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {after, before, describe, it} from 'node:test';
import {launchBrowser} from '../support/browser.mjs';
import {eventually, PROJECT, scratchFolder, startDaemon, withDaemon} from '../support/daemon.mjs';
import {run} from '../support/packages.mjs';
import {copy, download, drop, fileNames, openFile, pixel, press, runCopied, shows, stateOf, textOf, tickShown,
  waitForState, write} from '../support/playground.mjs';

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
const DESKTOP = {viewport: {width: 900, height: 600}};
const PHONE = {viewport: {width: 360, height: 740}, isMobile: true, hasTouch: true};
// Chromium takes this name to be the loopback address, but gives it none of localhost's privileges.
const PLAIN_HOST = 'playground.test';

const art = (name) => readFileSync(join(PROJECT, 'examples/art', name));

/** Writes files into a new folder, and gives their paths. */
function onDisk(files, folder = scratchFolder()) {
  return Object.entries(files).map(([name, content]) => {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  });
}

async function openGame(page, text = GAME) {
  await write(page, text);
  await shows(page, '64 × 32');
}

describe('the playground', () => {
  let browser, daemon;
  before(async () => {
    [browser, daemon] = await Promise.all([
      launchBrowser([`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`]), startDaemon(['--quiet'])]);
  });
  after(() => Promise.all([browser.close(), daemon.stop()]));

  /** Opens `url` in a new profile. `faults` gathers what its pages throw, break of their policy, or ask of other servers. */
  async function openProfile(url, options) {
    const context = await browser.newContext(options);
    const faults = [];
    context.setDefaultTimeout(60_000);
    context.on('weberror', (error) => faults.push(error.error().stack));
    context.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    context.on('request', (request) => request.url().includes(new URL(url).host) || faults.push(request.url()));
    const openTab = async (address) => {
      const page = await context.newPage();
      await page.goto(address);
      return page;
    };
    return {context, faults, openTab, page: await openTab(url)};
  }

  async function inProfile(url, options, use) {
    const {context, faults, openTab, page} = await openProfile(url, options);
    await use(page, openTab).finally(() => context.close());
    assert.deepEqual(faults, []);
  }

  const firstVisit = (use, options = DESKTOP) => () => inProfile(daemon.url, options, async (page, openTab) => {
    await shows(page, '800 × 600');
    await use(page, openTab);
  });

  // A profile takes over a second to open, so the tests that don't mind earlier projects share one.
  let shared;
  const visit = (use) => async () => {
    const {page, faults} = shared ?? await openProfile(daemon.url, DESKTOP);
    shared = undefined; // Unless the test passes.
    await shows(page, '800 × 600');
    await use(page);
    await page.selectOption('#projects', 'julia.json');
    await page.waitForURL('**/#open=julia.json');
    assert.deepEqual(faults, []);
    shared = {page, faults};
  };

  it('shows every example of the examples folder, under its own address', visit(async (page) => {
    const offered = await page.locator('#projects option').allTextContents();
    const documents = readdirSync(join(PROJECT, 'examples'), {recursive: true})
      .filter((path) => /\.json$/.test(path) && !/^plugin\/|node_modules/.test(path))
      .filter((path) => /"(objects|scenes)":/.test(readFileSync(join(PROJECT, 'examples', path), 'utf8')));
    assert.deepEqual(documents.filter((path) => !offered.includes(path)), []);
    for (const name of offered.filter((other) => other !== 'julia.json')) {
      const answer = page.waitForResponse(/v1\/frame/);
      await page.selectOption('#projects', name);
      assert.equal((await answer).status(), 200, name);
      assert.equal(new URL(page.url()).hash, `#open=${name}`);
    }
    await page.goBack();
    await eventually(async () => await page.inputValue('#projects') === offered.at(-2));
    await page.goto(`${daemon.url}/#open=<b>none`);
    await page.locator('#notice', {hasText: 'no example called <b>none'}).waitFor();
    await page.waitForURL(`**/#open=${offered.at(-2)}`);
    await page.click('#dismiss');
  }));

  it('keeps work over a reload and a closed tab, and undoes each file by itself', firstVisit(async (page, openTab) => {
    const julia = await textOf(page);
    await openGame(page);
    await page.click('#new');
    await shows(page, '640 × 400');
    const fresh = await textOf(page);
    await page.click('.CodeMirror');
    await page.keyboard.press('Control+z');
    assert.equal(await textOf(page), fresh);

    await page.selectOption('#projects', {label: 'julia'});
    await shows(page, '64 × 32');
    await page.click('#revert');
    await shows(page, '800 × 600');
    await page.click('#undo');
    await press(page, '#delete');
    await shows(page, '640 × 400');
    await page.click('#undo');
    await shows(page, '64 × 32');

    await write(page, `${GAME} `);
    await page.reload();
    await shows(page, '64 × 32');
    assert.equal(await textOf(page), `${GAME} `);
    const other = await openTab(daemon.url);
    await shows(other, '64 × 32');
    // A transaction that never ends keeps the last edit from being stored before its tab has closed.
    await page.evaluate(() => new Promise((resolve) => {
      globalThis.indexedDB.open('flipbook').onsuccess = ({target}) => {
        const projects = target.result.transaction('projects', 'readwrite').objectStore('projects');
        const keepBusy = () => (projects.count().onsuccess = keepBusy);
        resolve(void keepBusy());
      };
    }));
    await write(page, GAME.replace('32', '33'));
    await page.close({runBeforeUnload: true});
    await shows(other, '64 × 33');
    await other.selectOption('#projects', 'julia.json');
    await shows(other, '800 × 600');
    assert.equal(await textOf(other), julia);
  }));

  it('makes an asset of a dropped image, and downloads a project that opens again', firstVisit(async (page) => {
    await openGame(page);
    const [png] = onDisk({'balloon.png': art('vehicles.png')});
    await drop(page, [png]);
    await waitForState(page, 'balloon-2', 'x', (x) => x === 32);
    assert.match(await textOf(page), /"balloon": "art\/balloon.png", "balloon-2": "balloon.png"/);
    await page.click('#undo');
    assert.equal(await textOf(page), GAME);

    await drop(page, [png]);
    await page.getByRole('tab').nth(2).click();
    await page.locator('#preview img').waitFor();
    await page.click('#remove');
    await page.locator('#errors', {hasText: 'balloon.png'}).waitFor();
    await page.click('#undo');
    await page.reload();
    await shows(page, '64 × 32');
    const picture = readFileSync(await download(page, '#png'));

    const [archive, folder] = [await download(page, '#download'), scratchFolder()];
    await run('python3', ['-m', 'zipfile', '-e', archive, folder]);
    assert.deepEqual(readFileSync(join(folder, 'art/balloon.png')), art('balloon.png'));
    assert.deepEqual(readFileSync(join(folder, 'balloon.png')), art('vehicles.png'));
    const deflated = join(scratchFolder(), 'deflated.zip');
    await run('python3', ['-m', 'zipfile', '-c', deflated, folder]);
    for (const [path, name] of [[archive, 'julia-2'], [deflated, 'deflated']]) {
      await page.click('#new');
      await shows(page, '640 × 400');
      await page.setInputFiles('#picker', path);
      await shows(page, '64 × 32');
      assert.equal(await page.textContent('#projects :checked'), name);
      assert.deepEqual(readFileSync(await download(page, '#png')), picture);
    }
  }));

  it('opens a folder with a map, and a document as Windows saves it', visit(async (page) => {
    const [map] = onDisk({
      'my.tmx': `<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="my 'tiles'.tsx"/>
        <layer name="a" width="3" height="1"><data encoding="csv">8,0,8</data></layer></map>`,
      "my 'tiles'.tsx": '<tileset tilewidth="16" tileheight="16" columns="7"><image source="art/é.png"/></tileset>',
      'art/é.png': art('tileset.png'),
    });
    await drop(page, [dirname(map)]);
    await shows(page, '48 × 16');
    assert.deepEqual([(await pixel(page, 8, 8))[3], (await pixel(page, 24, 8))[3]], [255, 0]);
    assert.deepEqual(await runCopied((await copy(page, '#curl')).text), readFileSync(await download(page, '#png')));

    await drop(page, onDisk({'wide.json': Buffer.from('\ufeff{"width": 9,\r\n"height": 7}', 'utf16le')}));
    await shows(page, '9 × 7');
    assert.equal(await textOf(page), '{"width": 9,\n"height": 7}');
  }));

  it('carries the scene in its address, and says what a link and a command leave out', visit(async (page) => {
    await openGame(page);
    const files = {'small.png': art('vehicles.png'), 'large.png': Buffer.concat([art('tileset.png'), randomBytes(300_000)])};
    await drop(page, onDisk(files));
    await waitForState(page, 'large', 'x', (x) => x === 32);
    const [text, link] = [await textOf(page), await copy(page, '#share')];
    assert.match(link.note, /leaves out large\.png,/);
    assert.equal(page.url(), link.text);

    const [command, folder] = [await copy(page, '#curl'), scratchFolder()];
    assert.match(command.note, /needs large\.png,/);
    onDisk({'large.png': files['large.png']}, folder);
    assert.deepEqual(await runCopied(command.text, folder), readFileSync(await download(page, '#png')));

    await inProfile(link.text, DESKTOP, async (friend) => {
      await friend.locator('#notice', {hasText: 'leaves out large.png.'}).waitFor();
      assert.equal(await textOf(friend), text);
      assert.deepEqual(await fileNames(friend), ['julia.json', 'balloon.png', 'small.png']);
      await drop(friend, [join(folder, 'large.png')]);
      await shows(friend, '64 × 32');
      assert.equal(await textOf(friend), text);
      await friend.goto(link.text.slice(0, -40));
      await friend.locator('#notice', {hasText: 'cut short'}).waitFor();
    });
  }));

  it('completes keys and values with their meaning, and opens the manual at the place', visit(async (page) => {
    const hint = (word) => page.locator('.CodeMirror-hint', {has: page.getByText(word, {exact: true})});
    await write(page, '{"objects": [');
    await page.keyboard.type('{"ty');
    await hint('type').click();
    assert.match(await hint('circle').textContent(), /^circleA circle/);
    await hint('circle').click();
    // A click takes the focus from the editor, which gets it back a moment later.
    await page.locator('.CodeMirror :focus').waitFor({state: 'attached'});
    await page.keyboard.type(', "rad');
    assert.match(await hint('radius').textContent(), /^radius[A-Z].*Default: /);
    await page.keyboard.press('Enter');
    await page.keyboard.type('5}]}');
    assert.equal(await textOf(page), '{"objects": [{"type": "circle", "radius": 5}]}');

    await page.locator('.CodeMirror').getByText('"radius"').click();
    await page.locator('#meaning b', {hasText: 'radius'}).waitFor();
    const [manual] = await Promise.all([page.waitForEvent('popup'), page.click('#more')]);
    await manual.locator('article h1', {hasText: /shapes/i}).waitFor();
    await manual.click('nav a[href="?docs/playground.md"]');
    await eventually(() => manual.locator('article img').first().evaluate((image) => image.naturalWidth > 0));
    await manual.close();
  }));

  it('marks mistakes in their file, as text, and shows what Lua prints', visit(async (page) => {
    const selected = () => page.locator('.CodeMirror').evaluate((element) => element.CodeMirror.getSelection());
    await write(page, GAME.replace('"x": 40', '"x": "<img src=x>"'));
    await page.locator('#errors button', {hasText: /^julia.json:6.*<img src=x>/}).click();
    assert.equal(await selected(), '"x": "<img src=x>"');
    await write(page, '{\n  "width": ?\n}');
    await page.locator('.marked', {hasText: '?'}).waitFor();

    await write(page, '{"width": 64, "height": 32, "rules": [{"on": "tick", "run": "step()"}]}');
    await press(page, '#new-script');
    await page.keyboard.press('Enter');
    await page.getByRole('tab', {name: 'game.lua', selected: true}).waitFor();
    await write(page, 'function step()\n  print("<b>", tick)\n  if tick == 40 then error("boom") end\nend');
    await page.fill('#timeline', '3');
    await page.locator('#prints li').nth(2).waitFor();
    assert.deepEqual(await page.locator('#prints span').allTextContents(), ['<b>\t1', '<b>\t2', '<b>\t3']);

    await openFile(page, 'julia.json');
    for (const mode of ['#play', '#live']) {
      await page.click(mode);
      await page.locator('#errors button', {hasText: /^game.lua:3boom/}).click();
      assert.equal(await selected(), 'if tick == 40 then error("boom") end');
    }
    await page.locator('#prints li:last-child b', {hasText: '39'}).waitFor();
    assert.equal(await page.textContent('#prints li:first-child span'), '<b>\t1');
  }));

  it('plays on through a mistake, and gives the frame on the screen as a file and a command', visit(async (page) => {
    await openGame(page);
    await page.click('#play');
    await write(page, GAME.replace('{', '{,'));
    await page.locator('#errors button').waitFor();
    const ticks = new Set();
    await eventually(async () => ticks.add(await tickShown(page)).size > 3);
    await write(page, GAME.replace('32', '34'));
    await shows(page, '64 × 34');
    assert.equal(await page.textContent('#play'), 'Pause');

    await page.selectOption('#length', '2');
    await page.fill('#timeline', '3');
    await shows(page, /tick 3 .* ms/);
    assert.deepEqual(await runCopied((await copy(page, '#curl')).text), readFileSync(await download(page, '#png')));
    assert.equal(String(readFileSync(await download(page, '#gif')).subarray(0, 6)), 'GIF89a');
    assert.equal(String(readFileSync(await download(page, '#mp4')).subarray(4, 8)), 'ftyp');
  }));

  it('plays live, also after a State row is opened, and leaves no session behind', visit(async (page) => {
    await openGame(page, GAME.replace('"body": {}', '"body": {"collideWorldBounds": true}').replace('"radius": 1,', '"visible": false,'));
    const first = readFileSync(await download(page, '#png'));
    await page.click('#live');
    await waitForState(page, 'clock', 'x', (x) => x > 0);
    await page.locator('#rows summary', {hasText: 'hero'}).click();
    await page.keyboard.down('ArrowLeft');
    await waitForState(page, 'hero', 'x', (x) => x < 20);
    await page.hover('canvas');
    await waitForState(page, 'cursor', 'x', (x) => Math.abs(x - 32) < 1);
    const restedAt = await stateOf(page, '(world)', 'tick');
    await eventually(async () => await tickShown(page) > restedAt + 30);

    const [png, {text}] = [readFileSync(await download(page, '#png')), await copy(page, '#curl')];
    await page.click('#live');
    await eventually(async () => (await daemon.json('/v1/sessions')).sessions.length === 0);
    assert.notDeepEqual(png, first);
    assert.deepEqual(await runCopied(text), png);
  }));

  it('joins each player, looks through their view, and sends messages, axes and places in the world', visit(async (page) => {
    await openGame(page, JSON.stringify({
      width: 64, height: 32, presence: {linger: 0}, data: {said: 0, aim: 0, lean: 0},
      views: {mine: {if: 'false', data: ['said', 'aim', 'lean'], camera: {scrollX: 1000, zoom: 2}}},
      rules: [
        {on: 'join', run: 'spawn{type = "circle", id = event.player, owner = event.player, x = 1032, y = 16}'},
        {on: 'message', run: 'data.said = event.data.card; emit("heard", {by = event.player})'},
        {on: 'tick', run: 'local p = players.you; data.aim = p and p.pointer and p.pointer.worldX or 0'},
        {on: 'tick', run: 'local p = players.you; data.lean = p and p.axes and p.axes.lean or 0'},
      ],
    }));
    const ids = () => page.locator('#rows summary b').allTextContents();
    await page.click('#live');
    await eventually(async () => String(await ids()) === '(world),you' && (await pixel(page, 32, 16))[0] === 255);
    await page.hover('canvas');
    await waitForState(page, '(world)', 'data.aim', (x) => Math.abs(x - 1032) < 1);
    await page.fill('#pad input', '-0.5');
    await waitForState(page, '(world)', 'data.lean', (lean) => lean === -0.5);
    await page.fill('#message', '{"card": 7}');
    await page.keyboard.press('Enter');
    await waitForState(page, '(world)', 'data.said', (card) => card === 7);
    assert.equal(await page.textContent('#prints span'), 'heard {"by":"you"}');
    assert.deepEqual(await runCopied((await copy(page, '#curl')).text), readFileSync(await download(page, '#png')));

    await page.selectOption('#players', {label: 'Add a player…'});
    await page.keyboard.press('Enter');
    await eventually(async () => String(await ids()) === '(world),guest');
    await page.selectOption('#views', '');
    await eventually(async () => String(await ids()) === '(world),you,guest');
  }));

  it('skips to the present when the browser falls behind', firstVisit(async (page) => {
    await openGame(page);
    await page.selectOption('#length', '32');
    // From here on, each piece of a stream is read late, and holds no more than a frame or two.
    await page.evaluate(() => {
      const fetchAtOnce = window.fetch;
      window.fetch = async (...request) => {
        const response = await fetchAtOnce(...request);
        return !request[0].includes('/frames') ? response : new Response(response.body.pipeThrough(new TransformStream({
          async transform(piece, output) {
            for (let i = 0; i < piece.length; i += 300) {
              await new Promise((resolve) => setTimeout(resolve, 50));
              output.enqueue(piece.subarray(i, i + 300));
            }
          },
        })));
      };
    });
    const slower = page.waitForRequest(/frames\?.*fps=30/);
    await page.click('#play');
    assert.ok(Number(new URL((await slower).url()).searchParams.get('fromTick')) > 24);
  }));

  it('fits a phone either way up, with messages on the picture and the keys that Lua reads', firstVisit(async (page) => {
    await write(page, '{"width": ?}');
    await page.locator('#stage #errors button').waitFor();
    await openGame(page, GAME.replace('"assets"', `"rules": [{"on": "keydown", "key": "KeyP", "commands": [{"do": "pause"}]},
      {"on": "tick", "run": ["local p = players.default", "if p and p.keys.fire then objects.hero.y = 5 end -- KeyQ"]}], "assets"`));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.tap('#live');
    await page.tap('#pad [data-key=ArrowLeft]');
    assert.deepEqual(await page.locator('#pad button').allTextContents(), ['←', '→', '↑', '↓', 'P', 'fire']);
    await waitForState(page, 'hero', 'x', (x) => x < 40);

    await page.setViewportSize({width: 740, height: 360});
    await page.tap('#pad [data-key=fire]');
    await waitForState(page, 'hero', 'y', (y) => y === 5);
    assert.deepEqual(await page.locator('canvas').boundingBox(), {x: 0, y: 0, width: 740, height: 360});
  }, PHONE));

  it('shows a slow answer as loading, and heals after an outage', async () => {
    let own = await startDaemon(['--quiet']);
    await inProfile(own.url, DESKTOP, async (page) => {
      await shows(page, '800 × 600');
      let release;
      const held = new Promise((resolve) => (release = resolve));
      await page.route(/v1\/frame\?/, (route) => held.then(() => route.continue()));
      await write(page, GAME);
      await page.locator('#loading').waitFor();
      release();
      await shows(page, '64 × 32');
      await page.locator('#loading').waitFor({state: 'hidden'});
      await page.unrouteAll({behavior: 'wait'});

      await page.click('#live');
      await waitForState(page, 'clock', 'x', (x) => x > 0);
      own.child.kill('SIGKILL');
      await page.locator('#connection', {hasText: 'cannot be reached'}).waitFor();
      own = await startDaemon(['--quiet', '--listen', new URL(own.url).host]);
      await page.locator('#notice', {hasText: 'starts again'}).waitFor();
      await eventually(async () => {
        await page.keyboard.press('ArrowLeft');
        return await stateOf(page, 'hero', 'x') < 40;
      });
      assert.equal(await page.textContent('#connection'), '');
    }).finally(() => own.stop());
  });

  it('says when a token is wrong, and copies and plays on plain HTTP', () => withDaemon(['--token', 'right'], ({url}) =>
    inProfile(url.replace('127.0.0.1', PLAIN_HOST), DESKTOP, async (page) => {
      assert.equal(await page.evaluate(() => isSecureContext), false);
      await page.fill('#login[open] #token', 'wrong');
      assert.ok(await page.isHidden('#refused'));
      await page.keyboard.press('Enter');
      await page.locator('#refused').waitFor();
      await page.fill('#token', 'right');
      await page.keyboard.press('Enter');
      await shows(page, '800 × 600');
      await openGame(page);

      const {text, note} = await copy(page, '#curl');
      assert.match(note, /FLIPBOOK_TOKEN/);
      assert.doesNotMatch(text, /Bearer right/);
      const command = `FLIPBOOK_TOKEN=right\n${text.replace(PLAIN_HOST, '127.0.0.1')}`;
      assert.deepEqual(await runCopied(command), readFileSync(await download(page, '#png')));

      await page.click('#live');
      await waitForState(page, 'clock', 'x', (x) => x > 0);
      await page.keyboard.down('ArrowLeft');
      await waitForState(page, 'hero', 'x', (x) => x < 0);
      await write(page, '');
      await page.keyboard.press('Control+v');
      await eventually(async () => await textOf(page) === text);
    })));
});
