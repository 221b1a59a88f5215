// node tests/bench/scripts.mjs [careless] [arenas] [--arenas N] [--seconds N]
//
// Measures scripted sessions, on a daemon of its own. Exits with 1 if a figure misses its mark.
// Needs a machine that does nothing else, and FLIPBOOK_BIN unless the release preset is built.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { CARELESS, documentOf } from '../e2e/games/careless.mjs';
import { storeGame, WITH_GAMES } from '../e2e/games/games.mjs';
import { scratchFolder, withDaemon } from '../e2e/support/daemon.mjs';

const { values, positionals } = parseArgs({
  options: { arenas: { type: 'string', default: '300' }, seconds: { type: 'string', default: '20' } },
  allowPositionals: true,
});
const ARENAS = Number(values.arenas), SECONDS = Number(values.seconds);

/** @type {(what: string, value: number, unit: string, isMet?: boolean, mark?: string) => void} */
function report(what, value, unit, isMet = true, mark = '') {
  const verdict = mark && `(${mark}: ${isMet ? 'met' : 'MISSED'})`;
  console.log(`${what.padEnd(52)} ${value.toFixed(2).padStart(10)} ${unit.padEnd(5)} ${verdict}`);
  if (!isMet) process.exitCode = 1;
}

/** The CPU time that the daemon has used, in seconds. @type {(daemon: any) => number} */
function cpuSeconds(daemon) {
  const fields = readFileSync(`/proc/${daemon.child.pid}/stat`, 'utf8').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** @type {Record<string, (daemon: any) => Promise<void>>} */
const BENCHMARKS = {
  // The CPU time that it takes to refuse each careless script.
  async careless(daemon) {
    for (const [name, [run]] of Object.entries(CARELESS)) {
      const before = cpuSeconds(daemon);
      const reply = await daemon.fetch('/v1/state?tick=1', { body: documentOf(run) });
      const seconds = cpuSeconds(daemon) - before;
      if (reply.status !== 422) throw new Error(`${name}: ${await reply.text()}`);
      report(name, seconds, 's', seconds < 1, 'under 1');
    }
  },

  // Durable realtime sessions of the tank arena, each with eight bots and a rollback window.
  async arenas(daemon) {
    const settings = { document: await storeGame(daemon, 'arena'), data: { bots: 8 }, clock: 'realtime', rollback: 200 };
    const resident = () => daemon.metric('flipbook_memory_resident_bytes');
    await daemon.json('/v1/sessions', settings);
    const residentBefore = await resident();
    for (let i = 1; i < ARENAS; i++) await daemon.json('/v1/sessions', settings);
    await sleep(2000);
    const sample = async () => [await daemon.metric('flipbook_session_ticks_total'), performance.now() / 1000, cpuSeconds(daemon)];
    const first = await sample();
    await sleep(SECONDS * 1000);
    const [ticks, seconds, cpu] = (await sample()).map((value, i) => value - first[i]);
    const rate = ticks / seconds / ARENAS;
    const each = ((await resident()) - residentBefore) / (ARENAS - 1) / 1024;
    report(`ticks of each of ${ARENAS} arenas`, rate, '/s', rate > 59.7, '60');
    report('  resident memory for each', each, 'KiB', each < 256, 'under 256');
    report('  CPU time for a tick', (cpu / ticks) * 1e6, 'µs');
    report('  CPU for all', cpu / seconds, 'cores');
  },
};

for (const name of positionals.length ? positionals : Object.keys(BENCHMARKS)) {
  await withDaemon(['--quiet', ...WITH_GAMES, '--store', join(scratchFolder(), 'store.sqlite')], BENCHMARKS[name]);
}
