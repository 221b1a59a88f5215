// node tests/bench/scripts.mjs [careless] [arenas] [--arenas N] [--seconds N]
//
// Measures scripted sessions, on a daemon of its own.
// Needs a machine that does nothing else, and FLIPBOOK_BIN unless the release preset is built.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { CARELESS, documentOf } from '../e2e/games/careless.mjs';
import { storeGame, WITH_GAMES } from '../e2e/games/games.mjs';
import { scratchFolder, withDaemon } from '../e2e/support/daemon.mjs';
import { cpuMs } from './probes.mjs';
import { chosen, report } from './rows.mjs';

const { values, positionals } = parseArgs({
  options: { arenas: { type: 'string', default: '300' }, seconds: { type: 'string', default: '6' } },
  allowPositionals: true,
});
const ARENAS = Number(values.arenas), SECONDS = Number(values.seconds);

/** @type {(daemon: any) => number} */
const cpuSeconds = (daemon) => cpuMs(daemon) / 1000;

/** @type {Record<string, (daemon: any) => Promise<void>>} */
const BENCHMARKS = {
  // The CPU time that it takes to refuse each careless script.
  async careless(daemon) {
    for (const [name, [run]] of Object.entries(CARELESS)) {
      const before = cpuSeconds(daemon);
      const reply = await daemon.fetch('/v1/state?tick=1', { body: documentOf(run) });
      const seconds = cpuSeconds(daemon) - before;
      if (reply.status !== 422) throw new Error(`${name}: ${await reply.text()}`);
      report(name, seconds, 's', { most: 1 });
    }
  },

  // Durable realtime sessions of the tank arena, each with eight bots and a rollback window.
  async arenas(daemon) {
    const settings = { document: await storeGame(daemon, 'arena'), data: { bots: 8 }, clock: 'realtime', rollback: 200 };
    const resident = () => daemon.metric('flipbook_memory_resident_bytes');
    await daemon.json('/v1/sessions', settings);
    const residentBefore = await resident();
    for (let i = 1; i < ARENAS; i++) await daemon.json('/v1/sessions', settings);
    await sleep(4000); // Until the rollback windows are full.
    const sample = async () => [await daemon.metric('flipbook_session_ticks_total'), performance.now() / 1000, cpuSeconds(daemon)];
    const first = await sample();
    await sleep(SECONDS * 1000);
    const [ticks, seconds, cpu] = (await sample()).map((value, i) => value - first[i]);
    const rate = ticks / seconds / ARENAS;
    const each = ((await resident()) - residentBefore) / (ARENAS - 1) / 1024;
    report(`Ticks of each of ${ARENAS} arenas`, rate, 'a second', { least: 59.7 });
    report('Resident memory for each of them', each, 'KiB', { most: 256 });
    report('CPU time for a tick of one', (cpu / ticks) * 1e6, 'µs');
    report('CPU for all of them', cpu / seconds, 'cores');
  },
};

for (const name of chosen(BENCHMARKS, positionals)) {
  await withDaemon(['--quiet', ...WITH_GAMES, '--store', join(scratchFolder(), 'store.sqlite')], BENCHMARKS[name]);
}
