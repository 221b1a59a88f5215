// Runs `flipbook load`, against the daemon or a mock.
import assert from 'node:assert/strict';
import {execFile} from 'node:child_process';
import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {binary, PROJECT, scratchFolder} from './daemon.mjs';
import {withMock} from './mock.mjs';

export const PNG = readFileSync(join(PROJECT, 'examples/art/balloon.png'));
export const folder = scratchFolder();

/**
 * Writes a file beside the default document, and returns its path.
 * @param {string} name
 * @param {string | Buffer | object} content
 */
export function save(name, content) {
  writeFileSync(join(folder, name), typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return join(folder, name);
}

save('balloon.png', PNG);
const FILE = save('<b>&.json', {
  width: 32, height: 32, assets: {balloon: 'balloon.png'},
  objects: [{type: 'sprite', texture: 'balloon', rates: {x: 9}}, {id: 'title', type: 'text', text: 'a'}],
});

/**
 * The result has the members of a JSON report, and the promise has the process as `child`.
 * @param {string[]} words
 * @param {Record<string, string>} [env]
 */
export function runLoad(words, env = {}) {
  let child;
  const done = new Promise((resolve) => {
    child = execFile(binary('flipbook'), ['load', ...words], {env: {...process.env, ...env}}, (error, stdout, stderr) =>
      resolve({status: error ? error.code : 0, stdout, stderr, ...(stdout[0] === '{' && JSON.parse(stdout))}));
  });
  return Object.assign(done, {child});
}

/**
 * @param {string} url
 * @param {string | string[]} flags A string is split at spaces.
 */
export const load = (url, flags, file = FILE) =>
  runLoad([file, '--server', url, ...(typeof flags === 'string' ? flags.split(' ') : flags)]);

/**
 * `answer` gets only the run's own requests, which the result has as `requests`; those before are `setup`.
 * @param {(response: import('node:http').ServerResponse, index: number) => unknown} answer
 * @param {string | string[]} flags
 */
export function loadMock(answer, flags) {
  const serve = (response, request, index) => index < 2 ? response.end('{"id":"d"}') : answer(response, index - 2);
  return withMock(serve, async (url, requests) =>
    ({...await load(url, flags), url, setup: requests.slice(0, 2), requests: requests.slice(2)}));
}

const HEADERS = {'Flipbook-Width': 26, 'Flipbook-Height': 37, 'Server-Timing': 'queue;dur=1, render;dur=2.5'};

/** @param {import('node:http').ServerResponse} response */
export const sendFrame = (response, bytes = PNG) => response.writeHead(200, HEADERS).end(bytes);

/** @type {(value: number, low: number, high: number) => void} */
export const within = (value, low, high) => assert.ok(value >= low && value <= high, `${value} is not in ${low}..${high}`);
