// The package's entry in Node, which has no global `crypto` before 19, and no `WebSocket` before 22.
import {platform} from './platform.js';

export * from './index.js';

// The name is a variable so that building needs neither module's types.
const load = (name: string) => import(name);

platform.crypto = async () => (await load('node:crypto')).webcrypto;
platform.webSocket = async () => globalThis.WebSocket ?? (await load('ws')).WebSocket;
