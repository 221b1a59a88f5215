// Who may do what.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { collect, expectProblem, records, startDaemon, withDaemon } from '../support/daemon.mjs';
import { askRaw, SQUARE } from '../support/raw.mjs';

const statusOf = async (...request) => Number((await askRaw(...request)).slice(9, 12));

function sign(target, key = 'new-key') {
  const signature = createHmac('sha256', key).update(target).digest('hex');
  return `${target}${target.includes('?') ? '&' : '?'}sig=${signature}`;
}

test('without a token, only loopback is served', async () => {
  await assert.rejects(startDaemon(['--listen', '0.0.0.0:0']), /give --token, or --public/);
  await withDaemon([], async (daemon) => {
    assert.equal(await statusOf(daemon, 'GET /v1/info', { Host: '[::1]:80' }), 200);
    assert.equal(await statusOf(daemon, 'GET /v1/info', { Host: 'site.example' }), 403);
    assert.equal(await statusOf(daemon, 'GET /v1/info', { Origin: 'http://localhost' }), 200);
    assert.equal(await statusOf(daemon, 'GET /v1/info', { Origin: 'http://localhost:3000' }), 403);
    assert.equal(await statusOf(daemon, 'POST /v1/check', { Origin: 'null', 'Content-Length': 2 }, '{}'), 403);
  });
  await withDaemon(['--public'], async (daemon) => {
    assert.equal(await statusOf(daemon, 'GET /v1/info', { Host: 'site.example', Origin: 'https://site.example' }), 200);
  });
});

describe('behind a token', () => {
  const headers = { Authorization: 'Bearer second-secret' };
  const PAGE = 'https://game.example';
  let daemon, stored;
  before(async () => {
    const env = { FLIPBOOK_TOKEN: 'first-secret,second-secret' };
    daemon = await startDaemon(['--signing-key', 'old-key', '--signing-key', 'new-key', '--cors', PAGE], { env });
    stored = `/v1/documents/${(await daemon.json('/v1/documents', SQUARE, { headers })).id}`;
  });
  after(async () => {
    await daemon.stop();
    assert.doesNotMatch(daemon.log, /secret|-key|sig=/);
  });

  test('every route but the probes needs it', async () => {
    for (const path of ['/v1/info', '/metrics', '/v1/documents', '/v1/unknown', `${stored}/frame`]) {
      for (const Authorization of ['', 'Bearer', 'Bearer second-secre', 'Bearer second-secret2', 'Basic second-secret']) {
        const reply = await daemon.fetch(path, { headers: { Authorization } });
        await expectProblem(reply, 401, 'unauthorized');
        assert.equal(reply.headers.get('www-authenticate'), 'Bearer');
      }
    }
    assert.equal(await statusOf(daemon, 'GET /healthz'), 200);
    assert.equal(await statusOf(daemon, 'GET /readyz'), 200);
    assert.equal(await statusOf(daemon, 'GET /favicon.ico'), 404);
    assert.equal(await statusOf(daemon, 'GET /v1/info', { Host: 'site.example', Authorization: 'bearer first-secret' }), 200);
  });

  test('a refused upload is told so, whether it waits to be asked for or not', async () => {
    await expectProblem(await daemon.fetch('/v1/assets', { body: Buffer.alloc(4 << 20) }), 401, 'unauthorized');
    assert.equal(await statusOf(daemon, 'POST /v1/assets', { 'Content-Length': 9, Expect: '100-continue' }), 401);
  });

  test('shared caches may not keep its outputs', async () => {
    assert.equal((await daemon.fetch(`${stored}/frame`, { headers })).headers.get('cache-control'), 'private, max-age=3600');
  });

  test('a signed link needs no token, under either key and from any page', async () => {
    for (const link of [sign(`${stored}/frame`), sign(`${stored}/state?set.square.x=%31`, 'old-key')]) {
      const reply = await daemon.fetch(link, { headers: { Origin: 'https://blog.example' } });
      assert.deepEqual([reply.status, reply.headers.get('access-control-allow-origin')], [200, '*']);
    }
  });

  test('a whole URL, as a proxy may send it, counts as its path if it names the Host', async () => {
    const link = sign(`${stored}/frame?tick=1`);
    assert.equal(await statusOf(daemon, `GET http://localhost${link}`), 200);
    assert.equal(await statusOf(daemon, 'GET HTTPS://LocalHost/v1/info', headers), 200);
    assert.equal(await statusOf(daemon, 'GET http://localhost/v1/info'), 401);
    assert.equal(await statusOf(daemon, 'GET http://localhost:1/v1/info', headers), 404);
    assert.equal(await statusOf(daemon, 'GET http://%6cocalhost/v1/info', { ...headers, Host: '%6cocalhost' }), 404);
  });

  test('a link that is changed in any way is refused', async () => {
    const link = sign(`${stored}/frame?tick=1`);
    for (const changed of [
      link.replace('tick=1', 'tick=2'), link.replace('/frame', '/state'), `${link}&scale=9`, link.slice(0, -2),
      link.replace(/..$/, 'zz'), link.replace(/sig=.*/, 'sig='), sign(`${stored}/frame?tick=1`, 'other-key'),
    ]) {
      await expectProblem(await daemon.fetch(changed), 403, 'forbidden');
    }
  });

  test('a signature opens nothing but outputs', async () => {
    await expectProblem(await daemon.fetch(sign(stored)), 401, 'unauthorized');
    await expectProblem(await daemon.fetch(sign(`${stored}/frame`), { method: 'DELETE' }), 401, 'unauthorized');
    await expectProblem(await daemon.fetch(sign('/v1/frame'), { body: SQUARE }), 401, 'unauthorized');
  });

  test('a link ends when it expires, and so do its stream and its copies in caches', async () => {
    const now = Math.floor(Date.now() / 1000);
    await expectProblem(await daemon.fetch(sign(`${stored}/frame?expires=${now}`)), 403, 'forbidden');
    const { headers: kept } = await daemon.fetch(sign(`${stored}/frame?expires=${now + 60}`));
    assert.ok(Number(/max-age=(\d+)/.exec(kept.get('cache-control'))[1]) <= 60);
    const stream = async (query) => collect(records(await daemon.fetch(sign(`${stored}/states?expires=${now + 3}${query}`))));
    const [states] = await Promise.all([stream(''), assert.rejects(stream('&to=60000&pace=realtime'))]);
    assert.ok(states.length > 0 && Date.now() >= (now + 3) * 1000 - 5);
  });

  test('--cors lets its origin in and no other, and still wants the token', async () => {
    const preflight = (Origin) =>
      daemon.fetch('/v1/frame', { method: 'OPTIONS', headers: { Origin, 'Access-Control-Request-Method': 'POST' } });
    const allowed = await preflight(PAGE);
    assert.deepEqual([allowed.status, allowed.headers.get('access-control-allow-origin')], [204, PAGE]);
    assert.match(allowed.headers.get('access-control-allow-headers'), /Authorization/);
    await expectProblem(await preflight(`${PAGE}.other.example`), 403, 'forbidden');

    const frame = await daemon.fetch(`${stored}/frame`, { headers: { ...headers, Origin: PAGE } });
    assert.match(frame.headers.get('access-control-expose-headers'), /Flipbook-Tick/);
    assert.equal(frame.headers.get('vary'), 'Origin');
    const refused = await daemon.fetch('/v1/info', { headers: { Origin: PAGE } });
    assert.deepEqual([refused.status, refused.headers.get('access-control-allow-origin')], [401, PAGE]);
  });
});
