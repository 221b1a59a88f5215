// The README and the pages of the manual, as text to be tested.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './daemon.mjs';

export const PAGES = ['README.md', ...readdirSync(join(PROJECT, 'docs')).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];

export const textOf = (page) => readFileSync(join(PROJECT, page), 'utf8');

/** A page's fenced blocks, each as `{language, code}`. */
export function blocksOf(page) {
  return [...textOf(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)].map(([, language, code]) => ({ language, code }));
}
