// Not under sanitizers: its subject is what a browser plays.
// WebP, MP4 and WebM have the right length and colours in Chromium, from every source.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launchBrowser, openPage } from '../support/browser.mjs';
import { decode, output, run } from '../support/cli.mjs';
import { bytesOf, expectProblem, scratchFolder, startDaemon } from '../support/daemon.mjs';
import { createSession } from '../support/sessions.mjs';

// Odd sides. The left half changes its colour after a second; of the right, the top is half clear
// and the bottom clear.
const DOCUMENT = {
  width: 63,
  height: 47,
  background: 'transparent',
  objects: [
    { id: 'left', type: 'rectangle', x: 16, y: 24, width: 32, height: 48, fillColor: '#e02010' },
    { type: 'rectangle', x: 48, y: 12, width: 32, height: 24, fillColor: '#2040f0', alpha: 0.5 },
    { type: 'rectangle', x: 3, y: 3, width: 3, height: 3, rates: { x: 10 } },
  ],
  timeline: [{ tick: 60, do: 'set', target: 'left', props: { fillColor: '#10c040' } }],
};
const RED = [0xe0, 0x20, 0x10, 255], GREEN = [0x10, 0xc0, 0x40, 255];

/** @type {Awaited<ReturnType<typeof startDaemon>>} */
let daemon;
/** @type {import('playwright-core').Browser} */
let browser;
/** @type {import('playwright-core').Page} */
let page;
let stored = '';

before(async () => {
  [daemon, browser] = await Promise.all([startDaemon(), launchBrowser()]);
  page = await openPage(browser, `${daemon.url}/healthz`); // ImageDecoder needs a secure origin.
  stored = await daemon.store(DOCUMENT);
});
after(() => Promise.all([browser.close(), daemon.stop()]));

/**
 * Runs in the page. Seeks forth and back, and then plays the end.
 * @param {string} url
 */
async function playVideo(url) {
  const { document, OffscreenCanvas } = globalThis;
  const video = Object.assign(document.createElement('video'), { src: url, muted: true });
  const event = (/** @type {string} */ name) => new Promise((resolve, reject) => {
    video.addEventListener(name, resolve, { once: true });
    video.onerror = () => reject(new Error(video.error.message));
  });
  await event('loadeddata');
  const context = new OffscreenCanvas(64, 48).getContext('2d', { willReadFrequently: true });
  context.globalCompositeOperation = 'copy';
  const seen = [];
  for (const seconds of [1.02, 0.98, 2.9]) {
    const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    video.currentTime = seconds;
    await Promise.all([event('seeked'), shown]);
    context.drawImage(video, 0, 0);
    seen.push([[12, 47], [63, 10], [50, 38]].map(([x, y]) => [...context.getImageData(x, y, 1, 1).data]));
  }
  await Promise.all([event('ended'), video.play()]);
  return { seen, seconds: video.duration, seekable: video.seekable.end(0), size: [video.videoWidth, video.videoHeight] };
}

/**
 * Runs in the page.
 * @param {string} url
 */
async function playImage(url) {
  const { ImageDecoder, OffscreenCanvas } = globalThis;
  const decoder = new ImageDecoder({ data: await (await fetch(url)).arrayBuffer(), type: 'image/webp' });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
  const context = new OffscreenCanvas(63, 47).getContext('2d', { willReadFrequently: true });
  context.globalCompositeOperation = 'copy';
  let ms = 0, pixels = '';
  for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    context.drawImage(image, 0, 0);
    pixels += String.fromCharCode(...context.getImageData(0, 0, 63, 47).data);
    ms += image.duration / 1000;
    image.close();
  }
  return { frameCount, repetitionCount, ms, pixels: btoa(pixels) };
}

/** @type {(got: number[], wanted: number[], most: number, what: string) => void} */
const assertNear = (got, wanted, most, what) =>
  assert.ok(wanted.every((level, i) => Math.abs(got[i] - level) <= most), `${what}: ${got} is not ${wanted}`);

