import {platform} from './platform.js';

const hex = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export async function randomKey(): Promise<string> {
  return hex((await platform.crypto()).getRandomValues(new Uint8Array(12)));
}

export async function sign(secret: string, text: string): Promise<string> {
  const {subtle} = await platform.crypto();
  const encoder = new TextEncoder();
  const key = await subtle.importKey('raw', encoder.encode(secret), {name: 'HMAC', hash: 'SHA-256'}, false, ['sign']);
  return hex(new Uint8Array(await subtle.sign('HMAC', key, encoder.encode(text))));
}
