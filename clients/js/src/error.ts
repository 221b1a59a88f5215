import type {Problem} from './types.js';

export class FlipbookError extends Error {
  override readonly name = 'FlipbookError';
  /** The server's code, or `network`, `timeout`, `cut-stream`, `bad-answer` or `closed`. */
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

/** Each of a problem's errors, after the place that it is about. */
function messageOf({detail, errors = []}: Problem): string {
  return errors.map(({pointer, line, column, detail}) =>
    [pointer, line && `line ${line}, column ${column}`, detail].filter(Boolean).join(': ')).join('; ') || detail;
}

/** @internal */
export function problemError(problem: Problem): FlipbookError {
  return new FlipbookError(problem.code, messageOf(problem), {status: problem.status, problem});
}

/** @internal */
export function parseAnswer<T>(bytes: Uint8Array, status?: number): T {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) as T;
  } catch (cause) {
    throw new FlipbookError('bad-answer', 'the answer is not JSON', {status, cause});
  }
}
