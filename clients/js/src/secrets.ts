async function webCrypto(): Promise<Crypto> {
  // Node 18 has no global `crypto`. A name in a variable keeps bundlers from looking for it.
  const name = 'node:crypto';
  return globalThis.crypto ?? (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)).webcrypto;
}

const hex = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export async function randomKey(): Promise<string> {
  return hex((await webCrypto()).getRandomValues(new Uint8Array(12)));
}

export async function sign(secret: string, text: string): Promise<string> {
  const {subtle} = await webCrypto();
  const encoder = new TextEncoder();
  const key = await subtle.importKey('raw', encoder.encode(secret), {name: 'HMAC', hash: 'SHA-256'}, false, ['sign']);
  return hex(new Uint8Array(await subtle.sign('HMAC', key, encoder.encode(text))));
}
