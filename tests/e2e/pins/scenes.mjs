// What is pinned: every example, and scenes at the edges of what the engine does.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CJK_FONT, EMOJI_FONT, output, states } from '../support/cli.mjs';
import { PROJECT } from '../support/daemon.mjs';

export const TICKS = [0, 47, 94, 141];

const SMALL = { width: 160, height: 120, background: '#203040' };
const ART = {
  tiles: { type: 'spritesheet', src: 'examples/art/tileset.png', frameWidth: 16 },
  balloon: { type: 'image', src: 'examples/art/balloon.png' },
};
const EASES = ['Quad', 'Cubic', 'Quart', 'Quint', 'Sine', 'Expo', 'Circ', 'Bounce', 'Back', 'Elastic'];
const box = (x, y, more) => ({ type: 'rectangle', x, y, width: 12, height: 12, ...more });
const balloon = (x, y, more) => ({ type: 'image', texture: 'balloon', x, y, ...more });
const keysAt = (tick, keys) => ({ tick, do: 'input', keys });
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const GROUND = times(80, (i) => Number(i >= 70 || i === 65));
const LEVEL = { width: 10, height: 8, tiles: GROUND.map((solid) => 2 * solid - 1), collision: GROUND };

const EDGES = {
  'nothing': {},
  'one translucent pixel': { width: 1, height: 1, background: '#ff000080' },
  'shapes': { objects: [
    { type: 'rectangle', x: 30.25, y: 30.5, width: 40, height: 25, radius: 9, strokeColor: 'gold', lineWidth: 3, rates: { angle: 20 } },
    { type: 'ellipse', x: 110, y: 30, width: 60, height: 21, fillColor: '#0f08' },
    { type: 'circle', x: 30, y: 90, radius: 0.4, rates: { radius: 9 } },
    { type: 'polygon', x: 80, y: 60, points: [[0, 0], [60, 50], [60, 0], [0, 50]], strokeColor: 'red' },
    { type: 'line', points: [[0, 119], [159, 0]], strokeColor: 'cyan', lineWidth: 0.5 },
  ] },
  'blend modes': { background: '#40608080', objects: ['normal', 'add', 'multiply', 'screen'].map((blendMode, i) =>
    box(30 + 30 * i, 60, { scale: 4, alpha: 0.7, fillColor: 'orange', blendMode })) },
  'upright images': { assets: ART, objects: [
    balloon(30, 30), balloon(80.3, 40.6, { scale: 1.7, flipX: true, tint: '#80ff80' }), balloon(130, 90, { scale: 0.6, alpha: 0.5 }),
    { type: 'tileSprite', texture: 'tiles', frame: 2, x: 50, y: 100, width: 70, height: 20, rates: { tilePositionX: 13 } },
  ] },
  'turned images': { assets: ART, objects: [balloon(80, 60, { scale: 2, angle: 10, rates: { angle: 50 } })] },
  'shrunk images': { assets: ART, objects: [balloon(80, 60, { scale: 0.2 })] },
  'pixel art': { pixelArt: true, assets: ART, camera: { zoom: 2 }, objects: [balloon(70.4, 50.5, { rates: { x: 7, angle: 30 } })] },
  'containers': { objects: [{ type: 'container', x: 80, y: 60, alpha: 0.6, scaleX: -2, rates: { rotation: 1 },
    children: [box(10, 0), { type: 'container', y: 10, angle: 45, children: [box(5, 5, { fillColor: 'teal' })] }] }] },
  'eases': { objects: EASES.map((ease, i) => box(10, 10 + 11 * i,
    { tweens: [{ x: 150, fillColor: 'red', ease: `${ease}.easeInOut`, duration: 900, yoyo: true, repeat: -1, hold: 50 }] })) },
  'chains and paths': { objects: [box(0, 0, { id: 'a' })], tweens: [{ targets: 'a', loop: -1, tweens: [
    { x: [0, 150, 40], y: [0, 20, 100], interpolation: 'catmull' }, { duration: 0 }, { x: '+=30', duration: 333 }] }] },
  'animations': { assets: ART, animations: { spin: { texture: 'tiles', frames: { start: 0, end: 3 }, frameRate: 7, yoyo: true, repeat: 1 } },
    objects: [{ type: 'sprite', x: 80, y: 60, scale: 3, play: 'spin' }] },
  'bouncing bodies': { physics: { gravity: { y: 300 }, colliders: [['all', 'all']] }, objects: times(8, (i) =>
    box(10 + 19 * i, 10 + 7 * i, { group: 'all', body: { velocityX: 60 - 17 * i, bounceX: 0.8, bounceY: 0.8, mass: 1 + i, collideWorldBounds: true } })) },
  'a hero on tiles': { assets: ART, physics: { gravity: { y: 900 }, colliders: [['hero', 'map']] },
    camera: { follow: 'hero', lerp: 0.1 },
    objects: [{ id: 'map', type: 'tilemap', texture: 'tiles', map: LEVEL },
      box(20, 20, { id: 'hero', body: {}, controller: { type: 'platformer' } })],
    timeline: [keysAt(30, { ArrowRight: true }), keysAt(60, { ArrowUp: true }), keysAt(70, { ArrowRight: false })] },
  'rules and scenes': { seed: 'edge', scenes: {
    one: { objects: [box(80, 60, { id: 'a', data: { n: 0 } })], rules: [
      { on: 'timer', every: 170, commands: [{ do: 'set', target: 'a', props: { 'data.n': '+=1' } }, { do: 'spawn', object: box(9, 9, { rates: { x: 50 } }) }] },
      { on: 'timer', every: 100, if: { 'a.data.n': { gte: 7 } }, commands: [{ do: 'goToScene', scene: 'two' }] }] },
    two: { background: 'navy', objects: [box(1, 1, { bind: { x: { from: 'pointer.x', range: [0, 99] } } })] } },
    timeline: [{ tick: 20, do: 'destroy', target: '_1' }, { tick: 99, do: 'input', pointer: { x: 40, y: 4, down: true } }, { tick: 120, do: 'pause' }] },
  'particles': { seed: 7, assets: ART, objects: [{ type: 'particles', x: 80, y: 60, texture: 'tiles', frame: 1, speed: { min: 10, max: 60 } }] },
  'fractal and noise': { objects: [{ type: 'fractal', x: 40, y: 60, width: 80, height: 120 }, { type: 'noise', x: 120, y: 60, width: 80, height: 120 }] },
  'Latin text': { objects: [{ type: 'text', text: 'Waffle, e\u0301 and AV\nin two lines', fontSize: 17.5, wordWrapWidth: 150, rates: { x: 1.3 } }] },
  'stroked text': { objects: [{ type: 'text', text: 'Fade', fontSize: 50, stroke: 'red', strokeThickness: 6, rates: { alpha: -0.3 } }] },
  'text in many scripts': { objects: [{ type: 'text', text: 'Ωμέγα שלום مرحبا 日本語。한국어 🎈', fontSize: 20, wordWrapWidth: 150 }] },
};

