// A player's or a spectator's connection to a session.
import {Clock} from './clock.js';
import {Controls, type Input, type SentInput} from './controls.js';
import {FlipbookError, problemError} from './error.js';
import {interpolate} from './interpolate.js';
import {applyDelta, stringify} from './json.js';
import {Ledger} from './ledger.js';
import {Line, type Link} from './line.js';
import type {GameEvent, State} from './schema.js';
import type {Problem} from './types.js';

const MOVE_MS = 33; // Pointers and axes are sent no more often, since each late input costs a rollback.
const SILENCE_MS = 5000; // A socket that owes a state or an answer for this long is dead.
const KEPT_MS = 2000; // Of states, to interpolate between.
const RESUME_BACK_MS = 1000; // So that a rollback which the break has swallowed is still seen.
const RESUME_WITHIN_MS = 20_000; // The server takes a signed link back by 30 s at most.

export interface ConnectOptions {
  /** Milliseconds by which `sample` trails the newest states. Default: just enough for their rate and jitter. */
  delay?: number;
  /** Pixels a second above which `sample` takes a move for a jump, and does not smooth it. Default: 2,000. */
  maxSpeed?: number;
  /** Milliseconds without a connection after which it gives up. Default: 60,000. */
  timeout?: number;
}

export type Status = 'connecting' | 'open' | 'reconnecting' | 'closed';

/** What a connection tells its listeners. */
export interface Notices {
  /** Each state, whole. */
  state: State;
  /** Each event, once, however often a rollback or a resume has it sent. */
  event: GameEvent;
  /** An event that was told, and that a rollback has undone. */
  void: GameEvent;
  /** With `frames=true`, the PNG of the state before. */
  frame: Uint8Array;
  status: Status;
  /** A step was refused; or, if `status` is now `closed`, the connection has failed. */
  error: FlipbookError;
}

/** A step that waits for its answer. Only a message has a key, and outlives its socket. */
interface Outgoing {
  text: string;
  sentAt?: number;
  input?: SentInput;
  key?: string;
  settle?: (error?: FlipbookError) => void;
}

interface Answer {
  key?: string;
  tick: number;
  appliedAt?: number;
  error?: Problem;
}

/** Connects to a session's socket, and stays connected until it ends or is closed. */
export function connect(link: Link, options: ConnectOptions = {}): Connection {
  return new Connection(link, options);
}

export class Connection {
  readonly #options: ConnectOptions;
  readonly #line: Line;
  readonly #clock = new Clock();
  readonly #controls = new Controls();
  readonly #ledger = new Ledger();
  readonly #listeners = new Map<keyof Notices, Set<(value: never) => void>>();
  readonly #watchdog = setInterval(() => this.#checkSilence(), SILENCE_MS / 5);

  #status: Status = 'connecting';
  #error?: FlipbookError;
  #query = new URLSearchParams();
  #states: State[] = []; // The latest, in order of ticks.
  #base?: State; // What this socket's next delta applies to.
  #heardAt = 0;
  #resumesAfter?: number;

  #outgoing: Outgoing[] = [];
  #flushTimer?: ReturnType<typeof setTimeout>;
  #flushedAt = -Infinity;
  #inputTick?: number; // No input is dated before it. Unknown until this socket's first answer.
  #appliedTick = 0; // The latest at which one of our inputs has been applied.

