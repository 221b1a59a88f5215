// node tests/bench/load-vs-wrk.mjs [SECONDS]: in a closed loop, `flipbook load` and wrk should find
// the same throughput within 15%. Each run has a fresh daemon on loopback, and asks for new frames.
import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {binary, PROJECT, scratchFolder, withDaemon} from '../e2e/support/daemon.mjs';
import {run} from '../e2e/support/packages.mjs';

const seconds = process.argv[2] ?? '2';
const FILE = join(PROJECT, 'examples/julia.json');
const SCRIPT = join(scratchFolder(), 'ticks.lua');
writeFileSync(SCRIPT, `wrk.headers["Cache-Control"] = "no-cache"
  local tick = 0
  function request() tick = (tick + 1) % 3600; return wrk.format(nil, wrk.path .. "?tick=" .. tick) end`);

async function ours({url}) {
  const flags = ['--server', url, '--connections', '16', '--duration', seconds, '--json'];
  return JSON.parse(await run(binary('flipbook'), ['load', FILE, ...flags])).successes.perSecond;
}

async function theirs(daemon) {
  const url = `${daemon.url}${await daemon.store(readFileSync(FILE))}/frame`;
  return Number(/Requests\/sec: +(\S+)/.exec(await run('wrk', ['-t1', '-c16', `-d${seconds}s`, '-s', SCRIPT, url]))[1]);
}

const ratios = [];
// In turns, so that whatever else the machine does falls on both.
for (let round = 0; round < 5; round++) {
  const [a, b] = [await withDaemon(['--quiet'], ours), await withDaemon(['--quiet'], theirs)];
  console.log(`flipbook load ${a.toFixed(0)} a second, wrk ${b.toFixed(0)}`);
  ratios.push(a / b);
}
const median = ratios.sort((a, b) => a - b)[2];
console.log(`median ratio ${median.toFixed(3)}`);
process.exitCode = Math.abs(median - 1) <= 0.15 ? 0 : 1;
