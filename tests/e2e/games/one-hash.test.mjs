// However a scripted game is run, the same input gives the same hash. $FLIPBOOK_OTHER_BIN may name
// the programs of a second build: another compiler's, or another CPU's.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { states } from '../support/cli.mjs';
import { PROJECT, scratchFolder, startDaemon } from '../support/daemon.mjs';
import { gameDocument, storeGame, WITH_GAMES } from './games.mjs';

const TICKS = 720, SEEDS = [1, 2];
const ARROWS = ['ArrowLeft', 'ArrowRight', 'ArrowRight', 'ArrowUp', 'ArrowDown'];
/** @type {Record<string, {players: string[], data?: object}>} */
const GAMES = {
  stars: { players: ['default'] },
  bricks: { players: ['default'] },
  hills: { players: ['default'] },
  arena: { players: ['ann', 'bob', 'cat', 'dan'], data: { roundSeconds: 6 } },
};

/** Gives whole numbers below a bound. @type {(seed: number) => (bound: number) => number} */
const diceOf = (seed) => (bound) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);

/** @type {(players: string[], roll: (bound: number) => number) => {tick: number}[]} */
function randomInput(players, roll) {
  const inputs = [];
  for (let tick = roll(10); tick < TICKS - 30; tick += 1 + roll(20)) {
    const keys = { [ARROWS[roll(ARROWS.length)]]: roll(3) > 0, Enter: roll(8) === 0 };
    const pointer = roll(2) ? { x: roll(6400) / 10, y: roll(480), down: roll(3) > 0 } : undefined;
    inputs.push({ tick, do: 'input', player: players[roll(players.length)], keys, pointer });
  }
  return inputs;
}

const store = ['--store', join(scratchFolder(), 'store.sqlite'), ...WITH_GAMES];
let daemon = await startDaemon([...store, '--threads', 1]);
after(() => daemon.stop());

/** Runs the steps in order, and gives their states. @type {(session: string, steps: object[]) => Promise<any[]>} */
async function stepAll(session, steps) {
  const { results } = await daemon.json('/v1/steps?fields=alpha&objects=camera', { steps: steps.map((step) => ({ session, ...step })) });
  assert.equal(results.find((/** @type {any} */ result) => result.error), undefined);
  return results;
}

/** @type {(session: string, steps: object[]) => Promise<string>} */
const hashAfter = async (session, steps) => (await stepAll(session, steps)).at(-1).hash;

/** The sessions that are half played when the daemon is killed. @type {{name: string, id: string, rest: object[], hash: string}[]} */
const interrupted = [];

for (const [name, { players, data = {} }] of Object.entries(GAMES)) {
  for (const seed of SEEDS) {
    test(`${name} with the input of seed ${seed}`, async () => {
      const roll = diceOf(seed), inputs = randomInput(players, roll), middle = 100 + roll(TICKS - 200);
      const document = await storeGame(daemon, name);
      const create = async (settings = {}) => (await daemon.json('/v1/sessions', { document, seed, data, ...settings })).id;

      const whole = await create();
      const hash = await hashAfter(whole, [{ commands: inputs, ticks: TICKS }]);
      assert.notEqual(await hashAfter(await create(), [{ commands: inputs.slice(0, 20), ticks: TICKS }]), hash, 'input matters');

      const singles = Array.from({ length: TICKS }, (_, tick) => ({ commands: inputs.filter((input) => input.tick === tick) }));
      const half = await create();
      await stepAll(half, singles.slice(0, middle));
      assert.equal(await hashAfter(await create({ durable: false }), singles), hash, 'single steps');
      interrupted.push({ name, id: half, rest: singles.slice(middle), hash });

      const arrivals = inputs.map((input) => ({ input, tick: input.tick + roll(25) })).sort((a, b) => a.tick - b.tick);
      const late = await stepAll(await create({ rollback: 500 }), [
        { ticks: arrivals[0].tick },
        ...arrivals.map(({ input, tick }, i) => ({ commands: [input], ticks: (arrivals[i + 1]?.tick ?? TICKS) - tick })),
      ]);
      assert.ok(late.filter((state) => 'rewoundTo' in state).length > 20);
      assert.equal(late.at(-1).hash, hash, 'late input');

      const fork = await daemon.json('/v1/sessions', { fork: { session: whole, tick: middle } });
      assert.equal(await hashAfter(fork.id, [{ ticks: TICKS - middle }]), hash, 'a fork');

      const game = gameDocument(name), input = { ...game, seed, data: { ...game.data, ...data }, timeline: inputs };
      const other = process.env.FLIPBOOK_OTHER_BIN;
      for (const program of other ? [undefined, join(other, 'flipbook')] : [undefined]) {
        const [state] = await states(['-', '--tick', TICKS, '--max-work-ms', 600000], { input, program, cwd: join(PROJECT, 'examples') });
        assert.equal(state.hash, hash, program ?? 'the command line');
      }
    });
  }
}

test('each goes on after a crash, on another number of threads', async () => {
  await daemon.kill();
  daemon = await startDaemon([...store, '--threads', 4]);
  assert.equal(interrupted.length, SEEDS.length * Object.keys(GAMES).length);
  await Promise.all(interrupted.map(async ({ name, id, rest, hash }) => assert.equal(await hashAfter(id, rest), hash, name)));
});
