// node tests/bench/endurance.mjs [--quick] [SCENARIO...]: how the daemon holds up under more than
// it can do. Each scenario starts its own daemon on loopback, and prints its figures beside their
// targets; the exit status says whether all were met. --quick runs each for a tenth of the time.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { output } from '../e2e/support/cli.mjs';
import { eventually, withDaemon } from '../e2e/support/daemon.mjs';
import { DEAR_FRAME, DEAR_SEEK, head, openRaw, SQUARE } from '../e2e/support/raw.mjs';

const { values, positionals } = parseArgs({ options: { quick: { type: 'boolean' } }, allowPositionals: true });
const SHARE = values.quick ? 0.1 : 1;
const CORES = cpus().length, HALF = Math.max(CORES >> 1, 1);
const QUEUED = 'flipbook_queue_requests{queue="work"}';
// Bounded, or a client that falls behind would bury itself in new connections.
const loadAgent = new Agent({ keepAlive: true, maxSockets: 1000, maxFreeSockets: 1000 });
const probeAgent = new Agent({ keepAlive: true, maxSockets: 8 });

/** A fractal that is different at every tick, so that no cache helps. */
const julia = (width, height) => ({
  width,
  height,
  objects: [{ type: 'fractal', width, height, origin: 0, rates: { cRe: 1e-6 } }],
});

/** Resolves to the status and the ms until the last byte. */
function ask(daemon, path, method = 'GET', body = undefined) {
  const agent = path === '/healthz' ? probeAgent : loadAgent;
  const began = performance.now();
  return new Promise((resolve, reject) => {
    request(daemon.url + path, { agent, method }, (reply) => {
      reply.resume().on('end', () => resolve({ status: reply.statusCode, began, ms: performance.now() - began }));
    }).on('error', reject).end(body);
  });
}

/** Calls `send` from `clients` loops, one call after another in each, while `goesOn`. */
async function closedLoop(clients, goesOn, send) {
  const results = [];
  await Promise.all(Array.from({ length: clients }, async () => {
    while (goesOn()) results.push(await send());
  }));
  return results;
}

/** Calls `send` at a fixed rate, whatever comes back. */
async function openLoop(rate, seconds, send) {
  const sent = [];
  for (const began = performance.now(); sent.length < rate * seconds; await sleep(1000 / rate)) {
    while (sent.length < (Math.min((performance.now() - began) / 1000, seconds) * rate)) sent.push(send());
  }
  return Promise.all(sent);
}

const lasting = (seconds, end = performance.now() + seconds * 1000) => () => performance.now() < end;
const percentile = (results, share) =>
  results.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(share * (results.length - 1))];
const withStatus = (results, wanted) => results.filter(({ status }) => status === wanted);

function report(what, value, unit, { most = Infinity, least = -Infinity } = {}) {
  const isMet = value >= least && value <= most;
  const target = most < Infinity ? `at most ${most}` : least > -Infinity ? `at least ${least}` : '';
  console.log(`  ${what.padEnd(52)}${value.toFixed(1).padStart(9)} ${unit.padEnd(6)}${target}${isMet ? '' : '  MISSED'}`);
  if (!isMet) process.exitCode = 1;
}

/** Keeps a process, and those that it starts from now on, to the cores `first` to `last`. */
const pin = (pid, first, last) => execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', `${first}-${last}`, String(pid)]);

