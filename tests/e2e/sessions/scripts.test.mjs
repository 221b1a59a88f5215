// Lua and the world's data, as requests, sessions and links meet them.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { test } from 'node:test';
import { run } from '../support/cli.mjs';
import { expectProblem, withDaemon } from '../support/daemon.mjs';

const GAME = {
  data: { title: 'Dice', secret: 'hidden', roll: 0 },
  scripts: [{ code: 'function fail() data.roll = -1 error(data.secret) end' }],
  objects: [{ id: 'label', type: 'text', bind: { text: 'data.title' } }],
  rules: [
    { on: 'tick', run: ['data.roll = math.random(1 << 40)', "print('rolled')", "emit('card', 7, 'ann')"] },
    { on: 'tick', if: 'tick == 50', run: 'fail()' },
  ],
};

test('each session rolls its own dice, which its replay and its fork keep', () => withDaemon([], async (daemon) => {
  const { id: document } = await daemon.json('/v1/documents', GAME);
  /** @type {(more: object) => Promise<any>} */
  const start = (more) => daemon.json('/v1/sessions', { document, tick: 3, ...more });
  const [one, other] = [await start({ data: { title: 'Mine' } }), await start({})];
  assert.notEqual(one.state.data.roll, other.state.data.roll);
  assert.equal(one.state.objects.label.text, 'Mine');

  const replay = await daemon.json(`/v1/sessions/${one.id}/replay`);
  assert.equal((await daemon.json('/v1/state?tick=3', replay)).hash, one.state.hash);
  const fork = await daemon.json('/v1/sessions', { fork: { session: one.id, tick: 2 } });
  assert.equal((await daemon.json(`/v1/sessions/${fork.id}/step`, { ticks: 1 })).hash, one.state.hash);
  assert.equal((await daemon.json(`/v1/sessions/${fork.id}/replay`)).seed, replay.seed);

  for (const seed of [-7, 'word']) {
    const asked = await daemon.json(`/v1/documents/${document}/state?tick=3&seed=${seed}`);
    assert.equal((await start({ seed })).state.hash, asked.hash);
  }

  const body = { commands: [{ do: 'call', name: 'fail' }] };
  await expectProblem(await daemon.fetch(`/v1/sessions/${one.id}/step`, { body }), 422, 'bad-value');
  assert.equal((await daemon.json(`/v1/sessions/${one.id}/state`)).hash, one.state.hash);
}));

test('a request brings no Lua', () => withDaemon([], async (daemon) => {
  for (const query of ['set.label.bind.text=data.secret', 'set.label.bind={"text":"data.secret"}', 'data.roll=x']) {
    const answer = await daemon.fetch(`/v1/state?${query}`, { body: GAME });
    await expectProblem(answer, 400, 'bad-parameter');
  }
}));

test('a signed link gets no log, no event for another player, and no text of an error', () =>
  withDaemon(['--signing-key', 'key'], async (daemon) => {
    const { id } = await daemon.json('/v1/documents', GAME);
    /** @type {(query: string) => string} */
    const link = (query) => {
      const target = `/v1/documents/${id}/state?${query}&expires=${Math.floor(Date.now() / 1000) + 600}`;
      return `${target}&sig=${createHmac('sha256', 'key').update(target).digest('hex')}`;
    };
    /** @type {(path: string) => Promise<string[]>} */
    const types = async (path) => (await daemon.json(path)).events.map((/** @type {any} */ event) => event.type);
    assert.deepEqual(await types(`/v1/documents/${id}/state?tick=1`), ['log', 'emit']);
    assert.deepEqual(await types(link('tick=1&player=ann')), ['emit']);
    assert.deepEqual(await types(link('tick=1&player=bo')), []);

    assert.match(await (await daemon.fetch(`/v1/documents/${id}/state?tick=50`)).text(), /hidden/);
    const problem = await (await daemon.fetch(link('tick=50'))).text();
    assert.doesNotMatch(problem, /hidden/);
    assert.match(problem, /"pointer":"\/rules\/1\/run"/);
  }));

test('the command line shows the same prints with a server, up to a tick that fails', () => withDaemon([], async (daemon) => {
  const cases = { 'state --tick 3': 3, 'state --toTick 5 --every 2': 4, 'render --tick 2 -o -': 2, 'render --toTick 5 --every 2 --format gif -o -': 4, 'state --tick 60': 50, 'check': 0 };
  for (const [line, count] of Object.entries(cases)) {
    const args = [...line.split(' '), '-'];
    const [here, there] = await Promise.all([args, [...args, '--server', daemon.url]].map((all) => run(all, { input: GAME })));
    const prints = [here, there].map(({ stderr }) => stderr.match(/^tick \d+: rolled$/gm) ?? []);
    assert.deepEqual([there.status, prints[1], prints[1].length], [here.status, prints[0], count], line);
  }
}));

test('a public server runs Lua only if it is told to', async () => {
  const request = { body: GAME };
  await withDaemon(['--public'], async (daemon) => {
    await expectProblem(await daemon.fetch('/v1/check', request), 403, 'forbidden');
  });
  await withDaemon(['--public', '--public-scripts'], async (daemon) => {
    assert.equal((await daemon.json('/v1/state', GAME)).data.title, 'Dice');
  });
});
