// Starts Redis, HAProxy and a whole cluster on loopback, with the settings in docker/.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { PROJECT, eventually, scratchFolder, startDaemon } from './daemon.mjs';

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function isListening(port) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}

/** Starts a program that will listen on `port`, and returns a function that kills it. */
async function serve(program, args, port, env = {}) {
  const PATH = [process.env.PATH, '/usr/sbin'].join(delimiter);
  const child = spawn(program, args.map(String), {
    env: { ...process.env, PATH, ...env },
    stdio: 'ignore',
  });
  running.add(child);
  const exited = once(child, 'exit').then(() => running.delete(child));
  await eventually(() => isListening(port));
  return () => {
    child.kill('SIGKILL');
    return exited;
  };
}

/** Starts Redis, with more `settings` if given. The result has `url`, `port` and `stop`. */
export async function startRedis({ folder = scratchFolder(), port, settings = [] } = {}) {
  port ??= await freePort();
  const args = [join(PROJECT, 'docker/redis.conf'), '--dir', folder, '--bind', '127.0.0.1', '--port', port];
  const stop = await serve('redis-server', [...args, ...settings], port);
  // It listens while it still loads its data.
  await eventually(() => spawnSync('redis-cli', ['-p', `${port}`, 'ping']).stdout.includes('PONG'));
  return { url: `redis://127.0.0.1:${port}`, port, stop };
}

/** Starts HAProxy before `nodes`. The result is spoken to as a daemon is, and has its own `stop`. */
export async function startProxy(nodes, settings = join(PROJECT, 'docker/haproxy.cfg')) {
  const port = await freePort();
  const env = { PROXY_LISTEN: `127.0.0.1:${port}` };
  nodes.forEach((node, i) => (env[`NODE_${i + 1}`] = `127.0.0.1:${node.port}`));
  const stop = await serve('haproxy', ['-f', settings], port, env);
  return Object.create(nodes[0], { url: { value: `http://127.0.0.1:${port}` }, stop: { value: stop } });
}

/** Runs `use` with `{nodes, proxy, startNode, stopRedis, startRedis}`, and stops them all after. */
export async function withCluster(use) {
  const redis = { folder: scratchFolder(), port: await freePort() };
  const cluster = {
    nodes: [],
    async startRedis() {
      cluster.stopRedis = (await startRedis(redis)).stop;
    },
    async startNode() {
      const node = await startDaemon(['--store', `redis://127.0.0.1:${redis.port}`, '--threads', 2]);
      return cluster.nodes[cluster.nodes.push(node) - 1];
    },
  };
  try {
    await cluster.startRedis();
    await Promise.all([1, 2, 3].map(cluster.startNode));
    cluster.proxy = await startProxy(cluster.nodes);
    await use(cluster);
  } finally {
    const alive = cluster.nodes.filter(({ child }) => child.signalCode === null && child.exitCode === null);
    alive.forEach(({ child }) => child.kill('SIGCONT'));
    await cluster.proxy?.stop();
    await Promise.all(alive.map((node) => node.stop())).finally(cluster.stopRedis);
  }
}
