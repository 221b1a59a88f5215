// Sessions across releases, and across a store that goes back. stores/record-upgrade.mjs made the
// stores of engine 1.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { PROJECT, collect, eventually, expectProblem, records, scratchFolder, withDaemon } from '../support/daemon.mjs';
import { startRedis } from '../support/cluster.mjs';
import { COUNT, countOf, createSession, nthStep, sessionAt } from '../support/sessions.mjs';

const OLD = join(PROJECT, 'tests/e2e/stores/engine-1');
const recorded = JSON.parse(readFileSync(`${OLD}.json`, 'utf8'));

async function expectRecorded(session, hashes) {
  for (const [tick, hash] of Object.entries(hashes)) assert.equal((await session.get(`/state?tick=${tick}`)).hash, hash, `tick ${tick}`);
}

// The second round finds what the first has written.
async function expectUpgrade(flags) {
  for (const round of [0, 1]) {
    await withDaemon(flags, async (daemon) => {
      const [same, corrected] = ['same', 'corrected'].map((id) => sessionAt(daemon, id));
      await expectRecorded(same, recorded.same);
      await expectRecorded(corrected, recorded.corrected);
      await same.step({ ticks: 1 });
      const next = await same.step(nthStep(60 + round));
      const replay = await same.get('/replay');
      assert.deepEqual([replay.engine, (await daemon.json(`/v1/state?tick=${next.tick}`, replay)).hash], [1, next.hash]);

      // Between 100 and 200 the pointer was outside the view.
      assert.match((await expectProblem(await corrected.fetch('/state?tick=150'), 410, 'gone')).detail, /100 to 199/);
      await assert.rejects(collect(records(await corrected.fetch('/states?fromTick=90&toTick=210'))));
      const { tick, hash } = await corrected.step({ ticks: 50 });
      assert.equal((await collect(records(await corrected.fetch(`/states?fromTick=200&toTick=${tick + 1}`)))).at(-1).hash, hash);
      const { state } = await daemon.json('/v1/sessions', { fork: { session: 'corrected', tick: 250 } });
      assert.equal(state.hash, recorded.corrected[250]);
    });
  }
}

/** Makes the store's snapshots look as if another engine had written them. */
async function rewriteEngine(flags, engine) {
  writeFileSync(flags[1], readFileSync(flags[1], 'latin1').replace(/engine \d\n/g, `engine ${engine}\n`), 'latin1');
}

describe('a session', { concurrency: true, timeout: 240000 }, () => {
  test('of engine 1 in SQLite keeps its present, and all of its past that still comes out the same', () => {
    const store = join(scratchFolder(), 'store.sqlite');
    copyFileSync(`${OLD}.sqlite`, store);
    return expectUpgrade(['--store', store]);
  });

  test('of engine 1 in Redis does too', async () => {
    const folder = scratchFolder();
    copyFileSync(`${OLD}.rdb`, join(folder, 'dump.rdb'));
    const redis = await startRedis({ folder, settings: ['--appendonly', 'no'] });
    await expectUpgrade(['--store', redis.url, '--store-sync', 'relaxed']).finally(redis.stop);
  });

  test('of a later engine is left alone', async () => {
    const flags = ['--store', join(scratchFolder(), 'store.sqlite')];
    const { hash, engine } = await withDaemon(flags, async (daemon) => ({
      ...(await (await createSession(daemon, { id: 'new' })).step(nthStep(1))), ...(await daemon.json('/v1/info')),
    }));
    await rewriteEngine(flags, 9);
    await withDaemon(flags, async (daemon) => {
      const session = sessionAt(daemon, 'new');
      assert.match((await expectProblem(await session.tryStep({}), 503, 'unavailable')).detail, /engine 9/);
      await expectProblem(await session.fetch('/state'), 503, 'unavailable');
    });
    await rewriteEngine(flags, engine);
    await withDaemon(flags, async (daemon) => assert.equal((await sessionAt(daemon, 'new').get('/state')).hash, hash));
  });

  test('goes on from what Redis has, when that comes back a few writes behind', async () => {
    const [folder, copy] = [scratchFolder(), scratchFolder()];
    let redis = await startRedis({ folder });
    await withDaemon(['--store', redis.url], async (daemon) => {
      const session = await createSession(daemon);
      const count = async (times) => {
        while (times--) await session.step({ commands: [COUNT] });
      };
      await count(5);
      cpSync(folder, copy, { recursive: true });
      await count(3);
      const stream = collect(records(await session.fetch('/states'))).then(() => 'ended', () => 'aborted');
      await redis.stop();
      redis = await startRedis({ folder: copy, port: redis.port });
      await eventually(async () => (await session.tryStep({ key: 'next', commands: [COUNT] })).ok);
      await count(4);
      const state = await session.get('/state');
      assert.equal(countOf(state), 10);
      assert.equal((await daemon.json(`/v1/state?tick=${state.tick}`, await session.get('/replay'))).hash, state.hash);
      assert.equal(await stream, 'aborted');
      assert.match(daemon.log, /lost the latest steps/);
    }).finally(() => redis.stop());
  });
});
