// node tests/bench/states.mjs [bytes] [spectators] [players] [views] [--seconds N]
//
// Measures streams of a session's states, on a daemon of its own.
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { get } from 'node:http';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { collect, records, withDaemon } from '../e2e/support/daemon.mjs';
import { install } from './race/servers.mjs';
import { chosen, report } from './rows.mjs';

/** @typedef {Awaited<ReturnType<typeof import('../e2e/support/daemon.mjs').startDaemon>>} Daemon */

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const TICKS = Math.ceil(Number(values.seconds) * 60);

/** The CPU time of all its threads, and of the main one, which does the I/O. */
function cpuMs(/** @type {Daemon} */ { child: { pid } }) {
  const of = (/** @type {string} */ thread) => parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')) / 1e6;
  return { all: readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + of(thread), 0), io: of(pid) };
}

/** Opens a gzipped stream. `bytes` is how many it has had when it ends. */
async function watch(/** @type {Daemon} */ daemon, /** @type {string} */ path) {
  const [reply] = await once(get(daemon.url + path, { headers: { 'accept-encoding': 'gzip' } }), 'response');
  if (reply.statusCode !== 200) throw new Error(`${path}: ${reply.statusCode}`);
  let bytes = 0;
  reply.on('data', (/** @type {Buffer} */ chunk) => (bytes += chunk.length));
  return { reply, bytes: once(reply, 'end').then(() => bytes) };
}

/** Eight things that move, and 200 more at this share of their speed. */
const things = (/** @type {number} */ speed) =>
  Array.from({ length: 208 }, (_, i) => ({
    ...{ type: 'rectangle', width: 9, height: 9, x: 20 + i * 3.7, y: 20 + ((i * 53) % 560), data: { hp: 10 } },
    body: {
      velocityX: (i < 8 ? 1 : speed) * (40.3 + ((i * 37) % 160)),
      velocityY: (i < 8 ? 1 : speed) * (-91.7 + ((i * 53) % 200)),
      ...{ bounceX: 1, bounceY: 1, collideWorldBounds: true },
    },
  }));

/** 2,000 bodies that collide, in 64 groups. */
const CROWD = {
  physics: { colliders: [['all', 'all']], bounds: { x: 0, y: 0, width: 1900, height: 1900 } },
  objects: Array.from({ length: 2000 }, (_, i) => ({
    ...{ type: 'circle', radius: 5, group: ['all', `g${i % 64}`], x: 20 + (i % 45) * 40, y: 20 + Math.floor(i / 45) * 40 },
    body: { velocityX: ((i * 37) % 200) - 100, velocityY: ((i * 53) % 200) - 100, collideWorldBounds: true },
  })),
};

const NEAR = 'own and math.abs(a.x - own.x) < 240 and math.abs(a.y - own.y) < 180';

/** CROWD with 64 players, each of whom sees about 85 bodies: by a plain condition, or by a function. */
const FOGGED = {
  ...CROWD,
  objects: CROWD.objects.map((object, i) => (i % 31 || i >= 31 * 64 ? object : { ...object, owner: `p${i / 31}` })),
  scripts: [{ code: `function near(a, own) return ${NEAR} end` }],
  views: {
    plain: { if: `a.type == 'tilemap' or ${NEAR}`, own: 'all', camera: { follow: 'own' } },
    scripted: { if: 'near(a, own)', own: 'all', camera: { follow: 'own' } },
  },
};

/** The ms of CPU for each tick, with a reader of every tick for each query. */
async function timeReaders(/** @type {Daemon} */ daemon, /** @type {string[]} */ queries, /** @type {object} */ document = CROWD) {
  const path = `/v1/sessions/${(await daemon.json('/v1/sessions', { document, durable: false })).id}`;
  const readers = [];
  for (const query of queries) {
    readers.push(await watch(daemon, `${path}/states?fields=x,y&delta=true&precision=1&toTick=${TICKS + 1}&${query}`));
  }
  const before = cpuMs(daemon);
  for (let tick = 0; tick < TICKS; tick++) {
    const arrivals = readers.map(({ reply }) => once(reply, 'data'));
    await Promise.all([daemon.json(`${path}/step?objects=_1&fields=x`, {}), ...arrivals]);
  }
  const after = cpuMs(daemon);
  await daemon.json(`${path}/step?objects=_1&fields=x`, {}); // The last of the range.
  await Promise.all(readers.map(({ bytes }) => bytes));
  await daemon.fetch(path, { method: 'DELETE' });
  return { all: (after.all - before.all) / TICKS, io: (after.io - before.io) / TICKS };
}

