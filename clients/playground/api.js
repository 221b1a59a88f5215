// Talks to the daemon that served the page. Paths are relative, so it also works under a prefix.
import {askForToken} from './dialogs.js';
import {byId, sleep} from './dom.js';

/** @typedef {{detail: string, pointer?: string, line?: number, column?: number}} Mistake */

const LONGEST_RETRY_MS = 2000;

/** The daemon's refusal of a request. */
export class Problem extends Error {
  /** @param {{detail: string, status?: number, errors?: Mistake[]}} problem */
  constructor(problem) {
    super(problem.detail);
    this.status = problem.status;
    this.mistakes = problem.errors?.length ? problem.errors : [{detail: problem.detail}];
  }
}

export const token = () => sessionStorage.getItem('token');

/** @type {Promise<string | undefined> | undefined} One question serves all requests that wait. */
let asking;

/** @param {string | null} refused The token that was sent. */
async function renewToken(refused) {
  if (refused !== token()) return;
  const answer = await (asking ??= askForToken(refused !== null).finally(() => (asking = undefined)));
  if (!answer) throw new Problem({detail: 'This server needs its token. Press Play to enter it.'});
  sessionStorage.setItem('token', answer);
}

/** @type {Map<object, string>} What keeps each request that is being repeated from its answer. */
const troubles = new Map();

function showTrouble() {
  const [trouble] = troubles.values();
  byId('connection', HTMLElement).textContent = trouble ? `${trouble} Trying again…` : '';
}

/**
 * Like fetch, but it asks for a token where one is needed, and tries again while the server is away
 * or busy. Any other failure throws a Problem.
 * @param {string} path
 * @param {RequestInit} options A body makes it a POST.
 */
export async function request(path, options = {}) {
  const self = {};
  try {
    for (let delay = 100; ; delay = Math.min(2 * delay, LONGEST_RETRY_MS)) {
      const sent = token();
      const headers = new Headers(sent ? {Authorization: `Bearer ${sent}`} : {});
      const response = await fetch(path, {method: options.body ? 'POST' : 'GET', headers, ...options})
        .catch(() => options.signal?.throwIfAborted());
      if (response?.ok) return response;
      if (response?.status === 401) {
        await renewToken(sent);
      } else if (!response || [429, 502, 503, 504].includes(response.status)) {
        troubles.set(self, response?.status === 429 ? 'The server is busy.' : 'The server cannot be reached.');
        showTrouble();
        await sleep(delay);
      } else {
        const {status} = response;
        throw new Problem(await response.json().catch(() => ({status, detail: `The server answered ${status}.`})));
      }
    }
  } finally {
    if (troubles.delete(self)) showTrouble();
  }
}

/**
 * A request's headers and whole body. One that is cut short is asked for again.
 * @type {(path: string, options?: RequestInit) => Promise<{headers: Headers, blob: Blob}>}
 */
export async function requestWhole(path, options = {}) {
  for (let tries = 1; ; tries++) {
    const response = await request(path, options);
    try {
      const type = response.headers.get('Content-Type') ?? '';
      return {headers: response.headers, blob: new Blob([await response.arrayBuffer()], {type})};
    } catch {
      options.signal?.throwIfAborted();
      if (tries === 3) throw new Problem({detail: 'The server keeps breaking off its answer.'});
    }
  }
}

/** @type {(path: string, options?: RequestInit) => Promise<string>} */
export const requestText = async (path, options) => (await requestWhole(path, options)).blob.text();

/** @type {(path: string, options?: RequestInit) => Promise<any>} */
export const requestJson = async (path, options) => JSON.parse(await requestText(path, options));
