// Who is in a match: `join`, `disconnect` and `leave`, as commands and as the server logs them.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { withCluster } from '../support/cluster.mjs';
import { eventually, expectProblem, scratchFolder, startDaemon, withDaemon } from '../support/daemon.mjs';
import { createSession, press, sessionAt } from '../support/sessions.mjs';

/** @typedef {ReturnType<typeof sessionAt>} Session */

/** @param {number} linger */
const lobby = (linger) => ({
  presence: { linger },
  data: { joins: 0, leaves: 0 },
  rules: ['join', 'leave'].map((on) => ({ on, commands: [{ do: 'set', props: { [`data.${on}s`]: '+=1' } }] })),
});
/** @type {(client: any, ...commands: object[]) => Promise<any>} */
const ask = (client, ...commands) => (client.send({ commands }), client.next(({ type }) => type === 'ack' || type === 'error'));
/** @param {Session} session */
const annOf = async (session) => (await session.get('/state')).players.ann;
/** @param {Session} session */
const verbsOf = async (session) => (await session.get('/replay')).timeline.map((command) => command.do).filter((verb) => verb !== 'input');

/** @type {(daemon: any, session: Session) => Promise<void>} */
async function expectTrueReplay(daemon, session) {
  const { tick, hash } = await session.get('/state');
  assert.equal((await daemon.json(`/v1/state?tick=${tick}`, await session.get('/replay'))).hash, hash);
}

