// What browsers, caches and other clients rely on in an answer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { collect, eventually, expectProblem, records, withDaemon } from '../support/daemon.mjs';
import { askRaw, head, openRaw, SQUARE } from '../support/raw.mjs';
import { createSession } from '../support/sessions.mjs';

test('a range that a DELETE cuts is aborted, and an endless stream ends cleanly', () =>
  withDaemon([], async (daemon) => {
    const session = await createSession(daemon, { document: SQUARE });
    await session.step({ ticks: 3 });
    const open = (output, end) => session.fetch(`/${output}?fromTick=0${end ? `&toTick=${end}` : ''}`);
    const outputs = ['states', 'states.sse', 'frames', 'frames.rgba'];
    const ranges = await Promise.all(outputs.map((output) => open(output, 100)));
    const endless = await Promise.all(outputs.map((output) => open(output)));
    // The state that tells of the last events must not pass for the range's last item.
    const sparse = await session.fetch('/states?fromTick=0&toTick=11&every=10');
    const movies = ['frames.gif', 'frames.apng'].map((output) => open(output, 100));
    await eventually(async () => (await daemon.metric('flipbook_outputs')) === 11);
    await session.delete();
    for (const reply of [...ranges, sparse]) await assert.rejects(reply.arrayBuffer(), /terminated/, reply.url);
    for (const reply of endless) assert.ok((await reply.arrayBuffer()).byteLength, reply.url);
    for (const reply of movies) await expectProblem(await reply, 410, 'gone');
  }));

test('a range that is whole by the DELETE ends cleanly', () =>
  withDaemon([], async (daemon) => {
    const session = await createSession(daemon, { document: SQUARE });
    const reply = await session.fetch('/states?toTick=4');
    await session.step({ ticks: 3 });
    await session.delete();
    assert.deepEqual((await collect(records(reply))).map((state) => state.tick), [0, 1, 2, 3]);
  }));

test('a passing failure tells an EventSource to retry, and a lasting one stops it', () =>
  withDaemon(['--max-streams', 1], async (daemon) => {
    const path = `${await daemon.store(SQUARE)}/states.sse`;
    const headers = { Accept: 'text/event-stream' };
    const first = await daemon.fetch(path);
    await expectProblem(await daemon.fetch(path), 429, 'busy');
    const reply = await daemon.fetch(path, { headers });
    assert.deepEqual([reply.status, reply.headers.get('content-type')], [200, 'text/event-stream']);
    assert.match(await reply.text(), /^retry: 1000\n: \{.*--max-streams.*\}\n$/);
    await first.body.cancel();
    await expectProblem(await daemon.fetch('/v1/documents/none/states.sse', { headers }), 404, 'not-found');
  }));

test("a 304 has the true length or none, and never an empty body's", () =>
  withDaemon([], async (daemon) => {
    const path = await daemon.store(SQUARE);
    const frame = await daemon.fetch(`${path}/frame`);
    const request = head(`GET ${path}/frame`, { 'If-None-Match': frame.headers.get('etag') });
    const socket = await openRaw(daemon, request + request);
    await eventually(() => socket.received.split('\r\n\r\n').length === 3);
    socket.destroy();
    for (const answer of socket.received.split('\r\n\r\n').slice(0, 2)) {
      assert.match(answer, RegExp(`^HTTP/1.1 304 [^]*Content-Length: ${frame.headers.get('content-length')}\\b`));
    }
    const unknown = await askRaw(daemon, `GET ${path}/frame?tick=1`, { 'If-None-Match': '*' });
    assert.match(unknown, /^HTTP\/1.1 304 [^]*\r\n\r\n$/);
    assert.doesNotMatch(unknown, /Content-Length|Transfer-Encoding/);
  }));

test('30 KiB of cookies are taken', () =>
  withDaemon([], async (daemon) => {
    for (const count of [1, 30]) {
      const Cookie = Array.from({ length: count }, (_, i) => `c${i}=`.padEnd((30 << 10) / count - 2, 'x')).join('; ');
      assert.match(await askRaw(daemon, 'POST /v1/frame', { Cookie, 'Content-Length': 2 }, '{}'), /^HTTP\/1.1 200 /);
    }
  }));
