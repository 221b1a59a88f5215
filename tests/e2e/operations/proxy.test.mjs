// HAProxy with docker/haproxy.cfg, before one daemon.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { startProxy } from '../support/cluster.mjs';
import { PROJECT, eventually, parts, scratchFolder, withDaemon } from '../support/daemon.mjs';

/** @type {(timeout: string, use: (proxy: any, daemon: any) => Promise<void>) => Promise<void>} */
const withProxy = (timeout, use) =>
  withDaemon([], async (daemon) => {
    const settings = join(scratchFolder(), 'haproxy.cfg');
    writeFileSync(settings, readFileSync(join(PROJECT, 'docker/haproxy.cfg'), 'utf8').replaceAll('75s', timeout));
    const proxy = await startProxy([daemon, daemon, daemon], settings);
    await use(proxy, daemon).finally(proxy.stop);
  });

test('a stream of frames stays open while its session stands still', () =>
  withProxy('1s', async (proxy, daemon) => {
    await daemon.json('/v1/sessions', { id: 'still', document: { width: 8, height: 8 } });
    const frames = parts(await proxy.fetch('/v1/sessions/still/frames'));
    await frames.next();
    await sleep(3000);
    await daemon.json('/v1/sessions/still/step', {});
    for await (const { headers } of frames) if (headers['flipbook-tick'] === '1') return;
    assert.fail('the stream has ended');
  }));

test('a client that hangs up before its answer cancels the work', () =>
  withProxy('75s', async (proxy, daemon) => {
    const inside = { type: 'fractal', width: 4096, height: 4096, origin: 0, maxIterations: 1000000 };
    const path = await daemon.store({ width: 4096, height: 4096, objects: [inside] });
    const client = connect(Number(new URL(proxy.url).port), '127.0.0.1');
    client.write(`GET ${path}/frame HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    await eventually(() => daemon.metric('flipbook_outputs'));
    client.destroy();
    await eventually(() => /"status":499/.test(daemon.log), 10000);
  }));
