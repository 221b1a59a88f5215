// A poor network between a test's clients and its daemon, on loopback.
import {once} from 'node:events';
import {connect, createServer} from 'node:net';

/**
 * Passes TCP on to `port`, `delay` ms late in each direction. `cut()` breaks every connection, loses what is on its
 * way, and refuses new ones until `mend()`. While `isDeaf` is set, answers are lost too.
 * @param {number} port
 * @param {number} delay
 */
export async function startProxy(port, delay) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer({noDelay: true}, (near) => {
    if (isCut) return void near.destroy();
    const far = connect({port, host: '127.0.0.1', noDelay: true});
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from);
      from.on('data', (bytes) => (from === far && proxy.isDeaf) || setTimeout(() => to.destroyed || to.write(bytes), delay));
      from.on('close', () => setTimeout(() => sockets.delete(from) && to.end(), delay));
      from.on('error', () => undefined);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = {
    url: `http://127.0.0.1:${server.address().port}`,
    isDeaf: false,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => void (isCut = proxy.isDeaf = false),
    close() {
      proxy.cut();
      server.close();
    },
  };
  return proxy;
}
