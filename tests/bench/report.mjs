// Runs every benchmark of docs/performance.md and prints its tables. With --write it also puts them
// in that page, each between the comments that bear its name, and draws the chart.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PROJECT, binary, withDaemon } from '../e2e/support/daemon.mjs';
import { chart } from './chart.mjs';
import { floorOf } from './floors.mjs';
import { COMPARISONS, cancelMs } from './scaling.mjs';

const { values: options } = parseArgs({
  options: { write: { type: 'boolean' }, seconds: { type: 'string' }, scaling: { type: 'boolean' } },
});
const PAGE = join(PROJECT, 'docs/performance.md'), CHART = join(PROJECT, 'docs/performance.svg');

const [LOAD_BEFORE] = loadavg();

const number = (value) => (value === undefined ? '' : value >= 100 ? Math.round(value).toLocaleString('en') : value.toPrecision(3));
const times = (value) => (value === undefined ? '' : `${value.toFixed(value < 3 ? 2 : 1)}×`);
const code = (name) => `\`${name}\``;

function table(head, rows) {
  const rule = head.map((_, i) => (i ? '--:' : '---'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const sections = new Map();
function publish(name, text) {
  sections.set(name, text);
  console.log(`${text}\n`);
}

function race(folder, isa) {
  const script = join(PROJECT, 'tests/bench', folder, 'race.mjs');
  const { stdout } = spawnSync(process.execPath, [script, '--json', '--seconds', options.seconds ?? '4', '--flipbookd', binary('flipbookd')],
    { env: { ...process.env, FLIPBOOK_ISA: isa }, stdio: ['ignore', 'pipe', 'inherit'] });
  const outcome = JSON.parse(stdout), failed = outcome.results.find(({ error }) => error);
  if (failed) throw new Error(`${failed.workload}: ${failed.error}`);
  return outcome;
}

function publishRace(isa, { machine, results, connections, seconds }, narrower) {
  publish('machine', `Measured on ${machine.cores} cores of an ${machine.cpu} with ${code(isa)} kernels, against Node ${machine.node}; ` +
    `${connections} connections, ${seconds} s for each server and workload. The load average beforehand was ${LOAD_BEFORE.toFixed(1)}.`);
  publish('race', table(
    ['workload', 'CPU ms', 'peer', 'less CPU', 'with `avx2`', 'per second', 'peer', 'kB', 'peer', 'peak MiB', 'peer'],
    results.map(({ workload, unit, flipbook, peer, ratios }, i) => {
      const both = (key, divisor = 1) => [flipbook, peer].map((side) => number(side[key] / divisor));
      return [code(workload), ...both('cpuMs'), `**${times(ratios.cpuMs)}**`, times(narrower?.results[i].ratios.cpuMs),
        ...both('perSecond'), ...(unit === 'frame' ? both('bytes', 1000) : ['', '']), ...both('peakRssMiB')];
    })));
}

function publishEveryday({ results }, narrower) {
  publish('everyday', table(
    ['workload', 'CPU ms', 'Skia', 'less CPU', 'with `avx2`', 'kB', 'Skia'],
    results.map(({ workload, flipbook, peer, ratios }, i) => [code(workload), number(flipbook.cpuMs), number(peer.cpuMs),
      `**${times(ratios.cpuMs)}**`, times(narrower?.results[i].ratios.cpuMs), number(flipbook.bytes / 1000), number(peer.bytes / 1000)])));
}

/** The microbenchmarks' figures at the best instruction set, by name. */
function microbenchmarks() {
  const output = execFileSync(binary('microbench'), { encoding: 'utf8' });
  console.log(output);
  return Object.fromEntries(output.trim().split('\n').map((line) => line.split(/\s+/)).map((cells) => [cells[0], Number(cells.at(-1))]));
}

async function publishFloors(results) {
  const ns = microbenchmarks(), rows = [];
  for (const { workload, flipbook } of results) {
    const { simulate, render, encode, send, floor } = await floorOf(workload, ns);
    rows.push([code(workload), ...[simulate, render, encode, send, floor].map(number), times(flipbook.cpuMs / floor)]);
  }
  publish('floors', table(['workload', 'simulate', 'render', 'encode', 'send', 'floor', 'race over floor'], rows));
}

async function publishScaling(isa) {
  const rows = [];
  for (const { name, unit, least, most, run } of COMPARISONS) {
    const [first, second] = await run();
    const aim = least ? `≥ ${least}×` : most ? `≤ ${most}×` : '';
    rows.push([name, unit, number(first), number(second), times(second / first), aim]);
  }
  publish('scaling', `Measured on ${cpus().length} cores of an ${cpus()[0].model} with ${code(isa)} kernels.

${table(['comparison', 'in', 'first', 'second', 'second over first', 'aim'], rows)}

A client that hangs up on the dearest fractal allowed (96 megapixels, 1,000,000 iterations each) leaves the
daemon idle within ${Math.ceil(await cancelMs())} ms, the worst of five tries.`);
}

function rewritePage() {
  let page = readFileSync(PAGE, 'utf8');
  for (const [name, text] of sections) {
    page = page.replace(new RegExp(`(<!-- ${name} -->\n)[^]*?(<!-- end -->)`), (_, before, after) => `${before}${text}\n${after}`);
  }
  writeFileSync(PAGE, page);
}

function rewriteChart(series, races) {
  const rows = races[0].results.map(({ workload }, i) => ({ name: workload, values: races.map(({ results }) => results[i].ratios.cpuMs) }));
  writeFileSync(CHART, chart(series, rows));
}

const { isa } = await withDaemon([], (daemon) => daemon.json('/v1/info'));
if (!options.scaling) {
  const series = isa === 'avx512' ? [isa, 'avx2'] : [isa], races = series.map((level) => race('race', level));
  publishRace(isa, ...races);
  publishEveryday(...series.map((level) => race('race/everyday', level)));
  await publishFloors(races[0].results);
  if (options.write) rewriteChart(series, races);
}
await publishScaling(isa);
if (options.write) rewritePage();
