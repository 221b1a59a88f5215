// Starts Redis, three daemons and HAProxy on loopback, with the settings in docker/.
import { spawn } from 'node:child_process';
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

/** Runs `use` with `{nodes, proxy, startNode, stopRedis, startRedis}`, and stops them all after. */
export async function withCluster(use) {
  const [redisPort, proxyPort] = [await freePort(), await freePort()];
  const redisArgs = [join(PROJECT, 'docker/redis.conf'), '--dir', scratchFolder()];
  redisArgs.push('--bind', '127.0.0.1', '--port', redisPort);
  const cluster = {
    nodes: [],
    async startRedis() {
      cluster.stopRedis = await serve('redis-server', redisArgs, redisPort);
    },
    async startNode() {
      const node = await startDaemon(['--store', `redis://127.0.0.1:${redisPort}`, '--threads', 2]);
      return cluster.nodes[cluster.nodes.push(node) - 1];
    },
  };
  let stopProxy;
  try {
    await cluster.startRedis();
    await Promise.all([1, 2, 3].map(cluster.startNode));
    const env = { PROXY_LISTEN: `127.0.0.1:${proxyPort}` };
    cluster.nodes.forEach(({ port }, i) => (env[`NODE_${i + 1}`] = `127.0.0.1:${port}`));
    stopProxy = await serve('haproxy', ['-f', join(PROJECT, 'docker/haproxy.cfg')], proxyPort, env);
    // It is spoken to as a daemon is.
    cluster.proxy = Object.create(cluster.nodes[0], { url: { value: `http://127.0.0.1:${proxyPort}` } });
    await use(cluster);
  } finally {
    const alive = cluster.nodes.filter(({ child }) => child.signalCode === null && child.exitCode === null);
    alive.forEach(({ child }) => child.kill('SIGCONT'));
    await stopProxy?.();
    await Promise.all(alive.map((node) => node.stop())).finally(cluster.stopRedis);
  }
}
