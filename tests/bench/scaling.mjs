// node tests/bench/scaling.mjs [--seconds N] [COMPARISON...]
//
// How the daemon's cost follows the size of the work and the number of threads.
import { execFile } from 'node:child_process';
import { parseArgs, promisify } from 'node:util';
import { withDaemon } from '../e2e/support/daemon.mjs';
import { cpuMs, drain, median, residentMiB, timed } from './probes.mjs';
import { DOCUMENTS } from './race/workloads.mjs';
import { checkBounds, chosen, number, row, times } from './rows.mjs';

const { values, positionals } = parseArgs({ options: { seconds: { type: 'string', default: '3' } }, allowPositionals: true });
const UNCACHED = ['--cache-mb', 0];
const TURNS = Math.ceil(Number(values.seconds)); // A turn takes about a second.

/**
 * Gives each case a daemon of its own, and returns the median of what its `measure(daemon, path,
 * turn)` finds. The cases take turns, so that a machine whose speed drifts slows them alike.
 */
async function compare(cases, started = []) {
  if (started.length < cases.length) {
    const { flags = [], document } = cases[started.length];
    return withDaemon([...UNCACHED, ...flags], async (daemon) =>
      compare(cases, [...started, { daemon, path: await daemon.store(document), results: [] }]));
  }
  for (let turn = 0; turn <= TURNS; turn++) {
    for (const [i, { daemon, path, results }] of started.entries()) {
      results.push(await cases[i].measure(daemon, path, turn));
    }
  }
  return started.map(({ results }) => median(results.slice(1))); // The first turn warms up.
}

// Each turn asks for later ticks than the last, so that nothing is reused.
const stream = (output, count, query = '') => (daemon, path, turn) =>
  drain(daemon, `${path}/${output}?fromTick=${turn * count}&toTick=${(turn + 1) * count}${query}`);

// By curl's clock, and without its first request. Node takes a millisecond to read such a frame.
const loneFrames = (count) => async (daemon, path, turn) => {
  const url = `${daemon.url}${path}/frame?tick=[${37 * turn * (count + 1)}-${37 * (turn * (count + 1) + count)}:37]`;
  const { stdout } = await promisify(execFile)('curl', ['-sf', '-o', '/dev/null', '-w', '%{time_total}\n', url]);
  return stdout.trim().split('\n').slice(1).reduce((sum, seconds) => sum + (1000 * seconds) / count, 0);
};

const wallEach = (count, ask) => async (...where) => (await timed(() => ask(...where))) / count;

const cpuEach = (count, ask) => async (daemon, ...where) => {
  const before = cpuMs(daemon);
  await ask(daemon, ...where);
  return (cpuMs(daemon) - before) / count;
};

const onThreads = (measure) =>
  compare([2, 1].map((threads) => ({ flags: ['--threads', threads], document: DOCUMENTS['julia-hd'](), measure })));

function fractal(width, height) {
  const document = DOCUMENTS['julia-hd']();
  Object.assign(document.objects[0], { width, height, x: width / 2, y: height / 2 });
  return { ...document, width, height };
}

/** The crowd, and a large opaque sprite before or behind it that slides, so that every band changes. */
function crowdAndWall(depth, changes) {
  const document = { ...DOCUMENTS.sprites(), ...changes };
  document.assets.tiles = DOCUMENTS.platformer().assets.tiles;
  document.objects.push({ type: 'sprite', texture: 'tiles', frame: 8, origin: 0, scale: 100, depth, rates: { x: -60 } });
  return document;
}

const crowds = () => [DOCUMENTS.sprites(5000), DOCUMENTS.sprites(50000)];

/** The race's world without its loose bodies, so that all collide with each other. */
function colliding(factor) {
  const document = DOCUMENTS.bodies(factor);
  return { ...document, objects: document.objects.filter(({ group }) => group !== 'loose') };
}

// As in the race: a session, stepped 60 ticks a request.
const sessionTicks = (requests) => async (daemon, path, turn) => {
  if (!turn) await daemon.json('/v1/sessions', { id: 'world', document: path.split('/').at(-1), durable: false });
  return cpuEach(60 * requests, async () => {
    for (let i = 0; i < requests; i++) await daemon.json('/v1/sessions/world/step?objects=crowd0', { ticks: 60 });
  })(daemon);
};

const sizes = (documents, measure) => compare(documents.map((document) => ({ document, measure })));

const streamMemory = () => withDaemon(UNCACHED, async (daemon) => {
  const path = await daemon.store(DOCUMENTS.scroller()), peaks = [];
  for (const [from, to] of [[0, 3000], [3000, 9000]]) {
    await drain(daemon, `${path}/frames?fromTick=${from}&toTick=${to}`);
    peaks.push(residentMiB(daemon));
  }
  return peaks;
});

/** Each gives two figures. The second over the first is to be within `most`, or at least `least`. */
const COMPARISONS = {
  frame: { name: 'One `julia-hd` frame: two threads, one', unit: 'ms', least: 1.8, run: () => onThreads(loneFrames(25)) },
  stream: { name: 'A `julia-hd` stream: two threads, one', unit: 'ms a frame', least: 1.8, run: () => onThreads(wallEach(50, stream('frames', 50))) },
  pixels: {
    name: 'A fractal of 0.2 megapixels, of 2', unit: 'CPU ms', most: 12,
    run: () => sizes([fractal(607, 342), fractal(1920, 1080)], cpuEach(30, stream('frames', 30))),
  },
  sprites: {
    name: '5,000 sprites, 50,000', unit: 'CPU ms', most: 12,
    run: () => sizes(crowds(), cpuEach(30, stream('frames', 30))),
  },
  tweens: {
    name: '10,000 tweens, 100,000', unit: 'CPU ms a state', most: 12,
    run: () => sizes(crowds(), cpuEach(60, stream('states', 60, '&objects=s0'))),
  },
  bodies: {
    name: 'The 5,500 `bodies`, 55,000 at the same density', unit: 'CPU ms a tick', most: 12,
    run: () => sizes([1, 10].map((factor) => DOCUMENTS.bodies(factor)), sessionTicks(2)),
  },
  colliding: {
    name: '2,000 bodies that all collide, 20,000', unit: 'CPU ms a tick', most: 12,
    run: () => sizes([4, 40].map(colliding), sessionTicks(2)),
  },
  length: {
    name: 'A `scroller` stream of 100 frames, of 1,000', unit: 'CPU ms', most: 12,
    run: () => compare([100, 1000].map((count) => ({ document: DOCUMENTS.scroller(), measure: cpuEach(1, stream('frames', count)) }))),
  },
  memory: { name: 'Peak memory after a stream of 3,000 frames, of 6,000 more', unit: 'MiB', run: streamMemory },
  hidden: {
    name: '10,000 still sprites in view, behind an opaque one', unit: 'CPU ms', most: 0.2,
    run: () => sizes([-1, 1].map((depth) => crowdAndWall(depth, { tweens: [] })), cpuEach(100, stream('frames', 100))),
  },
  tweened: {
    name: 'The same with their 20,000 tweens, which run either way', unit: 'CPU ms',
    run: () => sizes([-1, 1].map((depth) => crowdAndWall(depth)), cpuEach(100, stream('frames', 100))),
  },
};

for (const key of chosen(COMPARISONS, positionals)) {
  const { name, unit, run, ...bounds } = COMPARISONS[key], [first, second] = await run();
  console.log(row([name, unit, number(first), number(second), times(second / first)]));
  checkBounds(name, second / first, bounds);
}
