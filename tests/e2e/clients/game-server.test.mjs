// Not under sanitizers: its subject is the example.
// examples/game-server, outside the checkout and on the library's tarball.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {join} from 'node:path';
import {test} from 'node:test';
import {launchBrowser, openPage} from '../support/browser.mjs';
import {withDaemon} from '../support/daemon.mjs';
import {copyOf, installTarball} from '../support/packages.mjs';

const says = (page, text) => page.getByText(text).waitFor();

test('two browsers play one level, a third watches, and a seat that is left can be taken', async (t) => {
  const cwd = join(copyOf('examples'), 'game-server');
  const [browser] = await Promise.all([launchBrowser(), installTarball(cwd)]);
  t.after(() => browser.close());
  const secrets = {FLIPBOOK_TOKEN: 'token', FLIPBOOK_SIGNING_KEY: 'key'};

  await withDaemon([], async (daemon) => {
    const env = {...process.env, ...secrets, FLIPBOOK_URL: daemon.url, PORT: '0'};
    const game = spawn(process.execPath, ['server.js'], {cwd, env, stdio: ['ignore', 'pipe', 'inherit']});
    t.after(() => game.kill('SIGKILL'));
    const exited = once(game, 'exit');
    const [url] = /http:\S+/.exec(await Promise.race([once(game.stdout, 'data'), exited]));
    const visit = async (role) => {
      const page = await openPage(browser, url, {viewport: {width: 240, height: 240}});
      await says(page, role);
      await page.waitForFunction(() => document.images[0].naturalWidth === 640);
      return page;
    };

    const [left, right, spectator] = [await visit('You are player1'), await visit('You are player2'), await visit('watching')];
    await says(spectator, 'player1: 0 · player2: 0');
    await left.keyboard.down('ArrowRight');
    await says(spectator, 'player1: 1 · player2: 0');
    await right.keyboard.down('ArrowLeft');
    await says(left, 'player1: 1 · player2: 1');

    await left.close();
    await says(right, /^player2: 1$/);
    await visit('You are player4');
    assert.deepEqual([right.errors, spectator.errors], [[], []]);
    game.kill('SIGTERM');
    assert.deepEqual(await exited, [0, null]);
  }, {env: secrets});
});
