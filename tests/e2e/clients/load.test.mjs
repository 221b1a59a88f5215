// Not under sanitizers: it measures latencies.
// `flipbook load` against a mock whose behaviour is known, and then against the daemon.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {describe, it} from 'node:test';
import {eventually, withDaemon} from '../support/daemon.mjs';
import {folder, load, loadMock, PNG, save, sendFrame, within} from '../support/load.mjs';
import {LAST_BOUNDARY, MULTIPART, part, refuse, withMock} from '../support/mock.mjs';

describe('flipbook load', {concurrency: 3}, () => {
  it('charges a 5 s stall in 10 s to every request that it held back', async () => {
    let start;
    const {successes} = await loadMock((response) => {
      const now = performance.now() - (start ??= performance.now());
      setTimeout(sendFrame, now > 2000 && now < 7000 ? 7000 - now : 0, response);
    }, '--rate 20 --duration 10 --connections 10 --json');
    assert.equal(successes.count, 200);
    within(successes.p75, 2300, 3300);
    within(successes.max, 4800, 6500);
  });

  it("keeps instant refusals and failures out of the successes' latency", async () => {
    const answers = [
      (response) => setTimeout(sendFrame, 300, response),
      (response) => refuse(response, 429, 'busy'),
      (response) => refuse(response, 503, 'unavailable'),
      (response) => refuse(response, 500, 'internal'),
    ];
    const report = await loadMock((response, i) => answers[i % 4](response), '--rate 80 --duration 0.5 --json');
    assert.deepEqual([report.successes.count, report.refusals.count, report.failures.count], [10, 20, 10]);
    assert.ok(report.successes.p50 >= 295 && report.refusals.p50 < report.successes.p50);
    assert.deepEqual(report.errors, {'status 429': 10, 'status 503': 10, 'status 500': 10});
    assert.deepEqual(report.serverTiming, {queue: 1, simulate: 0, render: 2.5, encode: 0});
    assert.equal(report.status, 0);
  });

  it('misses the cache unless told otherwise', async () => {
    const asked = async (flags) => (await loadMock((response) => sendFrame(response), flags)).requests
      .map(({url, headers}) => `${url.split('/').at(-1)} ${headers['cache-control']}`);
    const flags = '--rate 30 --duration 0.1 --connections 1 --span 2 --scale=2';
    assert.deepEqual(await asked(flags), [0, 1, 0].map((tick) => `frame?scale=2&tick=${tick} no-cache`));
    assert.deepEqual(await asked('--requests 3 --scale=2 --cache'), Array(3).fill('frame?scale=2 undefined'));
    assert.deepEqual(await asked('--requests 1 --reuse'), ['frame?tick=0 no-cache, reuse']);
  });

  it('counts every request that was due, answered or not', async () => {
    const report = await loadMock(() => {}, '--rate 100 --duration 0.2 --timeout 0.2 --connections 1 --json');
    assert.deepEqual([report.failures.count, report.status, report.reason], [20, 1, 'no request succeeded']);
  });

  it('fails on frames that do not decode', async () => {
    const report = await loadMock((response, i) => sendFrame(response, PNG.subarray(0, i % 2 ? 500 : Infinity)),
      '--rate 100 --duration 0.1 --json');
    assert.deepEqual([report.decoded, report.broken, report.status], [10, 5, 1]);
    assert.equal(report.bytes, 5 * 500 + 5 * PNG.length);
  });

  it('exits with 1 for a missed threshold, and is not fooled by a server that is quick to refuse', async () => {
    const slow = (response) => setTimeout(sendFrame, 50, response);
    const choosy = (response, i) => i % 2 ? refuse(response, 429, 'busy') : sendFrame(response);
    const flags = '--rate 40 --duration 0.1 --max-p99';
    assert.match((await loadMock(slow, `${flags} 40`)).stdout, /FAILED: the slowest of 4 took .* over 40 ms/);
    assert.equal((await loadMock(slow, `${flags} 20000`)).status, 0);
    assert.equal((await loadMock(choosy, `${flags} 20000`)).status, 1);
    assert.equal((await loadMock(choosy, `${flags} 20000 --max-errors 50`)).status, 0);
  });

  it("times a stream's first frame and its gaps, and counts a cut one as a failure", async () => {
    const report = await loadMock((response, i) => {
      response.writeHead(200, MULTIPART).flushHeaders();
      setTimeout(() => response.write(part(PNG, 0, 26, 37)), 200);
      setTimeout(() => response.end(Buffer.concat([part(PNG, 1, 26, 37), Buffer.from(i ? LAST_BOUNDARY : '')])), 1400);
    }, '--mode stream --to 100 --rate 30 --duration 0.1 --json');
    assert.deepEqual([report.successes.count, report.errors, report.frames], [2, {'cut stream': 1}, 6]);
    assert.deepEqual([report.gaps.count, report.decoded, report.broken], [3, 6, 0]);
    within(report.successes.p50, 195, 1300);
    assert.ok(report.gaps.p50 > 300);
  });

  it('ramps to the highest rate that the server bears', async () => {
    // Each run has its own connection. 20 requests in its quarter of a second make 80 a second.
    const answer = (response) => {
      response.socket.served = (response.socket.served ?? 0) + 1;
      return response.socket.served > 20 ? refuse(response, 429, 'busy') : sendFrame(response);
    };
    const report = await loadMock(answer, '--ramp --max-p99 20000 --duration 0.25 --connections 1 --json');
    assert.equal(new Set(report.requests.map(({url}) => url)).size, report.requests.length);
    within(report.rate, 76, 80);
    assert.match(report.stderr, /cannot be kept up may pass: use --duration 200 /);
    assert.deepEqual(report.ramp.slice(0, 2).map(({rate, passed}) => [rate, passed]), [[50, true], [100, false]]);
    assert.deepEqual([report.status, report.refusals.count], [0, 0]);
  });

  it('refuses wrong usage before it sends anything', async () => {
    const CASES = {
      '--rate fast': /--rate: expected a number/, '--connections 1.5': /whole number/, '--rat 5': /nearest is --rate/,
      '--duration 2d': /seconds from 0.01/, '--timeout 61m': /to 3600, got "61m"/, '--duration 9ms': /from 0.01/,
      '--mode film': /expected frame, state/, '--ramp': /needs --max-p99/, '--duration': /needs a value/,
      '--fps 30': /fps/, '--mode stream --rate 5': /need an end/, '--mode stream --to 9 --format gif': /multipart/,
      '--mode movie': /end/, '--header Accept': /--header: expected/, '--matches 2': /no meaning in --mode frame/,
      '--vary set.a.text={name}': /{name} is not {n}/, '--vary colour={n}': /colour/, '--vary none.csv': /none.csv/,
      '--ramp --max-p99 9 --requests 5': /no --requests/, '--post --file a=b': /not for --post/,
    };
    await withMock(assert.fail, async (url) => {
      for (const [flags, message] of Object.entries(CASES)) {
        const {status, stderr} = await load(url, flags);
        assert.equal(status, 2, flags);
        assert.match(stderr, message);
      }
    });
  });

  it('does not write its page over a file that it reads', () => withMock((response) => response.end('{"id":"d"}'), async (url) => {
    const files = {'kept.json': '{}', 'kept.csv': 'scale\n2\n', 'kept.png': 'a picture'};
    const [document, rows, picture] = Object.entries(files).map(([name, text]) => save(name, text));
    for (const [name, text] of Object.entries(files)) {
      const {status, stderr} = await load(url, ['--requests', '1', '--vary', rows, '--file', `a=${picture}`, '--html', join(folder, name)], document);
      assert.equal(readFileSync(join(folder, name), 'utf8'), text);
      assert.equal(status, 2);
      assert.match(stderr, /is an input/);
    }
  }));

  it('drives the daemon in every mode, with the files beside the document', () => withDaemon([], async (daemon) => {
    for (const mode of ['frame', 'frame --format rgba', 'state', 'stream', 'stream --to 50', 'session']) {
      const report = await load(daemon.url, `--connections 2 --duration 0.2 --json --mode ${mode}`);
      assert.deepEqual([report.status, report.errors, report.cacheHits], [0, {}, 0], mode + report.stderr);
      assert.equal(report.decoded > 0, /frame|stream/.test(mode));
    }
    const cached = await load(daemon.url, '--cache --rate 50 --duration 0.1 --json');
    assert.equal(cached.cacheHits, 5);
    const wrong = await load(daemon.url, '--hide nobody');
    assert.equal(wrong.status, 1);
    assert.match(wrong.stderr, /nobody/);
    const step = await load(daemon.url, '--mode session --step {"ticks":"x"}');
    assert.match(step.stderr, /^flipbook load: a trial request was refused: .*"x"/);
  }));

  it('still reports and deletes its sessions when it is interrupted', () => withDaemon([], async (daemon) => {
    const sessions = async () => Object.values(await daemon.json('/v1/sessions')).find(Array.isArray);
    const running = load(daemon.url, '--mode session --connections 2 --rate 50 --duration 60 --json');
    await eventually(async () => (await Promise.all((await sessions()).map(({id}) => daemon.json(`/v1/sessions/${id}`))))
      .some(({tick}) => tick > 3));
    running.child.kill('SIGINT');
    assert.ok((await running).successes.count > 0);
    assert.deepEqual(await sessions(), []);
  }));

  it('writes a page with the verdict, a level line for a steady rate, and no percentile beyond its samples', async () => {
    const path = join(folder, 'report.html');
    const flags = `--rate 170 --duration 500ms --max-p99 20000 --scale 2 --header Key:secret --token secret --html ${path}`;
    const {url} = await loadMock((response) => sendFrame(response), flags);
    const page = readFileSync(path, 'utf8');
    for (const text of ['PASSED: 85 of 85', url, 'scale=2', '&#60;b>&#38;.json', '>p90</text>']) assert.ok(page.includes(text), text);
    assert.match(page, /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC/);
    assert.doesNotMatch(page, /\bnan\b|secret|>p99<\/text>|&#9679; p99/);
    assert.match(page, /<th>successes<td>85(<td>[\d.]+){4}(<td>&ndash;){2}<td>\d/);
    const heights = page.split('Requests a second').at(-1).match(/[\d.]+(?=h0)/g);
    assert.ok(heights.length >= 6);
    assert.equal(new Set(heights).size, 1);
  });

  it('says so when it was itself held up', async () => {
    let running;
    const report = await withMock((response, request, i) => {
      if (i === 3) {
        running.child.kill('SIGSTOP');
        setTimeout(() => running.child.kill('SIGCONT'), 400);
      }
      return i ? sendFrame(response) : response.end('{"id":"d"}');
    }, (url) => running = load(url, '--rate 20 --duration 1 --json'));
    assert.equal(report.testerLimited, true);
    assert.match(report.verdict, /tester may have been the limit/);
  });
});
