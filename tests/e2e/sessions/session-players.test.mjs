// What one player, or one session, cannot do to the others.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { withCluster } from '../support/cluster.mjs';
import { eventually, expectProblem, scratchFolder, startDaemon, withDaemon } from '../support/daemon.mjs';
import { COUNT, countOf, createSession, press, sessionAt } from '../support/sessions.mjs';

const isAnswer = ({ type }) => type === 'ack' || type === 'error';
const ask = (client, ...commands) => (client.send({ commands }), client.next(isAnswer));
const keysOf = async (session, player = 'ann') => (await session.get('/state')).players[player].keys.join();
const untilKeys = (session, keys) => eventually(async () => (await keysOf(session)) === keys);

async function expectTrueReplay(daemon, session) {
  const { tick, hash } = await session.get('/state');
  assert.equal((await daemon.json(`/v1/state?tick=${tick}`, await session.get('/replay'))).hash, hash);
}

describe('a player', { timeout: 240000 }, () => {
  let daemon;
  before(async () => (daemon = await startDaemon(['--max-player-sockets', 2, '--max-waiting-inputs', 4, '--max-objects', 30])));
  after(() => daemon.stop());

  test('has only so many sockets, and the other players have theirs', async () => {
    const session = await createSession(daemon);
    const [first] = await Promise.all([1, 2].map(() => session.connect('?player=ann')));
    await assert.rejects(session.connect('?player=ann'), /429/);
    await session.connect('?player=bob');
    await first.close();
    await eventually(() => session.connect('?player=ann').catch(() => false));
    await session.delete();
  });

  test('is refused, by the name of the limit, for what no real client sends', async () => {
    const session = await createSession(daemon);
    const [one, two] = await Promise.all([1, 2].map(() => session.connect('?player=ann')));
    const refusal = async (...commands) => (await ask(one, ...commands)).error?.detail;
    assert.match(await refusal(press('ann', { ['k'.repeat(65)]: true })), /--max-key-name-bytes/);
    assert.match(await refusal(press('ann', {}, { tick: 601 })), /--max-input-ahead-ms/);
    assert.match(await refusal(press('ann', {}, { $comment: ' '.repeat(9000) })), /--max-player-bytes/);
    assert.match(await refusal(press('ann', {}, { tick: 9, $comment: ' '.repeat(2500) })), /--max-waiting-inputs/);
    assert.equal(await refusal(press('ann', { ['k'.repeat(64)]: true }, { tick: 600 })), undefined);
    assert.equal((await ask(two, ...Array(3).fill(press('ann', {}, { tick: 5 })))).type, 'ack');
    assert.match(await refusal(press('ann', {}, { tick: 5 })), /--max-waiting-inputs/);
    await session.step({ ticks: 5 });
    assert.equal(await refusal(press('ann', {}, { tick: 6 })), undefined);
    await session.delete();
  });

  test('has one allowance of messages for all their sockets', () =>
    withDaemon(['--max-message-rate', 1], async (slow) => {
      const session = await createSession(slow);
      const clients = await Promise.all(Array.from({ length: 8 }, () => session.connect('?player=ann')));
      const answers = await Promise.all(clients.map((client) => ask(client)));
      assert.match(answers.find(({ error }) => error).error.detail, /--max-message-rate/);
      assert.equal((await ask(await session.connect('?player=bob'))).type, 'ack');
    }));

  test("cannot push out the game server's keys, nor another player's", () =>
    withDaemon(['--max-message-rate', 9999], async (fast) => {
      const session = await createSession(fast, { durable: false });
      const [ann, bob] = await Promise.all(['ann', 'bob'].map((name) => session.connect(`?player=${name}&every=999`)));
      const tap = { key: 'once', commands: [press('bob', { b: true })] };
      await session.step({ key: 'prize', commands: [COUNT] });
      bob.send(tap);
      await ask(bob, press('bob', { b: false }));
      await bob.next(isAnswer);
      for (let key = 0; key < 1100; key++) ann.send({ key });
      await ann.next(({ key }) => key === 1099);
      bob.send(tap);
      await bob.next(isAnswer);
      assert.equal(countOf(await session.step({ key: 'prize', commands: [COUNT] })), 1);
      assert.deepEqual([countOf(await session.get('/state')), await keysOf(session, 'bob')], [1, '']);
    }));

  test('whose old socket closes keeps the keys of the new one, and only those', async () => {
    const session = await createSession(daemon);
    const [old, fresh] = await Promise.all([1, 2].map(() => session.connect('?player=ann')));
    await ask(old, press('ann', { both: true, stale: true }));
    await ask(fresh, press('ann', { both: true, fresh: true }));
    await old.close();
    await untilKeys(session, 'both,fresh');
    await fresh.close();
    await untilKeys(session, '');
    await expectTrueReplay(daemon, session);
  });

  test('who comes back is not undone by what the last socket left waiting', async () => {
    const session = await createSession(daemon);
    const old = await session.connect('?player=ann');
    await ask(old, press('ann', { now: true }), press('ann', { later: true }, { tick: 30 }));
    await old.close();
    await untilKeys(session, '');
    const fresh = await session.connect('?player=ann');
    await ask(fresh, press('ann', { back: true }));
    assert.deepEqual((await session.step({ ticks: 60 })).players.ann.keys, ['back']);
    assert.deepEqual((await fresh.next(({ tick }) => tick === 60)).players.ann.keys, ['back']);
    await expectTrueReplay(daemon, session);
    await session.delete();
  });

  const FLOOD = Array(31).fill({ do: 'spawn', object: { type: 'circle' } });
  const TRAP = { rules: [{ on: 'keydown', key: 'boom', commands: FLOOD }] };

  test('cannot stop a match with an input that waits, and then breaks its tick', async () => {
    const manual = await createSession(daemon, { document: TRAP });
    const client = await manual.connect('?player=ann');
    await ask(client, press('ann', { boom: true }, { tick: 5 }), press('ann', { fine: true }, { tick: 7 }));
    const state = await manual.step({ ticks: 10 });
    assert.deepEqual([state.tick, state.dropped, state.players.ann.keys], [10, 1, ['fine']]);
    assert.equal((await client.next(({ tick, type }) => type === 'state' && tick === 10)).hash, state.hash);
    await expectTrueReplay(daemon, manual);

    const live = await createSession(daemon, { document: TRAP, clock: 'realtime' });
    const { tick } = await live.step({ commands: [press('ann', { boom: true }, { at: 3000 })] });
    await eventually(async () => (await live.get()).tick > Math.max(tick, 180));
    await eventually(() => /has dropped a waiting \\"input\\" for tick 180/.test(daemon.log));
    await Promise.all([manual.delete(), live.delete()]);
  });

  test("a server's waiting command that breaks its tick is dropped when a step says so", async () => {
    const crowd = { do: 'spawn', object: { type: 'container', children: Array(25).fill({ type: 'circle' }) } };
    const commands = [crowd, { ...crowd, at: 2000 }];
    const manual = await createSession(daemon, { document: {} });
    await manual.step({ commands });
    assert.match((await expectProblem(await manual.tryStep({ ticks: 200 }), 422, 'over-limit')).detail, /"drop": true/);
    assert.equal((await manual.step({ ticks: 200, drop: true })).dropped, 1);
    await expectTrueReplay(daemon, manual);

    const live = await createSession(daemon, { document: {}, clock: 'realtime' });
    await live.step({ commands });
    assert.match((await eventually(async () => (await live.get()).error)).detail, /"drop": true/);
    await live.step({ drop: true });
    await eventually(async () => (await live.get()).tick > 120);
    await live.delete();
  });

  test('whose message is far too large is told so by the code 1009', async () => {
    const session = await createSession(daemon);
    for (let i = 0; i < 5; i++) {
      const client = await session.connect();
      client.send(' '.repeat(8 << 20));
      assert.equal(await client.closed, 1009);
    }
  });
});

