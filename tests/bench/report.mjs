// node tests/bench/report.mjs [--write] [--seconds N] [SECTION...]
//
// Measures the sections of docs/performance.md, and prints their tables. With --write it puts each,
// as soon as it is measured, between the comments that bear its name. A section that fails keeps its
// old table and makes the exit status 1; the others go on.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PROJECT, binary, withDaemon } from '../e2e/support/daemon.mjs';
import { chart } from './chart.mjs';
import { median } from './probes.mjs';
import { MISSED, chosen, number, row, times } from './rows.mjs';

/** @typedef {Record<string, any>} Result One workload of a race, as its `--json` gives it. */

const { values: options, positionals } = parseArgs({
  options: { write: { type: 'boolean' }, seconds: { type: 'string' } },
  allowPositionals: true,
});
const SECONDS = options.seconds ? ['--seconds', options.seconds] : [];
const TIMEOUT_MS = 180000 * Math.max(1, Number(options.seconds ?? 0) / 3);

const { isa } = await withDaemon(['--quiet'], (daemon) => daemon.json('/v1/info'));
const MACHINE = `${availableParallelism()} cores of an ${cpus()[0].model} with \`${isa}\` kernels`;
const COMMIT = String(spawnSync('git', ['rev-parse', '--short', 'HEAD'], { cwd: PROJECT }).stdout ?? '').trim();
const STAMP = `Measured on ${MACHINE}${COMMIT && `, at commit ${COMMIT}`}.`;

/** The README shows these, and the workloads with the best and the worst ratio. */
const HEADLINES = ['rank', 'platformer', 'julia-hd', 'rotated', 'bodies'];
const IN_WORDS = {
  julia: 'a small fractal',
  'julia-hd': 'a 1080p fractal',
  platformer: 'a 512 × 320 platformer frame',
  scroller: 'a 720p frame of a scrolling map',
  sprites: '10,000 sprites',
  rotated: '2,000 sprites that turn',
  bodies: 'a tick of 5,500 bodies',
  card: 'a social card, posted with a new photo',
  rank: 'a rank card with a new name',
  painted: 'a 1080p frame of painted art',
  shapes: '1,500 translucent circles',
  polygons: '1,500 translucent polygons',
  boxes: '1,500 translucent boxes and ellipses',
  labels: '400 name tags',
  glow: '3,000 soft lights',
  smooth: 'a smooth 720p Mandelbrot set',
};

const failures = [];

/** @type {(head: string[], rows: string[]) => string} */
const table = (head, rows) => [row(head), row(head.map((_, i) => (i ? '--:' : '---'))), ...rows].join('\n');

/** @type {(name: string, text: string, page?: string) => void} */
function publish(name, text, page = 'docs/performance.md') {
  console.log(`## ${name}\n\n${text}\n`);
  const file = join(PROJECT, page), old = readFileSync(file, 'utf8'), place = new RegExp(`(<!-- ${name} -->\n)[^]*?(<!-- end -->)`);
  if (!place.test(old)) throw new Error(`${page} has no <!-- ${name} -->`);
  if (options.write) writeFileSync(file, old.replace(place, (_, before, after) => `${before}${text}\n${after}`));
}

/** @type {(name: string, head: string[], rows: string[]) => void} */
const publishTable = (name, head, rows) => publish(name, `${table(head, rows)}\n\n${STAMP}`);

/** @type {(script: string, args: string[], allowedStatus: number) => string} */
function outputOf(script, args, allowedStatus) {
  const { stdout, status, error } = spawnSync(process.execPath, [join(PROJECT, 'tests/bench', script), ...args, ...SECONDS],
    { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], timeout: TIMEOUT_MS });
  if (error || (status !== 0 && status !== allowedStatus)) throw new Error(`${script}: ${error?.message ?? `exit status ${status}`}\n${stdout}`);
  return stdout.trim();
}

/**
 * A section of the rows that a script prints, as rows.mjs describes.
 * @type {(script: string, args?: string[], head?: string[]) => (name: string) => void}
 */
const rowsOf = (script, args = [], head = ['figure', 'measured']) => (name) => publishTable(name, head, [outputOf(script, args, MISSED)]);

const MICRO_ROUNDS = 12; // A virtual core that is shared for a moment runs at little over half its speed.

/**
 * A section of microbenchmarks, whose `labels` are by name. Each is compared with the first.
 * @type {(head: string[], labels: Record<string, string>, scale?: number) => (name: string) => void}
 */
const microbenchmarks = (head, labels, scale = 1) => (name) => {
  const rounds = Array.from({ length: MICRO_ROUNDS }, () => {
    const output = execFileSync(binary('microbench'), Object.keys(labels), { encoding: 'utf8', timeout: TIMEOUT_MS });
    const [columns, ...lines] = output.trim().split('\n').map((line) => line.split(/\s+/));
    return Object.fromEntries(lines.map((cells) => [cells[0], scale * Number(cells.at(columns.indexOf(isa) - columns.length))]));
  });
  const figures = Object.fromEntries(Object.keys(labels).map((key) => [key, Math.min(...rounds.map((round) => round[key]))]));
  const first = figures[Object.keys(labels)[0]];
  publishTable(name, [...head, 'over the first row'], Object.entries(labels).map(([key, label]) => row([label, number(figures[key]), times(figures[key] / first)])));
};

