// node tests/e2e/pins/record.mjs                   pins the scenes that have no pin yet
// node tests/e2e/pins/record.mjs SCENE CORRECTION  moves that scene's pin. CORRECTION is a quotation
//                                                  from the line of docs/changelog.md that says why.
import { readFileSync, writeFileSync } from 'node:fs';
import { SCENES, measure } from './scenes.mjs';

const [scene, correction] = process.argv.slice(2);
const file = new URL(scene ? 'corrections.json' : 'first.json', import.meta.url);
const pins = JSON.parse(readFileSync(file, 'utf8'));
if (scene) {
  const first = JSON.parse(readFileSync(new URL('first.json', import.meta.url), 'utf8'))[scene];
  const moved = Object.entries(await measure(SCENES[scene])).filter(([kind, value]) => value !== first[kind]);
  pins[scene] = { correction, ...Object.fromEntries(moved) };
} else {
  for (const name in SCENES) pins[name] ??= await measure(SCENES[name]);
}
writeFileSync(file, `${JSON.stringify(pins, null, 1)}\n`);
