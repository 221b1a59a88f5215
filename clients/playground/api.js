// Talks to the daemon that served the page. Paths are relative, so it also works under a prefix.
import {byId} from './dom.js';

/**
 * @typedef {{detail: string, pointer?: string, line?: number, column?: number}} Mistake
 * @typedef {{blob: Blob, tick?: number, note?: string}} Frame
 */

export class Problem extends Error {
  /** @param {{detail: string, errors?: Mistake[]}} problem */
  constructor(problem) {
    super(problem.detail);
    this.mistakes = problem.errors?.length ? problem.errors : [{detail: problem.detail}];
  }
}

export const token = () => sessionStorage.getItem('token');

/** @type {Promise<void> | undefined} */
let asking;

function askForToken() {
  const dialog = byId('login', HTMLDialogElement);
  const input = byId('token', HTMLInputElement);
  return (asking ??= new Promise((resolve) => {
    dialog.onclose = () => {
      if (input.validity.valid) sessionStorage.setItem('token', input.value);
      input.value = '';
      asking = undefined;
      resolve();
    };
    dialog.showModal();
  }));
}

/**
 * Like fetch, but asks for a token where one is needed, and throws the problem of a failure.
 * @param {string} path
 * @param {RequestInit} options A body makes it a POST.
 */
export async function request(path, options = {}) {
  for (;;) {
    const sent = token();
    const headers = new Headers(sent ? {Authorization: `Bearer ${sent}`} : {});
    const response = await fetch(path, {method: options.body ? 'POST' : 'GET', headers, ...options});
    if (response.ok) return response;
    if (response.status !== 401) {
      throw new Problem(await response.json().catch(() => ({detail: `The server answered ${response.status}.`})));
    }
    if (sent === token()) await askForToken();
  }
}

/**
 * The frames of a multipart stream.
 * @param {Response} response
 * @returns {AsyncGenerator<Frame>}
 */
export async function* frames(response) {
  const reader = response.body?.getReader();
  const latin1 = new TextDecoder('latin1');
  let rest = new Blob();
  for (let piece; (piece = (await reader?.read())?.value); ) {
    rest = new Blob([rest, piece]);
    for (;;) {
      const [head] = /^[^]*?\r\n\r\n/.exec(latin1.decode(await rest.slice(0, 2048).arrayBuffer())) ?? [''];
      const end = head.length + Number(/Content-Length: (\d+)/i.exec(head)?.[1]);
      if (!(end <= rest.size)) break;
      yield {blob: rest.slice(head.length, end), tick: Number(/Flipbook-Tick: (\d+)/i.exec(head)?.[1])};
      rest = rest.slice(end);
    }
  }
}
