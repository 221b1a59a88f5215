// Not under sanitizers: its subject is the example.
// examples/game-server, outside the checkout and on the library's tarball. Its browsers reach the
// daemon through a proxy that delays by 100 ms each way. No step depends on how long another takes.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {join} from 'node:path';
import {after, test} from 'node:test';
import {launchBrowser, openPage} from '../support/browser.mjs';
import {eventually, startDaemon} from '../support/daemon.mjs';
import {copyOf, installTarball} from '../support/packages.mjs';
import {startProxy} from '../support/proxy.mjs';

const PATIENCE = 60_000;
const secrets = {FLIPBOOK_TOKEN: 'token', FLIPBOOK_SIGNING_KEY: 'key'};
const cwd = join(copyOf('examples'), 'game-server');
const [browser, daemon] = await Promise.all([launchBrowser(), startDaemon([], {env: secrets}), installTarball(cwd)]);
const proxy = await startProxy(daemon.port, 100);
const env = {...process.env, ...secrets, FLIPBOOK_URL: proxy.url, PORT: '0', BOTS: '0', ROUND_SECONDS: '3600'};
const server = spawn(process.execPath, ['server.js'], {cwd, env, stdio: ['ignore', 'pipe', 'inherit']});
const exited = once(server, 'exit');
after(async () => {
  server.kill('SIGKILL');
  proxy.close();
  await Promise.all([browser.close(), daemon.stop()]);
});
const [url] = /http:\S+/.exec(await Promise.race([once(server.stdout, 'data'), exited]));

const ask = (path, body) => daemon.json(path, body, {headers: {Authorization: 'Bearer token'}});
const says = (page, text) => page.getByText(text).first().waitFor();

/** Opens a page. All that its sockets receive is kept in `page.received`. */
async function visit(path, greeting) {
  const page = await openPage(browser, undefined, {viewport: {width: 816, height: 800}});
  page.received = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({payload}) => page.received.push(String(payload))));
  await page.goto(url + path, {waitUntil: 'domcontentloaded'});
  await says(page, greeting);
  return page;
}

/** With $SCREENSHOTS, keeps a picture of the page in that folder. */
const photograph = (page, name) => process.env.SCREENSHOTS && page.screenshot({path: join(process.env.SCREENSHOTS, name)});

test('two players finish a round through a slow link that drops, and agree on the score', async () => {
  const arena = `/v1/sessions/${(await ask('/v1/sessions')).sessions[0].id}`;
  const step = (...commands) => ask(`${arena}/step`, {commands});
  const kills = async () => (await ask(`${arena}/state`)).data.seats.slice(0, 2).map((seat) => seat.kills);
  const place = (seat, x, y) => ({do: 'set', target: `tank${seat}`, props: {x, y}});
  // A shell may destroy a tank between the two steps, which takes another try.
  const faceOff = () => eventually(async () => {
    await step(...[1, 2].map((seat) => ({do: 'call', name: 'respawn', args: [seat]})));
    return step(place(1, 72, 72), place(2, 264, 72)).catch(() => false);
  }, PATIENCE);
  const aim = async (page, x, y) => {
    const box = await page.locator('canvas').boundingBox();
    await page.mouse.move(box.x + x, box.y + y);
  };
  const pages = [await visit('/', 'You are player1'), await visit('/', 'You are player2')];
  const [one, two] = pages;

  const {tick: hiddenAt} = await step(place(1, 72, 72), place(2, 741.25, 552));
  await eventually(() => one.received.some((text) => JSON.parse(text).tick > hiddenAt + 6), PATIENCE);
  await eventually(() => two.received.join().includes('741.25'), PATIENCE);
  assert.doesNotMatch(one.received.join(), /"x":741\.25\b/, 'the fog hides the far tank');

  await aim(one, 264, 72);
  await one.mouse.down();
  await faceOff();
  await says(two, 'player1 got player2');

  proxy.cut();
  await Promise.all(pages.map((page) => says(page, 'Reconnecting')));
  await eventually(async () => !(await ask(`${arena}/state`)).players.player1.pointer.down, PATIENCE);
  const [before] = await kills();
  proxy.mend();
  await Promise.all([says(one, 'You are player1'), says(two, 'You are player2')]);
  await faceOff(); // The button has been held all along, and nothing presses it again.
  await photograph(one, 'arena.png');
  await eventually(async () => (await kills())[0] > before, PATIENCE);
  await one.mouse.up();
  await eventually(async () => !(await ask(`${arena}/state`)).players.player1.pointer.down, PATIENCE);

  await aim(two, 72, 72);
  await two.mouse.down();
  await faceOff();
  await eventually(async () => (await kills())[1] > 0, PATIENCE);

  // The label is read as it changes, since the next round clears it after five seconds.
  await Promise.all(pages.map((page) => page.evaluate(() => {
    const canvas = document.querySelector('canvas');
    new MutationObserver(() => (window.result ??= /wins/.test(canvas.ariaLabel) ? canvas.ariaLabel : undefined))
      .observe(canvas, {attributes: true});
  })));
  const {data} = await step({do: 'call', name: 'endRound'});
  const results = await Promise.all(pages.map(async (page) => (await page.waitForFunction(() => window.result)).jsonValue()));
  const truth = `${data.winner} wins, player1: ${data.seats[0].kills}, player2: ${data.seats[1].kills}`;
  assert.deepEqual(results, [truth, truth]);
  assert.ok(data.seats[0].kills >= 2 && data.seats[1].kills >= 1);
  assert.deepEqual([one.errors, two.errors], [[], []]);
  await Promise.all(pages.map((page) => page.close()));

  const spectator = await visit('/watch', 'You are watching');
  await spectator.waitForFunction(() => document.images[0].naturalWidth === 816);
  await photograph(spectator, 'watch.png');
  await spectator.close();
});

