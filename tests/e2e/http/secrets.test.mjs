// Two worlds that differ only in what a view hides give its reader the same bytes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { bytesOf, PROJECT, startDaemon } from '../support/daemon.mjs';

const [ROUNDS, TICKS] = [12, 12];
const TILES = `data:image/png;base64,${readFileSync(join(PROJECT, 'examples/art/tileset.png'), 'base64')}`;

/** @type {(seed: number) => (bound: number) => number} */
function diceOf(seed) {
  let state = seed;
  return (bound) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
}

/**
 * All that is shown comes from the first seed, and all that is hidden from the second. Whatever is
 * hidden has "secret" in its name.
 * @type {(shownSeed: number, hiddenSeed: number) => object}
 */
function worldOf(shownSeed, hiddenSeed) {
  const [open, secret] = [diceOf(shownSeed), diceOf(hiddenSeed)];
  const thing = (roll, id, more = {}) => ({
    ...{ id, type: 'circle', radius: 4 + roll(12), x: roll(96), y: roll(64), fillColor: roll(0xffffff) },
    ...{ data: { hp: roll(9), secretPlan: secret(1000) }, ...more },
  });
  const moving = (roll) => ({ body: { velocityX: roll(600) - 300, collideWorldBounds: true, bounceX: 1 } });
  const hidden = [
    ...Array.from({ length: 2 + secret(4) }, (_, i) => thing(secret, `secret${i}`, { group: 'secrets', ...moving(secret) })),
    ...(secret(2) ? [thing(secret, 'secretMaybe', { owner: 'bob' })] : []),
    { id: 'secretWord', type: 'text', text: String.fromCodePoint(0x10fff0 + secret(9)) },
    { id: 'secretFire', type: 'fractal', width: 16, height: 16, cRe: secret(9) / 10 },
    // Beyond the world's bounds, since it would stop the bodies that are shown.
    { id: 'secretMap', type: 'tilemap', x: 130 + secret(20), texture: 'tiles', map: { width: 2, height: 1, collision: [1, secret(2)] } },
    { id: 'secretBag', type: 'container', x: secret(50), children: [thing(secret, 'inside')] },
  ];
  const shown = [
    thing(open, 'hero', { ...moving(open), controller: { type: 'topDown', player: 'ann' }, data: { hp: 1 } }),
    thing(open, 'masked', { mask: ['secret0', 'secretMaybe'][open(2)], invertMask: open(2) === 0 }),
    thing(open, 'doomed', moving(open)),
    { id: 'screen', type: 'image', texture: 'secretFire', x: 20, y: 20 },
    { id: 'secretHand', type: 'container', x: 10, children: [thing(open, 'card', { owner: 'ann', data: {} }), thing(secret, 'neighbour')] },
    { id: 'trail', type: 'particles', texture: 'lamp', follow: 'secret1', frequency: 10, lifespan: 500 },
    { id: 'lamp', type: 'fractal', width: 4, height: 4 },
  ];
  const when = (roll) => ({ tick: 1 + roll(TICKS - 1) });
  return {
    assets: { tiles: { type: 'spritesheet', src: TILES, frameWidth: 16, frameHeight: 16 } },
    ...{ width: 96, height: 64, names: ['secretMaybe'], data: { round: open(9), secretDeck: secret(1000) } },
    scenes: {
      first: { objects: [...hidden, ...shown], camera: { follow: 'secret0' }, physics: { overlaps: [['hero', 'secrets']] } },
      second: { objects: [thing(open, 'later'), thing(secret, 'secretLater')] },
    },
    timeline: [
      { ...when(open), do: 'destroy', target: 'doomed' },
      { ...when(open), do: 'input', player: 'ann', keys: { ArrowUp: true } },
      { tick: TICKS - 3, do: 'goToScene', scene: 'second', transition: { type: 'crossfade', duration: 200 } },
      { ...when(secret), do: 'destroy', target: `secret${secret(2)}` },
      { ...when(secret), do: 'spawn', object: thing(secret, 'secretNew') },
      { ...when(secret), do: 'setTile', target: 'secretMap', column: 0, row: 0, collision: 0 },
      { ...when(secret), do: 'input', player: 'bob', keys: { secretKey: true }, axes: { x: secret(2) }, pointer: { x: secret(96) }, message: 'secret' },
      { ...when(secret), do: 'emit', name: 'secretNews', to: 'bob' },
    ],
    views: Object.fromEntries(
      [undefined, { follow: 'own', lerp: 0.5 }, { follow: 'secret1' }].map((camera, i) => [
        `v${i}`,
        { if: 'print(a.id) or not a.id:find("secret")', data: ['round'], camera, fields: i === 1 ? ['x', 'parent', 'texture', 'data.hp'] : undefined },
      ]),
    ),
  };
}

const OUTPUTS = [
  `states?toTick=${TICKS}`,
  `states?toTick=${TICKS}&every=3&delta=true`,
  `states?toTick=${TICKS}&objects=secrets,secretMaybe,secretNew,hero,masked&fields=x,data,parent`,
  'state?tick=5',
  'state?objects=secretMayb',
  `frames.apng?toTick=${TICKS}&fps=60`,
  'frame.png?tick=4&debug=true&camera.zoom=0.3',
  'frame.png?tick=2&camera.follow=secret0&hide=secretMaybe',
];

let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

/** @type {(target: string, body: object) => Promise<{status: number, warning: ?string, bytes: Buffer}>} */
async function answerTo(target, body) {
  const reply = await daemon.fetch(`/v1/${target}`, { body });
  return { status: reply.status, warning: reply.headers.get('Flipbook-Warning'), bytes: await bytesOf(reply) };
}

test('nothing outside a view is in any byte of its states, events, errors or pictures', { timeout: 240000 }, async () => {
  for (let round = 1; round <= ROUNDS; round++) {
    const worlds = [1, 2].map((twin) => worldOf(round * 7919, round * 104729 + twin * 15485863));
    for (const output of OUTPUTS) {
      const [one, two] = await Promise.all(worlds.map((world) => answerTo(`${output}&view=v${round % 3}&player=ann`, world)));
      assert.equal(one.status, 200, `${output}: ${one.bytes}`);
      assert.doesNotMatch(one.bytes.toString('latin1'), /secret|"inside"|neighbour|trail/i, `round ${round}, ${output}`);
      const at = one.bytes.findIndex((byte, i) => byte !== two.bytes[i]);
      assert.ok(one.bytes.equals(two.bytes), `round ${round}, ${output}: ${one.bytes.subarray(Math.max(0, at - 200), at + 40)}`);
      assert.equal(one.warning, two.warning);
    }
    const [one, two] = await Promise.all(worlds.map((world) => answerTo(OUTPUTS[5], world)));
    assert.notDeepEqual(one.bytes, two.bytes, 'without a view the worlds look different');
    assert.notEqual(one.warning ?? (await answerTo('frame.png?tick=0', worlds[0])).warning, null);
  }
});

test('what a player owns is shown and drawn, even within a hidden container', async () => {
  const world = worldOf(1, 2);
  const { objects } = await daemon.json('/v1/state?view=v0&player=ann', world);
  assert.deepEqual(Object.keys(objects), ['hero', 'masked', 'doomed', 'screen', 'card', 'lamp']);
  const [whole, without] = await Promise.all(['', '&hide=card'].map((rest) => answerTo(`frame.png?view=v0&player=ann${rest}`, world)));
  assert.notDeepEqual(whole.bytes, without.bytes);
});
