// One request, with its deadline and its retries.
import {FlipbookError, parseAnswer, problemError} from './error.js';
import type {Options, Problem} from './types.js';

export interface Request {
  method: 'GET' | 'POST' | 'DELETE';
  /** The path and query. */
  target: string;
  body?: BodyInit;
  /** Unsafe to repeat if the server may have acted on it. */
  once?: boolean;
  signal?: AbortSignal;
}

/** Aborts a request when its caller does, or when the server takes too long. */
class Watchdog {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #forward = () => this.#controller.abort(this.caller?.reason);

  constructor(readonly timeout: number, readonly caller?: AbortSignal) {
    caller?.throwIfAborted();
    caller?.addEventListener('abort', this.#forward);
  }

  /** Gives `work` the timeout. Time between two of these is the caller's, and is not counted. */
  async watch<T>(work: () => Promise<T>): Promise<T> {
    const expire = () => this.#controller.abort(
      new FlipbookError('timeout', `the server took more than ${this.timeout} ms`));
    // setTimeout fires at once for a longer delay, Infinity included.
    const timer = setTimeout(expire, Math.min(this.timeout, 2 ** 31 - 1));
    try {
      return await work();
    } catch (error) {
      throw this.signal.aborted ? this.signal.reason : error;
    } finally {
      clearTimeout(timer);
    }
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, ms);
      this.signal.addEventListener('abort', () => {
        clearTimeout(timer);
        reject(this.signal.reason);
      });
    });
  }

  release(): void {
    this.caller?.removeEventListener('abort', this.#forward);
  }
}

async function bytesOf(response: Response): Promise<Uint8Array> {
  return new Uint8Array(await response.arrayBuffer());
}

/** @internal */
export async function refusal(response: Response): Promise<FlipbookError> {
  const {status} = response;
  const bytes = await bytesOf(response);
  return response.headers.get('Content-Type')?.includes('problem+json')
    ? problemError(parseAnswer<Problem>(bytes, status))
    : new FlipbookError('bad-answer', `the server answered ${status} without a problem`, {status});
}

export class Transport {
  readonly url: string;
  readonly signingKey?: string;
  readonly #headers: Record<string, string>;
  readonly #timeout: number;
  readonly #attempts: number;

  constructor(options: Options) {
    this.url = (options.url ?? 'http://localhost:8080').replace(/\/+$/, '');
    this.signingKey = options.signingKey;
    this.#headers = options.token ? {Authorization: `Bearer ${options.token}`} : {};
    this.#timeout = options.timeout ?? 60_000;
    this.#attempts = options.attempts ?? 3;
  }

  async call(request: Request): Promise<{headers: Headers; bytes: Uint8Array}> {
    const watchdog = new Watchdog(this.#timeout, request.signal);
    const read = async (response: Response) => ({headers: response.headers, bytes: await bytesOf(response)});
    try {
      return await watchdog.watch(() => this.#send(request, watchdog, read));
    } finally {
      watchdog.release();
    }
  }

  /** `items` cuts up the body, which `read` gives it piece by piece, and then undefined. */
  async *stream<T>(
    request: Request,
    items: (headers: Headers, read: () => Promise<Uint8Array | undefined>) => AsyncIterable<T>,
  ): AsyncGenerator<T, void, void> {
    const watchdog = new Watchdog(this.#timeout, request.signal);
    let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
    const read = async () => (await reader?.read().catch((cause: unknown) => {
      throw new FlipbookError('cut-stream', 'the stream broke off before its end', {cause});
    }))?.value;
    try {
      const response = await watchdog.watch(() => this.#send(request, watchdog, async (answer) => answer));
      reader = response.body?.getReader();
      yield* items(response.headers, () => watchdog.watch(read));
    } finally {
      watchdog.release();
      // Hangs up on a stream that was left early. One that failed has thrown its error already.
      await reader?.cancel().catch(() => undefined);
    }
  }

  async #send<T>(request: Request, watchdog: Watchdog, read: (response: Response) => Promise<T>): Promise<T> {
    const deadline = performance.now() + this.#timeout;
    const {method, body, once} = request;
    for (let attempt = 1; ; attempt++) {
      let error: FlipbookError;
      let wait = 50 * 2 ** Math.min(attempt, 6);
      try {
        const response = await fetch(this.url + request.target, {
          method, body, headers: this.#headers, signal: watchdog.signal, redirect: 'manual',
        });
        if (response.ok) return await read(response);
        error = await refusal(response);
        wait = 1000 * Number(response.headers.get('Retry-After')) || wait;
      } catch (cause) {
        watchdog.signal.throwIfAborted();
        error = cause instanceof FlipbookError
          ? cause
          : new FlipbookError('network', `${this.url}: ${(cause as Error).cause ?? cause}`, {cause});
      }
      const isRefusal = error.status === 429 || error.status === 503;
      const isLost = error.code === 'network' || error.status === 502;
      wait *= 1 + Math.random() / 4; // Or all who were refused would come back at once.
      if (!(isRefusal || (isLost && !once)) || attempt >= this.#attempts || performance.now() + wait >= deadline) {
        throw error;
      }
      await watchdog.sleep(wait);
    }
  }
}
