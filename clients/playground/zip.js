// ZIP archives, in which a project is downloaded and opened again.
import {bytesOf, fileOf, normalize} from './files.js';

/** @typedef {import('./files.js').ProjectFile} ProjectFile */

const [LOCAL_HEADER, CENTRAL_HEADER, END_RECORD] = [0x04034b50, 0x02014b50, 0x06054b50];
const [STORED, DEFLATED] = [0, 8];
const [ENCRYPTED, UTF8_NAMES] = [0x1, 0x800];
const MOST_BYTES = 256 << 20;

const CRC_TABLE = Uint32Array.from({length: 256}, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** @type {(bytes: Uint8Array) => number} */
const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), -1) >>> 0;

/** @type {(...numbers: number[]) => number[]} */
const u16 = (...numbers) => numbers.flatMap((n) => [n & 0xff, (n >>> 8) & 0xff]);
/** @type {(...numbers: number[]) => number[]} */
const u32 = (...numbers) => numbers.flatMap((n) => u16(n, n >>> 16));

/** @type {(files: ProjectFile[]) => Blob} */
export function zip(files) {
  const now = new Date();
  const time = now.getHours() << 11 | now.getMinutes() << 5;
  const date = (now.getFullYear() - 1980) << 9 | (now.getMonth() + 1) << 5 | now.getDate();
  const parts = [];
  const directory = [];
  let offset = 0;
  for (const file of files) {
    const [name, bytes] = [new TextEncoder().encode(file.path), bytesOf(file)];
    const facts = [...u16(20, UTF8_NAMES, STORED, time, date), ...u32(crc32(bytes), bytes.length, bytes.length), ...u16(name.length, 0)];
    const header = new Uint8Array([...u32(LOCAL_HEADER), ...facts, ...name]);
    // Made on Unix, with mode 644: of an archive from DOS, unzip misreads the names.
    directory.push(...u32(CENTRAL_HEADER), ...u16(0x314), ...facts, ...u16(0, 0, 0), ...u32(0o100644 << 16, offset), ...name);
    parts.push(header, bytes);
    offset += header.length + bytes.length;
  }
  const end = [...u32(END_RECORD), ...u16(0, 0, files.length, files.length), ...u32(directory.length, offset), ...u16(0)];
  return new Blob([...parts, new Uint8Array(directory), new Uint8Array(end)], {type: 'application/zip'});
}

/** @type {(bytes: Uint8Array, mostBytes: number) => Promise<Uint8Array>} Throws if there is more than that. */
export function inflate(bytes, mostBytes) {
  const counter = new TransformStream({
    transform(piece, output) {
      if ((mostBytes -= piece.length) < 0) throw new RangeError('too large');
      output.enqueue(piece);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw')).pipeThrough(counter);
  return new Response(stream).arrayBuffer().then((buffer) => new Uint8Array(buffer));
}

/** @type {(archive: Uint8Array) => Promise<ProjectFile[]>} */
async function readEntries(archive) {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.length);
  const short = (/** @type {number} */ at) => view.getUint16(at, true);
  const long = (/** @type {number} */ at) => view.getUint32(at, true);
  let end = archive.length - 22;
  while (long(end) !== END_RECORD) end--;
  const files = [];
  let total = 0;
  for (let count = short(end + 10), at = long(end + 16); count > 0; count--) {
    const [flags, method, crc, packedSize, size] = [short(at + 8), short(at + 10), long(at + 16), long(at + 20), long(at + 24)];
    const name = new TextDecoder().decode(archive.subarray(at + 46, at + 46 + short(at + 28)));
    const header = long(at + 42);
    if (long(at) !== CENTRAL_HEADER || long(header) !== LOCAL_HEADER) throw new RangeError('no header');
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
    if (/[/\\]$/.test(name)) continue;
    const path = normalize(name);
    if (!path) throw new Error('it holds a file without a name');
    if (flags & ENCRYPTED) throw new Error('it has a password');
    if (method !== STORED && method !== DEFLATED) throw new Error('it is not compressed by Deflate');
    if ((total += Math.max(size, packedSize)) > MOST_BYTES) throw new Error(`it holds more than ${MOST_BYTES >> 20} MiB`);
    const start = header + 30 + short(header + 26) + short(header + 28);
    const packed = archive.slice(start, start + packedSize);
    const bytes = method === STORED ? packed : await inflate(packed, size);
    if (crc32(bytes) !== crc) throw new RangeError('wrong checksum');
    files.push(fileOf(path, bytes));
  }
  return files;
}

/** @type {(archive: ProjectFile) => Promise<ProjectFile[]>} */
export const unzip = (archive) => readEntries(bytesOf(archive)).catch((error) => {
  throw new Error(`${archive.path} cannot be opened: ${error.name === 'Error' ? error.message : 'it is damaged'}.`);
});
