// A Redis of a test's own, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { PROJECT, eventually, scratchFolder } from './daemon.mjs';

/** Starts one with docker/redis.conf and more `settings`. The result has `url`, `port` and `stop`. */
export async function startRedis({ folder = scratchFolder(), port, settings = [] } = {}) {
  if (!port) {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    ({ port } = probe.address());
    await once(probe.close(), 'close');
  }
  const args = [join(PROJECT, 'docker/redis.conf'), '--dir', folder, '--bind', '127.0.0.1', '--port', port, ...settings];
  const child = spawn('redis-server', args.map(String));
  const exited = once(child, 'exit');
  process.on('exit', () => child.kill('SIGKILL'));
  let log = '';
  child.stdout.on('data', (text) => (log += text));
  await eventually(() => log.includes('Ready to accept'));
  return { url: `redis://127.0.0.1:${port}`, port, stop: () => (child.kill('SIGKILL'), exited) };
}
