// Plays each example game to its end, by keys and the pointer alone.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startDaemon } from '../support/daemon.mjs';
import { storeGame, WITH_GAMES } from './games.mjs';

const daemon = await startDaemon(WITH_GAMES);
after(() => daemon.stop());

/** A session of a game, with its latest `state`, that state's `objects`, and all `events` so far. */
class Game {
  /** @type {any} */ state;
  /** @type {any[]} */ events = [];
  path = '';

  /** @param {string} name @param {object} settings */
  static async start(name, settings = {}) {
    const { id, state } = await daemon.json('/v1/sessions', { document: await storeGame(daemon, name), seed: 1, durable: false, ...settings });
    return Object.assign(new Game(), { path: `/v1/sessions/${id}`, state });
  }

  get objects() {
    return this.state.objects;
  }

  /** @param {string} group @returns {any[]} */
  members(group) {
    return Object.values(this.objects).filter((object) => object.groups?.includes(group));
  }

  /** @param {number} ticks @param {object[]} commands */
  async step(ticks, ...commands) {
    this.state = await daemon.json(`${this.path}/step?fields=x,y,width,text,visible,frame,rotation,groups,data,body.velocityX,body.velocityY,body.blocked.down`, { ticks, commands });
    this.events.push(...this.state.events);
  }

  /** Holds just these arrows, `ticks` at a time, until `isDone`. @param {string} arrows @param {() => unknown} isDone */
  async hold(arrows, isDone, ticks = 2) {
    const keys = Object.fromEntries(arrows.split(' ').filter(Boolean).map((arrow) => [`Arrow${arrow}`, true]));
    for (let turns = 0; !isDone(); turns++) {
      assert.ok(turns < 300, `never ${isDone}, at ${JSON.stringify(this.objects.hero)}`);
      await this.step(ticks, { do: 'input', release: true, keys });
    }
  }

  /** Runs the hero to `x`, with a jump at the start if asked, and lands. @param {number} x */
  async runTo(x, { jump = false } = {}) {
    const way = Math.sign(x - this.objects.hero.x), arrow = way > 0 ? 'Right' : 'Left';
    if (jump) await this.hold(`${arrow} Up`, () => this.objects.hero.body.velocityY < 0);
    await this.hold(arrow, () => way * (this.objects.hero.x - x) >= 0);
    await this.hold('', () => this.objects.hero.body.blocked.down);
  }

  pressEnter() {
    return this.step(1, { do: 'input', release: true, keys: { Enter: true } });
  }
}

test('stars: clearing a wave brings another and a bomb, which ends the game', async () => {
  const game = await Game.start('stars');
  await game.step(240);
  await game.runTo(400);
  await game.runTo(440, { jump: true });
  await game.runTo(600);
  await game.runTo(400);
  await game.runTo(270, { jump: true });
  assert.deepEqual([game.state.data.wave, game.members('bombs').length], [1, 0]);
  await game.runTo(170, { jump: true });
  await game.hold('Left', () => game.state.data.wave === 2);
  assert.equal(game.objects.label.text, 'Score 100    Wave 2    Best 100');
  assert.deepEqual([game.members('stars').length, game.members('bombs').length], [10, 1]);
  assert.ok(game.members('bombs')[0].x > 320, 'the bomb comes in away from the hero');

  await game.hold('', () => game.state.paused, 300);
  assert.ok(game.objects.banner.visible);
  const { best } = game.state.data;
  await game.pressEnter();
  assert.deepEqual([game.state.data, game.state.paused, game.members('bombs')], [{ best, score: 0, wave: 1 }, false, []]);
});

test('bricks: the bounce follows the place of the hit', async () => {
  const speeds = [];
  for (const x of [385, 345, 305]) { // The ball comes down at 345.
    const game = await Game.start('bricks');
    await game.step(35, { do: 'input', pointer: { x, y: 0 } });
    speeds.push(Math.round(game.objects.ball.body.velocityX / 100) + 0);
  }
  assert.deepEqual(speeds, [-3, 0, 3]);
});

test('bricks: three misses lose, and a paddle that keeps up wins', async () => {
  const game = await Game.start('bricks');
  await game.hold('Left', () => !game.objects.ball, 120);
  assert.deepEqual([game.objects.paddle.x, game.state.data.lives, game.objects.lives.text], [50, 0, '']);
  assert.match(game.objects.banner.text, /^Game over/);

  await game.pressEnter();
  assert.equal(game.members('bricks').length, 50);
  for (let turns = 0; game.objects.ball; turns++) {
    assert.ok(turns < 2000);
    // It stands off centre, so as to send the ball at the last brick.
    const { x, y, body } = game.objects.ball, brick = game.members('bricks').at(-1);
    const off = (Math.atan2(brick.x - x, 426 - brick.y) / (Math.PI / 3)) * 50;
    const pointer = { x: x - Math.max(-30, Math.min(off, 30)), y: 0 };
    await game.step(Math.max(body.velocityY < 0 ? 36 : 2, Math.floor((426 - y) / 6.4)), { do: 'input', pointer });
  }
  assert.match(game.objects.banner.text, /^You win/);
  assert.equal(game.objects.score.text, 'Score 1500');
});

