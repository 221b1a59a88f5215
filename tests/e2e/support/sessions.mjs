// What the tests of sessions share: a small game, a session's routes, and its socket.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import WebSocket from 'ws';

export const PLAYERS = ['ann', 'bob', 'cat', 'dan'];

/** Four players on a floor with a ledge, and coins that count when they are touched. */
export const GAME = {
  width: 320,
  height: 180,
  physics: {
    gravity: { y: 3600 },
    colliders: [['players', 'ledge']],
    overlaps: [['players', 'coins']],
  },
  objects: [
    { id: 'board', type: 'container', data: { count: 0, coins: 0 } },
    { id: 'ledge', type: 'rectangle', x: 200, y: 130, width: 80, height: 8, body: { static: true } },
    ...PLAYERS.map((player, i) => ({
      ...{ id: player, group: 'players', type: 'rectangle', width: 12, height: 20 },
      ...{ x: 20 + 25 * i, y: 170, body: { collideWorldBounds: true } },
      controller: { type: 'platformer', player },
    })),
    ...[150, 200, 250].map((x) => ({
      ...{ id: `coin${x}`, group: 'coins', type: 'circle', radius: 4, x, y: 170 },
      ...{ fillColor: 'gold', body: { allowGravity: false } },
    })),
  ],
  rules: [
    {
      ...{ on: 'overlap', a: 'players', b: 'coins' },
      commands: [
        { do: 'destroy', target: '$b' },
        { do: 'set', target: 'board', props: { 'data.coins': '+=1' } },
      ],
    },
  ],
};

export const press = (player, keys, more = {}) => ({ do: 'input', player, keys, ...more });

/** Adds one to a counter, so that a step that is lost or runs twice shows. */
export const COUNT = { do: 'set', target: 'board', props: { 'data.count': '+=1' } };
export const countOf = (state) => state.objects.board.data.count;

/** The nth step of a long game, which is the same in every run. */
export function nthStep(n) {
  const keys = { ArrowRight: n % 7 < 4, ArrowLeft: n % 11 > 7, ArrowUp: n % 5 === 0 };
  return { key: `step ${n}`, ticks: 1 + (n % 3), commands: [COUNT, press(PLAYERS[n % 4], keys)] };
}

/** The hash of GAME after its first `count` steps, from a document that is never a session. */
export async function undisturbedHash(daemon, count) {
  const timeline = [];
  let tick = 0;
  for (let n = 0; n < count; n++) {
    timeline.push(...nthStep(n).commands.map((command) => ({ ...command, tick })));
    tick += nthStep(n).ticks;
  }
  return (await daemon.json(`/v1/state?tick=${tick}`, { ...GAME, timeline })).hash;
}

/** A session's routes, on one daemon. */
export function sessionAt(daemon, id) {
  const path = `/v1/sessions/${id}`;
  return {
    id,
    path,
    get: (rest = '') => daemon.json(path + rest),
    fetch: (rest, options) => daemon.fetch(path + rest, options),
    step: (body = {}, query = '') => daemon.json(`${path}/step${query}`, body),
    tryStep: (body, query = '') => daemon.fetch(`${path}/step${query}`, { body }),
    delete: () => daemon.fetch(path, { method: 'DELETE' }),
    connect: (query = '', options = {}) => connect(`${daemon.url}${path}/socket${query}`, options),
  };
}

/** Creates a session of GAME, unless `settings` name another document. It has the first `state`. */
export async function createSession(daemon, settings = {}) {
  const { id, state } = await daemon.json('/v1/sessions', { document: GAME, ...settings });
  return { ...sessionAt(daemon, id), state };
}

/** Opens a WebSocket. `next` skips to a message of a type, or that passes a test, and gives it. */
export async function connect(url, options = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), options);
  const messages = on(socket, 'message');
  const closed = new Promise((resolve) => socket.once('close', resolve));
  await once(socket, 'open');
  socket.once('close', () => socket.emit('message', '{"type": "closed"}'));
  const seen = [];
  return {
    socket,
    closed,
    seen,
    send: (body) => socket.send(typeof body === 'string' ? body : JSON.stringify(body)),
    async next(wanted) {
      for (;;) {
        const [data, isBinary] = (await messages.next()).value;
        const message = isBinary ? { type: 'picture', bytes: data } : JSON.parse(data);
        assert.notEqual(message.type, 'closed', `closed after ${JSON.stringify(seen.at(-1))}`);
        seen.push(message);
        if (typeof wanted === 'string' ? message.type === wanted : wanted(message)) return message;
      }
    },
    close() {
      socket.close();
      return closed;
    },
  };
}
