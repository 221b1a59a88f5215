// What still gets through when the memory, the queue or the readers are full.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { eventually, expectProblem, withDaemon } from '../support/daemon.mjs';
import { DEAR_FRAME, head, openRaw, SQUARE } from '../support/raw.mjs';
import { createSession } from '../support/sessions.mjs';

test('a full queue refuses no DELETE', () =>
  withDaemon(['--max-queue', 1], async (daemon) => {
    const session = await createSession(daemon, { document: {} });
    const asset = `/v1/assets/${(await daemon.json('/v1/assets', 'bytes')).id}`;
    const document = await daemon.store(SQUARE);
    const body = JSON.stringify(DEAR_FRAME);
    const dear = await openRaw(daemon, head('POST /v1/frame', { 'Content-Length': body.length }) + body);
    await eventually(async () => (await daemon.metric('flipbook_outputs')) === 1);
    await expectProblem(await daemon.fetch('/v1/documents'), 429, 'busy');
    assert.equal((await session.get()).id, session.id);
    for (const path of [asset, document, session.path]) {
      assert.equal((await daemon.fetch(path, { method: 'DELETE' })).status, 204, path);
    }
    dear.destroy();
  }));

test('unfinished uploads keep to their share, and give way to steps and small requests', () =>
  withDaemon(['--memory-mb', 32], async (daemon) => {
    const session = await createSession(daemon);
    const size = 3 << 20;
    const uploads = [];
    for (let i = 0; i < 16; i++) {
      const socket = await openRaw(daemon, head('POST /v1/assets', { 'Content-Length': size, Connection: 'close' }));
      await new Promise((resolve) => socket.write(Buffer.alloc(size - 1, i), resolve));
      uploads.push(socket);
      assert.equal((await session.step()).tick, i + 1);
      assert.equal((await daemon.fetch('/v1/frame', { body: SQUARE })).status, 200);
    }
    const statuses = [];
    for (const socket of uploads) {
      socket.write('.');
      await socket.ended;
      statuses.push(socket.received.slice(9, 12));
    }
    assert.equal(statuses[0], '201', 'the oldest finishes');
    assert.match(uploads[10].received, /^HTTP\/1.1 429 [^]*unfinished uploads/);
    assert.ok(statuses.filter((status) => status === '201').length <= 6, String(statuses));
  }));

test('small documents are read while large ones wait for each other', () =>
  withDaemon(['--threads', 1, '--max-queue-ms', 600000, '--max-work-ms', 600000], async (daemon) => {
    const large = { objects: Array.from({ length: 20000 }, (_, i) => ({ id: `o${i}`, type: 'circle' })) };
    const [storedLarge, storedSmall] = [await daemon.store(large), await daemon.store(SQUARE)];
    const text = JSON.stringify(large);
    const zipped = gzipSync(text);
    let unanswered = 0;
    const hangUp = new AbortController();
    const ask = (path, body) => {
      unanswered++;
      return daemon.fetch(path, { body, signal: hangUp.signal }).then(() => unanswered--, () => {});
    };
    const asked = Array.from({ length: 10 }, (_, i) => [
      ask('/v1/check', i % 2 ? text : zipped),
      ask(`/v1/state?objects=o0&set.o0.x=${i}`, zipped),
      ask(`${storedLarge}/state?objects=o0&set.o0.y=${i}`),
    ]).flat();
    await eventually(() => unanswered < asked.length);
    await Promise.all([
      daemon.json('/v1/state', SQUARE),
      daemon.json('/v1/check', SQUARE),
      daemon.json(`${storedSmall}/state?set.square.y=1`),
      daemon.json('/v1/sessions', { document: SQUARE, durable: false }),
    ]);
    assert.ok(unanswered > 10, `the small ones waited until only ${unanswered} were left`);
    hangUp.abort();
    await Promise.all(asked);
  }));
