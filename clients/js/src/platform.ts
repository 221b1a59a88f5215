// What the library needs from a browser, and Node may lack. node.ts fills the gaps.

/** @internal */
export const platform = {
  crypto: async (): Promise<Crypto> => globalThis.crypto,
  webSocket: async (): Promise<typeof WebSocket> => globalThis.WebSocket,
};
