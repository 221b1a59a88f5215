// Deltas, rounding and compression, and the readers of a session who share them.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get } from 'node:http';
import { after, before, test } from 'node:test';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { collect, expectProblem, lines, records, startDaemon } from '../support/daemon.mjs';
import { GAME, PLAYERS, createSession, press } from '../support/sessions.mjs';

/** @typedef {Record<string, any>} State */

const DOT =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==';

let daemon;
before(async () => (daemon = await startDaemon(['--max-message-bytes', 20000])));
after(() => daemon.stop());

const isMap = (/** @type {unknown} */ value) => value?.constructor === Object;

/** RFC 7386. On nothing, it leaves out the members that are null. @returns {any} */
function merge(/** @type {any} */ target, /** @type {any} */ patch) {
  if (!isMap(patch)) return patch;
  const merged = isMap(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = merge(merged[key], value);
  }
  return merged;
}

/** The whole states that a stream of deltas stands for. @returns {State[]} */
function applyAll(/** @type {State[]} */ messages) {
  let world = {};
  return messages.map(({ delta, events, rewoundTo, ...patch }, i) => {
    assert.equal(delta, i ? true : undefined);
    world = merge(world, patch);
    return { ...world, events, ...(rewoundTo === undefined ? {} : { rewoundTo }) };
  });
}

/** The events that stand after every rollback. @returns {State[]} */
const eventsOf = (/** @type {State[]} */ states) =>
  states.reduce((all, { events, rewoundTo = Infinity }) => [...all.filter((e) => e.tick <= rewoundTo), ...events], []);

const worldOf = (/** @type {State} */ state) => ({ ...merge({}, state), events: [], rewoundTo: 0, type: '' });

/** An answer as it is on the wire. @returns {Promise<import('node:http').IncomingMessage>} */
const open = async (/** @type {string} */ path, headers = {}) => (await once(get(daemon.url + path, { headers }), 'response'))[0];

/** @returns {(bound: number) => number} */
const seeded = (/** @type {number} */ seed) => (bound) => (seed = (seed * 48271) % 2147483647) % bound;

const KEYS = ['a', 'b', 'c"}', 'é,\\', ''];

/** @returns {unknown} */
function randomJson(/** @type {(bound: number) => number} */ roll, depth = 0) {
  const many = () => Array.from({ length: roll(4) }, () => randomJson(roll, depth + 1));
  const map = () => Object.fromEntries(many().map((value) => [KEYS[roll(KEYS.length)], value]));
  const kinds = [map, map, map, many, () => null, () => roll(3) / 7, () => KEYS[roll(KEYS.length)]];
  return kinds[depth > 2 ? 4 + roll(3) : roll(kinds.length)]();
}

const { objects, rules, physics, ...rest } = GAME;
const TWO_SCENES = {
  ...rest,
  scenes: {
    field: { objects, rules, physics },
    menu: { objects: [{ id: 'note', type: 'text', text: 'paused' }] },
  },
};

const FIELDS = 'fields=x,y,text,data,parent,body.blocked,controller';

for (const seed of [1, 2]) {
  test(`deltas add up to the whole state through rollbacks, scenes and resumes: seed ${seed}`, async () => {
    const roll = seeded(seed * 7919);
    const session = await createSession(daemon, { document: TWO_SCENES, rollback: 500, durable: false });
    const path = `${session.path}/states?delta=true&${FIELDS}`;
    const stream = async (/** @type {string} */ query, headers = {}) => ({ reply: await daemon.fetch(path + query, { headers }) });
    const gather = async (/** @type {string} */ query, headers = {}) => ({ all: collect(records((await stream(query, headers)).reply)) });
    const everyTick = [await gather(''), await gather(''), await gather('', { 'accept-encoding': 'identity' })];
    const sparse = [await gather('&every=3'), await gather('&fps=25')];
    const socket = await session.connect(`?delta=true&${FIELDS}`);
    const truth = new Map([[0, await session.get(`/state?${FIELDS}`)]]);
    const late = [];
    let resumed;
    for (let tick = 0, scene = 'field'; tick < 90; tick++) {
      const commands = [];
      if (roll(2)) commands.push(press(PLAYERS[roll(4)], { ArrowRight: !roll(2) }, { tick: Math.max(0, tick - roll(9)) }));
      if (!roll(3)) commands.push({ do: 'spawn', object: { type: 'circle', id: `s${tick}`, group: 'junk', data: { v: randomJson(roll) } } });
      if (!roll(9)) commands.push({ do: 'destroy', target: 'junk', tick: tick + 1 });
      if (scene === 'field') commands.push({ do: 'set', target: 'ledge', props: { data: { v: randomJson(roll) } } });
      if (!roll(12)) commands.push({ do: 'goToScene', scene: (scene = scene === 'field' ? 'menu' : 'field') });
      const state = await session.step({ commands }, `?${FIELDS}`);
      truth.set(state.tick, state);
      await socket.next((message) => message.tick === state.tick); // So no later step changes its past.
      if (tick % 20 === 7) late.push(await gather('&every=3'));
      if (tick === 50) resumed = collect(lines((await stream('&format=sse', { 'last-event-id': '51' })).reply));
    }
    await session.delete();

    const told = applyAll(socket.seen);
    for (const state of told) assert.deepEqual(worldOf(state), worldOf(truth.get(state.tick)));
    assert.ok(told.some((state) => 'rewoundTo' in state));
    const sse = (await resumed).filter((line) => line.startsWith('data: ')).map((line) => JSON.parse(line.slice(6)));
    assert.equal(sse[0].tick, 52);
    assert.deepEqual(worldOf(applyAll(sse).at(-1)), worldOf(truth.get(90)));
    for (const reader of [...everyTick, ...sparse, ...late]) {
      const states = applyAll(await reader.all);
      // A reader that was a step behind has seen a tick after a rollback had changed it.
      const known = states.filter((state) => state.hash === truth.get(state.tick).hash);
      assert.ok(known.length > states.length / 2);
      for (const state of known) assert.deepEqual(worldOf(state), worldOf(truth.get(state.tick)));
      if (!late.includes(reader)) assert.deepEqual(eventsOf(states), eventsOf(told));
    }
  });
}

