// The events that a connection has told of. After a rollback or a resume the server sends some of
// them again, and the ledger sorts those into the known, the new and the void.
import type {GameEvent, State} from './schema.js';

const KEPT_MS = 30_000; // Far longer than a rollback that anyone could play with.

interface Entry {
  event: GameEvent;
  time: number; // Of the state that brought it.
}

/** @internal */
export class Ledger {
  #told: Entry[] = [];
  /** Told, and void unless they come again. */
  #doubted: Entry[] = [];

  /** The events after `tick` are about to be sent again. */
  doubt(tick: number): void {
    this.#doubted = [...this.#told.filter(({event}) => event.tick > tick), ...this.#doubted];
    this.#told = this.#told.filter(({event}) => event.tick <= tick);
  }

  /** The stream starts afresh: what it repeats is known, and what it leaves out may well have happened. */
  reopen(state: State): GameEvent[] {
    this.doubt(-1);
    const {fresh} = this.take(state);
    this.#doubted = [];
    return fresh;
  }

  take({tick, time, events, rewoundTo}: State): {fresh: GameEvent[]; voided: GameEvent[]} {
    if (rewoundTo !== undefined) this.doubt(rewoundTo);
    const alike = new Map<string, Entry[]>();
    for (const entry of this.#doubted) {
      const text = JSON.stringify(entry.event);
      if (!alike.get(text)?.push(entry)) alike.set(text, [entry]);
    }
    const fresh: GameEvent[] = [], confirmed = new Set<Entry>();
    for (const event of events) {
      const known = alike.size ? alike.get(JSON.stringify(event))?.pop() : undefined;
      if (known) confirmed.add(known);
      else fresh.push(event);
      this.#told.push(known ?? {event, time});
    }
    // A resumed stream may take several states to pass the ticks in doubt.
    const isVoid = ({event}: Entry) => rewoundTo !== undefined || event.tick <= tick;
    const missing = this.#doubted.filter((entry) => !confirmed.has(entry));
    this.#doubted = missing.filter((entry) => !isVoid(entry));
    const old = this.#told.findIndex((entry) => entry.time >= time - KEPT_MS);
    this.#told.splice(0, old < 0 ? Infinity : old);
    return {fresh, voided: missing.filter(isVoid).map(({event}) => event)};
  }
}
