import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROJECT, eventually, expectProblem, scratchFolder } from '../support/daemon.mjs';
import { startDaemon, withDaemon } from '../support/daemon.mjs';
import { COUNT, countOf, createSession, nthStep, press, sessionAt } from '../support/sessions.mjs';
import { undisturbedHash } from '../support/sessions.mjs';

const FIXTURES = join(PROJECT, 'tests/e2e/stores');
const newStore = () => ['--store', join(scratchFolder(), 'store.sqlite')];

describe('what a session has acknowledged', { concurrency: true, timeout: 240000 }, () => {
  test('is there after kill -9 at any moment under load', async () => {
    const flags = newStore();
    let daemon = await startDaemon(flags);
    const acknowledged = { a: 0, b: 0, c: 0, d: 0, e: 0, f: 0 };
    const ids = Object.keys(acknowledged);
    for (const id of ids) await createSession(daemon, { id, rollback: id < 'd' ? 0 : 500 });

    // Each round begins by sending again the step whose answer the crash took.
    const play = async (id) => {
      for (const session = sessionAt(daemon, id); ; acknowledged[id]++) {
        const state = await session.step(nthStep(acknowledged[id]));
        assert.equal(countOf(state), acknowledged[id] + 1);
      }
    };
    for (let round = 0; round < 6; round++) {
      const goal = acknowledged.a + 5 + ((round * 37) % 50);
      const players = Promise.allSettled(ids.map(play));
      await eventually(() => acknowledged.a >= goal, 60000);
      await daemon.kill();
      for (const { reason } of await players) assert.ok(reason instanceof TypeError, reason);
      daemon = await startDaemon(flags);
      for (const id of ids) {
        const state = await sessionAt(daemon, id).get('/state');
        assert.ok([0, 1].includes(countOf(state) - acknowledged[id]));
        assert.equal(state.hash, await undisturbedHash(daemon, countOf(state)));
      }
    }
    await daemon.stop();
  });

  test('outlives a restart, after which a realtime clock goes on by itself', async () => {
    const flags = newStore();
    const tick = await withDaemon(flags, async (daemon) => {
      const manual = await createSession(daemon, { id: 'manual', rollback: 500 });
      await manual.step({ commands: [{ ...COUNT, tick: 100 }], ticks: 90, key: 'first' });
      await createSession(daemon, { id: 'fleeting', durable: false });
      const live = await createSession(daemon, { id: 'live', clock: 'realtime', tick: 600 });
      return (await live.step({ commands: [COUNT] })).tick;
    });
    await withDaemon(flags, async (daemon) => {
      await eventually(async () => (await daemon.metric('flipbook_session_ticks_total')) > 0);
      const live = await sessionAt(daemon, 'live').get('/state');
      assert.ok(live.tick > tick && countOf(live) === 1);
      await expectProblem(await sessionAt(daemon, 'fleeting').fetch(''), 404, 'not-found');
      const manual = sessionAt(daemon, 'manual');
      assert.equal((await manual.step({ key: 'first' })).tick, 90);
      const late = press('ann', { a: true }, { tick: 60 });
      const state = await manual.step({ commands: [late], ticks: 10 });
      assert.deepEqual([state.rewoundTo, countOf(state)], [60, 1]);
    });
  });

  test('outlives a restart in a large world too, whose snapshot is compressed', async () => {
    const flags = newStore();
    const box = { type: 'rectangle', width: 2, height: 2, body: { velocityX: 7.5 } };
    const document = { objects: Array(2000).fill(box) };
    const { hash } = await withDaemon(flags, async (daemon) =>
      (await createSession(daemon, { document, id: 'large' })).step({ ticks: 40 }, '?fields=x'));
    const frameMagic = Buffer.from('28b52ffd', 'hex');
    assert.ok(readFileSync(flags[1]).includes(frameMagic));
    await withDaemon(flags, async (daemon) => {
      assert.equal((await sessionAt(daemon, 'large').get('/state?fields=x')).hash, hash);
    });
  });

  test('is served by one daemon at a time, when two have the file open', () => {
    const flags = newStore();
    return withDaemon(flags, async (second) => {
      const first = await startDaemon(flags);
      const { id } = await createSession(first, { clock: 'realtime' });
      await sessionAt(first, id).step({ commands: [COUNT] });
      const refused = await sessionAt(second, id).tryStep({}).finally(() => first.kill());
      await expectProblem(refused, 503, 'unavailable');
      assert.equal(countOf(await sessionAt(second, id).step({ commands: [COUNT] })), 2);
    });
  });

  test('comes back when the session has left memory, durable or not', () =>
    withDaemon([], async (daemon) => {
      const sessions = await Promise.all([true, false].map((durable) => createSession(daemon, { durable })));
      for (let n = 0; n < 20; n++) await Promise.all(sessions.map((each) => each.step(nthStep(n))));
      while (await daemon.metric('flipbook_sessions')) await sleep(200);
      for (const session of sessions) {
        assert.equal((await session.step(nthStep(20))).hash, await undisturbedHash(daemon, 21));
      }
    }));

  test('is all that a full store keeps, and a deletion makes room again', () =>
    withDaemon([...newStore(), '--store-mb', 1], async (daemon) => {
      const ballast = await daemon.json('/v1/assets', 'x'.repeat(500000));
      const session = await createSession(daemon);
      const heavy = { commands: [COUNT, { do: 'emit', name: 'note', data: 'y'.repeat(50000) }] };
      let count = 0;
      let reply;
      while ((reply = await session.tryStep(heavy, '?objects=board')).ok) count = countOf(await reply.json());
      await expectProblem(reply, 507, 'store-full');
      const state = await session.get('/state');
      assert.deepEqual([countOf(state), state.tick], [count, count]);
      assert.ok(count > 3);

      await daemon.fetch(`/v1/assets/${ballast.id}`, { method: 'DELETE' });
      assert.equal(countOf(await session.step(heavy)), count + 1);
    }));

  test('takes no more memory as its log grows', () =>
    withDaemon(newStore(), async (daemon) => {
      const session = await createSession(daemon, { rollback: 200 });
      const client = await session.connect('?every=100&objects=board');
      const play = async (from, to) => {
        for (let n = from; n < to; n++) client.send(nthStep(n));
        await client.next(({ key }) => key === nthStep(to - 1).key);
        return daemon.metric('flipbook_memory_used_bytes');
      };
      const warm = await play(0, 1200);
      assert.ok(warm > 0);
      assert.ok((await play(1200, 4400)) - warm < 128 * 1024); // The log has grown by 500 KiB.
      await client.close();
      const past = await session.get('/state?tick=3000');
      const replay = await session.get('/replay');
      assert.equal(past.hash, (await daemon.json('/v1/state?tick=3000', replay)).hash);
    }));

  // These files are never made again: a new format adds one.
  for (const name of readdirSync(FIXTURES).filter((file) => /^format.*sqlite$/.test(file))) {
    const copy = () => {
      const flags = newStore();
      copyFileSync(join(FIXTURES, name), flags[1]);
      return flags;
    };
    const wanted = JSON.parse(readFileSync(join(FIXTURES, name.replace('sqlite', 'json')), 'utf8'));

    test(`is read from a store of ${name}`, () =>
      withDaemon(copy(), async (daemon) => {
        const asset = await daemon.fetch(`/v1/assets/${wanted.asset.id}`);
        assert.equal(await asset.text(), wanted.asset.text);
        assert.equal((await daemon.fetch(`/v1/documents/${wanted.document}/frame`)).status, 200);
        for (const [id, { tick, objects }] of Object.entries(wanted.sessions)) {
          const session = sessionAt(daemon, id);
          const state = await session.get(`/state?fields=${wanted.fields}${wanted.objects ? `&objects=${wanted.objects}` : ''}`);
          assert.deepEqual([state.tick, state.objects], [tick, objects]);
          assert.equal((await session.step({ key: wanted.key })).tick, tick);
          const replayed = await daemon.json(`/v1/state?tick=${tick + 60}`, await session.get('/replay'));
          assert.equal((await session.step({ ticks: 60 })).hash, replayed.hash);
        }
      }));
  }
});
