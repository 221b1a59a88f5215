// Each limit, just under and just over; and clients that ask too much, or too slowly.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { eventually, expectProblem, startDaemon, withDaemon } from '../support/daemon.mjs';
import { askRaw, DEAR_FRAME, DEAR_SEEK, head, openRaw, SQUARE } from '../support/raw.mjs';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const box = (more) => ({ type: 'rectangle', width: 1, height: 1, ...more });
const small = (more) => ({ width: 8, height: 8, ...more });
const QUEUED = 'flipbook_queue_requests{queue="work"}';

describe('a limit lets its own value pass and refuses one more, naming its flag', () => {
  let daemon, picture;
  const image = (width, height) => `data:image/png;base64,${picture[`${width}x${height}`]}`;

  function withFiles(count) {
    const body = new FormData();
    const names = times(count, (i) => `f${i}.png`);
    body.append('document', JSON.stringify(small({ assets: Object.fromEntries(names.map((name) => [name, name])) })));
    names.forEach((name) => body.append('file', new Blob([Buffer.from(picture['1x1'], 'base64')]), name));
    return body;
  }

  /** A relay of rules, each of which sets off the next. */
  const relay = (count) => small({
    timeline: [{ tick: 1, do: 'emit', name: 'e0' }],
    rules: times(count, (i) => ({ on: 'emit', name: `e${i}`, commands: [i + 1 < count ? { do: 'emit', name: `e${i + 1}` } : { do: 'resume' }] })),
  });

  // The flag, its setting, and a request that has `n` of what it counts.
  const CASES = [
    ['max-body-bytes', 20000, (n) => ['/v1/state', '{}'.padEnd(n)]],
    ['max-body-bytes', 20000, (n) => ['/v1/state', gzipSync('{}'.padEnd(n))]],
    ['max-json-values', 500, (n) => ['/v1/state', { $comment: times(n - 2, () => 0) }]],
    ['max-nesting', 9, (n) => ['/v1/state', `{"$comment": ${'['.repeat(n - 1)}${']'.repeat(n - 1)}}`]],
    ['max-image-side', 1000, (n) => [`/v1/frame?width=${n}&height=1`, small()]],
    ['max-image-pixels', 500000, (n) => [`/v1/frame?width=${n % 2 ? 1000 : 500}&height=${n % 2 ? 501 : 1000}`, small()]],
    ['max-decoded-bytes', 1600, (n) => ['/v1/state', small({ assets: { a: image(n > 1600 ? 401 : 400, 1) } })]],
    ['max-files', 3, (n) => ['/v1/state', withFiles(n)]],
    ['max-objects', 20, (n) => ['/v1/state', small({ objects: times(n, () => box()) })]],
    ['max-tweens', 4, (n) => ['/v1/state', small({ objects: [box({ id: 'a' })], tweens: times(n, (x) => ({ targets: 'a', x })) })]],
    ['max-tiles', 30, (n) => ['/v1/state', small({
      assets: { sheet: { type: 'spritesheet', src: image(1, 1), frameWidth: 1, frameHeight: 1 } },
      objects: [{ type: 'tilemap', texture: 'sheet', map: { width: n, height: 1, tiles: times(n, () => 0) } }],
    })]],
    ['max-text-bytes', 40, (n) => ['/v1/state', small({ objects: [{ type: 'text', text: 'x'.repeat(n) }] })]],
    ['max-iterations', 99, (n) => ['/v1/frame', small({ objects: [{ type: 'fractal', maxIterations: n }] })]],
    ['max-pairs', 6, (n) => ['/v1/state?tick=1', small({
      objects: [box({ id: 'a', body: {} }), ...times(n, () => box({ group: 'b', body: {} }))],
      physics: { overlaps: [['a', 'b']] },
    })]],
    ['max-rule-generations', 5, (n) => ['/v1/state?tick=1', relay(n)]],
    ['max-rule-commands', 12, (n) => ['/v1/state', small({ rules: [{ on: 'sceneenter', commands: times(n, () => ({ do: 'resume' })) }] })]],
    ['max-seek-seconds', 50, (n) => [`/v1/state?tick=${n}`, small({ tickRate: 1 })]],
    ['max-range-items', 7, (n) => [`/v1/states?toTick=${n}`, small()]],
  ];

  before(async () => {
    daemon = await startDaemon(['--max-particles', 5, ...CASES.flatMap(([flag, limit]) => [`--${flag}`, limit])]);
    picture = {};
    for (const width of [1, 400, 401]) {
      const reply = await daemon.fetch('/v1/frame', { body: { width, height: 1 } });
      picture[`${width}x1`] = Buffer.from(await reply.arrayBuffer()).toString('base64');
    }
  });
  after(() => daemon.stop());

  for (const [flag, limit, request] of CASES) {
    test(flag, async () => {
      const ask = ([path, body]) => daemon.fetch(path, { body });
      const under = await ask(request(limit));
      assert.equal(under.status, 200, await under.text());
      const [status, code] = flag === 'max-body-bytes' ? [413, 'body-too-large'] : [422, 'over-limit'];
      assert.match((await expectProblem(await ask(request(limit + 1)), status, code)).detail, new RegExp(`--${flag}\\b`));
      assert.equal((await daemon.json('/v1/info')).limits[flag], limit);
    });
  }

  test('max-particles refuses nothing: more are not emitted', async () => {
    async function lit(quantity) {
      const emitter = { type: 'particles', texture: 'dot', quantity, emitZone: { x: 9, y: 9, width: 400, height: 400 } };
      const body = { width: 420, height: 420, pixelArt: true, background: 'transparent', assets: { dot: image(1, 1) }, objects: [emitter] };
      const pixels = new Uint32Array(await (await daemon.fetch('/v1/frame.rgba?tick=9', { body })).arrayBuffer());
      return pixels.filter(Boolean).length;
    }
    assert.deepEqual([await lit(5), await lit(6)], [5, 5]);
  });

  test('a body is refused by its length before it is sent, or by its chunks as they come', async () => {
    assert.match(await askRaw(daemon, 'POST /v1/state', { 'Content-Length': 1e10 }), /^HTTP\/1.1 413 /);
    const chunks = `${`2000\r\n${' '.repeat(0x2000)}\r\n`.repeat(3)}0\r\n\r\n`;
    assert.match(await askRaw(daemon, 'POST /v1/state', { 'Transfer-Encoding': 'chunked' }, chunks), /^HTTP\/1.1 413 /);
  });

  test('a request whose end is ambiguous is refused', async () => {
    for (const second of [{ 'content-length': 2 }, { 'Transfer-Encoding': 'chunked' }, { host: 'localhost' }]) {
      const answer = await askRaw(daemon, 'POST /v1/state', { 'Content-Length': 2, Connection: undefined, ...second }, '{}');
      assert.match(answer, /^HTTP\/1.1 400 /);
    }
  });
});

