// node tests/bench/sessions.mjs [step] [fleeting] [batch] [busy] [crowd] [clock] [--seconds N]
//
// Measures durable sessions of a platformer with four players, on a daemon of its own with an SQLite
// file. Exits with 1 if a figure misses its mark. Needs wrk, and a machine that does nothing else.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fdatasyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { PROJECT, scratchFolder, withDaemon } from '../e2e/support/daemon.mjs';

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '10' } },
  allowPositionals: true,
});
const SECONDS = Number(values.seconds);
const PLAYERS = ['p1', 'p2', 'p3', 'p4'];
const CROWD = 1000;

function report(what, value, unit, isMet = true, mark = '') {
  const verdict = mark && `(${mark}: ${isMet ? 'met' : 'MISSED'})`;
  console.log(`${what.padEnd(52)} ${value.toFixed(3).padStart(10)} ${unit.padEnd(5)} ${verdict}`);
  if (!isMet) process.exitCode = 1;
}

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
  report('  1080p fractals drawn meanwhile', Number(/Requests\/sec: +(\S+)/.exec(output)[1]), '/s');
}

/** The CPU time that the daemon has used, in seconds. */
function cpuSeconds(daemon) {
  const fields = readFileSync(`/proc/${daemon.child.pid}/stat`, 'utf8').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** By how many ticks a session leads this process's clock, from the quickest of some answers. */
async function leadOf(daemon, path) {
  let best = { took: Infinity };
  for (let i = 0; i < 30; i++) {
    const asked = performance.now();
    const { tick } = await daemon.json(path);
    const took = performance.now() - asked;
    if (took < best.took) best = { took, lead: tick - (asked + took / 2) * 0.06 };
  }
  return best.lead;
}

/** The daemon's CPU time for a tick of a session, in µs, from steps so long that nothing else counts. */
async function timeSimulating(daemon, id) {
  const [before, ticks] = [cpuSeconds(daemon), 3000];
  let count = 0;
  for (; cpuSeconds(daemon) < before + 0.5; count += ticks) await daemon.json(`/v1/sessions/${id}/step?objects=level`, { ticks });
  return ((cpuSeconds(daemon) - before) / count) * 1e6;
}

const BENCHMARKS = {
  async step(daemon) {
    const disk = timeDisk();
    report("the disk's own sync, median", disk, 'ms');
    const one = await timeSteps(daemon);
    report('a step on an idle server, median', one.median, 'ms', one.median < disk + 0.3, 'under 0.3 and a sync');
    report('  99th percentile', one.p99, 'ms');
    const many = await timeSteps(daemon, { connections: 64 });
    report('a step on each of 64 connections, median', many.median, 'ms');
    report('  99th percentile', many.p99, 'ms');
    report('  steps in all', many.rate, '/s');
  },

  async fleeting(daemon) {
    const before = cpuSeconds(daemon);
    const { median, rate } = await timeSteps(daemon, { durable: false });
    report('a step that is not durable, median', median, 'ms', median < 0.3, 'under 0.3');
    report("  the daemon's CPU time for each", ((cpuSeconds(daemon) - before) / (rate * SECONDS)) * 1000, 'ms');
  },

  async batch(daemon) {
    const settings = { document: await storeGame(daemon), durable: false };
    const steps = [];
    while (steps.length < 256) {
      const { id } = await daemon.json('/v1/sessions', settings);
      steps.push({ session: id, commands: [{ do: 'input', player: 'p1', keys: { ArrowUp: true } }] });
    }
    const [before, end] = [cpuSeconds(daemon), performance.now() + SECONDS * 1000];
    let count = 0;
    for (; performance.now() < end; count += steps.length) {
      const failed = (await daemon.json('/v1/steps', { steps })).results.find((result) => result.error);
      if (failed) throw new Error(failed.error.detail);
    }
    const each = ((cpuSeconds(daemon) - before) / count) * 1e6;
    const simulating = await timeSimulating(daemon, steps[0].session);
    report('CPU time for each of 256 steps in a batch', each, 'µs');
    report('  beyond simulating its tick', each - simulating, 'µs', each - simulating < 40, 'under 40');
  },

  busy: (daemon) =>
    besideFractals(daemon, async () => {
      const { median, p99 } = await timeSteps(daemon, { pauseMs: 2 });
      report('a step beside fractals, 99th percentile', p99, 'ms', p99 < 5, 'under 5');
      report('  median', median, 'ms');
    }),

  async crowd(daemon) {
    const settings = { document: await storeGame(daemon), clock: 'realtime', rollback: 200 };
    await create(daemon, settings);
    const resident = () => daemon.metric('flipbook_memory_resident_bytes');
    const residentBefore = await resident();
    for (let i = 1; i < CROWD; i++) await create(daemon, settings);
    await sleep(2000);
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
    report(`ticks of each of ${CROWD} realtime sessions`, rate, '/s', rate > 59.7, '60');
    report('  resident memory for each', each, 'KiB', each < 256, 'under 256');
    report('  CPU for all', cpu / seconds, 'cores');
  },

  clock: (daemon) =>
    besideFractals(daemon, async () => {
      const path = await create(daemon, { document: await storeGame(daemon), clock: 'realtime' });
      const first = await leadOf(daemon, path);
      await sleep(60000);
      const tick = 3600 + (await leadOf(daemon, path)) - first;
      report('the tick after 60 s beside fractals', tick, '', Math.abs(tick - 3600) <= 1, '3600 ± 1');
    }),
};

for (const name of positionals.length ? positionals : Object.keys(BENCHMARKS)) {
  const store = join(scratchFolder(), 'store.sqlite');
  await withDaemon(['--quiet', '--store', store, '--assets', join(PROJECT, 'examples')], BENCHMARKS[name]);
}
