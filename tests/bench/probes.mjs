// What benchmarks measure a daemon with. Linux only.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { get } from 'node:http';

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** The CPU time of all its threads so far. The scheduler's figures are finer than those of `stat`. */
export function cpuMs({ child }) {
  const tasks = `/proc/${child.pid}/task`;
  return readdirSync(tasks).reduce((sum, id) => sum + parseInt(readFileSync(`${tasks}/${id}/schedstat`, 'utf8')) / 1e6, 0);
}

/** The most that it has held. */
export const residentMiB = ({ child }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Reads an answer and throws it away, at less cost than fetch. Returns its headers. */
export async function drain(daemon, path) {
  const [answer] = await once(get(daemon.url + path), 'response');
  assert.equal(answer.statusCode, 200, path);
  await once(answer.resume(), 'end');
  return answer.headers;
}