describe('keys that came by a socket', { concurrency: true, timeout: 240000 }, () => {
  test('are released after a crash, unlike those that a server has sent', async () => {
    const flags = ['--store', join(scratchFolder(), 'store.sqlite')];
    const crashing = await startDaemon(flags);
    const session = await createSession(crashing, { id: 'match' });
    await session.step({ commands: [press('bob', { b: true })] });
    await ask(await session.connect('?player=ann'), press('ann', { a: true }));
    await crashing.kill();
    await withDaemon(flags, async (daemon) => {
      const again = sessionAt(daemon, 'match');
      assert.deepEqual([await keysOf(again, 'ann'), await keysOf(again, 'bob')], ['', 'b']);
    });
  });

  test('follow their sockets across nodes, and are released when a node dies', () =>
    withCluster(async ({ nodes }) => {
      const { id } = await createSession(nodes[0], { clock: 'realtime' });
      const [owner, second, third] = nodes.map((node) => sessionAt(node, id));
      await owner.connect('?fps=1');
      const [old, fresh] = await Promise.all([second, third].map((at) => at.connect('?player=ann&fps=1')));
      await ask(old, press('ann', { stale: true }));
      await ask(fresh, press('ann', { fresh: true }));
      await old.close();
      await untilKeys(owner, 'fresh');
      await nodes[2].kill();
      await untilKeys(owner, '');
    }));
});

test('with the memory full a clock says why it stands, and DELETE makes room', { timeout: 240000 }, () =>
  withDaemon(['--memory-mb', 24], async (daemon) => {
    const commands = Array(2000).fill({ do: 'spawn', object: { type: 'circle' } });
    const document = { rules: [{ on: 'timer', every: 10, commands }] };
    const bystander = await createSession(daemon, { document: {}, clock: 'realtime' });
    const leaky = await createSession(daemon, { document, clock: 'realtime' });
    assert.equal((await eventually(async () => (await leaky.get()).error, 120000)).code, 'memory-full');
    await eventually(() => daemon.log.includes(`the session ${leaky.id} stays at tick`));
    assert.equal((await leaky.delete()).status, 204);
    const { tick } = await bystander.get();
    await eventually(async () => (await bystander.get()).tick > tick);
  }));
