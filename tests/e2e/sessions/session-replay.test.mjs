// A session's log stays true: as a replay, as a fork, and under late input.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { eventually, expectProblem, startDaemon } from '../support/daemon.mjs';
import { COUNT, countOf, createSession, nthStep, press, sessionAt } from '../support/sessions.mjs';

const PIXEL = 'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** Seeded: gives one of its arguments. */
function picker(seed) {
  return (...choices) => choices[((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % choices.length];
}

describe("a session's log", { timeout: 240000 }, () => {
  let daemon;
  before(async () => (daemon = await startDaemon()));
  after(() => daemon.stop());

  const fork = async (parent, tick, settings = {}) => {
    const { id, state } = await daemon.json('/v1/sessions', { fork: { session: parent.id, tick }, ...settings });
    return { ...sessionAt(daemon, id), state };
  };

  test('is a valid replay with the same hash, whatever steps were accepted', async () => {
    const document = {
      assets: { t: { type: 'spritesheet', src: PIXEL, frameWidth: 1 } },
      objects: [
        { id: 'a', type: 'sprite', texture: 't', group: 'foes' },
        { id: 'map', type: 'tilemap', texture: 't', map: { width: 2, height: 2 } },
        { id: 'dot', type: 'circle', group: 'dots' },
      ],
      rules: [{ on: 'keydown', commands: [{ do: 'spawn', object: { type: 'circle' } }, { do: 'set', target: 'dots', props: { x: '+=1' } }] }],
    };
    for (let seed = 1; seed <= 8; seed++) {
      const pick = picker(seed);
      const name = () => pick('a', 'map', 'foes', 'dots', 'new', 'other', 't', '_1', '_2');
      const kinds = [{ type: 'circle' }, { type: 'sprite', texture: 't' }, { type: 'noise', width: 1, height: 1 }];
      const command = () => pick(
        () => ({ do: 'destroy', target: name() }),
        () => ({ do: 'set', target: name(), props: pick({ frame: 7 }, { radius: 3 }, { texture: name() }) }),
        () => ({ do: 'setTile', target: name(), column: pick(0, 9), row: 0, tile: 0 }),
        () => ({ do: 'spawn', object: { ...pick(...kinds), [pick('id', 'group')]: name() } }),
        () => press('ann', { k: pick(true, false) }),
      )();
      const session = await createSession(daemon, { document, rollback: 200, durable: false });
      let { state } = session;
      for (let n = 0; n < 60; n++) {
        const commands = [{ ...command(), tick: Math.max(0, state.tick + pick(0, 0, 3, -4)) }];
        const reply = await session.tryStep({ commands, ticks: pick(0, 2) });
        state = reply.ok ? await reply.json() : (assert.equal(reply.status, 422, await reply.text()), state);
      }
      const replay = await session.get('/replay');
      assert.ok(replay.timeline.length > 15);
      assert.equal((await daemon.json(`/v1/state?tick=${state.tick}`, replay)).hash, state.hash, `seed ${seed}`);
    }
  });

  test('names its engine in a replay, which may stop at a tick', async () => {
    const session = await createSession(daemon);
    for (let tick = 0; tick < 5; tick++) await session.step({ commands: [COUNT] });
    const replay = await session.get('/replay?toTick=3');
    assert.deepEqual(replay.timeline.map(({ tick }) => tick), [0, 1, 2]);
    assert.equal(replay.engine, (await daemon.json('/v1/info')).engine);
  });

  test('keeps late input behind a command that names an object by its number', async () => {
    const fire = (player) => ({ on: 'keydown', player, commands: [{ do: 'spawn', object: { type: 'circle', data: { player } } }] });
    const session = await createSession(daemon, { document: { rules: ['ann', 'bob'].map(fire) }, rollback: 250, tick: 10 });
    await session.step({ commands: [press('ann', { F: true })], ticks: 2 });
    await session.step({ commands: [{ do: 'destroy', target: '_1' }], ticks: 3 });
    const late = { key: 'late', commands: [press('bob', { F: true }, { tick: 8 })] };
    for (const state of [await session.step(late), await session.step(late)]) {
      assert.deepEqual(Object.values(state.objects).map(({ data }) => data.player), ['bob']);
      assert.deepEqual([state.appliedAt, state.rewoundTo], [12, 12]);
    }
  });

  test('forks at any tick, with the same past and a future of its own', async () => {
    const parent = await createSession(daemon, { rollback: 500, set: { 'ann.x': 33 } });
    await parent.step({ commands: [{ ...COUNT, tick: 70 }], ticks: 0 });
    for (let n = 0; n < 40; n++) await parent.step(nthStep(n));
    await parent.step({ commands: [press('bob', { ArrowLeft: true }, { tick: 52 })] });
    for (const tick of [0, 55, undefined]) {
      const child = await fork(parent, tick);
      for (const past of [child.state.tick, child.state.tick >> 1, Math.max(0, child.state.tick - 2)]) {
        assert.equal((await child.get(`/state?tick=${past}`)).hash, (await parent.get(`/state?tick=${past}`)).hash);
      }
      assert.equal(child.state.tick, tick ?? (await parent.get()).tick);
      const later = await child.step({ ticks: 100 });
      assert.equal(countOf(later), countOf(child.state) + (child.state.tick < 70), 'only what was waiting runs');
      assert.equal((await daemon.json(`/v1/state?tick=${later.tick}`, await child.get('/replay'))).hash, later.hash);
    }
    const live = await fork(parent, 30, { clock: 'realtime', rollback: 500 });
    await parent.delete();
    assert.equal((await live.step({ commands: [press('ann', {}, { tick: 29 })] })).appliedAt >= 30, true);
    await eventually(async () => (await live.get()).tick > 40);
    await live.delete();
  });

  test('refuses a fork that cannot be made, and says why', async () => {
    const { id } = await createSession(daemon, { tick: 5 });
    const create = (body) => daemon.fetch('/v1/sessions', { body });
    await expectProblem(await create({ fork: { session: 'nobody' } }), 404, 'not-found');
    await expectProblem(await create({ fork: { session: id, tick: 6 } }), 409, 'conflict');
    await expectProblem(await create({ fork: { session: id }, id }), 409, 'conflict');
    for (const [body, pointer] of [[{ fork: { session: id }, tick: 1 }, '/tick'], [{ fork: { session: id, tik: 1 } }, '/fork/tik']]) {
      assert.equal((await expectProblem(await create(body), 422, 'bad-key')).errors[0].pointer, pointer);
    }
  });
});
