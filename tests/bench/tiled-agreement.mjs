// node tests/bench/tiled-agreement.mjs [COUNT] [FIRST_SEED]: draws random maps with `flipbook render`
// and with Tiled's tmxrasterizer, and prints those whose pictures differ.
import { binary } from '../e2e/support/daemon.mjs';
import { dice, pixelsOf, run, save, tag, times } from './tiled-maps.mjs';

const ALIGNMENTS = [undefined, 'topleft', 'top', 'topright', 'left', 'center', 'right', 'bottomleft', 'bottom', 'bottomright'];
const SHEET = 64;

function randomMap(roll) {
  const pick = (...choices) => choices[roll(0, choices.length - 1)];
  const sometimes = (make) => (roll(0, 2) ? undefined : make());
  const orientation = pick('orthogonal', 'isometric', 'staggered', 'hexagonal');
  // tmxrasterizer 1.8 puts its box beside the cells of an infinite isometric map, and of a staggered
  // one with a single row or column.
  const [width, height, infinite] = [roll(2, 7), roll(2, 7), roll(0, 3) || orientation === 'isometric' ? 0 : 1];
  const map = {
    orientation, width, height, infinite,
    tilewidth: 2 * roll(3, 8), tileheight: 2 * roll(3, 8), hexsidelength: 2 * roll(0, 3),
    renderorder: pick('right-down', 'right-up', 'left-down', 'left-up'),
    staggeraxis: pick('x', 'y'), staggerindex: pick('odd', 'even'),
  };
  const sizes = times(2, () => [2 * roll(2, 12), 2 * roll(2, 12)]);
  const tilesets = sizes.map(([tilewidth, tileheight], i) =>
    tag('tileset', { firstgid: 1 + 1000 * i, tilewidth, tileheight, margin: roll(0, 2), spacing: roll(0, 2), objectalignment: pick(...ALIGNMENTS) },
      sometimes(() => tag('tileoffset', { x: roll(-5, 5), y: roll(-5, 5) })),
      tag('image', { source: 'noise.png' })));

  // Turns by 60 degrees are left out: two programs may round the edges of those differently.
  const flips = () => roll(0, 3) * 2 ** 30 + (orientation === 'hexagonal' ? 3 * 2 ** 28 : 2 ** 29) * roll(0, 1);
  const cells = (count) => times(count, () => (roll(0, 2) ? 1000 * roll(0, 1) + roll(1, 4) + flips() : 0)).join();
  const chunk = (i) => tag('chunk', { x: 4 * roll(-5, 5), y: 4 * i - 4, width: 4, height: 4 }, cells(16));
  const object = () => {
    const set = roll(0, 1);
    const scale = pick(1, 1, 2, 3);
    return tag('object', {
      gid: 1000 * set + roll(1, 4) + roll(0, 3) * 2 ** 30,
      x: 2 * map.tileheight * roll(0, 2), y: 2 * map.tileheight * roll(0, 2),
      width: sizes[set][0] * scale, height: sizes[set][1] * scale, rotation: sometimes(() => 90 * roll(-2, 3)),
    });
  };
  const look = () => ({ ...sometimes(() => ({ offsetx: roll(-9, 9), offsety: roll(-9, 9) })), visible: roll(0, 7) ? 1 : 0 });
  const tiles = () => tag('layer', { width, height, ...look() },
    tag('data', { encoding: 'csv' }, ...(infinite ? times(3, chunk) : [cells(width * height)])));
  const layer = () => pick(
    tiles,
    () => tag('objectgroup', { draworder: pick('index', 'topdown'), ...look() }, ...times(4, object)),
    () => tag('imagelayer', { repeatx: roll(0, 1), repeaty: roll(0, 1), ...look() }, tag('image', { source: 'noise.png' })),
    () => tag('group', look(), layer(), layer()),
  )();
  return tag('map', map, ...tilesets, layer(), tiles(), layer());
}

const [count = 100, first = 1] = process.argv.slice(2).map(Number);
const noise = dice(0);
run('ffmpeg', ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${SHEET}x${SHEET}`, '-i', '-', 'noise.png'],
  Buffer.from(times(SHEET * SHEET, () => (noise(0, 3) ? [noise(0, 255), noise(0, 255), noise(0, 255), 255] : [0, 0, 0, 0])).flat()));

let different = 0;
for (let seed = first; seed < first + count; seed++) {
  const map = randomMap(dice(seed));
  save('map.tmx', map);
  run('tmxrasterizer', ['--no-smoothing', 'map.tmx', 'theirs.png']);
  const theirs = pixelsOf('theirs.png');
  const ours = run(binary('flipbook'), ['render', 'map.tmx', '--format', 'rgba', '-o', '-']).stdout;
  if (!ours.equals(theirs)) {
    different++;
    const bytes = ours.length === theirs.length ? ours.filter((byte, i) => byte !== theirs[i]).length : 'all';
    console.log(`seed ${seed}: ${bytes} of ${theirs.length} bytes differ\n${map}`);
  }
}
console.log(`${count - different} of ${count} maps are drawn alike`);
process.exitCode = different ? 1 : 0;
