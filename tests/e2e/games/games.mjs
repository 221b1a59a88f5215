// The games in examples/games, as a daemon is given them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../support/daemon.mjs';

/** The flags of a daemon that finds the games' files. */
export const WITH_GAMES = ['--assets', join(PROJECT, 'examples')];

/** A game's document, with its paths from the examples' folder. @type {(name: string) => any} */
export function gameDocument(name) {
  const text = readFileSync(join(PROJECT, `examples/games/${name}.json`), 'utf8');
  return JSON.parse(text, (_, value) => (/^[\w./]+\.(lua|png|tmx)$/.test(typeof value === 'string' ? value : '') ? join('games', value) : value));
}

/** Stores a game, and gives its id. @type {(daemon: any, name: string) => Promise<string>} */
export const storeGame = async (daemon, name) => (await daemon.json('/v1/documents', gameDocument(name))).id;
