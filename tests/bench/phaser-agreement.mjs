// node tests/bench/phaser-agreement.mjs [COUNT] [KIND]: steps COUNT random small worlds of each kind
// with `flipbook state` and with Phaser's Arcade physics, and counts those that agree. Given a KIND,
// it prints where each of the others first differs. docs/physics.md lists the reasons.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { binary } from '../e2e/support/daemon.mjs';
import { install } from './race/servers.mjs';
import { dice, times } from './tiled-maps.mjs';

/** @typedef {Record<string, number | boolean>} Body */
/** @typedef {{x: number, y: number, width: number, height: number, body: Body}} Thing */
/** @typedef {(low: number, high: number) => number} Roll */
/** @typedef {number[][]} Pose For each thing: x, y, velocityX and velocityY. */

const TICKS = 90, TOLERANCE = 1e-3, SIDE = 400;

const require = createRequire(join(install('arcade'), 'node_modules/phaser/src/'));
require.cache[require.resolve('./device')] = { loaded: true, exports: {} }; // It would probe for a browser.
const World = require('./physics/arcade/World');

/** A number that is seldom whole, so that edges do not meet by chance. @type {(roll: Roll, low: number, high: number) => number} */
const real = (roll, low, high) => roll(low * 997, high * 997) / 997;

/** @type {(roll: Roll, x: number, y: number, body: Body, isRound?: boolean) => Thing} */
function thing(roll, x, y, body, isRound = false) {
  const width = 2 * roll(8, 24), height = isRound ? width : 2 * roll(8, 24);
  return { x: x + real(roll, -20, 20), y: y + real(roll, -20, 20), width, height, body: { ...body, radius: isRound ? width / 2 : 0 } };
}

/**
 * Two things, of which the first heads for the second along either axis, and may miss.
 * @type {(first: Body, second: Body, rounds?: boolean[]) => (roll: Roll) => Thing[]}
 */
const encounter = (first, second, rounds = []) => (roll) => {
  const [along, across] = roll(0, 1) ? 'XY' : 'YX', sign = roll(0, 1) ? 1 : -1;
  /** @type {(speed: number) => Body} */
  const moving = (speed) => ({
    [`velocity${along}`]: sign * speed, [`velocity${across}`]: speed ? real(roll, -40, 40) : 0,
    bounceX: roll(0, 2) / 2, bounceY: roll(0, 2) / 2,
  });
  const things = [
    thing(roll, along === 'X' ? -100 * sign : 0, along === 'Y' ? -100 * sign : 0, { ...moving(real(roll, 150, 400)), ...first }, rounds[0]),
    thing(roll, 0, 0, { ...moving(second.static ? 0 : roll(0, 1) * real(roll, -100, 100)), ...second }, rounds[1]),
  ];
  return roll(0, 1) ? things : things.reverse();
};

/** @type {(platform: (roll: Roll) => Body) => (roll: Roll) => Thing[]} */
const drop = (platform) => (roll) => [
  thing(roll, 0, -100, { gravityY: roll(300, 1500), velocityX: real(roll, -60, 60) }),
  { ...thing(roll, 0, 0, platform(roll)), width: 2 * roll(20, 100) },
];

/** @type {Record<string, (roll: Roll) => Thing[]>} */
const KINDS = {
  flight: (roll) => [thing(roll, 0, 0, {
    velocityX: real(roll, -500, 500), velocityY: real(roll, -500, 500), gravityY: roll(0, 1) * roll(0, 900),
    accelerationX: roll(0, 1) * roll(-500, 500), maxVelocityY: roll(100, 900), maxSpeed: roll(0, 1) ? -1 : roll(100, 600),
    ...(roll(0, 1) ? { dragX: roll(0, 400), dragY: roll(0, 400) } : { useDamping: true, dragX: real(roll, 0, 1), dragY: real(roll, 0, 1) }),
  })],
  edge: (roll) => [thing(roll, 200, 200, {
    velocityX: real(roll, -600, 600), velocityY: real(roll, -600, 600), gravityY: roll(0, 900),
    bounceX: roll(0, 2) / 2, bounceY: roll(0, 2) / 2, collideWorldBounds: true,
  }, !roll(0, 1))],
  boxes: (roll) => encounter({ mass: roll(1, 4) }, { mass: roll(1, 4) })(roll),
  'box-static': encounter({}, { static: true }),
  'box-immovable': encounter({}, { immovable: true }),
  'box-unpushable': encounter({}, { pushable: false }),
  unpushables: encounter({ pushable: false }, { pushable: false }),
  'drop-static': drop(() => ({ static: true })),
  'drop-lift': drop((roll) => ({ immovable: true, velocityX: real(roll, -60, 60), velocityY: real(roll, -60, 60), frictionX: roll(0, 2) / 2 })),
  circles: encounter({}, {}, [true, true]),
  'circle-immovable-circle': encounter({}, { immovable: true }, [true, true]),
  'circle-box': encounter({}, {}, [true]),
  'circle-static': encounter({}, { static: true }, [true]),
  'circle-immovable': encounter({}, { immovable: true }, [true]),
};

