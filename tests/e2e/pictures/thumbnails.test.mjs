// Small pictures of large maps, and zooming out of pixel art.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync, gzipSync } from 'node:zlib';
import { bytesOf, expectProblem, withDaemon } from '../support/daemon.mjs';

const [GREEN, BROWN, CLEAR] = [[40, 200, 40, 255], [120, 60, 0, 255], [0, 0, 0, 0]];

/** @param {number} width @param {number} height @param {(x: number, y: number) => number[]} colorAt */
function png(width, height, colorAt) {
  const chunk = (/** @type {string} */ name, /** @type {Buffer} */ body) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), body, Buffer.alloc(4)]);
    bytes.writeUInt32BE(body.length);
    // Node 18 has no crc32, but a gzip file ends with that and a size.
    bytes.writeUInt32BE(gzipSync(bytes.subarray(4, -4)).subarray(-8).readUInt32LE(), bytes.length - 4);
    return bytes;
  };
  const rows = Array.from({ length: height }, (_, y) => [0, ...Array.from({ length: width }, (_, x) => colorAt(x, y)).flat()]);
  const file = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.from([0, 0, 0, width, 0, 0, 0, height, 8, 6, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.from(rows.flat()))), chunk('IEND', Buffer.alloc(0))]);
  return `data:image/png;base64,${file.toString('base64')}`;
}

/** @param {number} x @param {number} y */
const inDiamond = (x, y) => Math.abs(x - 63.5) / 2 + Math.abs(y - 31.5) < 32;
/** A green top on brown sides, which the blocks in front hide. @param {number} x @param {number} y */
const block = (x, y) => (inDiamond(x, y) ? GREEN : (y >= 32 && y < 64) || inDiamond(x, y - 32) ? BROWN : CLEAR);
/** @param {number} x @param {number} y */
const hexagon = (x, y) => (Math.abs(x - 63.5) / 4 + Math.abs(y - 31.5) < 32 ? GREEN : CLEAR);

const KINDS = [
  { orientation: 'orthogonal', image: png(128, 64, () => GREEN), tall: 64 },
  { orientation: 'isometric', image: png(128, 96, block), tall: 96 },
  { orientation: 'staggered', image: png(128, 96, block), tall: 96, staggeraxis: 'x', staggerindex: 'odd' },
  { orientation: 'hexagonal', image: png(128, 64, hexagon), tall: 64, staggeraxis: 'y', staggerindex: 'even', hexsidelength: 32 },
];

/** A map that is full of its one tile. @param {typeof KINDS[number]} kind @param {number} side */
function fullMap({ image, tall, ...grid }, side) {
  const data = deflateSync(new Uint32Array(side * side).fill(1)).toString('base64');
  return {
    type: 'map', ...grid, width: side, height: side, tilewidth: 128, tileheight: 64,
    tilesets: [{ firstgid: 1, name: 't', image, imagewidth: 128, imageheight: tall, tilewidth: 128, tileheight: tall, tilecount: 1, columns: 1 }],
    layers: [{ type: 'tilelayer', name: 'ground', width: side, height: side, encoding: 'base64', compression: 'zlib', data }],
  };
}

/** @param {{ url: string }} daemon @param {string} query @param {object} document */
const frame = (daemon, query, document) =>
  fetch(`${daemon.url}/v1/frame?format=rgba&${query}`, { method: 'POST', body: JSON.stringify(document) });

test('a map that is larger than any image has a thumbnail, without seams or hidden sides', () => withDaemon([], async (daemon) => {
  for (const kind of KINDS) {
    for (const [side, size] of [[400, 20], [400, 150], [140, 150]]) {
      const pixels = await bytesOf(frame(daemon, `width=${size}&height=${size}&fit=fill`, fullMap(kind, side)));
      assert.equal(pixels.length, size * size * 4, String(pixels.subarray(0, 300)));
      for (let i = 0; i < 25; i++) {
        const at = 4 * ((size / 2 - 2 + Math.floor(i / 5)) * size + size / 2 - 2 + (i % 5));
        const pixel = [...pixels.subarray(at, at + 4)];
        assert.ok(pixel.every((value, c) => Math.abs(value - GREEN[c]) <= 2), `${kind.orientation}, ${side} at ${size}: ${pixel}`);
      }
    }
  }
  const refusal = await expectProblem(await frame(daemon, '', fullMap(KINDS[0], 400)), 422, 'over-limit');
  assert.match(refusal.detail, /give a `width`/);
}));

/** The distinct colours of RGBA pixels. @param {Buffer} pixels */
const colorsOf = (pixels) => [...new Set(pixels.toString('hex').match(/.{8}/g))].map((hex) => [...Buffer.from(hex, 'hex')]);

test('such a map keeps its thumbnail once it is stored, and in a session', () => withDaemon([], async (daemon) => {
  const create = async (/** @type {string} */ path, /** @type {object} */ body) =>
    `${path}/${(await (await fetch(daemon.url + path, { method: 'POST', body: JSON.stringify(body) })).json()).id}`;
  const stored = await create('/v1/documents', fullMap(KINDS[0], 400));
  for (const path of [stored, await create('/v1/sessions', { document: stored.split('/').at(-1) })]) {
    assert.deepEqual(colorsOf(await bytesOf(fetch(`${daemon.url}${path}/frame?format=rgba&width=20`))), [GREEN]);
  }
}));

test("a world's maps meet without a seam, wherever in a pixel that is", () => withDaemon([], async (daemon) => {
  const side = 150;
  const maps = Array.from({ length: 49 }, (_, i) => ({ fileName: 'a.tmj', x: (i % 7) * side * 128, y: Math.floor(i / 7) * side * 64 }));
  const body = new FormData();
  body.append('document', JSON.stringify({ type: 'world', maps }));
  body.append('file', new Blob([JSON.stringify(fullMap(KINDS[0], side))]), 'a.tmj');
  for (const width of [64, 250]) {
    const pixels = await bytesOf(fetch(`${daemon.url}/v1/frame?format=rgba&width=${width}`, { method: 'POST', body }));
    assert.deepEqual(colorsOf(pixels), [GREEN]);
  }
}));

test("zooming out of pixel art in a request averages as width does, and the document's own zoom does not", () => withDaemon([], async (daemon) => {
  const assets = { stripes: png(90, 90, (x, y) => ((x + y * y) % 3 ? GREEN : BROWN)) };
  const view = (/** @type {number} */ side, camera = {}) =>
    ({ width: side, height: side, pixelArt: true, camera, assets, objects: [{ type: 'image', texture: 'stripes', x: side / 2 + 1, y: side / 2 - 3 }] });
  const reduced = await bytesOf(frame(daemon, 'width=30', view(100)));
  assert.equal(reduced.length, 30 * 30 * 4);
  assert.deepEqual(await bytesOf(frame(daemon, 'camera.zoom=0.3', view(30))), reduced);
  const own = await bytesOf(frame(daemon, '', view(30, { zoom: 0.3 })));
  assert.ok(new Set(new Uint32Array(new Uint8Array(own).buffer)).size <= 3);
}));
