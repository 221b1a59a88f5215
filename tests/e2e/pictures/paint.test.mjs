// Not under sanitizers: its subject is what a browser draws.
// Gradients, paths, fitted images and animated images, each against Chromium's picture of the same.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launchBrowser, openPage } from '../support/browser.mjs';
import { decode, output } from '../support/cli.mjs';
import { scratchFolder, withDaemon } from '../support/daemon.mjs';

const [WIDTH, HEIGHT, BACKGROUND] = [120, 80, '#3070c0'];

/** @type {import('playwright-core').Browser} */
let browser;
before(async () => { browser = await launchBrowser(); });
after(() => browser.close());

/**
 * Draws the cases one below another, both ways, and holds each to a mean difference per channel
 * and to a number of pixels that are far off.
 * @param {{name: string, html: string, object: object}[]} cases
 * @param {{mean: number, far: number, outliers: number, assets?: object}} options
 */
async function compare(cases, { mean, far, outliers, assets }) {
  const size = { width: WIDTH, height: HEIGHT * cases.length };
  const page = await openPage(browser, null, { viewport: size });
  await page.setContent(`<style>body { margin: 0; background: ${BACKGROUND} }
    body > * { display: block; width: ${WIDTH}px; height: ${HEIGHT}px }</style>${cases.map(({ html }) => html).join('')}`);
  const objects = cases.map(({ object }, i) => ({ type: 'container', y: i * HEIGHT, children: [object] }));
  const input = { ...size, background: BACKGROUND, assets, objects };
  const pictures = await Promise.all([page.screenshot(), output(['render', '-', '-o', '-'], { input })]);
  const [theirs, ours] = await Promise.all(pictures.map((picture) => decode('-', { input: picture })));
  const faults = cases.flatMap(({ name }, i) => {
    let [sum, count] = [0, 0];
    for (let at = i * WIDTH * HEIGHT * 4; at < (i + 1) * WIDTH * HEIGHT * 4; at += 4) {
      const gaps = [0, 1, 2].map((channel) => Math.abs(ours[at + channel] - theirs[at + channel]));
      sum += (gaps[0] + gaps[1] + gaps[2]) / (3 * WIDTH * HEIGHT);
      count += Math.max(...gaps) > far ? 1 : 0;
    }
    return sum > mean || count > outliers ? [`${name}: mean ${sum.toFixed(2)}, ${count} pixels off`] : [];
  });
  assert.deepEqual(faults, []);
}

const GRADIENTS = [
  'linear-gradient(red, blue)',
  'linear-gradient(to right, #f00, #0f0 30%, #00f)',
  'linear-gradient(to top left, gold, white 50%, black 50%, teal)',
  'linear-gradient(to right bottom, red, yellow, lime, blue 90%)',
  'linear-gradient(90deg,rgba(2,0,36,1) 0%,rgba(9,9,121,1) 35%,rgba(0,212,255,1) 100%);',
  'linear-gradient( 109.6deg,  rgba(61,245,167,1) 11.2%, rgba(9,111,224,1) 91.1% )',
  'LINEAR-GRADIENT(\n\t-.125turn,\n\tRED -20%,\n\tBLUE 140%\n)',
  'linear-gradient(1rad, red 0 25%, white 25% 60%, blue 0)',
  'linear-gradient(0, red, transparent)',
  'linear-gradient(250grad, rgb(255 0 0 / 20%), #00ff0080, #00f0)',
  'linear-gradient(to left, red 20px, blue 100px, lime 10px)',
  'linear-gradient(to right, red, 25%, blue)',
  'linear-gradient(to right, red, 80%, blue, lime)',
  'linear-gradient(to right in srgb, hsl(200 80% 40%), hsla(-30, 100%, 60%, .5), hsl(0.3turn 50% 80%))',
  'repeating-linear-gradient(45deg, #606dbc, #606dbc 10px, #465298 10px, #465298 20px)',
  'repeating-linear-gradient(to right, red 15%, blue 40%)',
  'radial-gradient(white, navy)',
  'radial-gradient(circle, red, yellow 40%, transparent)',
  'radial-gradient(circle at top left, red, blue)',
  'radial-gradient(at bottom, red, blue)',
  'radial-gradient(at 30% top, red, blue)',
  'radial-gradient(closest-side at 30% 40%, red, blue)',
  'radial-gradient(closest-corner circle at 30px 20px, red, blue)',
  'radial-gradient(ellipse farthest-side at right 10px bottom 20%, red, blue)',
  'radial-gradient(30px, red 50%, blue 50%)',
  'radial-gradient(50% 120% at 50% 0%, red -50%, blue 50px, lime)',
  'radial-gradient(circle closest-side at left, red, blue)',
  'repeating-radial-gradient(circle at center right, red, blue 15px, red 30px)',
  'conic-gradient(red, yellow, lime, aqua, blue, magenta, red)',
  'conic-gradient(from 45deg at 25% 60%, white, black)',
  'conic-gradient(from -0.25turn, red 0 90deg, gold 0 65%, #0000 0)',
  'repeating-conic-gradient(black 0 25%, white 0 50%)',
];

