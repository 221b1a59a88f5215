import {parseAnswer} from './error.js';
import {Inline, Session, StoredDocument, toBlob} from './sources.js';
import {Transport} from './transport.js';
import type {Content, Options, SessionOptions} from './types.js';

export {FlipbookError} from './error.js';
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

  /** Stores an asset, and returns its id. With a `ttl`, it goes after that many ms without use. */
  upload(content: Content, {ttl}: {ttl?: number} = {}): Promise<string> {
    return this.#create(`/v1/assets${ttl === undefined ? '' : `?ttl=${Math.ceil(ttl)}`}`, content, false);
  }

  async #create(target: string, content: Content, once: boolean): Promise<string> {
    const {bytes} = await this.#transport.call({method: 'POST', target, body: toBlob(content), once});
    return parseAnswer<{id: string}>(bytes).id;
  }
}
