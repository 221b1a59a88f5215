// Streams of frames and of states, which outlast an outage and keep up with the clock.
import {Problem, request} from './api.js';
import {sleep} from './dom.js';

/**
 * @typedef {{blob: Blob, tick: number}} Frame
 * @typedef {{type: string, tick: number, text?: string, name?: string, data?: unknown}} WorldEvent
 * @typedef {{scrollX: number, scrollY: number, zoom: number, rotation: number}} Camera
 * @typedef {{tick: number, events: WorldEvent[], camera?: Camera, objects?: Record<string, object>}} State
 */

const MOST_LAG_MS = 400;
const LEAST_FPS = 8;
const CALM_MS = 10_000; // After so long without lag, a lowered rate is raised again.

/**
 * The frames of a multipart stream. Of those that arrive together, only the last is given.
 * @param {Response} response
 * @returns {AsyncGenerator<Frame>}
 */
async function* framesOf(response) {
  const reader = response.body?.getReader();
  const latin1 = new TextDecoder('latin1');
  let head = '';
  /** @type {{tick: number, missing: number, pieces: Uint8Array[]} | undefined} */
  let part;
  for (let piece; (piece = (await reader?.read())?.value); ) {
    let newest;
    while (piece.length > 0) {
      let taken;
      if (part) {
        taken = Math.min(part.missing, piece.length);
        part.pieces.push(piece.subarray(0, taken));
        part.missing -= taken;
        if (part.missing === 0) [newest, part] = [part, undefined];
      } else {
        const text = head + latin1.decode(piece.subarray(0, 512));
        const [whole, length] = /^[^]*?Content-Length: (\d+)[^]*?\r\n\r\n/i.exec(text) ?? [];
        taken = (whole ?? text).length - head.length;
        head = whole ? '' : text;
        if (whole) part = {tick: Number(/Flipbook-Tick: (\d+)/i.exec(whole)?.[1]), missing: Number(length), pieces: []};
      }
      piece = piece.subarray(taken);
    }
    if (newest) yield {blob: new Blob(newest.pieces, {type: 'image/png'}), tick: newest.tick};
  }
}

/**
 * The states of a stream. Its last record may be a problem, which is thrown.
 * @param {Response} response
 * @returns {AsyncGenerator<State>}
 */
export async function* statesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let piece; (piece = (await reader?.read())?.value) !== undefined; ) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines.filter(Boolean)) {
      const state = JSON.parse(line);
      if (state.error) throw new Problem(state.error);
      yield state;
    }
  }
}

/**
 * Runs `read` until it returns true, and again whenever its connection breaks. A hidden tab reads
 * nothing, since a browser has only six connections to a server for all of its tabs.
 * @type {(signal: AbortSignal, read: (signal: AbortSignal) => Promise<boolean>) => Promise<void>}
 */
async function keepReading(signal, read) {
  for (let isDone = false; !isDone; ) {
    while (document.hidden && !signal.aborted) await sleep(200);
    signal.throwIfAborted();
    const attempt = new AbortController();
    signal.addEventListener('abort', () => attempt.abort(), {signal: attempt.signal});
    document.addEventListener('visibilitychange', () => attempt.abort(), {signal: attempt.signal});
    try {
      isDone = await read(attempt.signal);
    } catch (error) {
      if (error instanceof Problem && error.status !== 429 && error.status !== 503) throw error;
      await sleep(200);
    } finally {
      attempt.abort();
    }
  }
}

/**
 * Follows a stream of frames to its end. The daemon skips frames for a slow reader, but only once the
 * buffers between them are full, which is seconds late. So a stream that lags is opened again at the
 * present, at a lower rate.
 * @param {(fps: number, lateTicks: number) => string | undefined} pathAt Undefined if that is past the end.
 * @param {{tickRate: number, body?: FormData, signal: AbortSignal}} options
 * @param {(frame: Frame) => void} show
 */
export function followFrames(pathAt, {tickRate, body, signal}, show) {
  const fullRate = Math.min(60, tickRate);
  let fps = fullRate;
  let lagMs = 0;
  return keepReading(signal, async (signal) => {
    const path = pathAt(fps, Math.round(lagMs * tickRate / 1000));
    if (!path) return true;
    const openedAt = performance.now();
    let epoch = Infinity; // When tick 0 was due, going by the promptest frame.
    lagMs = 0;
    for await (const frame of framesOf(await request(path, {body, signal}))) {
      signal.throwIfAborted();
      show(frame);
      const now = performance.now();
      const offset = now - frame.tick * 1000 / tickRate;
      epoch = Math.min(epoch, offset);
      if (offset - epoch > MOST_LAG_MS) {
        [fps, lagMs] = [Math.max(Math.min(LEAST_FPS, fullRate), fps / 2), offset - epoch];
        return false;
      }
      if (fps < fullRate && now - openedAt > CALM_MS) {
        fps = Math.min(fullRate, fps * 2);
        return false;
      }
    }
    return true;
  });
}

/**
 * Follows a stream of states to its end.
 * @param {() => string | undefined} path Undefined if there is nothing left.
 * @param {{body?: FormData, signal: AbortSignal}} options
 * @param {(state: State) => void} show
 */
export function followStates(path, {body, signal}, show) {
  return keepReading(signal, async (signal) => {
    const next = path();
    if (!next) return true;
    for await (const state of statesOf(await request(next, {body, signal}))) {
      signal.throwIfAborted();
      show(state);
    }
    return true;
  });
}
