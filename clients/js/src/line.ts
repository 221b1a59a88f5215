// Keeps a WebSocket open: dials, notices silence, and dials again with a growing pause.
import {FlipbookError} from './error.js';
import {platform} from './platform.js';
import {refusal} from './transport.js';

/** A socket's URL, or a function that gets a fresh one for each attempt. */
export type Link = string | (() => string | Promise<string>);

const DIAL_MS = 10_000; // Until the first state.
const PAUSE_MAX_MS = 5000;
const CLOSE_TOO_BIG = 1009, CLOSE_FAILURE = 1011;

/** @internal */
export interface LineOwner {
  /** The tick after which the next socket is to go on, if any. */
  resumeAfter(): number | undefined;
  opened(url: URL): void;
  /** Returns whether the message is the stream's `end`. */
  received(data: string | ArrayBuffer): boolean;
  /** The socket has gone, and another is on its way. */
  lost(): void;
  /** No other will come. */
  ended(error?: FlipbookError): void;
}

// A WebSocket does not tell why it was refused, but the same URL does. If all is well with it, the only complaint is
// that the request is no upgrade.
async function whyRefused(url: URL): Promise<FlipbookError | undefined> {
  try {
    const error = await refusal(await fetch(url.href.replace(/^ws/, 'http'), {signal: AbortSignal.timeout(DIAL_MS)}));
    const isFinal = error.problem && error.status < 500 && error.status !== 429 && error.code !== 'bad-request';
    return isFinal ? error : undefined;
  } catch {
    return undefined;
  }
}

/** @internal */
export class Line {
  #socket?: WebSocket;
  #timer?: ReturnType<typeof setTimeout>;
  #failures = 0;
  #downSince?: number = performance.now();
  #isClosed = false;
  /** What the server said last of the stream itself. */
  failure?: FlipbookError;

  constructor(readonly link: Link, readonly timeout: number, readonly owner: LineOwner) {
    // Later, so that whoever connects has added their listeners by the first call.
    this.#after(0, () => this.#dial());
  }

  send(text: string): void {
    this.#socket?.send(text);
  }

  /** The socket has proved to work. */
  settle(): void {
    clearTimeout(this.#timer);
    this.#failures = 0;
    this.#downSince = undefined;
  }

  /** Drops the socket, and dials again. */
  redial(cause?: unknown): void {
    if (this.#isClosed) return;
    this.#hangUp();
    this.#downSince ??= performance.now();
    if (performance.now() - this.#downSince >= this.timeout) {
      return this.owner.ended(new FlipbookError('network', `no connection for ${this.timeout} ms`, {cause}));
    }
    // With chance in it, or all who lost a server would come back at once.
    this.#after(Math.min(100 * 2 ** this.#failures++, PAUSE_MAX_MS) * (0.5 + Math.random() / 2), () => this.#dial());
    this.owner.lost();
  }

  close(): void {
    this.#isClosed = true;
    this.#hangUp();
  }

  #after(ms: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  async #dial(): Promise<void> {
    let text: string;
    try {
      text = typeof this.link === 'string' ? this.link : await this.link();
    } catch (cause) {
      return this.redial(cause);
    }
    try {
      const Socket = await platform.webSocket(), url = new URL(text), after = this.owner.resumeAfter();
      // A signed link takes no more parameters, and a browser sends no headers but this one.
      if (!this.#isClosed) this.#watch(new Socket(text, after === undefined ? [] : [`flipbook.after.${after}`]), url);
    } catch (cause) {
      this.owner.ended(new FlipbookError('network', `no socket can be opened: ${(cause as Error).message}`, {cause}));
    }
  }

  // A stream ends in the same way when the session, the range or the link is over. Only a link can be renewed.
  async #isOver(url: URL): Promise<boolean> {
    const isRange = url.searchParams.has('to') || url.searchParams.has('toTick');
    return typeof this.link === 'string' || isRange || (await whyRefused(url))?.status === 404;
  }

  #watch(socket: WebSocket, url: URL): void {
    let wasOpen = false, hasEnded = false;
    this.#socket = socket;
    this.failure = undefined;
    this.#after(DIAL_MS, () => this.redial());
    socket.binaryType = 'arraybuffer';
    socket.onerror = () => undefined; // A close follows. Without a listener, Node would throw.
    socket.onmessage = ({data}) => (hasEnded = this.owner.received(data));
    socket.onopen = () => {
      wasOpen = true;
      this.owner.opened(url);
    };
    socket.onclose = async ({code}) => {
      this.#hangUp();
      if (hasEnded && await this.#isOver(url)) return this.owner.ended();
      const error = !wasOpen ? await whyRefused(url)
        : code === CLOSE_FAILURE ? this.failure
        : code === CLOSE_TOO_BIG ? new FlipbookError('body-too-large', 'a message was over --max-message-bytes') : undefined;
      if (error) this.owner.ended(error);
      else this.redial(this.failure);
    };
  }
}
