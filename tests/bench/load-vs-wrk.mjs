// node tests/bench/load-vs-wrk.mjs [SECONDS]: in a closed loop, `flipbook load` and wrk should find
// the same throughput within 15%. Both ask a daemon on loopback for one frame, past its cache.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {binary, PROJECT, withDaemon} from '../e2e/support/daemon.mjs';
import {run} from '../e2e/support/packages.mjs';

const seconds = process.argv[2] ?? '2';
const FILE = join(PROJECT, 'examples/julia.json');
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

await withDaemon(['--quiet'], async (daemon) => {
  const url = `${daemon.url}${await daemon.store(readFileSync(FILE))}/frame?tick=30`;
  const ratios = [];
  // In turns, so that whatever else the machine does falls on both.
  for (let round = 0; round < 5; round++) {
    const ours = JSON.parse(await run(binary('flipbook'),
      ['load', FILE, '--server', daemon.url, '--tick', '30', '--connections', '16', '--duration', seconds, '--json']));
    const wrk = await run('wrk', ['-t1', '-c16', `-d${seconds}s`, '--latency', '-H', 'Cache-Control: no-cache', url]);
    const theirs = Number(/Requests\/sec: +(\S+)/.exec(wrk)[1]);
    ratios.push(ours.successes.perSecond / theirs);
    console.log(`flipbook load ${ours.successes.perSecond.toFixed(0)}/s, p50 ${ours.successes.p50.toFixed(2)}ms;`,
      `wrk ${theirs.toFixed(0)}/s, p50 ${/50% +(\S+)/.exec(wrk)[1]}`);
  }
  console.log(`median ratio ${median(ratios).toFixed(3)}`);
  process.exitCode = Math.abs(median(ratios) - 1) <= 0.15 ? 0 : 1;
});
