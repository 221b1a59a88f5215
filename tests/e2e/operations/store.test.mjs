// The store and its disk: what is synced, and what still works when there is no room.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, expectProblem, scratchFolder, startDaemon, withDaemon } from '../support/daemon.mjs';

const PAID = { commands: [{ do: 'emit', name: 'paid' }] };
const COUNT = 40;

/**
 * Runs `use` with a daemon under strace, and a function that repeats some work and counts its syncs:
 * the `total`, the `fewest` that one turn took, and how many turns took a `single` one.
 * @param {string[]} flags
 * @param {(daemon: any, syncsOf: (work: (n: number) => Promise<unknown>) => Promise<{total: number, fewest: number, single: number}>) => Promise<void>} use
 */
function withSyncsCounted(flags, use) {
  const folder = scratchFolder();
  const calls = join(folder, 'calls');
  const wrap = ['strace', '-D', '-f', '-qq', '--seccomp-bpf', '-o', calls, '-e', 'trace=fsync,fdatasync'];
  const syncs = () => readFileSync(calls, 'utf8').split('sync(').length;
  const syncsOf = async (work) => {
    const counts = [];
    for (let n = 0; n < COUNT; n++) {
      const before = syncs();
      await work(n);
      counts.push(syncs() - before);
    }
    const single = counts.filter((count) => count === 1).length;
    return { total: counts.reduce((a, b) => a + b), fewest: Math.min(...counts), single };
  };
  return withDaemon(['--store', join(folder, 'store'), ...flags], (daemon) => use(daemon, syncsOf), { wrap });
}

/** @type {(daemon: any, path: string) => Promise<void>} */
const remove = async (daemon, path) => assert.equal((await daemon.fetch(path, { method: 'DELETE' })).status, 204);

/** @type {(daemon: any, durable: boolean) => Record<string, (n: number) => Promise<unknown>>} */
const sessionChanges = (daemon, durable) => ({
  create: (n) => daemon.json('/v1/sessions', { id: `s${n}`, document: {}, durable }),
  step: () => daemon.json('/v1/sessions/s0/step', PAID),
  delete: (n) => remove(daemon, `/v1/sessions/s${n}`),
});

test('each durable change is synced before it is acknowledged, and steps that arrive together share a sync', () =>
  withSyncsCounted([], async (daemon, syncsOf) => {
    const paths = [];
    const changes = {
      ...sessionChanges(daemon, true),
      document: async (n) => paths.push(await daemon.store({ width: n + 1 })),
      unstore: (n) => remove(daemon, paths[n]),
      asset: (n) => daemon.json('/v1/assets', `asset ${n}`),
    };
    for (const [name, change] of Object.entries(changes)) {
      const { total, fewest } = await syncsOf(change);
      assert.ok(fewest === 1 && total < 1.5 * COUNT, `${name}: ${total} syncs, ${fewest} at the fewest`);
    }
    const ids = Array.from({ length: 16 }, (_, n) => n);
    await Promise.all(ids.map(changes.create));
    const shared = await syncsOf(() => Promise.all(ids.map((n) => daemon.json(`/v1/sessions/s${n}/step`, PAID))));
    assert.ok(shared.fewest >= 1 && shared.total < ids.length * COUNT, `side by side: ${JSON.stringify(shared)}`);
    const steps = ids.map((n) => ({ session: `s${n}`, ...PAID }));
    const batched = await syncsOf(() => daemon.json('/v1/steps', { steps }));
    // On a busy machine some batches outlast the journal's 10 ms of waiting, and take several commits.
    assert.ok(batched.fewest === 1 && batched.single >= COUNT / 4, `batched: ${JSON.stringify(batched)}`);
  }));

for (const [what, flags, durable] of [
  ['a session that is not durable', [], false],
  ['a relaxed store', ['--store-sync', 'relaxed'], true],
]) {
  test(`${what} waits for no sync`, () =>
    withSyncsCounted(flags, async (daemon, syncsOf) => {
      for (const [name, change] of Object.entries(sessionChanges(daemon, durable))) {
        const { total } = await syncsOf(change);
        assert.ok(total < COUNT / 2, `${name}: ${total} syncs`);
      }
    }));
}

test('on a full disk all can be read and deleted, also after a crash, and room heals it', async () => {
  const flags = ['--quiet', '--store', join(scratchFolder(), 'store')];
  const start = () => startDaemon(flags, { wrap: ['prlimit', `--fsize=${1 << 20}:`] });
  const isReady = async () => (await daemon.fetch('/readyz')).ok;
  const fill = async (id) => {
    await daemon.json('/v1/sessions', { id, document: { objects: [{ id: 'a', type: 'circle' }] } });
    for (let steps = 0; ; steps++) {
      const commands = [{ do: 'set', target: 'a', props: { 'data.noise': randomBytes(4000).toString('hex') } }];
      const reply = await daemon.fetch(`/v1/sessions/${id}/step`, { body: { commands } });
      if (!reply.ok) return expectProblem(reply, 507, 'store-full').then(() => steps);
      await reply.text();
    }
  };
  let daemon = await start();
  const document = await daemon.store({ width: 8, height: 8 });
  const steps = await fill('first');
  assert.ok(steps > 50, `${steps} steps`);
  assert.match((await expectProblem(await daemon.fetch('/readyz'), 503, 'unavailable')).detail, /disk is full/);
  await eventually(() => /disk is full/.test(daemon.log));

  await daemon.kill();
  daemon = await start();
  assert.equal(await daemon.metric('flipbook_store_disk_full'), 1);
  assert.equal((await daemon.json('/v1/sessions/first/state')).tick, steps);
  assert.equal((await daemon.json('/v1/sessions/first/replay')).timeline.length, steps);
  assert.equal((await daemon.fetch(`${document}/frame`)).status, 200);
  await remove(daemon, '/v1/sessions/first');
  assert.ok(await isReady());

  assert.ok((await fill('second')) > 50);
  execFileSync('prlimit', ['--pid', `${daemon.child.pid}`, `--fsize=${1 << 24}:`]);
  await eventually(isReady);
  await daemon.json('/v1/sessions/second/step', PAID);
  await daemon.stop();
  assert.match(daemon.log, /has room again/);
});