describe('presence', { concurrency: true, timeout: 240000 }, () => {
  let daemon;
  before(async () => (daemon = await startDaemon(['--max-objects', 5])));
  after(() => daemon.stop());

  test('follows the first and the last socket, and one who comes back in time joins once', async () => {
    const session = await createSession(daemon, { document: lobby(1e9) });
    const [one, two] = await Promise.all([1, 2].map(() => session.connect('?player=ann')));
    await ask(one, press('ann', {}, { axes: { x: 1 } }));
    await ask(two, press('ann', { a: true }, { axes: { y: -0.5 } }));
    await one.close();
    await eventually(async () => (await annOf(session)).axes.x === 0);
    assert.deepEqual(await annOf(session), { seq: null, keys: ['a'], axes: { x: 0, y: -0.5 }, connected: true });
    await two.close();
    await eventually(async () => !(await annOf(session)).connected);
    assert.deepEqual(await annOf(session), { seq: null, keys: [], axes: { x: 0, y: 0 }, connected: false });
    await session.connect('?player=ann');
    assert.deepEqual(await verbsOf(session), ['join', 'disconnect', 'join']);
    assert.deepEqual((await session.get('/state')).data, { joins: 1, leaves: 0 });
    await expectTrueReplay(daemon, session);
  });

  test('a socket that is refused for its query has not joined', async () => {
    const session = await createSession(daemon, { document: lobby(1e9) });
    for (const query of ['view=none', 'frames=true&width=16000&height=16000']) {
      await assert.rejects(session.connect(`?player=ann&${query}`), /4\d\d/);
    }
    assert.deepEqual(await verbsOf(session), []);
    const first = await (await session.connect('?player=ann')).next('state');
    assert.equal(first.players.ann.connected, true);
  });

  test('lingers in real time on a manual clock, and leaves a bot alone', async () => {
    const session = await createSession(daemon, { document: lobby(100) });
    await session.step({ commands: [{ do: 'join', player: 'bot' }] });
    const client = await session.connect('?player=ann');
    await ask(client, press('ann', { late: true }, { tick: 50 }));
    await client.close();
    await eventually(async () => !(await annOf(session)));
    const state = await session.step({ ticks: 60 });
    assert.deepEqual([Object.keys(state.players), state.data], [['bot'], { joins: 2, leaves: 1 }]);
    await expectTrueReplay(daemon, session);
  });

  test('begins in a fork with everyone disconnected', async () => {
    const session = await createSession(daemon, { document: lobby(100) });
    await ask(await session.connect('?player=ann'), press('ann', { a: true }));
    const { id, state } = await daemon.json('/v1/sessions', { fork: { session: session.id } });
    assert.deepEqual([state.players.ann.connected, state.players.ann.keys], [false, []]);
    const fork = sessionAt(daemon, id);
    await eventually(async () => !(await annOf(fork)));
    assert.deepEqual(await verbsOf(fork), ['join', 'disconnect', 'leave']);
    assert.equal((await annOf(session)).connected, true);
    await expectTrueReplay(daemon, fork);
  });

  test('a leave drops waiting inputs, unless its step fails, and no input goes back past it', async () => {
    const session = await createSession(daemon, { document: {}, rollback: 1000 });
    const leave = (player, more = {}) => ({ do: 'leave', player, ...more });
    const reader = await session.connect();
    await session.step({ commands: ['ann', 'bob'].flatMap((name) => [press(name, {}), press(name, { late: true }, { tick: 9 })]) });
    const flood = Array(6).fill({ do: 'spawn', object: { type: 'circle' }, tick: 12 });
    await expectProblem(await session.tryStep({ commands: [leave('bob'), ...flood], ticks: 20 }), 422, 'over-limit');
    const commands = [press('cat', { late: true }, { tick: 9 }), leave('cat'), leave('ann', { tick: 4 })];
    const step = { key: 1, commands, ticks: 10 };
    const state = await session.step(step);
    assert.deepEqual(state.players, { bob: { seq: null, keys: ['late'] } });
    assert.deepEqual(await session.step(step), state);
    assert.equal((await reader.next(({ tick }) => tick === 11)).hash, state.hash);
    const late = await session.step({ commands: [press('ann', { a: true }, { tick: 2 })], ticks: 0 });
    assert.deepEqual([late.rewoundTo, late.appliedAt], [4, 4]);
    await expectTrueReplay(daemon, session);
  });

  test("closing the socket of one who has left does not bring their entry back", async () => {
    const session = await createSession(daemon, { document: {} });
    const [ann, bob] = await Promise.all(['ann', 'bob'].map((name) => session.connect(`?player=${name}`)));
    await Promise.all([ask(ann, press('ann', { a: true })), ask(bob, press('bob', { b: true }))]);
    await session.step({ commands: [{ do: 'leave', player: 'ann' }] });
    await ann.close();
    await bob.close();
    await eventually(async () => !(await session.get('/state')).players.bob.keys.length);
    assert.equal(await annOf(session), undefined);
  });

  test("a message is never back-dated, and the new input is within a player's limits", async () => {
    const session = await createSession(daemon, { document: {}, rollback: 1000 });
    await session.step({ ticks: 10 });
    const client = await session.connect('?player=ann');
    const ack = await ask(client, { do: 'input', message: 'buy', tick: 5 });
    assert.deepEqual([ack.rewoundTo, ack.appliedAt], [undefined, 10]);
    const refusal = async (command) => (await ask(client, command)).error.detail;
    assert.match(await refusal({ do: 'input', axes: { ['x'.repeat(65)]: 1 } }), /--max-key-name-bytes/);
    assert.match(await refusal({ do: 'input', message: 'x'.repeat(1023) }), /1025 bytes/);
    assert.match(await refusal({ do: 'leave' }), /only "input"/);
  });

  test('goes on after a crash', async () => {
    const flags = ['--store', join(scratchFolder(), 'store.sqlite')];
    const crashing = await startDaemon(flags);
    await (await createSession(crashing, { id: 'match', document: lobby(300) })).connect('?player=ann');
    await crashing.kill();
    await withDaemon(flags, async (next) => {
      const session = sessionAt(next, 'match');
      assert.notEqual((await annOf(session))?.connected, true);
      await eventually(async () => !(await annOf(session)));
      assert.deepEqual(await verbsOf(session), ['join', 'disconnect', 'leave']);
    });
  });

  test('a socket whose join cannot be stored leaves no player behind', async () => {
    const flags = ['--store', join(scratchFolder(), 'store.sqlite'), '--max-player-sockets', 1];
    const ballast = await withDaemon(flags, async (roomy) => {
      await createSession(roomy, { id: 'match', document: lobby(1e9) });
      return roomy.json('/v1/assets', 'x'.repeat(2 << 20));
    });
    await withDaemon([...flags, '--store-mb', 1], async (full) => {
      const session = sessionAt(full, 'match');
      await assert.rejects(session.connect('?player=ann'), /507/);
      await full.fetch(`/v1/assets/${ballast.id}`, { method: 'DELETE' });
      await session.step();
      assert.equal(await annOf(session), undefined);
      await session.connect('?player=ann');
      assert.deepEqual(await verbsOf(session), ['join']);
    });
  });

  test('counts the sockets on every node, also after a takeover', () =>
    withCluster(async ({ nodes }) => {
      const { id } = await createSession(nodes[0], { clock: 'realtime', document: lobby(0) });
      const [first, second, third] = nodes.map((node) => sessionAt(node, id));
      await first.connect('?player=bob&fps=1');
      const [old] = await Promise.all([second, third].map((at) => at.connect('?player=ann&fps=1')));
      await old.close();
      await nodes[0].kill();
      const players = () => second.get('/state').then((state) => state.players, () => ({ bob: true }));
      await eventually(async () => !(await players()).bob, 60000);
      assert.equal((await annOf(second)).connected, true);
      assert.deepEqual(await verbsOf(second), ['join', 'join', 'disconnect', 'leave']);
    }));
});
