// Font files as people have them, and the libraries that draw them, through the daemon.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { output } from '../support/cli.mjs';
import { bytesOf, expectProblem, scratchFolder, withDaemon } from '../support/daemon.mjs';

const WEB_FONTS = ['/usr/share/fonts/woff/dejavu/DejaVuSans.woff', '/usr/share/fonts/woff2/dejavu/DejaVuSans.woff2'];
const TEXT = { type: 'text', text: 'Waffle بيت' };
const PLAIN = { width: 128, height: 24, objects: [TEXT] };

/** @param {string} path */
const setIn = (path) => ({
  ...PLAIN,
  assets: { web: `data:;base64,${readFileSync(path, 'base64')}` },
  objects: [{ ...TEXT, fontFamily: 'web' }],
});

test('a web font draws what its plain form does, as an asset and as a font of the server', () =>
  withDaemon(WEB_FONTS.flatMap((path) => ['--font', path]), async (daemon) => {
    /** @param {object} document */
    const frame = async (document) => bytesOf(daemon.fetch(`${await daemon.store(document)}/frame`));
    for (const path of WEB_FONTS) assert.deepEqual(await frame(setIn(path)), await frame(PLAIN), path);
  }));

test('a web font counts as unpacked against the limit on decoded bytes', () =>
  withDaemon(['--max-decoded-bytes', '600000'], async (daemon) => {
    for (const path of WEB_FONTS) {
      const reply = await daemon.fetch('/v1/frame', { method: 'POST', body: JSON.stringify(setIn(path)) });
      assert.match((await expectProblem(reply, 422, 'over-limit')).detail, /max-decoded-bytes/);
    }
  }));

test('another version of a library shows in /v1/info, and changes the ETag', async () => {
  const other = join(scratchFolder(), 'other.so');
  await output(['-shared', '-fPIC', '-o', other, '-x', 'c', '-'],
    { program: 'cc', input: 'const char *hb_version_string(void) { return "99.0.0"; }' });
  const [usual, changed] = await Promise.all([{}, { LD_PRELOAD: other }].map((env) => withDaemon([], async (daemon) => ({
    libraries: (await daemon.json('/v1/info')).libraries,
    etag: (await daemon.fetch(`${await daemon.store(PLAIN)}/frame`)).headers.get('etag'),
  }), { env })));
  for (const name of ['freetype', 'harfbuzz', 'fribidi', 'libunibreak', 'libpng', 'libjpeg-turbo', 'libwebp', 'giflib', 'lua']) {
    assert.match(usual.libraries[name], /^\d+(\.\d+)+$/, name);
  }
  assert.deepEqual(changed.libraries, { ...usual.libraries, harfbuzz: '99.0.0' });
  assert.notEqual(changed.etag, usual.etag);
});