/** @type {(things: Thing[]) => Pose[]} */
function stepPhaser(things) {
  const world = new World({ sys: { scale: { width: SIDE, height: SIDE } } }, { fps: 60 });
  const objects = things.map(({ x, y, width, height, body: { static: isStatic, radius, ...rest } }) => {
    const object = world.enableBody({
      x, y, angle: 0, scaleX: 1, scaleY: 1, originX: 0.5, originY: 0.5, body: null, hasTransformComponent: true,
      displayWidth: width, displayHeight: height, displayOriginX: width / 2, displayOriginY: height / 2,
    }, isStatic ? 1 : 0);
    if (radius) object.body.setCircle(radius);
    for (const [name, value] of Object.entries(isStatic ? {} : rest)) {
      const [, vector, axis] = name.match(/(.*)([XY])$/) ?? [];
      if (vector) object.body[vector][axis.toLowerCase()] = value;
      else object.body[name] = value;
    }
    return object;
  });
  if (objects.length > 1) world.addCollider(...objects);
  return times(TICKS, () => {
    world.singleStep();
    return objects.map(({ x, y, body }) => [x, y, body.velocity.x, body.velocity.y]);
  });
}

/** All in one document, since bodies that are not paired ignore each other. @type {(worlds: Thing[][]) => Pose[][]} */
function stepFlipbook(worlds) {
  const ids = worlds.map((things, i) => things.map((_, j) => `w${i}-${j}`));
  const folder = mkdtempSync(join(tmpdir(), 'flipbook-agreement-')), file = join(folder, 'worlds.json');
  writeFileSync(file, JSON.stringify({
    width: SIDE, height: SIDE, physics: { colliders: ids.filter((pair) => pair.length > 1) },
    objects: worlds.flatMap((things, i) => things.map((own, j) => ({ id: ids[i][j], type: 'rectangle', ...own }))),
  }));
  const flags = ['--fromTick', '1', '--toTick', `${TICKS + 1}`, '--fields', 'x,y,body.velocityX,body.velocityY'];
  const lines = execFileSync(binary('flipbook'), ['state', file, ...flags], { encoding: 'utf8', maxBuffer: 2 ** 29 });
  rmSync(folder, { recursive: true });
  const states = lines.trim().split('\n').map((line) => JSON.parse(line).objects);
  return ids.map((names) => states.map((state) => names.map((id) => state[id]).map(({ x, y, body }) => [x, y, body.velocityX, body.velocityY])));
}

/** @type {(a: Pose, b: Pose) => boolean} */
const differ = (a, b) => a.some((values, i) => values.some((value, j) => !(Math.abs(value - b[i][j]) <= TOLERANCE)));

const [count = 500, only] = process.argv.slice(2);
for (const kind of only ? [only] : Object.keys(KINDS)) {
  const worlds = times(Number(count), (seed) => KINDS[kind](dice(seed + 1)));
  const agreeing = stepFlipbook(worlds).filter((ours, seed) => {
    const theirs = stepPhaser(worlds[seed]), at = ours.findIndex((pose, i) => differ(pose, theirs[i]));
    if (only && at >= 0) {
      console.log(JSON.stringify({ tick: at + 1, world: worlds[seed], before: ours[at - 1], flipbook: ours[at], phaser: theirs[at] }));
    }
    return at < 0;
  });
  console.log(`${kind}: ${agreeing.length} of ${count} worlds agree`);
}
