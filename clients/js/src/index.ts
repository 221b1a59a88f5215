import {type FlipbookError, parseAnswer, problemError} from './error.js';
import type {State} from './schema.js';
import {Inline, Session, StoredDocument, toBlob, toQuery, withKey} from './sources.js';
import {Transport} from './transport.js';
import type {Content, Options, Params, Problem, SessionOptions, SessionStep} from './types.js';

export {connect, type Connection, type ConnectOptions, type Notices, type Status} from './connection.js';
export type {Input, SentInput} from './controls.js';
export {FlipbookError} from './error.js';
export {interpolate} from './interpolate.js';
export {applyDelta} from './json.js';
export type {Link} from './line.js';
export type * from './schema.js';
export type {Inline, Session, Source, Stored, StoredDocument} from './sources.js';
export type * from './types.js';

/** A client for one Flipbook server. */
export class Flipbook {
  readonly #transport: Transport;

  constructor(options: Options = {}) {
    this.#transport = new Transport(options);
  }

  /**
   * A document that is sent with each request, with the files that it uses by their paths. `name`
   * is its own path, to which those in it are relative.
   */
  inline(document: Content, files: Record<string, Content> = {}, name?: string): Inline {
    if (!name && Object.keys(files).length === 0) return new Inline(this.#transport, '/v1', toBlob(document));
    const form = new FormData();
    form.append('document', toBlob(document), name ?? 'document');
    for (const [path, content] of Object.entries(files)) form.append('file', toBlob(content), path);
    return new Inline(this.#transport, '/v1', form);
  }

  document(id: string): StoredDocument {
    return new StoredDocument(this.#transport, 'documents', id);
  }

  session(id: string): Session {
    return new Session(this.#transport, 'sessions', id);
  }

  /** Makes a session. */
  async start(options: SessionOptions): Promise<Session> {
    return this.session(await this.#create('/v1/sessions', options, true));
  }

  /** Steps many sessions in one request. Each result is that step's state, or its error. */
  async steps(steps: readonly SessionStep[], params?: Params): Promise<(State | FlipbookError)[]> {
    const body = toBlob({steps: await Promise.all(steps.map(withKey))});
    const {bytes} = await this.#transport.call({method: 'POST', target: `/v1/steps${toQuery(params)}`, body});
    const {results} = parseAnswer<{results: (State & {error?: Problem})[]}>(bytes);
    return results.map((result) => (result.error ? problemError(result.error) : result));
  }

  /** Stores an asset, and returns its id. With a `ttl`, it goes after that many ms without use. */
  upload(content: Content, {ttl}: {ttl?: number} = {}): Promise<string> {
    return this.#create(`/v1/assets${ttl === undefined ? '' : `?ttl=${Math.ceil(ttl)}`}`, content, false);
  }

  async #create(target: string, content: Content, once: boolean): Promise<string> {
    const {bytes} = await this.#transport.call({method: 'POST', target, body: toBlob(content), once});
    return parseAnswer<{id: string}>(bytes).id;
  }
}
