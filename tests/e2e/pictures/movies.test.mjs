// Not under sanitizers: its subject is what other decoders see.
// Chromium and ffmpeg both play the daemon's GIFs and APNGs as they are meant.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchBrowser, openPage } from '../support/browser.mjs';
import { decode, output } from '../support/cli.mjs';
import { scratchFolder, withDaemon } from '../support/daemon.mjs';

// Whole pixels on a clear background, so that even a GIF is exact.
const DOCUMENT = {
  width: 24,
  height: 8,
  background: 'transparent',
  objects: [
    { type: 'rectangle', x: 12, y: 7, width: 24, height: 2, fillColor: 'teal' },
    { id: 'box', type: 'rectangle', x: 2, y: 4, width: 4, height: 6 },
  ],
  tweens: [{
    targets: 'box', x: 22, fillColor: '#ff0000', ease: 'Stepped', easeParams: [10], duration: 700, yoyo: true, repeat: -1,
  }],
};

// Runs in the page.
async function playInBrowser({ base64, type }) {
  const { ImageDecoder, OffscreenCanvas } = globalThis;
  const decoder = new ImageDecoder({ data: Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)), type });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const played = { frames: decoder.tracks.selectedTrack.frameCount, ms: 0, pixels: '' };
  const context = new OffscreenCanvas(100, 100).getContext('2d', { willReadFrequently: true });
  for (let frameIndex = 0; frameIndex < played.frames; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    context.globalCompositeOperation = 'copy';
    context.drawImage(image, 0, 0);
    played.pixels += String.fromCharCode(...context.getImageData(0, 0, image.displayWidth, image.displayHeight).data);
    played.ms += image.duration / 1000;
    image.close();
  }
  return { ...played, pixels: btoa(played.pixels) };
}

async function playInFfmpeg(path) {
  const args = ['-v', 'error', '-show_entries', 'packet=duration_time', '-of', 'json', path];
  const [listing, pixels] = await Promise.all([output(args, { program: 'ffprobe' }), decode(path)]);
  const { packets } = JSON.parse(listing);
  // ffmpeg leaves a colour in a GIF's clear pixels.
  for (let at = 0; at < pixels.length; at += 4) if (pixels[at + 3] === 0) pixels.fill(0, at, at + 3);
  return {
    frames: packets.length,
    ms: packets.reduce((sum, packet) => sum + packet.duration_time * 1000, 0),
    pixels: pixels.toString('base64'),
  };
}

test('10 s of GIF or APNG have the right frames, and last 10 s', (t) => withDaemon([], async (daemon) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await openPage(browser, `${daemon.url}/healthz`); // ImageDecoder needs a secure origin.
  const fetchBytes = async (path) => Buffer.from(await (await daemon.fetch(path, { body: DOCUMENT })).arrayBuffer());

  for (const [format, type] of [['gif', 'image/gif'], ['apng', 'image/png']]) {
    for (const fps of [24, 30, 50]) {
      const bytes = await fetchBytes(`/v1/frames.${format}?to=10000&fps=${fps}`);
      const pixels = (await fetchBytes(`/v1/frames.rgba?to=10000&fps=${fps}`)).toString('base64');
      const path = join(scratchFolder(), `movie.${format}`);
      writeFileSync(path, bytes);
      const [chromium, ffmpeg] = await Promise.all([page.evaluate(playInBrowser, { base64: bytes.toString('base64'), type }), playInFfmpeg(path)]);
      for (const [player, played] of Object.entries({ chromium, ffmpeg })) {
        const what = `${format} at ${fps} fps in ${player}`;
        assert.equal(played.frames, 10 * fps, what);
        assert.ok(Math.abs(played.ms - 10000) < 10, `${what} lasts ${played.ms} ms`);
        assert.ok(played.pixels === pixels, `${what} has other pixels`);
      }
    }
  }
}));
