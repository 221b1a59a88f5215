// Not under sanitizers: its subject is what a browser shows.
// The streams, in the browser's own elements.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchBrowser, openPage } from '../support/browser.mjs';
import { eventually, withDaemon } from '../support/daemon.mjs';

const COLOURS = ['#ff0000', '#00ff00', '#0000ff'];
const LIGHTS = {
  width: 16,
  height: 16,
  tickRate: 2,
  objects: [{ id: 'light', type: 'rectangle', width: 16, height: 16, origin: 0 }],
  timeline: COLOURS.map((fillColor, tick) => ({ tick, do: 'set', target: 'light', props: { fillColor } })),
};

/** In the page: the colours that an <img> shows, in order, until it shows `last`. */
async function watchImage({ src, last }) {
  const image = document.body.appendChild(Object.assign(new Image(), { src }));
  const seen = [];
  for (const deadline = Date.now() + 20000; seen.at(-1) !== last && Date.now() < deadline; ) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context.drawImage(image, 0, 0);
    const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
    const colour = `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, '0')}`;
    if (alpha && colour !== seen.at(-1)) seen.push(colour);
  }
  return seen;
}

/** In the page: the ids of the events that arrive, until the source gives up. */
function listen(src) {
  const source = new EventSource(src);
  const ids = [];
  source.onmessage = (event) => ids.push(event.lastEventId);
  return new Promise((resolve) => (source.onerror = () => source.readyState === EventSource.CLOSED && resolve(ids)));
}

test('an <img> plays a stream from its first frame to its last, and an EventSource reads a range once', () =>
  withDaemon([], async (daemon) => {
    const path = await daemon.store(LIGHTS);
    const browser = await launchBrowser();
    try {
      const page = await openPage(browser, `${daemon.url}/healthz`);
      const watch = (query, last) => page.evaluate(watchImage, { src: `${path}/frames?${query}`, last });
      const ids = page.evaluate(listen, `${path}/states.sse?toTick=3`);
      assert.deepEqual(await watch('toTick=3&pace=realtime', COLOURS[2]), COLOURS);
      assert.deepEqual(await watch('toTick=1', COLOURS[0]), [COLOURS[0]]);
      assert.deepEqual(await watch('fps=0.01', COLOURS[0]), [COLOURS[0]], 'a frame shows before the next comes');
      assert.deepEqual(await ids, ['0', '1', '2']);
    } finally {
      await browser.close();
    }
  }));

test('an EventSource keeps trying while the server is full', () =>
  withDaemon(['--max-streams', 1], async (daemon) => {
    const path = await daemon.store(LIGHTS);
    const browser = await launchBrowser();
    try {
      const page = await openPage(browser, `${daemon.url}/healthz`);
      const other = await daemon.fetch(`${path}/states`);
      const ids = page.evaluate(listen, `${path}/states.sse?toTick=3`);
      await eventually(() => daemon.log.match(/"status":429/g)?.length >= 2);
      await other.body.cancel();
      assert.deepEqual(await ids, ['0', '1', '2']);
    } finally {
      await browser.close();
    }
  }));
