import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { withCluster } from '../support/cluster.mjs';
import { collect, eventually, expectProblem, records } from '../support/daemon.mjs';
import { COUNT, GAME, countOf, createSession, nthStep, press } from '../support/sessions.mjs';
import { sessionAt, undisturbedHash } from '../support/sessions.mjs';

const LEASE_MS = 8000;
const TAKEOVER_MS = 15000;

/** Sends a step until it is acknowledged, as a client with a key may. */
async function insist(session, body) {
  const deadline = Date.now() + TAKEOVER_MS;
  for (; ; await sleep(100)) {
    assert.ok(Date.now() < deadline, 'no node has taken over');
    // HAProxy cuts the connection of a request that was with a node when that died.
    const reply = await session.tryStep(body).catch(() => null);
    if (reply?.ok) return reply.json();
    if (reply) assert.ok([502, 503].includes(reply.status), await reply.text());
  }
}

/** The node that applies the steps that `act` sends. */
async function whoSteps(nodes, act) {
  const count = () => Promise.all(nodes.map((node) => node.metric('flipbook_session_steps_total')));
  const before = await count();
  await act();
  return nodes[(await count()).findIndex((steps, i) => steps > before[i])];
}

describe('three nodes on one Redis', { concurrency: true, timeout: 240000 }, () => {
  test('any of them answers for any session', () =>
    withCluster(async ({ nodes, proxy }) => {
      const document = (await nodes[0].store(GAME)).split('/').at(-1);
      const { id } = await createSession(nodes[1], { document, rollback: 1000, durable: false });
      const [a, b, c] = nodes.map((node) => sessionAt(node, id));
      await a.step({ ticks: 0 });
      const stream = collect(records(await b.fetch('/states')));
      const client = await c.connect('?player=eve');
      let state;
      for (let n = 0; n < 30; n++) state = await [a, b, c][n % 3].step(nthStep(n));
      assert.equal(state.hash, await undisturbedHash(proxy, 30));
      assert.deepEqual(await a.step(nthStep(29)), state);
      assert.ok((await nodes[2].metric('flipbook_session_relayed_total')) >= 10);

      client.send({ key: 'late', commands: [press('eve', { a: true }, { tick: 50 })] });
      assert.deepEqual(await client.next('ack'), { type: 'ack', key: 'late', tick: 60, rewoundTo: 50 });
      const drawn = await b.step({}, '?frame=rgba&width=32&objects=ann');
      const frame = await (await c.fetch('/frame?format=rgba&width=32')).arrayBuffer();
      assert.equal(drawn.picture.base64, Buffer.from(frame).toString('base64'));
      assert.equal((await client.next(({ tick }) => tick === 61)).hash, drawn.hash);
      const problem = await expectProblem(await c.tryStep({ commands: [{ do: 'x' }] }), 422, 'bad-value');
      assert.equal(problem.errors[0].pointer, '/commands/0/do');
      for (const rest of ['', '/replay', '/state?tick=7']) assert.deepEqual(await c.get(rest), await a.get(rest));

      assert.equal((await c.delete()).status, 204);
      await client.next('end');
      assert.deepEqual((await stream).map(({ tick }) => tick), [...Array(62).keys()]);
      await expectProblem(await b.fetch(''), 404, 'not-found');
      await createSession(nodes[2], { id, document: {} });
      for (const session of [a, b, c]) assert.deepEqual((await session.get('/state')).objects, {});
    }));

  test('the last events of a deleted session reach the streams on every node', () =>
    withCluster(async ({ nodes: [owner, other] }) => {
      const names = Array.from({ length: 100 }, (_, n) => `note ${n}`);
      const session = await createSession(owner, { id: 'room', document: {} });
      await session.step({ ticks: 0 });
      const streams = [];
      for (const node of [owner, other]) {
        streams.push(records(await sessionAt(node, 'room').fetch('/states?every=1000')));
        await streams.at(-1).next();
      }
      for (const name of names) await session.step({ commands: [{ do: 'emit', name }] });
      await session.delete();
      const namesake = await createSession(owner, { id: 'room', document: {} });
      await namesake.step({ commands: [{ do: 'emit', name: 'another game' }] });
      for (const stream of streams) {
        assert.deepEqual((await collect(stream)).flatMap(({ events }) => events.map(({ name }) => name)), names);
      }
    }));

  test('a player who is back after a takeover keeps the keys that they press', () =>
    withCluster(async ({ nodes: [owner, other] }) => {
      const { id, step } = await createSession(owner, { clock: 'realtime' });
      await step({});
      const session = sessionAt(other, id);
      const hold = async (client, key) => {
        client.send({ commands: [press('ann', { [key]: true })] });
        await client.next('ack');
      };
      const old = await session.connect('?player=ann');
      await hold(old, 'a');
      await owner.kill();
      await sleep(500);
      await old.close();
      const back = await eventually(() => session.connect('?player=ann').catch(() => null));
      await hold(back, 'b');
      await sleep(1500); // The old socket would have tried its release again by now.
      assert.deepEqual((await session.get('/state')).players.ann.keys, ['b']);
      await back.close();
    }));

  test('when the owner is killed, another goes on with every acknowledged command', () =>
    withCluster(async ({ nodes, proxy }) => {
      const session = await createSession(proxy);
      const owner = await whoSteps(nodes, () => session.step(nthStep(0)));
      const live = await createSession(owner, { clock: 'realtime' });
      await live.step({ commands: [COUNT] });
      const watcher = nodes.find((node) => node !== owner);
      const stream = records(await sessionAt(watcher, live.id).fetch('/states?every=5'));
      await stream.next();

      let state;
      for (let n = 1; n < 80; n++) {
        const answer = insist(session, nthStep(n));
        if (n === 40) await owner.kill();
        state = await answer;
        assert.equal(countOf(state), n + 1);
      }
      assert.equal(state.hash, await undisturbedHash(watcher, 80));

      // The stream on another node has only paused.
      await insist(sessionAt(proxy, live.id), { key: 'after', commands: [COUNT] });
      for await (state of stream) if (countOf(state) === 2) break;
      assert.equal(countOf(state), 2);
    }));

  test('a stream that has seen ticks which died with their node is rewound to the true ones', () =>
    withCluster(async ({ nodes: [owner, watcher, heir] }) => {
      const note = (name) => ({ key: name, commands: [COUNT, { do: 'emit', name }] });
      const live = await createSession(owner, { clock: 'realtime', document: { ...GAME, tickRate: 250 } });
      await live.step({});
      const stream = records(await sessionAt(watcher, live.id).fetch('/states?every=5'));
      const seen = [];
      const readUntil = async (isWanted) => {
        do {
          const { value } = await stream.next();
          assert.ok(value?.objects, JSON.stringify(value));
          seen.push(value);
        } while (!isWanted(seen.at(-1)));
        return seen.at(-1);
      };
      // The clock is stored with this step, and not again for most of a second.
      const before = await live.step(note('before'));
      const last = await readUntil(({ tick }) => tick >= before.tick + 100);
      await owner.kill();

      // The watcher would go on from what it has seen, so it is kept from taking over.
      await sleep(LEASE_MS - 3000);
      watcher.child.kill('SIGSTOP');
      const after = await insist(sessionAt(heir, live.id), note('after'));
      watcher.child.kill('SIGCONT');

      const state = await readUntil((each) => countOf(each) === 2);
      if (after.tick < last.tick) assert.equal(state.rewoundTo, after.tick);
      const told = seen.flatMap(({ events }) => events).map(({ name, tick }) => [name, tick]);
      assert.deepEqual(told, [['before', before.tick], ['after', after.tick]]);
      assert.equal(state.hash, (await sessionAt(heir, live.id).get(`/state?tick=${state.tick}`)).hash);
      await stream.return();
    }));

  test('a node that was frozen cannot write what it believed', () =>
    withCluster(async ({ nodes: [frozen, other] }) => {
      const session = await createSession(frozen);
      for (let n = 0; n < 5; n++) await session.step(nthStep(n));
      frozen.child.kill('SIGSTOP');
      const waiting = insist(session, nthStep(9));
      const elsewhere = sessionAt(other, session.id);
      for (let n = 5; n < 9; n++) await insist(elsewhere, nthStep(n));
      frozen.child.kill('SIGCONT');

      const wanted = await undisturbedHash(other, 10);
      assert.equal((await waiting).hash, wanted);
      assert.equal((await elsewhere.get('/state')).hash, wanted);
      assert.match(frozen.log, /lease has lapsed/);
    }));

  test('without Redis they answer 503, and they recover when it is back', () =>
    withCluster(async (cluster) => {
      const { nodes, proxy } = cluster;
      const session = await createSession(proxy);
      for (let n = 0; n < 5; n++) await session.step(nthStep(n));
      await cluster.stopRedis();
      const refused = await session.tryStep(nthStep(5));
      assert.ok(refused.headers.has('retry-after'));
      await expectProblem(refused, 503, 'unavailable');
      await expectProblem(await proxy.fetch('/v1/documents', { body: GAME }), 503, 'unavailable');
      await eventually(async () => (await nodes[0].fetch('/readyz')).status === 503);
      const wanted = await undisturbedHash(proxy, 6);

      await cluster.startRedis();
      assert.equal((await insist(session, nthStep(5))).hash, wanted);
      for (const node of nodes) {
        assert.equal((await insist(sessionAt(node, session.id), nthStep(5))).hash, wanted);
      }
    }));

  test('a node that is stopped hands its sessions on at once', () =>
    withCluster(async ({ nodes: [leaving, staying] }) => {
      const session = await createSession(leaving, { clock: 'realtime', durable: false });
      const { tick } = await session.step({ commands: [COUNT] });
      await leaving.stop();
      const state = await sessionAt(staying, session.id).step({ commands: [COUNT] });
      assert.ok(state.tick >= tick && countOf(state) === 2);
    }));
});