/** The states a second that the worst served of these readers gets from a realtime session. */
async function leastRate(/** @type {Daemon} */ daemon, /** @type {string[]} */ queries, /** @type {object} */ document) {
  const { id } = await daemon.json('/v1/sessions', { document, durable: false, clock: 'realtime' });
  const began = performance.now() + 1000, range = `fromTick=60&toTick=${60 + 3 * TICKS}`; // A second to connect in.
  const rates = await Promise.all(queries.map(async (query) => {
    const { reply } = await watch(daemon, `/v1/sessions/${id}/states?fields=x,y&delta=true&precision=1&${range}&${query}`);
    /** @type {Buffer[]} */
    const chunks = [];
    await once(reply.on('data', (/** @type {Buffer} */ chunk) => chunks.push(chunk)), 'end');
    const seconds = (performance.now() - began) / 1000;
    return () => (gunzipSync(Buffer.concat(chunks)).toString().trim().split('\n').length - 1) / seconds; // Once all have ended.
  }));
  await daemon.fetch(`/v1/sessions/${id}`, { method: 'DELETE' });
  return Math.min(...rates.map((rate) => rate()));
}

/** @type {Record<string, (daemon: Daemon) => Promise<void>>} */
const BENCHMARKS = {
  async bytes(daemon) {
    const { colyseusBytes } = await import(`${install('colyseus')}/encode.mjs`);
    for (const [what, speed, most] of [['208 moving things', 1, 40], ['8 moving things and 200 still ones', 0, 2.5]]) {
      const path = `${await daemon.store({ objects: things(speed) })}/states?fields=x,y,data.hp&fps=20&to=10000&precision=1`;
      report(`${what}, as gzipped deltas`, (await (await watch(daemon, `${path}&delta=true`)).bytes) / 1e4, 'kB/s', { most });
      report("The same from Colyseus's encoder", colyseusBytes(await collect(records(await daemon.fetch(path)))) / 1e4, 'kB/s');
    }
  },

  async spectators(daemon) {
    const one = await timeReaders(daemon, ['objects=g0']);
    const many = await timeReaders(daemon, Array(500).fill('objects=g0'));
    report('A tick with one spectator', one.all, 'ms');
    report('A tick with 500 spectators, on the I/O thread, which sends', many.io, 'ms');
    report('The same, on all other threads', many.all - many.io, 'ms', { most: 2 * one.all });
  },

  async players(daemon) {
    const { all } = await timeReaders(daemon, Array.from({ length: 64 }, (_, i) => `objects=g${i},g${(i + 1) % 64},g${(i + 2) % 64}`));
    report('A tick with 64 readers, each of another 94 bodies', all, 'ms', { most: 2000 / 60 });
  },

  // One task writes all the states of a session, so its share must fit a tick on one core.
  async views(daemon) {
    const queries = (/** @type {string} */ view) => Array.from({ length: 64 }, (_, i) => `view=${view}&player=p${i}`);
    const { all } = await timeReaders(daemon, queries('plain'), FOGGED);
    report('A tick with 64 players, whose view has a plain condition', all, 'ms', { most: 2000 / 60 });
    report('States that the worst served of them gets in real time', await leastRate(daemon, queries('plain'), FOGGED), 'a second', { least: 59 });
    report('A tick with the condition in a Lua function', (await timeReaders(daemon, queries('scripted'), FOGGED)).all, 'ms');
  },
};

for (const name of chosen(BENCHMARKS, positionals)) {
  await withDaemon(['--quiet'], BENCHMARKS[name]);
}
