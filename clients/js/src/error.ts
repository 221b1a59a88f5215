import type {Problem} from './types.js';

export class FlipbookError extends Error {
  override readonly name = 'FlipbookError';
  /** The server's code, or `network`, `timeout`, `cut-stream` or `bad-answer`. */
  readonly code: string;
  /** The problem's HTTP status; 0 if the server did not give one. */
  readonly status: number;
  /** The server's whole problem, with its `errors`. */
  readonly problem?: Problem;

  /** @internal */
  constructor(code: string, detail: string, more: {status?: number; problem?: Problem; cause?: unknown} = {}) {
    super(detail, {cause: more.cause});
    this.code = code;
    this.status = more.status ?? 0;
    this.problem = more.problem;
  }
}

/** @internal */
export function problemError(problem: Problem): FlipbookError {
  return new FlipbookError(problem.code, problem.detail, {status: problem.status, problem});
}

/** @internal */
export function parseAnswer<T>(bytes: Uint8Array, status?: number): T {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) as T;
  } catch (cause) {
    throw new FlipbookError('bad-answer', 'the answer is not JSON', {status, cause});
  }
}
