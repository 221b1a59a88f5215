// The three sources, which have the same outputs.
import {FlipbookError, parseAnswer} from './error.js';
import {stringify} from './json.js';
import type {Document, State} from './schema.js';
import {randomKey, sign} from './secrets.js';
import {pictures, states, toPicture} from './streams.js';
import type {Request, Transport} from './transport.js';
import type {Content, MovieFormat, Params, Picture, Step, Values} from './types.js';

// As seconds this is the year 5138, and as milliseconds 1973.
const EXPIRES_IN_MS = 1e11;

// Escapes all that a browser might, so that a link arrives as it was signed.
function escape(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** @internal With its `?`, unless it is empty. */
export function toQuery(params: Params = {}): string {
  const pairs = Object.entries(params).filter(([, value]) => value !== undefined).map(([name, value]) => {
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new FlipbookError('bad-parameter', `${name}: expected a finite number, got ${value}`);
    }
    return `${escape(name)}=${escape(String(value))}`;
  });
  return pairs.length ? `?${pairs.join('&')}` : '';
}

/** @internal */
export async function withKey<T extends Step>(step: T): Promise<T> {
  return {...step, key: step.key ?? (await randomKey())};
}

/** @internal */
export function toBlob(content: Content): Blob {
  if (content instanceof Blob) return content;
  const isRaw = typeof content === 'string' || content instanceof ArrayBuffer || ArrayBuffer.isView(content);
  return new Blob([isRaw ? content : stringify(content)]);
}

export class Source {
  readonly #path: string;
  readonly #body?: BodyInit;
  // Not a property, which printing the source would show with its secrets.
  readonly #transport: Transport;

  /** @internal */
  constructor(transport: Transport, path: string, body?: BodyInit) {
    this.#transport = transport;
    this.#path = path;
    this.#body = body;
  }

  /** @internal */
  protected get transport(): Transport {
    return this.#transport;
  }

  /** @internal */
  protected request(output: string, params: Params = {}, signal?: AbortSignal): Request {
    const target = `${this.#path}${output && `/${escape(output)}`}${toQuery(params)}`;
    return {method: this.#body ? 'POST' : 'GET', target, body: this.#body, signal};
  }

  /** @internal */
  protected async json<T>(request: Request): Promise<T> {
    return parseAnswer<T>((await this.#transport.call(request)).bytes);
  }

  async frame(params?: Params, signal?: AbortSignal): Promise<Picture> {
    const {bytes, headers} = await this.#transport.call(this.request('frame', params, signal));
    return toPicture(bytes, headers);
  }

  async state(params?: Params, signal?: AbortSignal): Promise<State> {
    return this.json(this.request('state', params, signal));
  }

  /** A range as one file. */
  async movie(format: MovieFormat, params: Params, signal?: AbortSignal): Promise<Uint8Array> {
    return (await this.#transport.call(this.request('frames', {...params, format}, signal))).bytes;
  }

  /** PNGs, or raw pixels with `format: 'rgba'`. It connects when the first item is asked for. */
  frames(params?: Params, signal?: AbortSignal): AsyncGenerator<Picture, void, void> {
    return this.#transport.stream(this.request('frames', params, signal), pictures);
  }

  /** Whole states, also with `delta: true`. It connects when the first item is asked for. */
  states(params?: Params, signal?: AbortSignal): AsyncGenerator<State, void, void> {
    return this.#transport.stream(this.request('states', params, signal), states);
  }
}

/** A document that is sent with each request. */
export class Inline extends Source {
  /** Throws the problem if the document is not valid. */
  async check(): Promise<void> {
    await this.json(this.request('check'));
  }

  async store(): Promise<StoredDocument> {
    const {id} = await this.json<{id: string}>(this.request('documents'));
    return new StoredDocument(this.transport, 'documents', id);
  }
}

/** What the server keeps under an id: a document, or a session. */
export class Stored extends Source {
  readonly id: string;

  /** @internal */
  constructor(transport: Transport, kind: 'documents' | 'sessions', id: string) {
    super(transport, `/v1/${kind}/${escape(id)}`);
    this.id = id;
  }

  /**
   * The URL of an output (`frame`, `frames.gif`, `socket` and so on), signed if the client has a key.
   * The parameter `expires`, in Unix seconds, limits its life. No request is made.
   */
  async link(output: string, params?: Params): Promise<string> {
    if (Number(params?.expires) >= EXPIRES_IN_MS) {
      throw new FlipbookError('bad-parameter', 'expires: expected Unix seconds, but this is a time in milliseconds');
    }
    const {url, signingKey} = this.transport;
    const {target} = this.request(output, params);
    const link = (output === 'socket' ? url.replace(/^http/, 'ws') : url) + target;
    return signingKey ? `${link}${target.includes('?') ? '&' : '?'}sig=${await sign(signingKey, target)}` : link;
  }

  async delete(): Promise<void> {
    await this.transport.call({...this.request(''), method: 'DELETE', once: true});
  }
}

export class StoredDocument extends Stored {
  /** The document with other values, which are sent with each request. Nothing is stored. */
  fill({assets = {}, ...values}: Values): Source {
    const form = new FormData();
    form.append('values', toBlob(values));
    for (const [name, content] of Object.entries(assets)) form.append(name, toBlob(content));
    return new Source(this.transport, this.request('').target, form);
  }
}

export class Session extends Stored {
  /** Applies the commands, then the ticks: by default, one tick. */
  async step(step: Step = {}, params?: Params): Promise<State> {
    const body = stringify(await withKey(step));
    return this.json({...this.request('step', params), method: 'POST', body});
  }

  /** A document that reproduces the session. */
  replay(): Promise<Document & Record<string, unknown>> {
    return this.json(this.request('replay'));
  }
}