// The daemon and its clients get half of the cores each, or the flood itself would take the
// daemon's time. The peak is measured before and after it, since a machine's speed drifts.
async function overload(daemon) {
  pin(daemon.child.pid, 0, HALF - 1);
  pin(process.pid, CORES - HALF, CORES - 1);
  const input = julia(1920, 1080), seconds = Math.max(30 * SHARE, 9);
  const path = await daemon.store(input);
  const { threads } = await daemon.json('/v1/info');
  const load = async (...flags) =>
    JSON.parse(await output(['load', '-', '--server', daemon.url, '--json', '--sample', 0, ...flags], { input }));
  const peak = async () => (await load('--connections', 2 * threads, '--duration', seconds / 3)).successes.perSecond;
  let tick = 100000;
  const frame = () => ask(daemon, `${path}/frame?tick=${tick++}`);
  const calm = percentile(await closedLoop(1, lasting(1), frame), 0.5);
  const before = await peak();

  const end = performance.now() + seconds * 1000;
  const flood = load('--connections', 1000, '--rate', Math.ceil(5 * before), '--duration', seconds);
  const probes = await openLoop(50, seconds, () => ask(daemon, '/healthz'));
  for (let last; !(last?.status === 200 && last.ms < 2 * calm) && performance.now() < end + 10000; ) last = await frame();
  const recovery = performance.now() - end;
  const { successes, refusals, failures } = await flood;
  const capacity = (before + (await peak())) / 2;

  report('capacity, 1080p fractals', capacity, '/s');
  report('throughput at five times that', (100 * successes.perSecond) / capacity, '%', { least: 90 });
  report('answers other than successes and refusals', failures.count, '', { most: 0 });
  report('a refusal, p99', refusals.p99, 'ms');
  report('a success, p99', successes.p99, 'ms');
  report('/healthz, p99', percentile(probes, 0.99), 'ms', { most: 25 });
  report('resident memory afterwards', (await daemon.metric('flipbook_memory_resident_bytes')) / 2 ** 20, 'MiB');
  report('back to normal latency after', recovery, 'ms', { most: 2000 });
  pin(process.pid, 0, CORES - 1);
}

async function connections(daemon) {
  const path = await daemon.store(SQUARE);
  const before = await daemon.metric('flipbook_memory_resident_bytes');
  const sockets = [];
  while (sockets.length < 5000) sockets.push(...(await Promise.all(Array.from({ length: 250 }, () => openRaw(daemon)))));
  let served = 0;
  for (let from = 0; from < sockets.length; from += 50) {
    const batch = sockets.slice(from, from + 50);
    batch.forEach((socket, i) => socket.write(head(`GET ${path}/frame?tick=${from + i}`)));
    await eventually(() => batch.every((socket) => socket.received));
    served += batch.filter((socket) => socket.received.startsWith('HTTP/1.1 200')).length;
  }
  report('open connections', await daemon.metric('flipbook_connections'), '', { least: 5000 });
  report('of them served a frame', served, '', { least: 5000 });
  report('/healthz meanwhile, p99', percentile(await closedLoop(1, lasting(1), () => ask(daemon, '/healthz')), 0.99), 'ms', { most: 25 });
  report('resident memory for each', ((await daemon.metric('flipbook_memory_resident_bytes')) - before) / 5000 / 1024, 'KiB');
  sockets.forEach((socket) => socket.destroy());
}

const DEAREST = { ...DEAR_FRAME, width: 10000, height: 10000, objects: [{ ...DEAR_FRAME.objects[0], width: 10000, height: 10000 }] };
const WORK_MS = 1000;

// A request keeps its place in the queue until its work has stopped, so that is what is watched.
async function cancel(daemon) {
  for (const [name, document, output] of [['the dearest fractal', DEAREST, 'frame'], ['a far seek', DEAR_SEEK, 'state?t=86000000']]) {
    const path = `${await daemon.store(document)}/${output}`;
    const [hangUps, deadlines] = [[], []];
    for (let round = 0; round < Math.max(10 * SHARE, 2); round++) {
      const socket = await openRaw(daemon, head(`GET ${path}`));
      await sleep(200 + 17 * round);
      socket.destroy();
      const began = performance.now();
      while (await daemon.metric(QUEUED));
      hangUps.push({ ms: performance.now() - began });
      deadlines.push({ ms: (await ask(daemon, path)).ms - WORK_MS });
    }
    report(`${name} stops after a hang-up, worst`, percentile(hangUps, 1), 'ms', { most: 100 });
    report(`${name} stops after its deadline, worst`, percentile(deadlines, 1), 'ms', { most: 100 });
  }
}

