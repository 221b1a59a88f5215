// node tests/bench/sessions.mjs [step] [fleeting] [batch] [busy] [crowd] [--seconds N]
//
// Measures durable sessions of a platformer with four players, on a daemon of its own with an SQLite
// file. Needs wrk, and a machine that does nothing else.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fdatasyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { PROJECT, scratchFolder, withDaemon } from '../e2e/support/daemon.mjs';
import { cpuMs } from './probes.mjs';
import { chosen, report } from './rows.mjs';

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const SECONDS = Math.ceil(Number(values.seconds)); // wrk takes whole seconds.
const PLAYERS = ['p1', 'p2', 'p3', 'p4'];
const CROWD = 1000;

/** The example, with four heroes who bump into each other and run from wall to wall by rule. */
async function storeGame(daemon) {
  const game = JSON.parse(readFileSync(join(PROJECT, 'examples/platformer.json'), 'utf8'));
  const [level, hero] = game.objects;
  const heroes = PLAYERS.map((player, i) => ({
    ...{ ...hero, id: player, group: 'heroes', x: 40 + 120 * i },
    controller: { ...hero.controller, player },
  }));
  const run = (player, right) => ({
    ...{ do: 'input', player },
    keys: { ArrowRight: right, ArrowLeft: !right, ArrowUp: true },
  });
  const turn = (player, side) => ({
    ...{ on: 'worldbounds', a: player, side },
    commands: [run(player, side === 'left')],
  });
  const path = await daemon.store({
    ...game,
    objects: [level, ...heroes],
    physics: { ...game.physics, colliders: [['heroes', 'heroes']] },
    rules: PLAYERS.flatMap((player) => [turn(player, 'left'), turn(player, 'right')]),
    timeline: PLAYERS.map((player, i) => ({ ...run(player, i % 2 === 0), tick: 0 })),
  });
  return path.split('/').at(-1);
}

async function create(daemon, settings) {
  return `/v1/sessions/${(await daemon.json('/v1/sessions', settings)).id}`;
}

/** Steps as many sessions as there are connections. The median and the 99th percentile are in ms. */
async function timeSteps(daemon, { pauseMs = 0, durable = true, connections = 1 } = {}) {
  const settings = { document: await storeGame(daemon), durable };
  const paths = [];
  while (paths.length < connections) paths.push(`${await create(daemon, settings)}/step`);
  const script = join(PROJECT, 'tests/bench/sessions-steps.lua');
  const args = ['-t1', `-c${connections}`, `-d${SECONDS}s`, '-s', script, daemon.url, `${pauseMs}`, ...paths];
  const { stdout } = await promisify(execFile)('wrk', args);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(stdout);
  const [median, p99, rate] = /figures (\d+) (\d+) (\d+)/.exec(stdout).slice(1).map(Number);
  return { median: median / 1000, p99: p99 / 1000, rate };
}

/** The median time, in ms, to write two pages over old ones and sync them, as a step's commit does. */
function timeDisk() {
  const [count, pages] = [500, Buffer.alloc(8192, 1)];
  const file = openSync(join(scratchFolder(), 'pages'), 'w');
  for (let i = 0; i < count; i++) writeSync(file, pages);
  fdatasyncSync(file);
  const times = Array.from({ length: count }, (_, i) => {
    const start = performance.now();
    writeSync(file, pages, 0, pages.length, i * pages.length);
    fdatasyncSync(file);
    return performance.now() - start;
  });
  closeSync(file);
  return times.sort((a, b) => a - b)[count / 2];
}

/** Runs `measure` while requests for 1080p fractals keep the pool full. */
async function besideFractals(daemon, measure) {
  const fractal = { id: 'julia', type: 'fractal', width: 1920, height: 1080, origin: 0, maxIterations: 256 };
  const path = await daemon.store({ width: 1920, height: 1080, objects: [fractal] });
  // Each request is for another constant, so that no cache and no band that is reused can help.
  const script = join(PROJECT, 'tests/bench/sessions-fractals.lua');
  const wrk = spawn('wrk', ['-t1', '-c8', '-d3600s', '-s', script, `${daemon.url}${path}/frame`]);
  let output = '';
  wrk.stdout.on('data', (text) => (output += text));
  try {
    await sleep(500);
    await measure();
  } finally {
    wrk.kill('SIGINT');
    await once(wrk, 'close');
  }
  if (/Non-2xx/.test(output)) throw new Error(output);
  report('1080p fractals drawn meanwhile', Number(/Requests\/sec: +(\S+)/.exec(output)[1]), 'a second');
}

