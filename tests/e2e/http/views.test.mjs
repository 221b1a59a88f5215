// Views, on every output. The property that they keep secrets is in tests/e2e/http/secrets.test.mjs.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { states } from '../support/cli.mjs';
import { bytesOf, collect, expectProblem, records, scratchFolder, startDaemon } from '../support/daemon.mjs';
import { connect, createSession, press } from '../support/sessions.mjs';

/** @param {string} target */
const sign = (target) => `${target}&sig=${createHmac('sha256', 'key').update(target).digest('hex')}`;

/** @type {(player: string, x: number) => object} */
const tank = (player, x) => ({
  ...{ id: player, type: 'rectangle', x, y: 50, width: 20, height: 20, interactive: true, body: {} },
  ...{ controller: { type: 'topDown', player }, data: { hp: 3, plan: `${player}'s` } },
});
const NEAR = 'own and math.abs(a.x - own.x) < 400';
const ARENA = {
  ...{ width: 200, height: 100, data: { round: 1, deck: [7] } },
  objects: [tank('ann', 1000), tank('bob', 1050), tank('cat', 3000)],
  views: {
    player: { if: NEAR, fields: ['x', 'data.hp'], ownFields: ['x', 'y', 'data'], data: ['round'], camera: { follow: 'own' } },
    plain: {},
    broken: { if: 'error("the secret of " .. a.id)' },
  },
};
const ANN = 'view=player&player=ann';

let daemon;
before(async () => (daemon = await startDaemon(['--signing-key', 'key'])));
after(() => daemon.stop());

test('a view gives the same state on every output, the socket and the command line', async () => {
  const [stored, session] = [await daemon.store(ARENA), await createSession(daemon, { document: ARENA })];
  const file = join(scratchFolder(), 'arena.json');
  writeFileSync(file, JSON.stringify(ARENA));
  const all = [
    await daemon.json(`/v1/state?${ANN}`, ARENA),
    ...(await Promise.all([stored, session.path].map((path) => daemon.json(sign(`${path}/state?${ANN}`))))),
    await daemon.json(`${stored}/states?toTick=1&${ANN}`),
    await (await connect(daemon.url + sign(`${session.path}/socket?${ANN}`))).next('state'),
    await session.step({ ticks: 0 }, `?${ANN}`),
    ...(await states([file, '--view', 'player', '--player', 'ann'])),
  ];
  for (const { hash, camera, data, objects } of all) {
    assert.deepEqual([hash, camera.scrollX, data], [undefined, 900, { round: 1 }]);
    assert.deepEqual(objects, { ann: { x: 1000, y: 50, data: { hp: 3, plan: "ann's" } }, bob: { x: 1050, data: { hp: 3 } } });
  }
});

test("by default a view has no data but the player's own, and a query only narrows it", async () => {
  const plain = await daemon.json('/v1/state?view=plain&player=ann', ARENA);
  assert.deepEqual([plain.data, plain.objects.cat.data, plain.objects.cat.x, plain.objects.ann.data.hp], [undefined, undefined, 3000, 3]);
  const narrow = await daemon.json(`/v1/state?${ANN}&fields=y,type,data.plan,data.deck&objects=ann,bob,cat,nobody`, ARENA);
  assert.deepEqual([narrow.data, narrow.objects], [{}, { ann: { y: 50, data: { plan: "ann's" } }, bob: { data: {} } }]);
  assert.deepEqual((await daemon.json('/v1/state?view=player', ARENA)).objects, {});
});

