// The daemon's ffmpeg processes are confined and counted, and none outlives its request.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bytesOf, eventually, expectProblem, scratchFolder, startDaemon, withDaemon } from '../support/daemon.mjs';
import { SQUARE } from '../support/raw.mjs';
import { createSession } from '../support/sessions.mjs';

/** @typedef {Awaited<ReturnType<typeof startDaemon>>} Daemon */

/** @type {(pid: number | string, name: string) => string} A file of /proc; empty once the process has gone. */
function about(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** @type {(daemon: Daemon) => number[]} Those that have not been reaped count too. */
const childrenOf = ({ child }) => readdirSync('/proc')
  .filter((pid) => /^\d+$/.test(pid) && about(pid, 'status').includes(`\nPPid:\t${child.pid}\n`)).map(Number);

/**
 * Asks for a video of a session that has only half of its ticks, so that ffmpeg waits for the rest.
 * @param {Daemon} daemon
 */
async function startVideo(daemon) {
  const session = await createSession(daemon, { document: SQUARE });
  await session.step({ ticks: 30 });
  const caller = new AbortController();
  const reply = session.fetch('/frames.mp4?from=0&to=1000', { signal: caller.signal });
  reply.catch(() => {});
  const pid = await eventually(() => childrenOf(daemon).find((child) => about(child, 'comm') === 'ffmpeg\n'));
  return { session, reply, pid, hangUp: () => caller.abort() };
}

/** @type {(lines: string) => string} The path of a script to stand in for ffmpeg. */
function standIn(lines) {
  const path = join(scratchFolder(), 'ffmpeg');
  writeFileSync(path, `#!/bin/sh\n${lines}\n`, { mode: 0o755 });
  return path;
}

/** @type {(daemon: Daemon) => Promise<Response>} */
const postVideo = (daemon) => daemon.fetch('/v1/frames.mp4?to=100', { body: SQUARE });

test('ffmpeg has no environment, three descriptors and limits; a hang-up kills it, and the next video gets its turn', () =>
  withDaemon(['--max-videos', 1], async (daemon) => {
    const { pid, hangUp } = await startVideo(daemon);
    assert.equal(about(pid, 'environ'), '');
    await eventually(() => readdirSync(`/proc/${pid}/fd`).join() === '0,1,2'); // Once its libraries are loaded.
    assert.match(about(pid, 'limits'), /Max file size +\d+.*\nMax data size +\d+/);
    const next = postVideo(daemon);
    await eventually(async () => await daemon.metric('flipbook_streams') === 2);
    assert.deepEqual(childrenOf(daemon), [pid]);
    hangUp();
    assert.ok((await bytesOf(next)).includes('moov'));
    await eventually(() => childrenOf(daemon).length === 0);
  }));

test('an ffmpeg that dies is an error', () => withDaemon([], async (daemon) => {
  const { session, reply, pid } = await startVideo(daemon);
  process.kill(pid, 'SIGKILL');
  await session.step({ ticks: 30 });
  assert.match((await expectProblem(await reply, 500, 'internal')).detail, /signal 9/);
}));

test('an ffmpeg that fails, stops short or hangs is an error, never a file', () => Promise.all([
  ['echo "Unknown encoder libx264" >&2; exit 1', 500, 'internal', /status 1: Unknown encoder/],
  ['/bin/cat; printf "frame=2\\nprogress=end\\n" >&2', 500, 'internal', /before the video was whole/],
  ['exec /bin/sleep 60', 422, 'over-limit', /--max-work-ms/, '--max-work-ms', 500],
].map(([script, status, code, detail, ...flags]) => withDaemon(['--ffmpeg', standIn(script), ...flags], async (daemon) => {
  assert.match((await expectProblem(await postVideo(daemon), status, code)).detail, detail);
  await eventually(() => childrenOf(daemon).length === 0);
}))));

test('a video whose session stands still gives up its ffmpeg', () => withDaemon(['--max-wait-ms', 1000], async (daemon) => {
  const session = await createSession(daemon, { document: SQUARE });
  await session.step({ ticks: 30 });
  const { detail } = await expectProblem(await session.fetch('/frames.webm?from=0&to=1000'), 422, 'over-limit');
  assert.match(detail, /--max-wait-ms/);
  await eventually(() => childrenOf(daemon).length === 0);
}));

test('neither a drain nor a crash leaves an ffmpeg, even one that is stopped', () => Promise.all(['stop', 'kill'].map(async (end) => {
  const daemon = await startDaemon();
  const { pid } = await startVideo(daemon);
  process.kill(pid, 'SIGSTOP');
  await daemon[end]();
  await eventually(() => !about(pid, 'cmdline'));
})));

test('a video that the memory budget cannot hold is refused', () => withDaemon(['--memory-mb', 64], async (daemon) => {
  const reply = await daemon.fetch('/v1/frames.mp4?to=100&width=1280&height=720', { body: SQUARE });
  assert.match((await expectProblem(reply, 422, 'over-limit')).detail, /--memory-mb/);
}));

test('without ffmpeg videos are refused, saying what to install', () => withDaemon([], async (daemon) => {
  assert.match((await expectProblem(await postVideo(daemon), 400, 'bad-parameter')).detail, /apt install ffmpeg/);
}, { env: { PATH: '' } }));