test('work that takes too long is stopped, and says so', () =>
  withDaemon(['--max-work-ms', 400], async (daemon) => {
    const replies = [daemon.fetch('/v1/frame', { body: DEAR_FRAME }), daemon.fetch('/v1/states?from=86000000', { body: DEAR_SEEK })];
    for (const reply of replies) assert.match((await expectProblem(await reply, 422, 'over-limit')).detail, /--max-work-ms/);
    // The limit is on each item, not on a stream.
    assert.equal((await (await daemon.fetch('/v1/states?to=600&fps=10&pace=realtime', { body: {} })).text()).includes('error'), false);
  }));

test('a full queue refuses at once, serves probes and hits, and is freed by a hang-up', () =>
  withDaemon(['--max-queue', 2], async (daemon) => {
    const [square, frame, seek] = [await daemon.store(SQUARE), await daemon.store(DEAR_FRAME), await daemon.store(DEAR_SEEK)];
    const hogs = [await openRaw(daemon, head(`GET ${frame}/frame`))];
    await eventually(() => daemon.metric(QUEUED));
    assert.equal((await daemon.fetch(`${square}/frame`)).status, 200, 'a small frame overtakes a huge one');
    hogs.push(await openRaw(daemon, head(`GET ${seek}/state?t=86000000`)));
    await eventually(async () => (await daemon.metric(QUEUED)) === 2);

    for (const reply of [await daemon.fetch(`${square}/frames`), await daemon.fetch('/v1/frame', { body: SQUARE })]) {
      assert.match((await expectProblem(reply, 429, 'busy')).detail, /--max-queue/);
      assert.equal(reply.headers.get('retry-after'), '1');
    }
    assert.equal((await daemon.fetch('/readyz')).status, 200);
    assert.equal((await daemon.fetch(`${square}/frame`)).headers.get('flipbook-cache'), 'hit');

    hogs.forEach((hog) => hog.destroy());
    await eventually(async () => (await daemon.metric(QUEUED)) === 0);
    assert.equal((await daemon.fetch('/v1/frame', { body: SQUARE })).status, 200);
  }));

