// Not under sanitizers: it links programs against the installed library.
// The three libraries, each installed from its package outside the checkout, keep the same rules.
import assert from 'node:assert/strict';
import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {launchBrowser, openPage} from '../support/browser.mjs';
import {PROJECT, withDaemon} from '../support/daemon.mjs';
import {LAST_BOUNDARY, MULTIPART, part, problem, refuse, withMock} from '../support/mock.mjs';
import {buildSetting, copyOf, installBuild, installTarball, installWheel, run, TOOLS} from '../support/packages.mjs';

const IMAGE = join(PROJECT, 'examples/art/balloon.png');
const DOCUMENT = {
  width: 16, height: 8, assets: {balloon: 'my art/bål.png'},
  objects: [{type: 'sprite', texture: 'balloon'}, {id: 'box', type: 'rectangle', width: 4, height: 4, rates: {x: 15}}],
};
const NDJSON = {'Content-Type': 'application/x-ndjson'};
const folder = copyOf('tests/e2e/drivers');

/** Each installs its library, and gives the command that runs its driver. */
const LIBRARIES = {
  async C() {
    const sanitizers = buildSetting('FLIPBOOK_SANITIZE');
    await run('cmake', ['-S', folder, '-B', join(folder, 'build'), `-DCMAKE_PREFIX_PATH=${await installBuild()}`,
      `-DCMAKE_C_COMPILER=${buildSetting('CMAKE_C_COMPILER')}`,
      `-DCMAKE_C_FLAGS=${sanitizers && `-fsanitize=${sanitizers}`}`]);
    await run('cmake', ['--build', join(folder, 'build')]);
    return [join(folder, 'build/driver')];
  },
  async TypeScript() {
    await installTarball(folder);
    await run(join(TOOLS, 'tsc'), ['driver.ts', '--strict', '--module', 'nodenext', '--target', 'es2022',
      '--skipLibCheck', '--types', 'node', '--typeRoots', join(TOOLS, '../@types')], {cwd: folder});
    return [process.execPath, join(folder, 'driver.js')];
  },
  async Python() {
    return ['env', `PYTHONPATH=${await installWheel()}`, '/usr/bin/python3', '-W', 'error', join(folder, 'driver.py')];
  },
};

const failure = (code, status = 0, carried = null) => ({code, status, problem: carried});
const picture = (text, tick) => ({hex: Buffer.from(text).toString('hex'), tick, width: 1, height: 1});
const hangUp = (response) => response.destroy();
const succeed = (response) => response.end('{"id":"s"}');

/** Sends `text` in pieces of three bytes, and then ends the answer or aborts it. */
const dribble = (headers, text, ending) => async (response) => {
  response.writeHead(200, headers);
  for (const piece of text.match(/[^]{1,3}/g)) {
    response.write(piece);
    await sleep(1);
  }
  response[ending]();
};

const TRICKY = '\r\n\r\n--b--\r\n';

/** Each record of a stream with deltas, and the whole state that it makes. */
const DELTAS = [
  ['{"tick":0,"objects":{"a":{"x":0.30000000000000004,"data":{"list":[1,{"k":null}],"text":"\\"},:"}},"b":{"x":2}},"events":[{"type":"spawn"}]}'],
  ['{"delta":true,"tick":3,"rewoundTo":1,"objects":{"b":null,"__proto__":{"x":5},"a":{"data":{"list":{"k":1}}}}}',
    '{"tick":3,"rewoundTo":1,"objects":{"a":{"x":0.30000000000000004,"data":{"list":{"k":1},"text":"\\"},:"}},"__proto__":{"x":5}},"events":[]}'],
  ['{"tick": 4, "delta": true, "objects": {"a": {"x": null, "data": [null]}, "delta": {}}, "events": [{"to": null}]}',
    '{"tick":4,"objects":{"a":{"data":[null]},"__proto__":{"x":5},"delta":{}},"events":[{"to":null}]}'],
  ['{"tick":5,"objects":{},"events":[]}'],
];