test('two players play out their hands, and are sent no card before it is played', async () => {
  const pages = [await visit('/cards', 'You are player1'), await visit('/cards', 'You are player2')];
  const cardsOf = (page, place) => page.locator(`#${place} button`).allTextContents();
  const click = (page, card) => page.getByRole('button', {name: card, exact: true}).dispatchEvent('click');
  await Promise.all(pages.map((page) => page.locator('#hand button').nth(4).waitFor()));
  const hands = await Promise.all(pages.map((page) => cardsOf(page, 'hand')));
  assert.equal(new Set(hands.flat()).size, 10);
  const sent = (page) => page.received.flatMap((text) => Object.values(JSON.parse(text).objects ?? {}))
    .filter((card) => card?.data?.suit).map(({data}) => data.rank + data.suit);

  await click(pages[1], hands[1][0]);
  await says(pages[1], 'It is not your turn.');
  await pages[1].getByRole('textbox').fill('<b>good luck</b>');
  await pages[1].keyboard.press('Enter');
  await says(pages[0], 'player2: <b>good luck</b>');
  assert.doesNotMatch(pages[0].received.join(), /not your turn|"play"/);

  const tricks = [0, 0], value = (card) => ['9', '10', 'J', 'Q', 'K', 'A'].indexOf(card.slice(0, -1));
  const play = async (who, card) => {
    assert.deepEqual(sent(pages[1 - who]).filter((seen) => hands[who].includes(seen)), []);
    hands[who] = hands[who].filter((held) => held !== card);
    await click(pages[who], card);
    await pages[1 - who].locator('#table').getByText(card).waitFor();
  };
  for (let leader = 0; hands[leader].length; tricks[leader]++) {
    const [led] = hands[leader], hand = hands[1 - leader];
    const answer = hand.find((card) => card.at(-1) === led.at(-1)) ?? hand[0];
    await play(leader, led);
    if (hand.length === 4) await photograph(pages[1 - leader], 'cards.png');
    await play(1 - leader, answer);
    if (answer.at(-1) === led.at(-1) && value(answer) > value(led)) leader = 1 - leader;
  }
  for (const page of pages) {
    await says(page, `player${tricks[0] > tricks[1] ? 1 : 2} wins.`);
    await says(page, `player1: ${tricks[0]}, player2: ${tricks[1]}`);
    assert.deepEqual(page.errors, []);
  }

  server.kill('SIGTERM');
  assert.deepEqual(await exited, [0, null]);
  await says(pages[0], 'The game is over.');
});
