// Not under sanitizers: it measures latencies.
// What `flipbook load` can send: varied values, files, movies, plain URLs and players' input.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {connect, createServer} from 'node:net';
import {join} from 'node:path';
import {describe, it} from 'node:test';
import {PROJECT, withDaemon} from '../support/daemon.mjs';
import {folder, load, loadMock, runLoad, save, sendFrame} from '../support/load.mjs';
import {withMock} from '../support/mock.mjs';

/** @param {string[]} flags */
async function queries(...flags) {
  const {requests, stderr} = await loadMock((response) => sendFrame(response), ['--requests=3', '--connections=1', ...flags]);
  assert.equal(stderr, '');
  return requests.map(({url}) => Object.fromEntries(new URL(url, 'http://mock').searchParams));
}

describe('requests', {concurrency: 2}, () => {
  it('counts them in {n}, and leaves the braces of JSON alone', async () => {
    assert.deepEqual(await queries('--vary', 'set.title.text=Player {n} & {{n}', '--vary', 'data.row={"a":{n}}'),
      [1, 2, 3].map((n) => ({'set.title.text': `Player ${n} & {n}`, 'data.row': `{"a":${n}}`})));
  });

  it('goes round the rows of a file, as parameters or in patterns', async () => {
    const named = save('named.csv', 'set.title.text,scale\n"Ann, ""A""",2\nZoë,\n');
    const ann = {'set.title.text': 'Ann, "A"', scale: '2'};
    assert.deepEqual(await queries('--vary', named), [ann, {'set.title.text': 'Zoë'}, ann]);
    const people = save('people.jsonl', '{"Name": "Ann", "width": 7}\n{"Name": "Bo", "width": 8}\n');
    assert.deepEqual(await queries('--vary', 'set.title.text={name}: {width}', '--vary', people),
      ['Ann: 7', 'Bo: 8', 'Ann: 7'].map((text) => ({'set.title.text': text})));
  });

  it('sends its headers with every call', async () => {
    const {setup, requests} = await loadMock((response) => sendFrame(response),
      ['--requests=1', '--header', 'X-Team: red one', '-H', 'cache-control: max-age=0', '--token=t']);
    assert.deepEqual([...setup, ...requests].map(({headers}) => [headers['x-team'], headers['cache-control'], headers.authorization]),
      Array(3).fill(['red one', 'max-age=0', 'Bearer t']));
  });

  it('asks for a plain URL as it is, and neither sends nor shows it secrets', () => withMock((response) => response.end('ok'), async (url, requests) => {
    const report = await runLoad([`${url}/any?a=1&sig=secret`, '--requests=4', '--json'], {FLIPBOOK_TOKEN: 'secret'});
    assert.deepEqual([report.successes.count, report.bytes, report.status, report.server], [4, 8, 0, `${url}/any?a=1&sig=…`]);
    assert.deepEqual(requests.map(({url: path, headers}) => [path, headers.authorization]), Array(5).fill(['/any?a=1&sig=secret', undefined]));
  }));

  it('posts documents and files, fetches movies, and tells what was reused', () => withDaemon([], async (daemon) => {
    const run = async (flags) => {
      const report = await load(daemon.url, `--requests 2 --connections 1 --json ${flags}`);
      assert.deepEqual([report.status, report.errors, report.decoded, report.cacheHits], [0, {}, 2, 0], flags + report.stderr);
      return report;
    };
    await run('--post --vary set.title.text={n}');
    assert.deepEqual((await daemon.json('/v1/documents')).documents, []);
    await run(`--file balloon=${join(PROJECT, 'examples/art/character.png')}`);
    assert.match((await load(daemon.url, `--file kite=${join(folder, 'balloon.png')}`)).stderr, /was refused: .*kite/);
    for (const format of ['gif', 'webp', 'mp4']) await run(`--format ${format} --to 100`);
    for (const [flags, reused] of [['--tick 1 --reuse', 2], ['--tick 1', 0]]) {
      const report = await run(flags);
      assert.deepEqual([report.bands, report.reusedBands], [2, reused]);
    }
    const report = await load(daemon.url, `--requests 2 --vary ${save('wrong.csv', 'set.title.x\n1\nfar\n')}`);
    assert.match(report.stdout, /1 x status 4\d\d\nthe first .*far/);
  }));
});