/** The rule, the call, the mock's answer to each request in turn, and what the caller gets. */
const RULES = [
  ['a refusal is tried again after its Retry-After', 'start',
    [(response) => refuse(response, 429, 'busy', {'Retry-After': 1}), succeed], ['s'],
    ([first, second]) => assert.ok(second.at - first.at >= 990)],
  ['a Retry-After beyond the timeout is not waited for', 'state',
    [(response) => refuse(response, 503, 'unavailable', {'Retry-After': 3600})],
    [failure('unavailable', 503, problem(503, 'unavailable'))]],
  ['it gives up after three attempts', 'state', [hangUp, hangUp, hangUp], [failure('network')]],
  ['a wrong request is not tried again', 'state',
    [(response) => refuse(response, 422, 'bad-value')], [failure('bad-value', 422, problem(422, 'bad-value'))]],
  ['a step whose answer is lost is sent again with the same key', 'step', [hangUp, succeed], [{id: 's'}],
    ([first, second]) => assert.ok(JSON.parse(first.body).key && first.body === second.body)],
  ['a batch whose answer is lost is sent again with the same keys', 'steps',
    [hangUp, (response) => response.end('{"results":[{"tick":1},{"tick":2}]}')], [{results: [{tick: 1}, {tick: 2}]}],
    ([first, second]) => {
      assert.match(JSON.parse(first.body).steps.map(({key}) => key).join(), /^[0-9a-f]{24},own$/);
      assert.equal(first.body, second.body);
    }],
  ['deltas give whole states, with exact numbers and their own events', 'deltas',
    [dribble(NDJSON, DELTAS.map(([record]) => `${record}\n`).join(''), 'end')], DELTAS.map((row) => JSON.parse(row.at(-1)))],
  ['a delta with no state before it is an error', 'deltas',
    [dribble(NDJSON, '{"delta":true,"tick":1}\n', 'end')], [failure('bad-answer')]],
  ['a session that may have been made is not made again', 'start', [hangUp], [failure('network')]],
  ['an answer that ends early is fetched again', 'state',
    [dribble({'Content-Length': 99}, '{"id":', 'destroy'), succeed], [{id: 's'}]],
  ["a proxy's error page is an error with its status", 'state',
    [(response) => response.writeHead(504).end('<h1>Oops')], [failure('bad-answer', 504)]],
  ['states survive any split, and heartbeats are dropped', 'states',
    [dribble(NDJSON, '\n{"tick":0}\n\n\n{"tick":1}\n\n', 'end')], [{tick: 0}, {tick: 1}]],
  ["a stream's last record is thrown as its problem", 'states',
    [dribble(NDJSON, `{"tick":0}\n${JSON.stringify({error: problem(422, 'over-limit')})}\n`, 'end')],
    [{tick: 0}, failure('over-limit', 422, problem(422, 'over-limit'))]],
  ['states that are aborted between two records are an error', 'states',
    [dribble(NDJSON, '\n', 'destroy')], [failure('cut-stream')]],
  ['states that end within a record are an error', 'states',
    [dribble(NDJSON, '{"tick":0}\n{"ti', 'end')], [{tick: 0}, failure('cut-stream')]],
  ['frames survive any split and any content', 'frames',
    [dribble(MULTIPART, `${part(TRICKY, 0)}${part('b', 7)}${LAST_BOUNDARY}`, 'end')],
    [picture(TRICKY, 0), picture('b', 7)]],
  ['frames without their closing boundary are an error', 'frames',
    [dribble(MULTIPART, `${part('a', 0)}`, 'end')], [picture('a', 0), failure('cut-stream')]],
];

