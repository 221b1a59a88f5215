// Not under sanitizers: they cannot run under a cap on memory.
// Careless scripts are refused by counting, and sessions that share a document share nothing else.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.mjs';
import { CARELESS, documentOf } from './careless.mjs';

// The limit on time is out of the way, so only a counted one can answer.
const daemon = await startDaemon(['--threads', 2, '--max-work-ms', 600000], { wrap: ['prlimit', `--as=${2 ** 31}`] });
after(() => daemon.stop());

for (const [name, [run, expected]] of Object.entries(CARELESS)) {
  test(`${name} is a 422, and leaves its session as it was`, async () => {
    const { id, state } = await daemon.json('/v1/sessions', { document: documentOf(run) });
    const reply = await daemon.fetch(`/v1/sessions/${id}/step`, { body: {} });
    const problem = await reply.json();
    assert.deepEqual([reply.status, problem.errors?.[0].pointer], [422, '/rules/0/run'], problem.detail);
    assert.match(problem.detail, new RegExp(expected));
    assert.equal((await daemon.json(`/v1/sessions/${id}/state`)).hash, state.hash);
  });
}

test("one session's script leaves nothing for another's", async () => {
  // Each is a place where a script might keep a value, with a way to write it and a way to read it.
  const PLACES = [
    ['kept = value', 'kept'],
    ['captured = value', 'captured'],
    ['CACHE.value = value', 'CACHE.value'],
    ["rawset(CACHE, 'raw', value)", "rawget(CACHE, 'raw')"],
    ['table.insert(CACHE, value)', 'CACHE[1]'],
    ['setmetatable(CACHE, {__index = {hidden = value}})', 'CACHE.hidden'],
    ['string.kept = value', 'string.kept'],
    ["getmetatable('').kept = value", "(getmetatable('') or {}).kept"],
    ['players.kept = value', 'players.kept'],
    ['data.own = value', 'data.own'],
    ['objects.box.data.own = value', 'objects.box.data.own'],
  ];
  const code = [
    'CACHE = {} local captured',
    `function keep(value) ${PLACES.map(([write]) => `pcall(function() ${write} end)`).join(' ')} end`,
    `function look() data.seen = {} ${PLACES.map(([, read]) => `table.insert(data.seen, ${read} or false)`).join(' ')} end`,
  ];
  const { id: document } = await daemon.json('/v1/documents', { scripts: [{ code }], objects: [{ id: 'box', type: 'circle' }] });
  const [one, other] = await Promise.all([1, 2].map(async () => (await daemon.json('/v1/sessions', { document })).id));
  /** @type {(id: string, name: string, ...args: unknown[]) => Promise<any>} */
  const call = (id, name, ...args) => daemon.json(`/v1/sessions/${id}/step`, { commands: [{ do: 'call', name, args }] });

  await call(one, 'keep', 'mine');
  assert.deepEqual((await call(other, 'look')).data.seen, PLACES.map(() => false));
  assert.deepEqual((await call(one, 'look')).data.seen, PLACES.map(([write]) => write.includes('data') && 'mine'));
});
