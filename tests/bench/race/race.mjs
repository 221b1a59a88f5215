// Races flipbookd against a peer, or measures the peer alone. docs/performance.md has the method.
import os from 'node:os';
import { parseArgs } from 'node:util';
import { openConnection } from './client.mjs';
import { compareImages, decodePng } from './png.mjs';
import { startFlipbook, startPeer } from './servers.mjs';
import { DOCUMENTS, STRIDES } from './workloads.mjs';

const PEERS = {
  skia: { folder: 'skia', args: ['--png-level', '1'] },
  'skia-stored': { folder: 'skia', args: ['--png-level', '0'] },
};
const ARCADE = { folder: 'arcade' };

// Two pictures are the same when at most a share `outliers` of the pixels is off by more than
// `maxDiff`.
const WORKLOADS = {
  julia: { maxDiff: 3, outliers: 0.0005 },
  'julia-hd': { maxDiff: 0, outliers: 0.0001 },
  platformer: { maxDiff: 1, outliers: 0 },
  scroller: { maxDiff: 1, outliers: 0 },
  sprites: { maxDiff: 6, outliers: 0.0001 },
  rotated: { maxDiff: 12, outliers: 0.001 },
  bodies: { agreeing: { loose: 0.93, crowd: 0.7 } },
};
const CHECKED_TICKS = [101, 1003]; // Not on the boundary of any tween or animation.
const BODIES_CHECKED_TICK = 30, TICKS_PER_STEP = 60, WARM_UP_SECONDS = 1, ROUNDS = 4;

const USAGE = `usage: race.mjs [--flipbookd PATH] [--peer ${Object.keys(PEERS).join('|')}] [--seconds 3] [--connections N] [--json] [WORKLOAD…]
workloads: ${Object.keys(WORKLOADS).join(' ')}`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      flipbookd: { type: 'string' },
      peer: { type: 'string', default: 'skia' },
      seconds: { type: 'string', default: '3' },
      connections: { type: 'string', default: String(2 * os.availableParallelism()) },
      json: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const seconds = Number(values.seconds), connections = Number(values.connections);
  const known = Object.hasOwn(PEERS, values.peer) && positionals.every((name) => Object.hasOwn(WORKLOADS, name));
  if (values.help || !known || !(seconds > 0 && seconds <= 600 && connections >= 1)) throw new Error(USAGE);
  return { ...values, seconds, connections, names: positionals.length ? positionals : Object.keys(WORKLOADS) };
}

// A contest says how to give a server the document (`enter`, which returns what to compare and how
// to ask for more), and how to tell that two servers agree (`check`, which throws if they do not).

function pictureContest({ maxDiff, outliers, stride = 1 }, options) {
  return {
    unit: 'frame', unitsPerRequest: 1, connections: options.connections, peer: [options.peer, PEERS[options.peer]],

    async enter(server, document) {
      const { id } = JSON.parse(await server.ask('/v1/documents', document, 201));
      const route = (tick) => `/v1/documents/${id}/frame?tick=${tick}`, samples = [];
      for (const tick of CHECKED_TICKS) samples.push(decodePng(await server.ask(route(tick))));
      let lastTick = CHECKED_TICKS.at(-1);
      async function request(connection) {
        const tick = (lastTick += stride), answer = await connection.send(route(tick));
        const drawn = Number(answer.head.match(/^flipbook-tick: *(\d+)/im)?.[1] ?? tick);
        if (drawn !== tick) throw new Error(`${server.name} sent tick ${drawn} for tick ${tick}`);
        return answer;
      }
      return { samples, request };
    },

    check(ours, theirs) {
      CHECKED_TICKS.forEach((tick, i) => {
        const [a, b] = [ours[i], theirs[i]];
        if (a.width !== b.width || a.height !== b.height) throw new Error(`the frames differ in size at tick ${tick}`);
        const found = compareImages(a, b, maxDiff), allowed = Math.floor(outliers * a.width * a.height);
        if (found.outliers <= allowed) return;
        throw new Error(`the frames differ at tick ${tick}: ${found.outliers} pixels (${allowed} allowed) are off by ` +
          `more than ${maxDiff}, the worst by ${found.worst}, the first at ${found.first}`);
      });
    },
  };
}

function physicsContest({ agreeing }) {
  return {
    unit: 'tick', unitsPerRequest: TICKS_PER_STEP, connections: 1, peer: ['arcade', ARCADE],

    async enter(server, document) {
      const { id } = JSON.parse(await server.ask('/v1/sessions', { document, clock: 'manual', durable: false }, 201));
      const route = (targets) => `/v1/sessions/${id}/step?objects=${targets}&fields=x,y`;
      const step = async (targets, ticks) => JSON.parse(await server.ask(route(targets), { ticks }));
      const { objects } = await step(Object.keys(agreeing), BODIES_CHECKED_TICK);
      let lastTick = BODIES_CHECKED_TICK;
      return {
        samples: objects,
        request(connection) {
          lastTick += TICKS_PER_STEP;
          return connection.send(route('crowd0'), JSON.stringify({ ticks: TICKS_PER_STEP }));
        },
        async finish() {
          const { tick } = await step('crowd0', 1);
          if (tick !== lastTick + 1) throw new Error(`${server.name} reached tick ${tick}, not ${lastTick + 1}`);
        },
      };
    },

    check(ours, theirs) {
      for (const [group, share] of Object.entries(agreeing)) {
        const ids = Object.keys(theirs).filter((id) => id.startsWith(group));
        const same = ids.filter((id) => Math.hypot(ours[id]?.x - theirs[id].x, ours[id]?.y - theirs[id].y) <= 0.5).length;
        if (same >= share * ids.length) continue;
        throw new Error(`only ${same} of ${ids.length} ${group} bodies agree at tick ${BODIES_CHECKED_TICK}; ${share * 100}% must`);
      }
    },
  };
}