export const SCENES = Object.fromEntries([
  ...readdirSync(join(PROJECT, 'examples')).filter((name) => name.endsWith('.json'))
    .concat('tiled/game.json', 'tiled/level.tmx', ...['stars', 'bricks', 'arena', 'hills'].map((game) => `games/${game}.json`))
    .map((name) => [name, { source: [`examples/${name}`] }]),
  ...Object.entries(EDGES).map(([name, edge]) =>
    [name, { source: ['-', '--font', CJK_FONT, '--font', EMOJI_FONT], input: { ...SMALL, ...edge } }]),
]);

/** The scene's `hashes`, and digests of its `pixels`, at each of TICKS. */
export async function measure({ source, input }) {
  const range = ['--every', TICKS[1], '--toTick', TICKS.at(-1) + 1, '--max-work-ms', 600000];
  const [all, frames] = await Promise.all([
    states([...source, ...range], { input }),
    output(['render', ...source, ...range, '--format', 'rgba', '-o', '-'], { input }),
  ]);
  const size = frames.length / TICKS.length;
  const digest = (i) => createHash('sha256').update(frames.subarray(i * size, (i + 1) * size)).digest('hex');
  return { hashes: all.map(({ hash }) => hash).join(' '), pixels: TICKS.map((_, i) => digest(i).slice(0, 16)).join(' ') };
}