test('gradients are as in CSS', () => compare(GRADIENTS.map((css) => ({
  name: css,
  html: `<div style="background: ${css}"></div>`,
  object: { type: 'rectangle', origin: 0, width: WIDTH, height: HEIGHT, fillColor: css },
})), { mean: 0.7, far: 4, outliers: 10 }));

const PATHS = [
  ['M15 15h90v50H15z m15 10v30h60V25z'],
  ['m15,60 20-40 20,40 20-40 30 40', 'square', 'miter'],
  ['M15 60 35 20 55 60 75 20', 'round', 'round'],
  ['M15 60 35 20 55 60 75 20', 'butt', 'bevel'],
  ['M15 40C15 10 55 10 55 40s45 30 45 0'],
  ['M15 40Q30 10 45 40T75 40t30 0', 'round'],
  ['M40 25a25 18 30 1 0 20 5zM80 20A20 20 0 0 1 100 60'],
  ['M30 50a22 22 0 1120 10M70 40a1 1 0 0035 0', 'butt', 'round'],
  ['M20 20h0M40 20zM60 20M20 50l.5.5 4e1-1E1a0 5 0 0 0 20 20', 'round', 'round'],
  ['M20 20h0M40 30h30v30zl-20 35', 'square', 'bevel'],
];

test('paths, caps and joins are as in SVG', () => compare(PATHS.map(([d, lineCap = 'butt', lineJoin = 'miter']) => ({
  name: d,
  html: `<svg><path d="${d}" fill="tomato" stroke="gold" stroke-width="8" stroke-miterlimit="10"
    stroke-linecap="${lineCap}" stroke-linejoin="${lineJoin}"/></svg>`,
  object: { type: 'path', d, fillColor: 'tomato', strokeColor: 'gold', lineWidth: 8, lineCap, lineJoin },
})), { mean: 0.7, far: 70, outliers: 8 }));

/** @type {(path: string, source: string, ...flags: string[]) => Promise<Buffer>} */
const made = async (path, source, ...flags) => {
  await output(['-v', 'error', '-f', 'lavfi', '-i', source, ...flags, path], { program: 'ffmpeg' });
  return readFileSync(path);
};
/** @type {(bytes: Buffer, type: string) => string} */
const dataUri = (bytes, type) => `data:${type};base64,${bytes.toString('base64')}`;

