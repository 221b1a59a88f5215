// A project's files, and the paths by which they name each other.
import {parse} from './syntax.js';

/**
 * @typedef {object} ProjectFile
 * @property {string} path From the project's root, with forward slashes.
 * @property {Uint8Array} [bytes] As it came. An edit drops them, and leaves `text`.
 * @property {string} [text] Absent for an image or a font.
 * @property {boolean} [isExample] It began as the file of this path among the examples.
 */

/** @type {(path: string) => string} */
export const baseName = (path) => path.slice(path.lastIndexOf('/') + 1);
/** @type {(path: string) => string} With its last slash, or empty. */
export const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);
/** @type {(path: string) => string} */
export const stemOf = (path) => baseName(path).replace(/(?<=.)\.\w+$/, '');

/** @type {(path: string) => boolean} */
export const isLua = (path) => /\.lua$/i.test(path);
/** @type {(path: string) => boolean} */
export const isImage = (path) => /\.(a?png|jpe?g|gif|webp|avif)$/i.test(path);
/** @type {(path: string) => boolean} */
export const isFont = (path) => /\.([ot]tf|woff2?|fnt)$/i.test(path);
/** @type {(path: string) => boolean} */
export const isText = (path) => /\.(jsonc?|lua|xml|t[ms]?[xj]|txt|md|csv)$/i.test(path);

/** @type {(path: string) => string} Resolves `.` and `..`, and never leaves the root. */
export function normalize(path) {
  const steps = [];
  for (const step of path.split(/[/\\]/)) {
    if (step === '..') steps.pop();
    else if (step && step !== '.') steps.push(step);
  }
  return steps.join('/').replace(/\p{Cc}/gu, '_');
}

/** @type {(from: string, to: string) => string} The path by which the file `from` names the file `to`. */
export function relativePath(from, to) {
  let up = '';
  let folder = folderOf(from);
  for (; !to.startsWith(folder); folder = folderOf(folder.slice(0, -1))) up += '../';
  return up + to.slice(folder.length);
}

/** @type {(file: ProjectFile) => string[]} The paths of the files that this one seems to name. */
export function pathsNamedBy({path, text = ''}) {
  return Array.from(text.matchAll(/"([^"\n]{1,300}\.\w{1,5})"/g), ([quoted, name]) =>
    normalize(folderOf(path) + (parse(quoted) ?? name)));
}

/** @type {(path: string, bytes: Uint8Array) => ProjectFile} */
export function fileOf(path, bytes) {
  if (!isText(path)) return {path, bytes};
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return {path, bytes, text: new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n')};
}

/** @type {(file: ProjectFile) => Uint8Array} */
export const bytesOf = (file) => file.bytes ?? new TextEncoder().encode(file.text);

/** @type {(file: ProjectFile) => boolean} It is an example's file, unchanged. */
export const isPristine = (file) => Boolean(file.isExample && file.bytes);

/** @type {(file: ProjectFile) => boolean} */
export function isAtlas({text = ''}) {
  const value = parse(text);
  return Boolean(value?.frames || value?.textures) || text.includes('<TextureAtlas');
}

/** @type {(file: ProjectFile) => boolean} It can be drawn by itself. */
export function isDocument(file) {
  if (/\.tm[xj]$/i.test(file.path)) return true;
  return /\.jsonc?$/i.test(file.path) && !isAtlas(file) && parse(file.text ?? '')?.type !== 'tileset';
}

/** @type {(bytes: Uint8Array) => string} */
export function toBase64(bytes) {
  let binary = '';
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return btoa(binary);
}

/** @type {(text: string) => Uint8Array} */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** @type {(wanted: string, isTaken: (name: string) => boolean) => string} Numbers a name until it is free. */
export function freeName(wanted, isTaken) {
  let name = wanted;
  for (let n = 2; isTaken(name); n++) name = wanted.replace(/(\.\w+)?$/, `-${n}$1`);
  return name;
}
