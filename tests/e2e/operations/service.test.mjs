// Starting, watching and stopping the daemon.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { describe, test } from 'node:test';
import { binary, collect, eventually, expectProblem, lines, records, startDaemon, withDaemon } from '../support/daemon.mjs';
import { askRaw, DEAR_FRAME, head, openRaw, SQUARE } from '../support/raw.mjs';

const run = (...flags) => spawnSync(binary('flipbookd'), flags, { encoding: 'utf8' });

// Side by side, because the heartbeat takes 15 s of waiting.
describe('the service', { concurrency: 2 }, () => {
  test('an idle state stream has a heartbeat', () =>
    withDaemon([], async (daemon) => {
      const first = async (format, count) =>
        collect(lines(await daemon.fetch(`/v1/states.${format}?fps=0.01`, { body: SQUARE })), count);
      const [ndjson, sse] = await Promise.all([first('ndjson', 2), first('sse', 4)]);
      assert.deepEqual([ndjson[1], sse[3]], ['', ':']);
    }));

  test('--help has every limit, and a mistake ends with its cause', () =>
    withDaemon([], async (daemon) => {
      const { limits, version } = await daemon.json('/v1/info');
      const help = run('--help').stdout;
      for (const flag of Object.keys(limits)) assert.match(help, new RegExp(`^  --${flag} N +\\w`, 'm'));
      assert.ok(run('--version').stdout.includes(version));
      for (const [flags, status, cause] of [
        [['--port', '1'], 2, /--port is unknown/],
        [['--listen', '8080'], 2, /HOST:PORT/],
        [['--listen', `127.0.0.1:${daemon.port}`], 1, /in use/],
        [['--assets', '/nowhere'], 1, /\/nowhere/],
        [['--font', '/nowhere.ttf'], 1, /nowhere\.ttf/],
        [['--plugin', '/nowhere.so'], 1, /nowhere\.so/],
      ]) {
        const result = run('--listen', '127.0.0.1:0', '--store', 'memory', ...flags);
        assert.equal(result.status, status, result.stderr);
        assert.match(result.stderr, cause);
      }
    }));

  test('variables set what flags do', () =>
    withDaemon([], async (daemon) => {
      const info = await daemon.json('/v1/info');
      assert.deepEqual([info.isa, info.threads, info.limits['max-objects']], ['scalar', 3, 9]);
    }, { env: { FLIPBOOK_ISA: 'scalar', FLIPBOOK_THREADS: '3', FLIPBOOK_MAX_OBJECTS: '9' } }));

  test('an unknown path is a 404, and a wrong method a 405 with Allow', () =>
    withDaemon([], async (daemon) => {
      await expectProblem(await daemon.fetch('/v1/framez'), 404, 'not-found');
      assert.match(await askRaw(daemon, 'GET /healthz%00x'), /^HTTP\/1.1 40[04] /);
      const reply = await daemon.fetch('/v1/frame');
      await expectProblem(reply, 405, 'wrong-method');
      assert.equal(reply.headers.get('allow'), 'POST');
    }));

  test('metrics count what happened, and pass promtool', () =>
    withDaemon([], async (daemon) => {
      const path = await daemon.store(SQUARE);
      for (const query of ['tick=1', 'tick=1', 'tick=x']) await (await daemon.fetch(`${path}/frame?${query}`)).text();
      const requests = (status) => `flipbook_requests_total{method="GET",route="/v1/documents/{id}/frame",status="${status}"}`;
      const names = [requests(200), requests(400), 'flipbook_cache_hits_total{cache="frames"}', 'flipbook_stage_seconds_count{stage="render"}'];
      assert.deepEqual(await Promise.all(names.map((name) => daemon.metric(name))), [2, 1, 1, 1]);
      const input = await (await daemon.fetch('/metrics')).text();
      const check = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
      assert.equal(check.status, 0, `${check.error ?? check.stderr}`);
    }));

  test('each request has one line in the log, under the id that its answer carries', async () => {
    const daemon = await startDaemon();
    const made = (await daemon.fetch('/v1/state?set.square.x=12345', { body: SQUARE })).headers.get('x-request-id');
    await daemon.fetch('/a%0A%22b', { headers: { 'X-Request-Id': 'from-proxy' } });
    await daemon.stop();
    const logged = daemon.log.trim().split('\n').map((line) => JSON.parse(line)).filter((line) => line.id);
    assert.deepEqual(logged.map(({ id, method, path, status, code }) => [id, method, path, status, code]), [
      [made, 'POST', '/v1/state', 200, undefined],
      ['from-proxy', 'GET', '/a\n"b', 404, 'not-found'],
    ]);
  });

  test('SIGTERM lets a range finish, aborts an endless stream, and turns the rest away', async () => {
    const daemon = await startDaemon();
    const idle = await openRaw(daemon);
    const range = await daemon.fetch('/v1/frames.rgba?toTick=20', { body: {} });
    const endless = await openRaw(daemon, `${head('POST /v1/states', { 'Content-Length': 2 })}{}`);
    await eventually(() => endless.received.includes('"tick"'));
    daemon.child.kill('SIGTERM');
    await endless.ended;
    assert.match(endless.received, /\{"error":\{.*"code":"unavailable"\}\}\n\r\n$/);
    await assert.rejects(openRaw(daemon), /ECONNREFUSED/);
    idle.write(head('GET /readyz'));
    await idle.ended;
    assert.match(idle.received, /^HTTP\/1.1 503 [^]*Retry-After: 1/);
    assert.equal((await range.arrayBuffer()).byteLength, 20 * 800 * 600 * 4);
    assert.deepEqual(await daemon.exited, [0, null]);
  });

  test('the drain gives up after --drain-ms', async () => {
    const daemon = await startDaemon(['--drain-ms', 100]);
    const cut = assert.rejects(daemon.fetch('/v1/frames.gif?to=900', { body: DEAR_FRAME }));
    await openRaw(daemon, head('POST /v1/state', { 'Content-Length': 99 }));
    const unread = await daemon.fetch('/v1/states?toTick=250000', { body: SQUARE });
    await eventually(async () => (await daemon.metric('flipbook_streams')) === 2);
    await daemon.stop();
    await cut;
    await assert.rejects(collect(records(unread)));
  });
});
