// Where a session's clock stands, judged from when its states arrive. All times are in ms: `now` by
// the local clock, and the others by the session's.

const WINDOW_MS = 2000; // Arrivals and round trips count for this long.
const DELAY_MAX_MS = 500;
const SLEW = 0.1; // The share by which playback runs fast or slow to reach its target.

interface Arrival {
  now: number;
  time: number;
}

/** @internal */
export class Clock {
  #arrivals: Arrival[] = [];
  #trips: {now: number; ms: number}[] = [];
  #playhead?: Arrival;

  /** A state for `time` has come. */
  arrive(now: number, time: number): void {
    const last = this.#arrivals.at(-1);
    if (last?.time === time) return;
    if (last && time < last.time) this.restart();
    this.#arrivals.push({now, time});
    this.#arrivals = this.#arrivals.filter((one, i, all) => one.now >= now - WINDOW_MS || i >= all.length - 4);
  }

  restart(): void {
    this.#arrivals = [];
    this.#playhead = undefined;
  }

  /** A step was answered after `ms`. */
  measure(now: number, ms: number): void {
    this.#trips = [...this.#trips.filter((trip) => trip.now >= now - WINDOW_MS), {now, ms}];
  }

  /** The least of the recent round trips: a longer one has waited somewhere, and only in one direction. */
  get roundTrip(): number {
    return this.#trips.length ? Math.min(...this.#trips.map(({ms}) => ms)) : 0;
  }

  /** The session's time from one state to the next, or 0 unless its time passes as ours does. */
  get interval(): number {
    const first = this.#arrivals[0], last = this.#arrivals.at(-1), count = this.#arrivals.length;
    if (!first || !last || count < 4) return 0;
    const pace = (last.time - first.time) / (last.now - first.now);
    return pace > 0.8 && pace < 1.25 ? (last.time - first.time) / (count - 1) : 0;
  }

  /** False for a session that is manual or has stalled, and just after connecting. */
  isRunning(now: number): boolean {
    const {interval} = this;
    return interval > 0 && now - (this.#arrivals.at(-1)?.now ?? 0) < 2 * interval + DELAY_MAX_MS;
  }

  /** How far ahead of the local clock each state was, least first. The last met the fewest queues. */
  #leads(): number[] {
    return this.#arrivals.map(({now, time}) => time - now).sort((a, b) => a - b);
  }

  /** The session's time at this moment, on the server. */
  present(now: number): number | undefined {
    return this.isRunning(now) ? now + (this.#leads().at(-1) ?? 0) + this.roundTrip / 2 : undefined;
  }

  /**
   * The time to show: far enough back that the state after it has nearly always come. It glides when that distance
   * changes, so motion neither jerks nor runs backwards.
   */
  playback(now: number, delay?: number): number | undefined {
    if (!this.isRunning(now)) return (this.#playhead = undefined);
    const leads = this.#leads(), best = leads.at(-1) ?? 0, poor = leads[Math.floor(leads.length / 20)] ?? 0;
    const target = now + best - (delay ?? 1.25 * this.interval + Math.min(best - poor, DELAY_MAX_MS));
    const passed = now - (this.#playhead?.now ?? now), steady = (this.#playhead?.time ?? target) + passed;
    const most = SLEW * passed, error = target - steady;
    const time = Math.abs(error) > DELAY_MAX_MS ? target : steady + Math.max(-most, Math.min(most, error));
    this.#playhead = {now, time};
    return time;
  }
}
