// node tests/bench/tiled-speed.mjs: draws a map of 256 x 256 tiles of 32 px with `flipbook render`
// and with Tiled's tmxrasterizer. Flipbook should need a fifth of the time and a quarter of the memory.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { binary, PROJECT } from '../e2e/support/daemon.mjs';
import { checkBounds, number, row } from './rows.mjs';
import { dice, FOLDER, pixelsOf, run, save, tag, times } from './tiled-maps.mjs';

const SIDE = 256;
const roll = dice(1);
const layer = (tile) => tag('layer', { width: SIDE, height: SIDE }, tag('data', { encoding: 'csv' }, times(SIDE * SIDE, tile).join()));

run('ffmpeg', ['-i', join(PROJECT, 'examples/art/tileset.png'), '-vf', 'scale=iw*2:ih*2:flags=neighbor', 'tiles.png']);
save('map.tmx', tag('map', { orientation: 'orthogonal', width: SIDE, height: SIDE, tilewidth: 32, tileheight: 32 },
  tag('tileset', { firstgid: 1, tilewidth: 32, tileheight: 32 }, tag('image', { source: 'tiles.png' })),
  layer(() => roll(7, 13)),
  layer(() => (roll(0, 3) ? 0 : roll(22, 27)))));

const COMMANDS = {
  flipbook: [binary('flipbook'), 'render', 'map.tmx', '-o', 'flipbook.png'],
  tmxrasterizer: ['tmxrasterizer', '--no-smoothing', 'map.tmx', 'tmxrasterizer.png'],
};

// In turns, so that whatever else the machine does falls on both.
const best = {};
for (let round = 0; round < 2; round++) {
  for (const [name, command] of Object.entries(COMMANDS)) {
    const report = String(run('time', ['-f', '%U %S %M', ...command]).stderr).trim().split('\n').pop();
    const [user, system, kilobytes] = report.split(' ').map(Number);
    best[name] = {
      cpuSeconds: Math.min(best[name]?.cpuSeconds ?? Infinity, Number((user + system).toFixed(2))),
      peakMB: Math.max(best[name]?.peakMB ?? 0, Math.round(kilobytes / 1024)),
      fileMB: statSync(join(FOLDER, `${name}.png`)).size / 2 ** 20,
    };
  }
}
if (!pixelsOf('flipbook.png').equals(pixelsOf('tmxrasterizer.png'))) throw new Error('the pixels differ');
for (const [name, { cpuSeconds, peakMB, fileMB }] of Object.entries(best)) {
  console.log(row([`\`${name}\``, cpuSeconds.toFixed(2), String(peakMB), number(fileMB)]));
}
checkBounds('times as fast', best.tmxrasterizer.cpuSeconds / best.flipbook.cpuSeconds, { least: 5 });
checkBounds('the share of the memory', best.flipbook.peakMB / best.tmxrasterizer.peakMB, { most: 0.25 });
