// POST /v1/steps: many sessions in one request.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withDaemon } from '../support/daemon.mjs';
import { COUNT, GAME, countOf, createSession, nthStep, undisturbedHash } from '../support/sessions.mjs';

test("a batch gives what lone steps give, in order, and runs one session's steps one after another", () =>
  withDaemon([], async (daemon) => {
    const sessions = await Promise.all([true, false, true].map((durable) => createSession(daemon, { durable })));
    const lone = await createSession(daemon);
    const steps = [];
    const expected = [];
    for (let n = 0; n < 20; n++) {
      const state = await lone.step(nthStep(n));
      steps.push(...sessions.map(({ id }) => ({ session: id, ...nthStep(n) })));
      expected.push(state, state, state);
    }
    assert.equal(expected.at(-1).hash, await undisturbedHash(daemon, 20));
    assert.deepEqual((await daemon.json('/v1/steps', { steps })).results, expected);
    // The steps have keys, so the batch is safe to send again.
    assert.deepEqual((await daemon.json('/v1/steps', { steps })).results, expected);
    assert.equal(countOf(await sessions[0].get('/state')), 20);
  }));

test('a step that fails has its error in its place, and the others are applied', () =>
  withDaemon([], async (daemon) => {
    const { id: session } = await createSession(daemon);
    const steps = [
      { session, commands: [COUNT, { do: 'destroy', target: 'nobody' }] },
      { session: 'missing' },
      { session: 'a b\n' },
      { session, tiks: 2 },
      7,
      { session, commands: [COUNT] },
    ];
    const { results } = await daemon.json('/v1/steps?objects=board&fields=data', { steps });
    assert.deepEqual(results.pop().objects, { board: { data: { count: 1, coins: 0 } } });
    assert.deepEqual(
      results.map(({ error }) => [error.status, error.errors?.[0].pointer]),
      [[422, '/commands/1/target'], [404, undefined], [422, '/session'], [422, '/tiks'], [422, '']],
    );
  }));

test('a batch that is malformed or too long is refused whole', () =>
  withDaemon(['--max-batch-steps', '2'], async (daemon) => {
    const session = await createSession(daemon);
    const step = { session: session.id };
    for (const [body, mention] of [
      [{}, /"steps" is missing/],
      [{ steps: step }, /a list of steps/],
      [{ steps: [step, step, step] }, /--max-batch-steps/],
    ]) {
      const response = await daemon.fetch('/v1/steps', { body });
      assert.equal(response.status, 422);
      assert.match((await response.json()).detail, mention);
    }
    assert.equal((await session.get()).tick, 0);
    assert.deepEqual(await daemon.json('/v1/steps', { steps: [] }), { results: [] });
  }));

test("`objects` and `fields` narrow a new session's state", () =>
  withDaemon([], async (daemon) => {
    const { state } = await daemon.json('/v1/sessions?objects=ann&fields=x', { document: GAME });
    assert.deepEqual(state.objects, { ann: { x: 20 } });
  }));