  /** @internal */
  constructor(link: Link, options: ConnectOptions) {
    this.#options = options;
    this.#line = new Line(link, options.timeout ?? 60_000, {
      resumeAfter: () => this.#chooseResume(),
      opened: (url) => (this.#query = url.searchParams),
      received: (data) => this.#receive(data),
      lost: () => this.#lose(),
      ended: (error) => this.#end(error),
    });
  }

  get status(): Status {
    return this.#status;
  }

  /** The player that the link names, once it is open. */
  get player(): string | undefined {
    return this.#query.get('player') ?? undefined;
  }

  /** The newest state. States share their unchanged parts, so do not write to one. */
  get state(): State | undefined {
    return this.#states.at(-1);
  }

  /** The tick that the server is at now, with a fraction. While its clock is not seen to run, the newest state's. */
  get tick(): number {
    const {tick = 0, time = 0} = this.state ?? {}, present = this.#clock.present(performance.now());
    return present === undefined || time === 0 ? tick : present * tick / time;
  }

  /** In milliseconds. It is 0 for a spectator, who sends nothing to time. */
  get roundTrip(): number {
    return this.#clock.roundTrip;
  }

  /** The inputs that the newest state does not show yet, to replay after it in a prediction. */
  get unconfirmed(): readonly SentInput[] {
    return this.#controls.unconfirmed;
  }

  /** Adds a listener, and returns the function that removes it. */
  on<K extends keyof Notices>(notice: K, listener: (value: Notices[K]) => void): () => void {
    const listeners = this.#listeners.get(notice) ?? new Set();
    this.#listeners.set(notice, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** The first state, from the newest on, that passes `test`. It fails if the connection closes first. */
  until(test: (state: State) => unknown = () => true): Promise<State> {
    return new Promise((resolve, reject) => {
      const check = () => {
        try {
          if (this.state && test(this.state)) resolve(this.state);
          else if (this.#status === 'closed') reject(this.#closure());
          else return;
        } catch (error) {
          reject(error);
        }
        for (const stop of stops) stop();
      };
      const stops = [this.on('state', check), this.on('status', check)];
      check();
    });
  }

  /** The world to draw now: a moment in the recent past, between two states. Call it for each frame. */
  sample(): State | undefined {
    const time = this.#clock.playback(performance.now(), this.#options.delay) ?? Infinity;
    const next = this.#states.findIndex((state) => state.time > time);
    const [before, after] = [this.#states[next - 1], this.#states.at(next)];
    return before && after ? interpolate(before, after, time, this.#options.maxSpeed) : after;
  }

  /**
   * Changes the player's keys, axes or pointer, as of `tick`: by default, the server's at this moment. They stay so
   * through a reconnection. What changes nothing, such as a key's repeat, is not sent.
   */
  input(input: Input, tick?: number): void {
    stringify({...input, tick}); // Refuses NaN before any of it is held.
    const isUrgent = this.#controls.change(input), wait = this.#flushedAt + MOVE_MS - performance.now();
    if (isUrgent || tick !== undefined || wait <= 0) this.#flush(tick);
    else this.#flushTimer ??= setTimeout(() => this.#flush(), wait);
  }

  /** Lets go of every key, axis and button, as when the window loses the focus. */
  release(): void {
    this.input(this.#controls.release);
  }

  /** Sends JSON to the game's `message` rules, exactly once, also across a reconnection. Resolves when it is applied. */
  send(message: unknown): Promise<void> {
    const key = Math.random().toString(36).slice(2) + Date.now().toString(36);
    const text = stringify({key, commands: [{do: 'input', message}]});
    const applied = new Promise<void>((resolve, reject) => {
      if (this.#status === 'closed') reject(this.#closure());
      else this.#post({text, key, settle: (error) => (error ? reject(error) : resolve())});
    });
    applied.catch(() => undefined); // The caller need not wait for it: a refusal is also told as an `error`.
    return applied;
  }

  close(): void {
    this.#end();
  }

  #tell<K extends keyof Notices>(notice: K, value: Notices[K]): void {
    const listeners = [...this.#listeners.get(notice) ?? []];
    if (notice === 'error' && listeners.length === 0) console.error(value);
    for (const listener of listeners) listener(value as never);
  }

  #setStatus(status: Status): void {
    if (this.#status !== status && this.#status !== 'closed') this.#tell('status', (this.#status = status));
  }

  #closure(): FlipbookError {
    return this.#error ?? new FlipbookError('closed', 'the connection is closed');
  }

  #end(error?: FlipbookError): void {
    if (this.#status === 'closed') return;
    this.#error = error;
    this.#line.close();
    clearInterval(this.#watchdog);
    clearTimeout(this.#flushTimer);
    for (const {settle} of this.#outgoing.splice(0)) settle?.(this.#closure());
    this.#setStatus('closed');
    if (error) this.#tell('error', error);
  }

  #lose(): void {
    this.#base = this.#inputTick = undefined;
    this.#appliedTick = 0;
    this.#outgoing = this.#outgoing.filter(({key}) => key).map((message) => ({...message, sentAt: undefined}));
    this.#controls.unconfirmed = [];
    this.#clock.restart();
    if (this.#status === 'open') this.#setStatus('reconnecting');
  }

  #checkSilence(): void {
    const now = performance.now(), {interval} = this.#clock;
    const owedSince = interval ? this.#heardAt + interval : Math.max(this.#heardAt, this.#outgoing[0]?.sentAt ?? now);
    if (this.#status === 'open' && now - owedSince > SILENCE_MS) this.#line.redial();
  }

  #chooseResume(): number | undefined {
    const newest = this.state, from = this.#states.find(({time}) => time >= (newest?.time ?? 0) - RESUME_BACK_MS);
    const isRecent = performance.now() - this.#heardAt < RESUME_WITHIN_MS;
    // Before the newest tick, or a session that stands still would send nothing.
    const after = from && newest && isRecent ? Math.min(from.tick, newest.tick - 1) : -1;
    return (this.#resumesAfter = after < 0 ? undefined : after);
  }

  #receive(data: string | ArrayBuffer): boolean {
    this.#heardAt = performance.now();
    const {type, ...message} = typeof data === 'string' ? JSON.parse(data) : {type: 'frame'};
    if (type === 'frame') this.#tell('frame', new Uint8Array(data as ArrayBuffer));
    else if (type === 'state') this.#takeState(message);
    else if (type === 'ack' || type === 'error') this.#takeAnswer(message);
    return type === 'end';
  }

  #takeState(record: object): void {
    const isFirst = !this.#base, state = (this.#base = applyDelta(this.#base, record));
    if (isFirst && this.#resumesAfter !== undefined) this.#ledger.doubt(this.#resumesAfter);
    const isAfresh = isFirst && this.#resumesAfter === undefined;
    const {fresh, voided} = isAfresh ? {fresh: this.#ledger.reopen(state), voided: []} : this.#ledger.take(state);
    // A resumed stream may begin with states that are older than those we have.
    const isNews = isAfresh || state.rewoundTo !== undefined || state.tick >= (this.state?.tick ?? 0);
    if (isNews) {
      const isKept = ({tick, time}: State) => tick < state.tick && time >= state.time - KEPT_MS;
      this.#states = [...this.#states.filter(isKept), state];
      this.#clock.arrive(this.#heardAt, state.time);
      this.#controls.confirm(state.players[this.player ?? '']?.seq ?? 0);
    }
    if (isFirst) this.#begin();
    for (const event of voided) this.#tell('void', event);
    for (const event of fresh) this.#tell('event', event);
    if (isNews) this.#tell('state', state);
  }

  #begin(): void {
    this.#line.settle();
    for (const message of this.#outgoing) this.#transmit(message);
    this.#controls.repeat(); // The server let go of the keys when the last socket closed.
    this.#flush();
    if (this.player !== undefined && this.#outgoing.length === 0) this.#post({text: '{}'}); // To time the round trip.
    this.#setStatus('open');
  }

  #takeAnswer({key, tick, appliedAt, error}: Answer): void {
    const failure = error && problemError(error), step = this.#outgoing[0];
    if (failure) this.#line.failure = failure;
    if (!step || step.key !== key) return; // It is about the stream, and the socket is about to close.
    this.#outgoing.shift();
    this.#clock.measure(this.#heardAt, this.#heardAt - (step.sentAt ?? 0));
    step.settle?.(failure);
    if (failure) {
      // A key's release that came too fast for the server must not be lost.
      if (step.input && (failure.status === 429 || failure.status === 503)) this.#repeatSoon(10 * MOVE_MS);
      this.#controls.unconfirmed = this.#controls.unconfirmed.filter((input) => input !== step.input);
      return this.#tell('error', failure);
    }
    this.#inputTick ??= tick;
    if (!step.input) return;
    // An input that came too late to be back-dated runs on arrival. A newer one may then land before it, and lose.
    const applied = appliedAt ?? step.input.tick ?? tick;
    if (applied < this.#appliedTick) this.#repeatSoon(0);
    this.#appliedTick = Math.max(this.#appliedTick, applied);
    this.#inputTick = Math.max(this.#inputTick, applied);
  }

  #repeatSoon(ms: number): void {
    this.#controls.repeat();
    this.#flushTimer ??= setTimeout(() => this.#flush(), ms);
  }

  #flush(wanted?: number): void {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    if (!this.#base || this.#status === 'closed') return;
    // A date in a session that stands still might lie in its future, where the input would wait.
    const date = wanted ?? (this.#clock.isRunning(performance.now()) ? this.tick : undefined);
    const tick = date === undefined || this.#inputTick === undefined ? undefined : Math.max(Math.floor(date), this.#inputTick);
    const input = this.#controls.take(tick);
    if (!input) return;
    this.#inputTick = tick ?? this.#inputTick;
    this.#flushedAt = performance.now();
    this.#post({text: stringify({commands: [{do: 'input', ...input}]}), input});
  }

  #post(step: Outgoing): void {
    this.#outgoing.push(step);
    if (this.#base) this.#transmit(step);
  }

  #transmit(step: Outgoing): void {
    step.sentAt = performance.now();
    this.#line.send(step.text);
  }
}