const cpuSeconds = (daemon) => cpuMs(daemon) / 1000;

/** The daemon's CPU time for a tick of a session, in µs, from steps so long that nothing else counts. */
async function timeSimulating(daemon, id) {
  const [before, ticks] = [cpuSeconds(daemon), 3000];
  let count = 0;
  for (; cpuSeconds(daemon) < before + 0.5; count += ticks) await daemon.json(`/v1/sessions/${id}/step?objects=level`, { ticks });
  return ((cpuSeconds(daemon) - before) / count) * 1e6;
}

/** The daemon's CPU time for each step of a batch, in µs. */
async function timeBatches(daemon, steps, query) {
  const [before, end] = [cpuSeconds(daemon), performance.now() + SECONDS * 1000];
  let count = 0;
  for (; performance.now() < end; count += steps.length) {
    const failed = (await daemon.json(`/v1/steps${query}`, { steps })).results.find((result) => result.error);
    if (failed) throw new Error(failed.error.detail);
  }
  return ((cpuSeconds(daemon) - before) / count) * 1e6;
}

const BENCHMARKS = {
  async step(daemon) {
    const disk = timeDisk();
    report("The disk's own sync, median", disk, 'ms');
    const one = await timeSteps(daemon);
    report('A synced step on one connection, median', one.median, 'ms', { most: disk + 0.3 });
    report('The same, 99th percentile', one.p99, 'ms');
    const many = await timeSteps(daemon, { connections: 64 });
    report('A synced step on each of 64 connections, median', many.median, 'ms');
    report('The same, 99th percentile', many.p99, 'ms');
    report('Synced steps on all 64', many.rate, 'a second');
  },

  async fleeting(daemon) {
    const before = cpuSeconds(daemon);
    const { median, rate } = await timeSteps(daemon, { durable: false });
    report('A step that is not durable, median', median, 'ms', { most: 0.3 });
    report('CPU time for such a step', ((cpuSeconds(daemon) - before) / (rate * SECONDS)) * 1000, 'ms');
  },

  async batch(daemon) {
    const settings = { document: await storeGame(daemon), durable: false };
    const steps = [];
    while (steps.length < 256) {
      const { id } = await daemon.json('/v1/sessions', settings);
      steps.push({ session: id, commands: [{ do: 'input', player: 'p1', keys: { ArrowUp: true } }] });
    }
    const [whole, narrow] = [await timeBatches(daemon, steps, ''), await timeBatches(daemon, steps, '?fields=x,y')];
    const simulating = await timeSimulating(daemon, steps[0].session);
    report('CPU time for each of 256 steps in a batch, not durable', whole, 'µs');
    report('Of that, beyond simulating its tick', whole - simulating, 'µs', { most: 40 });
    report('The same with `fields=x,y`', narrow - simulating, 'µs', { most: 40 });
  },

  busy: (daemon) =>
    besideFractals(daemon, async () => {
      const { median, p99 } = await timeSteps(daemon, { pauseMs: 2 });
      report('A synced step while 1080p fractals fill the pool, median', median, 'ms');
      report('The same, 99th percentile', p99, 'ms', { most: 5 });
    }),

  async crowd(daemon) {
    const settings = { document: await storeGame(daemon), clock: 'realtime', rollback: 200 };
    await create(daemon, settings);
    const resident = () => daemon.metric('flipbook_memory_resident_bytes');
    const residentBefore = await resident();
    for (let i = 1; i < CROWD; i++) await create(daemon, settings);
    await sleep(4000); // Until the rollback windows are full.
    const sample = async () => [
      await daemon.metric('flipbook_session_ticks_total'),
      performance.now() / 1000,
      cpuSeconds(daemon),
    ];
    const first = await sample();
    await sleep(SECONDS * 1000);
    const [ticks, seconds, cpu] = (await sample()).map((value, i) => value - first[i]);
    const rate = ticks / seconds / CROWD;
    const each = ((await resident()) - residentBefore) / (CROWD - 1) / 1024;
    report('Ticks of each of 1,000 realtime sessions', rate, 'a second', { least: 59.7 });
    report('Resident memory for each of them', each, 'KiB', { most: 256 });
    report('CPU for all of them', cpu / seconds, 'cores');
  },
};

for (const name of chosen(BENCHMARKS, positionals)) {
  const store = join(scratchFolder(), 'store.sqlite');
  await withDaemon(['--quiet', '--store', store, '--assets', join(PROJECT, 'examples')], BENCHMARKS[name]);
}