/** @type {(bytes: Buffer) => Promise<Record<string, unknown>>} */
async function probe(bytes) {
  const args = ['-v', 'error', '-count_packets', '-show_streams', '-of', 'json', '-'];
  return JSON.parse(await output(args, { program: 'ffprobe', input: bytes })).streams[0];
}

test('Chromium plays and seeks in an MP4, which shows black behind it, and a WebM, which keeps alpha', async () => {
  const rights = { mp4: [[0x10, 0x20, 0x78, 255], [0, 0, 0, 255]], webm: [[0x20, 0x40, 0xf0, 128], [0, 0, 0, 0]] };
  for (const [format, right] of Object.entries(rights)) {
    const { seen, seconds, seekable, size } = await page.evaluate(playVideo, `${stored}/frames.${format}?to=3000`);
    assert.deepEqual(size, [64, 48]);
    assertNear([seconds, seekable], [3, 3], 0.002, format);
    // Without a GPU, Chromium's conversion makes a strong blue 5% too weak. BT.601 would be 20 off in green.
    for (const [i, left] of [GREEN, RED, GREEN].entries()) assertNear(seen[i].flat(), [left, ...right].flat(), 12, format);
    const pixels = await decode('-', { input: await bytesOf(daemon.fetch(`${stored}/frames.${format}?to=3000`)) });
    const colorAt = (/** @type {number} */ x) => [...pixels.subarray(4 * (64 * 12 + x)).subarray(0, 3)];
    assertNear([...colorAt(20), ...colorAt(50)], [...RED.slice(0, 3), ...right[0].slice(0, 3)], 3, `${format} in ffmpeg`);
  }
});

test('an animated WebP has every frame, exact unless it is given a quality', async () => {
  const wanted = await bytesOf(daemon.fetch(`${stored}/frames.rgba?to=2000&fps=30`));
  for (const [query, most] of [['', 0.1], ['&quality=90', 2]]) {
    const { pixels, ...played } = await page.evaluate(playImage, `${stored}/frames.webp?to=2000&fps=30&loop=3${query}`);
    assert.deepEqual(played, { frameCount: 60, repetitionCount: 2, ms: 2000 });
    const got = Buffer.from(pixels, 'base64');
    const mean = wanted.reduce((sum, level, i) => sum + Math.abs(level - got[i]), 0) / wanted.length;
    assert.ok(mean <= most, `${query} is off by ${mean}`); // A canvas rounds what is half clear.
  }
});

test('a still WebP is exact, and lossy with a quality', async () => {
  const [exact, lossy, pixels] = await Promise.all(
    ['webp', 'webp?quality=50', 'rgba'].map((ending) => bytesOf(daemon.fetch(`${stored}/frame.${ending}`))));
  assert.deepEqual(await decode('-', { input: exact }), pixels);
  assert.ok(lossy.includes('VP8 ') && lossy.includes('ALPH'));
});

test('every source and the command line give one MP4, of the kind that phones play', async () => {
  const folder = scratchFolder(), file = join(folder, 'clip.json');
  writeFileSync(file, JSON.stringify(DOCUMENT));
  const session = await createSession(daemon, { document: DOCUMENT });
  await session.step({ ticks: 60 });
  const fromCli = async (/** @type {string} */ name, /** @type {string[]} */ ...flags) => {
    await output(['render', file, '--to', 1000, '-o', join(folder, name), ...flags]);
    return readFileSync(join(folder, name));
  };
  const [local, remote, posted, replayed, webp] = await Promise.all([
    fromCli('a.mp4', '--threads', '1'),
    fromCli('b.mp4', '--server', daemon.url),
    bytesOf(daemon.fetch('/v1/frames.mp4?to=1000', { body: DOCUMENT })),
    bytesOf(session.fetch('/frames.mp4?from=0&to=1000')),
    fromCli('c.webp'),
  ]);
  assert.ok(remote.equals(posted) && replayed.equals(posted));
  assert.deepEqual(webp, await bytesOf(daemon.fetch(`${stored}/frames.webp?to=1000`)));
  for (const bytes of [local, posted]) {
    assert.ok(bytes.indexOf('moov') < bytes.indexOf('mdat') && !bytes.includes('moof'));
    const stream = await probe(bytes);
    const wanted = { profile: 'High', pix_fmt: 'yuv420p', color_range: 'tv', color_space: 'bt709', color_transfer: 'bt709',
      color_primaries: 'bt709', avg_frame_rate: '30/1', nb_read_packets: '30' };
    assert.deepEqual(stream, { ...stream, ...wanted });
  }
});

