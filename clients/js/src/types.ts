import type {Command, Document} from './schema.js';

export interface Options {
  /** Default: `http://localhost:8080`. */
  url?: string;
  /** The server's `--token`. */
  token?: string;
  /** One of the server's `--signing-key`, for `link`. Keep it out of browsers. */
  signingKey?: string;
  /** Milliseconds for a call with its retries, and for silence in a stream. Default: 60,000. */
  timeout?: number;
  /** How often a call is tried, where trying again is safe. Default: 3. */
  attempts?: number;
}

/** The HTTP interface's parameters, by name. A list is joined with commas. */
export type Params = Record<string, string | number | boolean | readonly string[] | undefined>;

/** A file's text or bytes, or an object that is sent as JSON. */
export type Content = string | Uint8Array | Blob | object;

/** What one request replaces in a stored document. */
export interface Values {
  /** Members of the document's `data`. */
  data?: Record<string, unknown>;
  /** Properties, each named as `ID.PROPERTY`. */
  set?: Record<string, unknown>;
  /** The files of assets, by the assets' names. */
  assets?: Record<string, Content>;
}

export type MovieFormat = 'gif' | 'apng' | 'webp' | 'mp4' | 'webm';

export interface Picture {
  bytes: Uint8Array;
  /** Absent in a stream of raw pixels. */
  tick?: number;
  width: number;
  height: number;
  warning?: string;
}

export interface Step {
  /** To have one checked, write `satisfies Command`. */
  commands?: readonly (Command | {do: string; [field: string]: unknown})[];
  ticks?: number;
  /** Default: a random one, so that the step applies once however often it is sent. */
  key?: string;
}

export interface SessionStep extends Step {
  /** The session's id. */
  session: string;
}

export interface SessionOptions {
  /** A stored document's id, or a document. */
  document: string | Document | object;
  id?: string;
  clock?: 'manual' | 'realtime';
  tick?: number;
  set?: Record<string, unknown>;
  /** Replaces these members of the document's `data`. */
  data?: Record<string, unknown>;
  /** Default: the document's, or a random one if that has Lua and no `seed`. */
  seed?: number | string;
  rollback?: number;
  durable?: boolean;
  ttl?: number;
}

export interface Problem {
  type: string;
  title: string;
  status: number;
  code: string;
  detail: string;
  errors?: {detail: string; pointer?: string; line?: number; column?: number}[];
}
