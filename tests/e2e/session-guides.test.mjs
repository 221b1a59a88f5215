import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { PROJECT, scratchFolder, withDaemon } from './support/daemon.mjs';

const PICTURES = { 'sessions.md': ['halfway.png', 'PNG'], 'game-server.md': ['clip.gif', 'GIF'] };

for (const [page, [file, signature]] of Object.entries(PICTURES)) {
  test(`the commands in ${page} work as they stand`, { timeout: 120000 }, () =>
    withDaemon([], async (daemon) => {
      const blocks = readFileSync(join(PROJECT, 'docs', page), 'utf8').matchAll(/```sh\n(.*?)```/gs);
      const script = [...blocks].map(([, commands]) => commands).join('');
      const strict = 'set -e; curl() { command curl --silent --show-error --fail "$@"; }\n';
      const cwd = scratchFolder();
      const here = script.replaceAll('localhost:8080', `127.0.0.1:${daemon.port}`);
      await promisify(execFile)('sh', ['-c', strict + here], { cwd });
      assert.ok(readFileSync(join(cwd, file), 'latin1').slice(0, 4).includes(signature));
      assert.deepEqual((await daemon.json('/v1/sessions')).sessions, []);
    }),
  );
}