test('a video can be fetched in ranges', async () => {
  const path = `${stored}/frames.mp4?to=3000`;
  const whole = await bytesOf(daemon.fetch(path));
  const ask = (/** @type {string} */ range) => daemon.fetch(path, { headers: { Range: `bytes=${range}` } });
  const size = whole.length;
  for (const [range, start, end] of [['0-1', 0, 2], ['100-', 100, size], ['-7', size - 7, size], ['5-99999999', 5, size]]) {
    const reply = await ask(range);
    assert.deepEqual([reply.status, reply.headers.get('content-range')], [206, `bytes ${start}-${end - 1}/${size}`]);
    assert.deepEqual(await bytesOf(reply), whole.subarray(start, end));
  }
  assert.equal((await ask(`${size}-`)).status, 416);
  assert.deepEqual(await bytesOf(ask('0-1,4-5')), whole);
});

test('dithering smooths the bands of a GIF, and holds still', async () => {
  // A ramp of 1,024 colours, which stands still but for a corner.
  const objects = Array.from({ length: 1024 }, (_, x) => (
    { type: 'rectangle', x: x + 0.5, y: 8, width: 1, height: 16, fillColor: x >> 2 << 16 | (x + 1) % 1024 >> 2 << 8 | Math.abs(x % 512 - 256) * 255 >> 8 }));
  const body = { width: 1024, height: 16, objects: [...objects, { type: 'rectangle', width: 2, height: 2, rates: { x: 20 } }] };
  const [exact, ...gifs] = await Promise.all(['rgba?fps=20&', 'gif?', 'gif?dither=true&'].map(
    (ending) => bytesOf(daemon.fetch(`/v1/frames.${ending}to=200`, { body }))));
  const [plain, dithered] = await Promise.all(gifs.map((input) => decode('-', { input })));
  // The error that is left when each column is averaged, as the eye does.
  const banding = (/** @type {Buffer} */ pixels) => {
    const errors = new Array(4096).fill(0);
    for (let at = 0; at < 16 * 4096; at++) errors[at % 4096] += pixels[at] - exact[at];
    return errors.reduce((sum, error) => sum + Math.abs(error), 0);
  };
  assert.ok(banding(dithered) < banding(plain) * 0.7, `${banding(dithered)} against ${banding(plain)}`);
  const belowCorner = (/** @type {number} */ frame) => dithered.subarray((frame * 16 + 2) * 4096, (frame + 1) * 16 * 4096);
  assert.deepEqual(belowCorner(3), belowCorner(0));
});

test('a parameter that the format cannot use is refused', async () => {
  for (const target of ['mp4?to=100&loop=1', 'webm?to=100&dither=true', 'gif?to=100&quality=5', 'mp4', 'webp?to=100&width=16384&height=1']) {
    await expectProblem(await daemon.fetch(`${stored}/frames.${target}`), 400, 'bad-parameter');
  }
});

test('without ffmpeg the command line says what to install', async () => {
  const { status, stderr } = await run(['render', '-', '--to', 100, '--format', 'webm', '-o', '-'], { input: DOCUMENT, env: { PATH: '' } });
  assert.notEqual(status, 0);
  assert.match(stderr, /apt install ffmpeg/);
});