test('a reader who stalls holds up nobody, and misses no event', async () => {
  const grow = { on: 'tick', run: "data.n = data.n + 1; data.pad = string.rep('x', 40000) .. data.n" };
  const document = { data: { n: 0 }, rules: [grow, { on: 'timer', every: 100, commands: [{ do: 'emit', name: 'beat' }] }] };
  const session = await createSession(daemon, { document, durable: false });
  const [endless, range] = [`${session.path}/states?delta=true`, `${session.path}/states?toTick=301`];
  const stalled = [await open(endless), await open(range)];
  const eager = [endless, range].map(async (path) => records(await daemon.fetch(path, { headers: { 'accept-encoding': 'identity' } })));
  const [live, whole] = await Promise.all(eager);
  const all = collect(whole);
  const seen = [(await live.next()).value];
  for (let tick = 10; tick <= 300; tick += 10) {
    await session.step({ ticks: 10 }, '?fields=x');
    while (seen.at(-1).tick < tick) seen.push((await live.next()).value);
  }
  await session.delete();
  const [skipped, complete] = await Promise.all(stalled.map((body) => collect(records({ body }))));
  assert.deepEqual(complete, await all);
  assert.ok(skipped.length < complete.length);
  for (const states of [applyAll(skipped), applyAll(seen)]) {
    for (const state of states) assert.deepEqual(worldOf(state), worldOf(complete[state.tick]));
    assert.deepEqual(eventsOf(states), eventsOf(complete));
  }
});

test('readers of a session keep one world between them', async () => {
  const document = { objects: Array.from({ length: 2000 }, (_, i) => ({ id: `o${i}`, type: 'circle', body: { velocityX: 1 } })) };
  const session = await createSession(daemon, { document, durable: false });
  const readers = [];
  const weighWith = async (/** @type {number} */ count) => {
    while (readers.length < count) readers.push(await session.connect(`?objects=o${readers.length % 7}&fields=x`));
    for (let i = 0; i < 3; i++) {
      const { tick } = await session.step({}, '?objects=o1');
      await Promise.all(readers.map((reader) => reader.next((message) => message.tick === tick)));
    }
    return daemon.metric('flipbook_memory_used_bytes');
  };
  const [none, one, many] = [await weighWith(0), await weighWith(1), await weighWith(21)];
  assert.ok(many - one < 5 * (one - none), `${none}, ${one}, ${many}`);
  await session.delete();
});

test('precision rounds every number, and what rounds away is not sent', async () => {
  const data = { list: [0.25, -0.04, 1e21, null], deep: { n: -9.96, none: null } };
  const document = { objects: [{ id: 'a', type: 'circle', x: 1.04, rates: { x: 0.36 }, data }] };
  const reply = await daemon.fetch('/v1/states?toTick=3&delta=true&precision=1&fields=x,data', { body: document });
  const [first, second, third] = await collect(records(reply));
  assert.deepEqual(first.objects.a, { x: 1, data: { list: [0.3, 0, 1e21, null], deep: { n: -10 } } });
  assert.deepEqual(second, { tick: 1, delta: true, time: 16.7, hash: second.hash, events: [] });
  assert.deepEqual(third.objects, { a: { x: 1.1 } });
  assert.equal((await daemon.json('/v1/state?tick=1&precision=0', document)).time, 17);
  await expectProblem(await daemon.fetch('/v1/state?precision=16', { body: document }), 400, 'bad-parameter');
});

