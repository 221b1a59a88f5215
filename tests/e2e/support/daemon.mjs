// Starts the real daemon for a test, and talks to it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../../..', import.meta.url));

/** The path of a program that was built, in the folder that FLIPBOOK_BIN names. */
export function binary(name) {
  return resolve(process.env.FLIPBOOK_BIN ?? join(PROJECT, 'build/release/bin'), name);
}

const running = new Set();
const folders = [];
process.on('exit', () => {
  running.forEach((child) => child.kill('SIGKILL'));
  folders.forEach((folder) => rmSync(folder, { recursive: true, force: true }));
});

/** A new folder, which is removed when the tests end. */
export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'flipbook-')));
  return folders.at(-1);
}

/** Waits until `check` gives something truthy, and returns that. */
export async function eventually(check, timeoutMs = 20000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const result = await check();
    if (result) return result;
    assert.ok(Date.now() < deadline, `still not so after ${timeoutMs} ms: ${check}`);
    await sleep(10);
  }
}

function encode(body) {
  const isData = body?.constructor === Object || Array.isArray(body);
  return isData ? JSON.stringify(body) : body;
}

class Daemon {
  /** All that it has written to standard error. */
  log = '';

  constructor(child) {
    this.child = child;
    this.exited = once(child, 'close').finally(() => running.delete(child));
    child.stderr.setEncoding('utf8').on('data', (text) => (this.log += text));
    running.add(child);
  }

  /** Like fetch. A plain object as `body` is sent as JSON, and a body makes it a POST. */
  fetch(path, { body, ...options } = {}) {
    const method = body === undefined ? 'GET' : 'POST';
    return fetch(this.url + path, { method, body: encode(body), ...options });
  }

  /** The JSON of an answer that must be a success. With a `body` it is a POST. */
  async json(path, body, options = {}) {
    const reply = await this.fetch(path, { body, ...options });
    const text = await reply.text();
    assert.ok(reply.ok, `${path}: ${reply.status} ${text}`);
    return JSON.parse(text);
  }

  /** Stores a document, and returns its path. */
  async store(document) {
    return `/v1/documents/${(await this.json('/v1/documents', document)).id}`;
  }

  /** The value of one line of /metrics, such as `flipbook_streams`; 0 if there is none. */
  async metric(name) {
    const lines = (await (await this.fetch('/metrics')).text()).split('\n');
    return Number(lines.find((line) => line.startsWith(`${name} `))?.slice(name.length) ?? 0);
  }

  /** Drains it. It must exit with 0, which a sanitizer's report prevents. */
  async stop() {
    this.child.kill('SIGTERM');
    const [status, signal] = await this.exited;
    assert.equal(status ?? signal, 0, this.log.slice(-8000));
  }

  /** Ends it as a crash would. */
  async kill() {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

/**
 * Starts flipbookd on a free port of loopback, with a store in memory unless `flags` say otherwise.
 * `wrap` is a command that executes it, such as prlimit. The result has `url`, `port`, `child` and `log`.
 */
export async function startDaemon(flags = [], { env = {}, wrap = [] } = {}) {
  const defaults = { FLIPBOOK_LISTEN: '127.0.0.1:0', FLIPBOOK_STORE: 'memory' };
  const [program, ...args] = [...wrap, binary('flipbookd'), ...flags].map(String);
  const child = spawn(program, args, {
    env: { ...process.env, ...defaults, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const daemon = new Daemon(child);
  const [first] = await Promise.race([once(child.stdout, 'data'), daemon.exited]);
  const [, url, port] = /^listening on (http:\S+:(\d+))/.exec(String(first)) ?? [];
  assert.ok(url, `flipbookd did not start: ${daemon.log}`);
  return Object.assign(daemon, { url, port: Number(port) });
}

/** Runs `use` with a daemon of its own, and stops that afterwards. */
export async function withDaemon(flags, use, options = {}) {
  const daemon = await startDaemon(flags, options);
  try {
    return await use(daemon);
  } finally {
    await daemon.stop();
  }
}

/** Checks that `reply` is a problem with this status and code, and returns it. */
export async function expectProblem(reply, status, code) {
  const text = await reply.text();
  assert.equal(reply.status, status, text.slice(0, 500));
  assert.equal(reply.headers.get('content-type'), 'application/problem+json');
  const problem = JSON.parse(text);
  assert.equal(problem.code, code, text);
  return problem;
}

export const bytesOf = async (reply) => Buffer.from(await (await reply).arrayBuffer());

/** The lines of a streamed answer, as they arrive. Throws if the transfer is aborted. */
export async function* lines(reply) {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of reply.body) {
    const pieces = (rest + decoder.decode(chunk, { stream: true })).split('\n');
    rest = pieces.pop();
    yield* pieces;
  }
}

/** The records of an NDJSON stream, without its heartbeats. */
export async function* records(reply) {
  for await (const line of lines(reply)) if (line) yield JSON.parse(line);
}

/** The parts of a multipart stream, each as `{headers, bytes}` with the names in lower case. */
export async function* parts(reply) {
  let rest = Buffer.alloc(0);
  for await (const chunk of reply.body) {
    rest = Buffer.concat([rest, chunk]);
    for (let end; (end = rest.indexOf('\r\n\r\n')) >= 0; ) {
      const fields = rest.toString('latin1', 0, end).matchAll(/^([\w-]+): (.*)$/gm);
      const headers = Object.fromEntries([...fields].map(([, k, v]) => [k.toLowerCase(), v]));
      const next = end + 4 + Number(headers['content-length']);
      if (!(next <= rest.length)) break;
      yield { headers, bytes: rest.subarray(end + 4, next) };
      rest = rest.subarray(next);
    }
  }
}

/** Gathers what one of the above yields; no more than `count`, after which it hangs up. */
export async function collect(items, count = Infinity) {
  const all = [];
  for await (const item of items) if (all.push(item) >= count) break;
  return all;
}