async function checkTour(drive, daemon) {
  const [frame, invalid, asset, state, png0, png1, raw0, raw1, gif, filled, broken, badTtl, link,
    step1, step3, state0, state1, replay, socket, inMs, batch, notANumber, message, gone] =
    await drive(daemon.url, 60_000, 'tour', JSON.stringify(DOCUMENT), IMAGE);
  const image = readFileSync(IMAGE);
  const document = {...DOCUMENT, assets: {balloon: `data:;base64,${image.toString('base64')}`}};
  const headers = {Authorization: 'Bearer token'};
  const hexOf = async (path) =>
    Buffer.from(await (await daemon.fetch(`/v1/${path}`, {body: document, headers})).arrayBuffer()).toString('hex');
  const expected = async (query, tick) => ({hex: await hexOf(`frame?${query}`), tick, width: 16, height: 8});

  assert.deepEqual(frame, await expected('tick=30&set.box.fillColor=%23f80', 30));
  assert.deepEqual([invalid.status, invalid.problem.errors[0].pointer], [422, '/width']);
  assert.equal(asset, `sha256:${createHash('sha256').update(image).digest('hex')}`);
  assert.deepEqual([state.tick, state.objects.box.x, state.objects.box.alpha], [2, 0.5, undefined]);
  assert.deepEqual([png0, png1].map(({hex, tick}) => [hex.slice(0, 8), tick]), [['89504e47', 0], ['89504e47', 1]]);
  assert.deepEqual([raw0, raw1], [await expected('format=rgba', -1), await expected('format=rgba&tick=1', -1)]);
  assert.equal(gif, await hexOf('frames.gif?to=200'));
  assert.deepEqual(filled, await expected('format=webp&set.box.x=9', 0));
  assert.deepEqual([broken.code, broken.problem.errors[0].pointer], ['bad-file', '/assets/balloon']);
  assert.match(badTtl.problem.detail, /^ttl: /);
  assert.deepEqual([step1.tick, step3.tick, step3.objects.box.y], [1, 3, 0.1 + 0.2]);
  assert.deepEqual([state0.tick, state1.tick, replay.timeline.length], [0, 1, 1]);
  assert.deepEqual([state1.objects.box, state1.delta], [{...state0.objects.box, x: 0.25, y: 0.1 + 0.2}, undefined]);
  assert.deepEqual([inMs.status, inMs.code], [0, 'bad-parameter']);
  assert.deepEqual([batch.results[0].objects.box, batch.results[1].error.code], [{x: 1.25}, 'not-found']);
  assert.match(notANumber.code, /^bad-(value|syntax)$/);
  assert.match(message, /^\/width: expected .* got -1; \/height: expected .* got -2$/);
  assert.deepEqual([gone.status, gone.code], [404, 'not-found']);
  // The document is deleted by now, but only a good signature gets far enough to learn that.
  assert.equal((await fetch(link)).status, 404);
  assert.equal((await fetch(link.replace('co&', 'xx&'))).status, 403);
  assert.match(socket, /^ws:\/\/.*\/socket\?sig=[0-9a-f]{64}$/);
}

for (const [language, install] of Object.entries(LIBRARIES)) {
  test(`the ${language} library`, {concurrency: 4}, async (t) => {
    const [program, ...first] = await install();
    const drive = async (...args) =>
      (await run(program, [...first, ...args.map(String)])).split('\n').filter(Boolean).map((line) => JSON.parse(line));

    await Promise.all([
      ...RULES.map(([rule, call, answers, expected, checkRequests]) => t.test(rule, () =>
        withMock((response, _, i) => (answers[i] ?? succeed)(response), async (url, requests) => {
          assert.deepEqual(await drive(url, 60_000, call), expected);
          assert.equal(requests.length, answers.length);
          checkRequests?.(requests);
        }))),
      ...['state', 'states'].map((call) => t.test(`silence in ${call} is a timeout`, () =>
        withMock((response) => response.writeHead(200, NDJSON).write('\n'), async (url) =>
          assert.deepEqual(await drive(url, 300, call), [failure('timeout')])))),
      t.test('every call works on the daemon', () =>
        withDaemon(['--token', 'token', '--signing-key', 'key'], (daemon) => checkTour(drive, daemon))),
    ]);
  });
}

const DIST = join(folder, 'node_modules/flipbook-client/dist');

test('leaving a TypeScript stream, or aborting it, hangs up', async () => {
  const {Flipbook} = await import(join(DIST, 'index.js'));
  const closes = [];
  const answer = (response) => {
    closes.push(new Promise((resolve) => response.on('close', resolve)));
    response.writeHead(200, NDJSON).write('{}\n');
  };
  await withMock(answer, async (url) => {
    const controller = new AbortController();
    const [left, aborted] = [undefined, controller.signal].map((signal) =>
      new Flipbook({url}).session('s').states({}, signal));
    await Promise.all([left.next(), aborted.next()]);
    await left.return();
    setImmediate(() => controller.abort());
    await assert.rejects(aborted.next(), {name: 'AbortError'});
    await Promise.all(closes);
  });
});

test('the TypeScript library streams frames in a browser, from another origin', async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const serve = (response, {url}) => url.endsWith('.js')
    ? response.writeHead(200, {'Content-Type': 'text/javascript'}).end(readFileSync(join(DIST, url)))
    : response.end();
  await withMock(serve, (origin) => withDaemon(['--cors', origin, '--token', 'token'], async (daemon) => {
    const seen = await (await openPage(browser, origin)).evaluate(async (url) => {
      const {Flipbook} = await import('/index.js');
      const session = await new Flipbook({url, token: 'token'}).start({document: {width: 5, height: 3}});
      await session.step({ticks: 3});
      const all = [(await session.frame()).width];
      for await (const {bytes, tick} of session.frames({fromTick: 0, toTick: 2})) {
        all.push(tick, (await createImageBitmap(new Blob([bytes]))).height);
      }
      return all;
    }, daemon.url);
    assert.deepEqual(seen, [5, 0, 3, 1, 3]);
  }));
});
