// Assets, stored documents, and the caches in front of them.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { CJK_FONT } from '../support/cli.mjs';
import { bytesOf, eventually, expectProblem, scratchFolder, startDaemon, withDaemon } from '../support/daemon.mjs';
import { DEAR_FRAME, DEAR_SEEK, head, openRaw, SQUARE } from '../support/raw.mjs';

const showing = (src) => ({ width: 2, height: 2, assets: { art: src }, objects: [{ id: 'it', type: 'sprite', texture: 'art', origin: 0 }] });
const DELETE = { method: 'DELETE' };
const RED = [255, 0, 0];
const BLUE = [0, 0, 255];

describe('stored things', () => {
  const folder = scratchFolder();
  let daemon, red, blue;
  const colourOf = async (path, body) => [...(await bytesOf(daemon.fetch(path, { body }))).subarray(0, 3)];
  const cacheOf = async (path, headers) => (await daemon.fetch(path, { headers })).headers.get('flipbook-cache');

  before(async () => {
    daemon = await startDaemon(['--assets', folder]);
    const picture = (background) => bytesOf(daemon.fetch('/v1/frame', { body: { width: 2, height: 2, background } }));
    [red, blue] = [await picture('red'), await picture('blue')];
  });
  after(() => daemon.stop());

  function form(picture) {
    const body = new FormData();
    body.append('file', new Blob([picture]), 'my art.png');
    body.append('document', new Blob([JSON.stringify(showing('my art.png'))]), 'scene.json');
    return body;
  }

  test('an asset is its bytes, under their hash, and is never served as a page', async () => {
    const bytes = gzipSync('<script>1</script>');
    const created = await daemon.fetch('/v1/assets', { body: bytes });
    const id = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    assert.deepEqual([created.status, await created.json()], [201, { id }]);
    const reply = await daemon.fetch(created.headers.get('location').replace(':', '%3A'));
    assert.deepEqual(await bytesOf(reply), bytes);
    assert.equal(reply.headers.get('content-disposition'), 'attachment');
    assert.equal(reply.headers.get('x-content-type-options'), 'nosniff');
    assert.equal((await daemon.json('/v1/assets', gzipSync(bytes), { headers: { 'Content-Encoding': 'gzip' } })).id, id);
  });

  test('a form is not stored as if it were the asset', async () => {
    const body = new FormData();
    body.append('file', new Blob(['bytes']), 'a.png');
    assert.match((await expectProblem(await daemon.fetch('/v1/assets', { body }), 400, 'bad-parameter')).detail, /--data-binary/);
  });

  test('what a document uses cannot be deleted, and what is deleted is gone at once', async () => {
    const { id } = await daemon.json('/v1/assets', red);
    const path = await daemon.store(showing(id));
    assert.deepEqual(await colourOf(`${path}/frame.rgba`), RED);
    assert.deepEqual(await colourOf('/v1/frame.rgba', showing(id)), RED);
    await expectProblem(await daemon.fetch(`/v1/assets/${id}`, DELETE), 409, 'conflict');
    assert.equal((await daemon.fetch(path, DELETE)).status, 204);
    await expectProblem(await daemon.fetch(`${path}/frame.rgba`), 404, 'not-found');
    await expectProblem(await daemon.fetch(path), 404, 'not-found');
    await expectProblem(await daemon.fetch(path, DELETE), 404, 'not-found');
    assert.equal((await daemon.fetch(`/v1/assets/${id}`, DELETE)).status, 204);
    await expectProblem(await daemon.fetch('/v1/frame.rgba', { body: showing(id) }), 422, 'bad-file');
  });

  test("a form's files count as its content, when it is posted and when it is stored", async () => {
    assert.deepEqual(await colourOf('/v1/frame.rgba', form(red)), RED);
    assert.deepEqual(await colourOf('/v1/frame.rgba', form(blue)), BLUE);
    const path = await daemon.store(form(blue));
    assert.equal(await daemon.store(form(blue)), path);
    assert.notEqual(await daemon.store(form(red)), path);
    assert.deepEqual(await colourOf(`${path}/frame.rgba?set.it.tint=lime`), [0, 0, 0]);
    assert.deepEqual(await colourOf(`${path}/frame.rgba?set.it.tint=white`), BLUE);
    assert.deepEqual(await colourOf('/v1/frame.rgba', await daemon.json(path)), BLUE);
  });

  test('a posted document sees the folder as it is now, and a stored one keeps its copy', async () => {
    const file = join(folder, 'live.png');
    writeFileSync(file, red);
    const path = await daemon.store(showing('live.png'));
    assert.deepEqual(await colourOf('/v1/frame.rgba', showing('live.png')), RED);
    writeFileSync(file, blue);
    assert.deepEqual(await colourOf('/v1/frame.rgba', showing('live.png')), BLUE);
    rmSync(file);
    assert.deepEqual(await colourOf(`${path}/frame.rgba`), RED);
  });

  test('pages list every document once', async () => {
    const paths = await Promise.all([1, 2, 3, 4, 5].map((seed) => daemon.store({ seed })));
    const listed = [];
    for (let next = ''; next !== null; ) {
      const page = await daemon.json(`/v1/documents?limit=2&after=${next}`);
      assert.ok(page.documents.length <= 2);
      listed.push(...page.documents.map(({ id }) => `/v1/documents/${id}`));
      next = page.next;
    }
    assert.deepEqual(listed.filter((path) => paths.includes(path)), paths.sort());
  });

  test('the second asking is a hit, unless it says no-cache', async () => {
    const path = await daemon.store({ ...SQUARE, seed: 1 });
    for (const output of ['/frame?tick=3', '/state?tick=3', '/frames.gif?to=200']) {
      assert.equal(await cacheOf(path + output), 'miss');
      assert.equal(await cacheOf(`${path}${output}&_=1`), 'hit');
      assert.equal(await cacheOf(path + output, { 'Cache-Control': 'no-cache' }), 'miss');
    }
    assert.equal(await cacheOf(`${path}/frame?tick=3&set.square.y=1`), 'miss');
  });

  test('no-cache draws every band again, unless it allows reuse', async () => {
    const path = await daemon.store({ width: 64, height: 192, objects: [{ type: 'circle', radius: 90 }] });
    const ask = (output, control) => daemon.fetch(path + output, { headers: { 'Cache-Control': control } });
    const reusedOf = async (output, control) => (await ask(output, control)).headers.get('flipbook-reused');
    assert.equal(await reusedOf('/frame', 'no-cache'), '0/3');
    assert.equal(await reusedOf('/frame', 'no-cache, reuse'), '0/3');
    assert.equal(await reusedOf('/frame', 'no-cache, reuse'), '3/3');
    assert.equal(await reusedOf('/frame', 'no-cache'), '0/3');
    assert.equal(await reusedOf('/frames.gif?toTick=4&every=2', 'no-cache'), '0/6');
    assert.equal(await reusedOf('/state', 'no-cache'), null);
    for (const [control, reused] of [['no-cache', '0/3'], ['no-cache, reuse', '3/3']]) {
      const parts = await (await ask('/frames?toTick=2', control)).text();
      assert.deepEqual(parts.match(/(?<=Flipbook-Reused: )\S+/g), [reused, reused]);
    }
  });

  test('If-None-Match is answered without rendering', async () => {
    const path = await daemon.store(DEAR_FRAME);
    const { headers } = await daemon.fetch(`${path}/frames?toTick=2`, { method: 'HEAD' });
    assert.equal(headers.get('cache-control'), 'max-age=3600');
    const reply = await daemon.fetch(`${path}/frames?toTick=2`, { headers: { 'If-None-Match': `"a", ${headers.get('etag')}` } });
    assert.deepEqual([reply.status, reply.headers.get('etag')], [304, headers.get('etag')]);
    const live = await daemon.fetch(`${path}/frames`, { method: 'HEAD' });
    assert.deepEqual([live.headers.get('etag'), live.headers.get('cache-control')], [null, 'no-store']);
  });

  test('identical renders are shared, and go on until the last who waits has left', async () => {
    const path = await daemon.store(DEAR_FRAME);
    const request = head(`GET ${path}/frame`);
    const queued = () => daemon.metric('flipbook_queue_requests{queue="work"}');
    const first = await openRaw(daemon, request);
    await eventually(queued);
    const second = await openRaw(daemon, request);
    await daemon.json(`${path}/state`); // It takes the same way, so the second has arrived by then.
    assert.equal(await queued(), 1);
    first.destroy();
    await eventually(async () => (await queued()) === 0);
    assert.equal(second.received, '');
    assert.equal(await daemon.metric('flipbook_outputs'), 1);
    second.destroy();
    await eventually(async () => (await daemon.metric('flipbook_outputs')) === 0);
  });

  test('many who ask at once get one render, and the same bytes', async () => {
    const path = `${await daemon.store(DEAR_SEEK)}/frame?tick=300`;
    const replies = await Promise.all(Array.from({ length: 12 }, () => daemon.fetch(path)));
    assert.equal(replies.filter((reply) => reply.headers.get('flipbook-cache') === 'miss').length, 1);
    assert.equal(new Set(await Promise.all(replies.map(async (reply) => (await bytesOf(reply)).toString('hex')))).size, 1);
  });

  test('checkpoints give the state that stepping gives', async () => {
    const hashAt = async (tick, body) => (await daemon.json(`/v1/state?tick=${tick}&objects=ball0`, body)).hash;
    const text = JSON.stringify(DEAR_SEEK);
    await hashAt(1200, text);
    // Another text is another entry in the cache, so it starts from tick 0.
    assert.equal(await hashAt(1000, text), await hashAt(1000, `${text} `));
  });
});

