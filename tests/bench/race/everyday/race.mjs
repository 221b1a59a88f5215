// Races flipbookd, over HTTP, against Skia in this process, on everyday scenes. docs/performance.md has the method.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { decodePng } from '../png.mjs';
import { install, startFlipbook } from '../servers.mjs';
import { WORKLOADS } from './workloads.mjs';

/**
 * @typedef {import('./workloads.mjs').Workload} Workload
 * @typedef {{frame: (n: number) => Promise<Buffer>, cpuMs: () => number}} Side
 * @typedef {{flipbookd: string, seconds: string, seed: string, save?: string, json?: boolean}} Options
 */

const FASTEST_PNG = { compressionLevel: 1, filters: 0x20 }, ROUNDS = 4, FIRST = 101, MOST_MEAN_DIFFERENCE = 2.5;
const USAGE = `usage: race.mjs --flipbookd PATH [--seconds 3] [--seed 1] [--save DIR] [--json] [WORKLOAD…]
workloads: ${Object.keys(WORKLOADS).join(' ')}`;

/** @type {(server: any, workload: Workload) => Promise<Side & {document: {width: number, height: number}}>} */
async function enterFlipbook(server, { upload = {}, query = (n) => `tick=${n}`, parts, document: make }) {
  const ids = {};
  for (const [name, bytes] of Object.entries(upload)) ids[name] = JSON.parse(await server.ask('/v1/assets', bytes, 201)).id;
  const document = make(ids), side = { document, cpuMs: () => server.cpuMs() };
  if (!parts) {
    const { id } = JSON.parse(await server.ask('/v1/documents', document, 201));
    return { ...side, frame: (n) => server.ask(`/v1/documents/${id}/frame?${query(n)}`) };
  }
  function frame(n) {
    const form = new FormData();
    form.append('document', new Blob([JSON.stringify(document)]), 'document.json');
    for (const [name, bytes] of Object.entries(parts(n))) form.append('file', new Blob([bytes]), name);
    return server.ask(`/v1/frame?${query(n)}`, form);
  }
  return { ...side, frame };
}

/** @type {(skia: any, workload: Workload, size: {width: number, height: number}) => Side} */
function enterSkia(skia, workload, { width, height }) {
  const canvas = skia.createCanvas(width, height), context = canvas.getContext('2d', { alpha: false });
  return {
    cpuMs: () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000,
    async frame(n) {
      context.reset();
      context.fillRect(0, 0, width, height);
      await workload.draw(context, n);
      return canvas.encodeSync('png', FASTEST_PNG);
    },
  };
}

/** @type {(files: Buffer[]) => number} */
function meanDifference(files) {
  const [ours, theirs] = files.map((file) => decodePng(file).data);
  return ours.reduce((sum, value, at) => sum + Math.abs(value - theirs[at]), 0) / ours.length;
}

/**
 * The sides take turns, so that a machine whose speed drifts slows them alike.
 * @type {(sides: Side[], seconds: number) => Promise<{cpuMs: number, bytes: number}[]>}
 */
async function measure(sides, seconds) {
  const totals = sides.map(() => ({ count: 0, cpuMs: 0, bytes: 0 }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, side] of sides.entries()) {
      const total = totals[i], before = side.cpuMs(), end = performance.now() + (1000 * seconds) / ROUNDS;
      while (performance.now() < end) total.bytes += (await side.frame(FIRST + ++total.count)).length;
      total.cpuMs += side.cpuMs() - before;
    }
  }
  return totals.map(({ count, cpuMs, bytes }) => ({ cpuMs: cpuMs / count, bytes: bytes / count }));
}

/** @type {(name: string, skia: any, options: Options) => Promise<Record<string, any>>} */
async function race(name, skia, options) {
  const workload = await WORKLOADS[name](skia, Number(options.seed)), server = await startFlipbook(options.flipbookd);
  try {
    const ours = await enterFlipbook(server, workload), theirs = enterSkia(skia, workload, ours.document);
    const files = [await ours.frame(FIRST), await theirs.frame(FIRST)], difference = meanDifference(files);
    if (options.save) files.forEach((file, i) => writeFileSync(`${options.save}/${name}-${i ? 'skia' : 'flipbook'}.png`, file));
    if (!(difference <= (workload.tolerance ?? MOST_MEAN_DIFFERENCE))) throw new Error(`the pictures differ by ${difference.toFixed(2)} on average`);
    const [flipbook, peer] = await measure([ours, theirs], Number(options.seconds));
    return { workload: name, flipbook, peer, difference, ratios: { cpuMs: peer.cpuMs / flipbook.cpuMs, bytes: peer.bytes / flipbook.bytes } };
  } catch (error) {
    return { workload: name, error: error.message };
  } finally {
    await server.stop();
  }
}

/** @type {(result: Record<string, any>) => void} */
function print({ workload, flipbook, peer, ratios, error }) {
  const side = ({ cpuMs, bytes }) => `${cpuMs.toFixed(2).padStart(7)} ms ${(bytes / 1000).toFixed(0).padStart(5)} kB`;
  console.log(workload.padEnd(9) + (error ? `FAILED: ${error}` : `flipbook ${side(flipbook)}   skia ${side(peer)}   ${ratios.cpuMs.toFixed(1)}x`));
}

/** @type {() => Promise<number>} */
async function main() {
  const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      flipbookd: { type: 'string' },
      seconds: { type: 'string', default: '3' },
      seed: { type: 'string', default: '1' },
      save: { type: 'string' },
      json: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const names = positionals.length ? positionals : Object.keys(WORKLOADS), seconds = Number(options.seconds);
  const known = names.every((name) => Object.hasOwn(WORKLOADS, name));
  if (options.help || !options.flipbookd || !known || !(seconds > 0 && seconds <= 600)) throw new Error(USAGE);
  const skia = createRequire(`${install('skia')}/`)('@napi-rs/canvas'), results = [];
  for (const name of names) {
    results.push(await race(name, skia, options));
    if (!options.json) print(results.at(-1));
  }
  if (options.json) console.log(JSON.stringify({ results }, null, 2));
  return results.some(({ error }) => error) ? 1 : 0;
}

main().then((status) => (process.exitCode = status), (error) => {
  console.error(error.message);
  process.exitCode = 2;
});
