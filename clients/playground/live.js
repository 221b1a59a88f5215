// A realtime session of a scene. It uses streams and steps, since a browser cannot put a token on a WebSocket.
import {Problem, request, requestJson} from './api.js';
import {listen, wantsOf} from './controls.js';
import {coalesced, sleep} from './dom.js';
import {followFrames, followStates} from './streams.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./streams.js').State} State
 * @typedef {{player: string, view: string}} Seat `view` is the parameters that choose one, each after an `&`.
 * @typedef {{frame: (picture: import('./screen.js').Picture) => void, state: (state: State) => void,
 *   refused: (problem: unknown) => void}} Listener
 */

const STALL_MS = 500;

/** @type {(scene: Scene, camera: import('./streams.js').Camera, pointer: {x: number, y: number}) => object} */
function pointInWorld({value}, {scrollX, scrollY, zoom, rotation}, {x, y}) {
  const [centreX, centreY] = [(value.width ?? 800) / 2, (value.height ?? 600) / 2];
  const [dx, dy] = [(x - centreX) / zoom, (y - centreY) / zoom];
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return {worldX: scrollX + centreX + dx * cos + dy * sin, worldY: scrollY + centreY - dx * sin + dy * cos};
}

export class Session {
  /** @type {Set<string>} */
  #joined = new Set();
  /** @type {object[]} Commands that wait for the step before them to be answered. */
  #queue = [];
  /** @type {State | undefined} The newest state that was shown. */
  #state;
  /** @type {(problem: unknown) => void} */
  #refused = () => undefined;

  /**
   * @param {Scene} scene
   * @param {string} id
   * @param {AbortSignal} life Aborting it deletes the session.
   */
  constructor(scene, id, life) {
    this.scene = scene;
    this.life = life;
    this.path = `v1/sessions/${id}`;
    // If this fails, the session's ttl ends it.
    const end = () => request(this.path, {method: 'DELETE', keepalive: true, signal: AbortSignal.timeout(5000)}).catch(() => undefined);
    if (life.aborted) end();
    life.addEventListener('abort', end);
    window.addEventListener('pagehide', end, {signal: life});
  }

  /** @type {(scene: Scene, life: AbortSignal) => Promise<Session>} */
  static async create(scene, life) {
    // The session's own complaints would point into the copy that it is sent, and not at the text.
    await request('v1/check', {body: scene.body, signal: life});
    if (!scene.value || scene.value.tilesets) {
      throw new Problem({detail: 'A Tiled map alone takes no input. To play it, put it in a scene document.'});
    }
    const document = scene.standalone();
    // Recorded players would fight the real one.
    document.timeline = document.timeline?.filter((/** @type {{do: string}} */ command) =>
      !['input', 'join', 'disconnect', 'leave'].includes(command.do));
    const body = JSON.stringify({document, clock: 'realtime', durable: false, ttl: 600_000});
    return new Session(scene, (await requestJson('v1/sessions?fields=x', {body})).id, life);
  }

  // One step is under way at a time, or a key's release could overtake its press.
  #flush = coalesced(async () => {
    const body = JSON.stringify({commands: this.#queue.splice(0), key: `${performance.now()}/${Math.random()}`});
    await requestJson(`${this.path}/step?fields=x`, {body, signal: this.life}).catch((error) => {
      if (error.status === 422) this.#refused(error); // The streams tell of any other failure.
    });
  });

  /** @param {object} command */
  #send(command) {
    this.#queue.push(command);
    this.#flush();
  }

  /** The scene with all the input so far, which draws the same frames without the session. */
  async replay() {
    const {timeline, seed, engine} = await requestJson(`${this.path}/replay`);
    return this.scene.with({timeline, seed, engine});
  }

  /** @type {(isStalled: () => boolean, signal: AbortSignal) => Promise<void>} A tick that fails only stalls the streams, so this asks why. */
  async #watch(isStalled, signal) {
    for (;;) {
      await sleep(STALL_MS);
      signal.throwIfAborted();
      if (!isStalled()) continue;
      const {error, tick} = await requestJson(this.path, {signal});
      const hasAllPrints = Number(this.#state?.tick) + Math.ceil(this.scene.tickRate / this.scene.stateRate) > tick;
      if (error && error.status !== 429 && hasAllPrints) throw new Problem(error);
    }
  }

  /**
   * Plays as one player until `signal` is aborted. Those who played before stay in the game.
   * @type {(seat: Seat, listener: Listener, signal: AbortSignal) => Promise<void>}
   */
  async play({player, view}, listener, signal) {
    const {scene} = this;
    const send = (/** @type {object} */ input) => this.#send({do: 'input', player, ...input});
    this.#refused = listener.refused;
    const wants = wantsOf(scene);
    if (wants.takesJoins && !this.#joined.has(player)) this.#send({do: 'join', player});
    this.#joined.add(player);

    const aimsInWorld = /\bworld[XY]\b/.test(scene.source);
    /** @type {{x: number, y: number, down: boolean} | undefined} */
    let pointer;
    /** @param {NonNullable<typeof pointer>} next */
    const point = (next) => {
      const last = Object(this.#queue.at(-1));
      if (last.isMove && next.down === pointer?.down) this.#queue.pop();
      const camera = aimsInWorld && this.#state?.camera;
      const command = {do: 'input', player, pointer: {...next, ...camera && pointInWorld(scene, camera, next)}};
      // A press or a release keeps its place, but a move gives way to the next.
      this.#send(Object.defineProperty(command, 'isMove', {value: next.down === pointer?.down}));
      pointer = next;
    };
    listen(wants, send, point, signal);
    signal.addEventListener('abort', () => this.life.aborted || send({release: true}));

    let shownAt = performance.now();
    const replay = () => this.replay();
    const fps = Math.max(scene.stateRate, aimsInWorld ? Math.min(30, scene.tickRate) : 0);
    await Promise.race([
      followFrames((rate) => `${this.path}/frames?fps=${rate}${view}`, {tickRate: scene.tickRate, signal}, (frame) => {
        shownAt = performance.now();
        listener.frame({...frame, scene, view, replay});
      }),
      // The first stream starts at tick 0, for what was printed before it opened.
      followStates(() => `${this.path}/states?fps=${fps}${this.#state ? '' : '&fromTick=0'}${view}`, {signal}, (state) => {
        const hasMoved = JSON.stringify(state.camera) !== JSON.stringify(this.#state?.camera);
        this.#state = state;
        if (aimsInWorld && hasMoved && pointer) point(pointer);
        listener.state(state);
      }),
      this.#watch(() => performance.now() - shownAt > STALL_MS, signal),
    ]);
  }
}