test('streams and connections are counted', () =>
  withDaemon(['--max-streams', 2, '--max-connections', 3], async (daemon) => {
    const request = head('POST /v1/states', { 'Content-Length': 2 }) + '{}';
    const streams = [await openRaw(daemon, request), await openRaw(daemon, request)];
    await eventually(() => streams.every((stream) => stream.received.includes('"tick"')));
    const third = await openRaw(daemon, request);
    await eventually(() => /^HTTP\/1.1 429 [^]*--max-streams/.test(third.received));
    assert.match(await askRaw(daemon, 'GET /v1/info'), /^HTTP\/1.1 503 [^]*--max-connections/);
    assert.match(await askRaw(daemon, 'GET /healthz'), /^HTTP\/1.1 200 /);
    [third, ...streams].forEach((socket) => socket.destroy());
    await eventually(async () => /^flipbook_streams 0$/m.test(await askRaw(daemon, 'GET /metrics')));
  }));

test('what cannot fit in memory is refused, and the server goes on', () =>
  withDaemon(['--memory-mb', 24], async (daemon) => {
    const huge = await daemon.fetch('/v1/frame.rgba', { body: { width: 4000, height: 4000, objects: [{ type: 'circle', radius: 4000 }] } });
    assert.match((await expectProblem(huge, 422, 'over-limit')).detail, /--memory-mb/);
    await expectProblem(await daemon.fetch('/v1/assets', { body: Buffer.alloc(30 << 20) }), 429, 'memory-full');
    assert.equal((await daemon.fetch('/v1/frame', { body: SQUARE })).status, 200);
  }));

test('a full store refuses more, and keeps what it has', () =>
  withDaemon(['--store-mb', 1], async (daemon) => {
    const { id } = await daemon.json('/v1/assets', randomBytes(600 << 10));
    await expectProblem(await daemon.fetch('/v1/assets', { body: randomBytes(600 << 10) }), 507, 'store-full');
    assert.equal((await (await daemon.fetch(`/v1/assets/${id}`)).arrayBuffer()).byteLength, 600 << 10);
  }));

test('slow headers, a stalled upload and a stalled reader are dropped, but not a steady upload', () =>
  withDaemon(['--max-wait-ms', 1000], async (daemon) => {
    async function drip(opening, piece, count = Infinity) {
      const socket = await openRaw(daemon, opening);
      for (let sent = 0; sent < count && !socket.destroyed; sent++) {
        socket.write(piece);
        await sleep(50);
      }
      await socket.ended;
      return socket.received;
    }
    const upload = (length) => head('POST /v1/assets', { 'Content-Length': length, Connection: 'close' });
    const reader = await openRaw(daemon, `${head('POST /v1/frames.rgba?toTick=100000', { 'Content-Length': 2 })}{}`);
    reader.pause();
    await eventually(() => daemon.metric('flipbook_streams'));
    const [silent, headers, stalled, steady] = await Promise.all([
      drip('', '', 0), drip('GET /healthz HTTP/1.1\r\nX: ', 'x'), drip(upload(9999), 'x'), drip(upload(30000), 'x'.repeat(1000), 30),
    ]);
    assert.deepEqual([silent, headers, stalled], ['', '', '']);
    assert.match(steady, /^HTTP\/1.1 201 /);
    await eventually(async () => (await daemon.metric('flipbook_streams')) === 0);
    reader.destroy();
  }));

test('128 requests that arrive at one instant are all answered', () =>
  withDaemon([], async (daemon) => {
    const sockets = await Promise.all(times(128, () => openRaw(daemon)));
    await eventually(async () => (await daemon.metric('flipbook_connections')) > 128);
    daemon.child.kill('SIGSTOP');
    await Promise.all(sockets.map((socket) => new Promise((sent) => socket.write(head('GET /healthz', { Connection: 'close' }), sent))));
    daemon.child.kill('SIGCONT');
    await eventually(() => sockets.every((socket) => socket.received.startsWith('HTTP/1.1 200')), 10000);
  }));
