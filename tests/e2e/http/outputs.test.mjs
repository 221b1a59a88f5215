// The four outputs, of a posted document and of a stored one.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { run } from '../support/cli.mjs';
import { bytesOf, collect, expectProblem, lines, parts, records, startDaemon } from '../support/daemon.mjs';
import { askRaw, SQUARE } from '../support/raw.mjs';

const ticksOf = (states) => states.map((state) => state.tick);
const eventsOf = (state) => state.events.map((event) => event.name ?? event.type);
/** Where the square begins in the top row of raw pixels. */
const leftEdge = (rgba) => rgba.indexOf(Buffer.from([255, 0, 0, 255])) / 4;

describe('outputs', () => {
  let daemon, stored;
  before(async () => {
    daemon = await startDaemon();
    stored = await daemon.store(SQUARE);
  });
  after(() => daemon.stop());

  const SOURCES = {
    posted: (path, options) => daemon.fetch(`/v1${path}`, { body: SQUARE, ...options }),
    stored: (path, options) => daemon.fetch(stored + path, options),
  };

  for (const [source, ask] of Object.entries(SOURCES)) {
    test(`${source}: a frame says its tick, size and timing`, async () => {
      const reply = await ask('/frame?t=125&scale=2');
      const png = await bytesOf(reply);
      const names = ['content-type', 'content-length', 'flipbook-tick', 'flipbook-width', 'flipbook-height'];
      assert.deepEqual(names.map((name) => reply.headers.get(name)), ['image/png', `${png.length}`, '8', '64', '16']);
      assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [64, 16]);
      assert.match(reply.headers.get('server-timing'), /^queue;dur=[\d.]+, simulate;.*render;.*encode;dur=[\d.]+$/);
    });

    test(`${source}: a tick is the same in whichever order ticks are asked for`, async () => {
      for (const tick of [9, 3, 20, 3, 0, 9]) {
        assert.equal(leftEdge(await bytesOf(ask(`/frame.rgba?tick=${tick}`))), tick);
        assert.equal((await (await ask(`/state?tick=${tick}`)).json()).objects.square.x, tick);
      }
    });

    test(`${source}: each part of a stream is the frame of its tick`, async () => {
      const all = await collect(parts(await ask('/frames?fromTick=1&toTick=20&every=3')));
      assert.deepEqual(all.map((part) => Number(part.headers['flipbook-tick'])), [1, 4, 7, 10, 13, 16, 19]);
      assert.equal(all[2].headers['flipbook-width'], '32');
      assert.deepEqual(all[2].bytes, await bytesOf(ask('/frame?tick=7')));
    });

    test(`${source}: a raw stream is frames end to end`, async () => {
      const reply = await ask('/frames.rgba?to=200&fps=24');
      const size = reply.headers.get('flipbook-width') * reply.headers.get('flipbook-height') * 4;
      const bytes = await bytesOf(reply);
      const edges = Array.from({ length: bytes.length / size }, (_, i) => leftEdge(bytes.subarray(i * size)));
      assert.deepEqual(edges, [0, 3, 5, 8, 10]);
    });

    test(`${source}: a state has the events since the one before, and a lone one its tick's`, async () => {
      const states = await collect(records(await ask('/states?toTick=9&every=4')));
      assert.deepEqual(states.map(eventsOf), [['sceneenter'], ['at2'], ['at5']]);
      assert.deepEqual(eventsOf(await (await ask('/state?tick=5')).json()), ['at5']);
      assert.equal((await (await ask('/state?tick=8')).json()).hash, states[2].hash);
    });

    test(`${source}: set overrides the document for that request alone`, async () => {
      const x = async (query) => (await (await ask(`/state?tick=1&fields=x${query}`)).json()).objects.square.x;
      assert.deepEqual([await x('&set.square.x=10'), await x('&set.square.x=20'), await x('')], [11, 21, 1]);
    });
  }

  test('each format has its type and its signature', async () => {
    for (const [path, type, signature] of [
      ['/frame.jpg?quality=50', 'image/jpeg', '\xff\xd8'],
      ['/frame?compression=best', 'image/png', '\x89PNG'],
      ['/frames.gif?to=400&loop=2', 'image/gif', 'GIF89a'],
      ['/frames?format=apng&to=400', 'image/apng', '\x89PNG'],
      ['/state.json', 'application/json', '{"tick"'],
    ]) {
      const reply = await SOURCES.posted(path);
      const bytes = await bytesOf(reply);
      assert.equal(reply.headers.get('content-type'), type);
      assert.equal(Number(reply.headers.get('content-length')), bytes.length);
      assert.ok(bytes.toString('latin1').startsWith(signature), path);
    }
  });

  test('a movie too big to hold is streamed, and is whole', async () => {
    const noise = { type: 'noise', width: 1000, height: 1000, origin: 0, frequency: 900, octaves: 1, rates: { offsetZ: 20 } };
    const layers = ['red', 'lime', 'blue'].map((tint, i) => ({ ...noise, tint, offsetX: i * 7, blendMode: 'add' }));
    const body = { width: 1000, height: 1000, objects: layers };
    const reply = await daemon.fetch('/v1/frames.apng?toTick=8&every=1', { body });
    const bytes = await bytesOf(reply);
    assert.equal(reply.headers.get('content-length'), null, `${bytes.length} bytes`);
    assert.equal(bytes.toString('latin1', bytes.length - 8, bytes.length - 4), 'IEND');
  });

  test('server-sent events resume after Last-Event-ID, and miss no event', async () => {
    const ask = (id) => SOURCES.stored('/states.sse?toTick=9&every=2', { headers: { 'Last-Event-ID': id } });
    const text = await collect(lines(await ask('2')));
    assert.deepEqual(text.filter((line) => line.startsWith('id: ')), ['id: 4', 'id: 6', 'id: 8']);
    const states = text.filter((line) => line.startsWith('data: ')).map((line) => JSON.parse(line.slice(6)));
    assert.deepEqual(states.map(eventsOf), [[], ['at5'], []]);
    assert.equal((await ask('8')).status, 204);
    await expectProblem(await ask('soon'), 400, 'bad-request');
    await expectProblem(await SOURCES.stored('/states.sse', { headers: { 'Last-Event-ID': '9999999' } }), 422, 'over-limit');
  });

  test('a fast stream drops nothing', async () => {
    const states = await collect(records(await SOURCES.stored('/states?toTick=5000&fields=x')));
    assert.deepEqual(ticksOf(states), [...Array(5000).keys()]);
  });

  test('a realtime stream takes its time, and has its first and last item', async () => {
    const began = performance.now();
    const states = await collect(records(await SOURCES.stored('/states?fromTick=600&toTick=619&pace=realtime')));
    assert.ok(performance.now() - began >= 299);
    assert.deepEqual([states[0].tick, states.at(-1).tick], [600, 618]);
  });

  test('a slow reader of a realtime stream skips frames, and holds little memory', async () => {
    const ticks = [];
    const used = await daemon.metric('flipbook_memory_used_bytes');
    const body = { width: 300, height: 300, tickRate: 1000, objects: [{ type: 'noise', width: 300, height: 300, origin: 0, frequency: 200 }] };
    for await (const { headers } of parts(await daemon.fetch('/v1/frames', { body }))) {
      if (ticks.push(Number(headers['flipbook-tick'])) === 1) {
        await new Promise((resolve) => setTimeout(resolve, 700));
        assert.ok((await daemon.metric('flipbook_memory_used_bytes')) < used + 16e6);
      }
      if (ticks.at(-1) >= 700) break;
    }
    assert.ok(ticks.length < 350, `${ticks.length} frames`);
  });

  const FAILING = {
    ...SQUARE,
    timeline: [{ tick: 3, do: 'emit', name: 'echo' }],
    rules: [{ on: 'emit', name: 'echo', commands: [{ do: 'emit', name: 'echo' }] }],
  };

  test('a stream that fails gives what came before, then its error, and is aborted', async () => {
    const request = [{ 'Content-Length': JSON.stringify(FAILING).length }, JSON.stringify(FAILING)];
    const states = await askRaw(daemon, 'POST /v1/states?toTick=9', { ...request[0], Connection: undefined }, request[1]);
    assert.deepEqual([...states.matchAll(/^\{"tick":(\d+)/gm)].map((match) => match[1]), ['0', '1', '2']);
    assert.match(states, /\{"error":\{.*"code":"over-limit".*\}\}\n\r\n$/);
    await assert.rejects(bytesOf(daemon.fetch('/v1/frames?toTick=9', { body: FAILING })));
  });

  test('over HTTP/1.0, which has no chunks, it is aborted by a reset', async () => {
    const curl = (range) => run(['-s', '--http1.0', '--data-binary', '@-', `${daemon.url}/v1/states?${range}`], { program: 'curl', input: FAILING });
    const [whole, cut] = await Promise.all([curl('toTick=3'), curl('toTick=9')]);
    assert.deepEqual([whole.status, cut.status], [0, 56]);
  });

  test('a query may have very many parameters', async () => {
    const noise = Array.from({ length: 2000 }, (_, i) => `_${i}=1&`).join('');
    assert.equal((await daemon.json(`/v1/state?${noise}tick=7`, SQUARE)).tick, 7);
  });

  test('a failure before the first byte gets its own status', async () => {
    await expectProblem(await daemon.fetch('/v1/states?fromTick=5', { body: FAILING }), 422, 'over-limit');
    await expectProblem(await daemon.fetch('/v1/frames.gif?to=900', { body: FAILING }), 422, 'over-limit');
  });

  test('HEAD has the headers of GET, and no body', async () => {
    const length = (await bytesOf(SOURCES.stored('/frame'))).length;
    assert.match(await askRaw(daemon, `HEAD ${stored}/frame`), new RegExp(`Content-Length: ${length}\r\n(.+\r\n)*\r\n$`));
    const stream = await askRaw(daemon, `HEAD ${stored}/frames`, { Connection: undefined });
    assert.match(stream, /^HTTP\/1.1 200 [^]*Flipbook-Width: 32\r\n[^]*x-mixed-replace(.+\r\n)*\r\n$/);
    assert.match(await askRaw(daemon, `HEAD ${stored}/states?fps=99`), /^HTTP\/1.1 400 /);
  });

  test('a wrong parameter is a 400 that names it', async () => {
    for (const [path, cause] of [
      ['/frame?tik=1', /"tik".*"tick"/],
      ['/frame.gif', /png, jpeg, webp, rgba/],
      ['/frame?hide=circle', /hide.*"circle"/],
      ['/frames?camera.follow=nobody', /"nobody"/],
      ['/states?fields=colour', /colour/],
      ['/frames?fps=61', /tick rate/],
    ]) {
      assert.match((await expectProblem(await SOURCES.stored(path), 400, 'bad-parameter')).detail, cause);
    }
  });

  test('a wrong document is answered with the places of its mistakes', async () => {
    const syntax = await expectProblem(await daemon.fetch('/v1/frame', { body: '{\n "width": ?}' }), 400, 'bad-syntax');
    assert.deepEqual([syntax.errors[0].line, syntax.errors[0].column], [2, 11]);
    const wrong = await expectProblem(await daemon.fetch('/v1/check', { body: { width: -1, height: 'x' } }), 422, 'bad-value');
    assert.deepEqual(wrong.errors.map((error) => error.pointer), ['/width', '/height']);
    assert.deepEqual(await daemon.json('/v1/check', SQUARE), { valid: true });
  });

  test('a body that is no form is the document, whatever its type says', async () => {
    for (const type of ['image/png', 'application/x-www-form-urlencoded', 'multipart/form-data']) {
      const state = await daemon.json('/v1/state?tick=3', {}, { headers: { 'Content-Type': type } });
      assert.equal(state.tick, 3);
    }
  });

  test('a body may be gzipped, whether it says so or not', async () => {
    const text = JSON.stringify(SQUARE);
    const body = Buffer.concat([gzipSync(text.slice(0, 9)), gzipSync(text.slice(9))]);
    for (const headers of [{}, { 'Content-Encoding': 'gzip' }]) {
      assert.equal((await daemon.json('/v1/state?tick=2', body, { headers })).objects.square.x, 2);
      assert.deepEqual(await daemon.json('/v1/check', body, { headers }), { valid: true });
    }
    await expectProblem(await daemon.fetch('/v1/state', { body: body.subarray(0, -3) }), 400, 'bad-request');
    await expectProblem(await daemon.fetch('/v1/state', { body, headers: { 'Content-Encoding': 'br' } }), 400, 'bad-request');
  });

  test('a character that no font has is named in a warning', async () => {
    const body = { objects: [{ type: 'text', text: 'a\u{10FFFD}' }] };
    assert.match((await daemon.fetch('/v1/frame', { body })).headers.get('flipbook-warning'), /U\+10FFFD/);
    const [part] = await collect(parts(await daemon.fetch('/v1/frames?toTick=1', { body })));
    assert.match(part.headers['flipbook-warning'], /U\+10FFFD/);
  });
});