/** @type {(script: string) => Result[]} */
function race(script) {
  const { results } = JSON.parse(outputOf(script, ['--json', '--flipbookd', binary('flipbookd')], 1));
  for (const { workload, error } of results) if (error) failures.push(`races, ${workload}: ${error}`);
  return results;
}

/** @type {(name: string, results: Result[], head: string[], more: (result: Result) => string[]) => void} */
function publishRace(name, results, head, more) {
  const rows = results.map((result) => row([`\`${result.workload}\``,
    ...(result.error ? ['failed'] : [...both(result, 'cpuMs'), `**${times(result.ratios.cpuMs)}**`, ...more(result)])]));
  publish(name, `${table(['workload', 'CPU ms', 'peer', 'less CPU', ...head], rows)}\n\n${STAMP} The peers ran on Node ${process.version}.`);
}

/** @type {(result: Result, key: string, divisor?: number) => string[]} */
const both = ({ flipbook, peer }, key, divisor = 1) => [flipbook, peer].map((side) => number(side[key] / divisor));

/** @type {(results: Result[]) => void} */
function publishHeadlines(results) {
  const sorted = [...results].sort((a, b) => b.ratios.cpuMs - a.ratios.cpuMs);
  const rows = sorted.filter(({ workload }, i) => HEADLINES.includes(workload) || i === 0 || i === sorted.length - 1)
    .map(({ workload, flipbook, ratios }) => row([IN_WORDS[workload] ?? workload, `${number(flipbook.cpuMs)} ms`, times(ratios.cpuMs)]));
  publish('headlines', `${table(['', 'CPU time', 'less than the peer'], rows)}

The first and last rows are the best and the worst of ${sorted.length} workloads, whose median is ${times(median(sorted.map(({ ratios }) => ratios.cpuMs)))}.
Measured on ${MACHINE}.`, 'README.md');
}

function races() {
  const first = race('race/race.mjs');
  publishRace('race', first, ['per second', 'peer', 'kB', 'peer', 'peak MiB', 'peer'], (result) =>
    [...both(result, 'perSecond'), ...(result.unit === 'frame' ? both(result, 'bytes', 1000) : ['', '']), ...both(result, 'peakRssMiB')]);
  const everyday = race('race/everyday/race.mjs');
  publishRace('everyday', everyday, ['kB', 'peer'], (result) => both(result, 'bytes', 1000));
  const finished = (results) => results.filter(({ error }) => !error);
  const bars = (results) => finished(results).map(({ workload, ratios }) => ({ name: workload, ratio: ratios.cpuMs }));
  publishHeadlines(finished([...first, ...everyday]));
  if (options.write) writeFileSync(join(PROJECT, 'docs/performance.svg'), chart({ 'games and fractals': bars(first), 'everyday scenes': bars(everyday) }));
}

/** @type {Record<string, (name: string) => void>} */
const SECTIONS = {
  races,
  sessions: rowsOf('sessions.mjs'),
  states: rowsOf('states.mjs', ['bytes', 'spectators', 'players']),
  views: rowsOf('states.mjs', ['views']),
  chasers: microbenchmarks(['a tick of', 'CPU µs'], {
    scripts_chasers_200: '200 foes that each steer toward the nearest of eight tanks',
    scripts_chasers_2000: '2,000 such foes',
    scripts_flock_200: '200 foes that each steer toward the nearest other foe',
    scripts_flock_2000: '2,000 foes that do so',
    scripts_creepers_200: '200 foes that only read and write their position',
    scripts_data_write_beside_10000: 'a write to one member of `data`, beside 10,000 others',
    scripts_data_write_within_10000: 'a write to one of 10,000 rows in one member',
  }, 1e-3),
  arenas: rowsOf('scripts.mjs', ['arenas']),
  fractals: microbenchmarks(['an iteration', 'CPU ns'], {
    escape_valley: 'in plain doubles',
    escape_valley_perturbed: 'of the same window by perturbation, at its worst',
    escape_at_1e_100: 'by perturbation, at a zoom of 10¹⁰⁰',
  }),
  blur: microbenchmarks(['standard deviation', 'CPU ms'],
    Object.fromEntries([1, 6, 24, 40, 1000].map((sigma) => [`blur_sigma_${sigma}`, `${sigma.toLocaleString('en')} px`])), (1280 * 720) / 1e6),
  tiled: rowsOf('tiled-speed.mjs', [], ['program', 'CPU s', 'peak MiB', 'file MiB']),
  scaling: rowsOf('scaling.mjs', [], ['comparison', 'in', 'first', 'second', 'second over first']),
};

for (const name of chosen(SECTIONS, positionals)) {
  const start = performance.now();
  try {
    SECTIONS[name](name);
  } catch (error) {
    failures.push(`${name}: ${error.message}`);
  }
  console.error(`${name} took ${Math.round((performance.now() - start) / 1000)} s\n`);
}
for (const failure of failures) console.error(`FAILED ${failure}`);
process.exitCode = failures.length ? 1 : 0;