test('a gzipped stream can be read up to each state, and is a whole file at its end', async () => {
  const session = await createSession(daemon);
  const path = `${session.path}/states?toTick=20&format=sse`;
  const reply = await open(path, { 'accept-encoding': 'br, gzip;q=0.5' });
  assert.equal(reply.headers['content-encoding'], 'gzip');
  assert.match(reply.headers.vary, /Accept-Encoding/);
  const chunks = [];
  reply.on('data', (chunk) => chunks.push(chunk));
  const text = lines({ body: reply.pipe(createGunzip({ flush: constants.Z_SYNC_FLUSH })) });
  for (let tick = 0; tick < 20; tick++) {
    while (!(await text.next()).value.startsWith(`data: {"tick":${tick},`));
    await session.step();
  }
  await collect(text);
  const plain = await open(`${path}&fromTick=0`, { 'accept-encoding': 'gzip;q=0' });
  const [wanted, sent] = [Buffer.concat(await collect(plain)), Buffer.concat(chunks)];
  assert.deepEqual(gunzipSync(sent), wanted);
  assert.ok(sent.length < wanted.length / 20);
});

test('a gzipped stream that fails tells why before it is aborted', async () => {
  const session = await createSession(daemon);
  const reply = await open(`${session.path}/states?toTick=99`, { 'accept-encoding': 'gzip' });
  const chunks = [];
  const aborted = once(reply.on('data', (chunk) => chunks.push(chunk)), 'error');
  await session.delete();
  await aborted;
  const text = String(gunzipSync(Buffer.concat(chunks), { finishFlush: constants.Z_SYNC_FLUSH }));
  assert.equal(JSON.parse(text.trim().split('\n').at(-1)).error.code, 'gone');
});

test('a socket compresses on the terms that a client offers, and limits what a message inflates to', async () => {
  const session = await createSession(daemon);
  const offers = [
    [{}, 'permessage-deflate'],
    [{ serverNoContextTakeover: true, serverMaxWindowBits: 15 }, 'permessage-deflate'],
    [{ serverMaxWindowBits: 10 }, ''],
  ];
  for (const [offer, agreed] of offers) {
    const reader = await session.connect('', { perMessageDeflate: { ...offer, threshold: 0 } });
    assert.equal(reader.socket.extensions, agreed);
    for (let i = 0; i < 3; i++) {
      reader.send(`{"key": "k${agreed}${Object.keys(offer)}${i}"}`.padEnd(20000));
      const { tick } = await reader.next('ack');
      const isWanted = (/** @type {State} */ message) => message.type === 'state' && message.tick === tick;
      const state = reader.seen.find(isWanted) ?? (await reader.next(isWanted));
      assert.deepEqual(worldOf(state), worldOf(await session.get('/state')));
    }
    reader.send('{}'.padEnd(20001));
    assert.equal(await reader.closed, 1009);
  }
  const reader = await session.connect('', { perMessageDeflate: { threshold: 0 } });
  reader.socket.send(Buffer.from([0x22, 0xff, 0x22]), { binary: false });
  assert.equal(await reader.closed, 1007);
});

test('a state has enough to draw a world', async () => {
  const map = { width: 2, height: 2, tiles: [[0, 0], [0, 0]] };
  const setTile = { do: 'setTile', target: 'level', tick: 1 };
  const document = {
    assets: { dot: { type: 'spritesheet', src: DOT, frameWidth: 1, frameHeight: 1 } },
    objects: [
      { id: 'level', type: 'tilemap', texture: 'dot', map },
      { id: 'box', type: 'container', children: [{ id: 'kid', type: 'image', texture: 'dot', group: ['a', 'b'] }] },
      { id: 'hero', type: 'circle', body: {}, controller: { type: 'platformer' } },
    ],
    rules: [{ on: 'tilechange', a: 'level', column: 1, commands: [{ do: 'emit', name: 'dug' }] }],
    timeline: [
      { ...setTile, column: 1, row: 1, tile: -1, collision: 0 },
      { ...setTile, column: 0, row: 0, collision: 2 },
    ],
  };
  const state = await daemon.json('/v1/state?tick=1&fields=texture,groups,parent,changes,controller', document);
  assert.deepEqual(state.objects.kid, { texture: 'dot', groups: ['a', 'b'], parent: 'box' });
  const changes = [{ column: 0, row: 0, collision: 2 }, { column: 1, row: 1, tile: -1, collision: 0 }];
  assert.deepEqual(state.objects.level, { texture: 'dot', groups: [], parent: null, changes });
  const raised = state.events.filter((event) => event.type === 'tilechange');
  assert.deepEqual(raised, changes.reverse().map((change) => ({ type: 'tilechange', tick: 1, a: 'level', ...change })));
  assert.equal(state.events.filter((event) => event.name === 'dug').length, 1);
  const { airJumpsSpent, sinceGround, sincePress } = state.objects.hero.controller;
  assert.deepEqual([airJumpsSpent, sinceGround, sincePress], [0, null, null]);
});
