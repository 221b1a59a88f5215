// Hands out pages and signed links. Flipbook runs the games, and browsers reach it directly: no
// key, state or picture passes through here.
import {readFile} from 'node:fs/promises';
import {createServer} from 'node:http';
import {createRequire} from 'node:module';
import {dirname, extname, join} from 'node:path';
import {Flipbook} from 'flipbook-client';

const {FLIPBOOK_URL, FLIPBOOK_TOKEN, FLIPBOOK_SIGNING_KEY, PORT = 3000, BOTS = 4, ROUND_SECONDS = 90} = process.env;
if (!FLIPBOOK_SIGNING_KEY) throw new Error("Set FLIPBOOK_SIGNING_KEY to flipbookd's --signing-key.");
const flipbook = new Flipbook({url: FLIPBOOK_URL, token: FLIPBOOK_TOKEN, signingKey: FLIPBOOK_SIGNING_KEY});

const read = (/** @type {string} */ path) => readFile(new URL(path, import.meta.url));
const readJson = async (/** @type {string} */ path) => JSON.parse(String(await read(path)));

const arenaDocument = await flipbook.inline({...await readJson('../games/arena.json'), ...await readJson('online.json')}, {
  'games/arena.lua': await read('../games/arena.lua'),
  'game-server/fog.lua': await read('fog.lua'),
  'art/tileset.png': await read('../art/tileset.png'),
}, 'games/arena.json').store();
const cardsDocument = await flipbook.inline(await read('cards.json'), {'cards.lua': await read('cards.lua')}).store();

const arena = await flipbook.start({
  document: arenaDocument.id, clock: 'realtime', rollback: 250, durable: false,
  data: {bots: Number(BOTS), roundSeconds: Number(ROUND_SECONDS)},
});
/** @type {Promise<import('flipbook-client').Session>[]} Each seats two, in order of arrival. */
const tables = [];

/**
 * Stands in for accounts. A window makes up a secret ticket, and keeps its number for as long as it shows that.
 * @type {(numbers: Map<string, number>, ticket: string) => number}
 */
function numberOf(numbers, ticket) {
  const number = numbers.get(ticket) ?? numbers.size + 1;
  numbers.set(ticket, number);
  return number;
}
const [drivers, cardPlayers] = [new Map(), new Map()];
const inAnHour = () => Math.floor(Date.now() / 1000) + 3600;

/** @type {Record<string, (ticket: string) => Promise<string>>} */
const LINKS = {
  '/links/arena': (ticket) => arena.link('socket', {
    player: `player${numberOf(drivers, ticket)}`, view: 'player', fps: 20, delta: true, precision: 2, expires: inAnHour(),
  }),
  // A spectator sees through the fog, and so is kept three seconds behind the players.
  async '/links/watch'() {
    const {tick} = await arena.state({objects: 'clock'});
    return arena.link('frames', {view: 'spectator', fromTick: Math.max(0, tick - 180), fps: 20, expires: inAnHour()});
  },
  async '/links/cards'(ticket) {
    const number = numberOf(cardPlayers, ticket);
    const table = await (tables[Math.floor((number - 1) / 2)] ??=
      flipbook.start({document: cardsDocument.id, clock: 'realtime', durable: false, ttl: 600_000}));
    return table.link('socket', {player: `player${number}`, view: 'player', delta: true, expires: inAnHour()});
  },
};

/** @type {Record<string, string>} */
const FILES = {
  '/': 'arena.html', '/watch': 'watch.html', '/cards': 'cards.html', '/style.css': 'style.css',
  '/arena.js': 'arena.js', '/draw.js': 'draw.js', '/cards.js': 'cards.js', '/seat.js': 'seat.js',
  '/arena.json': '../games/arena.json', '/tileset.png': '../art/tileset.png',
};
/** @type {Record<string, string>} */
const TYPES = {'.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.json': 'application/json', '.png': 'image/png'};
const LIBRARY = dirname(createRequire(import.meta.url).resolve('flipbook-client'));

/** @type {(path: string, ticket: string) => Promise<[type: string, body: string | Buffer] | undefined>} */
async function answer(path, ticket) {
  if (LINKS[path]) return ['text/plain', await LINKS[path](ticket)];
  if (FILES[path]) return [TYPES[extname(FILES[path])], await read(FILES[path])];
  const [, module] = /^\/flipbook\/(\w+\.js)$/.exec(path) ?? [];
  return module ? readFile(join(LIBRARY, module)).then((text) => [TYPES['.js'], text], () => undefined) : undefined;
}

const server = createServer(async (request, response) => {
  try {
    const [type, body] = await answer(request.url ?? '', String(request.headers.ticket)) ?? [];
    response.writeHead(body ? 200 : 404, {'Content-Type': type ?? 'text/plain', 'Cache-Control': 'no-store'}).end(body);
  } catch (error) {
    console.error(error);
    response.writeHead(502).end();
  }
});
server.listen(Number(PORT), '127.0.0.1', () => console.log(`Open http://localhost:${Object(server.address()).port} in two windows.`));

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await Promise.allSettled([arena, ...tables].map(async (session) => (await session).delete()));
    process.exit();
  });
}