test('a fitted image is as in CSS', async () => {
  const source = 'color=s=90x150,format=rgb24,geq=r=X*2.8:g=Y*1.7:b=128+120*sin(X/6)*sin(Y/9)';
  const photo = dataUri(await made(join(scratchFolder(), 'photo.png'), source, '-frames:v', '1'), 'image/png');
  const cases = ['fill', 'cover', 'contain'].flatMap((fit) => [[0, 0], [25, 0], [500, 0], [30, 180]].map(([cornerRadius, angle]) => ({
    name: `${fit} ${cornerRadius}`,
    html: `<img src="${photo}" style="object-fit: ${fit}; border-radius: ${cornerRadius}px; rotate: ${angle}deg">`,
    object: {
      type: 'image', texture: 'photo', x: WIDTH / 2, y: HEIGHT / 2, displayWidth: WIDTH, displayHeight: HEIGHT, fit, cornerRadius, angle,
    },
  })));
  await compare(cases, { mean: 1, far: 40, outliers: 10, assets: { photo } });
});

// Runs in the page: each frame over the background, and when it begins.
async function playInBrowser({ uri, type, background }) {
  const { ImageDecoder, OffscreenCanvas } = globalThis;
  const decoder = new ImageDecoder({ data: await (await fetch(uri)).arrayBuffer(), type });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const context = new OffscreenCanvas(32, 24).getContext('2d', { willReadFrequently: true });
  const frames = [];
  for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    context.fillStyle = background;
    context.fillRect(0, 0, 32, 24);
    context.drawImage(image, 0, 0);
    // This decoder gives the file's own figure, of which an <img> makes 100 ms if it is 10 or less.
    frames.push({ ms: image.duration > 10_000 ? image.duration / 1000 : 100, pixels: [...context.getImageData(0, 0, 32, 24).data] });
    image.close();
  }
  return { frames, repeats: String(decoder.tracks.selectedTrack.repetitionCount) };
}

test('animated images play as in a browser', () => withDaemon([], async (daemon) => {
  const folder = scratchFolder();
  const page = await openPage(browser, `${daemon.url}/healthz`); // ImageDecoder needs a secure origin.
  const moving = (alpha) => `color=s=32x24:r=10:d=0.4,format=rgba,geq=r=X*8:g=Y*10:b=N*60*lt(X\\,9):a=${alpha}*lt(abs(X-6-N*5)\\,6)`;
  const files = [
    ['a.gif', 'gif', `${moving(255)},split[a][b];[a]palettegen[p];[b][p]paletteuse`, '-loop', '1'],
    ['b.gif', 'gif', 'testsrc2=s=32x24:r=5:d=0.6', '-loop', '-1', '-final_delay', '1'],
    ['c.webp', 'webp', moving(160), '-c:v', 'libwebp_anim', '-lossless', '1', '-loop', '2'],
    ['d.webp', 'webp', moving(255), '-c:v', 'libwebp_anim', '-loop', '0'],
    ['e.apng', 'png', moving(160), '-plays', '2'],
  ];
  await Promise.all(files.map(async ([name, format, ...recipe]) => {
    const type = `image/${format}`;
    const uri = dataUri(await made(join(folder, name), ...recipe), type);
    const { frames, repeats } = await page.evaluate(playInBrowser, { uri, type, background: BACKGROUND });
    const body = {
      width: 32,
      height: 24,
      background: BACKGROUND,
      assets: { clip: { type: 'animated', src: uri } },
      objects: [{ type: 'sprite', origin: 0, play: 'clip' }],
    };
    const played = [0, 1, 2].flatMap((play) => frames.flatMap((frame) => (
      Array(frame.ms / 100).fill(play <= Number(repeats) ? frame : frames.at(-1)))));
    const shown = await Promise.all(played.map(async (_, i) => (
      Buffer.from(await (await daemon.fetch(`/v1/frame?t=${i * 100 + 50}`, { body })).arrayBuffer()))));
    const ours = await decode('-', { input: Buffer.concat(shown), flags: ['-f', 'png_pipe'] });
    assert.ok(frames.length > 2, name);
    played.forEach(({ pixels }, i) => {
      const worst = Math.max(...pixels.map((value, at) => Math.abs(value - ours[i * pixels.length + at])));
      assert.ok(worst <= 2, `${name} is off by ${worst} at ${i * 100 + 50} ms`);
    });
  }));
}));
