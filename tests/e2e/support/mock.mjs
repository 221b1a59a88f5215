// A stand-in for the daemon on loopback, which misbehaves as a test tells it to.
import {once} from 'node:events';
import {createServer} from 'node:http';
import {buffer} from 'node:stream/consumers';

/**
 * Runs `use(url, requests)` against a server whose `answer(response, request, index)` is called
 * once a request's body is in. A request has `body`, and `at`: when it came, in milliseconds.
 */
export async function withMock(answer, use) {
  const requests = [];
  const server = createServer(async (request, response) => {
    request.at = performance.now();
    request.body = String(await buffer(request).catch(() => ''));
    answer(response, request, requests.push(request) - 1);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(`http://127.0.0.1:${server.address().port}`, requests);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

export const problem = (status, code) => ({type: 'about:blank', title: code, status, code, detail: `it is ${code}`});

export function refuse(response, status, code, headers = {}) {
  response.writeHead(status, {'Content-Type': 'application/problem+json', ...headers});
  response.end(JSON.stringify(problem(status, code)));
}

export const MULTIPART = {'Content-Type': 'multipart/x-mixed-replace; boundary=b'};
export const LAST_BOUNDARY = '--b--\r\n';

/** One part of a multipart stream. */
export function part(bytes, tick, width = 1, height = 1) {
  const headers = `Content-Length: ${bytes.length}\r\nFlipbook-Tick: ${tick}\r\n` +
    `Flipbook-Width: ${width}\r\nFlipbook-Height: ${height}`;
  return Buffer.concat([`--b\r\n${headers}\r\n\r\n`, bytes, '\r\n'].map((piece) => Buffer.from(piece)));
}