async function soak(daemon) {
  const document = julia(160, 120);
  document.objects.push({ id: 'ball', type: 'circle', radius: 9, body: { velocityX: 70, bounceX: 1, collideWorldBounds: true } });
  const path = await daemon.store(document);
  let count = 0;

  async function abort(target) {
    const socket = await openRaw(daemon, head(`GET ${target}`));
    await Promise.race([new Promise((resolve) => socket.once('data', resolve)), sleep(count % 5)]);
    socket.destroy();
  }
  async function churn(id) {
    await ask(daemon, '/v1/sessions', 'POST', JSON.stringify({ id, document: path.split('/').pop(), durable: false }));
    await ask(daemon, `/v1/sessions/${id}/step?frame=png`, 'POST');
    await abort(`/v1/sessions/${id}/frames`);
    await ask(daemon, `/v1/sessions/${id}`, 'DELETE');
  }
  const OTHERS = [
    () => abort(`${path}/frames`),
    (n) => abort(`${path}/frames?fromTick=${n}&toTick=${n + 9999}`),
    () => abort(`${path}/states?toTick=99999`),
    () => abort(`${path}/frames.gif?to=60000`),
    (n) => ask(daemon, `${path}/frame?set.ball.y=${n}`),
    (n) => ask(daemon, '/v1/frame', 'POST', JSON.stringify({ ...document, seed: n })),
    (n) => churn(`s${n}`),
  ];
  async function frame(n) {
    if (n % 5 === 0) await OTHERS[(n / 5) % OTHERS.length](n);
    return ask(daemon, `${path}/frame?tick=${n}`);
  }

  const samples = [];
  let failed = 0;
  for (let fifth = 1; fifth <= 5; fifth++) {
    const results = await closedLoop(8, () => count < fifth * 20000 * SHARE, () => frame(count++));
    failed += results.length - withStatus(results, 200).length;
    await eventually(async () => (await daemon.metric('flipbook_streams')) === 0);
    samples.push([await daemon.metric('flipbook_memory_used_bytes'), await daemon.metric('flipbook_memory_resident_bytes')]);
  }
  report(`failures in ${count} frames`, failed, '', { most: 0 });
  ['charged', 'resident'].forEach((kind, i) => {
    console.log(`  ${kind} MiB after each fifth: ${samples.map((sample) => (sample[i] / 2 ** 20).toFixed(1)).join(' ')}`);
    // A leak shows in every fifth. A buffer that is first needed at some peak shows in one.
    const growths = [2, 3, 4].map((fifth) => (100 * samples[fifth][i]) / samples[fifth - 1][i] - 100);
    report(`${kind} memory grows in a later fifth, median`, growths.sort((a, b) => a - b)[1], '%', values.quick ? {} : { most: 2 });
  });
}

async function overhead(daemon) {
  const path = await daemon.store(SQUARE);
  // In ns, where the metric's clock may be too coarse; the thread that serves HTTP is the first.
  const ioNs = () => Number(readFileSync(`/proc/${daemon.child.pid}/schedstat`, 'utf8').split(' ')[0]);
  let tick = 0;
  for (const [name, next] of [['a cached frame', () => 0], ['a tiny new frame', () => ++tick]]) {
    const [cpu, io] = [await daemon.metric('flipbook_cpu_seconds_total'), ioNs()];
    const { length } = await closedLoop(8, lasting(Math.max(5 * SHARE, 1)), () => ask(daemon, `${path}/frame?tick=${next()}`));
    report(`CPU for ${name}`, (((await daemon.metric('flipbook_cpu_seconds_total')) - cpu) * 1e6) / length, 'µs');
    report('  of it on the I/O thread', (ioNs() - io) / 1e3 / length, 'µs');
  }
}

const SCENARIOS = {
  overload: [overload, ['--threads', HALF, '--cache-mb', 0, '--quiet']],
  connections: [connections, ['--cache-mb', 0, '--quiet', '--max-wait-ms', 120000]],
  cancel: [cancel, ['--max-work-ms', WORK_MS, '--quiet']],
  soak: [soak, ['--cache-mb', 8, '--memory-mb', 256, '--quiet']],
  overhead: [overhead, []],
};

for (const name of positionals.length ? positionals : Object.keys(SCENARIOS)) {
  if (!SCENARIOS[name]) throw new Error(`expected one of ${Object.keys(SCENARIOS).join(', ')}, got ${name}`);
  console.log(`${name} (load average ${loadavg()[0].toFixed(1)})`);
  await withDaemon(SCENARIOS[name][1], SCENARIOS[name][0]);
}
loadAgent.destroy();
probeAgent.destroy();
