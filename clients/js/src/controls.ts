// What a player holds, and the numbered inputs that tell the server of it.

/** A change to a player's controls. What it leaves out stays as it was. */
export interface Input {
  /** From a key's name to whether it is down. */
  keys?: Record<string, boolean>;
  /** From an axis's name to a number within ±1. */
  axes?: Record<string, number>;
  pointer?: {x?: number; y?: number; worldX?: number; worldY?: number; down?: boolean};
}

export interface SentInput extends Input {
  seq: number;
  /** Absent if it was sent for whenever it arrives. */
  tick?: number;
}

function combine(old: Input, {keys, axes, pointer}: Input): Input {
  // A place in the world would be stale beside a new place on the screen.
  const kept = pointer?.x === undefined && pointer?.y === undefined ? old.pointer : {down: old.pointer?.down};
  return {
    keys: keys ? {...old.keys, ...keys} : old.keys,
    axes: axes ? {...old.axes, ...axes} : old.axes,
    pointer: pointer ? {...kept, ...pointer} : old.pointer,
  };
}

function changed<T>(given: Record<string, T> = {}, held: Record<string, T> = {}, rest: T): Record<string, T> | undefined {
  const entries = Object.entries(given).filter(([name, value]) => value !== (held[name] ?? rest));
  return entries.length ? Object.fromEntries(entries) : undefined;
}

const isEmpty = ({keys, axes, pointer}: Input) => !keys && !axes && !pointer;

/** @internal */
export class Controls {
  /** Sent, and not yet shown by a state. */
  unconfirmed: SentInput[] = [];
  #held: Input = {};
  #unsent: Input = {};
  #seq = 0;

  /** Returns whether a key or the button has changed, which must not wait to be sent with the next change. */
  change(input: Input): boolean {
    const {pointer} = input, held = this.#held;
    const news = {keys: changed(input.keys, held.keys, false), axes: changed(input.axes, held.axes, 0), pointer};
    this.#held = combine(held, news);
    this.#unsent = combine(this.#unsent, news);
    return news.keys !== undefined || Boolean(held.pointer?.down) !== Boolean(this.#held.pointer?.down);
  }

  /** The change that lets go of everything. */
  get release(): Input {
    const all = <T>(names: object = {}, value: T) => Object.fromEntries(Object.keys(names).map((name) => [name, value]));
    const {keys, axes, pointer} = this.#held;
    return {keys: all(keys, false), axes: all(axes, 0), pointer: pointer?.down ? {down: false} : undefined};
  }

  /** Makes the next input say all that is held, for a server that may have lost track. */
  repeat(): void {
    this.#unsent = this.#held;
  }

  /** The next input, if anything is unsent. */
  take(tick: number | undefined): SentInput | undefined {
    if (isEmpty(this.#unsent)) return undefined;
    const input = {...this.#unsent, seq: ++this.#seq, tick};
    this.#unsent = {};
    this.unconfirmed.push(input);
    return input;
  }

  /** A state shows `seq`, which may be from before the page was loaded. */
  confirm(seq: number): void {
    this.#seq = Math.max(this.#seq, seq);
    this.unconfirmed = this.unconfirmed.filter((input) => input.seq > seq);
  }
}
