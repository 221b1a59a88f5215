// Writes Tiled maps for the two programs that compare Flipbook with tmxrasterizer.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../e2e/support/daemon.mjs';

export const FOLDER = scratchFolder();

/** Runs a program in FOLDER. It must succeed. */
export function run(program, args, input) {
  const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen', XDG_RUNTIME_DIR: FOLDER };
  const result = spawnSync(program, args.map(String), { cwd: FOLDER, env, input, maxBuffer: 2 ** 30 });
  if (result.status !== 0) throw new Error(`${program}: ${result.error ?? result.stderr}`);
  return result;
}

export const save = (name, text) => writeFileSync(join(FOLDER, name), text);
export const pixelsOf = (name) => run('ffmpeg', ['-i', name, '-f', 'rawvideo', '-pix_fmt', 'rgba', '-']).stdout;

/** A seeded source of whole numbers from `low` to `high`. */
export function dice(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + Math.floor((state / 2 ** 32) * (high - low + 1));
  };
}

/** An XML element, without those attributes that are undefined. */
export function tag(name, attributes, ...inner) {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${given.map(([key, value]) => ` ${key}="${value}"`).join('')}>${inner.join('\n')}</${name}>`;
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
