// HTTP written by hand, for what fetch will not send; and documents that several tests share.
import { once } from 'node:events';
import { connect } from 'node:net';

/** A connection to the daemon that has sent `text`. What arrives gathers in `received`. */
export async function openRaw(daemon, text = '') {
  const socket = connect(daemon.port, '127.0.0.1');
  socket.received = '';
  socket.ended = new Promise((resolve) => socket.on('close', resolve));
  socket.on('error', () => {}); // A reset is one of the ways in which it ends.
  socket.on('data', (bytes) => (socket.received += bytes.toString('latin1')));
  await once(socket, 'connect');
  socket.write(text);
  return socket;
}

/** A request's head. A header whose value is undefined is left out. */
export function head(line, headers = {}) {
  const fields = Object.entries({ Host: 'localhost', ...headers })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${value}\r\n`);
  return `${line} HTTP/1.1\r\n${fields.join('')}\r\n`;
}

/** Sends one request, and returns all that comes back before the connection closes. */
export async function askRaw(daemon, line, headers = {}, body = '') {
  const socket = await openRaw(daemon, head(line, { Connection: 'close', ...headers }) + body);
  await socket.ended;
  return socket.received;
}

/** A red square that moves one pixel a tick, and emits an event at ticks 2 and 5. */
export const SQUARE = {
  width: 32,
  height: 8,
  objects: [
    { id: 'square', type: 'rectangle', width: 4, height: 4, origin: 0, fillColor: 'red', rates: { x: 60 } },
  ],
  timeline: [2, 5].map((tick) => ({ tick, do: 'emit', name: `at${tick}` })),
};

/** One frame of this takes minutes. */
export const DEAR_FRAME = {
  width: 2000,
  height: 2000,
  objects: [
    {
      type: 'fractal', width: 2000, height: 2000, origin: 0, maxIterations: 1000000,
      kind: 'burningShip', left: -0.11, top: -0.13, spanX: 0.1, spanY: 0.1,
    },
  ],
};

/** No tick of this can be leapt over, so that a far one takes minutes to reach. */
export const DEAR_SEEK = {
  width: 64,
  height: 64,
  physics: { gravity: { y: 900 } },
  objects: Array.from({ length: 400 }, (_, i) => ({
    id: `ball${i}`, type: 'circle', radius: 2, x: 32, y: 8,
    body: { velocityX: 20 + i, bounceX: 1, bounceY: 1, collideWorldBounds: true },
  })),
};
