// Not under sanitizers: its subject is the page.
// Runs the targets of tests/fuzz/playground_fuzz.mjs in Chromium. $FUZZ_SEED and $FUZZ_RUNS widen the search.
import assert from 'node:assert/strict';
import {join} from 'node:path';
import {after, before, describe, it} from 'node:test';
import {launchBrowser, openPage} from '../support/browser.mjs';
import {PROJECT, startDaemon} from '../support/daemon.mjs';

const [SEED, RUNS] = [Number(process.env.FUZZ_SEED ?? 1), Number(process.env.FUZZ_RUNS ?? 1000)];

describe("the playground's readers, on mutated input", () => {
  let browser, daemon, page;
  before(async () => {
    [browser, daemon] = await Promise.all([launchBrowser(), startDaemon(['--quiet'])]);
    page = await openPage(browser, daemon.url);
    await page.clock.setFixedTime('2026-01-01'); // An archive holds its date.
    await page.route('**/fuzz.js', (route) => route.fulfill({path: join(PROJECT, 'tests/fuzz/playground_fuzz.mjs')}));
  });
  after(() => Promise.all([browser.close(), daemon.stop()]));

  for (const target of ['zip', 'link', 'syntax']) {
    it(target, async () => {
      const accepted = await page.evaluate(async (terms) => (await import('./fuzz.js')).fuzz(...terms), [target, SEED, RUNS]);
      assert.ok(accepted > RUNS / 50 && accepted < RUNS, `${accepted} of ${RUNS} were accepted`);
    });
  }

  it('an archive with any one byte changed gives its true content or a clear error', async () => {
    const outcomes = await page.evaluate(async () => {
      const {zip, unzip} = await import('./playground/zip.js');
      const good = new Uint8Array(await zip([{path: 'a.lua', text: 'x = 1'}]).arrayBuffer());
      return Promise.all([...good].map((byte, i) => unzip({path: 'a.zip', bytes: good.with(i, byte ^ 0x5a)})
        .then((files) => files.map(({bytes}) => new TextDecoder().decode(bytes)).join(), (error) => error.message)));
    });
    assert.deepEqual(outcomes.filter((outcome) => !/^x = 1$|^a\.zip cannot be opened: it /.test(outcome)), []);
  });
});
