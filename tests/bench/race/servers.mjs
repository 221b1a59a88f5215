// Starts, watches and stops the servers in a race. Linux only: it reads /proc.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const START_MS = 60000, STOP_MS = 3000, INSTALL_MS = 300000;
const CLOCK_TICK_MS = 10; // The unit of times in /proc.

function readProc(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // It has just ended.
  }
}

/** A process and its descendants, each with its CPU time and that of the children it has reaped. */
function family(root) {
  const all = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name)).map((pid) => {
    const fields = readProc(pid, 'stat').replace(/^.*\) /s, '').split(' ').map(Number);
    return { pid: Number(pid), parent: fields[1], cpuMs: CLOCK_TICK_MS * fields.slice(11, 15).reduce((a, b) => a + b, 0) };
  });
  const found = all.filter(({ pid }) => pid === root);
  for (const { pid } of found) found.push(...all.filter(({ parent }) => parent === pid));
  return found;
}

const running = new Set();
process.on('exit', () => running.forEach((server) => server.kill()));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

class Server {
  output = '';
  log = '';

  constructor(name, command, args, cwd) {
    this.name = name;
    this.child = spawn(command, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child.stdout.on('data', (text) => this.port || (this.output += text));
    this.child.stderr.on('data', (text) => (this.log = (this.log + text).slice(-2000)));
    this.exit = once(this.child, 'exit').catch((error) => (this.log = error.message)).then(() => running.delete(this));
    running.add(this);
  }

  async waitUntil(ready) {
    for (const deadline = Date.now() + START_MS; running.has(this) && Date.now() < deadline; await sleep(50)) {
      if (await ready()) return this;
    }
    await this.stop();
    throw new Error(`${this.name} did not start: ${this.log.trim()}`);
  }

  request(route, body) {
    const isJson = body && !(body instanceof FormData || body instanceof Buffer);
    const options = body && { method: 'POST', ...(isJson ? { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } } : { body }) };
    return fetch(`http://127.0.0.1:${this.port}${route}`, { ...options, signal: AbortSignal.timeout(START_MS) });
  }

  /** GETs, or POSTs a body, which is a form, bytes or a value for JSON; returns the answer's bytes. */
  async ask(route, body, status = 200) {
    const response = await this.request(route, body), bytes = Buffer.from(await response.arrayBuffer());
    if (response.status !== status) throw new Error(`${this.name} answered ${route} with ${response.status}: ${bytes.subarray(0, 400)}`);
    return bytes;
  }

  cpuMs() {
    return family(this.child.pid).reduce((sum, { cpuMs }) => sum + cpuMs, 0);
  }

  peakRssMiB() {
    const peak = (pid) => Number(readProc(pid, 'status').match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) / 1024;
    return family(this.child.pid).reduce((sum, { pid }) => sum + peak(pid), 0);
  }

  kill(members = family(this.child.pid)) {
    for (const { pid } of members) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has already ended.
      }
    }
  }

  async stop() {
    if (!running.has(this)) return;
    const members = family(this.child.pid);
    this.child.kill('SIGTERM');
    await Promise.race([this.exit, sleep(STOP_MS, null, { ref: false })]);
    this.kill(members);
    await this.exit;
  }
}

/** A fresh copy of ./peers/NAME under the temp folder, with its packages. */
export function install(name) {
  const source = fileURLToPath(new URL(`./peers/${name}`, import.meta.url));
  const version = createHash('sha256').update(fs.readFileSync(path.join(source, 'package.json'))).digest('hex').slice(0, 12);
  const cache = path.join(tmpdir(), `flipbook-race-${userInfo().uid}`), folder = path.join(cache, `${name}-${version}`);
  fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
  if (fs.lstatSync(cache).uid !== userInfo().uid) throw new Error(`${cache} belongs to another user`);
  fs.cpSync(source, folder, { recursive: true, filter: (file) => path.basename(file) !== 'node_modules' });
  const done = path.join(folder, '.installed');
  if (!fs.existsSync(done)) {
    console.error(`installing the ${name} peer in ${folder}`);
    execFileSync('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error'], { cwd: folder, stdio: ['ignore', 2, 2], timeout: INSTALL_MS });
    fs.writeFileSync(done, '');
  }
  return folder;
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

export async function startPeer(name, { folder, args = [] }) {
  const cwd = install(folder), port = await freePort();
  const server = Object.assign(new Server(name, process.execPath, ['server.mjs', '--port', port, ...args], cwd), { port });
  return server.waitUntil(() => server.request('/readyz').then(({ status }) => status !== 503, () => false));
}

export function startFlipbook(program) {
  const server = new Server('flipbook', path.resolve(program), ['--listen', '127.0.0.1:0', '--store', 'memory', '--cache-mb', '0']);
  return server.waitUntil(() => (server.port = Number(server.output.match(/listening on http:\S+:(\d+)\s/)?.[1])));
}