const HERO = {type: 'circle', radius: 5, body: {}, controller: {type: 'topDown', keys: {left: 'KeyA'}}};
const GAME = save('game.json', {prefabs: {hero: HERO}, views: {player: {fields: ['x', 'y']}}});
const PLAY = '--mode players --rate 10 --duration 0.5 --json';

/**
 * Runs `use` with the URL of a relay that holds back by `ms` whatever the daemon sends on a WebSocket.
 * @template T
 * @param {string} url
 * @param {number} ms
 * @param {(url: string) => Promise<T>} use
 */
async function withDelay(url, ms, use) {
  const relay = createServer((client) => {
    const server = connect(Number(new URL(url).port), '127.0.0.1');
    let delay = 0;
    client.on('data', (bytes) => {
      delay ||= bytes.includes('Upgrade: websocket') ? ms : 0;
      server.write(bytes);
    });
    server.on('data', (bytes) => setTimeout(() => client.write(bytes), delay));
    for (const end of [client, server]) end.on('error', () => {}).on('close', () => [client, server].forEach((each) => each.destroy()));
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return use(`http://127.0.0.1:${relay.address().port}`).finally(() => relay.close());
}

describe('players', {concurrency: 2}, () => {
  it('sees every input in a state, whole or small, and leaves no match behind', () => withDaemon([], async (daemon) => {
    const bytes = [];
    for (const flags of ['', ' --delta --precision 1 --view player --compress']) {
      const report = await load(daemon.url, `${PLAY} --matches 2 --bots 2 --late 100 --rollback 2000${flags}`, GAME);
      assert.deepEqual([report.status, report.successes.count, report.errors, report.players.clients], [0, 20, {}, 4], report.stderr);
      assert.ok(report.players.rollbacks > 0 && report.players.clientPerSecond.rollbacks > 0 && report.players.tickLag.count > 0);
      bytes.push(report.players.clientPerSecond.bytes / report.players.clientPerSecond.states);
    }
    assert.ok(bytes[1] < bytes[0] / 2, String(bytes));
    assert.deepEqual((await daemon.json('/v1/sessions')).sessions, []);
  }));

  it('charges a slow way back to the inputs and to the ticks', () => withDaemon([], async (daemon) => {
    const report = await withDelay(daemon.url, 300, (url) => load(url, `${PLAY} --matches 1 --bots 1 --late 0`, GAME));
    assert.deepEqual([report.successes.count, report.players.rollbacks], [5, 0]);
    assert.ok(report.successes.p50 >= 295 && report.players.tickLag.p50 >= 100, report.stdout);
  }));

  it("seats its bots by the document's own means", () => withDaemon([], async (daemon) => {
    const cast = async (document, flags = '') =>
      (await load(daemon.url, `--mode players --matches 1 --duration 0.05 --rate 20${flags}`, save('cast.json', document))).stdout.match(/^bots +(.*)/m)[1];
    const red = {prefab: 'hero', controller: {player: 'red'}};
    assert.equal(await cast({prefabs: {hero: HERO}, objects: [red]}, ' --bots 3'),
      '1 with the document\'s own controllers, 2 spawned as "hero"; pressing KeyA, ArrowRight, ArrowUp, ArrowDown');
    assert.equal(await cast({prefabs: {hero: HERO}, presence: {}}, ' --keys Space,KeyW'), '4 seated by the document; pressing Space, KeyW');
    assert.match(await cast({prefabs: {hero: HERO}, rules: [{on: 'join', commands: [{do: 'pause'}]}]}), /^4 seated by a join command/);
    const wrong = await load(daemon.url, `${PLAY} --join {"commands":[{"do":"destroy","target":"{player}"}]}`, GAME);
    assert.match(wrong.stderr, /a bot was not seated .*bot1/);
    assert.deepEqual([wrong.status, (await daemon.json('/v1/sessions')).sessions], [1, []]);
  }));

  it('ramps to the most matches that the server takes', () => withDaemon(['--max-streams', '7'], async (daemon) => {
    const report = await load(daemon.url, '--mode players --ramp --matches 2 --bots 2 --max-p99 20000 --duration 0.2 --json', GAME);
    assert.deepEqual(report.ramp.map(({matches, passed}) => [matches, passed]), [[2, true], [4, false], [3, true]]);
    assert.match(report.verdict, /^The server holds 3 matches \(6 players\).* At 4, a socket did not open/);
  }));
});
