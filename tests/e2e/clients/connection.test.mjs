// Not under sanitizers: its subject is the TypeScript library's socket client.
import assert from 'node:assert/strict';
import {readdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {after, test} from 'node:test';
import {eventually, PROJECT, scratchFolder, startDaemon} from '../support/daemon.mjs';
import {run, TOOLS} from '../support/packages.mjs';
import {startProxy} from '../support/proxy.mjs';

const dist = scratchFolder();
await run(join(TOOLS, 'tsc'), ['--project', join(PROJECT, 'clients/js'), '--noCheck', '--declaration', 'false', '--outDir', dist]);
writeFileSync(join(dist, 'package.json'), '{"type": "module"}');
symlinkSync(join(PROJECT, 'tests/node_modules'), join(dist, 'node_modules'));
const {connect, Flipbook, interpolate} = await import(join(dist, 'node.js'));
const {Clock} = await import(join(dist, 'clock.js'));

const daemon = await startDaemon(['--signing-key', 'key']);
after(() => daemon.stop());
const flipbook = new Flipbook({url: daemon.url, signingKey: 'key'});

const DOCUMENT = {
  data: {heard: 0},
  objects: [
    {id: 'hero', type: 'rectangle', width: 10, height: 10, body: {}, controller: {type: 'topDown', player: 'ann', speed: 60}},
    {id: 'trap', type: 'rectangle', x: 20, width: 10, height: 10, body: {}},
  ],
  physics: {overlaps: [['hero', 'trap']]},
  rules: [{on: 'message', commands: [{do: 'set', props: {'data.heard': '+=1'}}]}],
};

/** Ann's connection to a new session, through a proxy. `told` has what her listeners got. */
async function seat(t, settings, {delay = 0, ...params} = {}) {
  const session = await flipbook.start({document: DOCUMENT, ...settings});
  const proxy = await startProxy(daemon.port, delay);
  const link = await session.link('socket', {player: 'ann', delta: true, ...params});
  const game = connect(link.replace(/^ws:\/\/[^/]+/, proxy.url.replace('http', 'ws')));
  const told = {event: [], void: [], status: [], error: [], state: []};
  for (const [notice, list] of Object.entries(told)) game.on(notice, (value) => list.push(value));
  t.after(() => [game.close(), proxy.close()]);
  await game.until();
  await eventually(() => game.roundTrip); // Inputs have dates from the first answer on.
  return {session, proxy, game, told};
}

const named = (events, type) => events.filter((event) => event.type === type);

test('a rollback voids the events that it undoes, and repeats none', async (t) => {
  const {session, game, told} = await seat(t, {rollback: 1000});
  const press = {do: 'input', player: 'ann', keys: {ArrowRight: true}};
  await session.step({commands: [press, {do: 'emit', name: 'stays', tick: 15}], ticks: 20});
  await game.until(({tick}) => tick === 20);
  const [overlap] = named(told.event, 'overlap');
  game.input({keys: {ArrowLeft: true}}, 5);
  await eventually(async () => (await session.state()).players.ann?.seq === 1);
  await session.step();
  const state = await game.until(({tick}) => tick === 21);
  assert.deepEqual([state.objects.hero.x, game.unconfirmed], [5, []]);
  assert.ok(overlap && told.void.length === 1 && told.void[0] === overlap);
  assert.deepEqual([named(told.event, 'emit').length, named(told.event, 'keydown').map(({tick}) => tick)], [1, [0, 5]]);
});

test('after a break, keys are held again, no event is lost, and a message has run once', async (t) => {
  const {session, proxy, game, told} = await seat(t, {clock: 'realtime', rollback: 250}, {fps: 20});
  game.input({keys: {ArrowDown: true}, axes: {lean: 0.5}});
  await session.step({commands: [{do: 'emit', name: 'before'}]});
  await game.until(({players}) => players.ann?.seq && named(told.event, 'emit').length);
  proxy.isDeaf = true;
  const unanswered = game.send('applied, but its answer is lost');
  await eventually(async () => (await session.state()).data.heard === 1);
  proxy.cut();
  await eventually(async () => game.status === 'reconnecting' && (await session.state()).players.ann.keys.length === 0);
  const unsent = game.send('written while away');
  const {tick} = await session.step({commands: [{do: 'emit', name: 'during'}]});
  await eventually(async () => (await session.state()).tick > tick + 3);
  proxy.mend();
  await Promise.all([unanswered, unsent]);
  const {players} = await game.until((state) => state.tick > tick && state.data.heard >= 2 && state.players.ann.keys.length);
  assert.deepEqual([players.ann.keys, players.ann.axes, (await session.state()).data.heard], [['ArrowDown'], {lean: 0.5}, 2]);
  assert.deepEqual([named(told.event, 'emit').map(({name}) => name), told.void], [['before', 'during'], []]);
  assert.ok(told.state.every((state, i) => i === 0 || state.tick >= told.state[i - 1].tick));

  await session.delete();
  await assert.rejects(game.until(() => false), {code: 'closed'});
  assert.deepEqual([told.status, told.error], [['open', 'reconnecting', 'open', 'closed'], []]);
});

test('an input is dated back by its way to the server', async (t) => {
  const {game, told} = await seat(t, {clock: 'realtime', rollback: 1000}, {delay: 100});
  // A busy machine may stall the clock, and an input then goes undated. So it may take another try.
  for (let seq = 1, isBackDated = false; !isBackDated; seq++) {
    assert.ok(seq < 50);
    await game.until((state) => game.tick > state.tick + 3);
    game.input({keys: {[`Key${seq}`]: true}});
    const [{tick}] = game.unconfirmed;
    await game.until(({players}) => players.ann?.seq === seq);
    isBackDated = named(told.event, 'keydown').at(-1).tick === tick && told.state.some(({rewoundTo}) => rewoundTo === tick);
  }
  assert.ok(game.roundTrip >= 195);
});

test('a key that is released in time stays so, when its press came too late to be dated back', async (t) => {
  const {session, game} = await seat(t, {rollback: 100});
  await session.step({ticks: 60});
  game.input({keys: {ArrowUp: true}}, 10);
  game.input({keys: {ArrowUp: false}}, 58);
  await eventually(async () => (await session.state()).players.ann?.seq === 3);
  assert.deepEqual((await session.state()).players.ann.keys, []);
});

test('a refusal says why, and only a refused link closes the connection', async (t) => {
  const {session, game, told} = await seat(t, {});
  assert.throws(() => game.input({axes: {lean: NaN}}), {message: '/axes/lean: expected a finite number, got NaN'});
  await assert.rejects(game.send('x'.repeat(2000)), {message: /^\/commands\/0\/message: /});
  assert.deepEqual([game.status, told.error.length], ['open', 1]);

  const failureOf = (link, options) => new Promise((resolve) => connect(link, options).on('error', resolve));
  assert.equal((await failureOf(await session.link('socket', {expires: 1}))).status, 403);
  assert.equal((await failureOf(await flipbook.session('nobody').link('socket', {player: 'ann'}))).status, 404);
  assert.match((await failureOf(await session.link('socket', {fields: 'raduis'}))).message, /radius/);
  assert.equal((await failureOf(() => Promise.reject(new Error('no link')), {timeout: 1})).cause.message, 'no link');
});

test('a link that expires is renewed', async (t) => {
  const session = await flipbook.start({document: DOCUMENT, clock: 'realtime'});
  // On a busy machine the first link may expire before it is used, which takes another try.
  await eventually(() => {
    let links = 0;
    const game = connect(() => session.link('socket', {expires: Math.floor(Date.now() / 1000) + (links++ ? 3600 : 1)}));
    t.after(() => game.close());
    return game.until(() => links > 1).catch(({message}) => assert.match(`${links}: ${message}`, /^1: .*expired/));
  });
});

test('between two states, things glide and turn the short way, but do not slide to where they were put', () => {
  const state = (tick, objects, events = []) =>
    ({tick, time: tick * 50, scene: 'main', camera: {scrollX: tick * 8, scrollY: 0, zoom: 1, rotation: 0}, objects, events});
  const fast = {velocityX: 8000};
  const before = state(0, {car: {x: 0, rotation: 3, frame: 0}, reborn: {x: 0}, moved: {x: 0}, bullet: {x: 0, body: fast}, gone: {x: 7}});
  const later = state(1, {car: {x: 40, rotation: -3, frame: 4}, reborn: {x: 8}, moved: {x: 400}, bullet: {x: 400, body: fast}, born: {x: 1}},
    [{type: 'spawn', tick: 1, a: 'reborn'}]);
  const {objects: {car, ...others}, camera} = interpolate(before, later, 25);
  assert.deepEqual([car.x, car.rotation.toFixed(9), car.frame, camera.scrollX], [20, Math.PI.toFixed(9), 0, 4]);
  assert.deepEqual(others, {reborn: {x: 0}, moved: {x: 0}, bullet: {x: 200, body: fast}, gone: {x: 7}});
  assert.equal(interpolate(before, {...later, scene: 'next'}, 25), before);
});

test('through jitter, playback is steady and does not run out of states', () => {
  const clock = new Clock();
  let next = 0, last;
  const arrivalOf = (n) => 1000 + n * 50 + 100 + (n * 37) % 40; // The session began at 1,000, and is 100 ms away.
  clock.measure(0, 200);
  for (let now = 1000; now < 11_000; now += 10) {
    for (; arrivalOf(next) <= now; next++) clock.arrive(arrivalOf(next), next * 50);
    const time = clock.playback(now);
    if (now > 3000) {
      assert.ok(time <= (next - 1) * 50 && time > now - 1000 - 210, `${time} at ${now}`);
      assert.ok(Math.abs(time - last - 10) <= 1.001);
      assert.ok(Math.abs(clock.present(now) - (now - 1000)) < 5);
    }
    last = time;
  }
  assert.equal(clock.present(13_000), undefined, 'a clock that has stalled is not guessed at');
});

test('only the entry for Node loads anything but the library', () => {
  const loads = (name) => /import\(|from '[^.]/.test(readFileSync(join(dist, name), 'utf8'));
  assert.deepEqual(readdirSync(dist).filter((name) => name.endsWith('.js') && loads(name)), ['node.js']);
});
