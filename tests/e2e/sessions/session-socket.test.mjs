import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, expectProblem, startDaemon, withDaemon } from '../support/daemon.mjs';
import { COUNT, connect, countOf, createSession, press, sessionAt } from '../support/sessions.mjs';

const KEY = 'a signing key for the tests';
const isAnswer = ({ type }) => type === 'ack' || type === 'error';

describe("a session's socket", { timeout: 240000 }, () => {
  let daemon;
  const flags = ['--signing-key', KEY, '--max-message-bytes', 2000, '--max-message-rate', 20];
  before(async () => (daemon = await startDaemon(flags)));
  after(() => daemon.stop());

  function signedLink(session, query) {
    const target = `${session.path}/socket?${query}`;
    return `${daemon.url}${target}&sig=${createHmac('sha256', KEY).update(target).digest('hex')}`;
  }

  const connectSigned = (session, query) => connect(signedLink(session, query), { origin: 'https://game.example' });

  test('it takes steps in order, answers each with its key, and sends every state', async () => {
    const session = await createSession(daemon, { rollback: 1000 });
    const client = await session.connect('?objects=board');
    assert.equal((await client.next('state')).tick, 0);
    for (let key = 0; key < 200; key++) client.send({ key, commands: [COUNT] });
    client.send({ key: 3, commands: [COUNT] });
    client.send({ key: 'bad', commands: [{ do: 'jump' }] });
    client.send('not JSON');
    client.send({ key: 'late', commands: [press('ann', { a: true }, { tick: 190 }), { ...COUNT, tick: 1 }] });
    await client.next(({ key }) => key === 'late');
    await session.delete();
    await client.next('end');
    assert.equal(await client.closed, 1000);

    const answers = client.seen.filter(isAnswer);
    const acks = Array.from({ length: 200 }, (_, key) => ({ type: 'ack', key, tick: key + 1 }));
    assert.deepEqual(answers.slice(0, 201), [...acks, acks[3]]);
    const [bad, unreadable, late] = answers.slice(201);
    assert.deepEqual([bad.key, bad.error.errors[0].pointer], ['bad', '/commands/0/do']);
    assert.equal(unreadable.error.code, 'bad-syntax');
    assert.deepEqual(late, { type: 'ack', key: 'late', tick: 201, rewoundTo: 190, appliedAt: 200 });
    const states = client.seen.filter(({ type }) => type === 'state');
    assert.deepEqual(states.map(({ tick }) => tick), [...Array(202).keys()]);
    assert.equal(countOf(states.at(-1)), 201);
  });

  test("one player's key is never taken for another's", async () => {
    const session = await createSession(daemon);
    for (const [player, key] of [['1', 11], ['11', 1]]) {
      const client = await session.connect(`?player=${player}`);
      client.send({ key, commands: [{ do: 'input', seq: 5 }] });
      await client.next('ack');
      assert.equal((await session.get('/state')).players[player].seq, 5);
    }
    assert.equal((await session.step({ key: 111, ticks: 5 })).tick, 5);
    await session.delete();
  });

  test('a key that was sent for a later tick does not outlast its socket', async () => {
    const session = await createSession(daemon);
    const client = await session.connect('?player=ann');
    client.send({ commands: [press('ann', { a: true }), press('ann', { ArrowRight: true }, { tick: 6 })] });
    await client.next('ack');
    await client.close();
    await eventually(async () => (await session.get('/state')).players.ann.keys.length === 0);
    const state = await session.step({ ticks: 20 });
    assert.deepEqual(state.players.ann.keys, []);
    assert.equal(state.hash, (await daemon.json('/v1/state?tick=20', await session.get('/replay'))).hash);
  });

  test('the last events reach a reader before the end', async () => {
    for (const [query, ticks] of [['', 0], ['?every=10', 3]]) {
      const session = await createSession(daemon);
      const client = await session.connect(query);
      await client.next('state');
      await session.step({ ticks, commands: [{ do: 'emit', name: 'over' }] });
      await session.delete();
      await client.next('end');
      assert.deepEqual(client.seen.slice(1, -1).map(({ tick, events }) => [tick, events[0].name]), [[ticks, 'over']]);
    }
  });

  test('a rollback that no state has told of is told before the end', async () => {
    const session = await createSession(daemon, { rollback: 500, document: {} });
    const client = await session.connect('?every=10');
    await session.step({ ticks: 13 });
    await client.next(({ tick }) => tick === 10);
    await session.step({ ticks: 0, commands: [press('ann', {}, { tick: 4 })] });
    await session.delete();
    await client.next('end');
    const { tick, rewoundTo, events } = client.seen.at(-2);
    assert.deepEqual({ tick, rewoundTo, events }, { tick: 13, rewoundTo: 4, events: [] });
  });

  test('with frames, each state is followed by its picture', async () => {
    const session = await createSession(daemon);
    const client = await session.connect('?frames=true&scale=2');
    const { bytes } = await client.next('picture');
    assert.deepEqual([bytes.toString('latin1', 1, 4), bytes.readUInt32BE(16)], ['PNG', 640]);
    assert.deepEqual(client.seen.map(({ type }) => type), ['state', 'picture']);
    await client.close();
  });

  test("a player's takes only that player's input, and lets go of the keys on leaving", async () => {
    const session = await createSession(daemon, { clock: 'realtime' });
    const [ann, bob] = await Promise.all(['ann', 'bob'].map((name) => connectSigned(session, `player=${name}&players=all`)));
    for (const client of [ann, bob]) {
      client.send({ key: 1, commands: [{ do: 'input', keys: { ArrowLeft: true }, seq: 8 }] });
      assert.equal((await client.next(isAnswer)).type, 'ack');
    }
    const { players } = await ann.next((message) => message.players?.bob);
    assert.deepEqual(players.ann, { seq: 8, keys: ['ArrowLeft'] });
    for (const command of [COUNT, press('bob', { ArrowUp: true }), 'input']) {
      ann.send({ commands: [command] });
      assert.equal((await ann.next(isAnswer)).error.status, 403);
    }
    ann.socket.terminate();
    const left = await bob.next((message) => message.players?.ann?.keys.length === 0);
    assert.deepEqual(left.players.bob.keys, ['ArrowLeft']);
    await bob.close();
    await session.delete();
  });

  test('a player cannot move a manual clock, nor send faster than the limit', async () => {
    const session = await createSession(daemon);
    const client = await session.connect('?player=ann');
    client.send({ ticks: 1 });
    assert.equal((await client.next(isAnswer)).error.status, 403);
    for (let key = 0; key < 400; key++) client.send({ key });
    await client.next(({ key }) => key === 399);
    const answers = client.seen.filter(({ key }) => key !== undefined);
    assert.ok(answers.slice(0, 19).every(({ type, tick }) => type === 'ack' && tick === 0));
    assert.match(answers.find(({ error }) => error).error.detail, /--max-message-rate/);
    await client.close();
  });

  test('a signed one without a player only watches, until its link expires', async () => {
    const session = await createSession(daemon);
    const client = await connectSigned(session, `expires=${Math.floor(Date.now() / 1000) + 2}`);
    client.send({ key: 'try', commands: [COUNT] });
    const { key, error } = await client.next(isAnswer);
    assert.deepEqual([key, error.status], ['try', 403]);
    await client.next('end');
    assert.equal((await session.get()).tick, 0);
  });

  test('a link that expires while its request is under way is a 403, and never taken for a session that has gone', async () => {
    const session = await createSession(daemon), expires = Math.floor(Date.now() / 1000) + 1;
    const link = signedLink(session, `expires=${expires}`);
    await sleep(Math.max(0, expires * 1000 - Date.now() - 50));
    const firstOtherStatus = async () => {
      for (;;) {
        const response = await fetch(link);
        await response.arrayBuffer();
        if (response.status !== 400) return response.status; // While the link holds, it only lacks an upgrade.
      }
    };
    assert.deepEqual(await Promise.all(Array.from({ length: 8 }, firstOtherStatus)), Array(8).fill(403));
  });

  test('a message at the limit is read, and one over it closes the socket', async () => {
    const client = await (await createSession(daemon)).connect();
    client.send('{}'.padEnd(2000));
    await client.next('ack');
    client.send('{}'.padEnd(2001));
    assert.equal(await client.closed, 1009);
  });

  test('what cannot be upgraded is refused over HTTP', async () => {
    const session = await createSession(daemon);
    await expectProblem(await session.fetch('/socket'), 400, 'bad-request');
    await assert.rejects(sessionAt(daemon, 'nobody').connect(), /404/);
    await assert.rejects(session.connect('?fps=fast'), /400/);
    await assert.rejects(session.connect('', { protocolVersion: 8 }), /400/);
    await assert.rejects(session.connect('', { origin: 'https://game.example' }), /403/);
  });

  test('a reader that has stalled is dropped, and a drain says goodbye to the rest', async () => {
    let client;
    await withDaemon(['--max-wait-ms', 500, '--max-streams', 2], async (strict) => {
      const session = await createSession(strict, { clock: 'realtime' });
      const stalled = await session.connect();
      client = await session.connect('?player=ann');
      await assert.rejects(session.connect(), /429/);
      stalled.socket.pause();
      await eventually(async () => (await strict.metric('flipbook_streams')) === 1);
      stalled.socket.terminate();
    });
    assert.equal((await client.next('error')).error.status, 503);
    assert.equal(await client.closed, 1001);
  });
});