test('a signed link must name a view, whatever is in the cache, and each player has pictures of their own', async () => {
  const [stored, session] = [await daemon.store(ARENA), await createSession(daemon, { document: ARENA })];
  await bytesOf(daemon.fetch(`${stored}/frame.png?tick=0`));
  for (const target of [stored, session.path].flatMap((path) => ['frame.png?tick=0', 'state?tick=0', 'states?toTick=1', 'frames.gif?toTick=2'].map((rest) => `${path}/${rest}`))) {
    await expectProblem(await daemon.fetch(sign(target)), 403, 'forbidden');
  }
  await assert.rejects(connect(daemon.url + sign(`${session.path}/socket?player=ann`)), /403/);
  assert.match((await expectProblem(await daemon.fetch(`${stored}/state?view=playr`), 400, 'bad-parameter')).detail, /"player"/);
  const replies = await Promise.all(['', ANN, 'view=player&player=cat'].map((query) => daemon.fetch(`${stored}/frame.png?${query}`)));
  assert.equal(new Set(replies.map((reply) => reply.headers.get('ETag'))).size, 3);
  assert.equal(new Set((await Promise.all(replies.map(bytesOf))).map((bytes) => bytes.toString('hex'))).size, 3);
});

test('without a view too, an emit with `to` reaches only the links of those players', async () => {
  const stored = await daemon.store({ timeline: [{ tick: 1, do: 'emit', name: 'psst', to: 'ann' }] });
  const counts = ['player=ann', 'player=bob', 'players=all'].map(async (query) => (await daemon.json(sign(`${stored}/state?tick=1&${query}`))).events.length);
  assert.deepEqual(await Promise.all(counts), [1, 0, 0]);
});

test("of an error in a view's Lua, a signed link gets only the code and the pointer", async () => {
  const [stored, session] = [await daemon.store(ARENA), await createSession(daemon, { document: ARENA })];
  for (const target of [`${stored}/state`, `${stored}/frame.png`, `${session.path}/state`].map((path) => `${path}?view=broken`)) {
    assert.match(await (await daemon.fetch(target)).text(), /the secret of ann/);
    const problem = await expectProblem(await daemon.fetch(sign(target)), 422, 'bad-value');
    assert.equal(problem.errors[0].pointer, '/views/broken/if');
    assert.doesNotMatch(JSON.stringify(problem), /secret/);
  }
  assert.match(await (await session.tryStep({}, '?view=broken')).text(), /the secret of ann/);
});

test('an event needs all of its objects, and one that was destroyed goes by the state before', async () => {
  const move = (target, x) => ({ do: 'set', target, props: { x } });
  const swap = [move('bob', 3000), move('cat', 1050), { do: 'destroy', target: ['bob', 'cat'] }];
  const others = [press('bob', { a: true }), press('ann', { b: true }), { do: 'emit', name: 'psst', to: 'bob' }, { do: 'emit', name: 'hi', to: 'ann' }];
  const expected = ['destroy bob', 'keydown b', 'emit hi'];
  const told = ({ events }) => events.map((event) => `${event.type} ${event.a ?? event.key ?? event.name}`);
  const timeline = [...swap, ...others].map((command) => ({ ...command, tick: 2 }));
  const all = await collect(records(await daemon.fetch(`/v1/states?toTick=4&every=3&${ANN}`, { body: { ...ARENA, timeline } })));
  assert.deepEqual(told(all[1]), expected);
  assert.deepEqual(Object.keys(all[1].players), ['ann']);
  const session = await createSession(daemon, { document: ARENA });
  assert.deepEqual(told(await session.step({ commands: [...swap, ...others] }, `?${ANN}`)), expected);
});

test("a socket with a view fills in where its pointer is in the world, and the log has that", async () => {
  const session = await createSession(daemon, { document: ARENA });
  const client = await session.connect(`?${ANN}`);
  const point = (pointer) => (client.send({ commands: [{ do: 'input', pointer }] }), client.next('ack'));
  await point({ x: 150, y: 50, down: true });
  assert.equal((await session.get('/state')).events.at(-1).a, 'bob');
  await session.step({ commands: [{ do: 'set', target: 'ann', props: { x: 2000 } }] });
  await point({ down: false });
  await point({ x: 1, y: 2, worldX: 3, worldY: 4 });
  const { timeline } = await session.get('/replay');
  assert.deepEqual(timeline.flatMap(({ pointer }) => (pointer ? [[pointer.worldX, pointer.worldY]] : [])), [[1050, 50], [2050, 50], [3, 4]]);
});