/** Keeps every connection busy for `seconds`, then waits for the answers that are still due. */
async function load(connections, request, seconds) {
  const latencies = [], start = performance.now();
  let bytes = 0;
  await Promise.all(connections.map(async (connection) => {
    for (let sent = start, now; sent < start + seconds * 1000; sent = now) {
      const answer = await request(connection);
      now = performance.now();
      bytes += answer.bytes;
      latencies.push(now - sent);
    }
  }));
  return { latencies, bytes, elapsed: (performance.now() - start) / 1000 };
}

/** One turn of load on one server. */
async function takeTurn(server, entry, contest, seconds) {
  const connections = await Promise.all(Array.from({ length: contest.connections }, () => openConnection(server)));
  try {
    const cpuBefore = server.cpuMs(), turn = await load(connections, entry.request, seconds);
    return { ...turn, cpuMs: server.cpuMs() - cpuBefore };
  } finally {
    connections.forEach((connection) => connection.close());
  }
}

function summarise(server, turns, contest) {
  const total = (key) => turns.reduce((sum, turn) => sum + turn[key], 0);
  const latencies = turns.flatMap((turn) => turn.latencies).sort((a, b) => a - b);
  const count = latencies.length * contest.unitsPerRequest;
  const percentile = (share) => latencies[Math.ceil(share * latencies.length) - 1];
  return {
    server: server.name, count, perSecond: count / total('elapsed'), p50Ms: percentile(0.5), p99Ms: percentile(0.99),
    bytes: total('bytes') / count, cpuMs: total('cpuMs') / count, peakRssMiB: server.peakRssMiB(),
  };
}

/** The servers take turns, so that a machine whose speed drifts slows them alike. */
async function measure(servers, entries, contest, seconds) {
  const turns = servers.map(() => []);
  for (const [i, server] of servers.entries()) await takeTurn(server, entries[i], contest, WARM_UP_SECONDS);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, server] of servers.entries()) turns[i].push(await takeTurn(server, entries[i], contest, seconds / ROUNDS));
  }
  for (const entry of entries) await entry.finish?.();
  return servers.map((server, i) => summarise(server, turns[i], contest));
}

const COLUMNS = { perSecond: 'per s', p50Ms: 'p50 ms', p99Ms: 'p99 ms', bytes: 'bytes', cpuMs: 'CPU ms', peakRssMiB: 'RSS MiB' };

/** Above 1, Flipbook is the better. */
const ratios = (flipbook, peer) => Object.fromEntries(Object.keys(COLUMNS).map((key) =>
  [key, key === 'perSecond' ? flipbook[key] / peer[key] : peer[key] / flipbook[key]]));

async function race(workload, options) {
  const document = DOCUMENTS[workload]();
  const contest = (WORKLOADS[workload].agreeing ? physicsContest : pictureContest)({ ...WORKLOADS[workload], stride: STRIDES[workload] }, options);
  const servers = [], entries = [];
  try {
    servers.push(await startPeer(...contest.peer));
    if (options.flipbookd) servers.push(await startFlipbook(options.flipbookd));
    for (const server of servers) entries.push(await contest.enter(server, document));
    if (options.flipbookd) contest.check(entries[1].samples, entries[0].samples);
    const [peer, flipbook] = await measure(servers, entries, contest, options.seconds);
    return { workload, unit: contest.unit, peer, flipbook, ratios: flipbook && ratios(flipbook, peer) };
  } catch (error) {
    return { workload, error: error.message + (error.cause ? `: ${error.cause.message}` : '') };
  } finally {
    for (const server of servers) await server.stop();
  }
}

function printRow(workload, unit, server, cells) {
  console.log(workload.padEnd(12) + unit.padEnd(7) + server.padEnd(13) + cells.map((cell) => cell.padStart(10)).join(''));
}

function print({ workload, unit, peer, flipbook, ratios, error }) {
  if (error) return console.log(`${workload.padEnd(12)}FAILED: ${error}`);
  const cells = (row, suffix = '') => Object.keys(COLUMNS).map((key) => (row[key] >= 100 ? row[key].toFixed(0) : row[key].toPrecision(3)) + suffix);
  printRow(workload, unit, peer.server, cells(peer));
  if (!flipbook) return;
  printRow('', '', flipbook.server, cells(flipbook));
  printRow('', '', 'times better', cells(ratios, 'x'));
}

async function main() {
  const options = readArguments(), results = [];
  const { seconds, connections } = options, machine = { cpu: os.cpus()[0]?.model, cores: os.availableParallelism(), node: process.version };
  if (!options.json) {
    console.log(`${machine.cpu}, ${machine.cores} cores, Node ${machine.node}; ${connections} connections, ${seconds} s each`);
    printRow('workload', 'unit', 'server', Object.values(COLUMNS));
  }
  for (const name of options.names) {
    results.push(await race(name, options));
    if (!options.json) print(results.at(-1));
  }
  if (options.json) console.log(JSON.stringify({ machine, seconds, connections, results }, null, 2));
  return results.some((result) => result.error) ? 1 : 0;
}

main().then((status) => (process.exitCode = status), (error) => {
  console.error(error.message);
  process.exitCode = 2;
});
