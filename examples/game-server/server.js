// A game server that decides who plays and where coins appear. Flipbook runs the level, and
// browsers reach it directly, by signed links: neither keys nor pictures pass through here.
import {readFile} from 'node:fs/promises';
import {createServer} from 'node:http';
import {Flipbook} from 'flipbook-client';

const {FLIPBOOK_URL, FLIPBOOK_TOKEN, FLIPBOOK_SIGNING_KEY, PORT = 3000} = process.env;
const SEATS = [{x: 48, tint: '#ffffff'}, {x: 592, tint: '#ff9ad5'}];
const COINS = [[128, 200], [224, 296], [336, 104], [416, 296], [512, 200]];
/** @type {Record<string, [file: string, type: string]>} */
const PAGES = {'/': ['index.html', 'text/html'], '/page.js': ['page.js', 'text/javascript']};

if (!FLIPBOOK_SIGNING_KEY) throw new Error("Set FLIPBOOK_SIGNING_KEY to flipbookd's --signing-key.");
const flipbook = new Flipbook({url: FLIPBOOK_URL, token: FLIPBOOK_TOKEN, signingKey: FLIPBOOK_SIGNING_KEY});

const read = (/** @type {string} */ path) => readFile(new URL(path, import.meta.url));
const level = await flipbook.inline(await read('level.json'), {
  'tileset.png': await read('../art/tileset.png'),
  'character.png': await read('../art/character.png'),
}).store();
const session = await flipbook.start({document: level.id, clock: 'realtime', durable: false});

const freeSeats = [...SEATS];
/** @type {Set<import('node:http').ServerResponse>} */
const visitors = new Set();
let joins = 0;

/** @type {(visitor: import('node:http').ServerResponse, event: string, data: unknown) => void} */
const tell = (visitor, event, data) => void visitor.write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);

/**
 * A visitor stays for as long as this stream of events is open: in a seat if one is free.
 * @param {import('node:http').ServerResponse} visitor
 */
async function join(visitor) {
  const gone = new Promise((resolve) => visitor.on('close', resolve));
  const seat = freeSeats.shift();
  const player = `player${++joins}`; // Never used again, so that an old link moves nobody.
  const expires = Math.floor(Date.now() / 1000) + 3600;
  visitor.writeHead(200, {'Content-Type': 'text/event-stream'});
  visitors.add(visitor);
  try {
    if (seat) {
      const object = {prefab: 'player', id: player, ...seat, y: 260, controller: {player}};
      await session.step({commands: [{do: 'spawn', object}]});
      const socket = await session.link('socket', {player, frames: true, objects: player, fields: 'x,y', expires});
      tell(visitor, 'play', {player, socket});
    } else {
      tell(visitor, 'watch', {frames: await session.link('frames', {fps: 30, expires})});
    }
    await gone;
    if (seat) await session.step({commands: [{do: 'destroy', target: player}]});
  } finally {
    visitors.delete(visitor);
    if (seat) freeSeats.unshift(seat);
  }
}

/** Follows the game: tells everyone the score, and lays out new coins when the last is taken. */
async function referee() {
  let laidAt = -1;
  for await (const {tick, objects} of session.states({fps: 5, objects: ['players', 'coins'], fields: 'data'})) {
    const all = Object.entries(objects);
    const scores = all.filter(([id]) => id.startsWith('player')).map(([id, {data}]) => [id, Object(data).score]);
    for (const visitor of visitors) tell(visitor, 'scores', scores);
    if (all.length === scores.length && tick > laidAt) {
      const commands = COINS.map(([x, y]) => ({do: 'spawn', object: {prefab: 'coin', x, y}}));
      laidAt = (await session.step({commands})).tick;
    }
  }
}

const server = createServer(async (request, response) => {
  try {
    if (request.url === '/join') return await join(response);
    const page = PAGES[request.url ?? ''];
    if (!page) return void response.writeHead(404).end();
    response.writeHead(200, {'Content-Type': `${page[1]}; charset=utf-8`}).end(await read(page[0]));
  } catch (error) {
    console.error(error);
    response.destroy();
  }
});
server.listen(Number(PORT), '127.0.0.1', () => {
  console.log(`Open http://localhost:${Object(server.address()).port} in three browsers.`);
});

// Deleting the session ends its streams, the referee's among them.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => session.delete());
await referee();
process.exit();
