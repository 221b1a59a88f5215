// Not under sanitizers: it makes builds of its own.
// Runs the `console` blocks of the manual, which install, build and measure, in a copy of the project.
// Their builds are not optimised, which halves the time that they take.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratchFolder, withDaemon } from '../support/daemon.mjs';
import { blocksOf, PAGES } from '../support/manual.mjs';
import { copyOf, run } from '../support/packages.mjs';

const commandsOf = (page) => blocksOf(page).filter(({ language }) => language === 'console')
  .flatMap(({ code }) => code.match(/(?<=^\$ ).*/gm));

/** Runs a page's commands as one script, each changed by `tame`. Returns all that they print. */
function follow(page, cwd, tame = (command) => command) {
  const script = ['exec 2>&1', ...commandsOf(page).map(tame)].join('\n');
  return run('bash', ['-euo', 'pipefail', '-c', script], { cwd, maxBuffer: 1 << 26 });
}

const RECIPES = {
  async 'docs/installing.md'(page) {
    const [checkout, root] = [copyOf('.'), scratchFolder()];
    await follow(page, checkout, (command) => command
      .replace('cmake -S .', '$& -DCMAKE_BUILD_TYPE=None')
      .replace('sudo cmake', `DESTDIR=${root} cmake`)
      .replace('sudo ldconfig', `/sbin/ldconfig -n ${root}/usr/local/lib`));
    assert.ok(readdirSync(join(checkout, 'build/install')).some((name) => /^flipbook_.*\.deb$/.test(name)));
    rmSync(checkout, { recursive: true });

    process.env.FLIPBOOK_BIN = join(root, 'usr/local/bin');
    const render = (...args) => run(join(process.env.FLIPBOOK_BIN, 'flipbook'),
      ['render', 'usr/local/share/flipbook/examples/platformer.json', '--tick', '60', ...args], { cwd: root });
    await render('-o', 'local.png');
    await withDaemon([], (daemon) => render('--server', daemon.url, '--compare', 'local.png'));
  },

  async 'docs/fuzzing.md'(page) {
    const checkout = copyOf('.');
    const said = await follow(page, checkout, (command) => command
      .replace('cmake --preset fuzz', '$& -DCMAKE_C_FLAGS_DEBUG=-O0')
      .replace(/-max_total_time=\d+/, '-runs=200 -seed=1'));
    assert.match(said, /^Done 200 runs/m);
    assert.ok(existsSync(join(checkout, 'build/corpus')));
  },

  async 'docs/drawing.md'(page) {
    assert.match(await follow(page, PROJECT, (command) => `env -u FLIPBOOK_BIN ${command}`), /^blend_\w+ .*\d/m);
  },
};

for (const [page, recipe] of Object.entries(RECIPES)) test(`${page}: its commands work`, () => recipe(page));

test('the only other commands are those that run these tests, and those that need a Docker engine', () => {
  const others = PAGES.filter((page) => !RECIPES[page]).flatMap(commandsOf);
  assert.deepEqual(others.filter((command) => !/^(scripts\/(run|test)\b|(\w+=\w+ )?docker )/.test(command)), []);
});
