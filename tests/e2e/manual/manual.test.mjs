// Not under sanitizers: it links programs against the installed libraries.
// Runs the snippets of the README and of each page, in order, and follows their links.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratchFolder, withDaemon } from '../support/daemon.mjs';
import { blocksOf, PAGES, textOf } from '../support/manual.mjs';
import { installBuild, installTarball, installWheel, run } from '../support/packages.mjs';

const folder = scratchFolder(), prefix = await installBuild();
cpSync(join(PROJECT, 'examples'), join(folder, 'examples'), { recursive: true });
writeFileSync(join(folder, '.curlrc'), 'fail\nsilent\nshow-error\n');
await installTarball(folder);
const env = {
  ...process.env,
  PATH: `${prefix}/bin:${process.env.PATH}`,
  CURL_HOME: folder,
  PYTHONPATH: await installWheel(),
  CMAKE_PREFIX_PATH: prefix,
  PKG_CONFIG_PATH: `${prefix}/lib/pkgconfig`,
  LD_LIBRARY_PATH: `${prefix}/lib`,
};

// For each language, the file to write and the command that runs it.
const RUNNERS = {
  sh: ['snippet.sh', 'bash -euo pipefail snippet.sh'],
  js: ['snippet.mjs', 'node snippet.mjs'],
  python: ['snippet.py', '/usr/bin/python3 snippet.py'],
  c: ['snippet.c', 'cc -Wall -Werror snippet.c $(pkg-config --cflags --libs flipbook) -o snippet && ./snippet'],
  json: ['examples/snippet.json', 'flipbook check examples/snippet.json'],
  lua: ['snippet.lua', `echo '{"scripts": ["snippet.lua"]}' > lua.json && flipbook check lua.json`],
};

function snippetsOf(page) {
  return blocksOf(page).filter(({ language, code }) => {
    assert.ok(language in RUNNERS || ['text', 'console'].includes(language), `no runner for "${language}"`);
    return language === 'json' ? Array.isArray(JSON.parse(code).objects) : language in RUNNERS;
  });
}

function anchorsOf(text) {
  return [...text.matchAll(/^#+ (.*)$/gm)].map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, '').replace(/ /g, '-'));
}

for (const page of PAGES) {
  const text = textOf(page), snippets = snippetsOf(page);

  test(`${page}: its links lead somewhere, and its ${snippets.length} snippets run`, async () => {
    for (const [, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const file = path ? join(PROJECT, dirname(page), path) : join(PROJECT, page);
      assert.ok(existsSync(file), path);
      assert.ok(!anchor || anchorsOf(readFileSync(file, 'utf8')).includes(anchor), `${path}#${anchor}`);
    }
    await withDaemon(['--assets', join(PROJECT, 'examples'), '--signing-key', 'secret'], async (daemon) => {
      for (const { language, code } of snippets) {
        const [name, command] = RUNNERS[language];
        writeFileSync(join(folder, name), code.replace(/(localhost|127\.0\.0\.1):8080/g, `localhost:${daemon.port}`));
        await run('bash', ['-c', command], { cwd: folder, env, timeout: 60000, maxBuffer: 1 << 26 });
      }
    });
  });
}

test('the README lists every page', () => {
  const readme = textOf('README.md');
  assert.deepEqual(PAGES.slice(1).filter((page) => !readme.includes(`](${page})`)), []);
});
