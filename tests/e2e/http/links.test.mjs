// What a signed link shows, and what it keeps from its holder.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { after, before, test } from 'node:test';
import { expectProblem, lines, startDaemon, withDaemon } from '../support/daemon.mjs';
import { connect, createSession, press } from '../support/sessions.mjs';

const sign = (target) => `${target}&sig=${createHmac('sha256', 'key').update(target).digest('hex')}`;

const DUEL = {
  objects: [
    { id: 'ann', type: 'circle', data: { hp: 3, role: 'spy', bag: { gold: 2, map: 'X' }, 'a.b': 1, a: { b: 2 } } },
    { id: 'bob', type: 'circle', data: { role: 'cook' } },
  ],
};
const MOVES = [
  press('bob', { Rock: true }, { pointer: { x: 5, y: 6, down: true } }),
  press('ann', { Paper: true }),
  press('cat', { Scissors: true }),
];

let daemon;
before(async () => (daemon = await startDaemon(['--signing-key', 'key'])));
after(() => daemon.stop());

/** The first `count` states of an event stream that is resumed after `id`. */
async function resume(link, id, count = 1) {
  const states = [];
  const reply = await daemon.fetch(link, { headers: id === undefined ? {} : { 'Last-Event-ID': id } });
  for await (const line of lines(reply)) {
    if (line.startsWith('data: ') && states.push(JSON.parse(line.slice(6))) === count) break;
  }
  return states;
}

test("a link shows only its own player's input, on every output, unless it says players=all", async () => {
  const session = await createSession(daemon, { document: DUEL });
  await session.step({ commands: MOVES, ticks: 0 });
  const stored = await daemon.store({ ...DUEL, timeline: MOVES.map((move) => ({ ...move, tick: 0 })) });
  const readers = [session.path, stored].flatMap((path) => [
    (query) => daemon.json(sign(`${path}/state?${query}`)),
    (query) => daemon.json(sign(`${path}/states?fromTick=0&toTick=1&${query}`)),
    async (query) => (await resume(sign(`${path}/states.sse?${query}`)))[0],
  ]);
  await daemon.json(`${stored}/state`); // The whole state is in the cache.
  readers.push(async (query) => {
    const client = await connect(daemon.url + sign(`${session.path}/socket?${query}`));
    return client.next('state');
  });
  const seen = (state) => [Object.keys(state.players).sort(), [...new Set(state.events.flatMap((e) => e.player ?? []))].sort()];
  for (const read of readers) {
    const own = await read('player=ann');
    assert.deepEqual(seen(own), [['ann'], ['ann']]);
    assert.deepEqual(own.players.ann.keys, ['Paper']);
    assert.equal(own.hash, undefined);
    assert.deepEqual(seen(await read('_=watcher')), [[], []]);
    const all = await read('players=all');
    assert.deepEqual(seen(all), [['ann', 'bob', 'cat'], ['ann', 'bob', 'cat']]);
    assert.match(all.hash, /^[0-9a-f]{16}$/);
  }
});

test('a link that narrows the state gets no hash, though the cache has one', async () => {
  const stored = await daemon.store(DUEL);
  for (const query of ['objects=ann&players=all', 'fields=x&players=all']) {
    assert.ok((await daemon.json(`${stored}/state?${query}`)).hash);
    assert.equal((await daemon.json(sign(`${stored}/state?${query}`))).hash, undefined);
  }
  assert.ok((await daemon.json(sign(`${stored}/state?tick=0`))).hash, 'there is no player to hide');
});

test('fields that name members of data show those alone', async () => {
  const objects = async (fields) => (await daemon.json(`/v1/state?fields=${fields}`, DUEL)).objects;
  assert.deepEqual(await objects('data.hp'), { ann: { data: { hp: 3 } }, bob: { data: {} } });
  assert.deepEqual((await objects('x,data.bag.gold,data.hp')).ann, { x: 0, data: { hp: 3, bag: { gold: 2 } } });
  assert.deepEqual((await objects('data.bag,data.bag.gold')).ann.data, { bag: { gold: 2, map: 'X' } });
  assert.deepEqual((await objects('data.a.b,data.hp.max,data.bag.none')).ann.data, { 'a.b': 1 });
  assert.deepEqual((await objects('data.hp,data')).ann.data, DUEL.objects[0].data);
});