test('arena: a player who joins shoots a bot, wins the round, and leaves the seat', async () => {
  const game = await Game.start('arena', { data: { bots: 1, roundSeconds: 40 } });
  await game.step(1, { do: 'join', player: 'ann' });
  assert.equal(game.objects.score1.text, 'ann\n0');

  // Ann stays where she is, so the bot has to find its way to her.
  const kills = () => game.events.filter((event) => event.name === 'kill');
  const health = new Set();
  while (!kills().length) {
    const { x, y, data } = game.objects.tank8;
    health.add(data.hp);
    await game.step(10, { do: 'input', player: 'ann', pointer: { x, y, down: true } });
  }
  assert.deepEqual([kills()[0].data, [...health]], [{ by: 'ann', of: 'Bot 8' }, [3, 2, 1]]);
  assert.equal(game.objects.score1.text, 'ann\n1');
  const shots = game.events.filter(({ type }) => type === 'spawn').length;
  assert.ok(shots < game.state.tick / 8, 'the gun has to reload');

  await game.step(kills()[0].tick + 119 - game.state.tick, { do: 'input', player: 'ann', release: true });
  assert.equal(game.objects.tank8, undefined);
  await game.step(1);
  assert.equal(game.objects.tank8.data.hp, 3);

  await game.step(2400 - game.state.tick, { do: 'set', props: { 'data.bots': 0 } }, { do: 'destroy', target: 'tank8' });
  assert.deepEqual([game.objects.banner.text, game.objects.clock.text, game.members('tanks')], ['ann wins', '0:00', []]);
  await game.step(300);
  assert.deepEqual([game.objects.score1.text, game.members('tanks').length], ['ann\n0', 1]);
  await game.step(1, { do: 'leave', player: 'ann' });
  assert.deepEqual([game.objects.score1.text, game.members('tanks')], ['', []]);
});

test('arena: eight players take all seats from the bots, and a ninth waits', async () => {
  const game = await Game.start('arena');
  const names = [...'abcdefghi'];
  await game.step(1, ...names.map((player) => ({ do: 'join', player })));
  assert.deepEqual(game.members('tanks').map((tank) => tank.data.player), names.slice(0, 8));
});

test('hills: over the slope, past the slimes, up the ladder and to the flag', async () => {
  const game = await Game.start('hills');
  const hero = () => game.objects.hero, slimes = () => game.members('slimes');
  const slimeAhead = () => slimes().find((slime) => slime.x > hero().x);

  await game.runTo(128);
  assert.equal(hero().y, 117, 'it has walked up the slope');
  await game.hold('Right', () => hero().data.hearts === 2);
  await game.hold('Right', () => hero().body.velocityY > 0);
  assert.ok(hero().body.velocityX < 0, 'knocked back, against the key');
  await game.hold('', () => hero().body.blocked.down && hero().body.velocityX === 0);

  const stomp = async () => {
    const count = slimes().length, { hearts } = hero().data;
    await game.hold('Right', () => slimeAhead().x - hero().x < 36);
    await game.hold('Up', () => hero().body.velocityY < 0);
    const prey = Object.keys(game.objects).find((id) => game.objects[id] === slimeAhead()) ?? '';
    await game.hold('Right', () => hero().x > game.objects[prey].x - 2);
    for (let turns = 0; game.objects[prey]; turns++) {
      assert.ok(turns < 100, JSON.stringify([hero(), game.objects[prey]]));
      const gap = game.objects[prey].x - hero().x;
      await game.step(2, { do: 'input', keys: { ArrowRight: gap > 3, ArrowLeft: gap < -3 } });
    }
    await game.hold('', () => hero().body.blocked.down);
    assert.deepEqual([slimes().length, hero().data.hearts], [count - 1, hearts]);
  };
  await stomp();

  await game.hold('Right', () => hero().y > 200);
  await game.hold('', () => hero().y < 200);
  assert.deepEqual([hero().x, hero().data.hearts], [56, 3], 'the pit leads back to the start');
  await game.runTo(328);
  await game.runTo(392, { jump: true });
  assert.equal(game.members('checkpoints')[0].frame, 9);
  await game.hold('Left', () => hero().y > 200);
  await game.hold('', () => hero().y < 200);
  assert.equal(hero().x, 392, 'and now to the checkpoint');
  await stomp();

  await game.runTo(532);
  await game.hold('Up', () => hero().y < 110);
  const { y } = hero();
  await game.step(30, { do: 'input', release: true });
  assert.equal(hero().y, y, 'it hangs on the ladder');
  await game.hold('Up', () => hero().y <= 69);
  await game.hold('', () => hero().body.blocked.down);
  await game.hold('Down', () => hero().y > 80);
  await game.hold('Up', () => hero().y <= 69);
  await game.hold('', () => hero().body.blocked.down);

  await game.step(1200);
  assert.deepEqual(slimes().map((slime) => slime.y), [72, 88], 'the slimes have turned at their ledges');
  await game.hold('', () => slimes()[0].x > 630 && slimes()[0].body.velocityX < 0, 10);
  await stomp();
  await game.runTo(648);
  await game.hold('', () => slimes()[0].x > 738, 4);
  await game.runTo(696, { jump: true });
  await stomp();
  await game.runTo(746);
  await game.runTo(800, { jump: true });
  await game.hold('Right', () => game.objects.banner.visible);
  assert.match(game.objects.status.text, /^♥♥♥ +● [1-9]/);
  await game.pressEnter();
  assert.deepEqual([hero().x, slimes().length], [56, 4]);
});
