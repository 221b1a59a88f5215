// One stored document gives a picture for each request, and what the requests have in common is shared.
import assert from 'node:assert/strict';
import { createHash, createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { output } from '../support/cli.mjs';
import { bytesOf, expectProblem, PROJECT, withDaemon } from '../support/daemon.mjs';

/** @typedef {Parameters<Parameters<typeof withDaemon>[1]>[0]} Daemon */

const BALLOON_PATH = join(PROJECT, 'examples/art/balloon.png');
const BALLOON = readFileSync(BALLOON_PATH);
const CHARACTER = readFileSync(join(PROJECT, 'examples/art/character.png'));
const FONT = readFileSync('/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf');

/** @type {(bytes: Buffer) => string} */
const uriOf = (bytes) => `data:;base64,${bytes.toString('base64')}`;

/** @type {(avatar: Buffer, name?: string, more?: object) => object} */
const card = (avatar, name = 'Nobody', more = {}) => ({
  width: 96,
  height: 48,
  data: { rank: 0 },
  assets: { avatar: { type: 'image', src: uriOf(avatar) }, ...more },
  objects: [{ type: 'image', texture: 'avatar', x: 24, y: 24 }, { id: 'name', type: 'text', text: name, x: 48 }],
});

/** @type {(parts: Record<string, string | Buffer>) => FormData} */
function formOf(parts) {
  const form = new FormData();
  for (const [name, content] of Object.entries(parts)) form.append(name, new Blob([content]), 'upload.bin');
  return form;
}

/** @type {(daemon: Daemon, path: string, body?: unknown) => Promise<Buffer>} */
async function picture(daemon, path, body) {
  const reply = await daemon.fetch(path, { body });
  assert.equal(reply.status, 200, await reply.clone().text());
  return bytesOf(reply);
}

/** @type {(daemon: Daemon, name: string, cache: string) => Promise<number>} */
const cacheMetric = (daemon, name, cache) => daemon.metric(`flipbook_cache_${name}{cache="${cache}"}`);

test('a POST gives a stored document other values and files, and stores nothing', () => withDaemon([], async (daemon) => {
  const path = await daemon.store(card(CHARACTER));
  const values = { data: { rank: [1, 2] }, set: { 'name.text': 'Ann' } };
  const expected = (/** @type {Buffer} */ avatar, /** @type {string} */ name) => picture(daemon, '/v1/frame', card(avatar, name));
  for (const [body, avatar, name] of [
    [values, CHARACTER, 'Ann'],
    [gzipSync(JSON.stringify(values)), CHARACTER, 'Ann'],
    [formOf({ values: JSON.stringify(values), avatar: BALLOON }), BALLOON, 'Ann'],
    [formOf({ avatar: BALLOON }), BALLOON, 'Nobody'],
    ['', CHARACTER, 'Nobody'],
  ]) assert.deepEqual(await picture(daemon, `${path}/frame`, body), await expected(avatar, name));
  assert.deepEqual(await picture(daemon, `${path}/frame`), await expected(CHARACTER, 'Nobody'));
  const state = await daemon.json(`${path}/state?set.name.x=5`, values);
  assert.deepEqual([state.data.rank, state.objects.name.x], [[1, 2], 5]);
  assert.match(String(await picture(daemon, `${path}/frames.gif?to=100`, values)), /^GIF89a/);

  // Having been in a request does not make it an uploaded asset.
  const id = `sha256:${createHash('sha256').update(BALLOON).digest('hex')}`;
  await expectProblem(await daemon.fetch(`/v1/assets/${id}`), 404, 'not-found');
  await expectProblem(await daemon.fetch(`${path}/frame?assets.avatar=${id}`), 422, 'bad-file');
  await expectProblem(await daemon.fetch('/v1/frame', { body: { assets: { a: id } } }), 422, 'bad-file');
}));

test('a mistake in the values is named, and pointed at', () => withDaemon([], async (daemon) => {
  const path = await daemon.store(card(CHARACTER));
  for (const [body, status, code, pointer] of [
    [{ sett: {} }, 422, 'bad-key', '/sett'],
    [{ set: [] }, 422, 'bad-value', '/set'],
    [{ set: { 'name.x': 'left' } }, 422, 'bad-value', '/set/name.x'],
    [{ data: { rnak: 1 } }, 422, 'bad-reference', '/data/rnak'],
    [formOf({ avatar: BALLOON.subarray(0, 60) }), 422, 'bad-file', '/assets/avatar'],
    [formOf({ avatr: BALLOON }), 400, 'bad-parameter'],
    ['{', 400, 'bad-syntax'],
  ]) {
    const problem = await expectProblem(await daemon.fetch(`${path}/frame`, { body }), status, code);
    assert.equal(problem.errors?.[0].pointer, pointer);
  }
  await expectProblem(await daemon.fetch(`${path}/frame?assets.avatar=art/balloon.png`), 400, 'bad-parameter');
  await expectProblem(await daemon.fetch(`/v1/documents/${'0'.repeat(64)}/frame`, { body: {} }), 404, 'not-found');
}));

test('a signed link names an uploaded avatar, and may be public', () => withDaemon(['--token', 't', '--signing-key', 'k'], async (daemon) => {
  const headers = { Authorization: 'Bearer t' };
  const { id } = await daemon.json('/v1/documents', card(CHARACTER), { headers });
  const avatar = (await daemon.json('/v1/assets', BALLOON, { headers })).id;
  const target = `/v1/documents/${id}/frame?assets.avatar=${avatar}`;
  const sign = (/** @type {string} */ link) => `${link}&sig=${createHmac('sha256', 'k').update(link).digest('hex')}`;
  const replies = await Promise.all([
    daemon.fetch(sign(`${target}&public=true`)), daemon.fetch(sign(target)), daemon.fetch(`${target}&public=true`, { headers })]);
  assert.deepEqual(replies.map((reply) => reply.headers.get('cache-control').split(',')[0]), ['public', 'private', 'private']);
  const wanted = await bytesOf(daemon.fetch('/v1/frame', { body: card(BALLOON), headers }));
  assert.deepEqual(await bytesOf(replies[0]), wanted);
  for (const more of [[], ['--server', daemon.url, '--token', 't']]) {
    assert.deepEqual(await output(['render', '-', '--assets.avatar', BALLOON_PATH, '-o', '-', ...more], { input: card(CHARACTER) }), wanted);
  }
  await expectProblem(await daemon.fetch(sign(target), { body: {} }), 401, 'unauthorized');

  await daemon.fetch(`/v1/assets/${avatar}`, { method: 'DELETE', headers });
  await expectProblem(await daemon.fetch(sign(target)), 422, 'bad-file'); // Although its frame is in the cache.
}));

test('an asset with a ttl stays while it is used, and then goes', () => withDaemon([], async (daemon) => {
  const ttl = 800, path = await daemon.store(card(CHARACTER));
  let used = performance.now();
  const { id } = await daemon.json(`/v1/assets?ttl=${ttl}`, BALLOON);
  for (let i = 0; i < 6; i++) {
    await sleep(ttl / 4);
    const asked = performance.now();
    const { status } = await daemon.fetch(`${path}/frame?assets.avatar=${id}`);
    if (performance.now() - used >= ttl) break; // The machine was too busy to use it in time.
    assert.equal(status, 200);
    used = asked;
  }
  await sleep(ttl + 20);
  await expectProblem(await daemon.fetch(`/v1/assets/${id}`), 404, 'not-found');
}));

test('a file is decoded and counted once, and a name for each request pushes no document out', () => withDaemon([], async (daemon) => {
  const font = (await daemon.json('/v1/assets', FONT)).id;
  const withFont = (/** @type {string} */ name) => card(CHARACTER, name, { font });
  const [template, other] = [await daemon.store(withFont('A')), await daemon.store(withFont('B'))];
  await picture(daemon, `${other}/frame`);
  await picture(daemon, '/v1/frame', withFont('C'));
  await daemon.json('/v1/sessions', { document: withFont('D') });
  await picture(daemon, `${template}/frame`, formOf({ avatar: BALLOON }));
  assert.ok(await cacheMetric(daemon, 'bytes', 'documents') < 2 * FONT.length);
  for (let i = 0; i < 300; i++) await picture(daemon, `${template}/state?set.name.text=${i}`);
  assert.equal(await cacheMetric(daemon, 'misses_total', 'files'), 3); // The font and two images.
  assert.ok(await cacheMetric(daemon, 'bytes', 'documents') < 256 * FONT.length / 4);
  const misses = await cacheMetric(daemon, 'misses_total', 'documents');
  await picture(daemon, `${other}/frame?tick=1`);
  assert.equal(await cacheMetric(daemon, 'misses_total', 'documents'), misses);
}));