test('Last-Event-ID takes a live link back by 30 s at most', async () => {
  const session = await createSession(daemon, { document: {} });
  await session.step({ ticks: 3600 });
  const target = `${session.path}/states.sse?fields=x`;
  assert.equal((await resume(sign(target), 3000))[0].tick, 3001);
  assert.equal((await resume(sign(target), 0))[0].tick, 1801);
  assert.equal((await resume(target, 0))[0].tick, 1, 'a request that is not signed may read anything');
});

test('Last-Event-ID resumes a link that runs behind, and does not skip its delay', async () => {
  const session = await createSession(daemon, { document: {} });
  await session.step({ ticks: 36000 });
  for (const path of [session.path, await daemon.store({})]) {
    const began = Date.now();
    const reach = () => 600 + Math.ceil(((Date.now() - began + 1) * 60) / 1000);
    const link = sign(`${path}/states.sse?fromTick=600&every=6`);
    const { tick } = (await resume(link, undefined, 3)).at(-1);
    const [next] = await resume(link, tick);
    assert.ok(next.tick > tick && next.rewoundTo === undefined, JSON.stringify(next));
    for (const id of [600, 35000, 35000, 35000]) {
      const states = await resume(link, id, 2);
      assert.ok(states[1].tick <= reach(), `${states[1].tick} after ${id}`);
      assert.equal('rewoundTo' in states[0], id > 600);
    }
  }
});

test('Flipbook-Tick is the tick at which a link really resumes', async () => {
  const link = sign(`${await daemon.store({})}/states.sse?fromTick=900&every=6`); // No other test has opened it.
  const reply = await daemon.fetch(link, { headers: { 'Last-Event-ID': '35000' } });
  await reply.body.cancel();
  assert.equal(reply.headers.get('Flipbook-Tick'), '906');
});

test("a socket's subprotocol does not skip a link's delay either", async () => {
  const session = await createSession(daemon, { document: {} });
  await session.step({ ticks: 36000 });
  const began = Date.now();
  const query = sign(`${session.path}/socket?fromTick=600&every=6`).slice(`${session.path}/socket`.length);
  for (const after of [35000, 600]) {
    const client = await session.connect(query, [`flipbook.after.${after}`]);
    const { tick } = await client.next('state');
    assert.ok(tick <= 600 + Math.ceil(((Date.now() - began + 1) * 60) / 1000), `${tick} after ${after}`);
    await client.close();
  }
});

test('a link that began live is resumed live', async () => {
  const session = await createSession(daemon, { document: {} });
  const link = sign(`${session.path}/states.sse?fromTick=0`);
  await resume(link);
  await session.step({ ticks: 6000 });
  assert.equal((await resume(link, 5000))[0].tick, 5001);
});

test('an expiry in milliseconds is refused', async () => {
  const reply = await daemon.fetch(sign(`${await daemon.store({})}/frame?expires=${Date.now() + 60000}`));
  assert.match((await expectProblem(reply, 400, 'bad-parameter')).detail, /milliseconds/);
});

test("a session's info and replay, and the lists, are kept by no cache", async () => {
  const { path } = await createSession(daemon);
  for (const target of [path, `${path}/replay`, `${path}/state`, '/v1/sessions', '/v1/documents', '/v1/nothing']) {
    assert.equal((await daemon.fetch(target)).headers.get('cache-control'), 'no-store', target);
  }
});

test("a spectator's link cannot take the streams that players need", () =>
  withDaemon(['--signing-key', 'key', '--max-streams', 4], async (small) => {
    const { path } = await createSession(small);
    const watch = () => small.fetch(sign(`${path}/states?fps=1`));
    const watching = await Promise.all([watch(), watch(), watch()]);
    assert.match((await expectProblem(await watch(), 429, 'busy')).detail, /--max-streams/);
    await connect(small.url + sign(`${path}/socket?player=ann`));
    await Promise.all(watching.map(({ body }) => body.cancel()));
  }));
