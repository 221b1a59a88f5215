// Made engine-1.sqlite, engine-1.rdb and engine-1.json, with FLIPBOOK_BIN naming release 0.1.0.
// When the engine number rises, run it with the last release to add the next set.
import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startRedis } from '../support/cluster.mjs';
import { scratchFolder, withDaemon } from '../support/daemon.mjs';
import { GAME, createSession, nthStep, sessionAt } from '../support/sessions.mjs';

const ttl = 2 ** 53;
// Without its round coins, the game meets no correction.
const BOXES = { ...GAME, physics: { ...GAME.physics, overlaps: [] } };
// Engine 1 lets a pointer outside the view take a `bind` out of its range.
const ROAMER = { objects: [{ id: 'a', type: 'circle', body: {}, bind: { 'body.velocityX': { from: 'pointer.x', range: [0, 60] } } }] };
const point = (x, ticks) => ({ commands: [{ do: 'input', pointer: { x, y: 0 } }], ticks });

async function play(store) {
  const flags = ['--store', store];
  await withDaemon(flags, async (daemon) => {
    const same = await createSession(daemon, { id: 'same', document: BOXES, rollback: 300, ttl });
    for (let n = 0; n < 60; n++) await same.step(nthStep(n));
    await (await createSession(daemon, { id: 'corrected', document: ROAMER, ttl })).step(point(400, 100));
  });
  for (const x of [4000, 200]) await withDaemon(flags, (daemon) => sessionAt(daemon, 'corrected').step(point(x, 100)));
  return withDaemon(flags, async (daemon) => {
    const hashes = async (id, ticks) => Object.fromEntries(await Promise.all(
      ticks.map(async (tick) => [tick, (await sessionAt(daemon, id).get(`/state?tick=${tick}`)).hash])));
    const { engine } = await daemon.json('/v1/info');
    return { engine, same: await hashes('same', [0, 50, 110, 120]), corrected: await hashes('corrected', [50, 99, 200, 250, 300]) };
  });
}

const folder = scratchFolder();
const recorded = await play(join(folder, 'store.sqlite'));
const stem = fileURLToPath(new URL(`engine-${recorded.engine}`, import.meta.url));
const redis = await startRedis({ folder });
await play(redis.url);
execFileSync('redis-cli', ['-p', redis.port, 'save']);
await redis.stop();
copyFileSync(join(folder, 'store.sqlite'), `${stem}.sqlite`);
copyFileSync(join(folder, 'dump.rdb'), `${stem}.rdb`);
writeFileSync(`${stem}.json`, `${JSON.stringify(recorded, null, 1)}\n`);
