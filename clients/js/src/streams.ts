// Cuts a stream's bytes into items.
import {FlipbookError, parseAnswer, problemError} from './error.js';
import {applyDelta} from './json.js';
import type {State} from './schema.js';
import type {Picture, Problem} from './types.js';

type Read = () => Promise<Uint8Array | undefined>;

const cut = () => new FlipbookError('cut-stream', 'the stream broke off before its end');

class Reader {
  #piece: Uint8Array = new Uint8Array();

  constructor(readonly read: Read) {}

  async atEnd(): Promise<boolean> {
    while (this.#piece.length === 0) {
      const piece = await this.read();
      if (!piece) return true;
      this.#piece = piece;
    }
    return false;
  }

  #take(most: number): Uint8Array {
    const taken = this.#piece.subarray(0, most);
    this.#piece = this.#piece.subarray(taken.length);
    return taken;
  }

  async bytes(size: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(size);
    for (let filled = 0; filled < size; ) {
      if (await this.atEnd()) throw cut();
      const taken = this.#take(size - filled);
      bytes.set(taken, filled);
      filled += taken.length;
    }
    return bytes;
  }

  /** With its line end. */
  async line(): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    for (let end = -1; end < 0; ) {
      if (await this.atEnd()) throw cut();
      end = this.#piece.indexOf(10);
      pieces.push(this.#take(end < 0 ? Infinity : end + 1));
    }
    const line = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    let filled = 0;
    for (const piece of pieces) {
      line.set(piece, filled);
      filled += piece.length;
    }
    return line;
  }
}

export function toPicture(bytes: Uint8Array, headers: Headers, outer = headers): Picture {
  const tick = headers.get('Flipbook-Tick');
  return {
    bytes,
    tick: tick === null ? undefined : Number(tick),
    width: Number(headers.get('Flipbook-Width')),
    height: Number(headers.get('Flipbook-Height')),
    warning: headers.get('Flipbook-Warning') ?? outer.get('Flipbook-Warning') ?? undefined,
  };
}

// Only the closing boundary ends the parts: a proxy may make an aborted transfer look whole.
async function* parts(outer: Headers, reader: Reader): AsyncGenerator<Picture> {
  for (let headers = new Headers(); ; ) {
    const line = new TextDecoder().decode(await reader.line()).trim();
    const colon = line.indexOf(':');
    if (line.startsWith('--')) {
      if (line.endsWith('--')) return;
    } else if (colon > 0) {
      headers.set(line.slice(0, colon), line.slice(colon + 1));
    } else if (headers.has('Content-Length')) {
      yield toPicture(await reader.bytes(Number(headers.get('Content-Length'))), headers, outer);
      headers = new Headers();
    }
  }
}

function unreadable(headers: Headers): FlipbookError {
  const type = headers.get('Content-Type');
  return new FlipbookError('bad-answer', `an answer of type '${type}' cannot be read item by item`);
}

export async function* pictures(headers: Headers, read: Read): AsyncGenerator<Picture> {
  const reader = new Reader(read);
  const type = headers.get('Content-Type') ?? '';
  if (type.startsWith('multipart/')) return yield* parts(headers, reader);
  const size = Number(headers.get('Flipbook-Width')) * Number(headers.get('Flipbook-Height')) * 4;
  if (type.startsWith('image/') || !size) throw unreadable(headers);
  while (!(await reader.atEnd())) yield {...toPicture(await reader.bytes(size), headers), tick: undefined};
}

export async function* states(headers: Headers, read: Read): AsyncGenerator<State> {
  if (!headers.get('Content-Type')?.includes('ndjson')) throw unreadable(headers);
  let state: State | undefined;
  for (const reader = new Reader(read); !(await reader.atEnd()); ) {
    const line = await reader.line();
    if (line.length <= 2) continue; // A heartbeat.
    const record = parseAnswer<State & {error?: Problem}>(line);
    if (record.error) throw problemError(record.error);
    yield (state = applyDelta(state, record));
  }
}