test('a font of the server changes the ETag, and draws what the built-in one lacks', async () => {
  const document = { width: 32, height: 32, objects: [{ type: 'text', text: '猫' }] };
  const headersWith = (flags) => withDaemon(flags, async (daemon) => (await daemon.fetch(`${await daemon.store(document)}/frame`)).headers);
  const [plain, again, withFont] = await Promise.all([[], [], ['--font', CJK_FONT]].map(headersWith));
  assert.equal(plain.get('etag'), again.get('etag'));
  assert.notEqual(plain.get('etag'), withFont.get('etag'));
  assert.match(plain.get('flipbook-warning'), /U\+732B/);
  assert.equal(withFont.get('flipbook-warning'), null);
});

test('documents outlive a restart, and --cache-mb 0 turns off only the cache of frames', async () => {
  const env = { FLIPBOOK_STORE: '', XDG_DATA_HOME: scratchFolder() };
  const path = await withDaemon([], (daemon) => daemon.store(SQUARE), { env });
  await withDaemon(['--cache-mb', 0], async (daemon) => {
    await daemon.fetch(`${path}/frame`);
    const reply = await daemon.fetch(`${path}/frame`);
    assert.deepEqual([reply.status, reply.headers.get('flipbook-cache')], [200, 'miss']);
    assert.equal(await daemon.metric('flipbook_cache_hits_total{cache="documents"}'), 1);
  }, { env });
});
