import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { bytesOf, collect, eventually, expectProblem, parts, records } from '../support/daemon.mjs';
import { startDaemon, withDaemon } from '../support/daemon.mjs';
import { COUNT, GAME, countOf, createSession, nthStep, press } from '../support/sessions.mjs';
import { undisturbedHash } from '../support/sessions.mjs';

const RIGHT = press('dan', { ArrowRight: true });
const eventsOf = (state) => state.events.map(({ type, tick }) => `${type}@${tick}`);

describe('sessions', { timeout: 240000 }, () => {
  let daemon;
  before(async () => (daemon = await startDaemon()));
  after(() => daemon.stop());

  test('one is created, described, listed and deleted', async () => {
    const stored = await daemon.store(GAME);
    const document = stored.split('/').at(-1);
    const body = { document, id: 'A-1', tick: 3, rollback: 100, set: { 'ann.x': 55 } };
    const created = await daemon.fetch('/v1/sessions', { body });
    assert.equal(created.status, 201);
    const path = created.headers.get('location');
    const { id, state } = await created.json();
    assert.deepEqual([id, state.tick, state.objects.ann.x], ['A-1', 3, 55]);
    const about = { id, document, tick: 3, clock: 'manual', rollback: 100, durable: true };
    assert.deepEqual(await daemon.json(path), { ...about, ttl: 7 * 86400000 });

    const other = await createSession(daemon, { document, id: 'A-2', set: { 'ann.x': 66 } });
    assert.equal(other.state.objects.ann.x, 66);
    const page = await daemon.json('/v1/sessions?limit=1&after=A');
    assert.deepEqual(page, { sessions: [{ id }], next: id });
    await expectProblem(await daemon.fetch('/v1/sessions', { body }), 409, 'conflict');
    await expectProblem(await daemon.fetch(stored, { method: 'DELETE' }), 409, 'conflict');

    assert.equal((await daemon.fetch(path, { method: 'DELETE' })).status, 204);
    for (const rest of ['', '/state', '/frame', '/states', '/replay']) {
      await expectProblem(await daemon.fetch(path + rest), 404, 'not-found');
    }
    assert.equal((await createSession(daemon, { id })).state.tick, 0);
  });

  test('a wrong request for one points at what is wrong', async () => {
    const document = (await daemon.store(GAME)).split('/').at(-1);
    const cases = [
      [{ document: undefined }, ''],
      [{ document: 5 }, '/document'],
      [{ document: { objects: [{ type: 'circle', radius: -1 }] } }, '/document/objects/0/radius'],
      [{ clok: 'manual' }, '/clok'],
      [{ clock: 'fast' }, '/clock'],
      ...['', '..', 'a/b', 'x'.repeat(65), 7].map((id) => [{ id }, '/id']),
      ...[-1, 1.5, 1e9].map((tick) => [{ tick }, '/tick']),
      [{ rollback: 2001 }, '/rollback'],
      [{ durable: 'no' }, '/durable'],
      [{ ttl: 0 }, '/ttl'],
      [{ set: [] }, '/set'],
      [{ set: { 'nobody.x': 1 } }, '/set'],
      [{ document, set: { 'ann.x': 'left' } }, '/set/ann.x'],
      [{ set: { 'bob.x': 1, 'ann.x': 'left' } }, '/set/ann.x'],
      [{ document, set: { 'ann.body': { mass: -1 } } }, '/set/ann.body'],
      [{ document, set: { 'camera.zoom': 'near' } }, '/set/camera.zoom'],
    ];
    for (const [settings, pointer] of cases) {
      const reply = await daemon.fetch('/v1/sessions', { body: { document: GAME, ...settings } });
      const problem = await reply.json();
      assert.equal(reply.status, 422, JSON.stringify([settings, problem]));
      assert.equal(problem.errors[0].pointer, pointer);
    }
    const unknown = await daemon.fetch('/v1/sessions', { body: { document: 'nothing' } });
    await expectProblem(unknown, 404, 'not-found');
    await expectProblem(await daemon.fetch('/v1/sessions', { body: '{' }), 400, 'bad-syntax');
  });

  test('steps give what the same commands give in a timeline', async () => {
    const session = await createSession(daemon);
    let state;
    for (let n = 0; n < 60; n++) state = await session.step(nthStep(n));
    assert.equal(state.hash, await undisturbedHash(daemon, 60));
    assert.equal((await session.step('')).tick, state.tick + 1);
    assert.equal((await session.step(gzipSync('{"ticks": 9}'))).tick, state.tick + 10);
  });

  test('a step has the events since the one before, each once', async () => {
    const session = await createSession(daemon);
    assert.deepEqual(eventsOf(session.state), ['sceneenter@0']);
    const emit = { do: 'emit', name: 'hello' };
    const first = await session.step({ commands: [emit, { ...emit, tick: 2 }], ticks: 2 });
    assert.deepEqual(eventsOf(first).filter((event) => /^(emit|scene)/.test(event)), ['emit@0', 'emit@2']);
    assert.deepEqual(eventsOf(await session.step({ ticks: 0 })), []);
    const narrow = await session.step({}, '?objects=ann&fields=x');
    assert.deepEqual(Object.keys(narrow.objects), ['ann']);
  });

  test('a wrong step is refused with a pointer, and changes nothing', async () => {
    const session = await createSession(daemon, { rollback: 500 });
    const { hash } = await session.step({ commands: [RIGHT], ticks: 20 });
    const twin = { do: 'spawn', object: { id: 'twin', type: 'circle' } };
    const late = press('ann', { ArrowUp: true }, { tick: 10 });
    const cases = [
      [{ commands: [COUNT, { do: 'jump' }] }, '/commands/1/do'],
      [{ commands: [COUNT, { do: 'destroy', target: 'nobody' }] }, '/commands/1/target'],
      [{ commands: [late, { ...COUNT, tick: 21 }, twin, twin] }, '/commands/3'],
      [{ commands: COUNT }, '/commands'],
      [{ commands: [COUNT], ticks: -1 }, '/ticks'],
      [{ commands: [COUNT], ticks: 1e12 }, '/ticks'],
      [{ commands: [COUNT], key: {} }, '/key'],
      [{ commands: [COUNT], tick: 1 }, '/tick'],
      ['{"ticks": 1, "ticks": 2}', '/ticks'],
      ['[]', ''],
    ];
    for (const [body, pointer] of cases) {
      const reply = await session.tryStep(body);
      const problem = await reply.json();
      assert.equal(reply.status, 422, JSON.stringify(problem));
      assert.ok(problem.errors[0].pointer.startsWith(pointer), JSON.stringify(problem));
      assert.equal((await session.get('/state')).hash, hash);
    }
    assert.equal((await session.tryStep({ commands: [COUNT] }, '?fields=nothing')).status, 400);
    const huge = await session.tryStep({ commands: [COUNT] }, '?frame=png&width=99999');
    assert.equal(huge.status, 422);
    assert.equal(countOf(await session.step({ ticks: 5 })), 0);
  });

  test('a query may name an object before it is spawned, and after it has gone', async () => {
    const { id } = await daemon.json('/v1/sessions', { document: { width: 8, height: 8 } });
    const view = 'camera.follow=eve&hide=guests';
    const object = { id: 'eve', group: 'guests', type: 'rectangle', width: 2, height: 2 };
    for (const [commands, expected] of [
      [[], []],
      [[{ do: 'spawn', object }], ['eve']],
      [[{ do: 'destroy', target: 'eve' }], []],
    ]) {
      const path = `/v1/sessions/${id}`;
      const stepped = await daemon.json(`${path}/step?objects=guests&frame=png&${view}`, { commands });
      assert.deepEqual(Object.keys(stepped.objects), expected);
      const state = await daemon.json(`${path}/state?objects=eve`);
      assert.deepEqual(Object.keys(state.objects), expected);
      const frame = await bytesOf(daemon.fetch(`${path}/frame?${view}`));
      assert.equal(frame.toString('base64'), stepped.picture.base64);
    }
  });

  test('a session at rest holds little more than its document and one world', () =>
    withDaemon([], async (own) => {
      const box = { type: 'rectangle', width: 2, height: 2, body: { velocityX: 9 } };
      const document = { objects: Array(3000).fill(box) };
      const used = () => own.metric('flipbook_memory_used_bytes');
      const empty = await used();
      await own.json('/v1/sessions', { document, id: 'a' });
      const one = (await used()) - empty;
      await own.json('/v1/sessions', { document, id: 'b' });
      const world = (await used()) - empty - one;
      await own.json('/v1/sessions/a/step?fields=x', { ticks: 60 });
      const stepped = (await used()) - empty - one - world;
      assert.ok(one < 2.5 * world && stepped < 0.5 * world, `${one}, ${world}, ${stepped}`);
    }));

  test('a step that repeats a key is answered as before, and applies nothing', async () => {
    const session = await createSession(daemon, { rollback: 500 });
    await session.step({ commands: [RIGHT], ticks: 12 });
    const commands = [COUNT, press('dan', { ArrowUp: true }, { tick: 4 })];
    const body = { key: 7, commands, ticks: 30 };
    const [first, racing] = await Promise.all([1, 2].map(() => session.step(body, '?frame=png')));
    assert.deepEqual(racing, first);
    await session.step({ commands: [press('bob', { ArrowUp: true }, { tick: 30 })], ticks: 500 });
    assert.deepEqual(await session.step(body, '?frame=png'), first);
    const state = await session.step({ key: '7', commands: [COUNT], ticks: 0 });
    assert.deepEqual([state.tick, countOf(state)], [542, 2]);
  });

  test('a command for a future tick waits, and may name what another will spawn', async () => {
    const session = await createSession(daemon);
    const spawn = { do: 'spawn', tick: 5, object: { id: 'bomb', type: 'circle' } };
    assert.equal((await session.step({ commands: [spawn] })).objects.bomb, undefined);
    const move = { do: 'set', at: 100, target: 'bomb', props: { x: 9 } };
    assert.equal((await session.step({ commands: [move], ticks: 4 })).objects.bomb.x, 0);
    assert.equal((await session.step()).objects.bomb.x, 9);
  });

  test('late input is put in its place, and other late commands apply now', async () => {
    const [late, timely] = await Promise.all([1, 2].map(() => createSession(daemon, { rollback: 500 })));
    await timely.step({ commands: [{ ...RIGHT, tick: 10 }], ticks: 9 });
    const wanted = await timely.step({ ticks: 31 });
    await late.step({ ticks: 40 });
    const got = await late.step({ commands: [{ ...RIGHT, tick: 10 }], ticks: 0 });
    assert.deepEqual([got.hash, got.rewoundTo, got.appliedAt], [wanted.hash, 10, undefined]);
    assert.deepEqual(got.events, wanted.events);
    assert.ok(got.objects.board.data.coins > 0);

    for (const command of [press('ann', { a: true }, { tick: 9 }), { ...COUNT, tick: 39 }]) {
      const state = await late.step({ commands: [command], ticks: 0 });
      assert.deepEqual([state.rewoundTo, state.appliedAt], [undefined, 40]);
    }
  });

  test('a stream has every tick, says where it was rewound, and ends with the session', async () => {
    const session = await createSession(daemon, { rollback: 1000 });
    const stream = records(await session.fetch('/states'));
    const next = async () => (await stream.next()).value;
    assert.equal((await next()).tick, 0);
    await session.step({ ticks: 30 });
    for (let tick = 1; tick <= 30; tick++) assert.equal((await next()).tick, tick);

    const answer = await session.step({ commands: [{ ...RIGHT, tick: 5 }] });
    assert.deepEqual(await next(), answer);
    assert.equal(answer.rewoundTo, 5);
    await session.step({ ticks: 2 });
    await session.delete();
    const rest = await collect(stream);
    assert.deepEqual(rest.map(({ tick, rewoundTo }) => [tick, rewoundTo]), [[32, undefined], [33, undefined]]);
  });

  // As after a crash, which sets a realtime clock back.
  test('a stream that is resumed ahead of its session is rewound, and misses no event', async () => {
    const session = await createSession(daemon, { document: {} });
    await session.step({ ticks: 4, commands: [{ do: 'emit', name: 'had' }] });
    const reply = await session.fetch('/states?format=sse&every=5', { headers: { 'Last-Event-ID': '12' } });
    await session.step({ ticks: 2 });
    await session.step({ ticks: 16, commands: [{ do: 'emit', name: 'new' }] });
    await session.delete();
    const states = (await reply.text()).match(/(?<=^data: ).*/gm).map((text) => JSON.parse(text));
    assert.deepEqual(states.map(({ tick, rewoundTo, events }) => [tick, rewoundTo, events.map(({ name }) => name)]),
      [[17, 4, ['new']], [22, undefined, []]]);
  });

  test('past ticks, a replay and a fork all agree with what happened', async () => {
    const session = await createSession(daemon, { set: { 'ledge.x': 190 } });
    for (let n = 0; n < 100; n++) await session.step(nthStep(n));
    const replay = await session.get('/replay');
    const range = 'states?fromTick=3&toTick=199&every=7';
    const past = await collect(records(await session.fetch(`/${range}`)));
    const replayed = await collect(records(await daemon.fetch(`/v1/${range}`, { body: replay })));
    assert.equal(past.length, 28);
    assert.deepEqual(past, replayed);
    assert.equal((await session.get('/state?tick=80')).hash, past[11].hash);
    const fork = await createSession(daemon, { document: replay, tick: 80 });
    assert.equal(fork.state.hash, past[11].hash);
    assert.equal((await fork.step({ ticks: 7 })).hash, past[12].hash);
    await expectProblem(await session.fetch('/state?tick=200'), 409, 'conflict');

    const view = 'frame?tick=50&format=rgba&camera.follow=bob&camera.zoom=2&hide=coins';
    const wanted = await bytesOf(daemon.fetch(`/v1/${view}`, { body: replay }));
    assert.ok(wanted.equals(await bytesOf(session.fetch(`/${view}`))));
    const frames = await collect(parts(await session.fetch('/frames?fromTick=0&toTick=4')));
    assert.deepEqual(frames.map(({ headers }) => headers['flipbook-tick']), ['0', '1', '2', '3']);
  });

  test('a step can bring its picture', async () => {
    const session = await createSession(daemon);
    const { picture } = await session.step({ commands: [RIGHT], ticks: 9 }, '?frame=rgba&width=161');
    const { base64, ...about } = picture;
    const reply = await session.fetch('/frame?format=rgba&width=161');
    const height = Number(reply.headers.get('flipbook-height'));
    assert.deepEqual(about, { format: 'rgba', width: 161, height });
    assert.equal(base64, (await bytesOf(reply)).toString('base64'));
    assert.equal((await session.tryStep({}, '?frame=png&width=16000&height=16000')).status, 422);
    assert.equal((await session.get()).tick, 9);
    assert.match((await session.tryStep({})).headers.get('server-timing'), /simulate;dur=/);
  });

  test('a realtime session steps itself, never early, and takes only commands', async () => {
    const began = performance.now();
    const session = await createSession(daemon, { clock: 'realtime' });
    await expectProblem(await session.tryStep({ ticks: 1 }), 422, 'bad-value');
    await session.step({ commands: [RIGHT] });
    for await (const state of records(await session.fetch('/states'))) {
      assert.ok(state.tick <= (performance.now() - began) * 0.06);
      if (state.objects.board.data.coins) break;
    }
    await session.delete();
  });

  test('a realtime clock that was held up makes up the time, by five ticks at once', async () => {
    const session = await createSession(daemon, { clock: 'realtime' });
    const began = performance.now();
    const ticksSince = (time) => (performance.now() - time) * 0.06;
    daemon.child.kill('SIGSTOP');
    const before = ticksSince(began) + 30;
    await sleep(1200);
    const resumed = performance.now();
    daemon.child.kill('SIGCONT');
    await eventually(async () => {
      const { tick } = await session.get();
      assert.ok(tick <= before + 5 * (ticksSince(resumed) + 2));
      return tick > ticksSince(began) - 10;
    });
    await session.delete();
  });

  test('one that is not used for its ttl goes, and watching counts as use', async () => {
    const watched = await createSession(daemon, { ttl: 1000 });
    const stream = records(await watched.fetch('/states'));
    await stream.next();
    const left = await createSession(daemon, { ttl: 1000, clock: 'realtime' });
    const isListed = async ({ id }) =>
      (await daemon.json('/v1/sessions')).sessions.some((entry) => entry.id === id);
    await eventually(async () => !(await isListed(left)));
    await expectProblem(await left.fetch(''), 404, 'not-found');
    await sleep(100);
    assert.equal((await watched.step()).tick, 1);
    await stream.return();
  });

  test('a tick that breaks a limit leaves the last good one, and a step can put that right', () =>
    withDaemon(['--max-objects', 20, '--max-sessions', 2], async (small) => {
      const spawn = { do: 'spawn', object: { type: 'circle', group: 'litter' } };
      const document = { rules: [{ on: 'timer', every: 10, commands: [spawn] }] };
      const manual = await createSession(small, { document });
      const problem = await expectProblem(await manual.tryStep({ ticks: 99 }), 422, 'over-limit');
      assert.match(problem.detail, /--max-objects/);
      assert.equal((await manual.step({ ticks: 5 })).tick, 5);

      const live = await createSession(small, { document, clock: 'realtime' });
      await eventually(async () => (await live.get()).error);
      const { tick } = await live.get('/state');
      await live.step({ commands: [{ do: 'destroy', target: 'litter' }] });
      await eventually(async () => (await live.get()).tick > tick);

      const third = await small.fetch('/v1/sessions', { body: { document } });
      assert.match((await expectProblem(third, 422, 'over-limit')).detail, /--max-sessions/);
    }));
});
